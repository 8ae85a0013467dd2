// Generated from kernels/scan by cmake/embed_kernels.cmake. Edit those files, not this one.
#pragma once

#include <kiln/detail/kernels/group.hpp>
#include <kiln/detail/kernels/port.hpp>
#include <kiln/detail/kernels/reduce.hpp>
#include <kiln/detail/language/kernel_file.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file scan_compact_hooks{"scan/compact_hooks.cl", {&group_chunk, &group_sum}, R"opencl(// The traced functions of a stream compaction, which keeps the items that pass a test.
//
// Prelude: item_t; value_t, an unsigned integer that can count the items; what group/chunk.cl asks for; and:
//     load(i)                  returns an item
//     keeps(i, item)           returns whether to keep it
//     store(position, item)    writes a kept item; with IS_IN_PLACE, position i is where item i was loaded from
//     finish(count)            receives the number of kept items
// includes group/chunk.cl
// includes group/sum.cl

typedef struct {
    CAPTURES(load) load;
    CAPTURES(keeps) keeps;
    CAPTURES(store) store;
    CAPTURES(finish) finish;
} compact_hooks;

#define HOOK_PARAMETERS PARAMETERS(load), PARAMETERS(keeps), PARAMETERS(store), PARAMETERS(finish)
#define BIND_HOOKS \
    const compact_hooks hooks = {INITIALIZER(load), INITIALIZER(keeps), INITIALIZER(store), INITIALIZER(finish)}

// Loads the item at `first + offset` in a tile, and returns whether to keep it. A partial tile repeats its last item,
// as in reduce/tile.cl. The two parts of the position are added last, so that a constant one becomes part of the
// address.
INLINE bool load_and_test(compact_hooks hooks, chunk tile, uint first, uint offset, item_t* item) {
    const bool exists = tile_has(tile, first + offset);
    const ulong i = exists ? tile.first + first + offset : tile.end - 1;
    *item = kiln_load(hooks.load, i);
    return kiln_keeps(hooks.keeps, i, *item) != 0 && exists;
}

// This is for a work-group that a limit has left no items. If that is the first, there are none at all.
INLINE void finish_if_first(compact_hooks hooks) {
    if (global_id() == 0) kiln_finish(hooks.finish, 0);
}
)opencl"};

inline constexpr kernel_file scan_prefix{"scan/prefix.cl", {&group_chunk, &group_look_back, &port_prefetch}, R"opencl(// How a tile of a single-pass scan gets its number and its prefix. The work-group's first sub-group looks back.
//
// Prelude: what group/chunk.cl and group/look_back.cl ask for, with independent sub-groups, and:
//     prefetch(i)        a function that prefetches what the load of an index will read
//     WIDEST_PREFETCH    the size in bytes of the largest element that it prefetches
//     TILES_AHEAD        how far ahead to prefetch, or 0 not to
//     IS_IN_PLACE        1 if a tile may store where an earlier one loads; fences then put the loads first
// includes group/chunk.cl
// includes group/look_back.cl
// includes port/prefetch.cl

// A tile cannot publish its total before its items have arrived, and all later tiles wait for that. Each tile therefore
// prefetches the items of a tile that is about to start into the last-level cache.
INLINE void prefetch_later_tile(CAPTURES(prefetch) prefetch, ulong count) {
    const uint step = max(PREFETCH_BYTES / WIDEST_PREFETCH, 1);
    const chunk later = chunk_at(((ulong)group_id() + TILES_AHEAD) * TILE_SIZE, TILE_SIZE, count);
    if (TILES_AHEAD == 0 || !fills_tile(later)) return;
    NO_UNROLL
    for (uint i = local_id() * step; i < TILE_SIZE; i += GROUP_SIZE * step) kiln_prefetch(prefetch, later.first + i);
}

// Publishes this tile's own total. One work-item calls it as early as possible, but after a barrier that follows the
// tile's loads.
INLINE void publish_aggregate(tile_chain chain, uint tile, value_t own) {
    if (IS_IN_PLACE) kiln_fence();
    if (tile != 0) publish(chain, tile, AGGREGATE, own);
}

// Returns the total of `start` and the tiles before this one, and publishes this tile's inclusive prefix. The first
// sub-group calls it, after publish_aggregate.
INLINE total_t resolve_prefix(local sub_group_storage* lanes, CAPTURES(combine) combine, tile_chain chain, uint tile,
                              total_t start, value_t own) {
    if (tile != 0) start = total_if(true, look_back(lanes, combine, chain, tile));
    if (IS_IN_PLACE) {
        sub_group_sync();  // What one lane has seen must hold for all lanes.
        kiln_fence();
    }
    if (local_id() == 0) publish(chain, tile, INCLUSIVE, extend(combine, start, own).value);
    return start;
}
)opencl"};

