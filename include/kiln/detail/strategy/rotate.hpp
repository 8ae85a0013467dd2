// Rotation in place, by three reversals. It needs no scratch, which is why the ways for little memory use it.
#pragma once

#include <kiln/detail/attributes.hpp>
#include <kiln/detail/range/any_range.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/strategy/for_each_index.hpp>

#include <cstddef>
#include <cstdint>

namespace kiln::detail {

/// The `left` elements from `first` on change places with the `right` that follow them.
KILN_DETAIL_COLD inline void rotate(call& run, const any_range& range, std::size_t first, std::size_t left,
                                    std::size_t right) {
    if (range.bytes == 0 || left == 0 || right == 0) return;
    const auto reverse = [&](std::uint64_t start, std::size_t size) {
        for_each_index(run, size / 2,
                       [&](const index_expr& i) { swap_elements(range, start + i, range, start + size - 1 - i); });
    };
    reverse(first, left);
    reverse(first + left, right);
    reverse(first, left + right);
}

}  // namespace kiln::detail
