/// \file
/// The reversal of a range, in place or into another.
#pragma once

#include <kiln/detail/reverse/reverse.hpp>
#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/detail/runtime/containers.hpp>
#include <kiln/reverse_variant.hpp>

namespace kiln {

/// Reverses a range in place. The elements are of any trivially copyable type.
///
///     kiln::vector<int> v{1, 2, 3};
///     kiln::reverse(v);
///     assert((v.to_host() == std::vector{3, 2, 1}));
///
/// \cost It takes one launch, which reads and writes each element once, and no scratch. Plain buffers move 16 bytes at
/// a time, in the way that the kiln::reverse_variant says, and other ranges an element at a time.
/// \shared_errors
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

/// \overload
template <class Iterator>
void reverse(Iterator first, Iterator last, const execution& where = {}) {
    kiln::reverse(first, last, reverse_variant::automatic, where);
}

/// Copies a range in reverse order. Numbers are converted to the output's type.
///
///     kiln::vector<int> v{1, 2, 3}, out(3);
///     kiln::reverse_copy(v, out);
///     assert((out.to_host() == std::vector{3, 2, 1}));
///
/// \return The end of the output.
/// \cost It costs what kiln::reverse does. Ranges of two types move an element at a time.
/// \shared_errors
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

/// \overload
template <class Input, class Output, detail::unless_container<Input> = 0>
Output reverse_copy(Input first, Input last, Output result, const execution& where = {}) {
    return kiln::reverse_copy(first, last, result, reverse_variant::automatic, where);
}

KILN_DETAIL_TAKES_CONTAINERS(reverse, "[]")
KILN_DETAIL_TAKES_CONTAINERS(reverse_copy, "[]n")

}  // namespace kiln
