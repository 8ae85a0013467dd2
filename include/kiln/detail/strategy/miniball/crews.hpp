// A crew of one or several work-items for each ball, with the points in their registers.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/kernels/miniball.hpp>
#include <kiln/detail/strategy/miniball/job.hpp>

#include <algorithm>
#include <array>
#include <cstddef>

namespace kiln::detail {

struct miniball_crews_recipe {
    static constexpr const char* name = "miniball_crews";

    const miniball_job& job;
    std::size_t crew_size;
    std::size_t held_points;  // by each work-item

    bool streams() const { return job.largest_possible_set() > crew_size * held_points || !job.has_equal_sets; }

    graph_list graphs() const { return job.graphs(); }
    std::size_t variant() const {
        return job.variant() + miniball_job::variants * ((crew_size * 64 + held_points) * 2 + (streams() ? 1 : 0));
    }

    tile_shape describe(source& code, const target& goal) const {
        // Each work-item stages its points, one of padding, two indices and a word for its crew.
        const std::size_t local_bytes = (held_points + 1) * job.space.point_bytes() + 24;
        const std::size_t group_size =
            crew_group_size(goal, std::min(goal.tuned.miniball_group_size, goal.device.local_bytes / local_bytes));
        job.describe(code, goal, 1);
        code.define("PARTITION_SIZE", std::min(crew_size, group_size));
        code.define("STREAMS_POINTS", streams() || group_size < crew_size ? 1 : 0);
        code.include(kernels::miniball_partitions);
        return {group_size, held_points};
    }

    std::size_t groups(const program& built) const {
        return divide_up(job.ball_count, built.shape.group_size / std::min(crew_size, built.shape.group_size));
    }
};

/// The smallest crew, up to `largest_crew`, that holds a set of the mean size. Every choice is a program of its own, so
/// there are few.
inline miniball_crews_recipe choose_crews(const miniball_job& job, const tuning& tuned, std::size_t largest_crew) {
    constexpr std::array<std::size_t, 8> held_counts{3, 4, 6, 8, 12, 16, 24, 32};
    constexpr std::size_t max_unrolled_dimension = 4;  // as in kernels/miniball/numbers.cl
    const std::size_t room =
        job.space.dimension > max_unrolled_dimension ? 0 : tuned.miniball_register_bytes / job.space.point_bytes();
    std::size_t most_held = 0;
    for (const std::size_t count : held_counts) most_held = count <= room ? count : most_held;

    const std::size_t share = most_held == 0 ? held_counts.back() : most_held;
    std::size_t crew_size = 1;
    while (crew_size < largest_crew && crew_size * share < job.mean_set_size()) crew_size *= 2;
    const std::size_t wanted = std::min(most_held, divide_up(job.mean_set_size(), crew_size));
    return {job, crew_size, most_held == 0 ? 0 : *std::lower_bound(held_counts.begin(), held_counts.end(), wanted)};
}

}  // namespace kiln::detail
