// Radix sort of an input that fits one work-group: one launch, and no scratch.
#pragma once

#include <kiln/detail/kernels/sort/single_tile.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/strategy/radix/job.hpp>
#include <kiln/detail/strategy/radix/tile.hpp>

#include <algorithm>
#include <cstdint>

namespace kiln::detail {

struct single_tile_recipe : radix_format {
    static constexpr const char* name = "sort_single_tile";

    tile_shape shape(const target& goal) const {
        const std::size_t item_bytes = std::max(key.bytes, value_word_bytes()) + 2 * sizeof(std::uint16_t);
        return fit_ranked_tile(goal, goal.tuned.sort_single_tile, item_bytes);
    }

    tile_shape describe(source& code, const target& goal) const {
        describe_columns(code);
        code.include(kernels::sort_single_tile);
        return shape(goal);
    }
};

/// Does nothing and returns false if the input is larger than a tile.
inline bool try_sort_single_tile(call& run, const radix_job& job) {
    const single_tile_recipe recipe{job.format};
    if (job.count > recipe.shape(run.target_for(job.largest_index())).size()) return false;
    program& built = run.prepare(recipe, job.largest_index());
    if (job.count > built.shape.size()) return false;  // the build had to shrink the group
    run.launch(built, "sort_tile", 1, job.data, static_cast<cl_uint>(job.count));
    return true;
}

}  // namespace kiln::detail
