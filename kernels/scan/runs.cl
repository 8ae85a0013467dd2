// One tile of scan/single_pass.cl, for the algorithms by key. Their values are pairs of a count of runs and
// a total, and an item's own count is only 0 or 1. So local memory holds the totals and a flag, and not whole pairs. A
// selective scan stores just the items that begin a run, and lists those so that their stores coalesce.
//
// Prelude: what reduce/tile.cl and scan/share_prefix.cl ask for; IS_SELECTIVE; an odd ITEMS_PER_THREAD, of at most 31;
// and:
//     run_total_t             the second half of a pair
//     pair(count, total)      a function that makes a value_t
//     runs_in(value), total_in(value)    functions that take one apart
#include "reduce/tile.cl"
#include "scan/share_prefix.cl"

#define BATCH 8  // A work-item has the loads of this many items in flight.

typedef struct {
    run_total_t totals[TILE_SIZE];
    // This says whether each item begins a run. In a selective scan it later has the offsets of those that do.
    ushort heads[TILE_SIZE];
    group_scan_storage group;
    value_t before;
    uint ticket;
} pass_storage;

INLINE value_t make_pair(uint runs, run_total_t total) { return kiln_pair((CAPTURES(pair)){0}, runs, total); }
INLINE uint runs_in(value_t value) { return (uint)kiln_runs_in((CAPTURES(runs_in)){0}, value); }
INLINE run_total_t total_in(value_t value) { return kiln_total_in((CAPTURES(total_in)){0}, value); }

// A partial tile repeats its last item, as in reduce/tile.cl.
INLINE void stage_items(local pass_storage* storage, scan_hooks hooks, chunk tile) {
    UNROLL
    for (uint done = 0; done < ITEMS_PER_THREAD; done += BATCH) {
        value_t values[BATCH];
        UNROLL
        for (uint k = 0; k < min((uint)BATCH, ITEMS_PER_THREAD - done); ++k) {
            const ulong i = item_index(tile.first, done + k);
            values[k] = value_of(kiln_load(hooks.load, fills_tile(tile) ? i : min(i, tile.end - 1)));
        }
        UNROLL
        for (uint k = 0; k < min((uint)BATCH, ITEMS_PER_THREAD - done); ++k) {
            storage->totals[(done + k) * GROUP_SIZE + local_id()] = total_in(values[k]);
            storage->heads[(done + k) * GROUP_SIZE + local_id()] = (ushort)runs_in(values[k]);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

// Returns the total of the work-item's row, and sets a bit of `heads` for each of its items that begins a run.
INLINE value_t total_row(local const pass_storage* storage, scan_hooks hooks, chunk tile, uint* heads) {
    const uint first = local_id() * ITEMS_PER_THREAD;
    *heads = storage->heads[first];
    value_t total = make_pair(*heads, storage->totals[first]);
    UNROLL
    for (uint k = 1; k < ITEMS_PER_THREAD; ++k) {
        const uint is_head = storage->heads[first + k];
        const value_t next = make_pair(is_head, storage->totals[first + k]);
        *heads |= is_head << k;
        if (row_has(tile, k)) total = kiln_combine(hooks.combine, total, next);
    }
    *heads = opaque_value(*heads);
    return total;
}

// Replaces the row's totals by prefixes within the tile. Unless the scan is selective, bit 1 of a flag then tells
// whether its prefix includes a head.
INLINE void scan_row(local pass_storage* storage, scan_hooks hooks, chunk tile, uint heads, total_t running) {
    const uint first = local_id() * ITEMS_PER_THREAD;
    UNROLL
    for (uint k = 0; k < ITEMS_PER_THREAD; ++k) {
        const uint is_head = heads >> k & 1;
        const value_t before = running.value, next = make_pair(is_head, storage->totals[first + k]);
        if (row_has(tile, k)) running = extend(hooks.combine, running, next);
        const value_t prefix = IS_EXCLUSIVE ? before : running.value;
        storage->totals[first + k] = total_in(prefix);
        if (!IS_SELECTIVE) storage->heads[first + k] = (ushort)(is_head | (runs_in(prefix) != 0) << 1);
        if (IS_SELECTIVE && is_head && row_has(tile, k)) storage->heads[runs_in(prefix)] = (ushort)(first + k);
    }
}

// `runs` is the number of heads in the item's prefix within the tile.
INLINE void store_item(local const pass_storage* storage, scan_hooks hooks, chunk tile, uint offset, item_t item,
                       uint runs, total_t before) {
    const total_t within = total_if(!IS_EXCLUSIVE || offset != 0, make_pair(runs, storage->totals[offset]));
    kiln_store(hooks.store, tile.first + offset, item, join(hooks.combine, before, within).value);
}

INLINE void store_items(local const pass_storage* storage, scan_hooks hooks, chunk tile, uint runs, total_t before) {
#if IS_SELECTIVE
    // The items are loaded again, from the cache, for their keys.
    for (uint done = 0; done < runs; done += BATCH / 2 * GROUP_SIZE) {
        uint offsets[BATCH / 2];
        item_t items[BATCH / 2];
        UNROLL
        for (uint k = 0; k < BATCH / 2; ++k) {
            offsets[k] = storage->heads[min(done + k * GROUP_SIZE + local_id(), runs - 1)];
            items[k] = kiln_load(hooks.load, tile.first + offsets[k]);
        }
        UNROLL
        for (uint k = 0; k < BATCH / 2; ++k) {
            const uint run = done + k * GROUP_SIZE + local_id();
            if (run < runs) store_item(storage, hooks, tile, offsets[k], items[k], run, before);
        }
    }
#else
    (void)runs;
    UNROLL
    for (uint k = 0; k < ITEMS_PER_THREAD; ++k) {
        const uint offset = k * GROUP_SIZE + local_id(), flags = storage->heads[offset];
        const item_t item = make_pair(flags & 1, storage->totals[offset]);
        if (tile_has(tile, offset)) store_item(storage, hooks, tile, offset, item, flags >> 1, before);
    }
#endif
}

INLINE void scan_tile(local pass_storage* storage, scan_hooks hooks, tile_chain chain, uint number, chunk tile,
                      ulong count) {
    uint heads;
    stage_items(storage, hooks, tile);
    const value_t row_total = total_row(storage, hooks, tile, &heads);
    const group_totals own = group_scan(&storage->group, hooks.combine, row_total, rows_in(tile));
    if (local_id() == 0) publish_aggregate(chain, number, own.all.value);
    scan_row(storage, hooks, tile, heads, own.lower);
    const total_t before =
        share_prefix(&storage->before, &storage->group.lanes, hooks, chain, number, own.all.value, tile.end == count);
    store_items(storage, hooks, tile, runs_in(own.all.value), before);
}
