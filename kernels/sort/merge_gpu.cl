// A stable merge sort for GPUs. A work-group sorts each tile in local memory. Each pass then doubles the length of the
// sorted runs: one launch finds by merge path where the tiles of the output cut the runs, and the next merges each tile
// in local memory.
//
// The buffer `cuts` starts with a flag, and then has an index for each tile and one more. The flag is set if some cuts
// did not fit together, which means that the comparator is no strict weak order.
//
// Prelude: what merge/tile.cl asks for.
#include "merge/transfer.cl"

// The output may be the input. This also resets the flag of the cuts, if it is given those.
KERNEL void sort_tiles(PARAMETERS(less), global const item_t* input, index_t input_offset, global item_t* output,
                       index_t output_offset, COUNT_PARAMETERS, global uint* flag) {
    BIND(less);
    BIND_COUNT;
    local tile_storage storage;
    if (global_id() == 0 && flag != 0) *flag = 0;
    const index_t first = group_id() * TILE_SIZE;
    if (is_past_limit(first, count)) return;
    const uint size = (uint)min((index_t)TILE_SIZE, count - first);
    const tile_input tile = {input + input_offset + first, input + input_offset + first, 0, size};
    load_tile(&storage, tile);
    sort_staged(&storage, less, 0, size, size);
    barrier(CLK_GLOBAL_MEM_FENCE);  // In place, all reads of the tile must come before any write.
    store_tile(&storage, tile, output + output_offset + first);
}

// Each work-item finds the cut of one tile. The work-groups overlap by one tile, so that each cut can be checked
// against the next.
KERNEL void find_cuts(PARAMETERS(less), global const item_t* input, index_t input_offset, COUNT_PARAMETERS,
                      index_t run_tiles, global index_t* cuts) {
    BIND(less);
    BIND_COUNT;
    local index_t found[GROUP_SIZE];
    const index_t tiles = groups_needed(TILE_SIZE, count), number = min(global_id() - group_id(), tiles - 1);
    const run_pair pair = pair_around(number, run_tiles, TILE_SIZE, count);
    const index_t cut = global_merge_path(less, input + input_offset + pair.first, pair.a_size, pair.b_size,
                                          number * TILE_SIZE - pair.first);
    found[local_id()] = cut;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (local_id() + 1 == GROUP_SIZE || global_id() - group_id() >= tiles) return;
    cuts[1 + number] = cut;
    const bool has_next = (number + 1) * TILE_SIZE - pair.first < pair.a_size + pair.b_size;
    if (has_next && found[local_id() + 1] - cut > TILE_SIZE) atomic_or((global uint*)cuts, 1);
}

KERNEL void merge_tiles(PARAMETERS(less), global const item_t* input, index_t input_offset, global item_t* output,
                        index_t output_offset, COUNT_PARAMETERS, index_t run_tiles, global const index_t* cuts) {
    BIND(less);
    BIND_COUNT;
    local tile_storage storage;
    if (is_past_limit(group_id() * TILE_SIZE, count)) return;
    const run_pair pair = pair_around(group_id(), run_tiles, TILE_SIZE, count);
    const index_t first = group_id() * TILE_SIZE, outputs = first - pair.first;
    const uint size = (uint)min((index_t)TILE_SIZE, count - first);
    const bool is_last = outputs + size == pair.a_size + pair.b_size, has_bad_cuts = *(global const uint*)cuts != 0;
    const index_t found_begin = cuts[group_id() + 1], found_end = cuts[group_id() + 2];
    const index_t a_begin = has_bad_cuts ? min(outputs, pair.a_size) : found_begin;
    const index_t a_end = has_bad_cuts || is_last ? min(outputs + size, pair.a_size) : found_end;

    global const item_t* runs = input + input_offset + pair.first;
    const tile_input tile = {runs + a_begin, runs + pair.a_size + (outputs - a_begin), (uint)(a_end - a_begin), size};
    load_tile(&storage, tile);
    merge_staged(&storage, less, 0, tile.a_size, size);
    store_tile(&storage, tile, output + output_offset + first);
}
