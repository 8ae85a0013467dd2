/// \file
/// Operations on two sorted ranges, whose elements may repeat. The results are the standard library's.
#pragma once

#include <kiln/algorithm/merge.hpp>
#include <kiln/detail/host/algorithms.hpp>
#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/detail/runtime/containers.hpp>
#include <kiln/detail/set/set.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <type_traits>

namespace kiln {
namespace detail {

template <class First, class Second>
struct set_item {
    using type = exact_common_t<element_of<First>, element_of<Second>>;
    static_assert(!std::is_void_v<type>,
                  "kiln: no type holds the elements of both sets. Convert one with kiln::make_transform_iterator");
};

template <class First, class Second, class Output, class Order, class Execution>
auto combine_sets(const char* algorithm, unsigned kept, First first, First last, Second second, Second second_last,
                  Output result, const Order& order, const Execution& where) {
    if constexpr (are_on_host<First, Second, Output>) {
        const auto host_version = [&](auto... given) {
            if (kept == keeps_first_of_pairs) return std::set_intersection(given...);
            if (kept == keeps_singles_of_first) return std::set_difference(given...);
            return (kept & keeps_first_of_pairs) != 0 ? std::set_union(given...)
                                                      : std::set_symmetric_difference(given...);
        };
        const auto device_version = [&](const auto&... given) {
            return detail::combine_sets(algorithm, kept, given...);
        };
        using item = exact_common_t<host_element<First>, host_element<Second>>;
        host::call call(algorithm, where);
        const auto a = call.reads(first, last);
        const auto b = call.reads(second, second_last);
        const std::size_t most = a.count + ((kept & keeps_singles_of_second) != 0 ? b.count : 0);
        return call.run(host::effort::light, host_version, device_version, a, b, call.appends<item>(result, most),
                        host::orders<host_element<First>, host_element<Second>>(order));
    } else {
        using item = typename set_item<First, Second>::type;
        result_call call(algorithm, where);
        const auto a = call.reads("first range", first, last);
        const auto b = call.reads("second range", second, second_last);
        const any_range a_items = detail::erase_input<item>(a.range), b_items = detail::erase_input<item>(b.range);
        const auto less = call.template order<item, item>(order);
        const set_job job{a_items, call.limited(a.count), b_items, b.count, less, kept};
        const auto count_kept = [&] {
            return await_count(call, [&](const any_range& count) { run_set_operation(call, job, {}, 0, count); });
        };
        std::size_t room = 0;
        const auto claim = [&](std::size_t size) { room = call.writes("output range", result, size).count; };
        call.writes_up_to(job.largest_result(), count_kept, claim, result);
        const auto combine = [&](const any_range& end) {
            run_set_operation(call, job, detail::erase_output<item>(detail::as_range(result)), room, end);
        };
        return call.position(result, job.largest_result(), combine, count_kept);
    }
}

}  // namespace detail

/// Writes the elements that are in either of two sorted ranges. One that repeats is written as often as it occurs in
/// the range that has more of it.
///
///     kiln::vector<int> a{1, 2, 2}, b{2, 3}, out(4);
///     kiln::set_union(a, b, out);
///     assert((out.to_host() == std::vector{1, 2, 2, 3}));
///
/// It takes any order that kiln::sort does. If an input is not sorted, the output is not defined, but nothing is
/// accessed outside the ranges. Two types are compared as their common type, which must hold both. If it does not, as
/// with `int` and `unsigned`, convert one with kiln::make_transform_iterator.
///
/// \return The end of the output.
/// \cost NVIDIA's GPUs read the inputs once, and other GPUs twice. Scratch is under 1% for plain buffers of one type,
/// and a copy of each other range. On a CPU, and for elements over 32 bytes, the result also passes through scratch as
/// large as both inputs.
/// \shared_errors It also throws kiln::invalid_argument if the output is too short for the result.
template <class First, class Second, class Output, class Order, class Execution = execution,
          detail::unless_execution<Order> = 0, detail::unless_container<First> = 0>
auto set_union(First first, First last, Second second, Second second_last, Output result, Order order,
               const Execution& where = {}) {
    constexpr unsigned kept =
        detail::keeps_singles_of_first | detail::keeps_singles_of_second | detail::keeps_first_of_pairs;
    return detail::combine_sets("set_union", kept, first, last, second, second_last, result, order, where);
}

/// \overload
template <class First, class Second, class Output, class Execution = execution, detail::if_execution<Execution> = 0,
          detail::unless_container<First> = 0>
auto set_union(First first, First last, Second second, Second second_last, Output result, const Execution& where = {}) {
    return kiln::set_union(first, last, second, second_last, result, std::less<>(), where);
}

/// Writes the elements that are in both of two sorted ranges. One that repeats is written as often as it occurs in the
/// range that has less of it. Orders and types are as for kiln::set_union.
///
///     kiln::vector<int> a{1, 2, 2, 3}, b{2, 3}, out(2);
///     kiln::set_intersection(a, b, out);
///     assert((out.to_host() == std::vector{2, 3}));
///
/// \return The end of the output.
/// \cost It costs what kiln::set_union does.
/// \shared_errors It also throws kiln::invalid_argument if the output is too short for the result.
template <class First, class Second, class Output, class Order, class Execution = execution,
          detail::unless_execution<Order> = 0, detail::unless_container<First> = 0>
auto set_intersection(First first, First last, Second second, Second second_last, Output result, Order order,
                      const Execution& where = {}) {
    constexpr unsigned kept = detail::keeps_first_of_pairs;
    return detail::combine_sets("set_intersection", kept, first, last, second, second_last, result, order, where);
}

/// \overload
template <class First, class Second, class Output, class Execution = execution, detail::if_execution<Execution> = 0,
          detail::unless_container<First> = 0>
auto set_intersection(First first, First last, Second second, Second second_last, Output result,
                      const Execution& where = {}) {
    return kiln::set_intersection(first, last, second, second_last, result, std::less<>(), where);
}

/// Writes the elements of the first sorted range that are not in the second. Each element of the second cancels one of
/// the first. Orders and types are as for kiln::set_union.
///
///     kiln::vector<int> a{1, 2, 2}, b{2, 3}, out(2);
///     kiln::set_difference(a, b, out);
///     assert((out.to_host() == std::vector{1, 2}));
///
/// \return The end of the output.
/// \cost It costs what kiln::set_union does.
/// \shared_errors It also throws kiln::invalid_argument if the output is too short for the result.
template <class First, class Second, class Output, class Order, class Execution = execution,
          detail::unless_execution<Order> = 0, detail::unless_container<First> = 0>
auto set_difference(First first, First last, Second second, Second second_last, Output result, Order order,
                    const Execution& where = {}) {
    constexpr unsigned kept = detail::keeps_singles_of_first;
    return detail::combine_sets("set_difference", kept, first, last, second, second_last, result, order, where);
}

/// \overload
template <class First, class Second, class Output, class Execution = execution, detail::if_execution<Execution> = 0,
          detail::unless_container<First> = 0>
auto set_difference(First first, First last, Second second, Second second_last, Output result,
                    const Execution& where = {}) {
    return kiln::set_difference(first, last, second, second_last, result, std::less<>(), where);
}

/// Writes the elements that are in just one of two sorted ranges. Each element of one cancels one of the other. Orders
/// and types are as for kiln::set_union.
///
///     kiln::vector<int> a{1, 2, 2}, b{2, 3}, out(3);
///     kiln::set_symmetric_difference(a, b, out);
///     assert((out.to_host() == std::vector{1, 2, 3}));
///
/// \return The end of the output.
/// \cost It costs what kiln::set_union does.
/// \shared_errors It also throws kiln::invalid_argument if the output is too short for the result.
template <class First, class Second, class Output, class Order, class Execution = execution,
          detail::unless_execution<Order> = 0, detail::unless_container<First> = 0>
auto set_symmetric_difference(First first, First last, Second second, Second second_last, Output result, Order order,
                              const Execution& where = {}) {
    constexpr unsigned kept = detail::keeps_singles_of_first | detail::keeps_singles_of_second;
    return detail::combine_sets("set_symmetric_difference", kept, first, last, second, second_last, result, order,
                                where);
}

/// \overload
template <class First, class Second, class Output, class Execution = execution, detail::if_execution<Execution> = 0,
          detail::unless_container<First> = 0>
auto set_symmetric_difference(First first, First last, Second second, Second second_last, Output result,
                              const Execution& where = {}) {
    return kiln::set_symmetric_difference(first, last, second, second_last, result, std::less<>(), where);
}

/// Tells whether the first sorted range has each element of the second, at least as many times. Orders and types are as
/// for kiln::set_union.
///
///     kiln::vector<int> a{1, 2, 3}, b{1, 3}, c{1, 1};
///     assert(kiln::includes(a, b) && !kiln::includes(a, c));
///
/// \return A `bool`.
/// \cost It costs at most what kiln::set_union does.
/// \shared_errors
template <class First, class Second, class Order, class Execution = execution, detail::unless_execution<Order> = 0,
          detail::unless_container<First> = 0>
auto includes(First first, First last, Second second, Second second_last, Order order, const Execution& where = {}) {
    if constexpr (detail::are_on_host<First, Second>) {
        using item = detail::exact_common_t<detail::host_element<First>, detail::host_element<Second>>;
        detail::host::call call("includes", where);
        return call.run(detail::host::effort::none, KILN_DETAIL_VERSIONS(std::includes, includes),
                        call.reads<!std::is_void_v<item>>(first, last), call.reads(second, second_last),
                        detail::host::orders<detail::host_element<First>, detail::host_element<Second>>(order));
    } else {
        using item = typename detail::set_item<First, Second>::type;
        detail::result_call call("includes", where);
        const auto all = call.reads("first range", first, last);
        const auto wanted = call.reads("second range", second, second_last);
        const auto less = call.template order<item, item>(order);
        const detail::item_count count = call.limited(all.count);
        const auto work = [&](const detail::any_range& result) {
            const auto decide = [&](const detail::index_expr& i, detail::symbol missing) {
                result.store(i, detail::symbol_of(detail::index_expr(missing) == constant<0U>));
            };
            detail::run_set_operation(
                call,
                {detail::erase_input<item>(all.range), count, detail::erase_input<item>(wanted.range), wanted.count,
                 less, detail::keeps_singles_of_second},
                {}, 0, {8, std::nullopt, {}, decide});
        };
        return call.template values<bool, 1>(work, [](const auto& found) { return found[0]; });
    }
}

/// \overload
template <class First, class Second, class Execution = execution, detail::if_execution<Execution> = 0,
          detail::unless_container<First> = 0>
auto includes(First first, First last, Second second, Second second_last, const Execution& where = {}) {
    return kiln::includes(first, last, second, second_last, std::less<>(), where);
}

KILN_DETAIL_TAKES_CONTAINERS(set_union, "[][]i")
KILN_DETAIL_TAKES_CONTAINERS(set_intersection, "[][]i")
KILN_DETAIL_TAKES_CONTAINERS(set_difference, "[][]i")
KILN_DETAIL_TAKES_CONTAINERS(set_symmetric_difference, "[][]i")
KILN_DETAIL_TAKES_CONTAINERS(includes, "[][]")

}  // namespace kiln
