/// \file
/// The least and the greatest element of a range.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/host/algorithms.hpp>
#include <kiln/detail/reduce/reduce.hpp>
#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/detail/runtime/containers.hpp>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <utility>

namespace kiln {
namespace detail {

template <extreme... Wanted, class Iterator, class Order, class Execution>
auto extreme_elements(const char* algorithm, Iterator first, Iterator last, const Order& order,
                      const Execution& where) {
    using element = element_of<Iterator>;
    result_call call(algorithm, where);
    const auto input = call.reads("range", first, last);
    const item_count count = call.limited(input.count);
    const auto less = call.template order<element, element>(order);
    const auto work = [&](const any_range& result) {
        find_extremes(call, detail::erase_input(input.range), count, less, {Wanted...}, result);
    };
    return call.template counts<sizeof...(Wanted)>(gaps_between(input.count), work, [&](const auto& found) {
        if constexpr (sizeof...(Wanted) == 1) {
            return detail::advanced(first, found[0]);
        } else {
            return std::pair(detail::advanced(first, found[0]), detail::advanced(first, found[1]));
        }
    });
}

}  // namespace detail

/// Finds the first least element. It takes any order that kiln::sort does.
///
///     kiln::vector<int> v{3, 1, 7, 1, 7};
///     assert(kiln::min_element(v) == v.begin() + 1);
///
/// \return That element, or `last` for an empty range.
/// \cost It costs what kiln::reduce does.
/// \shared_errors
template <class Iterator, class Order, class Execution = execution, detail::unless_execution<Order> = 0>
auto min_element(Iterator first, Iterator last, Order order, const Execution& where = {}) {
    if constexpr (detail::are_on_host<Iterator>) {
        detail::host::call call("min_element", where);
        return call.run(detail::host::effort::light, KILN_DETAIL_VERSIONS(std::min_element, min_element),
                        call.reads(first, last), detail::host::orders<detail::host_element<Iterator>>(order));
    } else {
        return detail::extreme_elements<detail::extreme::first_least>("min_element", first, last, order, where);
    }
}

/// Finds the first greatest element. It takes any order that kiln::sort does, so by default a NaN is the greatest
/// float.
///
///     kiln::vector<int> v{3, 1, 7, 1, 7};
///     assert(kiln::max_element(v) == v.begin() + 2);
///
/// \return That element, or `last` for an empty range.
/// \cost It costs what kiln::reduce does.
/// \shared_errors
template <class Iterator, class Order, class Execution = execution, detail::unless_execution<Order> = 0>
auto max_element(Iterator first, Iterator last, Order order, const Execution& where = {}) {
    if constexpr (detail::are_on_host<Iterator>) {
        detail::host::call call("max_element", where);
        return call.run(detail::host::effort::light, KILN_DETAIL_VERSIONS(std::max_element, max_element),
                        call.reads(first, last), detail::host::orders<detail::host_element<Iterator>>(order));
    } else {
        return detail::extreme_elements<detail::extreme::first_greatest>("max_element", first, last, order, where);
    }
}

/// Finds the first least and the last greatest element. It takes any order that kiln::sort does.
///
///     kiln::vector<int> v{3, 1, 7, 1, 7};
///     assert(kiln::minmax_element(v) == std::pair(v.begin() + 1, v.begin() + 4));
///
/// \return A pair of those elements. With kiln::into, it writes two indices.
/// \cost It costs what kiln::reduce does.
/// \shared_errors
template <class Iterator, class Order, class Execution = execution, detail::unless_execution<Order> = 0>
auto minmax_element(Iterator first, Iterator last, Order order, const Execution& where = {}) {
    if constexpr (detail::are_on_host<Iterator>) {
        detail::host::call call("minmax_element", where);
        return call.run(detail::host::effort::light, KILN_DETAIL_VERSIONS(std::minmax_element, minmax_element),
                        call.reads(first, last), detail::host::orders<detail::host_element<Iterator>>(order));
    } else {
        using detail::extreme;
        return detail::extreme_elements<extreme::first_least, extreme::last_greatest>("minmax_element", first, last,
                                                                                      order, where);
    }
}

/// \overload
template <class Iterator, class Execution = execution, detail::if_execution<Execution> = 0>
auto min_element(Iterator first, Iterator last, const Execution& where = {}) {
    return kiln::min_element(first, last, std::less<>(), where);
}

/// \overload
template <class Iterator, class Execution = execution, detail::if_execution<Execution> = 0>
auto max_element(Iterator first, Iterator last, const Execution& where = {}) {
    return kiln::max_element(first, last, std::less<>(), where);
}

/// \overload
template <class Iterator, class Execution = execution, detail::if_execution<Execution> = 0>
auto minmax_element(Iterator first, Iterator last, const Execution& where = {}) {
    return kiln::minmax_element(first, last, std::less<>(), where);
}

KILN_DETAIL_TAKES_CONTAINERS(min_element, "[]")
KILN_DETAIL_TAKES_CONTAINERS(max_element, "[]")
KILN_DETAIL_TAKES_CONTAINERS(minmax_element, "[]")

}  // namespace kiln
