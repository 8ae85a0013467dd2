/// \file
/// Orders by a key.
#pragma once

#include <kiln/detail/language/operators.hpp>
#include <kiln/detail/language/ordered_key.hpp>

#include <array>
#include <cmath>
#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

namespace kiln {
namespace detail {

/// Returns a negative number, zero or a positive one, as `a` goes before, with or after `b`.
template <class A, class B>
int compare_keys(const A& a, const B& b) {
    if constexpr (key_traits<A>::is_descending) {
        return detail::compare_keys(b.key, a.key);
    } else if constexpr (is_overloaded<overloads::less, A, B>() || is_wide_integer<A>) {
        return int{static_cast<bool>(b < a)} - int{static_cast<bool>(a < b)};
    } else if constexpr (is_number<A>) {
        using number = std::common_type_t<number_t<A>, number_t<B>>;
        const auto x = static_cast<number>(detail::to_number(a));
        const auto y = static_cast<number>(detail::to_number(b));
        if (std::isnan(x) || std::isnan(y)) return int{std::isnan(x)} - int{std::isnan(y)};
        return int{x > y} - int{x < y};
    } else {
        int result = 0;
        detail::for_each_number<parts_of<A>::count>([&](auto number) {
            if (result == 0) result = detail::compare_keys(detail::get_part<number>(a), detail::get_part<number>(b));
        });
        return result;
    }
}

template <class Function>
struct key_order {
    Function key;

    /// The same order on the host, for the standard library's algorithms.
    template <class A, class B>
    bool operator()(const A& a, const B& b) const {
        return detail::compare_keys(key(a), key(b)) < 0;
    }
};

}  // namespace detail

/// Returns the ascending order of `key(element)`. A key is a number, also of 128 bits, an enum or an id; or a
/// kiln::descending key; or a kiln::keys list, pair, tuple or array of keys. Floats are ordered as in kiln::sort.
///
///     kiln::vector<int> v{2, 3, 4, 1};
///     kiln::sort(v, kiln::by([](auto x) { return kiln::keys(x % 2, kiln::descending(x)); }));
///     assert((v.to_host() == std::vector{4, 2, 3, 1}));
///
/// The result is also a comparator for the standard library's sorts, with the same order.
///
/// \cost kiln::sort takes a radix sort for such an order, where a comparator would need the slower merge sort.
template <class Function>
detail::key_order<Function> by(Function key) {
    return {std::move(key)};
}

/// Returns a key that compares by the first of these, then by the second, and so on.
template <class... Keys>
std::tuple<Keys...> keys(const Keys&... each) {
    return std::tuple<Keys...>(each...);
}

/// Returns a key of the opposite order.
template <class Key>
detail::descending_key<Key> descending(const Key& key) {
    return {key};
}

}  // namespace kiln
