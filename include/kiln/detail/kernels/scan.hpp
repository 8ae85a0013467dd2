// Generated from kernels/scan by cmake/embed_kernels.cmake. Edit those files, not this one.
#pragma once

#include <kiln/detail/kernels/group.hpp>
#include <kiln/detail/kernels/port.hpp>
#include <kiln/detail/kernels/reduce.hpp>
#include <kiln/detail/language/kernel_file.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file scan_look_back{"scan/look_back.cl", {&group_chunk, &group_look_back, &group_scan, &port_prefetch}, R"opencl(// The tiles of a single pass, linked by the look-back of group/look_back.cl, widened to any operator. A tile's state is
// a word for each four bytes of its value, with a flag in each. A word takes each flag once, so words with equal flags
// belong together. The group's first warp looks back, each lane at one tile.
//
// Prelude: a 64-bit index_t; the function `prefetch`, of an index, and WIDEST_PREFETCH, the bytes of the largest
// element that it asks for; IS_IN_PLACE, 1 if a tile may store where an earlier one loaded, which fences then put
// first; and what group/scan.cl asks for. `states` starts with the ticket dispenser.
// includes group/chunk.cl
// includes group/look_back.cl
// includes group/scan.cl
// includes port/prefetch.cl

KERNEL void clear_states(global ulong* states, index_t count) {
    if (global_id() < count) states[global_id()] = 0;
}

// A tile cannot report before its items have come, and all later tiles wait for that. So each brings those of a tile
// that is about to start into the last-level cache.
#define TILES_AHEAD 64
INLINE void prefetch_later_tile(CAPTURES(prefetch) prefetch, ulong count) {
    const uint step = max(PREFETCH_BYTES / WIDEST_PREFETCH, 1);
    const chunk later = chunk_at((group_id() + TILES_AHEAD) * TILE_SIZE, TILE_SIZE, count);
    if (!fills_tile(later)) return;
    NO_UNROLL
    for (uint i = local_id() * step; i < TILE_SIZE; i += GROUP_SIZE * step) kiln_prefetch(prefetch, later.first + i);
}

INLINE global ulong* state_of(global ulong* states, ulong tile) { return states + 1 + tile * WORDS_IN_VALUE; }

INLINE void publish_value(global ulong* state, uint flag, value_t value) {
    const value_words parts = words_of(value);
    UNROLL
    for (uint i = 0; i < WORDS_IN_VALUE; ++i) shared_store(state + i, upsample(flag, parts.words[i]));
}

// Returns the flag.
INLINE uint await_value(global ulong* state, value_t* value) {
    for (;;) {
        value_words parts;
        uint flags = 0;  // a bit for each that was seen
        UNROLL
        for (uint i = 0; i < WORDS_IN_VALUE; ++i) {
            const ulong word = shared_load(state + i);
            parts.words[i] = (uint)word;
            flags |= 1U << (uint)(word >> 32);
        }
        *value = parts.value;
        if (flags == 1U << AGGREGATE) return AGGREGATE;
        if (flags == 1U << INCLUSIVE) return INCLUSIVE;
    }
}

// The total of the tiles before this one, which is not the first.
INLINE total_t look_back_at_values(CAPTURES(combine) combine, global ulong* states, ulong tile) {
    shared_pause();  // to look too early only slows down the tiles that are being waited for
    total_t total = no_total();
    uint inclusive;  // the lanes that saw such a total
    do {
        const ulong seen = tile - min(tile, (ulong)(WARP_SIZE - warp_lane()));
        value_t value;
        inclusive = warp_vote(await_value(state_of(states, seen), &value) == INCLUSIVE);
        value = warp_scan(combine, value, 31 - clz(inclusive | 1), true);
        total = join(combine, total_if(true, warp_read_value(value, WARP_SIZE - 1)), total);
        tile -= WARP_SIZE;
    } while (inclusive == 0);
    return total;
}

// Tells later tiles this one's total. By one work-item, as early as can be, and after a barrier that follows the loads.
INLINE void report_tile(global ulong* states, ulong tile, value_t own) {
    if (IS_IN_PLACE) shared_fence();
    if (tile != 0) publish_value(state_of(states, tile), AGGREGATE, own);
}

