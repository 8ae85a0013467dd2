// The sets that are too large for a crew or a lane: a group for each large one, and the whole device for the huge ones.
// kernels/miniball/agenda.cl, large.cl and huge.cl have the method.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/kernels/miniball.hpp>
#include <kiln/detail/kernels/miniball.hpp>
#include <kiln/detail/strategy/miniball/job.hpp>

#include <algorithm>
#include <cstddef>

namespace kiln::detail {

/// Both programs make one crew of each group.
inline tile_shape describe_whole_groups(source& code, const target& goal, const miniball_job& job) {
    const std::size_t group_size = crew_group_size(goal, goal.tuned.miniball_large_group_size);
    job.describe(code, goal, 1);
    code.define("PARTITION_SIZE", group_size);
    return {group_size, 0};
}

struct miniball_large_recipe {
    static constexpr const char* name = "miniball_large";

    const miniball_job& job;

    graph_list graphs() const { return job.graphs(); }
    std::size_t variant() const { return job.variant(); }

    tile_shape describe(source& code, const target& goal) const {
        code.define("STREAMS_POINTS", 1);
        code.include(kernels::miniball_large);
        return describe_whole_groups(code, goal, job);
    }
};

struct miniball_huge_recipe : miniball_large_recipe {
    static constexpr const char* name = "miniball_huge";

    tile_shape describe(source& code, const target& goal) const {
        code.include(kernels::miniball_huge);
        return describe_whole_groups(code, goal, job);
    }
};

/// Builds its programs and takes its scratch when it is made, and launches later.
class large_set_solver {
public:
    /// For the sets of more than `most_small` points.
    large_set_solver(call& run, const miniball_job& job, std::size_t most_small)
        : run_(run),
          job_(job),
          groups_(std::max(run.tuned().miniball_least_chunks,
                           run.device().compute_units * run.tuned().miniball_groups_per_unit)),
          most_small_(most_small),
          most_large_(std::max({most_small, run.tuned().miniball_most_large_points, job.point_count / groups_})),
          chunk_points_(std::max(divide_up(job.point_count, groups_),
                                 run.tuned().miniball_most_large_points / run.tuned().miniball_least_chunks)),
          large_(run.prepare(miniball_large_recipe{job}, job.largest_index())) {
        if (job.largest_possible_set() > most_large_) prepare_rounds();
        large_sets_ = run.scratch(job.ball_count * large_.index_bytes);
        counts_ = run.scratch(2 * sizeof(cl_uint));
    }

    /// What a launch must clear before this one's. The kernel for small sets does so in passing.
    cl_mem counts() const { return counts_; }
    void clear_counts() { run_.launch(large_, "clear_work_list", 1, counts_); }

    void launch() {
        run_.launch(large_, "write_work_list", std::min(16 * groups_, divide_up(job_.ball_count, large_.shape.group_size)),
                    job_.offsets, index{job_.point_count}, index{job_.ball_count}, counts_, large_sets_, chunks_,
                    chunk_capacity_, index{most_small_}, index{most_large_}, index{chunk_points_},
                    static_cast<cl_uint>(run_.tuned().miniball_least_chunks));
        for (cl_uint round = 1; round <= rounds_; ++round) {
            run_.launch(*huge_, "grow_cores", groups_, job_, counts_, chunks_, chunk_capacity_, core_points_,
                        core_indices_, rounds_, round);
        }
        run_.launch(large_, "solve_large_sets", std::min(groups_, job_.ball_count), job_, counts_, large_sets_, chunks_,
                    chunk_capacity_, rounds_);
    }

private:
    static constexpr std::size_t chunk_bytes = 24;  // at most

    void prepare_rounds() {
        const tuning& tuned = run_.tuned();
        huge_ = &run_.prepare(miniball_huge_recipe{{job_}}, job_.largest_index());
        // A round that is not needed still costs a launch. With offsets, that is most likely all of them.
        const std::size_t affordable = job_.point_count / tuned.miniball_points_per_round;
        const std::size_t most = tuned.miniball_least_rounds + 3 * job_.space.dimension;
        rounds_ = static_cast<cl_uint>(job_.has_equal_sets ? most
                                                           : std::clamp(affordable, tuned.miniball_least_rounds, most));

        const std::size_t sets = std::min(job_.ball_count, job_.point_count / most_large_);
        chunk_capacity_ = static_cast<cl_uint>(groups_ + sets * tuned.miniball_least_chunks);
        const std::size_t core_capacity = std::size_t{chunk_capacity_} * rounds_;
        core_points_ = run_.scratch(core_capacity * job_.space.point_bytes());
        core_indices_ = run_.scratch(core_capacity * huge_->index_bytes);
        chunks_ = run_.scratch(chunk_capacity_ * chunk_bytes);
    }

    call& run_;
    const miniball_job& job_;
    std::size_t groups_;  // that fill the device
    std::size_t most_small_;
    std::size_t most_large_;  // a huge set has more than one group's share of all the points
    std::size_t chunk_points_;
    program& large_;
    program* huge_ = nullptr;
    cl_uint rounds_ = 0, chunk_capacity_ = 0;
    cl_mem counts_ = nullptr, large_sets_ = nullptr, chunks_ = nullptr, core_points_ = nullptr, core_indices_ = nullptr;
};

}  // namespace kiln::detail
