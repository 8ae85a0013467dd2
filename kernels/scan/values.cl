// One tile of scan/single_pass.cl, for any values. It publishes its total, scans its rows while the tiles before it
// catch up, and then looks back for its prefix.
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
