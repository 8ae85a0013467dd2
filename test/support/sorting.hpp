// The result that a sort must give, and the sizes at which it changes its ways.
#pragma once

#include <kiln/detail/sort/short_sorts.hpp>
#include <kiln/detail/sort/top_first.hpp>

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

/// On a GPU, the second is the most for a few tiles, and the third the most for splitters.
template <class Key, std::size_t ValueBytes>
std::vector<std::size_t> sort_thresholds() {
    namespace detail = kiln::detail;
    const detail::target target = target_of(queue());
    if (target.device.kind == detail::device_kind::cpu) {
        const auto& tuned = target.tuning.get<cpu_sort_tuning>();
        if (is_emulated()) return {tuned.few_items, tuned.serial_items};
        return {32, tuned.few_items, 256, 1024, tuned.serial_items};
    }
    const auto& tuned = target.tuning.get<gpu_sort_tuning>();
    const detail::radix_key key(
        sizeof(Key), sizeof(Key), [](detail::symbol item) { return item; }, detail::key_kind::integer);
    const detail::radix_format format{key, ValueBytes};
    const detail::tile_shape single = detail::few_tiles_recipe{format}.fit(target);
    const std::size_t few = detail::few_tiles_limit(tuned, single);
    const std::size_t split =
        std::max(few, detail::splitters_limit(tuned, detail::splitters_recipe{format, true}.fit(target)));
    if (is_emulated()) return {single.size(), few, split};
    const std::size_t merged = detail::merged_tile_size(tuned, single, 2 * single.size());
    const std::size_t tile = detail::top_first_recipe{format}.fit(target).size();
    return {single.group_size, few, split, single.size(), tuned.merged_tiles * merged, (split / tile + 1) * tile};
}

}  // namespace support
