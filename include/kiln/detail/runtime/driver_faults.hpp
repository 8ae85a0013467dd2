// Finds out whether a driver has one of the faults that kernels/port/probe.cl tests for.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/kernels/port.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/runtime/recipe.hpp>
#include <kiln/detail/runtime/runtime.hpp>

namespace kiln::detail {

struct driver_probe_recipe {
    static constexpr const char* name = "driver_probe";

    static recipe_key key() { return {}; }

    static tile_shape describe(source& code, const target& target) {
        code.include(kernels::port_probe);
        return {target.group_size(32), 1};
    }
};

/// The first call for a device launches the probe and waits for it.
// NOLINTNEXTLINE(misc-no-recursion): the probe's own program is too small to ask for the probe
KILN_DETAIL_COLD inline unsigned find_driver_faults(device_call& call, device_state& state) {
    if (state.driver_faults == device_state::not_probed) {
        const compute::buffer result = call.allocate(sizeof(cl_uint));
        call.launch(call.prepare(driver_probe_recipe{}, 0), "find_driver_faults", 1, result.get());
        cl_uint faults = 0;
        call.read(result.get(), &faults, sizeof(faults));
        state.driver_faults = faults;
    }
    return state.driver_faults;
}

}  // namespace kiln::detail
