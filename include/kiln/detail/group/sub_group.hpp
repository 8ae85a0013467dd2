// Chooses a program's sub-groups, and writes the preludes of the work-group primitives that rest on them.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/runtime/recipe.hpp>

#include <algorithm>
#include <cstddef>

namespace kiln::detail {

/// A scan through local memory takes a step for each doubling of this, and then one for each sub-group.
inline constexpr std::size_t scan_width = 16;

/// Returns the device's own sub-groups, if they divide a work-group of this size. Otherwise local memory stands in for
/// sub-groups of up to `logical_width`.
inline sub_group_support sub_groups_for(const target& target, std::size_t group_size, std::size_t logical_width) {
    const sub_group_support& offered = target.device.sub_groups;
    if (target.may_use_sub_groups && offered.api != sub_group_api::none && group_size % offered.size == 0)
        return offered;
    while (group_size % logical_width != 0) logical_width /= 2;
    return {sub_group_api::none, logical_width};
}

/// Does the same for a kernel that needs many registers. On Intel's GPUs, the lanes of a sub-group share a fixed
/// number.
inline sub_group_support narrowest_sub_groups(const target& target, std::size_t group_size) {
    sub_group_support chosen = sub_groups_for(target, group_size, 1);
    if (chosen.least_size != 0) chosen.size = chosen.least_size;
    return chosen;
}

/// Writes what kernels/port/sub_group.cl asks for.
KILN_DETAIL_COLD inline void describe_sub_groups(source& code, const sub_group_support& chosen) {
    code.define("SUB_GROUP_API", static_cast<std::size_t>(chosen.api));
    code.define("SUB_GROUP_SIZE", chosen.size);
    code.uses_sub_groups = chosen.api != sub_group_api::none;
    if (chosen.api == sub_group_api::khronos) code.standard = chosen.standard;
}

/// Returns the local memory that kernels/group/scan.cl takes.
inline std::size_t group_scan_bytes(const sub_group_support& chosen, std::size_t group_size, std::size_t value_bytes) {
    const bool shuffles_in_memory = chosen.api == sub_group_api::none && chosen.size > 1;
    return group_size / chosen.size * value_bytes + 4 * (shuffles_in_memory ? group_size : 1);
}

/// Returns a bound on the same for each work-item, whatever the group size.
inline std::size_t scan_bytes_each(const target& target, std::size_t value_bytes, std::size_t logical_width) {
    const bool has_lanes = sub_groups_for(target, power_of_two_within(target.max_group_size), logical_width).size > 1;
    return has_lanes && value_bytes <= 16 ? 8 : 4 + value_bytes;
}

/// Writes what kernels/group/look_back.cl asks for.
KILN_DETAIL_COLD inline void describe_look_back(source& code, const target& target, std::size_t word_bytes) {
    code.define("SHARED_WORD_BYTES", word_bytes);
    code.define("COMPUTE_UNITS", target.device.compute_units);
}

}  // namespace kiln::detail
