// Scan in one pass, for GPUs whose work-groups may wait for each other. Scratch: two values for each tile.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/kernels/scan/single_pass.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/strategy/scan/job.hpp>

#include <cstddef>

namespace kiln::detail {

struct single_pass_scan_recipe : scan_recipe {
    static constexpr const char* name = "scan_single_pass";

    tile_shape describe(source& code, const target& goal) const {
        return describe_with(kernels::scan_single_pass, code, goal);
    }
};

/// Larger values leave a tile so few items that looking back would read more than a second pass does.
inline bool scans_in_one_pass(const profile& device, std::size_t value_bytes) {
    return device.groups_may_wait && device.kind != device_kind::cpu && value_bytes <= 16;
}

inline void scan_single_pass(call& run, const scan_hooks& hooks, std::size_t count) {
    program& built = run.prepare(single_pass_scan_recipe{{hooks}}, unbounded);  // states are as wide as indices
    const std::size_t tiles = divide_up(count, built.shape.size());
    const std::size_t words = 1 + tiles * divide_up(hooks.value_bytes(), 4);
    cl_mem states = run.scratch(words * sizeof(cl_ulong));
    run.launch(built, "clear_states", divide_up(words, built.shape.group_size), states, index{words});
    run.launch(built, "scan_tiles", tiles, hooks, index{count}, states);
}

}  // namespace kiln::detail
