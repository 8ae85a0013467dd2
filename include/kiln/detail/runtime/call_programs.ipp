// How a call gets its programs and launches their kernels.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/runtime/driver_faults.hpp>
#include <kiln/detail/runtime/program.hpp>
#include <kiln/detail/runtime/recipe.hpp>
#include <kiln/detail/runtime/runtime.hpp>

#include <algorithm>
#include <array>

namespace kiln::detail {

// NOLINTBEGIN(misc-no-recursion): the probe's own program is too small to ask for the probe
KILN_DETAIL_DEFINE bool device_call::has_fault(driver_fault faults) {
    unsigned found = 0;
    if (device().may_have_driver_faults) without_changing_data([&] { found = find_driver_faults(*this, *state_); });
    return (found & faults) != 0;
}

KILN_DETAIL_DEFINE void device_call::refuse_with(driver_fault faults, const char* work) {
    if (!has_fault(faults)) return;
    throw unsupported(join({"kiln: the driver of '", device().name, "' has a fault that would give wrong results for ",
                            work, ". Use Mesa 26.2 or later, or another OpenCL driver"}));
}

KILN_DETAIL_DEFINE target device_call::target_for(std::size_t largest_index) const {
    return {device(), tuning(), index_bytes(largest_index), device().max_group_size};
}

KILN_DETAIL_DEFINE program& device_call::prepare(const any_recipe& recipe, std::size_t largest_index) {
    if (largest_index > std::size_t{1} << 29) refuse_with(limits_loops, "more than 2^29 elements");
    const std::size_t width = index_bytes(largest_index);
    if (state_->settings.log.is_verbose())
        log({recipe.name, " with ", decimal(8 * width), "-bit indices on ", device().name});
    bool is_hit = true;
    program& found = state_->programs.find_or_build(recipe, width, [&](program& result) {
        if (process::is_exiting()) process::refuse_at_exit();
        state_->builder.build(result, recipe, target_for(largest_index), thread_terms.builds);
        is_hit = false;
    });
    if (is_hit) runtime::instance().counters.memory_hits.fetch_add(1, std::memory_order_relaxed);
    return found;
}
// NOLINTEND(misc-no-recursion)

KILN_DETAIL_DEFINE program& device_call::prepare(const any_recipe& recipe, const item_count& count,
                                                 std::size_t largest_index) {
    return count.is_limited() ? prepare(recipe.limited_by(count.traced()), largest_index)
                              : prepare(recipe, largest_index);
}

KILN_DETAIL_DEFINE bool device_call::is_new_build(const any_recipe& recipe, const item_count& count,
                                                  std::size_t largest_index) {
    const auto is_new = [&](const any_recipe& wanted) {
        return state_->programs.is_first_request(wanted, index_bytes(largest_index)) &&
               thread_terms.builds != build_policy::wait_for_best &&
               !state_->builder.has_binary(wanted, target_for(largest_index));
    };
    return count.is_limited() ? is_new(recipe.limited_by(count.traced())) : is_new(recipe);
}

KILN_DETAIL_DEFINE void device_call::without_changing_data(function_ref<void()> work) {
    const bool had_launched = has_launched_;
    work();
    has_launched_ = had_launched;
}

/// pocl compiles one form of a kernel for grids that are up to this wide in each dimension, one for wider grids, and
/// one for those with an offset.
inline constexpr std::size_t widest_small_grid = 65534;

/// Returns in how many rows the groups must lie so that one form serves all sizes. kernels/port/compiler.cl numbers
/// them.
inline std::size_t rows_of_small_grid(const device_profile& device, std::size_t groups, std::size_t group_size) {
    if (!device.compiles_at_launch || !device.is_cpu) return 1;
    const std::size_t rows = divide_up(groups, widest_small_grid / group_size);
    return rows > 1 && rows <= widest_small_grid ? rows : 1;
}

KILN_DETAIL_DEFINE void device_call::launch_with(program& built, const char* name, grid size,
                                                 function_ref<void(argument_setter&)> set_arguments) {
    program::named_kernel& kernel = built.kernel(name);
    const std::size_t group_size = built.shape.group_size;
    const std::size_t groups = size.groups;
    const std::size_t most_groups = built.index_bytes == 8 ? divide_up(device().max_launch_size, group_size) : groups;
    const bool is_split = groups > most_groups;
    const std::size_t rows = size.may_grow && !is_split ? rows_of_small_grid(device(), groups, group_size) : 1;
    const std::size_t row_length = divide_up(groups, rows);
    const std::lock_guard<std::mutex> lock(built.launch_mutex);
    if (device().compiles_at_launch) {
        const unsigned form = is_split ? 4 : row_length * group_size <= widest_small_grid ? 1 : 2;
        if ((kernel.launched_forms & form) == 0 && process::is_exiting()) process::refuse_at_exit();
        kernel.launched_forms |= form;
    }
    argument_setter set(built, kernel.kernel.get(), context());
    set_arguments(set);

    const cl_uint dimensions = is_split || rows > 1 ? 3 : 1;
    for (std::size_t first = 0; first < groups; first += most_groups) {
        // kernels/port/compiler.cl reads the offsets.
        const std::array<std::size_t, 3> offset{0, first, groups};
        const std::array<std::size_t, 3> global{(std::min)(most_groups, row_length - first) * group_size, rows, 1};
        const std::array<std::size_t, 3> local{group_size, 1, 1};
        enqueue(name, [&](auto... events) {
            return clEnqueueNDRangeKernel(queue_.get(), kernel.kernel.get(), dimensions,
                                          is_split ? offset.data() : nullptr, global.data(), local.data(), events...);
        });
        has_launched_ = true;
    }
}

}  // namespace kiln::detail
