// Shares a batch out among the kernels. The host knows only the mean size of a set, and picks the kernel for small sets
// by that. That kernel passes over any set that would hold up the others, and leaves it to those for large sets.
#pragma once

#include <kiln/detail/group/sub_group.hpp>
#include <kiln/detail/kernels/miniball.hpp>
#include <kiln/detail/miniball/job.hpp>
#include <kiln/detail/miniball/tuning.hpp>
#include <kiln/detail/runtime/program.hpp>

#include <array>
#include <optional>

namespace kiln::detail {

/// What the recipes of a batch share. As a kernel's argument, it is JOB_PARAMETERS in kernels/miniball/job.cl.
struct miniball_recipe {
    const miniball_job& job;

    template <class... Fields>
    recipe_key key_with(const Fields&... fields) const {
        return {job.points,           job.offsets,         job.balls, job.space.dimension,
                job.space.real.bytes, job.space.has_radii, fields...};
    }
    recipe_key key() const { return key_with(); }

    void for_each_argument(argument_setter& set) const {
        set(job.points);
        set(index{job.point_count});
        set(job.offsets);
        set(job.balls);
        set(job.ball_count);
    }

    KILN_DETAIL_COLD void describe_job(source& code, const target& target, std::size_t lane_count) const {
        write_function(code, "points", job.points);
        write_function(code, "offsets", job.offsets);
        write_function(code, "balls", job.balls);
        describe_ball_solver(code, target.device, job.space, lane_count);
        const device_type element = job.points.result_type();
        code.define("POINTS_ARE_FLAT", element == job.space.real ? 1 : 0);
        code.define("IS_CERTIFIED", job.ball_bytes > job.space.point_bytes() + job.space.real.bytes ? 1 : 0);
        code.alias("point_bytes", element);
        code.alias("ball_bytes", raw_type(job.ball_bytes));
    }

    /// The work-items of a partition exchange values in a way that needs a power of two.
    static std::size_t group_size_for(const target& target, std::size_t wish) {
        return power_of_two_within(target.group_size(wish));
    }
};

/// Gives each ball a partition of the work-group, of one work-item or several, with the points in their registers.
struct miniball_partitions_recipe : miniball_recipe {
    static constexpr const char* name = "miniball_partitions";

    std::size_t partition_size;
    std::size_t held_points;  // Each work-item holds this many.

    bool streams() const { return job.largest_possible_set() > partition_size * held_points || !job.has_equal_sets; }
    recipe_key key() const { return key_with(partition_size, held_points, streams()); }

    tile_shape describe(source& code, const target& target) const {
        // Each work-item stages its points, one of padding, two indices and a word for its partition.
        const std::size_t local_bytes = (held_points + 1) * job.space.point_bytes() + 24;
        const std::size_t group_size = group_size_for(
            target,
            (std::min)(target.tuning.get<miniball_tuning>().group_size, target.device.local_bytes / local_bytes));
        describe_job(code, target, 1);
        describe_sub_groups(code, narrowest_sub_groups(target, group_size));
        code.define("PARTITION_SIZE", (std::min)(partition_size, group_size));
        code.define("STREAMS_POINTS", streams() || group_size < partition_size ? 1 : 0);
        code.include(kernels::miniball_partitions);
        return {group_size, held_points};
    }

    std::size_t groups(const program& built) const {
        return divide_up(job.ball_count.most,
                         built.shape.group_size / (std::min)(partition_size, built.shape.group_size));
    }
};

/// Picks the smallest partition, up to `largest`, that holds a set of the mean size. Every choice is a program of its
/// own, so there are few.
inline miniball_partitions_recipe choose_partitions(const miniball_job& job, const miniball_tuning& tuned,
                                                    std::size_t largest) {
    constexpr std::array<std::size_t, 8> held_counts{3, 4, 6, 8, 12, 16, 24, 32};
    constexpr std::size_t max_unrolled_dimension = 4;  // kernels/miniball/numbers.cl has the same.
    const bool may_hold = job.space.dimension <= max_unrolled_dimension && !job.space.has_radii;
    const std::size_t room = may_hold ? tuned.register_bytes / job.space.point_bytes() : 0;
    std::size_t most_held = 0;
    for (const std::size_t count : held_counts) most_held = count <= room ? count : most_held;

    const std::size_t share = most_held == 0 ? held_counts.back() : most_held;
    std::size_t size = 1;
    while (size < largest && size * share < job.mean_set_size()) size *= 2;
    const std::size_t wanted = (std::min)(most_held, divide_up(job.mean_set_size(), size));
    return {{job}, size, most_held == 0 ? 0 : *std::lower_bound(held_counts.begin(), held_counts.end(), wanted)};
}

/// Gives each ball a vector lane, on a CPU.
struct miniball_lanes_recipe : miniball_recipe {
    static constexpr const char* name = "miniball_lanes";
    static constexpr std::size_t vector_bytes = 32;

