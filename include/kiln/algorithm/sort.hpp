// kiln::sort and kiln::stable_sort. The order is one of:
//
//   - std::less (the default) or std::greater, or Boost.Compute's, for numbers, enums, KILN_STRONG_TYPE types, and
//     pairs, tuples (zip ranges) and arrays of those. Floats have one order everywhere and at every size: -0 equals
//     +0, and every NaN is greater than every number and equal to any other NaN.
//   - kiln::by(key), where the key is a lambda or a kiln::bit_range.
//   - A comparator: a lambda, or any function of Boost.Compute's. If it is not a strict weak order, the elements end up
//     in no particular order, but none is lost.
//
// Each element keeps its bits. A host range is sorted on the host or on the device, whichever is faster for its size,
// and the call returns when that is done. The host calls the order of a large one from several threads.
//
// Cost: the first two are radix sorts, linear in the bytes in which keys differ; a comparator takes a merge sort.
// Scratch for numbers in a plain buffer is one copy of the range and at most 15% more. docs/algorithms.md has the other
// cases. If memory is short, the sort goes in pieces, which is slower and waits for the device.
// Throws kiln::invalid_argument for a bad range, and kiln::out_of_memory, in both cases with the data untouched.
#pragma once

#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/detail/runtime/containers.hpp>
#include <kiln/detail/sort/host_ranges.hpp>
#include <kiln/detail/sort/sort.hpp>

#include <functional>

namespace kiln {

/// Sorts [first, last), keeping equal keys in their order.
template <class Iterator, class Order, class Where = execution, detail::unless_execution<Order> = 0>
void stable_sort(Iterator first, Iterator last, Order order, const Where& where = {}) {
    if constexpr (detail::are_on_host<Iterator>) {
        detail::sort_host_ranges("sort", first, last, nullptr, detail::order_in<Where, Iterator>(order), where);
    } else {
        detail::checked_call call("sort", where);
        const auto data = call.writes("range", first, last);
        detail::sort_device_ranges(call, order, call.limited(data.count), data);
    }
}

template <class Iterator>
void stable_sort(Iterator first, Iterator last, const execution& where = {}) {
    kiln::stable_sort(first, last, std::less<>{}, where);
}

/// Sorts [first, last). The order of equal keys is not promised.
template <class Iterator, class Order, class Where = execution, detail::unless_execution<Order> = 0>
void sort(Iterator first, Iterator last, Order order, const Where& where = {}) {
    kiln::stable_sort(first, last, order, where);
}

template <class Iterator>
void sort(Iterator first, Iterator last, const execution& where = {}) {
    kiln::sort(first, last, std::less<>{}, where);
}

KILN_DETAIL_TAKES_CONTAINERS(stable_sort, "[]")
KILN_DETAIL_TAKES_CONTAINERS(sort, "[]")

}  // namespace kiln
