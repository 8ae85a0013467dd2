// kiln::reverse and kiln::reverse_copy, for elements of any trivially copyable type.
//
// Cost: one launch, which reads and writes each element once. No scratch. Plain buffers of one type move 16 bytes at a
// time, in the way that the variant says; other ranges move an element at a time, and reverse_copy converts numbers.
// Host ranges stay on the host, unless the caller says otherwise.
// Throws kiln::invalid_argument for a bad range, or if the output of reverse_copy overlaps its input.
#pragma once

#include <kiln/detail/reverse/reverse.hpp>
#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/detail/runtime/containers.hpp>
#include <kiln/reverse_variant.hpp>

namespace kiln {

/// Reverses [first, last) in place.
template <class Iterator>
void reverse(Iterator first, Iterator last, reverse_variant variant, const execution& where = {}) {
    if constexpr (detail::are_on_host<Iterator>) {
        detail::reverse_host_range(first, last, where);
    } else {
        detail::checked_call call("reverse", where);
        const auto data = call.writes("range", first, last);
        detail::run_reverse(call, variant, detail::erase_range(data.range), call.limited(data.count));
    }
}

template <class Iterator>
void reverse(Iterator first, Iterator last, const execution& where = {}) {
    kiln::reverse(first, last, reverse_variant::automatic, where);
}

/// Writes [first, last) in reverse order from `result` on, and returns the end of what it wrote.
template <class Input, class Output, detail::unless_container<Input> = 0>
Output reverse_copy(Input first, Input last, Output result, reverse_variant variant, const execution& where = {}) {
    if constexpr (detail::are_on_host<Input, Output>) {
        return detail::reverse_copy_host_range(first, last, result, variant, where);
    } else {
        detail::checked_call call("reverse_copy", where);
        const auto input = call.reads("input range", first, last);
        const detail::item_count count = call.limited(input.count, result);
        const auto output = call.writes("output range", result, count.most);
        detail::run_reverse_copy(call, variant, detail::erase_input(input.range),
                                 detail::erase_output<detail::element_of<Input>>(output.range), count);
        return detail::advanced(result, count.most);
    }
}

template <class Input, class Output, detail::unless_container<Input> = 0>
Output reverse_copy(Input first, Input last, Output result, const execution& where = {}) {
    return kiln::reverse_copy(first, last, result, reverse_variant::automatic, where);
}

KILN_DETAIL_TAKES_CONTAINERS(reverse, "[]")
KILN_DETAIL_TAKES_CONTAINERS(reverse_copy, "[]n")

}  // namespace kiln
