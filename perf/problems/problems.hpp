// The problem that each algorithm is measured on. Making one and checking a result take linear time.
#pragma once

#include "harness/problem.hpp"

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace perf {

using sort_value = std::uint32_t;
using segment_offset = std::int32_t;

/// Arrays: source, destination. Both start at offset 0, as a copy stands for the best that the memory can do.
problem copy_problem(const workload& load);

/// Arrays: elements, reversed in place.
problem reverse_problem(const workload& load);

/// Arrays: elements, to be set to 0, 1, 2, ...
problem sequence_problem(const workload& load);

/// Arrays: keys, sorted in place.
problem sort_problem(const workload& load);

/// Arrays: keys, values of type sort_value. Sorted in place, and stably.
problem sort_by_key_problem(const workload& load);

/// Arrays: keys, sorted in place within each segment; m + 1 offsets of type segment_offset.
problem segmented_sort_problem(const workload& load);

/// Arrays: keys, values, offsets.
problem segmented_sort_by_key_problem(const workload& load);

/// Arrays: coordinates, uniform in a cube; balls, as kiln::ball.
problem miniball_problem(const workload& load);

struct algorithm {
    std::string_view name;
    problem (*make_problem)(const workload&);

    /// Throughput is in bytes if this is not 0, and in items otherwise.
    std::size_t transfers_per_element;
    std::string_view items;
};

/// Throws std::invalid_argument for an unknown name.
const algorithm& find_algorithm(std::string_view name);

}  // namespace perf