inline constexpr kernel_file scan_compact{"scan/compact.cl", {&scan_compact_hooks, &scan_prefix}, R"opencl(// Stream compaction in one pass, and possibly in place. Each sub-group packs the kept items of its share of a tile into
// local memory, with one vote for each round. The tile then learns by look-back how many items were kept before it, and
// the sub-groups copy theirs out.
//
// Prelude: what scan/compact_hooks.cl and scan/prefix.cl ask for.
// includes scan/compact_hooks.cl
// includes scan/prefix.cl

#define SHARE_SIZE (SUB_GROUP_SIZE * ITEMS_PER_THREAD)
#define BATCH 18  // A work-item has this many loads in flight.

typedef struct {
    item_t kept[SUB_GROUP_COUNT][SHARE_SIZE];
    uint counts[SUB_GROUP_COUNT];
    value_t before;
    uint ticket;
    sub_group_storage lanes;
} compact_storage;

// Returns how many items of the sub-group's share were kept.
INLINE uint pack_share(local compact_storage* storage, compact_hooks hooks, chunk tile) {
    local item_t* kept = storage->kept[sub_group_index()];
    const uint first = sub_group_index() * SHARE_SIZE + sub_group_lane();
    uint count = 0;
    UNROLL
    for (uint done = 0; done < ITEMS_PER_THREAD; done += BATCH) {
        item_t items[BATCH];
        bool is_kept[BATCH];
        UNROLL
        for (uint k = 0; k < BATCH && done + k < ITEMS_PER_THREAD; ++k) {
            is_kept[k] = load_and_test(hooks, tile, first, (done + k) * SUB_GROUP_SIZE, &items[k]);
        }
        UNROLL
        for (uint k = 0; k < BATCH && done + k < ITEMS_PER_THREAD; ++k) {
            const lane_mask lanes = sub_group_vote(&storage->lanes, is_kept[k]);
            if (is_kept[k]) kept[count + count_lanes(lanes & lower_lanes())] = items[k];
            count += count_lanes(lanes);
        }
    }
    return count;
}

INLINE uint kept_by_first(local const compact_storage* storage, uint sub_groups) {
    uint sum = 0;
    UNROLL_PARTLY
    for (uint other = 0; other < sub_groups; ++other) sum += storage->counts[other];
    return sum;
}

// Only the first sub-group calls this.
INLINE void count_earlier_tiles(local compact_storage* storage, compact_hooks hooks, tile_chain chain, uint number,
                                bool is_last) {
    const value_t own = kept_by_first(storage, SUB_GROUP_COUNT);
    if (local_id() == 0) publish_aggregate(chain, number, own);
    const value_t before = resolve_prefix(&storage->lanes, ADDITION, chain, number, total_if(true, 0), own).value;
    if (local_id() != 0) return;
    storage->before = before;
    if (is_last) kiln_finish(hooks.finish, before + own);
}

KERNEL void compact_tiles(HOOK_PARAMETERS, COUNT_PARAMETERS, CHAIN_PARAMETERS) {
    BIND_HOOKS;
    BIND_COUNT;
    BIND_CHAIN;
    local compact_storage storage;
    if (is_past_limit((ulong)group_id() * TILE_SIZE, count)) {
        finish_if_first(hooks);
        return;
    }
    prefetch_later_tile((CAPTURES(prefetch))INITIALIZER(load), count);
    const uint number = take_ticket(&storage.ticket, ticket_counter, (uint)groups_in_use(TILE_SIZE, count));
    const chunk tile = chunk_at((ulong)number * TILE_SIZE, TILE_SIZE, count);
    const uint own =
        fills_tile(tile) ? pack_share(&storage, hooks, full_tile(tile.first)) : pack_share(&storage, hooks, tile);
    if (sub_group_lane() == 0) storage.counts[sub_group_index()] = own;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (sub_group_index() == 0) count_earlier_tiles(&storage, hooks, chain, number, tile.end == count);
    const uint lower = kept_by_first(&storage, sub_group_index());
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    // A share that stays where it is must not be written, since the next tile may still be reading its last item.
    const ulong position = (ulong)storage.before + lower;
    if (IS_IN_PLACE && position + own == tile.first + (sub_group_index() + 1) * SHARE_SIZE) return;
    UNROLL_PARTLY
    for (uint i = sub_group_lane(); i < own; i += SUB_GROUP_SIZE) {
        kiln_store(hooks.store, position + i, storage.kept[sub_group_index()][i]);
    }
}
)opencl"};

