// The host's side of kernels/port/team.cl.
#pragma once

#include <kiln/detail/attributes.hpp>
#include <kiln/detail/runtime/recipe.hpp>

#include <cstddef>

namespace kiln::detail {

/// Teams are the device's sub-groups, unless it has none or the work-groups are too small for one.
inline sub_group_support teams_for(const target& goal) {
    const sub_group_support& offered = goal.device.sub_groups;
    if (goal.may_use_sub_groups && offered.api != sub_group_api::none && offered.size <= goal.max_group_size)
        return offered;
    return {sub_group_api::none, 16};
}

KILN_DETAIL_COLD inline void describe_teams(source& code, const target& goal) {
    const sub_group_support teams = teams_for(goal);
    code.define("SUB_GROUP_API", static_cast<std::size_t>(teams.api));
    code.define("SUB_GROUP_SIZE", teams.size);
    goal.protect_barriers(code);
    code.uses_sub_groups = teams.api != sub_group_api::none;
    if (teams.api == sub_group_api::khronos) code.standard = teams.standard;
}

}  // namespace kiln::detail
