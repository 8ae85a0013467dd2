// Writes the work list, and solves each large set with a whole work-group. The same kernel finishes any huge set for
// which the rounds of miniball/huge.cl were not enough.
//
// Prelude: what miniball/staged_set.cl and miniball/store.cl ask for, with PARTITION_SIZE equal to GROUP_SIZE.
#include "miniball/staged_set.cl"
#include "miniball/work_list.cl"

#include "miniball/partition_set.cl"
#include "miniball/store.cl"

KERNEL void clear_work_list(global work_list_counts* counts) { clear_counts(counts); }

// Returns whether the chunks fit in the list. Sets that overlap can ask for more chunks than it holds, and those sets
// then count as large.
INLINE bool add_chunks(global work_list_counts* counts, global set_chunk* chunks, uint capacity, index_t ball,
                       uint count) {
    const uint first = atomic_add(&counts->chunks, count);
    const bool fits = first < capacity && count <= capacity - first;
    for (uint i = first; i < capacity && i - first < count; ++i) {
        chunks[i] = (set_chunk){ball, first, fits ? count : 0, {0, 0}};
    }
    return fits;
}

KERNEL void write_work_list(PARAMETERS(offsets), index_t point_count, COUNT_PARAMETERS, WORK_LIST_PARAMETERS,
                            index_t most_small, index_t most_large, index_t chunk_points, uint least_chunks) {
    BIND(offsets);
    BIND_COUNT;
    const index_t share = (index_t)groups_needed(global_size(), count);
    for (index_t ball = global_id() * share; ball < min((global_id() + 1) * share, count); ++ball) {
        const index_t size = span_of(offsets, point_count, ball).size;
        if (size <= most_small) continue;
        const uint own_chunks = max(least_chunks, (uint)(size / chunk_points));
        if (size > most_large && add_chunks(counts, chunks, chunk_capacity, ball, own_chunks)) continue;
        large_sets[atomic_inc(&counts->large_sets)] = ball;
    }
}

// Returns the number of the ball that an entry of the work list asks for, or `none`. The large sets come first, and the
// chunks follow.
INLINE index_t ball_to_solve(global const index_t* large_sets, uint large_count, global const set_chunk* chunks,
                             uint last_round, uint entry, index_t none) {
    if (entry < large_count) return large_sets[entry];
    const uint i = entry - large_count;
    return chunks[i].count != 0 && chunks[i].first == i && has_missed(&chunks[i], last_round) ? chunks[i].ball : none;
}

KERNEL void solve_large_sets(JOB_PARAMETERS, WORK_LIST_PARAMETERS, uint last_round) {
    BIND_JOB;
    local set_storage storage;
    const uint large_count = counts->large_sets, entries = large_count + min(counts->chunks, chunk_capacity);
    for (uint entry = (uint)group_id(); entry < entries; entry += (uint)group_count()) {
        const index_t number = ball_to_solve(large_sets, large_count, chunks, last_round, entry, ball_count);
        if (number == ball_count) continue;
        point_set set;
        open_set(&set, &storage, points, span_of(offsets, point_count, number));
        ball_result ball;
        smallest_ball(&ball, &set);
        if (local_id() == 0) store_ball(balls, number, &ball, 0, set.first);
    }
}
