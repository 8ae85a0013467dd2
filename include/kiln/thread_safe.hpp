/// \file
/// The mark that lets a sort on the host call a function from several threads.
#pragma once

#include <kiln/bit_range.hpp>
#include <kiln/by.hpp>

#include <type_traits>
#include <utility>

namespace kiln {
namespace detail {

template <class Function>
struct thread_safe_function {
    Function given;

    template <class... Arguments>
    auto operator()(const Arguments&... arguments) const -> decltype(given(arguments...)) {
        return given(arguments...);
    }
};

/// Whether several threads may call an order at once. One that holds nothing has no state of its own to race for.
template <class Order>
inline constexpr bool is_thread_safe =
    std::is_empty_v<Order> || std::is_same_v<Order, bit_range> || std::is_function_v<std::remove_pointer_t<Order>>;

template <class Function>
inline constexpr bool is_thread_safe<thread_safe_function<Function>> = true;

template <class Function>
inline constexpr bool is_thread_safe<key_order<Function>> = is_thread_safe<Function>;

/// Passes an order's thread safety on to a function that wraps it.
template <class Order, class Function>
auto as_safe_as(Function wrapper) {
    if constexpr (is_thread_safe<Order>) {
        return thread_safe_function<Function>{wrapper};
    } else {
        return wrapper;
    }
}

}  // namespace detail

/// Returns the same comparator or key function, with the promise that several threads may call it at once.
///
///     const std::vector<int> ages{40, 7, 23};
///     std::vector<std::size_t> people{0, 1, 2};
///     kiln::sort(people, kiln::thread_safe([&](std::size_t a, std::size_t b) { return ages[a] < ages[b]; }));
///     assert((people == std::vector<std::size_t>{1, 2, 0}));
///
/// A large sort on the host uses all cores for such a function, and for one that holds nothing, as a lambda without
/// captures or a plain function does. Any other may keep state, so only the calling thread calls it. For kiln::by, mark
/// the key function.
template <class Function>
detail::thread_safe_function<Function> thread_safe(Function function) {
    return {std::move(function)};
}

}  // namespace kiln
