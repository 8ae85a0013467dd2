// Finds the ball of a huge set with the whole device, after Clarkson ("Las Vegas Algorithms for Linear and Integer
// Programming When the Dimension Is Small", 1995). A small core set starts as a sample of the points. In each round,
// every chunk of the set adds the point that is farthest from the centre of the core set's ball. If none of those lies
// outside that ball, it is the ball of the whole set. A round adds hundreds of points, so this takes far fewer passes
// over the set than pivoting would.
//
// A round is one launch, in which every work-group solves the core set for itself and gets the same result. No
// work-group waits for another, and the host does not wait either. It enqueues a fixed number of rounds, and those that
// are not needed do nothing.
//
// Prelude: what miniball/core_set.cl and miniball/store.cl ask for, with PARTITION_SIZE equal to GROUP_SIZE.
#include "miniball/core_set.cl"

#include "miniball/partition_set.cl"
#include "miniball/store.cl"
#include "miniball/work_list.cl"

// Returns the points of the chunk with this number, among the `count` chunks of a set.
INLINE span span_of_chunk(span set, uint number, uint count) {
    const index_t size = set.size / count, longer = set.size % count;
    return (span){set.first + number * size + min((index_t)number, longer), size + (number < longer), true};
}

// The solver's registers leave room for few work-items, so each must keep many loads in flight.
#define BATCH (1 + 96 / (DIMENSION * REAL_BYTES))

INLINE index_t index_in_batch(span part, index_t start, uint k) { return min(start + k * GROUP_SIZE, part.size - 1); }

INLINE farthest farthest_in_chunk(CAPTURES(points) points, local partition_storage* partition, span part,
                                  const solution* s) {
    farthest best = {0, 0};
    for (index_t start = local_id(); start < part.size; start += BATCH * GROUP_SIZE) {
        point batch[BATCH];
        UNROLL
        for (uint k = 0; k < BATCH; ++k) batch[k] = read_point(points, part.first + index_in_batch(part, start, k));
        UNROLL
        for (uint k = 0; k < BATCH; ++k) {
            consider(&best, minus(into_frame(s->f, batch[k]), s->center), index_in_batch(part, start, k));
        }
    }
    return partition_farthest(partition, best);
}

// Runs one round. The rounds count from 1, and for each of them a chunk has room for one point in `core_points` and
// `core_indices`.
KERNEL void grow_cores(JOB_PARAMETERS, global const work_list_counts* counts, global set_chunk* chunks,
                       uint chunk_capacity, global point* core_points, global index_t* core_indices, uint last_round,
                       uint round) {
    BIND_JOB;
    (void)ball_count;
    local partition_storage partition;
    const uint chunk_count = min(counts->chunks, chunk_capacity);
    for (uint i = (uint)group_id(); i < chunk_count; i += (uint)group_count()) {
        const uint first = chunks[i].first, own_chunks = chunks[i].count, number = i - first;
        if (own_chunks == 0 || !has_missed(&chunks[first], round - 1)) continue;
        const span set = span_of(offsets, point_count, chunks[i].ball);
        const uint first_added = first * last_round;
        point_set core = {points,
                          &partition,
                          set,
                          own_chunks,
                          own_chunks * round,
                          core_points + first_added,
                          core_indices + first_added};
        solution s;
        solve(&s, &core);
        // Points may lie outside by as much as the solver itself allows, or rounding would keep finding new ones.
        s.upper = greater(s.upper, s.lower * KILN_GAP_TOLERANCE);

        const span part = span_of_chunk(set, number, own_chunks);
        const farthest outlier = farthest_in_chunk(points, &partition, part, &s);
        if (local_id() != 0) continue;
        core.added_indices[own_chunks * (round - 1) + number] = part.first + outlier.index;
        core.added_points[own_chunks * (round - 1) + number] = read_point(points, part.first + outlier.index);
        if (s.is_finite && outlier.distance > bits_of(s.upper)) atomic_xchg(&chunks[first].missed[round % 2], round);
        if (number != 0) continue;

        // If this ball has missed a point, a later launch overwrites it.
        KILN_FOR_SLOTS(slot, max_basis) { s.support[slot] = input_index(&core, s.support[slot]); }
        ball_result ball;
        finish_ball(&ball, &s);
        store_ball(balls, chunks[i].ball, &ball, 0, 0);
    }
}
