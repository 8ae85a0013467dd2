// The merge engine makes a stable merge of two sorted ranges.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/range/any_range.hpp>
#include <kiln/detail/runtime/call.hpp>

#include <cstddef>

namespace kiln::detail {

struct merge_input {
    const any_range& elements;
    item_count count;         // Only that of `a` may be limited.
    const any_range& output;  // This is the one output, as it takes this input's elements.
};

struct merge_job {
    merge_input a, b;
    binary_hook less;  // It takes an element of `b`, and then one of `a`.
};

/// Merges elements of one type by merge path. Scratch is a copy of each range that is not plain, and on a GPU an index
/// for each tile. Large elements, or too little memory, go by search instead.
void run_merge(device_call& call, const merge_job& job);

/// Sends each element to the sum of its index and its bound in the other range. This needs no scratch, and the two
/// ranges may differ in type.
void merge_by_search(device_call& call, const merge_job& job);

}  // namespace kiln::detail

#ifndef KILN_SEPARATE_COMPILATION
#include <kiln/detail/merge/merge.ipp>
#endif
