// Works out what kind of order a sort was given, and hands the sort to the strategy for it.
#pragma once

#include <kiln/by.hpp>
#include <kiln/detail/adapter/argument_checker.hpp>
#include <kiln/detail/adapter/function.hpp>
#include <kiln/detail/expression/ordered_key.hpp>
#include <kiln/detail/range/any_range.hpp>
#include <kiln/detail/strategy/radix_sort.hpp>
#include <kiln/detail/strategy/sort_ranges.hpp>

#include <boost/compute/functional/operator.hpp>

#include <cstddef>
#include <functional>
#include <type_traits>

namespace kiln::detail {

template <class T, class... Candidates>
inline constexpr bool is_one_of = (std::is_same_v<T, Candidates> || ...);

template <class Order, class Key>
inline constexpr bool is_ascending = is_one_of<Order, std::less<>, std::less<Key>, compute::less<Key>>;

template <class Order, class Key>
inline constexpr bool is_descending = is_one_of<Order, std::greater<>, std::greater<Key>, compute::greater<Key>>;

template <class Order>
inline constexpr bool is_key_order = false;

template <class Function>
inline constexpr bool is_key_order<key_order<Function>> = true;

/// In the place of the values, for a sort of keys alone.
struct no_values {};

template <class Values>
any_range erase_values(const Values& values) {
    if constexpr (std::is_same_v<Values, no_values>) {
        return {};
    } else {
        return detail::erase_range(values);
    }
}

/// The elements are their own keys.
template <class Keys, class Values>
void sort_naturally(call& run, const Keys& keys, const Values& values, std::size_t count, bool descending) {
    using element = typename Keys::value_type;
    const auto key = [descending](symbol item) { return detail::ordered_key(expr<element>(item), descending); };
    if constexpr (key_bytes<element> == 0) {
        static_assert(
            never<element>,
            "kiln: this type has no order of its own on the device. Pass kiln::by(key) or a comparing lambda, or "
            "declare it with KILN_STRONG_TYPE");
    } else if constexpr (is_number<element> && is_plain<Keys> && std::is_same_v<Values, no_values>) {
        const key_kind kind = std::is_floating_point_v<number_t<element>> ? key_kind::floating : key_kind::integer;
        radix_sort(run, trace_key(sizeof(element), sizeof(element), key, kind), keys.memory, {}, count);
    } else if constexpr (is_number<element> && is_plain<Keys> && is_plain<Values>) {
        radix_sort(run, trace_key(sizeof(element), sizeof(element), key), keys.memory, values.memory, count);
    } else {
        sort_ranges_by_key(run, {detail::erase_range(keys), detail::erase_values(values), count}, key_bytes<element>,
                           key);
    }
}

template <class Keys, class Values, class Order>
void sort_in_order(argument_checker& check, const compute::command_queue& queue, const Keys& keys, const Values& values,
                   std::size_t count, const Order& order) {
    using element = typename Keys::value_type;
    call run(queue);
    if constexpr (is_ascending<Order, element> || is_descending<Order, element>) {
        detail::sort_naturally(run, keys, values, count, is_descending<Order, element>);
    } else if constexpr (is_key_order<Order>) {
        using key = decltype(detail::call_function(order.key, expr<element>()));
        static_assert(key_bytes<key> != 0, "kiln::by: return a number, or several with kiln::keys(...)");
        check.calls<element>("key function's view", order.key);
        sort_ranges_by_key(run, {detail::erase_range(keys), detail::erase_values(values), count}, key_bytes<key>,
                           [&](symbol item) {
                               return detail::ordered_key(detail::call_function(order.key, expr<element>(item)), false);
                           });
    } else {
        check.calls<element, element>("comparator's view", order);
        sort_ranges_by_comparison(
            run, {detail::erase_range(keys), detail::erase_values(values), count}, [&](symbol a, symbol b) {
                return detail::symbol_of(
                    detail::convert<bool>(detail::call_function(order, expr<element>(a), expr<element>(b))));
            });
    }
}

}  // namespace kiln::detail
