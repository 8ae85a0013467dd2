// The constants of the radix sort for CPUs.
#pragma once

#include <kiln/detail/runtime/tuning.hpp>

#include <cstddef>

namespace kiln::detail {

struct cpu_sort_tuning {
    std::size_t few_items = 64;                       // Up to this many are sorted by a program that is quick to build.
    std::size_t serial_items = std::size_t{1} << 16;  // One thread sorts up to this many by itself.
    /// With more items than this for each thread, the threads split a crowded bucket together.
    std::size_t rounds_items = std::size_t{1} << 19;
    std::size_t bucket_bytes = std::size_t{32} << 10;      // A split aims for this size.
    std::size_t cached_bytes = std::size_t{4} << 20;       // A larger bucket is split again.
    std::size_t workspace_bytes = std::size_t{512} << 10;  // This much scratch stays in one core's cache.
    std::size_t cell_bytes = std::size_t{2}
                             << 20;  // The table of cells takes this much local memory, if there is that much.
    std::size_t max_bucket_bits = 11;

    explicit cpu_sort_tuning(tuning_store& store) {
        store.read("cpu_sort_alone_items", serial_items);
        store.read("cpu_sort_rounds_items", rounds_items);
        store.read("cpu_sort_bucket_bytes", bucket_bytes);
        store.read("cpu_sort_cached_bytes", cached_bytes);
        store.read("cpu_sort_desk_bytes", workspace_bytes);
        store.read("cpu_sort_max_bucket_bits", max_bucket_bits);
    }
};

}  // namespace kiln::detail
