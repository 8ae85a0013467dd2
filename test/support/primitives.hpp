// What the tests of the primitives share: sizes and offsets, data with runs, and operators that do not commute.
#pragma once

#include <kiln/functional.hpp>

#include "support/guarded.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

namespace support {

/// Calls check(size, offset) around each edge of the device's tiles and chunks, and for some seeded random sizes.
void for_each_edge(const std::function<void(std::size_t, std::size_t)>& check);

/// The same for no element, one, and a few seeded random sizes.
void for_some_sizes(const std::function<void(std::size_t, std::size_t)>& check);

/// A number for each element, which rises by one where a run begins. Runs are short, but for a few that span tiles.
std::vector<std::uint32_t> run_numbers(std::size_t size);

/// Maps x to m x + c modulo 2^16, with c in the upper half. Each m is odd, so a product forgets none of its factors.
std::vector<std::uint32_t> affine_maps(std::size_t size);

inline constexpr auto compose = [](auto first, auto then) {
    const auto factor = then & 0xffffU;
    return (first * factor & 0xffffU) | (((first >> 16U) * factor + (then >> 16U)) << 16U);
};

/// Five such maps side by side: a value of an odd size, too large for a single pass.
using five_maps = std::array<std::uint32_t, 5>;
std::vector<five_maps> fives_of_affine_maps(std::size_t size);

inline constexpr auto compose_five = [](auto a, auto b) {
    return kiln::make<five_maps>(compose(a[0], b[0]), compose(a[1], b[1]), compose(a[2], b[2]), compose(a[3], b[3]),
                                 compose(a[4], b[4]));
};

inline constexpr auto is_odd = [](auto x) { return (x & 1) != 0; };

/// `front`, followed by what `whole` has from there on.
template <class T>
std::vector<T> written_over(std::vector<T> whole, const std::vector<T>& front) {
    std::copy(front.begin(), front.end(), whole.begin());
    return whole;
}

}  // namespace support
