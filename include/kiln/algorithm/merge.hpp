/// \file
/// The merge of two sorted ranges.
#pragma once

#include <kiln/detail/host/algorithms.hpp>
#include <kiln/detail/merge/merge.hpp>
#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/detail/runtime/containers.hpp>

#include <algorithm>
#include <functional>
#include <limits>
#include <type_traits>

namespace kiln {
namespace detail {

template <class Wide, class T>
inline constexpr bool holds_all_of = std::numeric_limits<Wide>::digits >= std::numeric_limits<T>::digits &&
                                     (std::is_signed_v<Wide> || !std::is_signed_v<T>);

template <class A, class B>
auto exact_common() {
    if constexpr (std::is_arithmetic_v<A> && std::is_arithmetic_v<B>) {
        using common = std::common_type_t<A, B>;
        return type_holder<std::conditional_t<holds_all_of<common, A> && holds_all_of<common, B>, common, void>>{};
    } else {
        return type_holder<std::conditional_t<std::is_same_v<A, B>, A, void>>{};
    }
}

/// The common type of two, if it holds every value of both, and otherwise void.
template <class A, class B>
using exact_common_t = typename decltype(exact_common<A, B>())::type;

}  // namespace detail

/// Merges two sorted ranges stably. Among equal elements, those of the first range go first. It takes any order that
/// kiln::sort does.
///
///     kiln::vector<int> a{1, 4, 6}, b{2, 5}, out(5);
///     kiln::merge(a, b, out);
///     assert((out.to_host() == std::vector{1, 2, 4, 5, 6}));
///
/// The two ranges may differ in type, and each element is compared and converted as its own. If an input is not sorted,
/// the output is not defined, but nothing is accessed outside the ranges.
///
/// \return The end of the output.
/// \cost Each element is read and written once, in up to two launches. Scratch is under 1% for plain buffers of one
/// type, and a copy of each other range. The call instead takes a binary search for each element, and no scratch, for
/// elements over 32 bytes, if memory is short, or for two types that have a comparator or no common type that holds
/// both.
/// \shared_errors
template <class First, class Second, class Output, class Order, detail::unless_execution<Order> = 0,
          detail::unless_container<First> = 0>
Output merge(First first, First last, Second second, Second second_last, Output result, Order order,
             const execution& where = {}) {
    if constexpr (detail::are_on_host<First, Second, Output>) {
        detail::host::call call("merge", where);
        const auto a = call.reads(first, last);
        const auto b =
            call.reads<detail::host::device_converts<detail::host_element<Second>, Output>>(second, second_last);
        return call.run(detail::host::effort::light, KILN_DETAIL_VERSIONS(std::merge, merge), a, b,
                        call.writes<detail::host_element<First>>(result, a.count + b.count),
                        detail::host::orders<detail::host_element<Second>, detail::host_element<First>>(order));
    } else {
        // Two types that the common one holds exactly can move as that, unless a comparator would see the difference.
        using a_type = detail::element_of<First>;
        using b_type = detail::element_of<Second>;
        using common = detail::exact_common_t<a_type, b_type>;
        constexpr bool is_one_type =
            std::is_same_v<a_type, b_type> || (!std::is_void_v<common> && detail::is_natural<Order, common>);
        using a_item = std::conditional_t<is_one_type, common, a_type>;
        using b_item = std::conditional_t<is_one_type, common, b_type>;

        detail::checked_call call("merge", where);
        const auto a = call.reads("first range", first, last);
        const auto b = call.reads("second range", second, second_last);
        const detail::item_count a_count = call.limited(a.count, detail::advanced(result, b.count));
        const auto output = call.writes("output range", result, a_count.most + b.count);
        const auto run = is_one_type ? detail::run_merge : detail::merge_by_search;
        run(call, {{detail::erase_input<a_item>(a.range), a_count, detail::erase_output<a_item>(output.range)},
                   {detail::erase_input<b_item>(b.range), b.count, detail::erase_output<b_item>(output.range)},
                   call.order<b_item, a_item>(order)});
        return detail::advanced(result, output.count);
    }
}

/// \overload
template <class First, class Second, class Output, detail::unless_container<First> = 0>
Output merge(First first, First last, Second second, Second second_last, Output result, const execution& where = {}) {
    return kiln::merge(first, last, second, second_last, result, std::less<>(), where);
}

KILN_DETAIL_TAKES_CONTAINERS(merge, "[][]i")

}  // namespace kiln
