// The standard library's answer to a sort, under Kiln's order of floats, and the sizes at which a sort changes its
// ways.
#pragma once

#include "support/device.hpp"

#include <kiln/detail/strategy/radix_sort.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <type_traits>
#include <vector>

namespace support {

template <class T>
bool key_less(T a, T b) {
    if constexpr (std::is_floating_point_v<T>) {
        if (std::isnan(a) || std::isnan(b)) return !std::isnan(a);
    }
    return a < b;
}

/// Where each element of a stable sort comes from.
template <class T>
std::vector<std::size_t> stable_order(const std::vector<T>& keys, bool descending = false) {
    std::vector<std::size_t> order(keys.size());
    std::iota(order.begin(), order.end(), std::size_t{0});
    std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
        return descending ? key_less(keys[b], keys[a]) : key_less(keys[a], keys[b]);
    });
    return order;
}

template <class T>
std::vector<T> permuted(const std::vector<T>& data, const std::vector<std::size_t>& order) {
    std::vector<T> result(order.size());
    std::transform(order.begin(), order.end(), result.begin(), [&](std::size_t from) { return data[from]; });
    return result;
}

template <class T>
std::vector<T> sorted(const std::vector<T>& keys, bool descending = false) {
    return permuted(keys, stable_order(keys, descending));
}

template <class Key, std::size_t ValueBytes>
std::vector<std::size_t> sort_thresholds() {
    namespace detail = kiln::detail;
    const detail::radix_key key = detail::trace_key(sizeof(Key), sizeof(Key), [](detail::symbol bits) { return bits; });
    const detail::radix_format format{key, ValueBytes};
    const detail::target goal = target_of(queue());
    if (goal.device.kind == detail::device_kind::cpu) {
        if (is_emulated()) return {32, goal.tuned.cpu_sort_alone_items};
        return {32, 64, 256, 1024, goal.tuned.cpu_sort_alone_items};
    }
    const detail::tile_shape single = detail::few_tiles_recipe{format}.shape(goal);
    const std::size_t few = detail::few_tiles_limit(goal.tuned, single);
    const std::size_t tile = detail::fit_pass_tile(goal, format).size();
    const std::size_t all_stripes = tile * goal.device.compute_units * goal.tuned.sort_stripes_per_unit;
    if (is_emulated()) return {single.size(), few, (few / all_stripes + 1) * all_stripes};
    const std::size_t merged = detail::merged_tile_size(goal.tuned, single, 2 * single.size());
    return {single.group_size,       few,
            single.size(),           goal.tuned.sort_merged_tiles * merged,
            (few / tile + 1) * tile, std::min<std::size_t>(all_stripes, 1 << 20)};
}

}  // namespace support
