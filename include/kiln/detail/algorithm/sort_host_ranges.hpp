// Sorts host ranges, on the host or on a device. What a device cannot hold, it sorts in pieces that the host merges.
//
// For keys alone, nullptr stands in the place of the values.
#pragma once

#include <kiln/detail/range/argument_checker.hpp>
#include <kiln/detail/range/host_range.hpp>
#include <kiln/detail/range/order.hpp>
#include <kiln/detail/algorithm/choose_place.hpp>
#include <kiln/detail/algorithm/sort_in_order.hpp>
#include <kiln/detail/function_ref.hpp>
#include <kiln/detail/host/as_array.hpp>
#include <kiln/detail/host/sort.hpp>
#include <kiln/detail/runtime/host_window.hpp>
#include <kiln/detail/strategy/pieces.hpp>

#include <cstddef>
#include <iterator>
#include <type_traits>

namespace kiln::detail {

/// Where a device overtakes the host, transfers included. It is chosen before any device is known, so it is that of a
/// fast one.
inline constexpr std::size_t least_sort_for_device = 3500;
/// Against the host's radix sort, a CPU device gains nothing until it uses several cores.
inline constexpr std::size_t least_radix_sort_for_cpu = 1 << 16;

template <class Values>
Values values_from(Values values, [[maybe_unused]] std::size_t first) {
    if constexpr (std::is_pointer_v<Values>) values += first;
    return values;
}

/// Checks the ranges, and calls sort(keys, values, count) with them as arrays.
template <class Keys, class Values, class Sort>
void sort_as_arrays(const char* algorithm, Keys first, Keys last, [[maybe_unused]] Values values_first,
                    const Sort& sort) {
    constexpr bool has_values = !std::is_null_pointer_v<Values>;
    const std::size_t count = checked_count(algorithm, has_values ? "key range" : "range", std::distance(first, last));
    if constexpr (has_values) {
        if (detail::overlap_on_host(first, count, values_first, count))
            reject_call(algorithm, {"the value range overlaps the key range"});
        detail::update_as_array(first, count, [&](auto* keys) {
            detail::update_as_array(values_first, count, [&](auto* values) { sort(keys, values, count); });
        });
    } else {
        detail::update_as_array(first, count, [&](auto* keys) { sort(keys, nullptr, count); });
    }
}

/// Calls sort(job) with the arrays as a device sees them, and waits for the result.
template <class Key, class Values>
void sort_in_windows(call& run, Key* keys, Values values, std::size_t count, function_ref<void(const sort_job&)> sort) {
    constexpr std::size_t value_bytes = std::is_pointer_v<Values> ? sizeof(std::remove_pointer_t<Values>) : 0;
    host_window key_window(run, keys, count, sizeof(Key), host_window::use::update);
    host_window value_window(run, values, count, value_bytes, host_window::use::update);
    const any_range seen_values = value_bytes == 0 ? any_range{} : plain_range(value_window.memory());
    sort({plain_range(key_window.memory()), seen_values, count});
    key_window.bring_back();
    value_window.bring_back();
}

/// run_in_best_place, among those that can sort these types in this order.
template <class Order, class Key, class Values, class OnHost, class OnDevice>
void sort_in_best_place(const host_call& work, optional_queue queue, const OnHost& on_host, const OnDevice& on_device) {
    constexpr bool are_storable = is_storable<Key> && is_storable<std::remove_pointer_t<Values>>;
    detail::run_in_best_place<runs_on_host<Order, Key>(), are_storable && runs_on_device<Order, Key>()>(
        work, queue, on_host, on_device);
}

template <class Key, class Values, class Order>
void sort_arrays_on_device(call& run, const char* algorithm, Key* keys, Values values, std::size_t count,
                           const Order& order) {
    argument_checker check(algorithm, run.context());
    const device_order<Key, Order, true> on_device(order, check);
    if constexpr (runs_on_host<Order, Key>()) {
        const std::size_t piece = update_each_piece(run, count, [&](std::size_t first, std::size_t size) {
            detail::sort_in_windows(run, keys + first, detail::values_from(values, first), size,
                                    [&](const sort_job& job) { on_device.sort(run, job); });
        });
        if (piece < count) detail::sort_on_host(keys, values, count, piece, order);
    } else {
        detail::sort_in_windows(run, keys, values, count,
                                [&](const sort_job& job) { on_device.sort_or_split(run, job); });
    }
}

template <class Key, class Values, class Order>
void sort_arrays(const char* algorithm, Key* keys, Values values, std::size_t count, const Order& order,
                 optional_queue queue) {
    constexpr bool is_radix = is_natural<Order, Key> && is_number<Key>;
    detail::sort_in_best_place<Order, Key, Values>(
        {algorithm, count, least_sort_for_device, is_radix ? least_radix_sort_for_cpu : 0}, queue,
        [&](const auto& work) { detail::sort_on_host(keys, values, work.count, 1, order); },
        [&](auto& run) { detail::sort_arrays_on_device(run, algorithm, keys, values, count, order); });
}

template <class Keys, class Values, class Order>
void sort_host_ranges(const char* algorithm, Keys first, Keys last, Values values_first, const Order& order,
                      optional_queue queue) {
    detail::sort_as_arrays(algorithm, first, last, values_first, [&](auto* keys, auto values, std::size_t count) {
        detail::sort_arrays(algorithm, keys, values, count, order, queue);
    });
}

}  // namespace kiln::detail
