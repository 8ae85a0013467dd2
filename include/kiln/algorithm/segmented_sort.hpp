// kiln::segmented_sort and kiln::segmented_sort_by_key: sort many segments of a range, each by itself, in one call.
// Segment i holds the elements from offsets[i] up to offsets[i + 1], so m segments take m + 1 offsets, of any integer
// type. Segments may be empty, and elements outside all of them stay as they are. The orders are those of kiln::sort.
// Equal keys keep their order.
//
// If any offset decreases or leaves the range, nothing is sorted. A call on host ranges throws for that. A device
// reads its offsets after the call has returned, so there kiln::finish does.
//
// Cost: a merge sort of each segment, in local memory for those of up to a few thousand elements. Scratch is a copy of
// the ranges and a few indices for each segment.
// Throws kiln::invalid_argument for a bad range, and kiln::out_of_memory, in both cases with the data untouched.
#pragma once

#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/detail/runtime/containers.hpp>
#include <kiln/detail/segmented_sort/segmented_sort.hpp>

#include <functional>

namespace kiln {

template <class Iterator, class Offsets, class Order, class Where = execution, detail::unless_execution<Order> = 0,
          detail::unless_container<Iterator> = 0>
void segmented_sort(Iterator first, Iterator last, Offsets offsets_first, Offsets offsets_last, Order order,
                    const Where& where = {}) {
    constexpr const char* name = "segmented_sort";
    if constexpr (detail::are_on_host<Iterator, Offsets>) {
        detail::sort_host_segments(name, first, last, nullptr, offsets_first, offsets_last,
                                   detail::order_in<Where, Iterator>(order), where);
    } else {
        detail::checked_call call(name, where);
        const auto keys = call.writes("range", first, last);
        const auto offsets = call.reads("offset range", offsets_first, offsets_last);
        const detail::sort_job job{detail::erase_range(keys.range), {}, call.limited(keys.count)};
        detail::sort_device_segments<detail::element_of<Iterator>>(call, job, offsets, order);
    }
}

template <class Iterator, class Offsets, detail::unless_container<Iterator> = 0>
void segmented_sort(Iterator first, Iterator last, Offsets offsets_first, Offsets offsets_last,
                    const execution& where = {}) {
    kiln::segmented_sort(first, last, offsets_first, offsets_last, std::less<>{}, where);
}

/// Moves a value along with each key.
template <class Keys, class Values, class Offsets, class Order, class Where = execution,
          detail::unless_execution<Order> = 0, detail::unless_container<Keys> = 0>
void segmented_sort_by_key(Keys keys_first, Keys keys_last, Values values_first, Offsets offsets_first,
                           Offsets offsets_last, Order order, const Where& where = {}) {
    constexpr const char* name = "segmented_sort_by_key";
    if constexpr (detail::are_on_host<Keys, Values, Offsets>) {
        detail::sort_host_segments(name, keys_first, keys_last, values_first, offsets_first, offsets_last,
                                   detail::order_in<Where, Keys>(order), where);
    } else {
        detail::checked_call call(name, where);
        const auto keys = call.writes("key range", keys_first, keys_last);
        const detail::item_count count = call.limited(keys.count, values_first);
        const auto values = call.writes("value range", values_first, count.most);
        const auto offsets = call.reads("offset range", offsets_first, offsets_last);
        const detail::sort_job job{detail::erase_range(keys.range), detail::erase_range(values.range), count};
        detail::sort_device_segments<detail::element_of<Keys>>(call, job, offsets, order);
    }
}

template <class Keys, class Values, class Offsets, detail::unless_container<Keys> = 0>
void segmented_sort_by_key(Keys keys_first, Keys keys_last, Values values_first, Offsets offsets_first,
                           Offsets offsets_last, const execution& where = {}) {
    kiln::segmented_sort_by_key(keys_first, keys_last, values_first, offsets_first, offsets_last, std::less<>{}, where);
}

KILN_DETAIL_TAKES_CONTAINERS(segmented_sort, "[][]")
KILN_DETAIL_TAKES_CONTAINERS(segmented_sort_by_key, "[]n[]")

}  // namespace kiln
