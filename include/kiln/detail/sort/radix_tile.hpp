// Fits the tiles of the GPU radix sorts into a device's local memory.
#pragma once

#include <kiln/detail/runtime/recipe.hpp>
#include <kiln/detail/sort/tuning.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace kiln::detail {

inline constexpr std::size_t radix = 256;

/// Kernels use the device's own sub-groups, unless it has none or its work-groups are too small for one. They then make
/// do with 16 work-items and local memory.
inline sub_group_support sub_groups_for(const target& target) {
    const sub_group_support& offered = target.device.sub_groups;
    if (target.may_use_sub_groups && offered.api != sub_group_api::none && offered.size <= target.max_group_size)
        return offered;
    return {sub_group_api::none, 16};
}

/// Writes what kernels/port/sub_group.cl asks for.
KILN_DETAIL_COLD inline void describe_sub_groups(source& code, const target& target) {
    const sub_group_support chosen = sub_groups_for(target);
    code.define("SUB_GROUP_API", static_cast<std::size_t>(chosen.api));
    code.define("SUB_GROUP_SIZE", chosen.size);
    target.protect_barriers(code);
    code.uses_sub_groups = chosen.api != sub_group_api::none;
    if (chosen.api == sub_group_api::khronos) code.standard = chosen.standard;
}

/// Returns the largest tile up to `wish` whose items fit beside the counters of kernels/group/rank.cl.
KILN_DETAIL_NOINLINE inline tile_shape fit_ranked_tile(const target& target, tile_shape wish, std::size_t item_bytes) {
    const sub_group_support chosen = sub_groups_for(target);
    const bool sums_in_registers = chosen.api != sub_group_api::none;
    const std::size_t bytes_each = radix * 4 + (sums_in_registers ? 1 : chosen.size + 1) * target.index_bytes;
    const std::size_t fixed_bytes = radix * target.index_bytes + 64;  // They hold displacements, a ticket and flags.

    // The counters take no more than two thirds, or too few items would be left to be worth them.
    std::size_t sub_groups = target.group_size((std::max)(wish.group_size, chosen.size)) / chosen.size;
    while (sub_groups > 0 && fixed_bytes + sub_groups * bytes_each > target.device.local_bytes * 2 / 3) sub_groups /= 2;
    if (sub_groups == 0) target.lacks("work-groups of 16 with 4 KiB of local memory, which sorting on a GPU needs");

    const std::size_t group_size = sub_groups * chosen.size;
    const std::size_t room = target.device.local_bytes - fixed_bytes - sub_groups * bytes_each;
    if (room < item_bytes * group_size) target.lacks("the local memory to sort elements of this size");
    return {group_size, (std::min)(wish.items_per_thread, room / item_bytes / group_size)};
}

/// Returns the shape for kernels/sort/tile.cl, which stages keys and then values, or their targets, in the same memory.
inline tile_shape fit_pass_tile(const target& target, std::size_t key_bytes, std::size_t value_bytes) {
    const auto& tuned = target.tuning.get<gpu_sort_tuning>();
    if (value_bytes == 0) return fit_ranked_tile(target, tuned.keys_tile, key_bytes);
    const std::size_t staged_value = word_count(value_bytes) == 1 ? std::max<std::size_t>(value_bytes, 4) : 4;
    return fit_ranked_tile(target, tuned.pairs_tile, (std::max)(key_bytes, staged_value));
}

/// Returns the shape for kernels/sort/few_tiles.cl, which keeps a 16-bit origin with each item.
inline tile_shape fit_single_tile(const target& target, std::size_t key_bytes, std::size_t value_bytes) {
    const std::size_t item_bytes = (std::max)(key_bytes, value_bytes == 0 ? 0 : word_bytes(value_bytes));
    return fit_ranked_tile(target, target.tuning.get<gpu_sort_tuning>().single_tile,
                           item_bytes + sizeof(std::uint16_t));
}

/// Returns the smallest power of two that leaves few enough tiles, or failing that the largest that fits.
inline std::size_t merged_tile_size(const gpu_sort_tuning& tuned, tile_shape shape, std::size_t count) {
    std::size_t size = 1;
    while (2 * size <= shape.size() && (size < shape.group_size || size * tuned.merged_tiles < count)) size *= 2;
    return size;
}

/// The merge's work for each key grows with the number of tiles, so only inputs up to this size are sorted that way.
inline std::size_t few_tiles_limit(const gpu_sort_tuning& tuned, tile_shape shape) {
    return (std::max)(shape.size(), tuned.most_merged_tiles * merged_tile_size(tuned, shape, SIZE_MAX));
}

}  // namespace kiln::detail
