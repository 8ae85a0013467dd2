// The kernel for small sets on a GPU. Each partition of a work-group solves one set. Sets of more than `most_points`
// points are left for the work list.
//
// Prelude: what miniball/staged_set.cl and miniball/store.cl ask for.
#include "miniball/staged_set.cl"

#include "miniball/partition_set.cl"
#include "miniball/store.cl"
#include "miniball/work_list.cl"

KERNEL void solve_small_sets(JOB_PARAMETERS, index_t most_points, global work_list_counts* counts) {
    BIND_JOB;
    clear_counts(counts);
    local set_storage storage;
    if (is_past_limit(group_id() * PARTITIONS, ball_count)) return;
    const index_t number = group_id() * PARTITIONS + partition_id();
    const span given = span_of(offsets, point_count, min(number, ball_count - 1));
    const bool is_wanted = number < ball_count && given.size <= most_points;

    point_set set;
    open_set(&set, &storage, points, span_to_solve(given, is_wanted));
    ball_result ball;
    smallest_ball(&ball, &set);
    discard_ball_of_empty_set(&ball, given.size == 0, given.is_valid);
    if (is_wanted && partition_lane() == 0) store_ball(balls, number, &ball, 0, given.first);
}
