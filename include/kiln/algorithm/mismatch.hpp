/// \file
/// The calls that look for the first place where a range differs from another, or from its own neighbours.
#pragma once

#include <kiln/algorithm/find.hpp>
#include <kiln/detail/host/algorithms.hpp>
#include <kiln/detail/reduce/first_match.hpp>
#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/detail/runtime/containers.hpp>
#include <kiln/statements.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <type_traits>
#include <utility>

namespace kiln {
namespace detail {

/// `end` is the second range's end, or nullptr if that is as long as the first.
template <class First, class Second, class End, class Predicate, class Execution>
auto find_mismatch(First first, First last, Second second, End end, const Predicate& are_equal,
                   const Execution& where) {
    if constexpr (are_on_host<First, Second>) {
        host::call call("mismatch", where);
        const auto a = call.reads(first, last);
        return call.run(host::effort::none, KILN_DETAIL_OVERLOADS(std::mismatch),
                        host::with_end<End>(KILN_DETAIL_OVERLOADS(detail::find_mismatch)), a,
                        call.reads_second(second, end, a.count),
                        host::calls<host_element<First>, host_element<Second>>(are_equal));
    } else {
        result_call call("mismatch", where);
        const auto a = call.reads("first range", first, last);
        const auto [count, b] = detail::second_range(call, a.count, second, end);
        const item_count common = count.part(0, b.count);
        return detail::first_match(call, common, call.tests(negation_of(are_equal), a, b), common, [&](auto found) {
            return std::pair(detail::advanced(first, found), detail::advanced(second, found));
        });
    }
}

}  // namespace detail

/// Finds the first place where two ranges differ.
///
///     kiln::vector<int> a{1, 2, 3}, b{1, 2, 4};
///     assert(kiln::mismatch(a, b) == std::pair(a.begin() + 2, b.begin() + 2));
///
/// \return A pair of an iterator into each range. If none differs, they stand where the shorter range ends. With
/// kiln::into, it writes one index, which holds for both.
/// \cost It costs what kiln::find_if does.
/// \shared_errors
template <class First, class Second, class Predicate, class Execution = execution,
          detail::unless_execution<Predicate> = 0, detail::unless_container<First> = 0>
auto mismatch(First first, First last, Second second, Second second_last, Predicate are_equal,
              const Execution& where = {}) {
    return detail::find_mismatch(first, last, second, second_last, are_equal, where);
}

/// Does the same, where `other` is the second range's end or a predicate.
template <class First, class Second, class Other, class Execution = execution, detail::unless_execution<Other> = 0,
          detail::if_execution<Execution> = 0, detail::unless_container<First> = 0>
auto mismatch(First first, First last, Second second, Other other, const Execution& where = {}) {
    if constexpr (std::is_same_v<Other, Second>) {
        return detail::find_mismatch(first, last, second, other, detail::equality(), where);
    } else {
        return detail::find_mismatch(first, last, second, nullptr, other, where);
    }
}

/// \overload
template <class First, class Second, class Execution = execution, detail::if_execution<Execution> = 0,
          detail::unless_container<First> = 0>
auto mismatch(First first, First last, Second second, const Execution& where = {}) {
    return kiln::mismatch(first, last, second, detail::equality(), where);
}

/// Tells whether the first range comes before the second, as words do in a dictionary. It takes any order that
/// kiln::sort does.
///
///     kiln::vector<int> a{1, 2, 9}, b{1, 3};
///     assert(kiln::lexicographical_compare(a, b));
///
/// \return A `bool`.
/// \cost It costs what kiln::find_if does.
/// \shared_errors
template <class First, class Second, class Order, class Execution = execution, detail::unless_execution<Order> = 0,
          detail::unless_container<First> = 0>
auto lexicographical_compare(First first, First last, Second second, Second second_last, Order order,
                             const Execution& where = {}) {
    if constexpr (detail::are_on_host<First, Second>) {
        detail::host::call call("lexicographical_compare", where);
        return call.run(detail::host::effort::none,
                        KILN_DETAIL_VERSIONS(std::lexicographical_compare, lexicographical_compare),
                        call.reads(first, last), call.reads(second, second_last),
                        detail::host::orders<detail::host_element<First>, detail::host_element<Second>>(order));
    } else {
        detail::result_call call("lexicographical_compare", where);
        const auto a = call.reads("first range", first, last);
        const auto b = call.reads("second range", second, second_last);
        const auto a_is_less = call.template order<detail::element_of<First>, detail::element_of<Second>>(order);
        const auto b_is_less = call.template order<detail::element_of<Second>, detail::element_of<First>>(order);
        const auto differ = [&](const detail::index_expr& i) {
            const detail::symbol x = a.load(i), y = b.load(i);
            const detail::index_expr is_less = detail::one_if(a_is_less(x, y));
            return detail::symbol_of(is_less | detail::one_if(b_is_less(y, x)));
        };
        const detail::item_count count = call.limited(a.count), common = count.part(0, b.count);
        const auto work = [&](const detail::any_range& result) {
            detail::at_first_match(call, !detail::has_into<Execution>, common, differ,
                                   [&](const detail::index_expr& i) {
                                       var<bool> is_less = count.value() < std::uint64_t{b.count};
                                       kiln::if_(i < common.value(), [&] {
                                           const detail::symbol x = a.load(i);
                                           is_less = var<bool>(a_is_less(x, b.load(i)));
                                       });
                                       result.store(detail::first_index(), detail::symbol_of(is_less));
                                   });
        };
        return call.template values<bool, 1>(work, [](const auto& found) { return found[0]; });
    }
}

/// \overload
template <class First, class Second, class Execution = execution, detail::if_execution<Execution> = 0,
          detail::unless_container<First> = 0>
auto lexicographical_compare(First first, First last, Second second, Second second_last, const Execution& where = {}) {
    return kiln::lexicographical_compare(first, last, second, second_last, std::less<>(), where);
}

/// Finds the first element that equals the next one. With a predicate, it finds the first for which
/// `predicate(element, next)` holds.
///
///     kiln::vector<int> v{1, 3, 3, 7};
///     assert(kiln::adjacent_find(v) == v.begin() + 1);
///
/// \return That element, or `last`.
/// \cost It costs what kiln::find_if does.
/// \shared_errors
template <class Iterator, class Predicate, class Execution = execution, detail::unless_execution<Predicate> = 0>
auto adjacent_find(Iterator first, Iterator last, Predicate predicate, const Execution& where = {}) {
    if constexpr (detail::are_on_host<Iterator>) {
        detail::host::call call("adjacent_find", where);
        return call.run(detail::host::effort::none, KILN_DETAIL_VERSIONS(std::adjacent_find, adjacent_find),
                        call.reads(first, last),
                        detail::host::calls<detail::host_element<Iterator>, detail::host_element<Iterator>>(predicate));
    } else {
        using element = detail::element_of<Iterator>;
        detail::result_call call("adjacent_find", where);
        const auto input = call.reads("range", first, last);
        const auto holds = call.template function<bool, element, element>("predicate's view", predicate);
        const auto matches = [&](const detail::index_expr& i) {
            const detail::symbol own = input.load(i);
            return holds(own, input.load(detail::next_index(i)));
        };
        const detail::item_count count = call.limited(input.count);
        return detail::first_match(call, count.after(1), matches, count,
                                   [&](auto found) { return detail::advanced(first, found); });
    }
}

/// \overload
template <class Iterator, class Execution = execution, detail::if_execution<Execution> = 0>
auto adjacent_find(Iterator first, Iterator last, const Execution& where = {}) {
    return kiln::adjacent_find(first, last, detail::equality(), where);
}

/// Finds the first element that fails a test.
///
///     kiln::vector<int> v{1, 3, 4};
///     assert(kiln::find_if_not(v, [](auto x) { return x % 2 != 0; }) == v.begin() + 2);
///
/// \return That element, or `last`.
/// \cost It costs what kiln::find_if does.
/// \shared_errors
template <class Iterator, class Predicate, class Execution = execution>
auto find_if_not(Iterator first, Iterator last, Predicate predicate, const Execution& where = {}) {
    return kiln::find_if(first, last, detail::negation_of(predicate), where);
}

/// Tells whether all elements that pass a test come before all that fail it.
///
///     kiln::vector<int> v{1, 3, 2, 4};
///     assert(kiln::is_partitioned(v, [](auto x) { return x % 2 != 0; }));
///
/// \return A `bool`.
/// \cost It costs what kiln::find_if does.
/// \shared_errors
template <class Iterator, class Predicate, class Execution = execution>
auto is_partitioned(Iterator first, Iterator last, Predicate predicate, const Execution& where = {}) {
    if constexpr (detail::are_on_host<Iterator>) {
        detail::host::call call("is_partitioned", where);
        return call.run(detail::host::effort::none, KILN_DETAIL_VERSIONS(std::is_partitioned, is_partitioned),
                        call.reads(first, last), detail::host::calls<detail::host_element<Iterator>>(predicate));
    } else {
        detail::result_call call("is_partitioned", where);
        const auto input = call.reads("range", first, last);
        const auto passes = call.tests(predicate, input);
        const auto rises = [&](const detail::index_expr& i) {
            const detail::index_expr own = detail::one_if(passes(i));
            return detail::symbol_of(own < detail::one_if(passes(detail::next_index(i))));
        };
        return detail::expect_match(call, false, call.limited(input.count).after(1), rises);
    }
}

KILN_DETAIL_TAKES_CONTAINERS(mismatch, "[][]")
KILN_DETAIL_TAKES_CONTAINERS(lexicographical_compare, "[][]")
KILN_DETAIL_TAKES_CONTAINERS(adjacent_find, "[]")
KILN_DETAIL_TAKES_CONTAINERS(find_if_not, "[]")
KILN_DETAIL_TAKES_CONTAINERS(is_partitioned, "[]")

}  // namespace kiln
