// Radix sort of a small input on a GPU. One tile takes one launch and no scratch. A few take two, and a copy of the
// data.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/kernels/sort.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/strategy/radix/job.hpp>
#include <kiln/detail/strategy/radix/tile.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace kiln::detail {

struct few_tiles_recipe : radix_format {
    static constexpr const char* name = "sort_few_tiles";

    tile_shape shape(const target& goal) const {
        const std::size_t item_bytes = std::max(key.bytes, value_word_bytes()) + sizeof(std::uint16_t);
        return fit_ranked_tile(goal, goal.tuned.sort_single_tile, item_bytes);
    }

    tile_shape describe(source& code, const target& goal) const {
        describe_columns(code);
        describe_teams(code, goal);
        code.define("RANK_BY_ATOMICS", goal.tuned.sort_ranks_hastily);
        code.include(kernels::sort_few_tiles);
        return shape(goal);
    }
};

/// The smallest power of two that leaves few enough tiles, or failing that the largest that fits.
inline std::size_t merged_tile_size(const tuning& tuned, tile_shape shape, std::size_t count) {
    std::size_t size = 1;
    while (2 * size <= shape.size() && (size < shape.group_size || size * tuned.sort_merged_tiles < count)) size *= 2;
    return size;
}

/// The merge's work for each key grows with the number of tiles.
inline std::size_t few_tiles_limit(const tuning& tuned, tile_shape shape) {
    return std::max(shape.size(), tuned.sort_most_merged_tiles * merged_tile_size(tuned, shape, SIZE_MAX));
}

/// Does nothing and returns false if the input is too large.
inline bool try_sort_few_tiles(call& run, const radix_job& job) {
    const few_tiles_recipe recipe{job.format};
    if (job.count > few_tiles_limit(run.tuned(), recipe.shape(run.target_for(job.largest_index())))) return false;
    program& built = run.prepare(recipe, job.largest_index());
    if (job.count > few_tiles_limit(run.tuned(), built.shape)) return false;  // the build had to shrink the group

    if (job.count <= built.shape.size()) {
        run.launch(built, "sort_tiles", 1, job.with_spare(job.data), static_cast<cl_uint>(job.count));
        return true;
    }
    const auto tile_size = static_cast<cl_uint>(merged_tile_size(run.tuned(), built.shape, job.count));
    const job_arguments arguments = job.with_spare(job.borrow_copy(run));
    run.launch(built, "sort_tiles", divide_up(job.count, tile_size), arguments, tile_size);
    run.launch(built, "merge_tiles", divide_up(job.count, built.shape.group_size), arguments, tile_size);
    return true;
}

}  // namespace kiln::detail
