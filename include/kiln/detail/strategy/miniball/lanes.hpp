// For CPUs: a ball in each vector lane.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/kernels/miniball.hpp>
#include <kiln/detail/strategy/miniball/job.hpp>

#include <cstddef>

namespace kiln::detail {

struct miniball_lanes_recipe {
    static constexpr const char* name = "miniball_lanes";
    static constexpr std::size_t vector_bytes = 32;

    const miniball_job& job;

    std::size_t lane_count() const { return vector_bytes / job.space.real.bytes; }
    std::size_t most_points(const tuning& tuned) const {
        return tuned.cpu_miniball_lane_bytes / (vector_bytes * job.space.dimension);
    }

    graph_list graphs() const { return job.graphs(); }
    std::size_t variant() const { return job.variant(); }

    tile_shape describe(source& code, const target& goal) const {
        job.describe(code, goal, lane_count());
        code.include(kernels::miniball_lanes);
        return {1, most_points(goal.tuned)};
    }

    std::size_t groups(const program& /*built*/) const { return divide_up(job.ball_count, lane_count()); }
};

}  // namespace kiln::detail
