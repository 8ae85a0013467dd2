// The GPU's radix sorts for short inputs, whose time is mostly that of their launches. They take one or two.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/kernels/sort.hpp>
#include <kiln/detail/sort/radix_format.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace kiln::detail {

struct few_tiles_recipe : radix_format {
    static constexpr const char* name = "sort_few_tiles";

    tile_shape fit(const target& target) const {
        return fit_tile(target, target.tuning.get<gpu_sort_tuning>().single_tile, 0);
    }

    tile_shape describe(source& code, const target& target) const {
        const tile_shape shape = fit(target);
        describe_tile(code, target, shape, 4);
        code.include(kernels::sort_few_tiles);
        return shape;
    }
};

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

/// Sorts a small input on a GPU, or returns false if it is too large. One tile takes one launch, and no scratch unless
/// its values have several words. A few take two launches, and a copy of the data.
inline bool try_sort_few_tiles(device_call& call, const gpu_sort_tuning& tuned, radix_job& job) {
    const few_tiles_recipe recipe{job};
    if (job.count > few_tiles_limit(tuned, recipe.fit(call.target_for(job.largest_index())))) return false;
    program& built = call.prepare(recipe, job.largest_index());
    if (job.count > few_tiles_limit(tuned, built.shape)) return false;  // The build had to shrink the group.

    const bool is_one_tile = job.count <= built.shape.size();
    const auto tile_size =
        static_cast<cl_uint>(is_one_tile ? job.count : merged_tile_size(tuned, built.shape, job.count));
    if (!is_one_tile || word_count(job.value_bytes) > 1) job.borrow_spare(call);
    call.launch(built, "sort_tiles", divide_up(job.count, tile_size), job, tile_size);
    if (!is_one_tile) call.launch(built, "merge_tiles", divide_up(job.count, built.shape.group_size), job, tile_size);
    return true;
}

struct splitters_recipe : radix_format {
    static constexpr const char* name = "sort_splitters";

    bool is_wide = false;

    recipe_key key() const {
        recipe_key result = radix_format::key();
        result.add(is_wide ? 1U : 0U);
        return result;
    }

    tile_shape fit(const target& target) const {
        const auto& tuned = target.tuning.get<gpu_sort_tuning>();
        return fit_tile(target, is_wide ? tuned.wide_splitter_tile : tuned.splitter_tile, 0);
    }

    tile_shape describe(source& code, const target& target) const {
        const tile_shape shape = fit(target);
        describe_tile(code, target, shape, 4);
        // A multiprocessor must hold two groups.
        target.limit_registers(
            code, (std::min)(target.tuning.get<gpu_sort_tuning>().split_registers, 32768 / shape.group_size),
            shape.group_size);
        code.include(kernels::sort_splitters);
        return shape;
    }
};

/// Each tile needs a work-item, and each bucket a few keys of a sample that fits one tile.
inline std::size_t splitters_limit(const gpu_sort_tuning& tuned, tile_shape shape) {
    return (std::min)({tuned.most_splitter_keys, shape.group_size * shape.size(), shape.size() * shape.size() / 8});
}

/// Sorts an input of middling size in two launches, or returns false if it is too large. Scratch is a copy of the data,
/// and one more tile.
inline bool try_sort_by_splitters(device_call& call, const gpu_sort_tuning& tuned, radix_job& job) {
    if (word_count(job.value_bytes) > 1 || job.count > tuned.most_splitter_keys) return false;
    // Wide work-groups finish a tile sooner, and can look after more tiles, but fewer of them run at once.
    const target planned = call.target_for(job.largest_index());
    const splitters_recipe narrow{job, false};
    const splitters_recipe wide{job, true};
    const bool fills_device = job.count > call.device().compute_units * wide.fit(planned).size() * 3 / 4;
    const auto& recipe = fills_device && job.count <= splitters_limit(tuned, narrow.fit(planned)) ? narrow : wide;
    if (job.count > splitters_limit(tuned, recipe.fit(planned))) return false;
    program& built = call.prepare(recipe, job.largest_index());
    if (job.count > splitters_limit(tuned, built.shape)) return false;

    const auto tile_size = static_cast<cl_uint>(built.shape.size());
    const std::size_t buckets = divide_up(2 * job.count, tile_size);  // Few of them then overflow.
    const auto sample_size = static_cast<cl_uint>(std::min<std::size_t>(tile_size, 64 * buckets));
    job.borrow_spare(call);
    cl_mem sample_keys = call.scratch(tile_size * job.sort_key.bytes);
    cl_mem sample_values = call.scratch(tile_size * job.value_bytes);
    call.launch(built, "sort_tiles_and_sample", divide_up(job.count, tile_size) + 1, job, sample_keys, sample_values,
                sample_size, tile_size, next_seed());
    call.launch(built, "sort_between_splitters", buckets, job, sample_keys, sample_values, sample_size, tile_size);
    return true;
}

}  // namespace kiln::detail
