// A ball for each partition. Sets of more than `most_points` are left for the work list.
#include "miniball/staged_set.cl"

#include "miniball/partition_set.cl"
#include "miniball/store.cl"
#include "miniball/work_list.cl"

KERNEL void solve_small_sets(JOB_PARAMETERS, index_t most_points, global work_list_counts* counts) {
    BIND_JOB;
    clear_counts(counts);
    local set_storage storage;
    const index_t number = group_id() * PARTITIONS + partition_id();
    const span given = span_of(offsets, point_count, min(number, ball_count - 1));
    const bool is_wanted = number < ball_count && given.size <= most_points;

    point_set set;
    open_set(&set, &storage, points, span_to_solve(given, is_wanted));
    ball_result ball;
    smallest_ball(&ball, &set);
    void_if_pointless(&ball, given.size == 0, given.is_valid);
    if (is_wanted && partition_member() == 0) store_ball(balls, number, &ball, 0, given.first);
}
