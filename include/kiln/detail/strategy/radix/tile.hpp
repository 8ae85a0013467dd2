// Fits the tiles of the GPU radix sorts into a device's local memory.
#pragma once

#include <kiln/detail/runtime/recipe.hpp>
#include <kiln/detail/strategy/radix/job.hpp>
#include <kiln/detail/strategy/teams.hpp>

#include <algorithm>
#include <cstddef>

namespace kiln::detail {

/// The largest tile up to `wish` whose items, of `item_bytes` each, fit beside the counters of kernels/group/rank.cl.
inline tile_shape fit_ranked_tile(const target& goal, tile_shape wish, std::size_t item_bytes) {
    const std::size_t team_size = teams_for(goal).size;
    const bool sums_in_registers = teams_for(goal).api != sub_group_api::none;
    const std::size_t bytes_per_team = radix * 4 + (sums_in_registers ? 1 : team_size + 1) * goal.index_bytes;
    const std::size_t fixed_bytes = radix * goal.index_bytes + 64;  // displacements, a ticket, flags and padding

    // The counters take no more than two thirds, or too few items would be left to be worth them.
    std::size_t teams = goal.group_size(std::max(wish.group_size, team_size)) / team_size;
    while (teams > 0 && fixed_bytes + teams * bytes_per_team > goal.device.local_bytes * 2 / 3) teams /= 2;
    if (teams == 0) goal.lacks("work-groups of 16 with 4 KiB of local memory, which sorting on a GPU needs");

    const std::size_t group_size = teams * team_size;
    const std::size_t room = goal.device.local_bytes - fixed_bytes - teams * bytes_per_team;
    if (room < item_bytes * group_size) goal.lacks("the local memory to sort elements of this size");
    return {group_size, std::min(wish.items_per_thread, room / item_bytes / group_size)};
}

/// The shape for kernels/sort/tile.cl, which stages keys and then values, or their routes, in the same memory.
inline tile_shape fit_pass_tile(const target& goal, const radix_format& format) {
    const std::size_t staged_value =
        std::max<std::size_t>(format.value_words() == 1 ? format.value_bytes : 0, format.value_words() == 0 ? 0 : 4);
    return fit_ranked_tile(goal, format.value_words() == 0 ? goal.tuned.sort_keys : goal.tuned.sort_pairs,
                           std::max(format.key.bytes, staged_value));
}

/// What kernels/sort/tile.cl asks for.
KILN_DETAIL_COLD inline tile_shape describe_pass_tile(source& code, const target& goal, const radix_format& format) {
    format.describe_columns(code);
    describe_teams(code, goal);
    // Checking longer keys costs more than their exact ranks.
    const bool may_hurry = format.value_bytes == 0 && format.key.kind != key_kind::derived && format.key.bytes <= 4;
    code.define("RANK_BY_ATOMICS", may_hurry ? goal.tuned.sort_ranks_hastily : 0);
    code.define("KEY_IS_WORD", word_bytes(format.key.bytes) == format.key.bytes && format.key.bytes <= 8 ? 1 : 0);
    goal.limit_registers(code,
                         format.value_bytes == 0 ? goal.tuned.sort_keys_registers : goal.tuned.sort_pairs_registers);
    code.define("KEY_IS_FLOAT", format.key.kind == key_kind::floating ? 1 : 0);
    return fit_pass_tile(goal, format);
}

}  // namespace kiln::detail
