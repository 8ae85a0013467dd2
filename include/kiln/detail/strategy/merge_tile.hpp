// The host's side of kernels/merge/tile.cl and chunk.cl.
#pragma once

#include <kiln/detail/language/function_writer.hpp>
#include <kiln/detail/runtime/recipe.hpp>

#include <algorithm>
#include <cstddef>

namespace kiln::detail {

/// Larger elements would leave a tile too few.
inline constexpr std::size_t max_merge_item_bytes = 32;

/// The shape for kernels/merge/tile.cl, leaving each work-item `other_bytes` of local memory. The wish is for 4-byte
/// items.
inline tile_shape fit_merge_tile(const target& goal, tile_shape wish, std::size_t item_bytes, std::size_t other_bytes) {
    tile_shape shape{goal.group_size(wish.group_size),
                     wish.items_per_thread * 4 / std::max<std::size_t>(item_bytes, 4) | 1};
    const auto fits = [&] {
        return (shape.size() + shape.items_per_thread + 1) * item_bytes + (4 + other_bytes) * shape.group_size + 32 <=
               goal.device.local_bytes;
    };
    while (!fits() && shape.items_per_thread > 1) shape.items_per_thread -= 2;
    while (!fits() && shape.group_size > 1) shape.group_size /= 2;
    if (shape.group_size < 2) goal.lacks("work-groups of more than one, which merging on a GPU needs");
    return shape;
}

inline tile_shape describe_merges(source& code, const target& goal, const trace& less, std::size_t item_bytes,
                                  const kernel_file& for_cpu, const kernel_file& for_gpu) {
    function_writer(code, less).write("less");
    code.alias("item_t", raw_type(item_bytes));
    if (goal.device.kind == device_kind::cpu) {
        code.define("FIRST_RUN", 4);
        code.include(for_cpu);
        return {1, 1};
    }
    code.include(for_gpu);
    return fit_merge_tile(goal, goal.tuned.merge_tile, item_bytes, 0);
}

}  // namespace kiln::detail