inline constexpr kernel_file scan_hooks{"scan/hooks.cl", {&group_total}, R"opencl(// The traced functions through which every scan reads its input and writes its output. Selection, partition and the
// algorithms by key are scans with other hooks.
//
// Prelude: IS_EXCLUSIVE, which is 0 or 1; what group/total.cl asks for; and these functions:
//     start()                   returns the initial value of an exclusive scan
//     load(i)                   returns an item, whose first bytes are the value to scan
//     is_stored(item)           returns whether to call `store` for the item
//     store(i, item, prefix)    receives a prefix, which includes the item unless the scan is exclusive
//     finish(total)             is called once, with the total of all values
// includes group/total.cl

typedef struct {
    CAPTURES(start) start;
    CAPTURES(load) load;
    CAPTURES(combine) combine;
    CAPTURES(is_stored) is_stored;
    CAPTURES(store) store;
    CAPTURES(finish) finish;
} scan_hooks;

#define HOOK_PARAMETERS                                                                                 \
    PARAMETERS(start), PARAMETERS(load), PARAMETERS(combine), PARAMETERS(is_stored), PARAMETERS(store), \
        PARAMETERS(finish)
#define BIND_HOOKS                                                                              \
    const scan_hooks hooks = {INITIALIZER(start),     INITIALIZER(load),  INITIALIZER(combine), \
                              INITIALIZER(is_stored), INITIALIZER(store), INITIALIZER(finish)}

INLINE total_t starting_total(scan_hooks hooks) { return total_if(IS_EXCLUSIVE, kiln_start(hooks.start)); }

// This is for a work-group that a limit has left no items. If that is the first, there are none at all.
INLINE void finish_if_first(scan_hooks hooks) {
    if (global_id() == 0) kiln_finish(hooks.finish, kiln_start(hooks.start));
}
)opencl"};

inline constexpr kernel_file scan_cpu{"scan/cpu.cl", {&reduce_chunk, &scan_hooks}, R"opencl(// A scan for CPU devices, in two launches that both keep all cores busy. The range is cut into a head and one chunk for
// each core. In the first launch one core scans the head, while the others reduce all chunks but the last. In the
// second, each core scans a chunk, starting from the totals before it.
//
// Prelude: IS_SELECTIVE, which is 1 if `is_stored` can return false; and what scan/hooks.cl and reduce/chunk.cl ask
// for.
// includes reduce/chunk.cl
// includes scan/hooks.cl

// Adds a value to the running total, and returns the prefix that goes with it.
INLINE value_t advance(scan_hooks hooks, total_t* running, value_t next) {
    const total_t before = total_if(IS_EXCLUSIVE || running->is_set, running->value);
    *running = extend(hooks.combine, before, next);
    return IS_EXCLUSIVE ? before.value : running->value;
}

#if IS_SELECTIVE

#define BATCH 128

// A core cannot predict which items are stored, so it lists those of a batch without a branch, and then stores them.
INLINE total_t scan_chunk(scan_hooks hooks, chunk rest, total_t running) {
    for (; rest.first < rest.end; rest.first += BATCH) {
        item_t items[BATCH];
        value_t prefixes[BATCH];
        uint offsets[BATCH];
        size_t listed = 0;
        for (size_t k = 0, size = min((ulong)BATCH, rest.end - rest.first); k < size; ++k) {
            const item_t item = kiln_load(hooks.load, rest.first + k);
            items[listed] = item;
            prefixes[listed] = advance(hooks, &running, value_of(item));
            offsets[listed] = (uint)k;
            listed += kiln_is_stored(hooks.is_stored, item);
        }
        for (size_t k = 0; k < listed; ++k) kiln_store(hooks.store, rest.first + offsets[k], items[k], prefixes[k]);
    }
    return running;
}

#else

INLINE total_t scan_chunk(scan_hooks hooks, chunk rest, total_t running) {
    UNROLL_PARTLY
    for (; rest.first < rest.end; ++rest.first) {
        const item_t item = kiln_load(hooks.load, rest.first);
        kiln_store(hooks.store, rest.first, item, advance(hooks, &running, value_of(item)));
    }
    return running;
}

#endif

// Part 0 is the head, and the chunks follow it. The first launch begins at part 0, and the second at part 1. `totals`
// has an element for each part but the last.
KERNEL void scan_parts(HOOK_PARAMETERS, COUNT_PARAMETERS, uint chunks, uint first_part, global value_t* totals) {
    BIND_HOOKS;
    BIND_COUNT;
    local tile_storage storage;
    // Scanning takes about twice as long as totalling, so the head is half a chunk.
    const ulong head_size = count / (2 * chunks + 1) + 1;
    const uint number = first_part + (uint)group_id();
    const chunk part =
        number == 0 ? chunk_at(0, head_size, count) : chunk_at((2 * number - 1) * head_size, 2 * head_size, count);
    if (number != 0 && part.first >= count) return;
    if (first_part == 0 && number != 0) {
        totals[number] = total_chunk(&storage, hooks.load, hooks.combine, part);
        return;
    }
    const total_t before =
        number == 0 ? starting_total(hooks) : total_of_chunks(&storage, hooks.combine, totals, number);
    const value_t total = scan_chunk(hooks, part, before).value;
    if (part.end == count) {
        kiln_finish(hooks.finish, total);
    } else if (number == 0) {
        totals[0] = total;
    }
}
)opencl"};

