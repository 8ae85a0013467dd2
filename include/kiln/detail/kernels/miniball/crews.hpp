// Generated from kernels/miniball/crews.cl by cmake/embed_kernels.cmake. Edit that file, not this one.
#pragma once

#include <kiln/detail/codegen/kernel_file.hpp>
#include <kiln/detail/kernels/miniball/staged_set.hpp>
#include <kiln/detail/kernels/miniball/agenda.hpp>
#include <kiln/detail/kernels/miniball/crew_set.hpp>
#include <kiln/detail/kernels/miniball/store.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file miniball_crews{"miniball/crews.cl", {&miniball_staged_set, &miniball_agenda, &miniball_crew_set, &miniball_store}, R"opencl(// A ball for each crew. Sets of more than `most_points` are left for the agenda.
// includes miniball/staged_set.cl

// includes miniball/agenda.cl
// includes miniball/crew_set.cl
// includes miniball/store.cl

KERNEL void solve_small_sets(JOB_PARAMETERS, index_t most_points, global agenda_counts* counts) {
    BIND_JOB;
    clear_counts(counts);
    local set_storage storage;
    const index_t number = group_id() * CREWS + crew_id();
    const span given = span_of(offsets, point_count, min(number, ball_count - 1));
    const bool is_wanted = number < ball_count && given.size <= most_points;

    point_set set;
    open_set(&set, &storage, points, span_to_solve(given, is_wanted));
    ball_result ball;
    smallest_ball(&ball, &set);
    void_if_pointless(&ball, given.size == 0, given.is_valid);
    if (is_wanted && crew_member() == 0) store_ball(balls, number, &ball, 0, given.first);
}
)opencl"};

}  // namespace kiln::detail::kernels
