// Radix sort with one launch for each digit, for GPUs whose work-groups may wait for each other.
// Scratch: a copy of the data, and a word for each tile and digit.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/kernels/sort.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/strategy/radix/job.hpp>
#include <kiln/detail/strategy/radix/tile.hpp>

#include <algorithm>
#include <cstddef>

namespace kiln::detail {

struct one_sweep_recipe : radix_format {
    static constexpr const char* name = "sort_one_sweep";

    tile_shape describe(source& code, const target& goal) const {
        code.include(kernels::sort_one_sweep);
        return describe_pass_tile(code, goal, *this);
    }
};

/// The histogram's counters alone take 32 KiB.
inline bool can_sweep(const profile& device) { return device.groups_may_wait && device.local_bytes > 32 << 10; }

inline void sort_one_sweep(call& run, const radix_job& job) {
    // A look-back state keeps its count in an index, below two bits of flag.
    program& built = run.prepare(one_sweep_recipe{job.format}, std::max(job.largest_index(), 4 * job.count));
    const std::size_t tiles = divide_up(job.count, built.shape.size());
    const std::size_t state_words = (job.format.key.digits + 1 + tiles) * radix;  // a sweep_header, then the states
    const std::size_t groups = std::min(tiles, run.device().compute_units * run.tuned().sort_histogram_groups_per_unit);
    const job_arguments arguments = job.with_spare(job.borrow_copy(run));
    cl_mem state = run.scratch(state_words * built.index_bytes);

    run.launch(built, "clear", groups, state, index{state_words});
    run.launch(built, "histogram", groups, arguments, state);
    for (cl_uint digit = 0; digit < job.pass_count(); ++digit)
        run.launch(built, "sweep", tiles, arguments, digit, state);
}

}  // namespace kiln::detail
