// The primitives are measured on uint32. Where a result's length depends on the data, the last array takes it,
// and what lies beyond it is not checked.
#pragma once

#include "harness/problem.hpp"

#include <cstdint>

#ifdef __CUDACC__
#define KILN_PERF_ANYWHERE __host__ __device__
#else
#define KILN_PERF_ANYWHERE
#endif

namespace perf {

using word = std::uint32_t;

inline constexpr word fill_value = 0x12345678;

struct triple_and_add_one {
    template <class T>
    KILN_PERF_ANYWHERE auto operator()(const T& x) const {
        return x * 3U + 1U;
    }
};

struct is_odd {
    template <class T>
    KILN_PERF_ANYWHERE auto operator()(const T& x) const {
        return (x & 1U) != 0U;
    }
};

/// The arrays are the input, and the output of triple_and_add_one.
problem transform_problem(const workload& load);

/// The one array is to be set to fill_value.
problem fill_problem(const workload& load);

/// The arrays are the input and its sum.
problem reduce_problem(const workload& load);

/// The arrays are the input and its exclusive sums.
problem scan_problem(const workload& load);

/// The arrays are the input, its odd elements, which are a random half, and their number.
problem copy_if_problem(const workload& load);

/// The arrays are the keys, made unique in place, and their number. One key in four begins a run.
problem unique_problem(const workload& load);

/// The arrays are keys as for unique_problem, values, the output keys, the output sums, and their number.
problem reduce_by_key_problem(const workload& load);

/// The arrays are two sorted inputs, between which the elements are split at random, and the output.
problem merge_problem(const workload& load);

}  // namespace perf
