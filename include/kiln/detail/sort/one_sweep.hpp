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

    recipe_key key() const { return radix_format::key().with(is_one_launch); }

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
        code.define("RANK_BY_ATOMICS", !has_origins() && sort_key.bytes <= 4 ? tuned.ranks_by_atomics : 0);
        code.define("KEY_IS_WORD", word_bytes(sort_key.bytes) == sort_key.bytes ? 1 : 0);
        code.define("KEY_IS_FLOAT", sort_key.kind == key_kind::floating ? 1 : 0);
        code.define("IS_ONE_LAUNCH", is_one_launch ? 1 : 0);
        target.limit_registers(code, value_bytes == 0 ? tuned.keys_registers : tuned.pairs_registers, shape.group_size);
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
inline bool sweeps_faster(const gpu_sort_tuning& tuned, const radix_job& job) {
    const std::size_t digits = job.sort_key.used_digits;
    if (digits > 4) return false;
    return digits <= 2 || job.count.most <= (job.has_origins() ? tuned.most_swept_pairs : tuned.most_swept_keys);
}

/// Scratch is a copy of the data, and a look-back state for each tile and digit.
class one_sweep_sort {
public:
    one_sweep_sort(device_call& call, radix_job& job)
        : call_(call),
          job_(job),
          is_one_launch_(job.sort_key.used_digits > 4 && call.tuning().get<gpu_sort_tuning>().joins_steps != 0),
          built_(job.prepare(call, one_sweep_recipe{job, is_one_launch_})),
          tiles_(divide_up(job.count.most, built_.shape.size())) {
        job.borrow_spare(call);
        // A sweep_header comes first.
        state_ = call.scratch((job.sort_key.digits + 1 + tiles_) * radix * sizeof(cl_uint));
        if (is_one_launch_) step_counters_ = call.scratch_for_chain(0).words;
    }

    void enqueue(fallback_request wanted) const {
        const auto& tuned = call_.tuning().get<gpu_sort_tuning>();
        const std::size_t per_unit =
            is_one_launch_ ? tuned.one_launch_groups_per_unit : tuned.histogram_groups_per_unit;
        const std::size_t groups = (std::min)(tiles_, call_.device().compute_units * per_unit);
        const auto passes = static_cast<cl_uint>(job_.sort_key.used_digits);
        if (is_one_launch_) return call_.launch(built_, "sort", groups, job_, state_, wanted, passes, step_counters_);
        call_.launch(built_, "clear", groups, job_, state_, wanted);
        call_.launch(built_, "histogram", groups, job_, state_, wanted, passes);
        for (cl_uint digit = 0; digit < passes; ++digit)
            call_.launch(built_, "sweep", tiles_, job_, state_, passes, digit);
    }

private:
    device_call& call_;
    const radix_job& job_;
    /// That makes a pass 5% slower, which pays for long keys, whose sweep is only ever a fallback.
    bool is_one_launch_;
    program& built_;
    std::size_t tiles_;
    cl_mem state_, step_counters_ = nullptr;
};

}  // namespace kiln::detail
