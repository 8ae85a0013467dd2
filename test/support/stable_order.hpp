// The standard library's answer to a sort, under Kiln's order of floats.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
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

/// This is compiled with optimisation, for int64_t, uint64_t and double.
template <class Wide>
std::vector<std::size_t> stable_order_of_wide_keys(const std::vector<Wide>& keys, bool descending);

/// Returns where each element of a stable sort comes from.
template <class T>
std::vector<std::size_t> stable_order(const std::vector<T>& keys, bool descending = false) {
    using integer = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;
    using wide = std::conditional_t<std::is_floating_point_v<T>, double, integer>;
    return stable_order_of_wide_keys(std::vector<wide>(keys.data(), keys.data() + keys.size()), descending);
}

}  // namespace support