// Returns the total of `start` and the tiles before this one, and passes it on. By the first warp, after report_tile.
INLINE total_t link_tile(CAPTURES(combine) combine, global ulong* states, ulong tile, total_t start, value_t own) {
    if (tile != 0) start = look_back_at_values(combine, states, tile);
    if (IS_IN_PLACE) {
        warp_sync();  // so that what one lane saw holds for all
        shared_fence();
    }
    if (local_id() == 0) publish_value(state_of(states, tile), INCLUSIVE, extend(combine, start, own).value);
    return start;
}
)opencl"};

inline constexpr kernel_file scan_compact{"scan/compact.cl", {&scan_look_back}, R"opencl(// Keeps the items that pass a test, in one pass and perhaps in place. Each warp packs its share of a tile into local
// memory, by a vote for each round. When the tile has learnt how many were kept before it, the warps copy theirs out.
//
// Prelude: item_t; the functions `load`, of an index, `keeps`, of an index and its item, `store`, of a place and an
// item, and `finish`, of the number kept; and what scan/look_back.cl asks for, with counts for values. With
// IS_IN_PLACE, place i is where item i was loaded from.
// includes scan/look_back.cl

#define SHARE_SIZE (WARP_SIZE * ITEMS_PER_THREAD)
#define BATCH 12  // items that a work-item has in flight

typedef struct {
    CAPTURES(load) load;
    CAPTURES(keeps) keeps;
    CAPTURES(combine) combine;
    CAPTURES(store) store;
    CAPTURES(finish) finish;
} compact_hooks;

typedef struct {
    item_t kept[WARPS][SHARE_SIZE];
    uint counts[WARPS];
    value_t before;
    index_t ticket;
} compact_storage;

// Returns how many of the warp's share were kept. A short tile repeats its last item, as in reduce/tile.cl.
INLINE uint pack_share(local item_t* kept, compact_hooks hooks, chunk tile) {
    const uint first = warp_id() * SHARE_SIZE + warp_lane(), lower_lanes = (1U << warp_lane()) - 1;
    uint count = 0;
    UNROLL
    for (uint done = 0; done < ITEMS_PER_THREAD; done += BATCH) {
        item_t items[BATCH];
        bool passes[BATCH];
        UNROLL
        for (uint k = 0; k < min((uint)BATCH, ITEMS_PER_THREAD - done); ++k) {
            const uint offset = (done + k) * WARP_SIZE;
            const bool exists = fills_tile(tile) || first + offset < size_of_tile(tile);
            const ulong i = exists ? tile.first + first + offset : tile.end - 1;
            items[k] = kiln_load(hooks.load, i);
            passes[k] = kiln_keeps(hooks.keeps, i, items[k]) != 0 && exists;
        }
        UNROLL
        for (uint k = 0; k < min((uint)BATCH, ITEMS_PER_THREAD - done); ++k) {
            const uint lanes = warp_vote(passes[k]);
            if (passes[k]) kept[count + popcount(lanes & lower_lanes)] = items[k];
            count += popcount(lanes);
        }
    }
    return count;
}

INLINE uint kept_by_first(local const compact_storage* storage, uint warps) {
    uint sum = 0;
    UNROLL_PARTLY
    for (uint warp = 0; warp < warps; ++warp) sum += storage->counts[warp];
    return sum;
}

// By the first warp.
INLINE void count_earlier_tiles(local compact_storage* storage, compact_hooks hooks, global ulong* states, ulong number,
                                bool is_last) {
    const value_t own = kept_by_first(storage, WARPS);
    if (local_id() == 0) report_tile(states, number, own);
    const value_t before = link_tile(hooks.combine, states, number, total_if(true, 0), own).value;
    if (local_id() != 0) return;
    storage->before = before;
    if (is_last) kiln_finish(hooks.finish, before + own);
}

KERNEL void compact_tiles(PARAMETERS(load), PARAMETERS(keeps), PARAMETERS(combine), PARAMETERS(store),
                          PARAMETERS(finish), index_t count, global ulong* states) {
    const compact_hooks hooks = {INITIALIZER(load), INITIALIZER(keeps), INITIALIZER(combine), INITIALIZER(store),
                                 INITIALIZER(finish)};
    local compact_storage storage;
    prefetch_later_tile((CAPTURES(prefetch))INITIALIZER(load), count);
    const ulong number = take_ticket(&storage.ticket, states);
    const chunk tile = chunk_at(number * TILE_SIZE, TILE_SIZE, count);
    local item_t* kept = storage.kept[warp_id()];
    const uint own = fills_tile(tile) ? pack_share(kept, hooks, full_tile(tile.first)) : pack_share(kept, hooks, tile);
    if (warp_lane() == 0) storage.counts[warp_id()] = own;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (warp_id() == 0) count_earlier_tiles(&storage, hooks, states, number, tile.end == count);
    const uint lower = kept_by_first(&storage, warp_id());
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    // A share that stays where it is must not be written, since the next tile may still be reading its last item.
    const ulong place = (ulong)storage.before + lower;
    if (IS_IN_PLACE && place + own == tile.first + (warp_id() + 1) * SHARE_SIZE) return;
    UNROLL_PARTLY
    for (uint i = warp_lane(); i < own; i += WARP_SIZE) kiln_store(hooks.store, place + i, kept[i]);
}
)opencl"};

