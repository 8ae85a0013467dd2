// Shares a batch out among the strategies in miniball/. The host knows only the mean size of a set, and picks the
// kernel for small sets by that. The kernel passes over any set that would hold up the others.
#pragma once

#include <kiln/detail/strategy/miniball/crews.hpp>
#include <kiln/detail/strategy/miniball/job.hpp>
#include <kiln/detail/strategy/miniball/lanes.hpp>
#include <kiln/detail/strategy/miniball/large_sets.hpp>
#include <kiln/miniball_variant.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>

namespace kiln::detail {

/// The recipe takes the sets of up to `most_small` points.
template <class Recipe>
void solve_by_size(call& run, const Recipe& recipe, std::size_t most_small) {
    const miniball_job& job = recipe.job;
    const bool may_have_large = job.largest_possible_set() > most_small;
    const bool may_have_small = !(may_have_large && job.has_equal_sets);
    program* const small = may_have_small ? &run.prepare(recipe, job.largest_index()) : nullptr;
    std::optional<large_set_solver> large;
    if (may_have_large) large.emplace(run, job, most_small);

    if (may_have_small) {
        cl_mem counts = may_have_large ? large->counts() : nullptr;
        run.launch(*small, "solve_small_sets", recipe.groups(*small), job, index{most_small}, counts);
    } else {
        large->clear_counts();
    }
    if (may_have_large) large->launch();
}

KILN_DETAIL_SHARED inline void run_miniball(call& run, const miniball_job& job, miniball_variant variant) {
    if (job.ball_count == 0) return;
    const tuning& tuned = run.tuned();
    if (variant == miniball_variant::per_work_item) {
        solve_by_size(run, choose_crews(job, tuned, 1), job.point_count);
    } else if (run.device().kind == device_kind::cpu) {
        const miniball_lanes_recipe recipe{job};
        solve_by_size(run, recipe, recipe.most_points(tuned));
    } else {
        const miniball_crews_recipe recipe = choose_crews(job, tuned, tuned.miniball_largest_crew);
        solve_by_size(run, recipe, recipe.crew_size * tuned.miniball_most_points_per_item);
    }
}

}  // namespace kiln::detail
