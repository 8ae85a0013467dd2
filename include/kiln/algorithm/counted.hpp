// copy_n, fill_n, for_each_n and generate_n take a range as its begin and a count. They are the calls without the _n in
// all else. As in the standard library, a negative count is an empty range.
#pragma once

#include <kiln/algorithm/copy.hpp>
#include <kiln/algorithm/fill.hpp>
#include <kiln/algorithm/for_each.hpp>
#include <kiln/algorithm/generate.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <type_traits>
#include <vector>

namespace kiln {
namespace detail {

template <class Iterator, class Count>
Iterator end_after(Iterator first, Count count) {
    const std::ptrdiff_t distance = count > 0 ? static_cast<std::ptrdiff_t>(count) : 0;
    if constexpr (is_host_iterator<Iterator>) {
        return std::next(first, distance);
    } else {
        return first + distance;
    }
}

template <class Iterator>
inline constexpr bool is_single_pass = is_host_iterator<Iterator>&&
    std::is_same_v<typename std::iterator_traits<Iterator>::iterator_category, std::input_iterator_tag>;

}  // namespace detail

/// Returns the end of the output.
template <class Input, class Count, class Output>
Output copy_n(Input first, Count count, Output result, const execution& where = {},
              const boost::compute::wait_list& events = {}) {
    if constexpr (detail::is_single_pass<Input>) {
        std::vector<detail::host_element<Input>> elements;
        std::copy_n(first, count, std::back_inserter(elements));
        return kiln::copy(elements.begin(), elements.end(), result, where, events);
    } else {
        return kiln::copy(first, detail::end_after(first, count), result, where, events);
    }
}

/// Returns the end of the range.
template <class Iterator, class Count, class T>
Iterator fill_n(Iterator first, Count count, const T& value, const execution& where = {}) {
    kiln::fill(first, detail::end_after(first, count), value, where);
    return detail::end_after(first, count);
}

/// Returns the function, as Boost.Compute's does.
template <class Iterator, class Count, class Function>
Function for_each_n(Iterator first, Count count, Function function, const execution& where = {}) {
    return kiln::for_each(first, detail::end_after(first, count), function, where);
}

/// Returns the end of the range.
template <class Iterator, class Count, class Generator>
Iterator generate_n(Iterator first, Count count, Generator generator, const execution& where = {}) {
    kiln::generate(first, detail::end_after(first, count), generator, where);
    return detail::end_after(first, count);
}

}  // namespace kiln
