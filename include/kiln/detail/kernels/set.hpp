// Generated from kernels/set by cmake/embed_kernels.cmake. Edit those files, not this one.
#pragma once

#include <kiln/detail/kernels/group.hpp>
#include <kiln/detail/kernels/merge.hpp>
#include <kiln/detail/kernels/port.hpp>
#include <kiln/detail/language/kernel_file.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file set_path{"set/path.cl", {&merge_two_ranges, &port_workarounds}, R"opencl(// Balanced path (Baxter, moderngpu, 2013), which cuts two sorted ranges for the set operations. Those pair the k-th
// copy of a key in one range with its k-th copy in the other. Merge path takes all copies of the first range before any
// of the second, so its cut is moved until it takes as many of each, or all that the second range has. That may
// complete a pair, and so take one item more than was asked for. Whatever the comparator returns, a cut lies within the
// ranges.
//
// Prelude: what merge/two_ranges.cl asks for.
// includes merge/two_ranges.cl
// includes port/workarounds.cl

typedef struct {
    index_t a, b;
} cut;

// Defines a function `name` that moves a cut of merge path. `item(runs, i)` reads the first run and then the second.
// Counting the copies of a key takes steps that double until one goes too far, since most keys have few.
#define DEFINE_BALANCED_PATH(name, runs_type, item, size_type)                                                        \
    INLINE size_type name##_copies(CAPTURES(less) less, runs_type runs, item_t key, size_type from, bool is_backward, \
                                   size_type most) {                                                                  \
        size_type found = 0;                                                                                          \
        while (found < most) {                                                                                        \
            const size_type probe = found + min(found, (most - found) / 2);                                           \
            const item_t other = item(runs, is_backward ? from - 1 - probe : from + probe);                           \
            const bool differs = is_backward ? kiln_less(less, other, key) : kiln_less(less, key, other);             \
            found = differs ? found : probe + 1;                                                                      \
            most = differs ? probe : most;                                                                            \
        }                                                                                                             \
        return found;                                                                                                 \
    }                                                                                                                 \
    INLINE cut name(CAPTURES(less) less, runs_type runs, size_type a_size, size_type b_size, size_type a,             \
                    size_type b) {                                                                                    \
        cut moved = {a, b};                                                                                           \
        if (b == b_size) return moved;                                                                                \
        const item_t key = item(runs, a_size + b);                                                                    \
        const size_type in_a = name##_copies(less, runs, key, a, true, a);                                            \
        const size_type surplus = in_a - name##_copies(less, runs, key, a_size + b, true, min(b, in_a));              \
        const size_type more = name##_copies(less, runs, key, a_size + b, false, min(b_size - b, (surplus + 1) / 2)); \
        moved.a -= min(more, surplus - more);                                                                         \
        moved.b += more;                                                                                              \
        return moved;                                                                                                 \
    }

DEFINE_BALANCED_PATH(balance_ranges, two_ranges, ITEM_OF_EITHER, index_t)

// Part i has the `stride` items from i * stride on, give or take one. The last cut is the end of both ranges.
KERNEL void cut_parts(PARAMETERS(less), RANGE_PARAMETERS, index_t stride, global cut* cuts) {
    BIND(less);
    BIND_RANGES;
    const ulong size = (ulong)ranges.a_size + b_size, wanted = (ulong)global_id() * stride;
    if (wanted >= size + stride) return;
    const index_t taken = (index_t)min(wanted, size);
    const index_t from_a = cut_ranges(less, ranges, taken);
    cuts[global_id()] = balance_ranges(less, ranges, ranges.a_size, b_size, from_a, taken - from_a);
}

// Returns the items between two cuts. They are no more than `most`, even if the ranges are not sorted.
INLINE two_ranges part_between(two_ranges ranges, global const cut* cuts, index_t most) {
    const index_t a_size = min(EXCESS(cuts[1].a, cuts[0].a), most);
    const two_ranges part = {ranges.a + cuts[0].a, ranges.b + cuts[0].b, a_size,
                             min(EXCESS(cuts[1].b, cuts[0].b), most - a_size)};
    return part;
}

// A step takes an item of either range, or a pair. An operation is a mask with a bit for each step that it keeps.
enum { TAKES_A = 1, TAKES_B = 2 };

#define PART_PARAMETERS PARAMETERS(less), RANGE_PARAMETERS, index_t stride, global const cut *cuts, uint kept_steps
)opencl"};

