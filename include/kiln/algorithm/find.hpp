/// \file
/// The calls that look for the first element of a range with some property.
#pragma once

#include <kiln/detail/host/algorithms.hpp>
#include <kiln/detail/range/operator.hpp>
#include <kiln/detail/range/order.hpp>
#include <kiln/detail/reduce/reduce.hpp>
#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/detail/runtime/containers.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <type_traits>

namespace kiln {
namespace detail {

/// Gives whether it is as `expected` that there is a match, or false if `count` is not `needed`.
template <class Execution>
auto expect_match(result_call<Execution>& call, bool expected, const item_count& count, load_hook matches,
                  const std::optional<std::size_t>& needed = {}) {
    if constexpr (has_into<Execution>) {
        const auto output = call.template output<1>();
        const auto store = [&](const index_expr& i, symbol found) {
            const expr<bool> answer = (index_expr(found) != count.value()) == expected;
            output.store(i, needed ? answer && count.value() == std::uint64_t{*needed} : answer);
        };
        find_match(call, 0, count, matches, {sizeof(std::uint64_t), std::nullopt, {}, store});
    } else {
        return count.most == needed.value_or(count.most) &&
               (await_match(call, count.most, matches) != count.most) == expected;
    }
}

template <class Iterator, class Predicate, class Execution>
auto has_match(const char* algorithm, bool expected, Iterator first, Iterator last, const Predicate& predicate,
               const Execution& where) {
    if constexpr (are_on_host<Iterator>) {
        const auto host_version = [&](auto... given) { return std::any_of(given...) == expected; };
        const auto device_version = [&](const auto&... given) {
            return detail::has_match(algorithm, expected, given...);
        };
        host::call call(algorithm, where);
        return call.run(host::effort::none, host_version, device_version, call.reads(first, last),
                        host::calls<host_element<Iterator>>(predicate));
    } else {
        result_call call(algorithm, where);
        const auto input = call.reads("range", first, last);
        return detail::expect_match(call, expected, call.limited(input.count), call.tests(predicate, input));
    }
}

/// `end` is the second range's end, or nullptr if that is as long as the first.
template <class First, class Second, class End, class Predicate, class Execution>
auto are_equal(First first, First last, Second second, End end, const Predicate& predicate, const Execution& where) {
    if constexpr (are_on_host<First, Second>) {
        host::call call("equal", where);
        const auto a = call.reads(first, last);
        return call.run(host::effort::none, KILN_DETAIL_OVERLOADS(std::equal),
                        host::with_end<End>(KILN_DETAIL_OVERLOADS(detail::are_equal)), a,
                        call.reads_second(second, end, a.count),
                        host::calls<host_element<First>, host_element<Second>>(predicate));
    } else {
        result_call call("equal", where);
        const auto a = call.reads("first range", first, last);
        if constexpr (std::is_null_pointer_v<End>) {
            const item_count count = call.limited(a.count, second);
            const auto b = call.reads("second range", second, count.most);
            return detail::expect_match(call, false, count, call.tests(negation_of(predicate), a, b));
        } else {
            const auto b = call.reads("second range", second, end);
            const auto differ = call.tests(negation_of(predicate), a, b);
            const item_count count = call.limited(a.count);
            // An element beyond the second range counts as a difference, and is not read.
            const auto differs_within = [&](const index_expr& i) {
                const auto same = [&] { return symbol_of(!expr<bool>(differ(i))); };
                return symbol_of(!expr<bool>(load_bytes_if(node_of(i < std::uint64_t{b.count}), 1, same)));
            };
            return detail::expect_match(call, false, count, count.most > b.count ? load_hook(differs_within) : differ,
                                        b.count);
        }
    }
}

}  // namespace detail

/// Finds the first element that passes a test.
///
///     kiln::vector<int> v{2, 3, 5};
///     assert(kiln::find_if(v, [](auto x) { return x % 2 != 0; }) == v.begin() + 1);
///
/// \return That element, or `last`.
/// \cost It costs what kiln::reduce does. If the result goes to the host, the call reads ever larger windows of the
/// range, and stops after the first that decides the result.
/// \shared_errors
template <class Iterator, class Predicate, class Execution = execution>
auto find_if(Iterator first, Iterator last, Predicate predicate, const Execution& where = {}) {
    if constexpr (detail::are_on_host<Iterator>) {
        detail::host::call call("find_if", where);
        return call.run(detail::host::effort::none, KILN_DETAIL_VERSIONS(std::find_if, find_if),
                        call.reads(first, last), detail::host::calls<detail::host_element<Iterator>>(predicate));
    } else {
        detail::result_call call("find_if", where);
        const auto input = call.reads("range", first, last);
        const detail::item_count count = call.limited(input.count);
        const auto matches = call.tests(predicate, input);
        if constexpr (detail::has_into<Execution>) {
            call.position(first, input.count, [&](const detail::any_range& result) {
                detail::find_match(call, 0, count, matches, result);
            });
        } else {
            return detail::advanced(first, detail::await_match(call, count.most, matches));
        }
    }
}

/// Finds the first element that equals a value.
///
///     kiln::vector<int> v{2, 7, 7};
///     assert(kiln::find(v, 7) == v.begin() + 1);
///
/// \return That element, or `last`.
/// \cost It costs what kiln::find_if does.
/// \shared_errors
template <class Iterator, class T, class Execution = execution>
auto find(Iterator first, Iterator last, const T& value, const Execution& where = {}) {
    return kiln::find_if(first, last, detail::equal_to_value<detail::any_element_of<Iterator>>(value), where);
}

/// Tells whether some element passes a test.
///
///     kiln::vector<int> v{2, 3, 4};
///     assert(kiln::any_of(v, [](auto x) { return x % 2 != 0; }));
///
/// \return A `bool`, which is false for an empty range.
/// \cost It costs what kiln::find_if does.
/// \shared_errors
template <class Iterator, class Predicate, class Execution = execution>
auto any_of(Iterator first, Iterator last, Predicate predicate, const Execution& where = {}) {
    return detail::has_match("any_of", true, first, last, predicate, where);
}

/// Tells whether no element passes a test.
///
///     kiln::vector<int> v{2, 4, 6};
///     assert(kiln::none_of(v, [](auto x) { return x % 2 != 0; }));
///
/// \return A `bool`, which is true for an empty range.
/// \cost It costs what kiln::find_if does.
/// \shared_errors
template <class Iterator, class Predicate, class Execution = execution>
auto none_of(Iterator first, Iterator last, Predicate predicate, const Execution& where = {}) {
    return detail::has_match("none_of", false, first, last, predicate, where);
}

/// Tells whether every element passes a test.
///
///     kiln::vector<int> v{1, 3, 4};
///     assert(!kiln::all_of(v, [](auto x) { return x % 2 != 0; }));
///
/// \return A `bool`, which is true for an empty range.
/// \cost It costs what kiln::find_if does.
/// \shared_errors
template <class Iterator, class Predicate, class Execution = execution>
auto all_of(Iterator first, Iterator last, Predicate predicate, const Execution& where = {}) {
    return detail::has_match("all_of", false, first, last, detail::negation_of(predicate), where);
}

/// Tells whether two ranges have equal elements in the same order. If the second range's end is given, their lengths
/// must agree too.
///
///     kiln::vector<int> a{1, 2, 3}, b{1, 2, 3}, c{1, 2, 4};
///     assert(kiln::equal(a, b) && !kiln::equal(a, c));
///
/// \return A `bool`.
/// \cost It costs what kiln::find_if does.
/// \shared_errors
template <class First, class Second, class Predicate, class Execution = execution,
          detail::unless_execution<Predicate> = 0, detail::unless_container<First> = 0>
auto equal(First first, First last, Second second, Second second_last, Predicate are_equal,
           const Execution& where = {}) {
    return detail::are_equal(first, last, second, second_last, are_equal, where);
}

/// Does the same, where `other` is the second range's end or a predicate.
template <class First, class Second, class Other, class Execution = execution, detail::unless_execution<Other> = 0,
          detail::if_execution<Execution> = 0, detail::unless_container<First> = 0>
auto equal(First first, First last, Second second, Other other, const Execution& where = {}) {
    if constexpr (std::is_same_v<Other, Second>) {
        return detail::are_equal(first, last, second, other, detail::equality(), where);
    } else {
        return detail::are_equal(first, last, second, nullptr, other, where);
    }
}

/// \overload
template <class First, class Second, class Execution = execution, detail::if_execution<Execution> = 0,
          detail::unless_container<First> = 0>
auto equal(First first, First last, Second second, const Execution& where = {}) {
    return kiln::equal(first, last, second, detail::equality(), where);
}

/// Tells whether a range is sorted. It takes any order that kiln::sort does.
///
///     kiln::vector<int> v{1, 3, 3, 7};
///     assert(kiln::is_sorted(v));
///
/// \return A `bool`.
/// \cost It costs what kiln::find_if does.
/// \shared_errors
template <class Iterator, class Order, class Execution = execution, detail::unless_execution<Order> = 0>
auto is_sorted(Iterator first, Iterator last, Order order, const Execution& where = {}) {
    if constexpr (detail::are_on_host<Iterator>) {
        detail::host::call call("is_sorted", where);
        return call.run(detail::host::effort::none, KILN_DETAIL_VERSIONS(std::is_sorted, is_sorted),
                        call.reads(first, last), detail::host::orders<detail::host_element<Iterator>>(order));
    } else {
        using element = detail::element_of<Iterator>;
        detail::result_call call("is_sorted", where);
        const auto input = call.reads("range", first, last);
        const auto less = call.template order<element, element>(order);
        const auto descends = [&](const detail::index_expr& i) {
            const detail::symbol earlier = input.load(i);
            return less(input.load(detail::next_index(i)), earlier);
        };
        return detail::expect_match(call, false, call.limited(input.count).after(1), descends);
    }
}

/// \overload
template <class Iterator, class Execution = execution, detail::if_execution<Execution> = 0>
auto is_sorted(Iterator first, Iterator last, const Execution& where = {}) {
    return kiln::is_sorted(first, last, std::less<>(), where);
}

KILN_DETAIL_TAKES_CONTAINERS(find_if, "[]")
KILN_DETAIL_TAKES_CONTAINERS(find, "[]")
KILN_DETAIL_TAKES_CONTAINERS(any_of, "[]")
KILN_DETAIL_TAKES_CONTAINERS(none_of, "[]")
KILN_DETAIL_TAKES_CONTAINERS(all_of, "[]")
KILN_DETAIL_TAKES_CONTAINERS(equal, "[][]")
KILN_DETAIL_TAKES_CONTAINERS(is_sorted, "[]")

}  // namespace kiln
