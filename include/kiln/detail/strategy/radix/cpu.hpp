// Radix sort for CPU devices: shared passes into cache-sized buckets, then a thread for each bucket.
// Scratch: a copy of the data, up to a sixteenth more, and a counter for each thread and bucket.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/kernels/sort.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/strategy/radix/job.hpp>

#include <algorithm>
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

/// Each thread's, for kernels/sort/cpu_desk.cl. Whole cache lines, and all together at most a sixteenth of the data.
inline cl_uint choose_desk_bytes(const call& run, const radix_job& job, std::size_t threads) {
    const std::size_t affordable = job.count * (job.format.key.bytes + job.format.value_bytes) / 16 / threads;
    return static_cast<cl_uint>(std::min(affordable, run.tuned().cpu_sort_desk_bytes) / 64 * 64);
}

inline void sort_on_cpu(call& run, const radix_job& job) {
    program& built = run.prepare(cpu_radix_recipe{job.format}, job.largest_index());
    const columns copy = job.borrow_copy(run);
    const index count{job.count};
    if (job.count <= run.tuned().cpu_sort_alone_items) {
        run.launch(built, "sort_alone", 1, job.with_spare(copy));
        return;
    }

    const std::size_t threads =
        std::min(run.device().compute_units, divide_up(4 * job.count, run.tuned().cpu_sort_alone_items));
    const cl_uint bucket_bits = choose_bucket_bits(run, job, threads);
    const std::size_t buckets = std::size_t{1} << bucket_bits;
    const cl_uint rounds = count_rounds(run, job, threads);
    const cl_uint desk_bytes = choose_desk_bytes(run, job, threads);
    cl_mem desks = run.scratch(threads * desk_bytes);
    cl_mem counts = run.scratch(threads * buckets * built.index_bytes);
    // The agenda of kernels/sort/cpu.cl takes four indices, and each segment in its lists three.
    cl_mem work = run.scratch((4 + 3 * (buckets / 2 + rounds * buckets)) * built.index_bytes);
    cl_mem varying = run.scratch(threads * buckets / 4 * bits_bytes(job.format.key.digits));

    const std::size_t most_crowded = std::min(4 * threads, buckets / 4);
    for (cl_uint round = 0; round < rounds; ++round) {
        const columns& from = round % 2 == 0 ? job.data : copy;
        const columns& to = round % 2 == 0 ? copy : job.data;
        const index crowded_items{round + 1 == rounds ? job.count : job.count / most_crowded};
        run.launch(built, "survey", threads, job.format.key.bits, from, count, bucket_bits, round, work, varying,
                   counts);
        run.launch(built, "count_buckets", threads, job.format.key.bits, from, count, bucket_bits, round, work, varying,
                   counts);
        run.launch(built, "fill_buckets", threads, job.format.key.bits, from, count, bucket_bits, round, work, varying,
                   counts, to, crowded_items, desks, desk_bytes);
    }
    run.launch(built, "sort_buckets", threads, job.with_spare(copy), bucket_bits, work, desks, desk_bytes);
}

}  // namespace kiln::detail
