// A scan in one pass, by decoupled look-back (Merrill and Garland, 2016). A tile publishes its total, scans its rows
// while the tiles before it catch up, and then looks back for its prefix.
//
// Prelude: what scan/look_back.cl and scan/tile.cl ask for.
#include "scan/look_back.cl"
#include "scan/tile.cl"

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
