// Reduce, then scan, for any GPU. Scratch: a value for each stripe.
#pragma once

#include <kiln/detail/kernels/scan.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/strategy/scan/job.hpp>
#include <kiln/detail/strategy/stripes.hpp>

#include <cstddef>

namespace kiln::detail {

struct portable_scan_recipe : scan_recipe {
    static constexpr const char* name = "scan_portable";

    tile_shape describe(source& code, const target& goal) const {
        return describe_with(kernels::scan_portable, code, goal);
    }
};

inline void scan_portably(call& run, const scan_hooks& hooks, std::size_t count) {
    program& built = run.prepare(portable_scan_recipe{{hooks}}, count);
    const stripe_layout stripes =
        cut_stripes(run, built, count, run.tuned().scan_stripes_per_unit, hooks.value_bytes());
    const std::size_t followed = stripes.count - 1;
    cl_mem totals = run.scratch(followed * hooks.value_bytes());
    if (followed != 0) run.launch(built, "reduce_chunks", followed, hooks, index{count}, index{stripes.size}, totals);
    run.launch(built, "scan_chunks", stripes.count, hooks, index{count}, index{stripes.size}, totals);
}

}  // namespace kiln::detail
