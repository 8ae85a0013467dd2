// The problems of the histograms, segments, sets and ranks. They are on words, as those of the primitives are.
#pragma once

#include "harness/problem.hpp"

#include <algorithm>
#include <cstddef>

namespace perf {

inline std::size_t top_count(const workload& load) { return std::min<std::size_t>(load.size, 1000); }

/// The arrays are the keys of the distribution modulo the number of bins, and the count of each bin.
problem histogram_problem(const workload& load);

/// The arrays are the input, the offsets, and the sum of each segment.
problem segmented_reduce_problem(const workload& load);

/// The arrays are keys as for unique_problem, the key and the length of each run, and the number of runs.
problem run_length_encode_problem(const workload& load);

/// The arrays are two sorted inputs of half the size, their intersection, and its length. Each input rises in random
/// steps of 0 to 3.
problem set_intersection_problem(const workload& load);

/// The arrays are the keys, and the indices that sort them stably.
problem argsort_problem(const workload& load);

/// The arrays are the keys, and the top_count() least of them in their order.
problem top_k_problem(const workload& load);

/// The one array holds the keys, which are to be split around their median.
problem nth_element_problem(const workload& load);

}  // namespace perf