    std::size_t lane_count() const { return vector_bytes / job.space.real.bytes; }
    std::size_t most_points(const miniball_tuning& tuned) const {
        return tuned.cpu_lane_bytes / (vector_bytes * job.space.dimension);
    }

    tile_shape describe(source& code, const target& target) const {
        describe_job(code, target, lane_count());
        code.include(kernels::miniball_lanes);
        return {1, most_points(target.tuning.get<miniball_tuning>())};
    }

    grid groups(const program& /*built*/) const { return {divide_up(job.ball_count.most, lane_count()), true}; }
};

/// Gives each large set a whole group.
struct miniball_large_recipe : miniball_recipe {
    static constexpr const char* name = "miniball_large";

    tile_shape describe(source& code, const target& target) const {
        code.define("STREAMS_POINTS", 1);
        return describe_with(kernels::miniball_large, code, target);
    }

    tile_shape describe_with(const kernel_file& kernels, source& code, const target& target) const {
        const std::size_t group_size = group_size_for(target, target.tuning.get<miniball_tuning>().large_group_size);
        code.include(kernels);
        describe_job(code, target, 1);
        describe_sub_groups(code, narrowest_sub_groups(target, group_size));
        code.define("PARTITION_SIZE", group_size);
        return {group_size, 0};
    }
};

/// Gives the huge sets the whole device.
struct miniball_huge_recipe : miniball_large_recipe {
    static constexpr const char* name = "miniball_huge";

    tile_shape describe(source& code, const target& target) const {
        return describe_with(kernels::miniball_huge, code, target);
    }
};

/// Solves the sets that are too large for a partition or a lane, as kernels/miniball/work_list.cl describes. It builds
/// its programs and takes its scratch when it is made, and launches later.
class large_set_solver {
public:
    /// It takes the sets of more than `most_small` points.
    large_set_solver(device_call& call, const miniball_job& job, std::size_t most_small)
        : call_(call),
          job_(job),
          tuned_(call.tuning().get<miniball_tuning>()),
          groups_((std::max)(tuned_.least_chunks, call.device().compute_units * tuned_.groups_per_unit)),
          most_small_(most_small),
          // The rounds for huge sets keep points, and no radii.
          most_large_(job.space.has_radii
                          ? job.point_count
                          : (std::max)({most_small, tuned_.most_large_points, job.point_count / groups_})),
          chunk_points_(
              (std::max)(divide_up(job.point_count, groups_), tuned_.most_large_points / tuned_.least_chunks)),
          large_(call.prepare(miniball_large_recipe{{job}}, job.ball_count, job.largest_index())) {
        if (job.largest_possible_set() > most_large_) prepare_rounds();
        large_sets_ = call.scratch(job.ball_count.most * large_.index_bytes);
        counts_ = call.scratch(2 * sizeof(cl_uint));
    }

    /// A launch must clear these before this solver's own. The kernel for small sets does so in passing.
    cl_mem counts() const { return counts_; }
    void clear_counts() { call_.launch(large_, "clear_work_list", 1, counts_); }

    void launch() {
        const miniball_recipe arguments{job_};
        call_.launch(large_, "write_work_list",
                     (std::min)(16 * groups_, divide_up(job_.ball_count.most, large_.shape.group_size)), job_.offsets,
                     index{job_.point_count}, job_.ball_count, counts_, large_sets_, chunks_, chunk_capacity_,
                     index{most_small_}, index{most_large_}, index{chunk_points_},
                     static_cast<cl_uint>(tuned_.least_chunks));
        for (cl_uint round = 1; round <= rounds_; ++round) {
            call_.launch(*huge_, "grow_cores", groups_, arguments, counts_, chunks_, chunk_capacity_, core_points_,
                         core_indices_, rounds_, round);
        }
        call_.launch(large_, "solve_large_sets", (std::min)(groups_, job_.ball_count.most), arguments, counts_,
                     large_sets_, chunks_, chunk_capacity_, rounds_);
    }

private:
    static constexpr std::size_t most_chunk_bytes = 24;

