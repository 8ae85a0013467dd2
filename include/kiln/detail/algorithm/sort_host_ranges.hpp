// Sorts host ranges, on the host or on a device. What a device cannot hold, it sorts in pieces that the host merges.
#pragma once

#include <kiln/detail/adapter/argument_checker.hpp>
#include <kiln/detail/adapter/host_range.hpp>
#include <kiln/detail/adapter/order.hpp>
#include <kiln/detail/algorithm/choose_place.hpp>
#include <kiln/detail/algorithm/sort_in_order.hpp>
#include <kiln/detail/host/as_array.hpp>
#include <kiln/detail/host/sort.hpp>
#include <kiln/detail/runtime/host_window.hpp>
#include <kiln/detail/strategy/pieces.hpp>

#include <cstddef>
#include <type_traits>

namespace kiln::detail {

/// Where a device overtakes the host, transfers included. It is chosen before any device is known, so it is that of a
/// fast one.
inline constexpr std::size_t least_sort_for_device = 3500;
/// Against the host's radix sort, a CPU device gains nothing until it uses several cores.
inline constexpr std::size_t least_radix_sort_for_cpu = 1 << 16;

/// `values` is a pointer, or nullptr for keys alone.
template <class Key, class Values, class Order>
void sort_arrays_on_device(call& run, const char* algorithm, Key* keys, Values values, std::size_t count,
                           const Order& order) {
    constexpr bool has_values = std::is_pointer_v<Values>;
    constexpr std::size_t value_bytes = has_values ? sizeof(std::remove_pointer_t<Values>) : 0;
    constexpr bool host_can_merge = runs_on_host<Order, Key>();
    argument_checker check(algorithm, run.context());
    const device_order<Key, Order, true> on_device(order, check);

    const auto sort_piece = [&](std::size_t first, std::size_t size) {
        Values value_start = values;
        if constexpr (has_values) value_start += first;
        host_window key_window(run, keys + first, size, sizeof(Key), host_window::use::update);
        host_window value_window(run, value_start, size, value_bytes, host_window::use::update);
        const sort_job job{plain_range(key_window.memory()),
                           has_values ? plain_range(value_window.memory()) : any_range{}, size};
        if constexpr (host_can_merge) {
            on_device.sort(run, job);
        } else {
            on_device.sort_or_split(run, job);
        }
        key_window.bring_back();
        value_window.bring_back();
    };
    if constexpr (host_can_merge) {
        const std::size_t piece = update_each_piece(run, count, sort_piece);
        if (piece < count) detail::sort_on_host(keys, values, count, piece, order);
    } else {
        sort_piece(0, count);
    }
}

template <class Key, class Values, class Order>
void sort_arrays(const char* algorithm, Key* keys, Values values, std::size_t count, const Order& order,
                 optional_queue queue) {
    constexpr bool are_storable = is_storable<Key> && is_storable<std::remove_pointer_t<Values>>;
    detail::run_in_best_place<runs_on_host<Order, Key>(), are_storable && runs_on_device<Order, Key>()>(
        {algorithm, count, least_sort_for_device,
         is_natural<Order, Key> && is_number<Key> ? least_radix_sort_for_cpu : 0},
        queue, [&](const auto& work) { detail::sort_on_host(keys, values, work.count, 1, order); },
        [&](auto& run) { detail::sort_arrays_on_device(run, algorithm, keys, values, count, order); });
}

template <class Keys, class Order>
void sort_host_range(Keys first, Keys last, const Order& order, optional_queue queue) {
    const std::size_t count = checked_count("sort", "range", std::distance(first, last));
    detail::update_as_array(first, count,
                            [&](auto* keys) { detail::sort_arrays("sort", keys, nullptr, count, order, queue); });
}

template <class Keys, class Values, class Order>
void sort_host_ranges(Keys first, Keys last, Values values_first, const Order& order, optional_queue queue) {
    const std::size_t count = checked_count("sort_by_key", "key range", std::distance(first, last));
    if (detail::overlap_on_host(first, count, values_first, count))
        reject_call("sort_by_key", {"the value range overlaps the key range"});
    detail::update_as_array(first, count, [&](auto* keys) {
        detail::update_as_array(values_first, count, [&](auto* values) {
            detail::sort_arrays("sort_by_key", keys, values, count, order, queue);
        });
    });
}

}  // namespace kiln::detail
