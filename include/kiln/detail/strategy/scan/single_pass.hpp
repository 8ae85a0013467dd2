// Scan in one pass, for GPUs whose work-groups may wait for each other. Scratch: two values for each tile.
#pragma once

#include <kiln/detail/kernels/scan.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/strategy/scan/chain.hpp>
#include <kiln/detail/strategy/scan/job.hpp>

#include <cstddef>

namespace kiln::detail {

struct single_pass_scan_recipe : scan_recipe {
    static constexpr const char* name = "scan_single_pass";

    tile_shape describe(source& code, const target& goal) const {
        describe_chain(code, goal, hooks.load, false);
        return describe_with(kernels::scan_single_pass, code, goal);
    }
};

/// Larger values leave a tile so few items that looking back would read more than a second pass does.
inline bool scans_in_one_pass(const profile& device, std::size_t value_bytes) {
    return chains_tiles(device) && value_bytes <= 16;
}

inline void scan_single_pass(call& run, const scan_hooks& hooks, std::size_t count) {
    launch_chain(run, single_pass_scan_recipe{{hooks}}, "scan_tiles", hooks, count);
}

}  // namespace kiln::detail
