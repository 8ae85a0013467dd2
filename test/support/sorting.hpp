// The standard library's answer to a sort, under Kiln's order of floats, and the sizes at which a sort changes its
// ways.
#pragma once

#include "support/device.hpp"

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
    const detail::target target = target_of(queue());
    if (target.device.kind == detail::device_kind::cpu) {
        if (is_emulated()) return {32, target.tuning.get<cpu_sort_tuning>().serial_items};
        return {32, 64, 256, 1024, target.tuning.get<cpu_sort_tuning>().serial_items};
    }
    const detail::tile_shape single = detail::fit_single_tile(target, sizeof(Key), ValueBytes);
    const std::size_t few = detail::few_tiles_limit(target.tuning.get<gpu_sort_tuning>(), single);
    const std::size_t tile = detail::fit_pass_tile(target, sizeof(Key), ValueBytes).size();
    const std::size_t all_chunks =
        tile * target.device.compute_units * target.tuning.get<gpu_sort_tuning>().chunks_per_unit;
    if (is_emulated()) return {single.size(), few, (few / all_chunks + 1) * all_chunks};
    const std::size_t merged =
        detail::merged_tile_size(target.tuning.get<gpu_sort_tuning>(), single, 2 * single.size());
    return {single.group_size,       few,
            single.size(),           target.tuning.get<gpu_sort_tuning>().merged_tiles * merged,
            (few / tile + 1) * tile, std::min<std::size_t>(all_chunks, 1 << 20)};
}

}  // namespace support
