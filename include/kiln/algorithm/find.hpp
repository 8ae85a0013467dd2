// The calls that look for the first element of a device range with some property: find, find_if, any_of, all_of,
// none_of, equal and is_sorted. They return what the standard library's do, unless kiln::into keeps it on the device.
//
// Cost: that of kiln::reduce. For the host they read ever larger windows of the range, and stop after the first that
// decides the result.
// Throws kiln::invalid_argument for a bad range, and kiln::out_of_memory.
#pragma once

#include <kiln/detail/range/operator.hpp>
#include <kiln/detail/range/order.hpp>
#include <kiln/detail/algorithm/answered_call.hpp>
#include <kiln/detail/arithmetic.hpp>

#include <cstddef>
#include <functional>
#include <type_traits>

namespace kiln {
namespace detail {

template <class Iterator, class Predicate, class Ending>
auto has_match(const char* algorithm, bool expected, Iterator first, Iterator last, const Predicate& predicate,
               const Ending& queue) {
    answered_call the(algorithm, queue);
    const auto input = the.reads("range", first, last);
    return the.has_match(expected, input.count, the.tests(predicate, input));
}

/// `end` is the second range's end or length.
template <class First, class Second, class End, class Predicate, class Ending>
auto are_equal(First first, First last, Second second, End end, const Predicate& predicate, const Ending& queue) {
    answered_call the("equal", queue);
    const auto a = the.reads("first range", first, last);
    const auto b = the.reads("second range", second, end);
    const auto differ = the.tests(negation_of(predicate), a, b);
    // Of ranges whose lengths differ nothing is read, and it is then untrue that there is a match.
    const bool are_alike = a.count == b.count;
    return the.has_match(!are_alike, are_alike ? a.count : 0, differ);
}

}  // namespace detail

template <class Iterator, class Predicate, class Ending = detail::optional_queue>
auto find_if(Iterator first, Iterator last, Predicate predicate, const Ending& queue = {}) {
    detail::answered_call the("find_if", queue);
    const auto input = the.reads("range", first, last);
    return the.first_match(first, input.count, the.tests(predicate, input));
}

template <class Iterator, class T, class Ending = detail::optional_queue>
auto find(Iterator first, Iterator last, const T& value, const Ending& queue = {}) {
    return kiln::find_if(first, last, detail::equal_to_value<detail::element_of<Iterator>>(value), queue);
}

template <class Iterator, class Predicate, class Ending = detail::optional_queue>
auto any_of(Iterator first, Iterator last, Predicate predicate, const Ending& queue = {}) {
    return detail::has_match("any_of", true, first, last, predicate, queue);
}

template <class Iterator, class Predicate, class Ending = detail::optional_queue>
auto none_of(Iterator first, Iterator last, Predicate predicate, const Ending& queue = {}) {
    return detail::has_match("none_of", false, first, last, predicate, queue);
}

template <class Iterator, class Predicate, class Ending = detail::optional_queue>
auto all_of(Iterator first, Iterator last, Predicate predicate, const Ending& queue = {}) {
    return detail::has_match("all_of", false, first, last, detail::negation_of(predicate), queue);
}

template <class First, class Second, class Predicate, class Ending = detail::optional_queue,
          detail::unless_ending<Predicate> = 0>
auto equal(First first, First last, Second second, Second second_last, Predicate are_equal, const Ending& queue = {}) {
    return detail::are_equal(first, last, second, second_last, are_equal, queue);
}

/// `other` is the second range's end, or a predicate.
template <class First, class Second, class Other, class Ending = detail::optional_queue,
          detail::unless_ending<Other> = 0, detail::if_ending<Ending> = 0>
auto equal(First first, First last, Second second, Other other, const Ending& queue = {}) {
    if constexpr (std::is_same_v<Other, Second>) {
        return detail::are_equal(first, last, second, other, detail::equality(), queue);
    } else {
        return detail::are_equal(first, last, second, static_cast<std::size_t>(last - first), other, queue);
    }
}

template <class First, class Second, class Ending = detail::optional_queue, detail::if_ending<Ending> = 0>
auto equal(First first, First last, Second second, const Ending& queue = {}) {
    return kiln::equal(first, last, second, detail::equality(), queue);
}

/// In any order that kiln::sort takes.
template <class Iterator, class Order, class Ending = detail::optional_queue, detail::unless_ending<Order> = 0>
auto is_sorted(Iterator first, Iterator last, Order order, const Ending& queue = {}) {
    using element = detail::element_of<Iterator>;
    detail::answered_call the("is_sorted", queue);
    const auto input = the.reads("range", first, last);
    const auto less = the.template order<element, element>(order);
    const auto descends = [&](const detail::index_expr& i) {
        const detail::symbol earlier = input.load(i);
        return less(input.load(detail::next_index(i)), earlier);
    };
    return the.has_match(false, detail::gaps_between(input.count), descends);
}

template <class Iterator, class Ending = detail::optional_queue, detail::if_ending<Ending> = 0>
auto is_sorted(Iterator first, Iterator last, const Ending& queue = {}) {
    return kiln::is_sorted(first, last, std::less<>(), queue);
}

}  // namespace kiln
