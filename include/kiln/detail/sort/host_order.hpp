// Compares two elements on the host, as a device would.
#pragma once

#include <kiln/by.hpp>
#include <kiln/detail/range/order.hpp>
#include <kiln/detail/sort/host_radix.hpp>

#include <functional>
#include <type_traits>

namespace kiln::detail {

template <class Order, class Key>
bool goes_before(const Order& order, const Key& a, const Key& b) {
    // Kiln has an order of its own only for keys. Any other type may have just a >, or a std::less of its own.
    constexpr bool is_callable = std::is_invocable_r_v<bool, const Order&, const Key&, const Key&>;
    if constexpr (!is_natural<Order, Key> || ((key_bytes<Key> == 0 || may_be_own_order<Order, Key>)&&is_callable)) {
        return order(a, b);
    } else if constexpr (is_descending<Order, Key>) {
        return detail::goes_before(std::less<>{}, b, a);
    } else if constexpr (std::is_integral_v<number_t<Key>> && !has_own_order<Key>) {
        return detail::to_number(a) < detail::to_number(b);
    } else if constexpr (std::is_floating_point_v<number_t<Key>>) {
        return detail::ordered_bits_on_host(a) < detail::ordered_bits_on_host(b);
    } else if constexpr (key_bytes<Key> != 0) {
        return detail::compare_keys(a, b) < 0;
    } else {
        return a < b;
    }
}

}  // namespace kiln::detail