inline constexpr kernel_file scan_tile{"scan/tile.cl", {&port_workarounds, &reduce_tile, &scan_hooks}, R"opencl(// The second half of a tile's scan on a GPU, after reduce/tile.cl has reduced it. Each work-item turns its row of
// values into prefixes within the tile. It then stores the items that it loaded, so neighbouring work-items write
// neighbouring indices.
//
// Prelude: ITEMS_PER_THREAD, of at most 32; IS_SELECTIVE, which is 1 if `is_stored` can return false; and what
// reduce/tile.cl and scan/hooks.cl ask for.
// includes port/workarounds.cl
// includes reduce/tile.cl
// includes scan/hooks.cl

// Returns a bit for each of this work-item's items that is to be stored. Packing them frees the registers that held the
// answers.
INLINE uint stored_items(scan_hooks hooks, const item_t* items) {
    uint bits = 0;
    UNROLL
    for (uint k = 0; k < ITEMS_PER_THREAD; ++k) bits |= (kiln_is_stored(hooks.is_stored, items[k]) ? 1U : 0U) << k;
    return IS_SELECTIVE ? opaque_value(bits) : bits;
}

INLINE void scan_rows(local tile_storage* storage, scan_hooks hooks, chunk tile, total_t running) {
    local value_t* row = own_row(storage);
    UNROLL
    for (uint k = 0; k < ITEMS_PER_THREAD; ++k) {
        const value_t before = running.value, next = row[k];
        if (row_has(tile, k)) running = extend(hooks.combine, running, next);
        row[k] = IS_EXCLUSIVE ? before : running.value;
    }
}

// `before` is the total of everything before the tile. A barrier must come between scan_rows and this call.
INLINE void store_tile(local tile_storage* storage, scan_hooks hooks, chunk tile, const item_t* items, uint stored,
                       total_t before) {
    if (IS_EXCLUSIVE) before.is_set = true;
    const uint own = local_id();
    UNROLL
    for (uint k = 0; k < ITEMS_PER_THREAD; ++k) {
        const uint index = k * GROUP_SIZE + own;
        const total_t within = total_if(!IS_EXCLUSIVE || index != 0, storage->values[index]);
        if (tile_has(tile, index) && (stored >> k & 1) != 0) {
            kiln_store(hooks.store, tile.first + own + k * GROUP_SIZE, items[k],
                       join(hooks.combine, before, within).value);
        }
    }
}
)opencl"};

inline constexpr kernel_file scan_portable{"scan/portable.cl", {&reduce_chunk, &scan_tile}, R"opencl(// Reduce-then-scan, for any GPU. One launch reduces each chunk, and the next scans each chunk, starting from the totals
// before it. The input is read twice, but no work-group waits for another.
//
// Prelude: what scan/tile.cl and reduce/chunk.cl ask for.
// includes reduce/chunk.cl
// includes scan/tile.cl

// The chunks are taken from the last to the first, which leaves in the cache what the next launch reads first.
KERNEL void reduce_chunks(HOOK_PARAMETERS, CHUNK_PARAMETERS, global value_t* totals) {
    BIND_HOOKS;
    BIND_CHUNKS;
    local tile_storage storage;
    const index_t number = group_count() - 1 - group_id();
    if (is_past_limit((ulong)number * chunk_size, count)) return;
    const value_t total =
        total_chunk(&storage, hooks.load, hooks.combine, chunk_at((ulong)number * chunk_size, chunk_size, count));
    if (local_id() == 0) totals[number] = total;
}

KERNEL void scan_chunks(HOOK_PARAMETERS, CHUNK_PARAMETERS, global const value_t* totals) {
    BIND_HOOKS;
    BIND_CHUNKS;
    local tile_storage storage;
    if (is_past_limit((ulong)group_id() * chunk_size, count)) {
        finish_if_first(hooks);
        return;
    }
    total_t before = total_of_chunks(&storage, hooks.combine, totals, (uint)group_id());
    before = join(hooks.combine, starting_total(hooks), before);
    chunk rest = own_chunk(chunk_size, count);
    do {
        const chunk tile = chunk_at(rest.first, TILE_SIZE, rest.end);
        item_t items[ITEMS_PER_THREAD];
        load_tile(hooks.load, tile, items);
        const uint stored = stored_items(hooks, items);
        const group_totals own = total_tile(&storage, hooks.combine, tile, items);
        scan_rows(&storage, hooks, tile, own.lower);
        barrier(CLK_LOCAL_MEM_FENCE);
        store_tile(&storage, hooks, tile, items, stored, before);
        before = extend(hooks.combine, before, own.all.value);
        rest.first = tile.end;
    } while (rest.first < rest.end);
    if (rest.end == count && local_id() == 0) kiln_finish(hooks.finish, before.value);
}
)opencl"};