inline constexpr kernel_file set_tile{"set/tile.cl", {&group_sum, &merge_transfer, &set_path}, R"opencl(// A part of a set operation on a GPU. It lies in local memory, where each work-item finds its own cut and takes
// ITEMS_PER_THREAD steps from there. The kept items are packed before they are stored.
//
// Prelude: ITEMS_PER_THREAD, of at most 31; the function `store`, of a position and an item; and what set/path.cl,
// merge/transfer.cl and group/sum.cl ask for.
// includes group/sum.cl
// includes merge/transfer.cl
// includes set/path.cl

typedef struct {
    tile_storage tile;
    group_scan_storage scan;
} part_storage;

typedef struct {
    item_t items[ITEMS_PER_THREAD];
    uint kept;  // It has a bit for each item.
    group_sums ranks;
} own_steps;

DEFINE_BALANCED_PATH(balance_tile, local const item_t*, ARRAY_ITEM, uint)

// Sets `own` to the item of each step, and returns a bit for each of those that is kept.
INLINE uint take_steps(local const item_t* items, CAPTURES(less) less, tile_input tile, uint kept_steps, item_t* own) {
    const uint start = min(local_id() * ITEMS_PER_THREAD, tile.size), b_size = tile.size - tile.a_size;
    const uint from_a = local_merge_path(less, items, tile.a_size, b_size, start);
    const cut first = balance_tile(less, items, tile.a_size, b_size, from_a, start - from_a);
    const uint end = tile.a_size + start + ITEMS_PER_THREAD;
    uint a = (uint)first.a, b = tile.a_size + (uint)first.b, kept = 0;
    UNROLL
    for (uint k = 0; k < ITEMS_PER_THREAD; ++k) {
        const item_t x = items[a], y = items[b];
        const bool has_a = a < tile.a_size, has_b = b < tile.size;
        const bool takes_a = has_a && !(has_b && kiln_less(less, y, x));
        const bool takes_b = has_b && !(takes_a && kiln_less(less, x, y));
        own[k] = takes_a ? x : y;
        if (a + b < end) kept |= (kept_steps >> (takes_a * TAKES_A + takes_b * TAKES_B) & 1) << k;
        a += takes_a;
        b += takes_b;
    }
    return kept;
}

INLINE void walk_part(local part_storage* storage, CAPTURES(less) less, two_ranges ranges, global const cut* cuts,
                      uint kept_steps, own_steps* own) {
    const two_ranges part = part_between(ranges, cuts, TILE_SIZE);
    const tile_input tile = {part.a, part.b, (uint)part.a_size, (uint)(part.a_size + part.b_size)};
    const tile_input stand_in = {ranges.b, ranges.b, 1, 1};  // A part can be empty, but the second range is not.
    load_tile(&storage->tile, tile.size != 0 ? tile : stand_in);
    own->kept = take_steps(storage->tile.items, less, tile, kept_steps, own->items);
    own->ranks = group_sum(&storage->scan, popcount(own->kept), GROUP_SIZE);
}

INLINE void pack_kept(local part_storage* storage, const own_steps* own) {
    uint rank = (uint)own->ranks.lower;
    UNROLL
    for (uint k = 0; k < ITEMS_PER_THREAD; ++k) {
        if ((own->kept >> k & 1) != 0) storage->tile.items[rank++] = own->items[k];
    }
}

INLINE void store_packed(local const part_storage* storage, CAPTURES(store) store, ulong position, uint size) {
    UNROLL_PARTLY
    for (uint i = local_id(); i < size; i += GROUP_SIZE) kiln_store(store, position + i, storage->tile.items[i]);
}
)opencl"};

inline constexpr kernel_file set_portable{"set/portable.cl", {&set_tile}, R"opencl(// The set operations on any GPU, in two passes with a work-group for each part. The first launch sets `positions` to
// the number of items that each part keeps. A scan turns those into the parts' places in the output, and the second
// launch stores the items there.
//
// Prelude: what set/tile.cl asks for.
// includes set/tile.cl

KERNEL void combine_parts(PART_PARAMETERS, PARAMETERS(store), uint is_storing, global index_t* positions) {
    BIND(less);
    BIND(store);
    BIND_RANGES;
    if (is_past_limit((ulong)group_id() * stride, (ulong)ranges.a_size + b_size)) return;
    local part_storage storage;
    own_steps own;
    walk_part(&storage, less, ranges, cuts + group_id(), kept_steps, &own);
    if (is_storing) pack_kept(&storage, &own);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (is_storing) store_packed(&storage, store, positions[group_id()], own.ranks.all);
    if (!is_storing && local_id() == 0) positions[group_id()] = own.ranks.all;
}
)opencl"};

