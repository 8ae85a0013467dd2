// LANES balls for each work-item. Sets of more than `most_points` are left for the work list.
#include "miniball/lane_set.cl"

#include "miniball/store.cl"
#include "miniball/work_list.cl"

KERNEL void solve_small_sets(JOB_PARAMETERS, index_t most_points, global work_list_counts* counts) {
    BIND_JOB;
    clear_counts(counts);
    const index_t first_number = global_id() * LANES;
    point_set set;
    set.points = points;
    bool is_wanted[LANES];
    whole_lanes is_pointless, is_valid;
    FOR_LANES(lane) {
        const span given = span_of(offsets, point_count, min(first_number + lane, ball_count - 1));
        is_wanted[lane] = first_number + lane < ball_count && given.size <= most_points;
        is_pointless.lanes[lane] = given.size == 0;
        is_valid.lanes[lane] = given.is_valid;
        set.spans[lane] = span_to_solve(given, is_wanted[lane]);
    }

    point_lanes room[ITEMS_PER_THREAD];
    hold_points(&set, room);
    ball_result ball;
    smallest_ball(&ball, &set);
    void_if_pointless(&ball, is_pointless.all != 0, is_valid.all != 0);
    FOR_LANES(lane) {
        if (is_wanted[lane]) store_ball(balls, first_number + lane, &ball, lane, set.spans[lane].first);
    }
}
