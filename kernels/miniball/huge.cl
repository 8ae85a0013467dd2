// The ball of a huge set, by the whole device, after Clarkson (1995). The set's core starts as a sample. In each round
// every chunk adds one point to it: its farthest from the centre of the core's ball. If none of those lies outside,
// that ball is the set's. With hundreds of points a round, this takes far fewer passes than pivoting would.
//
// A round is one launch, in which every group solves the core for itself, to the same result. No group waits for
// another, and the host waits for none: it enqueues a fixed number of rounds, and those that are not needed do nothing.
#include "miniball/core_set.cl"

#include "miniball/partition_set.cl"
#include "miniball/store.cl"
#include "miniball/work_list.cl"

// The points of the chunk with this number, among `count` that share a set.
INLINE span span_of_chunk(span set, uint number, uint count) {
    const index_t size = set.size / count, longer = set.size % count;
    return (span){set.first + number * size + min((index_t)number, longer), size + (number < longer), true};
}

// The solver's registers leave room for few work-items, so each must keep many loads in flight.
#define BATCH (1 + 96 / (DIMENSION * REAL_BYTES))

INLINE index_t place_in_batch(span part, index_t start, uint k) { return min(start + k * GROUP_SIZE, part.size - 1); }

INLINE farthest farthest_in_chunk(CAPTURES(points) points, local partition_storage* partition, span part,
                                  const solution* s) {
    farthest best = {0, 0};
    for (index_t start = local_id(); start < part.size; start += BATCH * GROUP_SIZE) {
        point batch[BATCH];
        UNROLL
        for (uint k = 0; k < BATCH; ++k) batch[k] = read_point(points, part.first + place_in_batch(part, start, k));
        UNROLL
        for (uint k = 0; k < BATCH; ++k) {
            consider(&best, minus(into_frame(s->f, batch[k]), s->center), place_in_batch(part, start, k));
        }
    }
    return partition_farthest(partition, best);
}

// Round numbers start at 1. In each, a chunk has room for one point in `core_points` and `core_indices`.
KERNEL void grow_cores(JOB_PARAMETERS, global const work_list_counts* counts, global chunk* chunks, uint chunk_capacity,
                       global point* core_points, global index_t* core_indices, uint last_round, uint round) {
    BIND_JOB;
    (void)ball_count;
    local partition_storage partition;
    const uint chunk_count = min(counts->chunks, chunk_capacity);
    for (uint i = (uint)group_id(); i < chunk_count; i += (uint)group_count()) {
        const uint first = chunks[i].first, count = chunks[i].count, number = i - first;
        if (count == 0 || !has_missed(&chunks[first], round - 1)) continue;
        const span set = span_of(offsets, point_count, chunks[i].ball);
        const uint room = first * last_round;
        point_set core = {points, &partition, set, count, count * round, core_points + room, core_indices + room};
        solution s;
        solve(&s, &core);
        // Points may lie outside by as much as the solver itself allows, or rounding would keep finding new ones.
        s.upper = greater(s.upper, s.lower * GAP_TOLERANCE);

        const span part = span_of_chunk(set, number, count);
        const farthest outlier = farthest_in_chunk(points, &partition, part, &s);
        if (local_id() != 0) continue;
        core.added_indices[count * (round - 1) + number] = part.first + outlier.index;
        core.added_points[count * (round - 1) + number] = read_point(points, part.first + outlier.index);
        if (s.is_finite && outlier.distance > bits_of(s.upper)) atomic_xchg(&chunks[first].missed[round % 2], round);
        if (number != 0) continue;

        // If this ball has missed a point, a later one takes its place.
        FOR_SLOTS(slot, MAX_BASIS) { s.support[slot] = input_index(&core, s.support[slot]); }
        ball_result ball;
        finish_ball(&ball, &s);
        store_ball(balls, chunks[i].ball, &ball, 0, 0);
    }
}
