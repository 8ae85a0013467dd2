// The result that a sort must give, and the sizes at which it changes its ways.
#pragma once

#include "support/device.hpp"
#include "support/stable_order.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstring>
#include <numeric>
#include <type_traits>
#include <vector>

namespace support {

template <class T>
std::vector<T> permuted(const std::vector<T>& data, const std::vector<std::size_t>& order) {
    std::vector<T> result(order.size());
    for (std::size_t i = 0; i < order.size(); ++i)  // An assignment would not have to keep the padding.
        std::memcpy(static_cast<void*>(&result[i]), &data[order[i]], sizeof(T));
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
