// A scan in one pass, by decoupled look-back (Merrill and Garland, 2016).
//
// Prelude: what scan/share_prefix.cl asks for. An earlier file defines pass_storage and scan_tile, as scan/values.cl
// and scan/runs.cl do.
#include "scan/share_prefix.cl"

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
