// What kind of order a sort was given, and where it can run.
#pragma once

#include <kiln/by.hpp>
#include <kiln/detail/range/function.hpp>
#include <kiln/detail/language/ordered_key.hpp>

#include <boost/compute/functional/operator.hpp>

#include <array>
#include <cstddef>
#include <functional>
#include <type_traits>

namespace kiln::detail {

template <class Order, class Key>
inline constexpr bool is_ascending = is_one_of<Order, std::less<>, std::less<Key>, compute::less<Key>>;

template <class Order, class Key>
inline constexpr bool is_descending = is_one_of<Order, std::greater<>, std::greater<Key>, compute::greater<Key>>;

/// The elements are their own keys.
template <class Order, class Key>
inline constexpr bool is_natural = is_ascending<Order, Key> || is_descending<Order, Key>;

template <class Order>
inline constexpr bool is_key_order = false;

template <class Function>
inline constexpr bool is_key_order<key_order<Function>> = true;

template <class Order, class Key>
constexpr std::size_t checked_key_bytes() {
    constexpr std::size_t bytes = key_bytes<Key>;
    static_assert(bytes != 0 || !is_key_order<Order>, "kiln::by: return a number, or several with kiln::keys(...)");
    static_assert(bytes != 0 || is_key_order<Order>,
                  "kiln: this type has no order of its own on the device. Pass kiln::by(key) or a comparing lambda, or "
                  "declare it with KILN_STRONG_TYPE");
    return bytes;
}

/// Any order as a comparator of two exprs, with the results that a sort in that order would have.
template <class Order>
struct comparator_for {
    const Order& order;

    template <class A, class B>
    expr<bool> operator()(const kiln_expr<A>& a, const kiln_expr<B>& b) const {
        if constexpr (is_key_order<Order>) {
            const auto first = detail::call_function(order.key, a);
            return compare_keys(first, detail::call_function(order.key, b), false);
        } else if constexpr (!is_natural<Order, A> && !is_natural<Order, B>) {
            return detail::convert<bool>(detail::call_function(order, a, b));
        } else if constexpr (std::is_same_v<A, B>) {
            return compare_keys(a, b, is_descending<Order, A>);
        } else {
            using typed = std::conditional_t<is_natural<Order, A>, A, B>;
            using number =
                std::conditional_t<is_one_of<Order, std::less<>, std::greater<>>, common_number_t<A, B>, typed>;
            return compare_keys(detail::operand<number>(a), detail::operand<number>(b),
                                is_descending<Order, A> || is_descending<Order, B>);
        }
    }

    using result_type = bool;  // see is_text_function

private:
    template <class Key>
    static expr<bool> compare_keys(const Key& a, const Key& b, bool descending) {
        const symbol first = detail::ordered_key(a, descending);
        return expr<bool>(ordered_key_less(first, detail::ordered_key(b, descending), checked_key_bytes<Order, Key>()));
    }
};

/// Whether a key has a device value in it, as one read from a view does.
template <class Key>
inline constexpr bool holds_expr = false;

template <template <class...> class Composite, class... Parts>
inline constexpr bool holds_expr<Composite<Parts...>> = any_expr<Composite<Parts...>> || (holds_expr<Parts> || ...);

template <class Part, std::size_t Count>
inline constexpr bool holds_expr<std::array<Part, Count>> = holds_expr<Part>;

/// Not if it reads a view, or is OpenCL C text.
template <class Order, class Key>
constexpr bool runs_on_host() {
    if constexpr (is_natural<Order, Key>) {
        return true;
    } else if constexpr (!is_key_order<Order>) {
        return std::is_invocable_r_v<bool, const Order&, const Key&, const Key&>;
    } else if constexpr (std::is_invocable_v<const decltype(Order::key)&, const Key&>) {
        using key = std::decay_t<std::invoke_result_t<const decltype(Order::key)&, const Key&>>;
        return key_bytes<key> != 0 && !holds_expr<key>;
    } else {
        return false;
    }
}

/// Not if it needs plain values, or a type that Kiln cannot see into. An order that can run nowhere is left to the
/// device's side, which says what is wrong with it.
template <class Order, class Key>
constexpr bool runs_on_device() {
    if constexpr (!runs_on_host<Order, Key>()) {
        return true;
    } else if constexpr (is_natural<Order, Key>) {
        return key_bytes<Key> != 0;
    } else if constexpr (is_opaque<Key>) {
        return false;
    } else if constexpr (is_key_order<Order>) {
        return std::is_invocable_v<const decltype(Order::key)&, const expr<Key>&>;
    } else {
        return std::is_invocable_v<const Order&, const expr<Key>&, const expr<Key>&>;
    }
}

}  // namespace kiln::detail
