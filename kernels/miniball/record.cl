// Converts the solver's result to the layout of kiln::certified_ball.
//
// Prelude: what miniball/solve.cl asks for.
#include "miniball/solve.cl"

typedef struct {
    scalar center[DIMENSION], radius, lower_bound;
    uint status, support_count;
    ulong support[max_basis];
} ball_record;

// `first` is the index of the set's first point in the input.
INLINE ball_record record_of(const ball_result* ball, int lane, index_t first) {
    ball_record record;
    KILN_FOR_AXES(axis) { record.center[axis] = real_in_lane(ball->center.at[axis], lane); }
    record.radius = real_in_lane(ball->radius, lane);
    record.lower_bound = real_in_lane(ball->lower_bound, lane);
    record.status = (uint)integer_in_lane(ball->status, lane);
    record.support_count = (uint)integer_in_lane(ball->support_count, lane);
    UNROLL
    for (uint slot = 0; slot < max_basis; ++slot) {
        record.support[slot] = slot < record.support_count ? first + integer_in_lane(ball->support[slot], lane) : 0;
    }
    return record;
}
