/// \file
/// The binary searches that go with the bounds of bounds.hpp.
#pragma once

#include <kiln/algorithm/bounds.hpp>
#include <kiln/detail/host/algorithms.hpp>
#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/detail/runtime/containers.hpp>
#include <kiln/statements.hpp>

#include <algorithm>
#include <functional>
#include <utility>

namespace kiln {
namespace detail {

/// Calls work(the search for the lower bound, that for the upper).
template <class Iterator, class Range, class T, class Order, class Work>
auto with_both_searches(checked_call& call, const counted_range<Range>& sorted, const item_count& size, const T& value,
                        const Order& order, const Work& work) {
    return detail::with_wanted_value<Iterator, Order>(call, value, [&](const auto& values) {
        return detail::with_search<bound::lower>(call, sorted, size, values, order, [&](const search_job& lower) {
            return detail::with_search<bound::upper>(call, sorted, size, values, order,
                                                     [&](const search_job& upper) { return work(lower, upper); });
        });
    });
}

}  // namespace detail

/// Tells whether a sorted range holds a value. It takes the orders and the values that kiln::lower_bound does.
///
///     kiln::vector<int> v{1, 3, 3, 7};
///     assert(kiln::binary_search(v, 3) && !kiln::binary_search(v, 4));
///
/// \return A `bool`.
/// \cost It takes one launch, with one binary search.
/// \shared_errors
template <class Iterator, class T, class Order, class Execution = execution, detail::unless_execution<Order> = 0>
auto binary_search(Iterator first, Iterator last, const T& value, Order order, const Execution& where = {}) {
    if constexpr (detail::are_on_host<Iterator>) {
        return detail::search_host_range("binary_search", KILN_DETAIL_VERSIONS(std::binary_search, binary_search),
                                         first, last, value, order, where);
    } else {
        detail::result_call call("binary_search", where);
        const auto sorted = call.reads("range", first, last);
        return detail::with_both_searches<Iterator>(
            call, sorted, call.limited(sorted.count), value, order,
            [&](const detail::search_job& lower, const detail::search_job& upper) {
                const auto work = [&](const detail::any_range& result) {
                    detail::run_search(call, lower, [&](const detail::index_expr& i, detail::symbol found) {
                        const detail::index_expr at(found);
                        var<bool> is_equal;
                        kiln::if_(at < lower.sorted_size.value(),
                                  [&] { is_equal = var<bool>(upper.lies_beyond(upper.items.load(i), at)); });
                        result.store(i, detail::symbol_of(is_equal));
                    });
                };
                return call.template values<bool, 1>(work, [](const auto& found) { return found[0]; });
            });
    }
}

/// \overload
template <class Iterator, class T, class Execution = execution, detail::if_execution<Execution> = 0>
auto binary_search(Iterator first, Iterator last, const T& value, const Execution& where = {}) {
    return kiln::binary_search(first, last, value, std::less<>(), where);
}

/// Finds the elements of a sorted range that are equivalent to a value. It takes the orders and the values that
/// kiln::lower_bound does.
///
///     kiln::vector<int> v{1, 3, 3, 7};
///     assert(kiln::equal_range(v, 3) == std::pair(v.begin() + 1, v.begin() + 3));
///
/// \return A pair of the lower and the upper bound. With kiln::into, it writes two indices.
/// \cost It takes a launch for each bound.
/// \shared_errors
template <class Iterator, class T, class Order, class Execution = execution, detail::unless_execution<Order> = 0>
auto equal_range(Iterator first, Iterator last, const T& value, Order order, const Execution& where = {}) {
    if constexpr (detail::are_on_host<Iterator>) {
        return detail::search_host_range("equal_range", KILN_DETAIL_VERSIONS(std::equal_range, equal_range), first,
                                         last, value, order, where);
    } else {
        detail::result_call call("equal_range", where);
        const auto sorted = call.reads("range", first, last);
        return detail::with_both_searches<Iterator>(
            call, sorted, call.limited(sorted.count), value, order,
            [&](const detail::search_job& lower, const detail::search_job& upper) {
                const auto work = [&](const detail::any_range& result) {
                    detail::write_bounds(call, lower, result);
                    detail::write_bounds(call, upper, detail::tail_of(result, 1));
                };
                return call.template counts<2>(sorted.count, work, [&](const auto& found) {
                    return std::pair(detail::advanced(first, found[0]), detail::advanced(first, found[1]));
                });
            });
    }
}

/// \overload
template <class Iterator, class T, class Execution = execution, detail::if_execution<Execution> = 0>
auto equal_range(Iterator first, Iterator last, const T& value, const Execution& where = {}) {
    return kiln::equal_range(first, last, value, std::less<>(), where);
}

/// Finds the first element that fails a test, in a range where all that pass come first.
///
///     kiln::vector<int> v{1, 3, 2, 4};
///     assert(kiln::partition_point(v, [](auto x) { return x % 2 != 0; }) == v.begin() + 2);
///
/// \return That element, or `last` if all pass.
/// \cost It takes one launch, with one binary search.
/// \shared_errors
template <class Iterator, class Predicate, class Execution = execution>
auto partition_point(Iterator first, Iterator last, Predicate predicate, const Execution& where = {}) {
    if constexpr (detail::are_on_host<Iterator>) {
        detail::host::call call("partition_point", where);
        return call.run(detail::host::effort::none, KILN_DETAIL_VERSIONS(std::partition_point, partition_point),
                        call.reads(first, last), detail::host::calls<detail::host_element<Iterator>>(predicate));
    } else {
        detail::result_call call("partition_point", where);
        const auto input = call.reads("range", first, last);
        const auto passes = call.template function<bool, detail::element_of<Iterator>>("predicate's view", predicate);
        const auto is_before = [&](detail::symbol element, detail::symbol /*nothing*/) { return passes(element); };
        const detail::constant_range<char> nothing(0, 0);
        const detail::item_count count = call.limited(input.count);
        return call.position(first, count.most, [&](const detail::any_range& result) {
            detail::write_bounds(call,
                                 {detail::erase_input(input.range), count, detail::erase_input(nothing), 1,
                                  detail::bound::lower, is_before},
                                 result);
        });
    }
}

KILN_DETAIL_TAKES_CONTAINERS(binary_search, "[]")
KILN_DETAIL_TAKES_CONTAINERS(equal_range, "[]")
KILN_DETAIL_TAKES_CONTAINERS(partition_point, "[]")

}  // namespace kiln