    void prepare_rounds() {
        huge_ = &call_.prepare(miniball_huge_recipe{{{job_}}}, job_.ball_count, job_.largest_index());
        // A round that is not needed still costs a launch. With offsets, that is most likely all of them.
        const std::size_t affordable = job_.point_count / tuned_.points_per_round;
        const std::size_t most = tuned_.least_rounds + 3 * job_.space.dimension;
        rounds_ = static_cast<cl_uint>(job_.has_equal_sets ? most : std::clamp(affordable, tuned_.least_rounds, most));

        const std::size_t sets = (std::min)(job_.ball_count.most, job_.point_count / most_large_);
        chunk_capacity_ = static_cast<cl_uint>(groups_ + sets * tuned_.least_chunks);
        const std::size_t core_capacity = std::size_t{chunk_capacity_} * rounds_;
        core_points_ = call_.scratch(core_capacity * job_.space.point_bytes());
        core_indices_ = call_.scratch(core_capacity * huge_->index_bytes);
        chunks_ = call_.scratch(chunk_capacity_ * most_chunk_bytes);
    }

    device_call& call_;
    const miniball_job& job_;
    const miniball_tuning& tuned_;
    std::size_t groups_;  // This many fill the device.
    std::size_t most_small_;
    std::size_t most_large_;  // A huge set has more than one group's share of all the points.
    std::size_t chunk_points_;
    program& large_;
    program* huge_ = nullptr;
    cl_uint rounds_ = 0, chunk_capacity_ = 0;
    cl_mem counts_ = nullptr, large_sets_ = nullptr, chunks_ = nullptr, core_points_ = nullptr, core_indices_ = nullptr;
};

/// The recipe takes the sets of up to `most_small` points.
template <class Recipe>
void solve_by_size(device_call& call, const Recipe& recipe, std::size_t most_small) {
    const miniball_job& job = recipe.job;
    const bool may_have_large = job.largest_possible_set() > most_small;
    const bool may_have_small = !(may_have_large && job.has_equal_sets);
    program* const for_small = may_have_small ? &call.prepare(recipe, job.ball_count, job.largest_index()) : nullptr;
    std::optional<large_set_solver> large;
    if (may_have_large) large.emplace(call, job, most_small);

    if (may_have_small) {
        cl_mem counts = may_have_large ? large->counts() : nullptr;
        call.launch(*for_small, "solve_small_sets", recipe.groups(*for_small), recipe, index{most_small}, counts);
    } else {
        large->clear_counts();
    }
    if (may_have_large) large->launch();
}

inline void solve_by_shape(device_call& call, const miniball_job& job, const miniball_tuning& tuned) {
    const bool is_on_cpu = call.device().kind == device_kind::cpu;
    if (is_on_cpu && !job.space.has_radii) {
        const miniball_lanes_recipe recipe{{job}};
        solve_by_size(call, recipe, recipe.most_points(tuned));
    } else {
        const miniball_partitions_recipe recipe =
            choose_partitions(job, tuned, is_on_cpu ? 1 : tuned.largest_partition);
        solve_by_size(call, recipe, recipe.partition_size * tuned.most_points_per_item);
    }
}

/// A work-item for each set needs no scratch, so that is also the way when memory is short.
KILN_DETAIL_DEFINE void run_miniball(device_call& call, const miniball_job& job, miniball_variant variant) {
    if (job.ball_count.most == 0) return;
    call.refuse_with(any_driver_fault, "Miniball");
    const auto& tuned = call.tuning().get<miniball_tuning>();
    try {
        if (variant != miniball_variant::per_work_item) return solve_by_shape(call, job, tuned);
    } catch (const out_of_memory&) {
        call.log({"short of device memory, so each set gets one work-item"});
    }
    solve_by_size(call, choose_partitions(job, tuned, 1), job.point_count);
}

}  // namespace kiln::detail
