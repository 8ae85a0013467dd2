// kiln::sort and kiln::stable_sort, for integers, float, double, enums and KILN_STRONG_TYPE types.
//
// The order is std::less (the default) or std::greater, or Boost.Compute's less or greater. Floating keys have one
// order on every device and at every size: -0 equals +0, and every NaN is greater than every number and equal to any
// other NaN. Each element keeps its bits.
//
// Cost: a radix sort, linear in the bytes of the keys. Scratch is one copy of the range and at most 15% more.
// Throws kiln::invalid_argument for a bad range, and kiln::out_of_memory, in both cases with the data untouched.
#pragma once

#include <kiln/detail/adapter/buffer_span.hpp>
#include <kiln/detail/adapter/order.hpp>
#include <kiln/detail/adapter/queue.hpp>
#include <kiln/detail/strategy/radix_sort.hpp>

#include <functional>

namespace kiln {

/// Sorts [first, last), keeping equal keys in their order.
template <class Iterator, class Order, detail::unless_queue<Order> = 0>
void stable_sort(Iterator first, Iterator last, Order /*order*/, detail::optional_queue queue = {}) {
    using types = detail::radix_types<detail::key_order<detail::element_of<Iterator>, Order>, detail::opaque<0>>;
    const detail::argument_checker check("sort", queue.get());
    const auto keys = check.range("key", first, last);
    check.writable("key", keys);

    detail::call run(queue.get());
    detail::radix_sort<types>(run, {keys.first, {}}, keys.count);
}

template <class Iterator>
void stable_sort(Iterator first, Iterator last, detail::optional_queue queue = {}) {
    kiln::stable_sort(first, last, std::less<>{}, queue);
}

/// Sorts [first, last). The order of equal keys is not promised.
template <class Iterator, class Order, detail::unless_queue<Order> = 0>
void sort(Iterator first, Iterator last, Order order, detail::optional_queue queue = {}) {
    kiln::stable_sort(first, last, order, queue);
}

template <class Iterator>
void sort(Iterator first, Iterator last, detail::optional_queue queue = {}) {
    kiln::sort(first, last, std::less<>{}, queue);
}

}  // namespace kiln