inline constexpr kernel_file scan_hooks{"scan/hooks.cl", {&group_total}, R"opencl(// What every scan calls, as traced functions:
//
//     start()                    the value before the first, in an exclusive scan
//     load(i), combine(a, b)     see reduce/tile.cl and total.cl
//     is_stored(item)            whether to call the next
//     store(i, item, prefix)     the prefix ends before the item in an exclusive scan, and with it otherwise
//     finish(total)              once
//
// Prelude: those, and IS_EXCLUSIVE, 0 or 1.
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
)opencl"};

inline constexpr kernel_file scan_cpu{"scan/cpu.cl", {&reduce_chunk, &scan_hooks}, R"opencl(// Scan on a CPU, in two launches that both keep all cores busy. The range is cut into a head and a chunk for each
// core. First one core scans the head, while the others total all chunks but the last. Then each scans a chunk.
//
// Prelude: IS_SELECTIVE, 1 if `is_stored` can say no, and what scan/hooks.cl and reduce/chunk.cl ask for.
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

// A core cannot guess which items are stored, so it lists those of a batch without a branch, and then stores them.
INLINE total_t scan_chunk(scan_hooks hooks, chunk rest, total_t running) {
    for (; rest.first < rest.end; rest.first += BATCH) {
        item_t items[BATCH];
        value_t prefixes[BATCH];
        uint places[BATCH];
        size_t listed = 0;
        for (size_t k = 0, size = min((ulong)BATCH, rest.end - rest.first); k < size; ++k) {
            const item_t item = kiln_load(hooks.load, rest.first + k);
            items[listed] = item;
            prefixes[listed] = advance(hooks, &running, value_of(item));
            places[listed] = (uint)k;
            listed += kiln_is_stored(hooks.is_stored, item);
        }
        for (size_t k = 0; k < listed; ++k) kiln_store(hooks.store, rest.first + places[k], items[k], prefixes[k]);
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

// Part 0 is the head, and the chunks follow. The first launch begins at part 0, and the second at part 1. `totals` has
// one for each part but the last.
KERNEL void scan_parts(HOOK_PARAMETERS, index_t count, index_t head_size, index_t chunk_size, uint first_part,
                       global value_t* totals) {
    BIND_HOOKS;
    local tile_storage storage;
    const uint number = first_part + (uint)group_id();
    const chunk part = number == 0 ? chunk_at(0, head_size, count)
                                   : chunk_at(head_size + (ulong)(number - 1) * chunk_size, chunk_size, count);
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

inline constexpr kernel_file scan_tile{"scan/tile.cl", {&reduce_tile, &scan_hooks}, R"opencl(// The second half of a tile's scan on a GPU, after reduce/tile.cl has totalled it. Each work-item turns its row of
// values into prefixes within the tile. It then stores the items that it loaded, so neighbours write neighbouring
// places.
//
// Prelude: ITEMS_PER_THREAD of at most 32; IS_SELECTIVE, 1 if `is_stored` can say no.
// includes reduce/tile.cl
// includes scan/hooks.cl

// A bit for each of this work-item's items that is to be stored. It frees the registers that said so.
INLINE uint stored_items(scan_hooks hooks, const item_t* items) {
    uint bits = 0;
    UNROLL
    for (uint k = 0; k < ITEMS_PER_THREAD; ++k) bits |= (kiln_is_stored(hooks.is_stored, items[k]) ? 1U : 0U) << k;
    return IS_SELECTIVE ? disguised(bits) : bits;
}

INLINE void scan_rows(local tile_storage* storage, scan_hooks hooks, chunk tile, total_t running) {
    UNROLL
    for (uint k = 0; k < ITEMS_PER_THREAD; ++k) {
        const value_t before = running.value, next = own_row(storage)[k];
        if (row_has(tile, k)) running = extend(hooks.combine, running, next);
        own_row(storage)[k] = IS_EXCLUSIVE ? before : running.value;
    }
}

// `before` is the total before the tile. A barrier must come between scan_rows and this.
INLINE void store_tile(local tile_storage* storage, scan_hooks hooks, chunk tile, const item_t* items, uint stored,
                       total_t before) {
    if (IS_EXCLUSIVE) before.is_set = true;
    UNROLL
    for (uint k = 0; k < ITEMS_PER_THREAD; ++k) {
        const uint place = k * GROUP_SIZE + local_id();
        const total_t within = total_if(!IS_EXCLUSIVE || place != 0, storage->values[place]);
        if (place < size_of_tile(tile) && (stored >> k & 1) != 0) {
            kiln_store(hooks.store, item_index(tile.first, k), items[k], join(hooks.combine, before, within).value);
        }
    }
}
)opencl"};

inline constexpr kernel_file scan_portable{"scan/portable.cl", {&reduce_chunk, &scan_tile}, R"opencl(// Reduce, then scan, for any GPU: one launch totals each chunk, and the next scans each from the totals before it. The
// input is read twice, and no group waits for another.
//
// Prelude: what scan/hooks.cl and reduce/chunk.cl ask for.
// includes reduce/chunk.cl
// includes scan/tile.cl

KERNEL void reduce_chunks(HOOK_PARAMETERS, index_t count, index_t chunk_size, global value_t* totals) {
    BIND_HOOKS;
    local tile_storage storage;
    const value_t total = total_chunk(&storage, hooks.load, hooks.combine, own_chunk(chunk_size, count));
    if (local_id() == 0) totals[group_id()] = total;
}

KERNEL void scan_chunks(HOOK_PARAMETERS, index_t count, index_t chunk_size, global const value_t* totals) {
    BIND_HOOKS;
    local tile_storage storage;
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

inline constexpr kernel_file scan_single_pass{"scan/single_pass.cl", {&scan_look_back, &scan_tile}, R"opencl(// Scan in one pass. A tile reports its total, scans its rows while the tiles before it catch up, and then looks back.
//
// Prelude: what scan/look_back.cl, scan/hooks.cl and scan/tile.cl ask for.
// includes scan/look_back.cl
// includes scan/tile.cl

typedef struct {
    tile_storage tile;
    value_t before;
    index_t ticket;
} pass_storage;

INLINE void scan_tile(local pass_storage* storage, scan_hooks hooks, global ulong* states, ulong number, chunk tile,
                      ulong count) {
    item_t items[ITEMS_PER_THREAD];
    load_tile(hooks.load, tile, items);
    const uint stored = stored_items(hooks, items);
    const group_totals own = total_tile(&storage->tile, hooks.combine, tile, items);
    if (local_id() == 0) report_tile(states, number, own.all.value);
    scan_rows(&storage->tile, hooks, tile, own.lower);
    if (warp_id() == 0) {
        const total_t before = link_tile(hooks.combine, states, number, starting_total(hooks), own.all.value);
        if (local_id() == 0) {
            storage->before = before.value;
            if (tile.end == count) kiln_finish(hooks.finish, extend(hooks.combine, before, own.all.value).value);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    store_tile(&storage->tile, hooks, tile, items, stored, total_if(number != 0, storage->before));
}

KERNEL void scan_tiles(HOOK_PARAMETERS, index_t count, global ulong* states) {
    BIND_HOOKS;
    local pass_storage storage;
    prefetch_later_tile((CAPTURES(prefetch))INITIALIZER(load), count);
    const ulong number = take_ticket(&storage.ticket, states);
    const chunk tile = chunk_at(number * TILE_SIZE, TILE_SIZE, count);
    if (fills_tile(tile)) {
        scan_tile(&storage, hooks, states, number, full_tile(tile.first), count);
    } else {
        scan_tile(&storage, hooks, states, number, tile, count);
    }
}
)opencl"};

}  // namespace kiln::detail::kernels
