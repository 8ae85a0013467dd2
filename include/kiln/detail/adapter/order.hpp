// Recognises the standard library's and Boost.Compute's orders.
#pragma once

#include <kiln/detail/codegen/key_order.hpp>
#include <kiln/detail/opencl.hpp>

#include <boost/compute/functional/operator.hpp>

#include <functional>
#include <type_traits>

namespace kiln::detail {

template <class T, class... Candidates>
inline constexpr bool is_one_of = (std::is_same_v<T, Candidates> || ...);

template <class Order, class Key>
inline constexpr bool is_ascending = is_one_of<Order, std::less<>, std::less<Key>, compute::less<Key>>;

template <class Order, class Key>
inline constexpr bool is_descending = is_one_of<Order, std::greater<>, std::greater<Key>, compute::greater<Key>>;

template <class Key, class Order>
struct checked_key_order {
    static_assert(is_number<Key>,
                  "kiln: sort integers, float, double or an enum, or declare the key with KILN_STRONG_TYPE");
    static_assert(is_ascending<Order, Key> || is_descending<Order, Key>, "kiln: sort with std::less or std::greater");
    using type = number_order<number_t<Key>, is_descending<Order, Key>>;
};

template <class Key, class Order>
using key_order = typename checked_key_order<Key, Order>::type;

}  // namespace kiln::detail
