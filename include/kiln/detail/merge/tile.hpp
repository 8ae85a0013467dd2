// The constants and the prelude of kernels/merge/tile.cl and chunk.cl, which the merge sorts share.
#pragma once

#include <kiln/detail/runtime/recipe.hpp>
#include <kiln/detail/runtime/tuning.hpp>

#include <algorithm>
#include <cstddef>

namespace kiln::detail {

/// Larger elements would leave a tile too few.
inline constexpr std::size_t max_merge_item_bytes = 32;

struct merge_tuning {
    tile_shape tile{256, 17};                         // This is for 4-byte items. Larger ones get fewer.
    std::size_t short_bytes = std::size_t{32} << 20;  // A sort of no more than this takes one launch for each pass.
    tile_shape short_tile{256, 17};
    std::size_t cpu_short_items = 256;  // A sort of no more than this takes a program that is quick to build.
    std::size_t cpu_least_chunk = std::size_t{1} << 12;

    explicit merge_tuning(tuning_store& store) {
        store.read("merge_tile", tile);
        store.read("short_merge_tile", short_tile);
        store.read("cpu_merge_least_chunk", cpu_least_chunk);
    }
};

/// Returns the shape for kernels/merge/tile.cl, leaving each work-item `other_bytes` of local memory.
inline tile_shape fit_merge_tile(const target& target, tile_shape wish, std::size_t item_bytes,
                                 std::size_t other_bytes) {
    tile_shape shape{target.group_size(wish.group_size),
                     wish.items_per_thread * 4 / std::max<std::size_t>(item_bytes, 4) | 1};
    constexpr std::size_t search_bytes = 176;  // These are for the cuts of kernels/sort/merge_short.cl.
    const auto fits = [&] {
        return (shape.size() + shape.items_per_thread + 1) * item_bytes + (4 + other_bytes) * shape.group_size +
                   search_bytes <=
               target.device.local_bytes;
    };
    while (!fits() && shape.items_per_thread > 1) shape.items_per_thread -= 2;
    while (!fits() && shape.group_size > 1) shape.group_size /= 2;
    if (shape.group_size < 2) target.lacks("work-groups of more than one, which merging on a GPU needs");
    return shape;
}

inline tile_shape describe_merges(source& code, const target& target, const trace& less, std::size_t item_bytes,
                                  const kernel_file& for_cpu, const kernel_file& for_gpu, tile_shape wish) {
    write_function(code, "less", less);
    code.alias("item_t", raw_type(item_bytes));
    if (target.device.kind == device_kind::cpu) {
        code.define("FIRST_RUN", 4);
        code.include(for_cpu);
        return {1, 1};
    }
    code.include(for_gpu);
    return fit_merge_tile(target, wish, item_bytes, 0);
}

}  // namespace kiln::detail
