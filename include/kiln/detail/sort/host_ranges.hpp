// Sorts host ranges, on the host or on a device. What a device cannot hold, it sorts in pieces that the host merges.
//
// For keys alone, nullptr stands for the values.
#pragma once

#include <kiln/detail/range/host_range.hpp>
#include <kiln/detail/range/order.hpp>
#include <kiln/detail/runtime/staging.hpp>
#include <kiln/detail/sort/host.hpp>
#include <kiln/detail/sort/sort.hpp>

#include <cstddef>
#include <cstring>
#include <numeric>
#include <type_traits>
#include <utility>
#include <vector>

namespace kiln::detail {

/// From this size on a device overtakes the host, transfers included. It is chosen before any device is known, so it is
/// that of a fast one.
inline constexpr std::size_t least_sort_for_device = 3500;

/// The host's radix sort takes a pass for each byte of a key, so a CPU device never gains on one byte. On two, and on
/// floats, which fill its cells unevenly, it gains nothing until it uses several cores.
template <class Key>
constexpr std::size_t least_radix_sort_for_cpu() {
    if (sizeof(Key) == 4) return std::is_integral_v<Key> ? 10000 : (1 << 16) + 1;
    return sizeof(Key) == 1 ? never_worth_a_device : sizeof(Key) == 2 ? 120000 : 6000;
}

/// The host's radix sort holds out longer for short numbers. It compares any other keys, which a device does not.
template <class Order, class Key>
host_call sort_work(const char* algorithm, std::size_t count) {
    if (!is_natural<Order, Key> && !is_key_order<Order>) return {algorithm, count, 3000, 28000, 15};
    if (!is_by_number<Order, Key>) return {algorithm, count, 1300, 2800, 30};
    const double nanoseconds = (count < 1 << 21 ? 2.0 : 4.0) * sizeof(Key);  // Beyond the caches, it takes longer.
    return {algorithm, count, sizeof(Key) < 4 ? 6000 : least_sort_for_device, least_radix_sort_for_cpu<Key>(),
            nanoseconds};
}

/// Checks the ranges, and calls sort(keys, values, count) with them as arrays.
template <class Keys, class Values, class Sort>
void sort_as_arrays(const char* algorithm, Keys first, Keys last, [[maybe_unused]] Values values_first,
                    const Sort& sort) {
    constexpr bool has_values = !std::is_null_pointer_v<Values>;
    const std::size_t count = detail::host_count(algorithm, has_values ? "key range" : "range", first, last);
    if constexpr (has_values) {
        detail::check_room(algorithm, "value range", values_first, count);
        if (detail::overlap_on_host(first, values_first, count))
            reject_call(algorithm, {"the value range overlaps the key range"});
        detail::update_as_array(first, count, [&](auto* keys) {
            detail::update_as_array(values_first, count, [&](auto* values) { sort(keys, values, count); });
        });
    } else {
        detail::update_as_array(first, count, [&](auto* keys) { sort(keys, nullptr, count); });
    }
}

/// Moves array[origins[i]] to array[i], by the elements' own operations.
template <class T>
void permute(T* array, const std::vector<std::size_t>& origins) {
    std::vector<T> moved;
    moved.reserve(origins.size());
    for (const std::size_t origin : origins) moved.push_back(std::move(array[origin]));
    std::move(moved.begin(), moved.end(), array);
}

/// Calls sort(keys, values) with spans that a device may move as bytes. If the keys or the values have a copy of their
/// own, the device sorts a copy of the keys with indices, and the host then moves the elements.
template <class Key, class Values>
void sort_as_bytes(Key* keys, Values values, std::size_t count, function_ref<void(host_span, host_span)> sort) {
    using value = std::remove_pointer_t<Values>;
    constexpr auto update = host_access::update;
    if constexpr (moves_as_bytes<Key>() && moves_as_bytes<value>()) {
        sort(detail::span_of(keys, count, update),
             {values, count, std::is_pointer_v<Values> ? sizeof(value) : 0, update});
    } else {
        std::vector<bytes_of<Key>> copies(count);
        copy_bytes(copies.data(), keys, count * sizeof(Key));
        std::vector<std::size_t> origins(count);
        std::iota(origins.begin(), origins.end(), std::size_t{0});
        sort(detail::span_of(copies.data(), count, update), detail::span_of(origins.data(), count, update));
        detail::permute(keys, origins);
        if constexpr (std::is_pointer_v<Values>) detail::permute(values, origins);
    }
}

/// The first two spans are the keys and the values.
inline sort_job staged_job(const staged_spans& staged, std::size_t count) {
    return {plain_range(staged[0]), staged[1].element_bytes == 0 ? any_range{} : plain_range(staged[1]), count};
}

/// Calls run_on_host_ranges with the places that can sort these types in this order.
template <class Key, class Values, class Order, class OnHost, class OnDevice>
void sort_in_best_place(host_call work, const Key* keys, const Order& order, const execution& where,
                        const OnHost& on_host, const OnDevice& on_device) {
    constexpr bool host_can = runs_on_host<Order, Key>();
    constexpr bool device_can =
        is_storable<Key> && is_storable<std::remove_pointer_t<Values>> && runs_on_device<Order, Key>();
    const auto differs = [&] {
        if constexpr (host_can && device_can) {
            return detail::differs_on_device(order, keys, work.count);
        } else {
            return false;
        }
    };
    work.differs_on_device = differs;
    detail::run_on_host_ranges<host_can, device_can>(work, where, on_host, on_device);
}

template <class Key, class Values, class Order>
void sort_arrays_on_device(device_call& call, const char* algorithm, Key* keys, Values values, std::size_t count,
                           const Order& order) {
    constexpr bool host_can_merge = runs_on_host<Order, Key>();
    argument_checker check(algorithm, call.context());
    const device_order<Key, Order, true> on_device(order, check);
    std::size_t piece = count;
    detail::sort_as_bytes(keys, values, count, [&](host_span key_span, host_span value_span) {
        const auto split = [&](std::size_t first, std::size_t size) {
            return host_spans{key_span.part(first, size), value_span.part(first, size)};
        };
        const auto sort = [&](std::size_t /*first*/, std::size_t size, const staged_spans& staged) {
            if constexpr (host_can_merge) {
                on_device.sort_at_once(call, staged_job(staged, size));
            } else {
                on_device.sort(call, staged_job(staged, size));
            }
        };
        piece = run_staged(call, {count, host_can_merge ? least_piece : count}, split, sort);
    });
    if constexpr (host_can_merge) {
        if (piece < count) detail::sort_on_host(keys, values, count, piece, order);
    }
}

template <class Keys, class Values, class Order>
void sort_host_ranges(const char* algorithm, Keys first, Keys last, Values values_first, const Order& order,
                      const execution& where) {
    using key = host_element<Keys>;
    begin_on_host(algorithm, where);
    detail::sort_as_arrays(algorithm, first, last, values_first, [&](key* keys, auto values, std::size_t count) {
        detail::sort_in_best_place<key, decltype(values)>(
            sort_work<Order, key>(algorithm, count), keys, order, where,
            [&](const auto& work) { detail::sort_on_host(keys, values, work.count, 1, order); },
            [&](auto& call) { detail::sort_arrays_on_device(call, algorithm, keys, values, count, order); });
    });
}

}  // namespace kiln::detail
