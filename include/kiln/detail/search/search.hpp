// The search engine makes a binary search in one sorted range for each of many items, in one launch and no scratch.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/range/any_range.hpp>
#include <kiln/detail/runtime/call.hpp>

#include <cstddef>

namespace kiln::detail {

enum class bound { lower, upper };

struct search_job {
    const any_range& sorted;
    item_count sorted_size;
    const any_range& items;
    item_count count;
    bound wanted;
    binary_hook less;  // It takes an element and an item for the lower bound, and the other way round for the upper.

    /// Whether the item's bound lies beyond the element at this index.
    symbol lies_beyond(symbol item, const index_expr& at) const;
};

/// Calls store(i, the bound of item i), with the bound as a 64-bit number.
void run_search(device_call& call, const search_job& job, store_hook store);

}  // namespace kiln::detail

#ifndef KILN_SEPARATE_COMPILATION
#include <kiln/detail/search/search.ipp>
#endif
