/// \file
/// Sorts of many segments of a range in one call.
#pragma once

#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/detail/runtime/containers.hpp>
#include <kiln/detail/segmented_sort/segmented_sort.hpp>

#include <functional>

namespace kiln {

/// Sorts each segment of a range by itself, stably. It takes any order that kiln::sort does.
///
///     kiln::vector<int> v{9, 4, 3, 1, 2}, offsets{0, 2, 5};
///     kiln::segmented_sort(v, offsets);
///     assert((v.to_host() == std::vector{4, 9, 1, 2, 3}));
///
/// Segment `i` holds the elements from `offsets[i]` up to `offsets[i + 1]`, so m segments take m + 1 offsets, of any
/// integer type. Segments may be empty, and of any length. Elements outside all of them stay as they are.
///
/// \cost It is a merge sort, so a key function runs at each comparison. A GPU sorts a segment of up to a few thousand
/// elements in local memory, and shares a longer one among its work-groups. A CPU gives each segment to one core. For a
/// few very long segments, a kiln::sort of each is faster. Scratch is a copy of the data, and on a GPU up to 18 indices
/// for each segment, which is never much more than one for each element. A CPU takes a second copy for values or
/// composed ranges. Elements that exceed 32 bytes with their values are sorted through their indices. If memory is
/// short, the call waits for the offsets and sorts fewer segments at a time.
/// \shared_errors If an offset decreases or leaves the range, nothing is written, and kiln::finish throws
/// kiln::invalid_argument. On host ranges, the call itself does.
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

/// \overload
template <class Iterator, class Offsets, detail::unless_container<Iterator> = 0>
void segmented_sort(Iterator first, Iterator last, Offsets offsets_first, Offsets offsets_last,
                    const execution& where = {}) {
    kiln::segmented_sort(first, last, offsets_first, offsets_last, std::less<>{}, where);
}

/// Sorts each segment of keys as kiln::segmented_sort does, and moves a value along with each key.
///
///     kiln::vector<int> keys{9, 4, 3, 1}, values{10, 20, 30, 40}, offsets{0, 2, 4};
///     kiln::segmented_sort_by_key(keys, values, offsets);
///     assert((keys.to_host() == std::vector{4, 9, 1, 3} && values.to_host() == std::vector{20, 10, 40, 30}));
///
/// \cost It costs what kiln::segmented_sort does, for keys and values together.
/// \shared_errors If an offset decreases or leaves the range, nothing is written, and kiln::finish throws
/// kiln::invalid_argument. On host ranges, the call itself does.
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

/// \overload
template <class Keys, class Values, class Offsets, detail::unless_container<Keys> = 0>
void segmented_sort_by_key(Keys keys_first, Keys keys_last, Values values_first, Offsets offsets_first,
                           Offsets offsets_last, const execution& where = {}) {
    kiln::segmented_sort_by_key(keys_first, keys_last, values_first, offsets_first, offsets_last, std::less<>{}, where);
}

KILN_DETAIL_TAKES_CONTAINERS(segmented_sort, "[][]")
KILN_DETAIL_TAKES_CONTAINERS(segmented_sort_by_key, "[]n[]")

}  // namespace kiln
