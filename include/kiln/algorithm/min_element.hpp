// kiln::min_element, kiln::max_element and kiln::minmax_element, on device ranges, in any order that kiln::sort takes.
// By default a NaN is therefore the greatest float. Among equals they return what the standard library's do: the first,
// but for minmax_element's greatest, which is the last. With kiln::into, that call writes two indices.
//
// Cost: that of kiln::reduce.
// Throws kiln::invalid_argument for a bad range, and kiln::out_of_memory.
#pragma once

#include <kiln/detail/algorithm/answered_call.hpp>
#include <kiln/detail/strategy/extremes.hpp>

#include <cstdint>
#include <functional>
#include <utility>

namespace kiln {
namespace detail {

template <extreme... Wanted, class Iterator, class Order, class Ending>
auto extreme_elements(const char* algorithm, Iterator first, Iterator last, const Order& order, const Ending& queue) {
    using element = element_of<Iterator>;
    answered_call the(algorithm, queue);
    const auto input = the.reads("range", first, last);
    const auto less = the.template order<element, element>(order);
    const auto work = [&](const any_range& answer) {
        find_extremes(the.run, detail::erase_input(input.range), input.count, less, {Wanted...}, answer);
    };
    return the.template answer<std::uint64_t, sizeof...(Wanted)>(work, [&](const auto& places) {
        if constexpr (sizeof...(Wanted) == 1) {
            return detail::advanced(first, places[0]);
        } else {
            return std::pair(detail::advanced(first, places[0]), detail::advanced(first, places[1]));
        }
    });
}

}  // namespace detail

template <class Iterator, class Order, class Ending = detail::optional_queue, detail::unless_ending<Order> = 0>
auto min_element(Iterator first, Iterator last, Order order, const Ending& queue = {}) {
    return detail::extreme_elements<detail::extreme::first_least>("min_element", first, last, order, queue);
}

template <class Iterator, class Order, class Ending = detail::optional_queue, detail::unless_ending<Order> = 0>
auto max_element(Iterator first, Iterator last, Order order, const Ending& queue = {}) {
    return detail::extreme_elements<detail::extreme::first_greatest>("max_element", first, last, order, queue);
}

template <class Iterator, class Order, class Ending = detail::optional_queue, detail::unless_ending<Order> = 0>
auto minmax_element(Iterator first, Iterator last, Order order, const Ending& queue = {}) {
    using detail::extreme;
    return detail::extreme_elements<extreme::first_least, extreme::last_greatest>("minmax_element", first, last, order,
                                                                                  queue);
}

template <class Iterator, class Ending = detail::optional_queue, detail::if_ending<Ending> = 0>
auto min_element(Iterator first, Iterator last, const Ending& queue = {}) {
    return kiln::min_element(first, last, std::less<>(), queue);
}

template <class Iterator, class Ending = detail::optional_queue, detail::if_ending<Ending> = 0>
auto max_element(Iterator first, Iterator last, const Ending& queue = {}) {
    return kiln::max_element(first, last, std::less<>(), queue);
}

template <class Iterator, class Ending = detail::optional_queue, detail::if_ending<Ending> = 0>
auto minmax_element(Iterator first, Iterator last, const Ending& queue = {}) {
    return kiln::minmax_element(first, last, std::less<>(), queue);
}

}  // namespace kiln
