// Reduce-then-scan, for any GPU. One launch reduces each chunk, and the next scans each chunk, starting from the totals
// before it. The input is read twice, but no work-group waits for another.
//
// Prelude: what scan/tile.cl and reduce/chunk.cl ask for.
#include "reduce/chunk.cl"
#include "scan/tile.cl"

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
