// The primitives are measured on words, which are uint32 or uint64. Where a result's length depends on the data, the
// last array takes it, and what lies beyond it is not checked.
#pragma once

#include "harness/problem.hpp"

#include <cstdint>
#include <stdexcept>

#ifdef __CUDACC__
#define KILN_PERF_ANYWHERE __host__ __device__
#else
#define KILN_PERF_ANYWHERE
#endif

namespace perf {

/// Calls `visit` with a zero of the type of a word.
template <class Visitor>
auto with_word_type(element_type type, Visitor visit) {
    if (type == element_type::uint32) return visit(std::uint32_t{});
    if (type == element_type::uint64) return visit(std::uint64_t{});
    throw std::invalid_argument("this algorithm takes uint32 or uint64");
}

inline constexpr std::uint32_t fill_value = 0x12345678;
inline constexpr int pipeline_rounds = 1000;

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

/// Gives one of a few thousand keys, which use all 32 bits.
struct hashed_cell {
    template <class T>
    KILN_PERF_ANYWHERE auto operator()(const T& x) const {
        return x % 4099U * 2654435761U;
    }
};

/// The arrays are the input, and the output of triple_and_add_one.
problem transform_problem(const workload& load);

/// The one array is to be set to fill_value.
problem fill_problem(const workload& load);

/// The arrays are the input and its sum.
problem reduce_problem(const workload& load);

/// The arrays are the input, room for its least element, and the first index of that.
problem min_element_problem(const workload& load);

/// The arrays are the input and the number of its odd elements.
problem count_if_problem(const workload& load);

/// The arrays are the input and its inclusive sums.
problem inclusive_scan_problem(const workload& load);

/// The arrays are the input and its exclusive sums.
problem scan_problem(const workload& load);

/// The arrays are the input, its odd elements, which are a random half, and their number.
problem copy_if_problem(const workload& load);

/// The arrays are the keys, made unique in place, and their number. One key in four begins a run.
problem unique_problem(const workload& load);

/// The arrays are keys as for unique_problem, values, the output keys, the output sums, and their number.
problem reduce_by_key_problem(const workload& load);

/// The arrays are keys as for unique_problem, values, and the inclusive sums within each run.
problem scan_by_key_problem(const workload& load);

/// Each of pipeline_rounds turns the input into cells by hashed_cell, scans those, selects the odd ones, sorts these
/// with as many of the sums, and adds up the sums of each. The arrays are the input, the cells, the sums, the
/// selection, and the three outputs of reduce_by_key_problem.
problem pipeline_problem(const workload& load);

/// The arrays are two sorted inputs, between which the elements are split at random, and the output.
problem merge_problem(const workload& load);

}  // namespace perf
