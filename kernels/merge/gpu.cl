// Merges two ranges on a GPU. One launch finds by merge path where the tiles of the output cut the inputs, and the next
// merges each tile in local memory. The buffer `cuts` has an index for each tile, and one for the end.
//
// Prelude: what merge/tile.cl asks for.
#include "merge/transfer.cl"
#include "merge/two_ranges.cl"

KERNEL void find_cuts(PARAMETERS(less), RANGE_PARAMETERS, index_t tiles, global index_t* cuts) {
    BIND(less);
    BIND_RANGES;
    if (global_id() <= tiles) cuts[global_id()] = cut_ranges(less, ranges, global_id() * TILE_SIZE);
}

KERNEL void merge_tiles(PARAMETERS(less), RANGE_PARAMETERS, global item_t* output, index_t output_offset,
                        global const index_t* cuts) {
    BIND(less);
    BIND_RANGES;
    local tile_storage storage;
    const index_t first = group_id() * TILE_SIZE;
    if (is_past_limit(first, count + b_size)) return;
    const two_ranges own = between_cuts(ranges, first, TILE_SIZE, cuts[group_id()], cuts[group_id() + 1]);
    const tile_input tile = {own.a, own.b, (uint)own.a_size, (uint)(own.a_size + own.b_size)};
    load_tile(&storage, tile);
    merge_staged(&storage, less, 0, tile.a_size, tile.size);
    store_tile(&storage, tile, output + output_offset + first);
}
