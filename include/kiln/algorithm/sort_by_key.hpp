// kiln::sort_by_key and kiln::stable_sort_by_key: sort keys as kiln::sort does, and move a value along with each.
// Values are of any trivially copyable type.
//
// Cost: a radix sort, which moves keys and values once for each byte of the key. Scratch is one copy of both ranges and
// at most 15% more.
// Throws kiln::invalid_argument for a bad range or if keys and values overlap, and kiln::out_of_memory, in both cases
// with the data untouched.
#pragma once

#include <kiln/detail/adapter/buffer_span.hpp>
#include <kiln/detail/adapter/order.hpp>
#include <kiln/detail/adapter/queue.hpp>
#include <kiln/detail/strategy/radix_sort.hpp>

#include <functional>

namespace kiln {

/// Sorts the keys and their values, keeping equal keys in their order.
template <class Keys, class Values, class Order, detail::unless_queue<Order> = 0>
void stable_sort_by_key(Keys keys_first, Keys keys_last, Values values_first, Order /*order*/,
                        detail::optional_queue queue = {}) {
    using types = detail::radix_types<detail::key_order<detail::element_of<Keys>, Order>,
                                      detail::opaque<sizeof(detail::element_of<Values>)>>;
    const detail::argument_checker check("sort_by_key", queue.get());
    const auto keys = check.range("key", keys_first, keys_last);
    const auto values = check.range("value", values_first, keys.count);
    check.writable("key", keys);
    check.writable("value", values);
    check.disjoint("value", values, "key", keys);

    detail::call run(queue.get());
    detail::radix_sort<types>(run, {keys.first, values.first}, keys.count);
}

template <class Keys, class Values>
void stable_sort_by_key(Keys keys_first, Keys keys_last, Values values_first, detail::optional_queue queue = {}) {
    kiln::stable_sort_by_key(keys_first, keys_last, values_first, std::less<>{}, queue);
}

/// Sorts the keys and their values. The order of equal keys is not promised.
template <class Keys, class Values, class Order, detail::unless_queue<Order> = 0>
void sort_by_key(Keys keys_first, Keys keys_last, Values values_first, Order order, detail::optional_queue queue = {}) {
    kiln::stable_sort_by_key(keys_first, keys_last, values_first, order, queue);
}

template <class Keys, class Values>
void sort_by_key(Keys keys_first, Keys keys_last, Values values_first, detail::optional_queue queue = {}) {
    kiln::sort_by_key(keys_first, keys_last, values_first, std::less<>{}, queue);
}

}  // namespace kiln
