// The plan and the launches of kernels/sort/top_first.cl, the GPU sort for all but short inputs.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/kernels/sort.hpp>
#include <kiln/detail/sort/radix_format.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

namespace kiln::detail {

struct top_first_recipe : radix_format {
    static constexpr const char* name = "sort_top_first";

    /// The table of kernels/sort/digit_map.cl has four bytes for each cell.
    static std::size_t table_bytes(const device_profile& device) {
        return std::clamp<std::size_t>(power_of_two_within(device.local_bytes / 8), 1024, 4096);
    }

    tile_shape fit(const target& target) const {
        const auto& tuned = target.tuning.get<gpu_sort_tuning>();
        return fit_tile(target, value_bytes == 0 ? tuned.keys_tile : tuned.pairs_tile,
                        radix * target.index_bytes + table_bytes(target.device));
    }

    tile_shape describe(source& code, const target& target) const {
        const auto& tuned = target.tuning.get<gpu_sort_tuning>();
        const tile_shape shape = fit(target);
        describe_tile(code, target, shape, target.index_bytes);
        code.define("CELLS", table_bytes(target.device) / 4);
        code.define("CAN_GIVE_UP", target.device.groups_may_wait ? 1 : 0);
        code.define("JOINS_STEPS", tuned.joins_steps_on(target.device) ? 1 : 0);
        code.define("SHARED_WORD_BYTES", 4);
        target.limit_registers(code, tuned.split_registers, shape.group_size);
        code.include(kernels::sort_top_first);
        return shape;
    }
};

/// Scratch is a copy of the data, and the lists of kernels/sort/work_lists.cl, with room for the worst keys.
class top_first_sort {
public:
    top_first_sort(device_call& call, radix_job& job, bool has_fallback)
        : may_give_up(has_fallback),
          call_(call),
          job_(job),
          tuned_(call.tuning().get<gpu_sort_tuning>()),
          built_(job.prepare(call, top_first_recipe{job})),
          tiles_(divide_up(job.count.most, built_.shape.size())),
          resident_groups_(call.device().compute_units * tuned_.chunks_per_unit) {
        plan();
        job.borrow_spare(call);
        const std::size_t index_bytes = built_.index_bytes;
        const std::array<std::size_t, 8> list_bytes{
            sizeof(cl_uint) * (4 * 32 + 4),               // sizes
            2 * most_segments_ * (2 * index_bytes + 16),  // segments
            most_segments_ * 32,                          // plans
            most_tiles() * 8,                             // chunks
            most_tiles() * 32,                            // tiles
            most_tiles() * most_digits_ * index_bytes,    // counts
            divide_up(job.count.most, table_spacing_) * top_first_recipe::table_bytes(call.device()),
            // Two neighbouring buckets are longer than a tile, unless a new segment lies between them.
            2 * tiles_ * (levels_ + 1) * 2 * index_bytes};
        std::size_t end = 0;
        for (std::size_t list = 0; list < list_bytes.size(); ++list) {
            offsets_[list] = end;
            end += 8 * divide_up(list_bytes[list], 128);
        }
        lists_ = call.scratch(16 * end);
    }

    void enqueue(fallback_hook enqueue_fallback) const {
        const cl_uint seed = next_seed();
        const cl_uint own_levels = tuned_.joins_steps_on(call_.device()) ? (std::min)(usual_levels_, levels_) : levels_;
        // A level that is seldom needed only fills the device, since a work-group costs time even without work.
        const std::size_t few_groups = (std::min)(2 * tiles_, resident_groups_);
        const radix_job first_job = job_.for_first_level();
        std::size_t segments = 1;
        for (cl_uint level = 0; level < own_levels; ++level) {
            // Tiles must start in their order, for their writes to meet in the cache, so each gets a work-group.
            const std::size_t tiles = level < usual_levels_ ? tiles_ + segments : few_groups;
            const std::size_t chunks =
                level == 0 ? divide_up(tiles_, chunk_tiles_) : (std::min)(tiles, 4 * resident_groups_);
            const radix_job& job = level == 0 ? first_job : job_;
            call_.launch(built_, "count_digits", chunks, job, *this, level, may_give_up && level == 0 ? 1U : 0U, seed);
            if (level == 0) enqueue_fallback({lists_, 1});
            call_.launch(built_, "plan_split", (std::min)(segments, resident_groups_), *this, level);
            call_.launch(built_, "split_tiles", tiles, job, *this, level);
            segments = (std::min)(segments * radix, most_segments_);
        }
        if (own_levels < levels_)
            call_.launch(built_, "split_the_rest", few_groups, job_, *this, own_levels, levels_, seed);
        call_.launch(built_, "sort_buckets", tiles_ * 3 / 2 + 1, job_, *this, levels_);
    }

    /// Sets LIST_PARAMETERS.
    KILN_DETAIL_NOINLINE void for_each_argument(argument_setter& set) const {
        set(lists_);
        set(raw_argument{offsets_.data(), sizeof(offsets_)});
        for (const cl_uint limit : {most_digits_, chunk_tiles_, table_spacing_}) set(limit);
    }

    const bool may_give_up;

private:
    /// Each segment may end in a partial tile.
    std::size_t most_tiles() const { return tiles_ + most_segments_; }

    void plan() {
        // A segment is longer than a tile, and has keys of its own.
        const std::size_t key_bits = 8 * job_.sort_key.used_digits;
        most_segments_ = key_bits < 32 ? (std::min)(tiles_, std::size_t{1} << key_bits) : tiles_;

        // The counts take at most a tenth of the data's size, and the tables far less.
        const std::size_t bytes = job_.count.most * job_.item_bytes();
        while (most_digits_ > 32 && 10 * most_tiles() * most_digits_ * built_.index_bytes > bytes) most_digits_ /= 2;
        const std::size_t table_bytes = top_first_recipe::table_bytes(call_.device());
        table_spacing_ = static_cast<cl_uint>(tuned_.data_bytes_per_table_byte * table_bytes / job_.item_bytes() + 1);
        const std::size_t longest_chunk = (std::size_t{1} << 31) / built_.shape.size();  // Its counters have 32 bits.
        chunk_tiles_ = static_cast<cl_uint>((std::min)(divide_up(tiles_, resident_groups_), longest_chunk));

        // A split either shortens a segment or narrows its range of keys, by about the number of digits. The usual
        // levels do the first, for keys that are spread evenly. The others leave time to use up all other bits.
        const auto levels_for = [&](double bits) {
            return static_cast<cl_uint>(std::ceil((std::max)(bits, 1.0) / std::log2(most_digits_)));
        };
        const double tile_bits = std::log2(1.3 * static_cast<double>(tiles_));
        usual_levels_ = levels_for(tile_bits);
        levels_ = (std::min)(usual_levels_ + levels_for(static_cast<double>(key_bits) - tile_bits),
                             static_cast<cl_uint>(tuned_.most_levels));
    }

    device_call& call_;
    const radix_job& job_;
    const gpu_sort_tuning& tuned_;
    program& built_;
    std::size_t tiles_, resident_groups_, most_segments_ = 0;
    cl_uint most_digits_ = radix, chunk_tiles_ = 0, table_spacing_ = 0, usual_levels_ = 0, levels_ = 0;
    cl_mem lists_;
    std::array<cl_ulong, 8> offsets_{};
};

}  // namespace kiln::detail
