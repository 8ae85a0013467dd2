// The plan of the radix sort for CPUs, whose kernels are in kernels/sort/cpu.cl.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/kernels/sort.hpp>
#include <kiln/detail/sort/cpu_tuning.hpp>
#include <kiln/detail/sort/radix_format.hpp>

#include <algorithm>
#include <cstddef>

namespace kiln::detail {

inline constexpr std::size_t cpu_digit_bits = 11;  // The counters of such a digit fit in the first-level cache.

struct cpu_radix_recipe : radix_format {
    static constexpr const char* name = "sort_cpu";

    tile_shape describe(source& code, const target& target) const {
        const auto& tuned = target.tuning.get<cpu_sort_tuning>();
        describe_columns(code, 1);
        code.define("CACHED_ITEMS", tuned.cached_bytes / item_bytes());
        code.define("MAX_DIGIT_BITS", cpu_digit_bits);
        code.define("MAX_BUCKET_BITS", tuned.max_bucket_bits);
        code.include(kernels::sort_cpu);
        return {1, 1};
    }
};

/// There are enough bits for buckets of the size aimed for, and for a few buckets a core. Smaller buckets are worth
/// their cost if that saves each of them a third pass.
inline cl_uint cpu_bucket_bits(const cpu_sort_tuning& tuned, const radix_job& job, std::size_t threads) {
    std::size_t wanted = (std::max)(job.count.most * job.item_bytes() / tuned.bucket_bytes, 4 * threads);
    const std::size_t key_bits = 8 * job.sort_key.used_digits;
    if (key_bits > 2 * cpu_digit_bits && key_bits - 2 * cpu_digit_bits <= tuned.max_bucket_bits) {
        const std::size_t for_two_passes = std::size_t{1} << (key_bits - 2 * cpu_digit_bits);
        if (job.count.most / for_two_passes >= std::size_t{1} << cpu_digit_bits)
            wanted = (std::max)(wanted, for_two_passes);
    }
    cl_uint bits = 2;
    while (bits < tuned.max_bucket_bits && (std::size_t{1} << bits) < wanted) ++bits;
    return bits;
}

/// All threads split the keys into buckets that fit a cache, and then each sorts whole buckets. Scratch is a copy of
/// the data, up to a sixteenth more, and a counter for each thread and bucket.
inline void sort_on_cpu(device_call& call, radix_job& job) {
    const auto& tuned = call.tuning().get<cpu_sort_tuning>();
    program& built = job.prepare(call, cpu_radix_recipe{job});
    job.borrow_spare(call);
    if (job.count.most <= tuned.serial_items) return call.launch(built, "sort_alone", 1, job);

    const std::size_t bytes = job.count.most * job.item_bytes();
    const std::size_t threads =
        (std::min)(call.device().compute_units, divide_up(4 * job.count.most, tuned.serial_items));
    const cl_uint bucket_bits = cpu_bucket_bits(tuned, job, threads);
    const std::size_t buckets = std::size_t{1} << bucket_bits;
    // Only the kernels learn whether a round after the first is needed, so those are launched where that costs little.
    const bool is_long = threads > 1 && job.count.most / threads > tuned.rounds_items;
    const cl_uint rounds = is_long ? static_cast<cl_uint>(job.sort_key.digits) : 1;
    // Each thread's workspace is whole cache lines.
    const auto workspace_bytes =
        static_cast<cl_uint>((std::min)(bytes / 16 / threads, tuned.workspace_bytes) / 64 * 64);

    cl_mem workspaces = call.scratch(threads * workspace_bytes);
    cl_mem counts = call.scratch(threads * buckets * built.index_bytes);
    // The work list of kernels/sort/cpu.cl takes four indices, and each segment in it three.
    cl_mem work = call.scratch((4 + 3 * (buckets / 2 + rounds * buckets)) * built.index_bytes);
    cl_mem varying = call.scratch(threads * buckets / 4 * bits_bytes(job.sort_key.digits));

    const std::size_t most_crowded = (std::min)(4 * threads, buckets / 4);
    for (cl_uint round = 0; round < rounds; ++round) {
        const columns& from = round % 2 == 0 ? job.data : job.spare;
        const columns& to = round % 2 == 0 ? job.spare : job.data;
        const auto launch = [&](const char* kernel, const auto&... rest) {
            call.launch(built, kernel, threads, job.sort_key.bits, from, job.count, bucket_bits, round, work, varying,
                        counts, rest...);
        };
        launch("survey");
        launch("count_buckets");
        launch("fill_buckets", to, index{round + 1 == rounds ? job.count.most : job.count.most / most_crowded},
               workspaces, workspace_bytes);
    }
    call.launch(built, "sort_buckets", threads, job, bucket_bits, work, workspaces, workspace_bytes);
}

}  // namespace kiln::detail
