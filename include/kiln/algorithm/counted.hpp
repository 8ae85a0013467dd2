/// \file
/// The calls that take a range as its begin and a count. As in the standard library, a negative count is an empty
/// range. These calls take iterators, and not containers.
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

/// Copies `count` elements as kiln::copy does. The copy begins when `events` have ended.
///
///     kiln::vector<int> v{1, 2, 3}, out(2);
///     kiln::copy_n(v.begin(), 2, out.begin());
///     assert((out.to_host() == std::vector{1, 2}));
///
/// \return The end of the output.
/// \cost It costs what kiln::copy does.
/// \shared_errors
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

/// Sets `count` elements to a value.
///
///     kiln::vector<int> v{1, 2, 3};
///     kiln::fill_n(v.begin(), 2, 7);
///     assert((v.to_host() == std::vector{7, 7, 3}));
///
/// \return The end of those elements.
/// \cost It takes one launch and no scratch.
/// \shared_errors
template <class Iterator, class Count, class T>
Iterator fill_n(Iterator first, Count count, const T& value, const execution& where = {}) {
    kiln::fill(first, detail::end_after(first, count), value, where);
    return detail::end_after(first, count);
}

/// Calls a function with each of `count` elements, as kiln::for_each does.
///
///     kiln::vector<int> v{1, 2, 3};
///     kiln::for_each_n(v.begin(), 2, [](auto& x) { x *= 10; });
///     assert((v.to_host() == std::vector{10, 20, 3}));
///
/// \return The function, as Boost.Compute's does.
/// \cost It takes one launch and no scratch.
/// \shared_errors It also throws where kiln::for_each does.
template <class Iterator, class Count, class Function>
Function for_each_n(Iterator first, Count count, Function function, const execution& where = {}) {
    return kiln::for_each(first, detail::end_after(first, count), function, where);
}

/// Sets `count` elements to the results of a function, as kiln::generate does.
///
///     kiln::vector<int> v{9, 9, 9};
///     kiln::generate_n(v.begin(), 2, [](auto i) { return i * i; });
///     assert((v.to_host() == std::vector{0, 1, 9}));
///
/// \return The end of those elements.
/// \cost It takes one launch and no scratch.
/// \shared_errors It also throws where kiln::generate does.
template <class Iterator, class Count, class Generator>
Iterator generate_n(Iterator first, Count count, Generator generator, const execution& where = {}) {
    kiln::generate(first, detail::end_after(first, count), generator, where);
    return detail::end_after(first, count);
}

}  // namespace kiln
