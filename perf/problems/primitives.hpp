// The problems of the primitives, all on uint32. Where a result's length depends on the data, the last array takes it,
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

/// Arrays: input; output, for triple_and_add_one.
problem transform_problem(const workload& load);

/// Arrays: elements, to be set to fill_value.
problem fill_problem(const workload& load);

/// Arrays: input; the sum.
problem reduce_problem(const workload& load);

/// Arrays: input; output, for the exclusive sums.
problem scan_problem(const workload& load);

/// Arrays: input; output, for those that are odd, a random half; length.
problem copy_if_problem(const workload& load);

/// Arrays: keys, made unique in place; length. Each key begins a run with a chance of a quarter.
problem unique_problem(const workload& load);

/// Arrays: keys, as above; values; output keys; output sums; length.
problem reduce_by_key_problem(const workload& load);

/// Arrays: two sorted inputs, between which a coin has shared out the elements; output.
problem merge_problem(const workload& load);

}  // namespace perf
