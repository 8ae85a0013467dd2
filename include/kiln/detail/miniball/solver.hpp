// The prelude of the solver in kernels/miniball/, which every program that uses it starts from.
#pragma once

#include <kiln/ball.hpp>
#include <kiln/detail/language/source.hpp>
#include <kiln/detail/runtime/profile.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace kiln::detail {

/// These are the values of kiln::ball_status, in order, as kernels spell them.
inline constexpr std::array ball_status_names{"BALL_CONVERGED", "BALL_NOT_CONVERGED", "BALL_EMPTY", "BALL_NOT_FINITE",
                                              "BALL_INVALID_OFFSETS"};

/// The solver gives up after this many pivots, which bounds its work. Among balls it only approaches the best basis.
constexpr std::size_t max_pivots(std::size_t dimension, bool has_radii = false) {
    return (32 + 16 * dimension) * (has_radii ? dimension : 1);
}

/// In epsilons, a ball's reach errs by this much more than a point's distance: by a square root, a sum and a square.
constexpr std::size_t error_of_reach(bool has_radii) { return has_radii ? 4 : 0; }

struct ball_space {
    device_type real;
    std::size_t dimension;
    bool has_radii = false;  // Each point is the centre of a ball, whose radius follows it.

    std::size_t point_bytes() const { return dimension * real.bytes; }
};

/// The arguments of the solver's find_farthest, as kernels/miniball/point.cl lays them out.
struct farthest_query {
    const void* frame;
    std::size_t frame_bytes;
    const void* center;
};

/// The bits of a squared distance, and the index of the point that has it.
struct farthest_found {
    std::uint64_t distance, index;
};

KILN_DETAIL_COLD inline void describe_ball_solver(source& code, const device_profile& device, ball_space space,
                                                  std::size_t lane_count) {
    code.alias("scalar", space.real);
    code.define("REAL_BYTES", space.real.bytes);
    code.define("HAS_DENORMALS", space.real.bytes == 8 || device.has_float_denormals ? 1 : 0);
    code.define("DIMENSION", space.dimension);
    code.define("REACH_ERROR", error_of_reach(space.has_radii));
    code.define("LANES", lane_count);
    code.define("MAX_PIVOTS", max_pivots(space.dimension, space.has_radii));
    if (space.has_radii) code.define("KILN_HAS_RADII", 1);
    for (std::size_t i = 0; i < ball_status_names.size(); ++i) code.define(ball_status_names[i], i);
}

}  // namespace kiln::detail
