// How a tile of a single-pass scan gets its number and its prefix. The work-group's first sub-group looks back.
//
// Prelude: what group/chunk.cl and group/look_back.cl ask for, with independent sub-groups, and:
//     prefetch(i)        a function that prefetches what the load of an index will read
//     WIDEST_PREFETCH    the size in bytes of the largest element that it prefetches
//     TILES_AHEAD        how far ahead to prefetch, or 0 not to
//     IS_IN_PLACE        1 if a tile may store where an earlier one loads; fences then put the loads first
#include "group/chunk.cl"
#include "group/look_back.cl"
#include "port/prefetch.cl"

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
