// Stable merge sort of a plain buffer by a traced comparator.
// Scratch: a copy of the data, and an index for each tile. None for an input of one tile on a GPU.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/codegen/function_writer.hpp>
#include <kiln/detail/kernels/merge/cpu.hpp>
#include <kiln/detail/kernels/merge/gpu.hpp>
#include <kiln/detail/runtime/call.hpp>

#include <algorithm>
#include <cstddef>
#include <utility>

namespace kiln::detail {

/// Larger elements are sorted through their indices.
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
    if (shape.group_size < 2) goal.lacks("work-groups of more than one, which sorting on a GPU needs");
    return shape;
}

struct merge_sort_recipe {
    static constexpr const char* name = "sort_merge";

    const trace& less;  // its parameters tell the item's size, so that needs no variant
    std::size_t item_bytes;

    graph_list graphs() const { return {&less}; }

    tile_shape describe(source& code, const target& goal) const {
        function_writer(code, less).write("less");
        code.alias("item_t", raw_type(item_bytes));
        if (goal.device.kind == device_kind::cpu) {
            code.define("FIRST_RUN", 4);
            code.include(kernels::merge_cpu);
            return {1, 1};
        }
        code.include(kernels::merge_gpu);
        return gpu_shape(goal);
    }

    tile_shape gpu_shape(const target& goal) const {
        return fit_merge_tile(goal, goal.tuned.merge_tile, item_bytes, 0);
    }
};

/// The two sides between which the passes go, such that the last ends in the data.
struct merge_sides {
    position sorted, spare;

    merge_sides(position data, position scratch, std::size_t runs) : sorted(data), spare(scratch) {
        for (std::size_t length = 1; length < runs; length *= 2) flip();
    }

    void flip() { std::swap(sorted, spare); }
};

inline void merge_sort_on_gpu(call& run, program& built, const merge_sort_recipe& recipe, position data,
                              std::size_t count) {
    const std::size_t tiles = divide_up(count, built.shape.size());
    merge_sides sides(data, {run.scratch(tiles == 1 ? 0 : count * recipe.item_bytes), 0}, tiles);
    cl_mem cuts = run.scratch(tiles == 1 ? 0 : (tiles + 1) * built.index_bytes);

    run.launch(built, "sort_tiles", tiles, recipe.less, data, sides.sorted, index{count}, cuts);
    for (std::size_t run_tiles = 1; run_tiles < tiles; run_tiles *= 2, sides.flip()) {
        run.launch(built, "find_cuts", divide_up(tiles, built.shape.group_size - 1), recipe.less, sides.sorted,
                   index{count}, index{run_tiles}, cuts);
        run.launch(built, "merge_tiles", tiles, recipe.less, sides.sorted, sides.spare, index{count}, index{run_tiles},
                   cuts);
    }
}

inline void merge_sort_on_cpu(call& run, program& built, const merge_sort_recipe& recipe, position data,
                              std::size_t count) {
    const std::size_t chunk_size =
        std::max(divide_up(count, run.device().compute_units), run.tuned().cpu_merge_least_chunk);
    const std::size_t chunks = divide_up(count, chunk_size);
    merge_sides sides(data, {run.scratch(count * recipe.item_bytes), 0}, chunks);

    run.launch(built, "sort_chunks", chunks, recipe.less, data, sides.sorted, sides.spare, index{count},
               index{chunk_size});
    for (std::size_t run_chunks = 1; run_chunks < chunks; run_chunks *= 2, sides.flip()) {
        run.launch(built, "merge_chunks", chunks, recipe.less, sides.sorted, sides.spare, index{count},
                   index{chunk_size}, index{run_chunks});
    }
}

/// `less` takes two raw items and returns a byte.
inline void merge_sort(call& run, const trace& less, const device_memory& data, std::size_t count) {
    if (count < 2) return;
    const merge_sort_recipe recipe{less, data.element_bytes};
    program& built = run.prepare(recipe, data.offset + count);
    const auto sort = run.device().kind == device_kind::cpu ? merge_sort_on_cpu : merge_sort_on_gpu;
    sort(run, built, recipe, position_of(data), count);
}

}  // namespace kiln::detail
