// The sorts on the host, with the results of those on a device: stable, and with the same order of floats.
#pragma once

#include <kiln/detail/range/order.hpp>
#include <kiln/detail/sort/host_comparator.hpp>
#include <kiln/detail/sort/host_order.hpp>
#include <kiln/detail/sort/host_radix.hpp>

#include <algorithm>
#include <cstddef>
#include <type_traits>
#include <utility>
#include <vector>

namespace kiln::detail {

/// Every `run` records in a row are in order already, by key_of(record).
template <class Record, class Order, class KeyOf>
void sort_records(Record* records, std::size_t count, std::size_t run, const Order& order, const KeyOf& key_of) {
    using key = std::decay_t<decltype(key_of(*records))>;
    const auto less = [&order, key_of](const Record& a, const Record& b) {
        return detail::goes_before(order, key_of(a), key_of(b));
    };
    if (run > 1) {
        for (; run < count; run *= 2) {
            for (std::size_t first = 0; first + run < count; first += 2 * run)
                std::inplace_merge(records + first, records + first + run, records + (std::min)(first + 2 * run, count),
                                   less);
        }
        return;
    }
    if constexpr (is_by_number<Order, key> && moves_as_bytes<Record>()) {
        const auto bits_of = [key_of](const Record& record) {
            const auto bits = detail::ordered_bits_on_host(key_of(record));
            return static_cast<decltype(bits)>(is_descending<Order, key> ? ~bits : bits);
        };
        constexpr std::size_t least_for_radix = 128 * sizeof(key);  // Each digit's table must pay off.
        if (count >= least_for_radix && detail::radix_sort_on_host(records, count, bits_of)) return;
    }
    // Equal integers cannot be told apart, so they need no stable sort.
    if constexpr (is_ascending<Order, key> && std::is_integral_v<Record>) {
        std::sort(records, records + count);
    } else if constexpr (is_by_number<Order, key> && std::is_integral_v<number_t<Record>>) {
        std::sort(records, records + count, less);
    } else {
        detail::sort_by_comparator<is_natural<Order, key> || is_thread_safe<Order>>(records, count, less);
    }
}

template <class Key, class Order>
void sort_on_host(Key* keys, std::nullptr_t /*no values*/, std::size_t count, std::size_t run, const Order& order) {
    detail::sort_records(keys, count, run, order, [](const Key& key) -> const Key& { return key; });
}

template <class Key, class Value, class Order>
void sort_on_host(Key* keys, Value* values, std::size_t count, std::size_t run, const Order& order) {
    using record = std::pair<Key, Value>;
    std::vector<record> records;
    records.reserve(count);
    for (std::size_t i = 0; i < count; ++i) records.emplace_back(std::move(keys[i]), std::move(values[i]));
    detail::sort_records(records.data(), count, run, order,
                         [](const record& each) -> const Key& { return each.first; });
    for (std::size_t i = 0; i < count; ++i) {
        keys[i] = std::move(records[i].first);
        values[i] = std::move(records[i].second);
    }
}

}  // namespace kiln::detail
