// Each algorithm is measured on one of these problems. Making one and checking a result take linear time.
#pragma once

#include "harness/problem.hpp"

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace perf {

using sort_value = std::uint32_t;
using segment_offset = std::int32_t;

/// The arrays are a source and a destination. Both start at offset 0, as a copy shows the memory's best speed.
problem copy_problem(const workload& load);

/// There is no array, and nothing to do.
problem empty_problem(const workload& load);

/// The one array is reversed in place.
problem reverse_problem(const workload& load);

/// The one array is to be set to 0, 1, 2, ...
problem sequence_problem(const workload& load);

/// The one array holds the keys, which are sorted in place.
problem sort_problem(const workload& load);

/// The arrays are the keys and values of type sort_value, which are sorted stably in place.
problem sort_by_key_problem(const workload& load);

/// The arrays are the keys, sorted in place within each segment, and m + 1 offsets of type segment_offset.
problem segmented_sort_problem(const workload& load);

/// The arrays are the keys, the values and the offsets.
problem segmented_sort_by_key_problem(const workload& load);

/// The arrays are the coordinates, which are uniform in a cube, and a kiln::ball for each set.
problem miniball_problem(const workload& load);

/// The arrays are the vertices of example/bvh.cpp, its overlapping pairs, and its spheres.
problem bvh_problem(const workload& load);

/// The arrays are the particles of example/step_loop.cpp, and the energy in its cells.
problem step_loop_problem(const workload& load);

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
