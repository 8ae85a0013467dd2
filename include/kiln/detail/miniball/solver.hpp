// The prelude of the solver in kernels/miniball/, which every program that uses it starts from.
#pragma once

#include <kiln/ball.hpp>
#include <kiln/detail/language/source.hpp>
#include <kiln/detail/runtime/profile.hpp>

#include <array>
#include <cstddef>

namespace kiln::detail {

/// These are the values of kiln::ball_status, in order, as kernels spell them.
inline constexpr std::array ball_status_names{"BALL_CONVERGED", "BALL_NOT_CONVERGED", "BALL_EMPTY", "BALL_NOT_FINITE",
                                              "BALL_INVALID_OFFSETS"};

/// The solver gives up after this many pivots, which bounds its work.
constexpr std::size_t max_pivots(std::size_t dimension) { return 32 + 16 * dimension; }

struct ball_space {
    device_type real;
    std::size_t dimension;

    std::size_t point_bytes() const { return dimension * real.bytes; }
};

KILN_DETAIL_COLD inline void describe_ball_solver(source& code, const device_profile& device, ball_space space,
                                                  std::size_t lane_count) {
    code.alias("scalar", space.real);
    code.define("REAL_BYTES", space.real.bytes);
    code.define("HAS_DENORMALS", space.real.bytes == 8 || device.has_float_denormals ? 1 : 0);
    code.define("DIMENSION", space.dimension);
    code.define("LANES", lane_count);
    code.define("MAX_PIVOTS", max_pivots(space.dimension));
    for (std::size_t i = 0; i < ball_status_names.size(); ++i) code.define(ball_status_names[i], i);
}

}  // namespace kiln::detail
