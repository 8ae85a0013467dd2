// Radix sort for CPU devices: shared passes into cache-sized buckets, then a thread for each bucket.
// Scratch: a copy of the data, up to a sixteenth more, and a few KiB for each thread.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/kernels/sort/cpu.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/strategy/radix/job.hpp>

#include <algorithm>
#include <cstddef>

namespace kiln::detail {

struct cpu_radix_recipe : radix_format {
    static constexpr const char* name = "sort_cpu";

    /// How many items wait for each bucket in kernels/sort/cpu_stage.cl: a power of two, and a few cache lines' worth.
    std::size_t stage_items() const {
        std::size_t items = 32;
        while (items > 1 && items * (key.bytes + value_bytes) > 256) items /= 2;
        return items;
    }

    tile_shape describe(source& code, const target& goal) const {
        describe_columns(code);
        code.define("CACHED_ITEMS", goal.tuned.cpu_sort_cached_bytes / (key.bytes + value_bytes));
        code.define("MAX_BUCKET_BITS", goal.tuned.cpu_sort_max_bucket_bits);
        code.define("STAGE_ITEMS", stage_items());
        code.include(kernels::sort_cpu);
        return {1, 1};
    }
};

/// Enough bits for buckets of the size aimed for, and for a few buckets a core.
inline cl_uint choose_bucket_bits(const call& run, const radix_job& job, std::size_t threads) {
    const std::size_t bytes = job.count * (job.format.key.bytes + job.format.value_bytes);
    const std::size_t wanted = std::max(bytes / run.tuned().cpu_sort_bucket_bytes, 4 * threads);
    cl_uint bits = 2;
    while (bits < run.tuned().cpu_sort_max_bucket_bits && (std::size_t{1} << bits) < wanted) ++bits;
    return bits;
}

/// Only the kernels learn whether a round after the first is needed, so those are launched just where that costs
/// little.
inline cl_uint count_rounds(const call& run, const radix_job& job, std::size_t threads) {
    const bool is_long = threads > 1 && job.count / threads > run.tuned().cpu_sort_rounds_items;
    return is_long ? static_cast<cl_uint>(job.format.key.digits) : 1;
}

/// None for an input so small that they would add much to the scratch. It is in cache, and has no need of them.
inline columns borrow_stages(call& run, const radix_job& job, std::size_t stages) {
    const std::size_t items = cpu_radix_recipe{job.format}.stage_items();
    if (items == 1 || job.count < 16 * stages * items) return {};
    return radix_job{job.format, {}, stages * items}.borrow_copy(run);
}

inline void sort_on_cpu(call& run, const radix_job& job) {
    program& built = run.prepare(cpu_radix_recipe{job.format}, job.largest_index());
    const columns copy = job.borrow_copy(run);
    const index count{job.count};
    if (job.count <= run.tuned().cpu_sort_alone_items) {
        run.launch(built, "sort_alone", 1, job.data, copy, count);
        return;
    }

    const std::size_t threads =
        std::min(run.device().compute_units, divide_up(4 * job.count, run.tuned().cpu_sort_alone_items));
    const cl_uint bucket_bits = choose_bucket_bits(run, job, threads);
    const std::size_t max_buckets = std::size_t{1} << run.tuned().cpu_sort_max_bucket_bits;
    const cl_uint rounds = count_rounds(run, job, threads);
    const columns stages = borrow_stages(run, job, threads * max_buckets);
    // The agenda and the thread_reports of kernels/sort/cpu.cl, where a segment takes three indices.
    cl_mem work = run.scratch((max_buckets / 2 + 2 + (std::size_t{rounds} << bucket_bits)) * 3 * built.index_bytes);
    cl_mem reports = run.scratch(threads * max_buckets * (sizeof(cl_ulong) / 4 + built.index_bytes));

    const std::size_t most_crowded = std::min(4 * threads, (std::size_t{1} << bucket_bits) / 4);
    for (cl_uint round = 0; round < rounds; ++round) {
        const columns& from = round % 2 == 0 ? job.data : copy;
        const columns& to = round % 2 == 0 ? copy : job.data;
        const index crowded_items{round + 1 == rounds ? job.count : job.count / most_crowded};
        run.launch(built, "survey", threads, from, count, bucket_bits, round, reports, work);
        run.launch(built, "count_buckets", threads, from, count, bucket_bits, round, reports, work);
        run.launch(built, "fill_buckets", threads, from, count, bucket_bits, round, reports, work, to, stages,
                   crowded_items);
    }
    run.launch(built, "sort_buckets", threads, job.data, copy, work);
}

}  // namespace kiln::detail
