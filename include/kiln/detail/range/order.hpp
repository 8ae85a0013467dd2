// What kind of order a sort was given, and where it can run.
#pragma once

#include <kiln/by.hpp>
#include <kiln/detail/language/control.hpp>
#include <kiln/detail/language/ordered_key.hpp>
#include <kiln/detail/range/function.hpp>
#include <kiln/detail/range/host_range.hpp>
#include <kiln/functional.hpp>
#include <kiln/thread_safe.hpp>

#include <boost/compute/functional/operator.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <type_traits>

namespace kiln::detail {

template <class Order, class Key>
inline constexpr bool is_ascending = is_one_of<Order, std::less<>, std::less<Key>, compute::less<Key>>;

template <class Order, class Key>
inline constexpr bool is_descending = is_one_of<Order, std::greater<>, std::greater<Key>, compute::greater<Key>>;

/// Whether the elements are their own keys.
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
            return compare(first, detail::call_function(order.key, b), false);
        } else if constexpr (!is_natural<Order, A> && !is_natural<Order, B>) {
            return detail::convert<bool>(detail::call_function(order, a, b));
        } else if constexpr (is_one_of<Order, std::less<>, std::greater<>> || std::is_same_v<A, B>) {
            return compare(a, b, is_descending<Order, A>);
        } else {
            using typed = std::conditional_t<is_natural<Order, A>, A, B>;
            const expr<typed> first = detail::convert<typed>(a);
            return compare(first, detail::convert<typed>(b), is_descending<Order, typed>);
        }
    }

    using result_type = bool;  // This marks it as a wrapper, for is_text_function.

private:
    template <class A, class B>
    static expr<bool> compare(const A& a, const B& b, bool descending) {
        if constexpr (checked_key_bytes<Order, A>() != 0) {
            return detail::key_less(a, b, descending);
        } else {
            return {};
        }
    }
};

/// Whether a key has a device value in it, as one read from a view does.
template <class Key>
inline constexpr bool holds_expr = false;

template <template <class...> class Composite, class... Parts>
inline constexpr bool holds_expr<Composite<Parts...>> = any_expr<Composite<Parts...>> || (holds_expr<Parts> || ...);

template <class Part, std::size_t Count>
inline constexpr bool holds_expr<std::array<Part, Count>> = holds_expr<Part>;

/// The host cannot run an order that reads a view, or is OpenCL C text.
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

/// A device cannot run an order that needs plain values, or a type that Kiln cannot see into. An order that can run
/// nowhere is left to the device's side, which says what is wrong with it.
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

/// An enum may have its own operators, or a specialisation of std::less or std::greater, which cannot be detected.
template <class Order, class Key>
inline constexpr bool may_be_own_order = std::is_enum_v<Key> &&
                                         (has_own_order<Key> || is_one_of<Order, std::less<Key>, std::greater<Key>>);

/// Whether the keys are numbers, and the order is that of those numbers.
template <class Order, class Key>
inline constexpr bool is_by_number = (is_natural<Order, Key> && is_number<Key> && !may_be_own_order<Order, Key>);

/// Returns the order for a sort of host elements whose last argument is a Where. For kiln::on_host, which alone is
/// volatile, that takes only plain elements, so that a generic lambda is not compiled for a device too.
template <class Where, class Iterator, class Order>
decltype(auto) order_in(const Order& order) {
    using key = host_element<Iterator>;
    if constexpr (!std::is_volatile_v<Where> || is_natural<Order, key> || !runs_on_host<Order, key>()) {
        return order;
    } else if constexpr (is_key_order<Order>) {
        return kiln::by(
            detail::as_safe_as<Order>([&order](const key& element) -> decltype(auto) { return order.key(element); }));
    } else {
        return detail::as_safe_as<Order>([&order](const key& a, const key& b) -> bool { return order(a, b); });
    }
}

/// Returns a hash of what an order says of two elements, which are plain values or exprs on the host.
template <class Order, class Element>
std::uint64_t verdict_of(const Order& order, const Element& a, const Element& b) {
    if constexpr (is_key_order<Order>) {
        std::uint64_t hash = 0;
        detail::for_each_key_number(order.key(a), false, [&](const auto& number, bool /*descending*/) {
            const auto plain = detail::to_number(detail::native(number));
            hash = mix(hash, kiln::bit_cast<unsigned_of<sizeof(plain)>>(plain));
        });
        return hash;
    } else {
        return detail::number_on_host<bool>(order(a, b)) ? 1 : 0;
    }
}

/// A lambda can tell an expr from a plain value, as sizeof(x) does. No trace shows that, so this runs it on both for a
/// sample of the elements.
template <class Key, class Order>
bool tells_exprs_apart(const Order& order, const Key* keys, std::size_t count) {
    constexpr std::size_t samples = 64;
    bool differs = false;
    for (std::size_t done = 0; done < (std::min)(count, samples) && !differs; ++done) {
        // Neighbours differ in their low bits, and elements that lie far apart in their high ones.
        const std::size_t first = count <= samples ? done : static_cast<std::size_t>(mix(1, done) % count);
        const Key& a = keys[first];
        const Key& b = keys[(first + (done % 2 == 0 ? 1 : count / 2)) % count];
        run_function([&] {
            differs = detail::verdict_of(order, a, b) !=
                      detail::verdict_of(order, detail::from_native(a), detail::from_native(b));
        });
    }
    return differs;
}

/// Whether an order that can run in both places means something else on a device.
template <class Key, class Order>
bool differs_on_device([[maybe_unused]] const Order& order, [[maybe_unused]] const Key* keys,
                       [[maybe_unused]] std::size_t count) {
    if constexpr (is_natural<Order, Key> && is_number<Key>) {
        return may_be_own_order<Order, Key>;
    } else {
        try {
            const auto compare = [&](trace& record) {
                const expr<Key> any(record.parameter(raw_type(sizeof(Key))));
                comparator_for<Order>{order}(any, any);
            };
            if (trace(compare).may_differ_on_host) return true;
        } catch (const unsupported&) {
            return true;
        }
        if constexpr (!is_natural<Order, Key> && !is_text_function<Order>) {
            return detail::tells_exprs_apart(order, keys, count);
        } else {
            return false;
        }
    }
}

}  // namespace kiln::detail
