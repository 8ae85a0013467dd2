// Segmented sort for GPUs, straight on any range.
// Scratch: the lists of segments, and a copy of the data if there is more than a tile of it.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/language/function_writer.hpp>
#include <kiln/detail/kernels/segmented_sort.hpp>
#include <kiln/detail/range/any_range.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/strategy/hooks.hpp>
#include <kiln/detail/strategy/merge_tile.hpp>
#include <kiln/error.hpp>

#include <algorithm>
#include <cstddef>
#include <limits>

namespace kiln::detail {

inline std::size_t size_classes(tile_shape shape) {
    std::size_t classes = 1;
    while ((std::size_t{1} << classes) <= shape.group_size) ++classes;
    return classes;
}

/// Its group size is a power of two.
inline tile_shape fit_segment_tile(const target& goal, std::size_t item_bytes) {
    tile_shape wish = goal.tuned.segment_tile;
    wish.group_size = power_of_two_within(goal.group_size(wish.group_size));
    return fit_merge_tile(goal, wish, item_bytes, 2 * goal.index_bytes);
}

struct gpu_segmented_recipe {
    static constexpr const char* name = "sort_segments_gpu";

    const trace& less;
    const trace& offsets;
    const trace& load;
    const trace& store;
    std::size_t item_bytes;

    graph_list graphs() const { return {&less, &offsets, &load, &store}; }

    tile_shape describe(source& code, const target& goal) const {
        function_writer(code, less).write("less");
        function_writer(code, offsets).write("offsets");
        function_writer(code, load).write("load");
        function_writer(code, store).write("store");
        code.alias("item_t", raw_type(item_bytes));
        const tile_shape shape = fit_segment_tile(goal, item_bytes);
        code.define("CLASSES", size_classes(shape));
        code.include(kernels::segmented_sort_gpu);
        return shape;
    }
};

/// PLAN_PARAMETERS in kernels/segmented_sort/plan.cl, which also explains the sizes.
struct segment_plan {
    std::size_t segments, count, long_capacity, short_capacity = 0;
    cl_mem header, short_segments, long_tiles;

    segment_plan(call& run, const program& built, std::size_t segment_count, std::size_t item_count)
        : segments(segment_count), count(item_count), long_capacity(2 * (count / built.shape.size()) + 1) {
        const std::size_t classes = size_classes(built.shape);
        for (std::size_t size_class = 0; size_class < classes; ++size_class) {
            const std::size_t least_size = size_class == 0 ? 2 : built.shape.items_per_thread << (size_class - 1);
            short_capacity += std::min(segments, count / least_size);
        }
        // Longer lists than the header can count are refused, so that the call sorts fewer segments at a time.
        const std::size_t entry_bytes = 2 * built.index_bytes, most_entries = std::numeric_limits<cl_uint>::max();
        if (const std::size_t entries = std::max(short_capacity, long_capacity); entries > most_entries) {
            throw out_of_memory(entries * entry_bytes, most_entries * entry_bytes);
        }
        short_segments = run.scratch(short_capacity * entry_bytes);
        long_tiles = run.scratch(long_capacity * 5 * built.index_bytes);
        header = run.scratch((classes + 4) * sizeof(cl_uint));
    }

    void for_each_argument(argument_setter& set) const {
        set(header);
        set(short_segments);
        set(long_tiles);
        set(index{segments});
        set(index{count});
    }
};

inline void sort_segments_on_gpu(call& run, const trace& less, const any_range& items, std::size_t count,
                                 const trace& offsets, std::size_t segments) {
    const trace load = trace_load([&](const index_expr& i) { return items.load(i); }, items.bytes);
    const trace store = trace_store([&](const index_expr& i, symbol item) { items.store(i, item); }, items.bytes);
    program& built =
        run.prepare(gpu_segmented_recipe{less, offsets, load, store, items.bytes}, std::max(count, segments + 1));
    const std::size_t group_size = built.shape.group_size;
    const std::size_t tiles = divide_up(count, built.shape.size());
    cl_mem spare = run.scratch(tiles == 1 ? 0 : count * items.bytes);
    const segment_plan plan(run, built, segments, count);
    const std::size_t groups = std::min(plan.long_capacity + size_classes(built.shape),
                                        run.device().compute_units * run.tuned().segment_groups_per_unit);

    run.launch(built, "clear_plan", 1, plan.header);
    run.launch(built, "make_plan", divide_up(segments, group_size), plan, offsets);
    run.launch(built, "sort_batches", groups, plan, less, load, store, spare);
    for (std::size_t run_tiles = 1; run_tiles < tiles; run_tiles *= 2) {
        run.launch(built, "find_cuts", divide_up(2 * plan.long_capacity, group_size), plan, less, load, store, spare,
                   index{run_tiles});
        run.launch(built, "merge_tiles", groups, plan, less, load, store, spare, index{run_tiles});
    }
}

}  // namespace kiln::detail
