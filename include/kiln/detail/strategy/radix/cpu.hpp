// Radix sort for CPU devices: one shared pass into cache-sized buckets, then a thread for each bucket.
// Scratch: a copy of the data, and a few KiB for each core.
#pragma once

#include <kiln/detail/kernels/sort/cpu.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/strategy/radix/job.hpp>

#include <cstddef>

namespace kiln::detail {

struct cpu_radix_recipe : radix_format {
    static constexpr const char* name = "sort_cpu";

    tile_shape describe(source& code, const target& goal) const {
        describe_columns(code);
        code.define("CACHED_ITEMS", goal.tuned.cpu_sort_cached_bytes / (key.bytes + value_bytes));
        code.define("MAX_BUCKET_BITS", goal.tuned.cpu_sort_max_bucket_bits);
        code.include(kernels::sort_cpu);
        return {1, 1};
    }
};

/// Enough bits for buckets of the size aimed for, and for a few buckets a core.
inline cl_uint choose_bucket_bits(const call& run, const radix_job& job) {
    const std::size_t bytes = job.count * (job.format.key.bytes + job.format.value_bytes);
    const std::size_t wanted = std::max(bytes / run.tuned().cpu_sort_bucket_bytes, 4 * run.device().compute_units);
    cl_uint bits = 1;
    while (bits < run.tuned().cpu_sort_max_bucket_bits && (std::size_t{1} << bits) < wanted) ++bits;
    return bits;
}

inline void sort_on_cpu(call& run, const radix_job& job) {
    program& built = run.prepare(cpu_radix_recipe{job.format}, job.largest_index());
    const columns copy = job.borrow_copy(run);
    const index count{job.count};
    if (job.count <= run.tuned().cpu_sort_alone_items) {
        run.launch(built, "sort_alone", 1, job.data, copy, count);
        return;
    }

    const std::size_t threads = run.device().compute_units;
    const cl_uint bucket_bits = choose_bucket_bits(run, job);
    // Room for a chunk_report or a bucket_list: an index for each bucket, and at most 16 bytes more.
    const std::size_t record_bytes = (built.index_bytes << run.tuned().cpu_sort_max_bucket_bits) + 16;
    cl_mem reports = run.scratch(threads * record_bytes);
    cl_mem buckets = run.scratch(record_bytes);

    run.launch(built, "survey", threads, job.data, count, reports);
    run.launch(built, "count_buckets", threads, job.data, count, bucket_bits, reports);
    run.launch(built, "fill_buckets", threads, job.data, copy, count, bucket_bits, reports, buckets);
    run.launch(built, "sort_buckets", threads, job.data, copy, buckets);
}

}  // namespace kiln::detail
