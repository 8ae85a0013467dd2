// A ball for each crew. Sets of more than `most_points` are left for the agenda.
#include "miniball/staged_set.cl"

#include "miniball/agenda.cl"
#include "miniball/crew_set.cl"
#include "miniball/store.cl"

KERNEL void solve_small_sets(JOB_PARAMETERS, index_t most_points, global agenda_counts* counts) {
    BIND_JOB;
    clear_counts(counts);
    local set_storage storage;
    const index_t number = group_id() * CREWS + crew_id();
    const span given = span_of(offsets, point_count, min(number, ball_count - 1));
    const bool is_wanted = number < ball_count && given.size <= most_points;

    point_set set;
    open_set(&set, &storage, points, span_to_solve(given, is_wanted));
    ball_result ball;
    smallest_ball(&ball, &set);
    void_if_pointless(&ball, given.size == 0, given.is_valid);
    if (is_wanted && crew_member() == 0) store_ball(balls, number, &ball, 0, given.first);
}