inline constexpr kernel_file scan_portable_compact{"scan/portable_compact.cl", {&scan_compact_hooks}, R"opencl(// Stream compaction for any GPU. One launch counts the kept items of each chunk, and the next copies them. No
// work-group waits for another, and no votes are needed: a tile's flags pass through local memory, where one work-item
// turns each row of 32 into a mask. An item's rank is then that of its row, plus the bits below its own.
//
// Prelude: what scan/compact_hooks.cl asks for, with at most 32 items for each work-item.
// includes scan/compact_hooks.cl

#define ROW_SIZE 32
#define ROWS ((TILE_SIZE + ROW_SIZE - 1) / ROW_SIZE)

typedef struct {
    union {
        uchar bytes[ROWS * ROW_SIZE];
        uint4 packs[ROWS][2];
    } flags;
    item_t kept[TILE_SIZE];
    uint2 rows[ROWS];  // a mask, and the rank of the row's first kept item
    group_scan_storage scan;
} compact_storage;

// Returns a bit for each of the work-item's items that is kept.
INLINE uint load_and_test_tile(compact_hooks hooks, chunk tile, item_t* items) {
    uint kept = 0;
    UNROLL
    for (uint k = 0; k < ITEMS_PER_THREAD; ++k) {
        kept |= (uint)load_and_test(hooks, tile, local_id(), k * GROUP_SIZE, &items[k]) << k;
    }
    return kept;
}

INLINE uint test_tile(compact_hooks hooks, chunk rest, item_t* items) {
    return fills_tile(rest) ? load_and_test_tile(hooks, full_tile(rest.first), items)
                            : load_and_test_tile(hooks, rest, items);
}

// The chunks are taken from the last to the first, which leaves in the cache what the next launch reads first.
KERNEL void reduce_chunks(HOOK_PARAMETERS, CHUNK_PARAMETERS, global value_t* totals) {
    BIND_HOOKS;
    BIND_CHUNKS;
    local group_scan_storage storage;
    value_t kept = 0;
    const index_t number = group_count() - 1 - group_id();
    if (is_past_limit((ulong)number * chunk_size, count)) return;
    for (chunk rest = chunk_at((ulong)number * chunk_size, chunk_size, count); rest.first < rest.end;
         rest.first += TILE_SIZE) {
        item_t items[ITEMS_PER_THREAD];
        kept += popcount(test_tile(hooks, rest, items));
    }
    kept = group_sum(&storage, kept, GROUP_SIZE).all;
    if (local_id() == 0) totals[number] = kept;
}

// The product gathers the low bits of a word's four bytes at its top.
INLINE uint mask_of_flags(uint4 flags) {
    const uint4 nibbles = flags * 0x10204080 >> 28;
    return nibbles.x | nibbles.y << 4 | nibbles.z << 8 | nibbles.w << 12;
}

// Fills in the rows, and returns the number of kept items.
INLINE uint rank_rows(local compact_storage* storage, uint kept) {
    UNROLL
    for (uint k = 0; k < ITEMS_PER_THREAD; ++k) storage->flags.bytes[k * GROUP_SIZE + local_id()] = kept >> k & 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    local const uint4* packs = storage->flags.packs[min(local_id(), ROWS - 1U)];
    const uint mask = mask_of_flags(packs[0]) | mask_of_flags(packs[1]) << 16;
    const group_sums sums = group_sum(&storage->scan, popcount(mask), ROWS);
    if (local_id() < ROWS) storage->rows[local_id()] = (uint2)(mask, (uint)sums.lower);
    barrier(CLK_LOCAL_MEM_FENCE);
    return (uint)sums.all;
}

KERNEL void scan_chunks(HOOK_PARAMETERS, CHUNK_PARAMETERS, global const value_t* totals) {
    BIND_HOOKS;
    BIND_CHUNKS;
    local compact_storage storage;
    if (is_past_limit((ulong)group_id() * chunk_size, count)) {
        finish_if_first(hooks);
        return;
    }
    for (uint i = TILE_SIZE + local_id(); i < ROWS * ROW_SIZE; i += GROUP_SIZE) storage.flags.bytes[i] = 0;
    value_t position = 0;
    for (index_t other = local_id(); other < group_id(); other += GROUP_SIZE) position += totals[other];
    position = group_sum(&storage.scan, position, GROUP_SIZE).all;

    chunk rest = own_chunk(chunk_size, count);
    for (; rest.first < rest.end; rest.first += TILE_SIZE) {
        item_t items[ITEMS_PER_THREAD];
        const uint kept = test_tile(hooks, rest, items), kept_count = rank_rows(&storage, kept);
        UNROLL
        for (uint k = 0; k < ITEMS_PER_THREAD; ++k) {
            const uint index = k * GROUP_SIZE + local_id();
            const uint2 row = storage.rows[index / ROW_SIZE];
            const uint rank = row.y + popcount(row.x & ((1U << index % ROW_SIZE) - 1));
            if (kept >> k & 1) storage.kept[rank] = items[k];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLL_PARTLY
        for (uint i = local_id(); i < kept_count; i += GROUP_SIZE)
            kiln_store(hooks.store, position + i, storage.kept[i]);
        position += kept_count;
    }
    if (rest.end == count && local_id() == 0) kiln_finish(hooks.finish, position);
}
)opencl"};

inline constexpr kernel_file scan_share_prefix{"scan/share_prefix.cl", {&scan_hooks, &scan_prefix}, R"opencl(// The step of a single-pass scan in which a tile's first sub-group looks back, and tells the others.
//
// Prelude: what scan/hooks.cl and scan/prefix.cl ask for.
// includes scan/hooks.cl
// includes scan/prefix.cl

// Returns the total of everything before the tile, whose own total is `own`. This is also a barrier.
INLINE total_t share_prefix(local value_t* shared, local sub_group_storage* lanes, scan_hooks hooks, tile_chain chain,
                            uint number, value_t own, bool is_last) {
    if (sub_group_index() == 0) {
        const total_t before = resolve_prefix(lanes, hooks.combine, chain, number, starting_total(hooks), own);
        if (local_id() == 0) *shared = before.value;
        if (local_id() == 0 && is_last) kiln_finish(hooks.finish, extend(hooks.combine, before, own).value);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return total_if(IS_EXCLUSIVE || number != 0, *shared);
}
)opencl"};

inline constexpr kernel_file scan_runs{"scan/runs.cl", {&reduce_tile, &scan_share_prefix}, R"opencl(// One tile of scan/single_pass.cl, for the algorithms by key. Their values are pairs of a count of runs and a total,
// and an item's own count is only 0 or 1: it is 1 for a head, which is an item that begins a run. So local memory holds
// the totals and a bit for each, and not whole pairs. A selective scan stores just the heads, and lists those so that
// their stores coalesce.
//
// Prelude: what reduce/tile.cl and scan/share_prefix.cl ask for; IS_SELECTIVE; an odd ITEMS_PER_THREAD, of at most 31;
// and:
//     run_total_t             the second half of a pair
//     pair(count, total)      a function that makes a value_t
//     runs_in(value), total_in(value)    functions that take one apart
// includes reduce/tile.cl
// includes scan/share_prefix.cl

// A work-item has the loads of this many items in flight, or later those of this many heads.
#define BATCH ((IS_SELECTIVE ? 12U : 8U) / (sizeof(run_total_t) > 4 ? 2 : 1))
#define HEADS_IN_FLIGHT 4
#define LIST_SIZE (IS_SELECTIVE ? (TILE_SIZE + 1) / 2 : 1)  // A full list would leave room for fewer work-groups.

typedef struct {
    run_total_t totals[TILE_SIZE];
    uint heads[GROUP_SIZE + ITEMS_PER_THREAD];  // Bit k of word i is for the item at offset k * GROUP_SIZE + i.
    ushort list[LIST_SIZE];                     // These are the offsets of heads, in their order.
    group_scan_storage group;
    value_t before;
    uint ticket;
} pass_storage;

INLINE value_t make_pair(uint runs, run_total_t total) { return kiln_pair((CAPTURES(pair)){0}, runs, total); }
INLINE uint runs_in(value_t value) { return (uint)kiln_runs_in((CAPTURES(runs_in)){0}, value); }
INLINE run_total_t total_in(value_t value) { return kiln_total_in((CAPTURES(total_in)){0}, value); }

// Returns a bit for each head that the work-item has loaded. A partial tile repeats its last item, as in
// reduce/tile.cl.
INLINE uint stage_items(local pass_storage* storage, scan_hooks hooks, chunk tile) {
    const ulong first = item_index(tile.first, 0);
    local run_total_t* totals = storage->totals + local_id();
    uint heads = 0;
    UNROLL
    for (uint done = 0; done < ITEMS_PER_THREAD; done += BATCH) {
        value_t values[BATCH];
        UNROLL
        for (uint k = 0; k < BATCH && done + k < ITEMS_PER_THREAD; ++k) {
            const ulong i = first + (done + k) * GROUP_SIZE;
            ASSUME(done + k == 0 || i != 0);  // The load may test for the first index.
            values[k] = value_of(kiln_load(hooks.load, fills_tile(tile) ? i : min(i, tile.end - 1)));
        }
        UNROLL
        for (uint k = 0; k < BATCH && done + k < ITEMS_PER_THREAD; ++k) {
            totals[(done + k) * GROUP_SIZE] = total_in(values[k]);
            heads |= runs_in(values[k]) << (done + k);
        }
        heads = opaque_value(heads);
    }
    for (uint round = 0; round * GROUP_SIZE + local_id() < GROUP_SIZE + ITEMS_PER_THREAD; ++round)
        storage->heads[round * GROUP_SIZE + local_id()] = heads >> round;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    return heads;
}

// A work-item's row is as many consecutive items as it has loaded.
typedef struct {
    local run_total_t* totals;
    uint first, size;  // The size is less than ITEMS_PER_THREAD only in a partial tile.
    uint heads;        // This has a bit for each.
} row;

INLINE row own_row_of(local pass_storage* storage, chunk tile) {
    const uint first = local_id() * ITEMS_PER_THREAD;
    const uint size =
        fills_tile(tile) ? ITEMS_PER_THREAD : min(EXCESS(size_of_tile(tile), first), (uint)ITEMS_PER_THREAD);
    local const uint* words = storage->heads + first % GROUP_SIZE;
    const uint own_bit = 1U << first / GROUP_SIZE;
    uint heads = 0;
    UNROLL
    for (uint k = 0; k < ITEMS_PER_THREAD; ++k) heads |= (words[k] & own_bit) != 0 ? 1U << k : 0;
    const row own = {storage->totals + first, first, size, opaque_value(heads & ((1U << size) - 1))};
    return own;
}

// Adds item k of the row to a running total. The counts are left out, since the bits give those.
INLINE run_total_t extend_run(scan_hooks hooks, row own, uint k, run_total_t total) {
    const run_total_t next = own.totals[k];
    if ((own.heads & 1U << k) != 0) return next;
    return k < own.size ? total_in(kiln_combine(hooks.combine, make_pair(0, total), make_pair(0, next))) : total;
}

INLINE value_t total_row(scan_hooks hooks, row own) {
    run_total_t total = own.totals[0];
    UNROLL
    for (uint k = 1; k < ITEMS_PER_THREAD; ++k) total = extend_run(hooks, own, k, total);
    return make_pair(popcount(own.heads), total);
}

// Replaces the row's totals by prefixes within the tile.
INLINE void scan_row(scan_hooks hooks, row own, total_t lower) {
    own.heads = opaque_value(own.heads | !lower.is_set);
    run_total_t total = total_in(lower.value);
    UNROLL
    for (uint k = 0; k < ITEMS_PER_THREAD; ++k) {
        const run_total_t before = total;
        total = extend_run(hooks, own, k, total);
        own.totals[k] = IS_EXCLUSIVE ? before : total;
    }
}

// Lists the row's heads from `place` on, as far as those are within the list. It may have wrapped below 0.
INLINE void list_heads(local pass_storage* storage, row own, uint place) {
    uint heads = IS_SELECTIVE ? own.heads : place == 0 ? own.heads & -own.heads : 0;  // Others need only the first.
    NO_UNROLL
    for (; heads != 0; heads &= heads - 1, ++place) {
        if (place < LIST_SIZE) storage->list[place] = (ushort)(own.first + popcount(~heads & (heads - 1)));
    }
}

// Returns an item's prefix. `runs` is the number of heads in the part of that which lies in the tile. Only a selective
// scan needs more than whether that is 0.
INLINE value_t prefix_of(local const pass_storage* storage, scan_hooks hooks, uint offset, uint runs, total_t before) {
    const total_t within = total_if(!IS_EXCLUSIVE || offset != 0, make_pair(runs, storage->totals[offset]));
    return join(hooks.combine, before, within).value;
}

#if IS_SELECTIVE

// Stores the listed heads, which are those from `first_run` on. They are loaded again, from the cache, for their keys.
INLINE void store_listed(local const pass_storage* storage, scan_hooks hooks, chunk tile, uint first_run, uint runs,
                         total_t before) {
    const uint listed = min(runs - first_run, (uint)LIST_SIZE);
    NO_UNROLL
    for (uint first = local_id(); first < listed; first += HEADS_IN_FLIGHT * GROUP_SIZE) {
        uint offsets[HEADS_IN_FLIGHT];
        item_t items[HEADS_IN_FLIGHT];
        UNROLL
        for (uint k = 0; k < HEADS_IN_FLIGHT; ++k) {
            offsets[k] = storage->list[min(first + k * GROUP_SIZE, listed - 1)];
            items[k] = kiln_load(hooks.load, tile.first + offsets[k]);
        }
        UNROLL
        for (uint k = 0; k < HEADS_IN_FLIGHT; ++k) {
            const uint place = first + k * GROUP_SIZE;
            if (place >= listed) continue;
            kiln_store(hooks.store, tile.first + offsets[k], items[k],
                       prefix_of(storage, hooks, offsets[k], first_run + place, before));
        }
    }
}

#else

INLINE void store_all(local const pass_storage* storage, scan_hooks hooks, chunk tile, uint loaded_heads, uint runs,
                      total_t before) {
    const uint first_head = runs == 0 ? TILE_SIZE : storage->list[0], own = local_id();
    UNROLL
    for (uint k = 0; k < ITEMS_PER_THREAD; ++k) {
        const uint offset = k * GROUP_SIZE + own;
        const item_t item = make_pair(loaded_heads >> k & 1, storage->totals[offset]);
        if (!tile_has(tile, offset)) continue;
        kiln_store(hooks.store, tile.first + own + k * GROUP_SIZE, item,
                   prefix_of(storage, hooks, offset, offset >= first_head + IS_EXCLUSIVE, before));
    }
}

#endif

INLINE void scan_tile(local pass_storage* storage, scan_hooks hooks, tile_chain chain, uint number, chunk tile,
                      ulong count) {
    const uint loaded_heads = stage_items(storage, hooks, tile);
    const row items = own_row_of(storage, tile);
    const group_totals own = group_scan(&storage->group, hooks.combine, total_row(hooks, items), rows_in(tile));
    if (local_id() == 0) publish_aggregate(chain, number, own.all.value);
    scan_row(hooks, items, own.lower);
    const uint runs = runs_in(own.all.value), lower_runs = own.lower.is_set ? runs_in(own.lower.value) : 0;
    list_heads(storage, items, lower_runs);
    const total_t before =
        share_prefix(&storage->before, &storage->group.lanes, hooks, chain, number, own.all.value, tile.end == count);
#if IS_SELECTIVE
    (void)loaded_heads;
    NO_UNROLL
    for (uint done = 0;;) {
        store_listed(storage, hooks, tile, done, runs, before);
        done += LIST_SIZE;
        if (done >= runs) break;
        barrier(CLK_LOCAL_MEM_FENCE);
        list_heads(storage, items, lower_runs - done);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
#else
    store_all(storage, hooks, tile, loaded_heads, runs, before);
#endif
}
)opencl"};

inline constexpr kernel_file scan_single_pass{"scan/single_pass.cl", {&scan_share_prefix}, R"opencl(// A scan in one pass, by decoupled look-back (Merrill and Garland, 2016).
//
// Prelude: what scan/share_prefix.cl asks for. An earlier file defines pass_storage and scan_tile, as scan/values.cl
// and scan/runs.cl do.
// includes scan/share_prefix.cl

KERNEL void scan_tiles(HOOK_PARAMETERS, COUNT_PARAMETERS, CHAIN_PARAMETERS) {
    BIND_HOOKS;
    BIND_COUNT;
    BIND_CHAIN;
    local pass_storage storage;
    if (is_past_limit((ulong)group_id() * TILE_SIZE, count)) {
        finish_if_first(hooks);
        return;
    }
    prefetch_later_tile((CAPTURES(prefetch))INITIALIZER(load), count);
    const uint number = take_ticket(&storage.ticket, ticket_counter, (uint)groups_in_use(TILE_SIZE, count));
    const chunk tile = chunk_at((ulong)number * TILE_SIZE, TILE_SIZE, count);
    if (fills_tile(tile)) {
        scan_tile(&storage, hooks, chain, number, full_tile(tile.first), count);
    } else {
        scan_tile(&storage, hooks, chain, number, tile, count);
    }
}
)opencl"};

inline constexpr kernel_file scan_values{"scan/values.cl", {&scan_share_prefix, &scan_tile}, R"opencl(// One tile of scan/single_pass.cl, for any values. It publishes its total, scans its rows while the tiles before it
// catch up, and then looks back for its prefix.
//
// Prelude: what scan/share_prefix.cl and scan/tile.cl ask for.
// includes scan/share_prefix.cl
// includes scan/tile.cl

typedef struct {
    tile_storage tile;
    value_t before;
    uint ticket;
} pass_storage;

INLINE void scan_tile(local pass_storage* storage, scan_hooks hooks, tile_chain chain, uint number, chunk tile,
                      ulong count) {
    item_t items[ITEMS_PER_THREAD];
    load_tile(hooks.load, tile, items);
    const uint stored = stored_items(hooks, items);
    const group_totals own = total_tile(&storage->tile, hooks.combine, tile, items);
    if (local_id() == 0) publish_aggregate(chain, number, own.all.value);
    scan_rows(&storage->tile, hooks, tile, own.lower);
    const total_t before = share_prefix(&storage->before, &storage->tile.group.lanes, hooks, chain, number,
                                        own.all.value, tile.end == count);
    store_tile(&storage->tile, hooks, tile, items, stored, before);
}
)opencl"};

}  // namespace kiln::detail::kernels
