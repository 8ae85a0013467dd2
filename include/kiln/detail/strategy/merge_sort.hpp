// Stable merge sort of a plain buffer by a traced comparator.
// Scratch: a copy of the data, and an index for each tile. None for an input of one tile on a GPU.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/kernels/sort.hpp>
#include <kiln/detail/kernels/sort.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/strategy/merge_tile.hpp>

#include <algorithm>
#include <cstddef>
#include <utility>

namespace kiln::detail {

struct merge_sort_recipe {
    static constexpr const char* name = "sort_merge";

    const trace& less;  // its parameters tell the item's size, so that needs no variant
    std::size_t item_bytes;

    graph_list graphs() const { return {&less}; }

    tile_shape describe(source& code, const target& goal) const {
        return describe_merges(code, goal, less, item_bytes, kernels::sort_merge_cpu, kernels::sort_merge_gpu);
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
