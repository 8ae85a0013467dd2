// One tile of scan/single_pass.cl, for the algorithms by key. Their values are pairs of a count of runs and a total,
// and an item's own count is only 0 or 1: it is 1 for a head, which is an item that begins a run. So local memory holds
// the totals and a bit for each, and not whole pairs. A selective scan stores just the heads, and lists those so that
// their stores coalesce.
//
// Prelude: what reduce/tile.cl and scan/share_prefix.cl ask for; IS_SELECTIVE; an odd ITEMS_PER_THREAD, of at most 31;
// and:
//     run_total_t             the second half of a pair
//     pair(count, total)      a function that makes a value_t
//     runs_in(value), total_in(value)    functions that take one apart
#include "reduce/tile.cl"
#include "scan/share_prefix.cl"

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
