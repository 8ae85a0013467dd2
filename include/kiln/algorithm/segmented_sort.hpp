// kiln::segmented_sort and kiln::segmented_sort_by_key: sort many segments of a range, each by itself, in one call.
// Segment i holds the elements from offsets[i] up to offsets[i + 1], so m segments take m + 1 offsets, of any integer
// type. Segments may be empty, and elements outside all of them stay as they are. The orders are those of kiln::sort.
// Equal keys keep their order.
//
// The offsets are read on the device, after the call has returned. If any decreases or leaves the range, nothing is
// sorted.
//
// Cost: a merge sort of each segment, in local memory for those of up to a few thousand elements. Scratch is a copy of
// the ranges and a few indices for each segment. Throws kiln::invalid_argument for a bad range, and
// kiln::out_of_memory, in both cases with the data untouched.
#pragma once

#include <kiln/detail/adapter/argument_checker.hpp>
#include <kiln/detail/adapter/queue.hpp>
#include <kiln/detail/algorithm/sort_segments_in_order.hpp>

#include <functional>

namespace kiln {

template <class Iterator, class Offsets, class Order, detail::unless_queue<Order> = 0>
void segmented_sort(Iterator first, Iterator last, Offsets offsets_first, Offsets offsets_last, Order order,
                    detail::optional_queue queue = {}) {
    detail::argument_checker check("segmented_sort", queue.get());
    const auto keys = check.writes("range", first, last);
    const auto offsets = check.reads("offset range", offsets_first, offsets_last);
    detail::sort_segments_in_order(check, queue.get(), keys, detail::no_values{}, offsets, order);
}

template <class Iterator, class Offsets>
void segmented_sort(Iterator first, Iterator last, Offsets offsets_first, Offsets offsets_last,
                    detail::optional_queue queue = {}) {
    kiln::segmented_sort(first, last, offsets_first, offsets_last, std::less<>{}, queue);
}

/// Moves a value along with each key.
template <class Keys, class Values, class Offsets, class Order, detail::unless_queue<Order> = 0>
void segmented_sort_by_key(Keys keys_first, Keys keys_last, Values values_first, Offsets offsets_first,
                           Offsets offsets_last, Order order, detail::optional_queue queue = {}) {
    detail::argument_checker check("segmented_sort_by_key", queue.get());
    const auto keys = check.writes("key range", keys_first, keys_last);
    const auto values = check.writes("value range", values_first, keys.count);
    const auto offsets = check.reads("offset range", offsets_first, offsets_last);
    detail::sort_segments_in_order(check, queue.get(), keys, values.range, offsets, order);
}

template <class Keys, class Values, class Offsets>
void segmented_sort_by_key(Keys keys_first, Keys keys_last, Values values_first, Offsets offsets_first,
                           Offsets offsets_last, detail::optional_queue queue = {}) {
    kiln::segmented_sort_by_key(keys_first, keys_last, values_first, offsets_first, offsets_last, std::less<>{}, queue);
}

}  // namespace kiln
