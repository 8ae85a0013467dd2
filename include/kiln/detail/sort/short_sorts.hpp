// The GPU's radix sorts for short inputs, whose time is mostly that of their launches. They take one or two.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/kernels/sort.hpp>
#include <kiln/detail/sort/radix_format.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>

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
    if (job.count.most > few_tiles_limit(tuned, recipe.fit(call.target_for(job.largest_index())))) return false;
    program& built = job.prepare(call, recipe);
    if (job.count.most > few_tiles_limit(tuned, built.shape)) return false;  // The build had to shrink the group.

    const bool is_one_tile = job.count.most <= built.shape.size();
    const auto tile_size =
        static_cast<cl_uint>(is_one_tile ? job.count.most : merged_tile_size(tuned, built.shape, job.count.most));
    if (!is_one_tile || word_count(job.value_bytes) > 1) job.borrow_spare(call);
    call.launch(built, "sort_tiles", divide_up(job.count.most, tile_size), job, tile_size);
    if (!is_one_tile)
        call.launch(built, "merge_tiles", divide_up(job.count.most, built.shape.group_size), job, tile_size);
    return true;
}

struct splitters_recipe : radix_format {
    static constexpr const char* name = "sort_splitters";

    bool is_wide = false, may_give_up = false;

    recipe_key key() const { return radix_format::key().with(is_wide, may_give_up); }

    tile_shape fit(const target& target) const {
        const auto& tuned = target.tuning.get<gpu_sort_tuning>();
        return fit_tile(target, is_wide ? tuned.wide_splitter_tile : tuned.splitter_tile, 0);
    }

    tile_shape describe(source& code, const target& target) const {
        const tile_shape shape = fit(target);
        describe_tile(code, target, shape, 4);
        code.define("MAY_GIVE_UP", may_give_up ? 1 : 0);
        // A multiprocessor must hold two groups.
        target.limit_registers(
            code, (std::min)(target.tuning.get<gpu_sort_tuning>().split_registers, 32768 / shape.group_size),
            shape.group_size);
        code.include(kernels::sort_splitters);
        return shape;
    }
};

/// Each tile and the sample need a work-item, and each bucket a few keys of a sample that fits one tile.
inline std::size_t splitters_limit(const gpu_sort_tuning& tuned, tile_shape shape) {
    return (std::min)(
        {tuned.most_splitter_keys, (shape.group_size - 1) * shape.size(), shape.size() * shape.size() / 8});
}

inline bool fits_splitters(const gpu_sort_tuning& tuned, const radix_job& job, tile_shape shape) {
    return job.count.most <= splitters_limit(tuned, shape);
}

/// Returns nothing if the input is too large. The built program may have smaller work-groups, and must fit too.
inline std::optional<splitters_recipe> choose_splitters(const device_call& call, const gpu_sort_tuning& tuned,
                                                        const radix_job& job, bool may_give_up) {
    if (word_count(job.value_bytes) > 1 || job.count.most > tuned.most_splitter_keys) return std::nullopt;
    // Wide work-groups finish a tile sooner, and can look after more tiles, but fewer of them run at once.
    const target planned = call.target_for(job.largest_index());
    const splitters_recipe narrow{job, false, may_give_up};
    const splitters_recipe wide{job, true, may_give_up};
    const bool fills_device = job.count.most > call.device().compute_units * wide.fit(planned).size() * 3 / 4;
    if (fills_device && fits_splitters(tuned, job, narrow.fit(planned))) return narrow;
    if (fills_device && may_give_up) return std::nullopt;  // Long keys are then sorted faster from the top.
    return fits_splitters(tuned, job, wide.fit(planned)) ? std::optional(wide) : std::nullopt;
}

/// Sorts an input of middling size in two launches. Scratch is a copy of the data, and one more tile.
class splitter_sort {
public:
    splitter_sort(device_call& call, radix_job& job, const splitters_recipe& recipe, program& built)
        : may_give_up(recipe.may_give_up), call_(call), job_(job), built_(built) {
        job.borrow_spare(call);
        sample_keys_ = call.scratch(built_.shape.size() * job.sort_key.bytes);
        sample_values_ = call.scratch(built_.shape.size() * job.value_bytes);
        verdict_ = call.scratch(may_give_up ? sizeof(cl_uint) : 0);
    }

    /// Nothing clears the verdict. If it holds the seed by chance, the fallback sorts, which is just as right.
    void enqueue(fallback_hook enqueue_fallback) const {
        const fallback_request given_up{verdict_, next_seed() + 1};
        const auto tile_size = static_cast<cl_uint>(built_.shape.size());
        const std::size_t buckets = divide_up(2 * job_.count.most, tile_size);
        const std::size_t samples = call_.tuning().get<gpu_sort_tuning>().samples_per_bucket * buckets;
        const auto sample_size = static_cast<cl_uint>(std::min<std::size_t>(tile_size, samples));
        const auto launch = [&](const char* kernel, std::size_t groups) {
            call_.launch(built_, kernel, groups, job_, sample_keys_, sample_values_, sample_size, tile_size, given_up);
        };
        launch("sort_tiles_and_sample", divide_up(job_.count.most, tile_size) + 1);
        enqueue_fallback(given_up);
        launch("sort_between_splitters", buckets);
    }

    const bool may_give_up;

private:
    device_call& call_;
    const radix_job& job_;
    program& built_;
    cl_mem sample_keys_, sample_values_, verdict_;
};

}  // namespace kiln::detail
