// A batch of point sets with its types forgotten, so that the strategies are compiled once.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/language/function_writer.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/strategy/hooks.hpp>
#include <kiln/detail/strategy/miniball/solver.hpp>

#include <algorithm>
#include <cstddef>

namespace kiln::detail {

struct miniball_job {
    ball_space space;
    const trace& points;   // from an index to one coordinate, or to raw bytes that start with a point
    const trace& offsets;  // from an index to a ulong
    const trace& balls;    // takes an index and `ball_bytes` raw bytes
    std::size_t ball_bytes;
    std::size_t point_count, ball_count;
    bool has_equal_sets;

    std::size_t mean_set_size() const { return divide_up(point_count, ball_count); }
    std::size_t largest_possible_set() const { return has_equal_sets ? mean_set_size() : point_count; }
    std::size_t largest_index() const { return std::max(point_count, ball_count); }

    /// What tells programs apart: the graphs, and what they leave open.
    graph_list graphs() const { return {&points, &offsets, &balls}; }
    std::size_t variant() const { return 2 * (space.dimension - 1) + space.real.bytes / 8; }
    static constexpr std::size_t variants = 32;

    /// JOB_PARAMETERS in kernels/miniball/job.cl.
    void for_each_argument(argument_setter& set) const {
        set(points);
        set(index{point_count});
        set(offsets);
        set(balls);
        set(index{ball_count});
    }

    KILN_DETAIL_COLD void describe(source& code, const target& goal, std::size_t lane_count) const {
        function_writer(code, points).write("points");
        function_writer(code, offsets).write("offsets");
        function_writer(code, balls).write("balls");
        describe_ball_solver(code, goal.device, space, lane_count);
        const device_type element = result_type_of(points);
        code.define("POINTS_ARE_FLAT", element == space.real ? 1 : 0);
        code.define("IS_CERTIFIED", ball_bytes > space.point_bytes() + space.real.bytes ? 1 : 0);
        code.alias("point_bytes", element);
        code.alias("ball_bytes", raw_type(ball_bytes));
    }
};

/// Crews exchange values in a way that needs a power of two.
inline std::size_t crew_group_size(const target& goal, std::size_t wish) {
    return power_of_two_within(goal.group_size(wish));
}

}  // namespace kiln::detail
