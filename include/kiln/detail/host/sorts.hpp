// The host's versions of the calls that rest on a sort.
#pragma once

#include <kiln/detail/host/algorithms.hpp>
#include <kiln/detail/sort/host.hpp>
#include <kiln/random.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iterator>
#include <utility>
#include <vector>

namespace kiln::detail::host {

/// Keys with their indices, sorted stably.
template <class Key, class Order>
void sort_by_first(std::vector<std::pair<Key, std::size_t>>& records, const Order& order) {
    detail::sort_records(records.data(), records.size(), 1, order,
                         [](const auto& each) -> const Key& { return each.first; });
}

template <class Input, class Output, class Order, class Caller, bool StandIns>
Output argsort(Input first, const Input& last, Output result, const host_function<Order, Caller, StandIns>& less) {
    using key = host_element<Input>;
    std::vector<std::pair<key, std::size_t>> records;
    records.reserve(static_cast<std::size_t>(std::distance(first, last)));
    for (; first != last; ++first) records.emplace_back(*first, records.size());
    if constexpr (is_natural<std::remove_const_t<Order>, key>) {
        host::sort_by_first(records, *less.given);
    } else {
        host::sort_by_first(records, detail::as_safe_as<std::remove_const_t<Order>>(less));
    }
    for (const auto& each : records) host::put(result, each.second);
    return result;
}

/// The keys are those that a device draws.
template <class Iterator>
void shuffle(Iterator first, const Iterator& last, std::uint64_t seed) {
    const auto count = static_cast<std::size_t>(std::distance(first, last));
    std::vector<std::uint64_t> keys(count);
    for (std::size_t i = 0; i < count; ++i) {
        const philox_block words = philox(seed, i, 0);
        keys[i] = std::uint64_t{words[1]} << 32 | words[0];
    }
    detail::update_as_array(first, count,
                            [&](auto* values) { detail::sort_on_host(keys.data(), values, count, 1, std::less<>()); });
}

/// The elements are compared as Items. They are sorted as Keys, if those have an order.
template <class Item, class Key, class First, class Second>
bool is_permutation(const First& first, const Second& second, std::size_t count) {
    if constexpr (key_bytes<Key> == 0) {
        return std::is_permutation(first, std::next(first, static_cast<std::ptrdiff_t>(count)), second);
    } else {
        struct slot {  // A std::vector of bare bools would pack them into bits.
            Key key;
        };
        const auto sorted = [&](auto from) {
            std::vector<slot> keys;
            keys.reserve(count);
            for (; keys.size() < count; ++from) keys.push_back({kiln::bit_cast<Key>(static_cast<Item>(*from))});
            detail::sort_records(keys.data(), count, 1, std::less<>(),
                                 [](const slot& each) -> const Key& { return each.key; });
            return keys;
        };
        const std::vector<slot> a = sorted(first), b = sorted(second);
        return std::equal(a.begin(), a.end(), b.begin(),
                          [](const slot& x, const slot& y) { return host::are_equal(x.key, y.key); });
    }
}

}  // namespace kiln::detail::host