inline constexpr kernel_file set_serial{"set/serial.cl", {&set_path}, R"opencl(// The set operations with a work-item for each part, which suits CPUs, and items too large for a tile. A core cannot
// predict which items are kept, so its steps have no branch, and take far longer than a copy. Each part is therefore
// walked once, into scratch with room for stride + 1 items, and copied from there when its position is known.
//
// Prelude: HAS_OUTPUT, which is 0 if the items are only counted; the function `store`, of a position and an item; and
// what set/path.cl asks for.
// includes set/path.cl

#define STAGE_PARAMETERS global index_t *positions, global index_t *sizes, global item_t *staged

KERNEL void stage_parts(PART_PARAMETERS, STAGE_PARAMETERS) {
    BIND(less);
    BIND_RANGES;
    if ((ulong)global_id() * stride >= (ulong)ranges.a_size + b_size) return;
    const two_ranges own = part_between(ranges, cuts + global_id(), stride + 1);
    global item_t* kept = staged + (HAS_OUTPUT ? global_id() * ((size_t)stride + 1) : 0);
    size_t i = 0, j = 0, listed = 0;
    while (i < own.a_size && j < own.b_size) {
        const item_t x = own.a[i], y = own.b[j];
        const bool takes_a = !kiln_less(less, y, x), takes_b = !kiln_less(less, x, y) | !takes_a;
        if (HAS_OUTPUT) kept[listed] = takes_a ? x : y;
        listed += kept_steps >> (takes_a * TAKES_A + takes_b * TAKES_B) & 1;
        i += takes_a;
        j += takes_b;
    }

    const bool is_a_left = i < own.a_size;
    global const item_t* rest = is_a_left ? own.a + i : own.b + j;
    const size_t left = (kept_steps >> (is_a_left ? TAKES_A : TAKES_B) & 1) * (own.a_size - i + own.b_size - j);
    for (size_t k = 0; HAS_OUTPUT && k < left; ++k) kept[listed + k] = rest[k];
    positions[global_id()] = sizes[global_id()] = (index_t)(listed + left);
}

KERNEL void store_parts(PARAMETERS(store), COUNT_PARAMETERS, index_t b_size, index_t stride, STAGE_PARAMETERS) {
    BIND(store);
    BIND_COUNT;
    if ((ulong)global_id() * stride >= (ulong)count + b_size) return;
    global const item_t* kept = staged + global_id() * ((size_t)stride + 1);
    const ulong position = positions[global_id()], size = sizes[global_id()];
    for (ulong k = 0; k < size; ++k) kiln_store(store, position + k, kept[k]);
}
)opencl"};

inline constexpr kernel_file set_single_pass{"set/single_pass.cl", {&set_tile, &group_look_back, &port_prefetch}, R"opencl(// The set operations in one pass. Each part learns by look-back how many items were kept before it.
//
// Prelude: the function `finish`, which receives the number of kept items; PARTS_AHEAD, how far ahead a work-group
// prefetches; and what set/tile.cl and group/look_back.cl ask for.
// includes set/tile.cl

// includes group/look_back.cl
// includes port/prefetch.cl

typedef struct {
    value_t position;
    uint ticket;
    sub_group_storage lanes;
} chain_storage;

// All later parts wait for a part's count, so its items should be in the cache when it starts.
INLINE void prefetch_part(two_ranges ranges, global const cut* cuts) {
    const two_ranges part = part_between(ranges, cuts, TILE_SIZE);
    prefetch_bytes(part.a, (uint)part.a_size * sizeof(item_t), local_id(), GROUP_SIZE);
    prefetch_bytes(part.b, (uint)part.b_size * sizeof(item_t), local_id(), GROUP_SIZE);
}

KERNEL void combine_parts(PART_PARAMETERS, PARAMETERS(store), PARAMETERS(finish), CHAIN_PARAMETERS) {
    BIND(less);
    BIND(store);
    BIND(finish);
    BIND_RANGES;
    BIND_CHAIN;
    const ulong size = (ulong)ranges.a_size + b_size;
    if (is_past_limit((ulong)group_id() * stride, size)) return;
    local part_storage storage;
    local chain_storage link;
    const uint parts = (uint)groups_in_use(TILE_SIZE - 1, size);
    const uint number = take_ticket(&link.ticket, ticket_counter, parts);
    if (PARTS_AHEAD != 0 && number + PARTS_AHEAD < parts) prefetch_part(ranges, cuts + number + PARTS_AHEAD);
    own_steps own;
    walk_part(&storage, less, ranges, cuts + number, kept_steps, &own);
    if (local_id() == 0 && number != 0) publish(chain, number, AGGREGATE, own.ranks.all);
    pack_kept(&storage, &own);
    if (sub_group_index() == 0) {
        const value_t before = number == 0 ? 0 : look_back(&link.lanes, ADDITION, chain, number);
        if (local_id() == 0) {
            publish(chain, number, INCLUSIVE, before + own.ranks.all);
            link.position = before;
            if (number + 1 == parts) kiln_finish(finish, before + own.ranks.all);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    store_packed(&storage, store, link.position, (uint)own.ranks.all);
}
)opencl"};

}  // namespace kiln::detail::kernels
