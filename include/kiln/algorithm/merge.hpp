// kiln::merge, of two device ranges that are sorted in any order that kiln::sort takes. Among equals, those of the
// first range go first. Numbers of two types move as their common type. If an input is not sorted, the output is not
// defined, but nothing leaves its range.
//
// Cost: each element is read and written once, in up to two launches. Scratch is under 1% for plain buffers of one
// type, and a copy of each other range. Elements over 32 bytes, or too little memory, take a binary search each and no
// scratch.
// Throws kiln::invalid_argument for a bad range, or if the output overlaps an input.
#pragma once

#include <kiln/detail/range/total_type.hpp>
#include <kiln/detail/algorithm/checked_call.hpp>
#include <kiln/detail/strategy/merge.hpp>

#include <functional>

namespace kiln {

/// Returns the end of the output.
template <class First, class Second, class Output, class Order, detail::unless_queue<Order> = 0>
Output merge(First first, First last, Second second, Second second_last, Output result, Order order,
             detail::optional_queue queue = {}) {
    using element = detail::common_element_t<detail::element_of<First>, detail::element_of<Second>>;
    detail::checked_call the("merge", queue);
    const auto a = the.reads("first range", first, last);
    const auto b = the.reads("second range", second, second_last);
    const auto output = the.writes("output range", result, a.count + b.count);
    detail::run_merge(the.run,
                      {detail::erase_input<element>(a.range), a.count, detail::erase_input<element>(b.range), b.count,
                       detail::erase_output<element>(output.range), the.order<element, element>(order)});
    return detail::advanced(result, output.count);
}

template <class First, class Second, class Output>
Output merge(First first, First last, Second second, Second second_last, Output result,
             detail::optional_queue queue = {}) {
    return kiln::merge(first, last, second, second_last, result, std::less<>(), queue);
}

}  // namespace kiln
