// Scan on a CPU. Scratch: a value for each core.
#pragma once

#include <kiln/detail/kernels/scan.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/strategy/scan/job.hpp>
#include <kiln/detail/strategy/stripes.hpp>

#include <cstddef>

namespace kiln::detail {

struct cpu_scan_recipe : scan_recipe {
    static constexpr const char* name = "scan_cpu";

    tile_shape describe(source& code, const target& goal) const { return describe_with(kernels::scan_cpu, code, goal); }
};

inline void scan_on_cpu(call& run, const scan_hooks& hooks, std::size_t count) {
    program& built = run.prepare(cpu_scan_recipe{{hooks}}, count);
    const std::size_t cores = run.device().compute_units;
    const bool is_alone = cores == 1 || count <= 2 * run.tuned().cpu_least_stripe;
    // Scanning takes about twice as long as totalling, so the head is half a stripe.
    const std::size_t head = is_alone ? count : divide_up(count, 2 * cores + 1);
    const stripe_layout stripes = cut_stripes(run, built, count - head, 1, hooks.value_bytes());
    cl_mem totals = run.scratch(stripes.count * hooks.value_bytes());
    const auto launch = [&](std::size_t parts, cl_uint first_part) {
        run.launch(built, "scan_parts", parts, hooks, index{count}, index{head}, index{stripes.size}, first_part,
                   totals);
    };
    launch(is_alone ? 1 : stripes.count, 0);
    if (!is_alone) launch(stripes.count, 1);
}

}  // namespace kiln::detail
