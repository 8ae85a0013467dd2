// A scan in one pass, by decoupled look-back (Merrill and Garland, 2016). A tile publishes its total, scans its rows
// while the tiles before it catch up, and then looks back for its prefix.
//
// Prelude: what scan/share_prefix.cl and scan/tile.cl ask for.
#include "scan/share_prefix.cl"
#include "scan/tile.cl"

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

KERNEL void scan_tiles(HOOK_PARAMETERS, index_t count, CHAIN_PARAMETERS) {
    BIND_HOOKS;
    BIND_CHAIN;
    local pass_storage storage;
    prefetch_later_tile((CAPTURES(prefetch))INITIALIZER(load), count);
    const uint number = take_ticket(&storage.ticket, ticket_counter);
    const chunk tile = chunk_at((ulong)number * TILE_SIZE, TILE_SIZE, count);
    if (fills_tile(tile)) {
        scan_tile(&storage, hooks, chain, number, full_tile(tile.first), count);
    } else {
        scan_tile(&storage, hooks, chain, number, tile, count);
    }
}
