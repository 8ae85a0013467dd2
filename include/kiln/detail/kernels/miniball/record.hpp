// Generated from kernels/miniball/record.cl by cmake/embed_kernels.cmake. Edit that file, not this one.
#pragma once

#include <kiln/detail/codegen/kernel_file.hpp>
#include <kiln/detail/kernels/miniball/solve.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file miniball_record{"miniball/record.cl", {&miniball_solve}, R"opencl(// The solver's result in the layout of kiln::certified_ball.
// includes miniball/solve.cl

typedef struct {
    scalar center[DIMENSION], radius, lower_bound;
    uint status, support_count;
    ulong support[MAX_BASIS];
} ball_record;

// `first` is the index of the set's first point.
INLINE ball_record record_of(const ball_result* ball, int lane, index_t first) {
    ball_record record;
    FOR_AXES(axis) { record.center[axis] = real_in_lane(ball->center.at[axis], lane); }
    record.radius = real_in_lane(ball->radius, lane);
    record.lower_bound = real_in_lane(ball->lower_bound, lane);
    record.status = (uint)whole_in_lane(ball->status, lane);
    record.support_count = (uint)whole_in_lane(ball->support_count, lane);
    UNROLL
    for (uint slot = 0; slot < MAX_BASIS; ++slot) {
        record.support[slot] = slot < record.support_count ? first + whole_in_lane(ball->support[slot], lane) : 0;
    }
    return record;
}
)opencl"};

}  // namespace kiln::detail::kernels
