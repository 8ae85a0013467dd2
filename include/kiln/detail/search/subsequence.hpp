// Looks for a pattern, or for a run of matches. Each result is a position, or the size of the range if there is none.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/range/any_range.hpp>
#include <kiln/detail/runtime/call.hpp>

#include <cstddef>
#include <cstdint>

namespace kiln::detail {

struct pattern_job {
    item_count text_size;
    std::size_t pattern_size;  // The pattern is not empty, and no longer than the text can be.
    function_ref<symbol(const index_expr& in_text, const index_expr& in_pattern)> are_equal;
    bool wants_last;
};

/// Each place in the text is compared with the pattern until they differ, or until a better place is known.
void find_pattern(device_call& call, const pattern_job& job, const any_range& result);

/// Finds the first `length` matches in a row, which must be at least one. This is one reduction, whatever the length.
void find_run(device_call& call, const item_count& count, load_hook matches, std::size_t length,
              const any_range& result);

}  // namespace kiln::detail

#ifndef KILN_SEPARATE_COMPILATION
#include <kiln/detail/search/subsequence.ipp>
#endif
