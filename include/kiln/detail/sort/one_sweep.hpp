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

    bool is_persistent = false;

    recipe_key key() const {
        recipe_key result = radix_format::key();
        result.add(is_persistent ? 1U : 0U);
        return result;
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
        code.define("RANK_BY_ATOMICS", !has_origins() && sort_key.bytes <= 4 ? tuned.ranks_by_atomics : 0);
        code.define("KEY_IS_WORD", word_bytes(sort_key.bytes) == sort_key.bytes ? 1 : 0);
        code.define("KEY_IS_FLOAT", sort_key.kind == key_kind::floating ? 1 : 0);
        code.define("IS_PERSISTENT", is_persistent ? 1 : 0);
        target.limit_registers(code, value_bytes == 0 ? tuned.keys_registers : tuned.pairs_registers, shape.group_size);
        code.include(kernels::sort_one_sweep);
        return shape;
    }
};

/// The histogram takes 32 KiB of local memory, and the look-back counts in 30 bits.
inline bool can_sweep(const device_profile& device, const radix_job& job) {
    return device.groups_may_wait && device.local_bytes > 32 << 10 && job.count < 1 << 30;
}

/// A sort from the top moves the data three times, and reads it twice more. That loses to two passes, and to four if
/// they move only numbers. It also loses if the input is so short that its many launches count.
inline bool sweeps_faster(const gpu_sort_tuning& tuned, const radix_job& job) {
    const std::size_t digits = job.sort_key.used_digits;
    if (digits > 4) return job.count <= tuned.most_swept_long_keys;
    return digits <= 2 || job.count <= (job.has_origins() ? tuned.most_swept_pairs : tuned.most_swept_keys);
}

/// Takes one launch for each digit. Scratch is a copy of the data, and a look-back state for each tile and digit.
class one_sweep_sort {
public:
    one_sweep_sort(device_call& call, radix_job& job, bool is_fallback)
        : call_(call),
          job_(job),
          is_persistent_(is_fallback && job.sort_key.used_digits > 4),
          built_(call.prepare(one_sweep_recipe{job, is_persistent_}, job.largest_index())),
          tiles_(divide_up(job.count, built_.shape.size())),
          state_words_((job.sort_key.digits + 1 + tiles_) * radix) {  // A sweep_header comes first.
        job.borrow_spare(call);
        state_ = call.scratch(state_words_ * sizeof(cl_uint));
    }

    /// A fallback sorts only if the first word of `is_wanted` is set.
    void enqueue(cl_mem is_wanted) const {
        const auto& tuned = call_.tuning().get<gpu_sort_tuning>();
        const std::size_t groups = (std::min)(tiles_, call_.device().compute_units * tuned.histogram_groups_per_unit);
        call_.launch(built_, "clear", groups, state_, index{state_words_}, is_wanted);
        call_.launch(built_, "histogram", groups, job_, state_, is_wanted);
        const std::size_t digits = job_.sort_key.used_digits;
        for (cl_uint digit = 0; digit < digits + digits % 2;
             ++digit)  // kernels/sort/sweep_pass.cl needs an even number.
            call_.launch(built_, "sweep", is_persistent_ ? groups : tiles_, job_, digit, state_);
    }

private:
    device_call& call_;
    const radix_job& job_;
    /// Persistent groups make a pass 5% slower, but one that is not wanted much quicker. That pays if there are many.
    bool is_persistent_;
    program& built_;
    std::size_t tiles_, state_words_;
    cl_mem state_;
};

}  // namespace kiln::detail
