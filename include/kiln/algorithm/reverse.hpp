// kiln::reverse and kiln::reverse_copy, for elements of any trivially copyable type.
//
// Cost: one launch, which reads and writes each element once. No scratch. Plain buffers of one type move 16 bytes at a
// time, in the way that the variant says; other ranges move an element at a time, and reverse_copy converts numbers.
// Host ranges stay on the host, unless the caller says otherwise.
// Throws kiln::invalid_argument for a bad range, or if the output of reverse_copy overlaps its input.
#pragma once

#include <kiln/detail/algorithm/checked_call.hpp>
#include <kiln/detail/algorithm/reverse_ranges.hpp>
#include <kiln/reverse_variant.hpp>

namespace kiln {

/// Reverses [first, last) in place.
template <class Iterator>
void reverse(Iterator first, Iterator last, reverse_variant variant, detail::optional_queue queue = {}) {
    if constexpr (detail::are_on_host<Iterator>) {
        detail::reverse_host_range(first, last, queue);
    } else {
        detail::checked_call the("reverse", queue);
        const auto data = the.writes("range", first, last);
        detail::reverse_range(the.run, variant, data.range, data.count);
    }
}

template <class Iterator>
void reverse(Iterator first, Iterator last, detail::optional_queue queue = {}) {
    kiln::reverse(first, last, reverse_variant::automatic, queue);
}

/// Writes [first, last) in reverse order from `result` on, and returns the end of what it wrote.
template <class Input, class Output>
Output reverse_copy(Input first, Input last, Output result, reverse_variant variant,
                    detail::optional_queue queue = {}) {
    if constexpr (detail::are_on_host<Input, Output>) {
        return detail::reverse_copy_host_range(first, last, result, variant, queue);
    } else {
        detail::checked_call the("reverse_copy", queue);
        const auto input = the.reads("input range", first, last);
        const auto output = the.writes("output range", result, input.count);
        detail::reverse_copy_range(the.run, variant, input.range, output.range, input.count);
        return detail::advanced(result, input.count);
    }
}

template <class Input, class Output>
Output reverse_copy(Input first, Input last, Output result, detail::optional_queue queue = {}) {
    return kiln::reverse_copy(first, last, result, reverse_variant::automatic, queue);
}

}  // namespace kiln
