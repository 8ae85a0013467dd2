/// \file
/// Sorts of keys that each carry a value.
#pragma once

#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/detail/runtime/containers.hpp>
#include <kiln/detail/sort/host_ranges.hpp>
#include <kiln/detail/sort/sort.hpp>

#include <functional>

namespace kiln {

/// Sorts keys with their values, and keeps equal keys in their order. It is the same call as kiln::sort_by_key.
///
///     kiln::vector<int> keys{2, 1, 2, 1}, values{10, 20, 30, 40};
///     kiln::stable_sort_by_key(keys, values);
///     assert((values.to_host() == std::vector{20, 40, 10, 30}));
///
/// \cost It costs what kiln::sort_by_key does.
/// \shared_errors
template <class Keys, class Values, class Order, class Where = execution, detail::unless_execution<Order> = 0,
          detail::unless_container<Keys> = 0>
void stable_sort_by_key(Keys keys_first, Keys keys_last, Values values_first, Order order, const Where& where = {}) {
    if constexpr (detail::are_on_host<Keys, Values>) {
        detail::sort_host_ranges("sort_by_key", keys_first, keys_last, values_first,
                                 detail::order_in<Where, Keys>(order), where);
    } else {
        detail::checked_call call("sort_by_key", where);
        const auto keys = call.writes("key range", keys_first, keys_last);
        const detail::item_count count = call.limited(keys.count, values_first);
        detail::sort_device_ranges(call, order, count, keys, call.writes("value range", values_first, count.most));
    }
}

/// \overload
template <class Keys, class Values, detail::unless_container<Keys> = 0>
void stable_sort_by_key(Keys keys_first, Keys keys_last, Values values_first, const execution& where = {}) {
    kiln::stable_sort_by_key(keys_first, keys_last, values_first, std::less<>{}, where);
}

/// Sorts keys as kiln::sort does, and moves a value along with each. The values are of any trivially copyable type.
/// Both ranges are on the device, or both on the host.
///
///     kiln::vector<int> keys{3, 1, 2}, values{10, 20, 30};
///     kiln::sort_by_key(keys, values);
///     assert((keys.to_host() == std::vector{1, 2, 3} && values.to_host() == std::vector{20, 30, 10}));
///
/// \cost It costs what kiln::sort does, with the values moved whenever the keys are. For numbers as keys, in plain
/// buffers, scratch is one copy of both ranges and at most 15% more.
/// \shared_errors
template <class Keys, class Values, class Order, class Where = execution, detail::unless_execution<Order> = 0,
          detail::unless_container<Keys> = 0>
void sort_by_key(Keys keys_first, Keys keys_last, Values values_first, Order order, const Where& where = {}) {
    kiln::stable_sort_by_key(keys_first, keys_last, values_first, order, where);
}

/// \overload
template <class Keys, class Values, detail::unless_container<Keys> = 0>
void sort_by_key(Keys keys_first, Keys keys_last, Values values_first, const execution& where = {}) {
    kiln::sort_by_key(keys_first, keys_last, values_first, std::less<>{}, where);
}

KILN_DETAIL_TAKES_CONTAINERS(stable_sort_by_key, "[]n")
KILN_DETAIL_TAKES_CONTAINERS(sort_by_key, "[]n")

}  // namespace kiln
