// Sorts in an order whose types are erased, for the algorithms that have a sort as one of their steps.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/language/ordered_key.hpp>
#include <kiln/detail/range/argument_checker.hpp>
#include <kiln/detail/range/order.hpp>
#include <kiln/detail/sort/job.hpp>

#include <cstddef>
#include <functional>

namespace kiln::detail {

struct any_order {
    std::function<symbol(symbol, symbol)> less;
    std::size_t key_bytes = 0;          // This is 0 for a comparator.
    std::function<symbol(symbol)> key;  // It gives what language/ordered_key.hpp makes of an element's key.

    /// Whether the key fits one number.
    bool has_short_key() const { return key_bytes != 0 && key_bytes <= 8; }
};

/// Checks the order's views. The result refers to `order`.
template <class Element, class Order>
any_order erase_order(argument_checker& check, const Order& order) {
    any_order erased{check.order<Element, Element>(order), 0, {}};
    if constexpr (is_key_order<Order>) {
        erased.key_bytes = key_bytes<decltype(detail::call_function(order.key, expr<Element>()))>;
        erased.key = [&order](symbol item) {
            return detail::ordered_key(detail::call_function(order.key, expr<Element>(item)), false);
        };
    } else if constexpr (is_natural<Order, Element>) {
        erased.key_bytes = key_bytes<Element>;
        erased.key = [](symbol item) {
            return detail::ordered_key(expr<Element>(item), is_descending<Order, Element>);
        };
    }
    return erased;
}

/// The ascending order of unsigned numbers that have this many bytes in use, and the size that bits_bytes gives.
any_order order_of_numbers(std::size_t key_bytes);

/// It is stable, and goes in pieces if memory is short.
void sort_in_order(device_call& call, const sort_job& job, const any_order& order);

/// Writes the indices that a stable sort would move to each place. Scratch is a copy of the keys, or for a comparator
/// or a long key of the elements, and what a sort of those with the indices takes.
void sort_indices(device_call& call, const any_range& elements, const item_count& count, const any_order& order,
                  const device_memory& indices);

}  // namespace kiln::detail

#ifndef KILN_SEPARATE_COMPILATION
#include <kiln/detail/sort/any_order.ipp>
#endif
