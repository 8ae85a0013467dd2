// The histogram engine adds a weight to a bin for each item. It reads each item once. A GPU takes one launch and no
// scratch, and a CPU takes two and a table for each core.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/range/any_range.hpp>
#include <kiln/detail/runtime/call.hpp>

#include <cstddef>
#include <optional>

namespace kiln::detail {

struct histogram_job {
    item_count count;
    const any_range& items;
    /// This is called once for each item. A result beyond the bins leaves the item out.
    function_ref<index_expr(const index_expr& i, symbol item)> bin;
    device_type sum;                        // It is an unsigned integer or a floating type, of 4 or 8 bytes.
    std::optional<unary_hook> weight = {};  // Without this, each item counts as 1.
};

/// Adds to what the sums already hold. A GPU adds floats in no fixed order.
void add_to_histogram(device_call& call, const histogram_job& job, const device_memory& sums, std::size_t bins);

/// Sets the sums, through scratch unless they are plain.
void run_histogram(device_call& call, const histogram_job& job, const any_range& sums, std::size_t bins);

}  // namespace kiln::detail

#ifndef KILN_SEPARATE_COMPILATION
#include <kiln/detail/histogram/histogram.ipp>
#endif
