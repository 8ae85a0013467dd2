// Generated from kernels/miniball/function.cl by cmake/embed_kernels.cmake. Edit that file, not this one.
#pragma once

#include <kiln/detail/codegen/kernel_file.hpp>
#include <kiln/detail/kernels/miniball/private_set.hpp>
#include <kiln/detail/kernels/miniball/record.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file miniball_function{"miniball/function.cl", {&miniball_private_set, &miniball_record}, R"opencl(// The solver as a function for a user's own kernel. kiln::miniball_source gives it and its result their public names.
// includes miniball/private_set.cl
// includes miniball/record.cl

INLINE ball_record enclose_points(const scalar* coordinates, uint point_count) {
    ball_result ball = {0};
    if (point_count == 0) {
        void_ball(&ball, true, BALL_EMPTY);
    } else {
        point_set set = {coordinates, point_count};
        smallest_ball(&ball, &set);
    }
    return record_of(&ball, 0, 0);
}
)opencl"};

}  // namespace kiln::detail::kernels
