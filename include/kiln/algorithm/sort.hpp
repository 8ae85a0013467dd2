/// \file
/// The sort of a range. The entry of kiln::sort has the orders and the costs.
#pragma once

#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/detail/runtime/containers.hpp>
#include <kiln/detail/sort/host_ranges.hpp>
#include <kiln/detail/sort/sort.hpp>

#include <functional>

namespace kiln {

/// Sorts a range, and keeps equal elements in their order. It is the same call as kiln::sort.
///
///     kiln::vector<int> v{21, 13, 20, 11};
///     kiln::stable_sort(v, kiln::by([](auto x) { return x / 10; }));
///     assert((v.to_host() == std::vector{13, 11, 21, 20}));
///
/// \cost It costs what kiln::sort does.
/// \shared_errors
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

/// \overload
template <class Iterator>
void stable_sort(Iterator first, Iterator last, const execution& where = {}) {
    kiln::stable_sort(first, last, std::less<>{}, where);
}

/// Sorts a range, stably. Each element keeps its bits.
///
///     kiln::vector<int> v{8, -1, 3, 2};
///     kiln::sort(v);
///     assert((v.to_host() == std::vector{-1, 2, 3, 8}));
///
/// The order is one of these:
/// - `std::less`, which is the default, `std::greater`, or Boost.Compute's two. They order numbers, 128-bit integers,
///   enums and KILN_STRONG_TYPE types, and pairs, tuples (zip ranges) and arrays of those, by a radix sort.
/// - kiln::by, of a lambda or a kiln::bit_range. It orders any element by a radix sort.
/// - A comparator, which is a lambda or a function of Boost.Compute's. It takes a merge sort. If it is not a strict
///   weak order, as `a < b` is not on floats with a NaN among them, the elements end up in no particular order. None is
///   lost, and nothing hangs or leaves its buffer.
///
/// The radix sorts give floats one order on every device and at every size: -0 equals +0, and every NaN is greater than
/// every number and equal to any other NaN. Sorting doubles in this way needs no fp64 support.
///
/// A host range is sorted on the host or on the device, as docs/host_ranges.md describes. The host sorts a large one on
/// all cores if the order holds nothing, or is marked with kiln::thread_safe.
///
/// \cost A radix sort of a large input usually moves the data three or four times on a GPU, and twice on a CPU, for
/// each 8 bytes of the key or part of that. Bits in which all keys agree cost little, since the device finds them by
/// itself. If memory is short, the range is split into pieces that fit, which is slower and waits for the device.
/// Scratch for a large input is as follows, where a number in a lambda counts as captured.
/// - A radix sort of plain buffers takes a copy of the data and at most 15% more. That needs a bit range, or a key that
///   captures nothing, has at most 8 bytes and comes from an element of at most 16.
/// - Any other key is worked out beforehand, and adds two copies of up to 8 key bytes for each element. If element and
///   value exceed 8 bytes, they are then sorted through their indices.
/// - A comparator takes a copy of the data and under 1% more, for a plain buffer with no values. Elements over 32 bytes
///   are sorted through their indices.
/// - The data is copied twice for a composed range, and for values that go with a comparator or with such a key.
/// - Sorting through indices takes two indices for each element, and a copy of the data.
///
/// \shared_errors
template <class Iterator, class Order, class Where = execution, detail::unless_execution<Order> = 0>
void sort(Iterator first, Iterator last, Order order, const Where& where = {}) {
    kiln::stable_sort(first, last, order, where);
}

/// \overload
template <class Iterator>
void sort(Iterator first, Iterator last, const execution& where = {}) {
    kiln::sort(first, last, std::less<>{}, where);
}

KILN_DETAIL_TAKES_CONTAINERS(stable_sort, "[]")
KILN_DETAIL_TAKES_CONTAINERS(sort, "[]")

}  // namespace kiln
