// Generated from kernels/scan by cmake/embed_kernels.cmake. Edit those files, not this one.
#pragma once

#include <kiln/detail/kernels/group.hpp>
#include <kiln/detail/kernels/port.hpp>
#include <kiln/detail/kernels/reduce.hpp>
#include <kiln/detail/language/kernel_file.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file scan_look_back{"scan/look_back.cl", {&group_chunk, &group_look_back, &group_scan, &port_prefetch}, R"opencl(// The decoupled look-back of group/look_back.cl, for any operator and values of any size. A tile's state has a 64-bit
// word for each four bytes of its value, with a flag in every word. A word takes each flag only once, so words with
// equal flags belong to the same value, and no fence is needed between them. The first warp of a work-group looks back,
// with each lane at one tile. The buffer `states` starts with the counter for take_ticket.
//
// Prelude: what group/chunk.cl and group/scan.cl ask for, with a 64-bit index_t, and:
//     prefetch(i)        a function that prefetches what the load of an index will read
//     WIDEST_PREFETCH    the size in bytes of the largest element that it prefetches
//     IS_IN_PLACE        1 if a tile may store where an earlier one loads; fences then put the loads first
// includes group/chunk.cl
// includes group/look_back.cl
// includes group/scan.cl
// includes port/prefetch.cl

KERNEL void clear_states(global ulong* states, index_t count) {
    if (global_id() < count) states[global_id()] = 0;
}

// A tile cannot publish its total before its items have arrived, and all later tiles wait for that. Each tile therefore
// prefetches the items of a tile that is about to start into the last-level cache.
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

