// The sort of a small input, whose time is mostly that of its launches. A work-group sorts each tile in local memory.
// If there are several tiles, a second launch merges them all at once: a key's rank in the output is the sum of its
// ranks in the tiles, which binary searches find.
//
// Prelude: what sort/tile_sort.cl asks for.
#include "sort/tile_sort.cl"

#define SEARCHES_IN_FLIGHT 8

// A single tile is sorted in place, and several into `spare`.
KERNEL void sort_tiles(JOB_PARAMETERS, uint tile_size) {
    BIND_JOB;
    local sort_storage storage;
    const index_t first = group_id() * tile_size;
    if (is_past_limit(first, count)) return;
    group_votes votes = open_votes(&storage.tile.votes);
    if (KEY_IS_FLOAT) barrier(CLK_LOCAL_MEM_FENCE);
    sort_tile(&storage, &votes, key, side_of(job, false, first), side_of(job, group_count() > 1, first),
              job.spare.values, (uint)min((index_t)tile_size, count - first), plan_by_estimate(false));
}

// Returns whether `spare` has an item at `other` that goes before the one at `own`, whose key has these bits.
INLINE bool is_passed(sort_job job, uint other, uint own, bits_t bits) {
    const bits_t others = kiln_key(job.key, job.spare.keys[min(other, (uint)job.count - 1)]);
    return (other < job.count) & ((others < bits) | ((others == bits) & (other < own)));
}

// Merges the tiles from `spare` into `data`, with a work-item for each item. The tile size is a power of two.
KERNEL void merge_tiles(JOB_PARAMETERS, uint tile_size) {
    BIND_JOB;
    const uint own = (uint)global_id();
    if (own >= count) return;
    const sort_key_t own_key = job.spare.keys[own];
    const bits_t bits = kiln_key(key, own_key);

    index_t rank = 0;
    for (uint first = 0; first < count; first += SEARCHES_IN_FLIGHT * tile_size) {
        uint found[SEARCHES_IN_FLIGHT];
        UNROLL
        for (uint i = 0; i < SEARCHES_IN_FLIGHT; ++i) found[i] = first + i * tile_size;
        for (uint step = tile_size / 2; step != 0; step /= 2) {
            UNROLL
            for (uint i = 0; i < SEARCHES_IN_FLIGHT; ++i)
                found[i] += is_passed(job, found[i] + step - 1, own, bits) ? step : 0;
        }
        UNROLL
        for (uint i = 0; i < SEARCHES_IN_FLIGHT; ++i)
            rank += (found[i] & (tile_size - 1)) + is_passed(job, found[i], own, bits);
    }

    job.data.keys[rank] = own_key;
    move_value(job.data, rank, job.spare, own);
}
