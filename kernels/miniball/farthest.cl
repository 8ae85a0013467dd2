// One pass of the solver over a piece of a set that is too large for the device. The host runs the rest of the solver.
// Each work-item writes the bits of the greatest squared distance among its own points, and that point's index.
//
// Prelude: POINT_REALS, the number of reals from one point to the next; and what miniball/numbers.cl and group/chunk.cl
// ask for, with LANES of 1.
#include "miniball/piece_set.cl"

#include "group/chunk.cl"
#include "miniball/lone_set.cl"
#include "miniball/radii.cl"

KERNEL void find_farthest_in_piece(global const real* points, index_t offset, CHUNK_PARAMETERS, frame f, point center,
                                   global ulong* found) {
    BIND_CHUNKS;
    const chunk own = own_chunk(chunk_size, count);
    const ulong first = item_index(own.first, 0);
    const point_set set = {points + offset + first * POINT_REALS,
                           first < own.end ? (index_t)((own.end - first - 1) / GROUP_SIZE + 1) : 0};
    const farthest best = find_farthest(&set, f, center);
    found[2 * global_id()] = best.distance;
    found[2 * global_id() + 1] = first + (ulong)best.index * GROUP_SIZE;
}
