// Fits the tiles of the GPU radix sorts into a device's local memory.
#pragma once

#include <kiln/detail/runtime/recipe.hpp>
#include <kiln/detail/strategy/radix/job.hpp>

#include <algorithm>
#include <cstddef>

namespace kiln::detail {

inline constexpr std::size_t team_size = 16;  // as in kernels/port/team.cl

/// The largest tile up to `wish` whose items, of `item_bytes` each, fit beside the counters of kernels/group/rank.cl.
inline tile_shape fit_ranked_tile(const target& goal, tile_shape wish, std::size_t item_bytes) {
    const bool sums_in_registers = goal.device.kind == device_kind::nvidia;
    const std::size_t bytes_per_team = radix * 4 + (sums_in_registers ? 1 : team_size + 1) * goal.index_bytes;
    const std::size_t fixed_bytes = radix * goal.index_bytes + 64;  // displacements, a ticket and padding

    // The counters take no more than two thirds, or too few items would be left to be worth them.
    std::size_t teams = goal.group_size(wish.group_size) / team_size;
    while (teams > 0 && fixed_bytes + teams * bytes_per_team > goal.device.local_bytes * 2 / 3) teams /= 2;
    if (teams == 0) goal.lacks("work-groups of 16 with 4 KiB of local memory, which sorting on a GPU needs");

    const std::size_t group_size = teams * team_size;
    const std::size_t room = goal.device.local_bytes - fixed_bytes - teams * bytes_per_team;
    if (room < item_bytes * group_size) goal.lacks("the local memory to sort elements of this size");
    return {group_size, std::min(wish.items_per_thread, room / item_bytes / group_size)};
}

/// The shape for kernels/sort/tile.cl, which stages keys and then values, or their routes, in the same memory.
inline tile_shape fit_pass_tile(const target& goal, const radix_format& format) {
    const std::size_t staged_value = format.value_words() > 1 ? 4 : format.value_bytes;
    return fit_ranked_tile(goal, format.value_words() == 0 ? goal.tuned.sort_keys : goal.tuned.sort_pairs,
                           std::max(format.key.bytes, staged_value));
}

}  // namespace kiln::detail