// Spins until a tile has published a whole value, and returns its flag.
INLINE uint await_value(global ulong* state, value_t* value) {
    for (;;) {
        value_words parts;
        uint flags = 0;  // This has a bit for each flag that was seen.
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

// Returns the total of the tiles before this one, which must not be the first.
INLINE total_t look_back_at_values(CAPTURES(combine) combine, global ulong* states, ulong tile) {
    // Looking too early only slows down the tiles that are being waited for.
    shared_pause();
    total_t total = no_total();
    uint inclusive;  // This has a bit for each lane that saw an inclusive prefix.
    do {
        const ulong seen = tile - min(tile, (ulong)(WARP_SIZE - warp_lane()));
        value_t value;
        inclusive = warp_ballot(await_value(state_of(states, seen), &value) == INCLUSIVE);
        value = warp_scan(combine, value, 31 - clz(inclusive | 1), true);
        total = join(combine, total_if(true, warp_read_value(value, WARP_SIZE - 1)), total);
        tile -= WARP_SIZE;
    } while (inclusive == 0);
    return total;
}

// Publishes this tile's own total. One work-item calls it as early as possible, but after a barrier that follows the
// tile's loads.
INLINE void publish_aggregate(global ulong* states, ulong tile, value_t own) {
    if (IS_IN_PLACE) shared_fence();
    if (tile != 0) publish_value(state_of(states, tile), AGGREGATE, own);
}

// Returns the total of `start` and the tiles before this one, and publishes this tile's inclusive prefix. The first
// warp calls it, after publish_aggregate.
INLINE total_t resolve_prefix(CAPTURES(combine) combine, global ulong* states, ulong tile, total_t start, value_t own) {
    if (tile != 0) start = look_back_at_values(combine, states, tile);
    if (IS_IN_PLACE) {
        warp_sync();  // What one lane has seen must hold for all lanes.
        shared_fence();
    }
    if (local_id() == 0) publish_value(state_of(states, tile), INCLUSIVE, extend(combine, start, own).value);
    return start;
}
)opencl"};

inline constexpr kernel_file scan_compact{"scan/compact.cl", {&scan_look_back}, R"opencl(// Stream compaction: keeps the items that pass a test, in one pass, and possibly in place. Each warp packs the kept
// items of its share of a tile into local memory, with one ballot for each WARP_SIZE items. The tile then learns by
// look-back how many items were kept before it, and the warps copy theirs out.
//
// Prelude: item_t; what scan/look_back.cl asks for, with a count as value_t; and these functions:
//     load(i)                  returns an item
//     keeps(i, item)           returns whether to keep it
//     store(position, item)    writes a kept item; with IS_IN_PLACE, position i is where item i was loaded from
//     finish(count)            receives the number of kept items
// includes scan/look_back.cl

#define SHARE_SIZE (WARP_SIZE * ITEMS_PER_THREAD)
#define BATCH 12  // A work-item has this many loads in flight.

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

// Returns how many items of the warp's share were kept. A partial tile repeats its last item, as in reduce/tile.cl.
INLINE uint pack_share(local item_t* kept, compact_hooks hooks, chunk tile) {
    const uint first = warp_id() * SHARE_SIZE + warp_lane(), lower_lanes = (1U << warp_lane()) - 1;
    uint count = 0;
    UNROLL
    for (uint done = 0; done < ITEMS_PER_THREAD; done += BATCH) {
        item_t items[BATCH];
        bool is_kept[BATCH];
        UNROLL
        for (uint k = 0; k < min((uint)BATCH, ITEMS_PER_THREAD - done); ++k) {
            const uint offset = (done + k) * WARP_SIZE;
            const bool exists = fills_tile(tile) || first + offset < size_of_tile(tile);
            const ulong i = exists ? tile.first + first + offset : tile.end - 1;
            items[k] = kiln_load(hooks.load, i);
            is_kept[k] = kiln_keeps(hooks.keeps, i, items[k]) != 0 && exists;
        }
        UNROLL
        for (uint k = 0; k < min((uint)BATCH, ITEMS_PER_THREAD - done); ++k) {
            const uint lanes = warp_ballot(is_kept[k]);
            if (is_kept[k]) kept[count + popcount(lanes & lower_lanes)] = items[k];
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

// Only the first warp calls this.
INLINE void count_earlier_tiles(local compact_storage* storage, compact_hooks hooks, global ulong* states, ulong number,
                                bool is_last) {
    const value_t own = kept_by_first(storage, WARPS);
    if (local_id() == 0) publish_aggregate(states, number, own);
    const value_t before = resolve_prefix(hooks.combine, states, number, total_if(true, 0), own).value;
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
    const ulong position = (ulong)storage.before + lower;
    if (IS_IN_PLACE && position + own == tile.first + (warp_id() + 1) * SHARE_SIZE) return;
    UNROLL_PARTLY
    for (uint i = warp_lane(); i < own; i += WARP_SIZE) kiln_store(hooks.store, position + i, kept[i]);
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
    UNROLL
    for (uint k = 0; k < ITEMS_PER_THREAD; ++k) {
        const value_t before = running.value, next = own_row(storage)[k];
        if (row_has(tile, k)) running = extend(hooks.combine, running, next);
        own_row(storage)[k] = IS_EXCLUSIVE ? before : running.value;
    }
}

// `before` is the total of everything before the tile. A barrier must come between scan_rows and this call.
INLINE void store_tile(local tile_storage* storage, scan_hooks hooks, chunk tile, const item_t* items, uint stored,
                       total_t before) {
    if (IS_EXCLUSIVE) before.is_set = true;
    UNROLL
    for (uint k = 0; k < ITEMS_PER_THREAD; ++k) {
        const uint index = k * GROUP_SIZE + local_id();
        const total_t within = total_if(!IS_EXCLUSIVE || index != 0, storage->values[index]);
        if (index < size_of_tile(tile) && (stored >> k & 1) != 0) {
            kiln_store(hooks.store, item_index(tile.first, k), items[k], join(hooks.combine, before, within).value);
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

inline constexpr kernel_file scan_single_pass{"scan/single_pass.cl", {&scan_look_back, &scan_tile}, R"opencl(// A scan in one pass, by decoupled look-back (Merrill and Garland, 2016). A tile publishes its total, scans its rows
// while the tiles before it catch up, and then looks back for its prefix.
//
// Prelude: what scan/look_back.cl and scan/tile.cl ask for.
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
    if (local_id() == 0) publish_aggregate(states, number, own.all.value);
    scan_rows(&storage->tile, hooks, tile, own.lower);
    if (warp_id() == 0) {
        const total_t before = resolve_prefix(hooks.combine, states, number, starting_total(hooks), own.all.value);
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
