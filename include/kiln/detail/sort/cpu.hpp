// The plan of the radix sort for CPUs. All threads split the keys into buckets that fit a cache, and then each sorts
// whole buckets. A short sort's program lacks the split, and that for a few items is smaller still.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/kernels/sort.hpp>
#include <kiln/detail/sort/cpu_tuning.hpp>
#include <kiln/detail/sort/radix_format.hpp>

#include <algorithm>
#include <cstddef>

namespace kiln::detail {

struct cpu_few_recipe : radix_format {
    static constexpr const char* name = "sort_cpu_few";

    tile_shape describe(source& code, const target& target) const {
        describe_columns(code, 1);
        code.define("FEW_ITEMS", target.tuning.get<cpu_sort_tuning>().few_items);
        code.include(kernels::sort_cpu_few);
        return {1, 1};
    }
};

/// The table of kernels/sort/cpu_cells.cl. As a kernel's argument, it is its local memory.
struct cell_table {
    static constexpr std::size_t rows = 32;  // There is one more for the cells' sizes.
    std::size_t row_length;

    /// A row is an odd number of cache lines, which spreads a column over the cache's sets.
    cell_table(const device_profile& device, const cpu_sort_tuning& tuned) {
        const std::size_t lines = (std::min)(device.local_bytes, tuned.cell_bytes) / (rows + 1) / 64;
        row_length = ((std::max<std::size_t>(lines, 1) - 1) | 1) * 64 / sizeof(cl_uint);
    }

    void for_each_argument(argument_setter& set) const {
        set(raw_argument{nullptr, (rows + 1) * row_length * sizeof(cl_uint)});
    }
};

struct cpu_radix_recipe : radix_format {
    static constexpr const char* name = "sort_cpu";

    bool has_split;

    recipe_key key() const { return radix_format::key().with(has_split); }

    tile_shape describe(source& code, const target& target) const {
        const auto& tuned = target.tuning.get<cpu_sort_tuning>();
        describe_columns(code, 1);
        code.define("KEY_IS_NUMBER", sort_key.kind == key_kind::derived ? 0 : 1);
        code.define("CACHED_ITEMS", tuned.cached_bytes / item_bytes());
        code.define("MAX_BUCKET_BITS", tuned.max_bucket_bits);
        code.define("MAX_DIGIT_BITS", 12);  // The counters of two such digits fit in the first-level cache.
        code.define("FEW_ITEMS", 32);       // Up to this size, comparing all pairs is faster than counting.
        code.define("CELL_ROWS", cell_table::rows);
        code.define("ROW_LENGTH", cell_table(target.device, tuned).row_length);
        code.define("KEY_IS_TAG", !has_origins() && sort_key.kind == key_kind::integer && sort_key.bytes <= 4 ? 1 : 0);
        code.include(kernels::sort_cpu_segment);
        if (has_split) code.include(kernels::sort_cpu_split);
        return {1, 1};
    }
};

/// There are enough bits for a few buckets a core, and for buckets of the size aimed for. A split slows down beyond 256
/// buckets, so from there on their number and their size grow alike.
inline cl_uint cpu_bucket_bits(const cpu_sort_tuning& tuned, std::size_t bytes, std::size_t threads) {
    const auto is_enough = [&](std::size_t buckets) {
        return buckets >= 4 * threads && buckets * divide_up(buckets, 256) >= bytes / tuned.bucket_bytes;
    };
    cl_uint bits = 2;
    while (bits < tuned.max_bucket_bits && !is_enough(std::size_t{1} << bits)) ++bits;
    return bits;
}

/// Scratch is a copy of the data.
inline void sort_in_one_thread(device_call& call, const cpu_sort_tuning& tuned, radix_job& job) {
    const bool is_few = job.count.most <= tuned.few_items;
    program& built = is_few ? job.prepare(call, cpu_few_recipe{job}) : job.prepare(call, cpu_radix_recipe{job, false});
    job.borrow_spare(call);
    if (is_few) return call.launch(built, "sort_few_items", 1, job);
    call.launch(built, "sort_buckets", 1, job, cl_uint{0}, cl_mem{}, cl_mem{}, cl_uint{0},
                cell_table(call.device(), tuned));
}

/// Scratch is a copy of the data, up to a sixteenth more, and a counter for each thread and bucket.
inline void sort_on_cpu(device_call& call, radix_job& job) {
    const auto& tuned = call.tuning().get<cpu_sort_tuning>();
    if (job.count.most <= tuned.serial_items) return sort_in_one_thread(call, tuned, job);
    program& built = job.prepare(call, cpu_radix_recipe{job, true});
    job.borrow_spare(call);

    const std::size_t bytes = job.count.most * job.item_bytes();
    const std::size_t threads =
        (std::min)(call.device().compute_units, divide_up(4 * job.count.most, tuned.serial_items));
    const cl_uint bucket_bits = cpu_bucket_bits(tuned, bytes, threads);
    const std::size_t buckets = std::size_t{1} << bucket_bits;
    // Only the kernels learn whether a round after the first is needed, so those are launched where that costs little.
    const bool is_long = threads > 1 && job.count.most / threads > tuned.rounds_items;
    const cl_uint rounds = is_long ? static_cast<cl_uint>(1 + job.sort_key.used_digits / 2) : 1;
    // Each thread's workspace is whole cache lines.
    const auto workspace_bytes =
        static_cast<cl_uint>((std::min)(bytes / 16 / threads, tuned.workspace_bytes) / 64 * 64);

    cl_mem workspaces = call.scratch(threads * workspace_bytes);
    cl_mem counts = call.scratch(threads * buckets * built.index_bytes);
    // The list of kernels/sort/cpu_work_list.cl takes four indices, and each segment in it three.
    cl_mem work = call.scratch((4 + 3 * (buckets / 2 + rounds * buckets)) * built.index_bytes);

    const std::size_t most_crowded = (std::min)(4 * threads, buckets / 4);
    for (cl_uint round = 0; round < rounds; ++round) {
        const columns& from = round % 2 == 0 ? job.data : job.spare;
        const columns& to = round % 2 == 0 ? job.spare : job.data;
        const auto launch = [&](const char* kernel, const auto&... rest) {
            call.launch(built, kernel, threads, job.sort_key.bits, from, job.count, bucket_bits, round, work, counts,
                        rest...);
        };
        launch("count_buckets");
        launch("fill_buckets", to, index{round + 1 == rounds ? job.count.most : job.count.most / most_crowded},
               workspaces, workspace_bytes);
    }
    call.launch(built, "sort_buckets", threads, job, bucket_bits, work, workspaces, workspace_bytes,
                cell_table(call.device(), tuned));
}

}  // namespace kiln::detail
