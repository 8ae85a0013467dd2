// The kernel for small sets on a CPU. Each work-item solves LANES sets at once, one in each vector lane. Sets of more
// than `most_points` points are left for the work list.
//
// Prelude: what miniball/lane_set.cl and miniball/store.cl ask for.
#include "miniball/lane_set.cl"

#include "miniball/store.cl"
#include "miniball/work_list.cl"

KERNEL void solve_small_sets(JOB_PARAMETERS, index_t most_points, global work_list_counts* counts) {
    BIND_JOB;
    clear_counts(counts);
    const index_t first_number = global_id() * LANES;
    if (is_past_limit(first_number, ball_count)) return;
    point_set set;
    set.points = points;
    bool is_wanted[LANES];
    integer_lanes has_no_points, is_valid;
    FOR_LANES(lane) {
        const span given = span_of(offsets, point_count, min(first_number + lane, ball_count - 1));
        is_wanted[lane] = first_number + lane < ball_count && given.size <= most_points;
        has_no_points.lanes[lane] = given.size == 0;
        is_valid.lanes[lane] = given.is_valid;
        set.spans[lane] = span_to_solve(given, is_wanted[lane]);
    }

    point_lanes transposed[ITEMS_PER_THREAD];
    hold_points(&set, transposed);
    ball_result ball;
    smallest_ball(&ball, &set);
    discard_ball_of_empty_set(&ball, has_no_points.all != 0, is_valid.all != 0);
    FOR_LANES(lane) {
        if (is_wanted[lane]) store_ball(balls, first_number + lane, &ball, lane, set.spans[lane].first);
    }
}
