// The plan and the launches of kernels/sort/top_first.cl, the GPU sort for all but short inputs.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/kernels/sort.hpp>
#include <kiln/detail/sort/radix_format.hpp>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstddef>

namespace kiln::detail {

struct top_first_recipe : radix_format {
    static constexpr const char* name = "sort_top_first";

    /// Choosing digits takes three bytes of local memory for each cell.
    static std::size_t cells(const device_profile& device, tuning_store& tuning) {
        return std::clamp<std::size_t>(power_of_two_within(device.local_bytes / 8), 512, tuning.get<gpu_sort_tuning>().most_cells);
    }

    tile_shape fit(const target& target) const {
        const auto& tuned = target.tuning.get<gpu_sort_tuning>();
        return fit_tile(target, value_bytes == 0 ? tuned.keys_tile : tuned.pairs_tile,
                        scatter_bytes(target) + cells(target.device, target.tuning));
    }

    tile_shape describe(source& code, const target& target) const {
        const auto& tuned = target.tuning.get<gpu_sort_tuning>();
        const tile_shape shape = fit(target);
        describe_tile(code, target, shape, target.index_bytes);
        code.define("CELLS", cells(target.device, target.tuning));
        target.limit_registers(code, value_bytes == 0 ? tuned.keys_registers : tuned.pairs_registers, shape.group_size);
        code.include(kernels::sort_top_first);
        return shape;
    }
};

/// The lists of kernels/sort/work_lists.cl, with room for the worst keys. As a kernel's argument, it is LIST_PARAMETERS.
class work_lists {
public:
    work_lists(device_call& call, const program& built, const radix_job& job)
        : tiles(divide_up(job.count, built.shape.size())) {
        const auto& tuned = call.tuning().get<gpu_sort_tuning>();
        const std::size_t key_bits = 8 * job.sort_key.used_digits;
        const std::size_t index_bytes = built.index_bytes;
        // A segment is longer than a tile, and has a key of its own. Each may end in a partial tile.
        most_segments = key_bits < 32 ? (std::min)(tiles, std::size_t{1} << key_bits) : tiles;
        const std::size_t rows = tiles + most_segments;

        // The counts take at most a tenth of the data's size, and the tables a fortieth.
        const std::size_t tile_bytes = built.shape.size() * job.item_bytes();
        while (most_digits_ > tuned.least_digits && 10 * rows * most_digits_ * index_bytes > tiles * tile_bytes)
            most_digits_ /= 2;
        const std::size_t table_bytes = top_first_recipe::cells(call.device(), call.tuning());
        table_spacing_ = static_cast<cl_uint>(tuned.data_bytes_per_table_byte * table_bytes / job.item_bytes() + 1);
        const std::size_t longest_chunk = (std::size_t{1} << 31) / built.shape.size();  // Its counters have 32 bits.
        chunk_tiles_ = static_cast<cl_uint>(
            (std::min)(divide_up(tiles, call.device().compute_units * tuned.chunks_per_unit), longest_chunk));
        first_chunks = divide_up(tiles, chunk_tiles_);
        levels = (std::min)(count_levels(key_bits), tuned.most_levels);

        const std::size_t buckets = 2 * tiles * (levels + 1);  // Any other than these lies beside a new segment.
        counts_ = call.scratch(rows * most_digits_ * index_bytes);
        tables_ = call.scratch(divide_up(job.count, table_spacing_) * table_bytes);
        buckets_ = call.scratch(buckets * 2 * index_bytes);
        segments_ = call.scratch(2 * most_segments * (2 * index_bytes + 16));
        plans_ = call.scratch(most_segments * 32);
        chunks_ = call.scratch(rows * 8);
        tiles_ = call.scratch(rows * 32);
        sizes_ = call.scratch(4 * (4 * 32 + 1));
    }

    KILN_DETAIL_NOINLINE void for_each_argument(argument_setter& set) const {
        for (cl_mem list : {sizes_, segments_, plans_, chunks_, tiles_, counts_, tables_, buckets_}) set(list);
        for (const cl_uint limit : {most_digits_, chunk_tiles_, table_spacing_}) set(limit);
    }

    std::size_t tiles, most_segments, first_chunks;
    cl_uint usual_levels = 0;  // Evenly spread keys need this many.
    std::size_t levels;

private:
    /// A split either shortens a segment or narrows its range of keys, by about the number of digits. Some levels do the
    /// first for keys that are spread evenly, and the others leave time to use up all other bits.
    std::size_t count_levels(std::size_t key_bits) {
        const double digit_bits = std::log2(most_digits_);
        const double tile_bits = std::log2(1.3 * static_cast<double>(tiles));
        const auto levels_for = [&](double bits) {
            return static_cast<cl_uint>(std::ceil((std::max)(bits, 1.0) / digit_bits));
        };
        usual_levels = levels_for(tile_bits);
        return usual_levels + levels_for(static_cast<double>(key_bits) - tile_bits);
    }

    cl_mem sizes_, segments_, plans_, chunks_, tiles_, counts_, tables_, buckets_;
    cl_uint most_digits_ = radix, chunk_tiles_, table_spacing_;
};

/// Scratch is a copy of the data, and up to 15% more.
inline void sort_top_first(device_call& call, radix_job& job) {
    program& built = call.prepare(top_first_recipe{job}, job.largest_index());
    job.borrow_spare(call);
    const work_lists lists(call, built, job);
    // Each sort samples other places, so no input is unlucky every time.
    static std::atomic<cl_uint> sorts{0};
    const cl_uint seed = sorts.fetch_add(1, std::memory_order_relaxed) * 0x10001;

    // Tiles must start in their order, for their writes to meet in the cache, so each gets a work-group. A level that is
    // seldom needed only fills the device, since a work-group costs time even without work.
    const std::size_t resident = call.device().compute_units * call.tuning().get<gpu_sort_tuning>().chunks_per_unit;
    std::size_t segments = 1;
    for (cl_uint level = 0; level < lists.levels; ++level) {
        const std::size_t tiles = level < lists.usual_levels ? lists.tiles + segments : (std::min)(2 * lists.tiles, resident);
        call.launch(built, "count_digits", level == 0 ? lists.first_chunks : (std::min)(tiles, 4 * resident), job, lists, level, seed + level);
        call.launch(built, "plan_split", (std::min)(segments, resident), lists, level);
        call.launch(built, "split_tiles", tiles, job, lists, level);
        segments = (std::min)(segments * radix, lists.most_segments);
    }
    call.launch(built, "sort_buckets", 2 * lists.tiles, job, lists, static_cast<cl_uint>(lists.levels));
}

}  // namespace kiln::detail
