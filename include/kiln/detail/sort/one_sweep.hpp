// The plan and the launches of kernels/sort/one_sweep.cl, which sorts short keys on GPUs whose work-groups may wait for
// each other.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/kernels/sort.hpp>
#include <kiln/detail/sort/radix_format.hpp>

#include <algorithm>
#include <cstddef>

namespace kiln::detail {

struct one_sweep_recipe : radix_format {
    static constexpr const char* name = "sort_one_sweep";

    bool is_one_launch = false;
    bool has_more_registers = false;  // Fewer work-groups then run at once, but each finishes its tile sooner.
    bool builds_quickly = false;      // It then runs several times slower.

    recipe_key key() const { return radix_format::key().with(is_one_launch, has_more_registers, builds_quickly); }

    std::size_t registers(const gpu_sort_tuning& tuned) const {
        return has_more_registers ? tuned.split_registers
               : value_bytes == 0 ? tuned.keys_registers
                                  : tuned.pairs_registers;
    }

    /// A tile stages keys and then values, or their routes, in the same memory.
    tile_shape fit(const target& target) const {
        const auto& tuned = target.tuning.get<gpu_sort_tuning>();
        const std::size_t staged_value = word_count(value_bytes) == 1 ? std::max<std::size_t>(value_bytes, 4) : 4;
        return fit_ranked_tile(target, value_bytes == 0 ? tuned.keys_tile : tuned.pairs_tile,
                               (std::max)(sort_key.bytes, value_bytes == 0 ? 0 : staged_value),
                               radix * target.index_bytes);
    }

    tile_shape describe(source& code, const target& target) const {
        const auto& tuned = target.tuning.get<gpu_sort_tuning>();
        const tile_shape shape = fit(target);
        describe_ranking(code, target, shape, 4);
        describe_look_back(code, target, 4);
        // Checking the ranks of longer keys costs more than computing them exactly.
        const bool may_check_ranks = !has_origins() && sort_key.bytes <= 4 && !builds_quickly;
        code.define("RANK_BY_ATOMICS", may_check_ranks ? tuned.ranks_by_atomics : 0);
        if (builds_quickly) target.build_quickly(code);
        code.define("KEY_IS_WORD", word_bytes(sort_key.bytes) == sort_key.bytes ? 1 : 0);
        code.define("KEY_IS_FLOAT", sort_key.kind == key_kind::floating ? 1 : 0);
        code.define("IS_ONE_LAUNCH", is_one_launch ? 1 : 0);
        target.limit_registers(code, registers(tuned), shape.group_size);
        code.include(kernels::sort_one_sweep);
        return shape;
    }
};

/// The histogram takes 32 KiB of local memory, and the look-back counts in 30 bits.
inline bool can_sweep(const device_profile& device, const radix_job& job) {
    return device.groups_may_wait && device.local_bytes > 32 << 10 && job.count.most < 1 << 30;
}

/// A sort from the top moves the data three times, and reads it twice more. That loses to two passes, and to four if
/// they move only numbers. It also loses if the input is so short that its many launches count.
inline bool sweeps_faster(const device_profile& device, const gpu_sort_tuning& tuned, const radix_job& job) {
    if (!can_sweep(device, job) || job.sort_key.is_long()) return false;
    return job.sort_key.used_digits <= 2 ||
           job.count.most <= (job.has_origins() ? tuned.most_swept_pairs : tuned.most_swept_keys);
}

/// A stand-in runs once, in place of a sort that takes long to build, so it should build quickly. A program that sorts
/// only once runs it in each process. If that has many keys and comes back, which the disk cache shows, it gets one
/// that runs at full speed.
inline one_sweep_recipe stand_in_for(device_call& call, const gpu_sort_tuning& tuned, const radix_job& job) {
    const one_sweep_recipe quick{job, false, false, true};
    if (job.count.most > tuned.most_quick_build_keys && !call.is_new_build(quick, job.count, job.largest_index()))
        return {job};
    call.log({"a slow sort stands in for the fast one, which the next sort of this kind will build"});
    return quick;
}

/// A fallback runs only if another sort gives up. One launch for all steps makes a pass up to a tenth slower, but a
/// fallback that is not wanted then costs 4 microseconds in place of 30 to 100.
inline one_sweep_recipe fallback_for(device_call& call, const radix_job& job) {
    const auto& tuned = call.tuning().get<gpu_sort_tuning>();
    if (!tuned.joins_steps_on(call.device())) return {job};
    const bool has_many_tiles = job.value_bytes == 0 && job.count.most > tuned.most_short_swept_keys;
    return {job, true, job.sort_key.is_long() && !has_many_tiles};
}

/// Scratch is a copy of the data, and a look-back state for each tile and digit.
class one_sweep_sort {
public:
    one_sweep_sort(device_call& call, radix_job& job, const one_sweep_recipe& recipe)
        : call_(call),
          job_(job),
          recipe_(recipe),
          built_(job.prepare(call, recipe_)),
          tiles_(divide_up(job.count.most, built_.shape.size())) {
        job.borrow_spare(call);
        // A sweep_header comes first.
        state_ = call.scratch((job.sort_key.digits + 1 + tiles_) * radix * sizeof(cl_uint));
        if (recipe_.is_one_launch) step_counters_ = call.scratch_for_chain(0).words;
    }

    void enqueue(fallback_request wanted = {}) const {
        const auto& tuned = call_.tuning().get<gpu_sort_tuning>();
        constexpr std::size_t registers_per_unit = 1 << 16;
        const std::size_t resident =
            std::max<std::size_t>(registers_per_unit / (recipe_.registers(tuned) * built_.shape.group_size), 1);
        const std::size_t per_unit = recipe_.is_one_launch ? resident : tuned.histogram_groups_per_unit;
        const std::size_t groups = (std::min)(tiles_, call_.device().compute_units * per_unit);
        const auto passes = static_cast<cl_uint>(job_.sort_key.used_digits);
        if (recipe_.is_one_launch)
            return call_.launch(built_, "sort", groups, job_, state_, wanted, passes, step_counters_);
        call_.launch(built_, "clear", groups, job_, state_, wanted);
        call_.launch(built_, "histogram", groups, job_, state_, wanted, passes);
        for (cl_uint digit = 0; digit < passes; ++digit)
            call_.launch(built_, "sweep", tiles_, job_, state_, passes, digit);
    }

private:
    device_call& call_;
    const radix_job& job_;
    one_sweep_recipe recipe_;
    program& built_;
    std::size_t tiles_;
    cl_mem state_, step_counters_ = nullptr;
};

}  // namespace kiln::detail
