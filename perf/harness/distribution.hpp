// A sort can be measured on these distributions of keys. Key i is a function of i and the count alone.
#pragma once

#include "harness/random.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <string_view>
#include <type_traits>

namespace perf {

enum class distribution : std::uint8_t { uniform, sorted, reversed, equal, distinct16, low_entropy, zipf, morton };

/// The names are in the order of the enumerators.
inline constexpr std::array<std::string_view, 8> distribution_names = {
    "uniform", "sorted", "reversed", "equal", "distinct16", "low-entropy", "zipf", "morton"};

/// Returns a random key from the i-th of `count` equal slices of uniform's range.
template <class T>
T rising_key(std::size_t i, std::size_t count) {
    const std::uint64_t slice = std::numeric_limits<std::uint64_t>::max() / count;
    const std::uint64_t position = i * slice + scramble(i) % slice;
    const std::uint64_t bits = std::is_signed_v<T> ? position - (std::uint64_t{1} << 63) : position;
    if constexpr (std::is_integral_v<T>) {
        return static_cast<T>(bits >> (64 - 8 * sizeof(T)));
    } else {
        return signed_fraction<T>(bits);
    }
}

/// Returns the AND of four uniform keys, which has 0.34 bits of entropy for each bit (Thearling and Smith, 1992).
template <class T>
T low_entropy_key(std::size_t i) {
    std::uint64_t common = ~std::uint64_t{0};
    for (std::size_t word = 0; word < 4; ++word) common &= bits_of(uniform<T>(4 * i + word));
    T key{};
    std::memcpy(&key, &common, sizeof(key));
    return key == 0 ? T{} : key;  // This turns -0 into +0.
}

/// Returns a rank k from 1 to `ranks`, with a chance in proportion to 1/k. It inverts the harmonic numbers' series,
/// H(k) = gamma + log(x + 1/(24x) + ...) with x = k + 1/2.
inline std::uint64_t zipf_rank(std::size_t i, std::uint64_t ranks) {
    constexpr double gamma = 0.5772156649015329;
    const double top = static_cast<double>(ranks) + 0.5;
    const double x = std::exp(fraction(i) * (gamma + std::log(top)) - gamma);
    return std::clamp<std::uint64_t>(static_cast<std::uint64_t>(x - 1 / (24 * x) + 0.5), 1, ranks);
}

/// Returns the Morton code of a point on one of eight spheres in the unit cube, which stand for the surfaces of a
/// scene.
inline std::uint64_t morton_code(std::size_t i, int bits_per_axis) {
    const std::uint64_t sphere = ~(scramble(4 * i + 3) % 8 * 4);
    const double radius = 0.05 + 0.2 * fraction(sphere - 3);
    const std::array direction = {uniform<double>(4 * i), uniform<double>(4 * i + 1), uniform<double>(4 * i + 2)};
    const double scale =
        radius / std::sqrt(direction[0] * direction[0] + direction[1] * direction[1] + direction[2] * direction[2]);

    std::uint64_t code = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const double coordinate = 0.25 + 0.5 * fraction(sphere - axis) + scale * direction[axis];
        auto cell = static_cast<std::uint64_t>(coordinate * (1 << bits_per_axis));
        cell = (cell | cell << 32) & 0x001f00000000ffffU;
        cell = (cell | cell << 16) & 0x001f0000ff0000ffU;
        cell = (cell | cell << 8) & 0x100f00f00f00f00fU;
        cell = (cell | cell << 4) & 0x10c30c30c30c30c3U;
        cell = (cell | cell << 2) & 0x1249249249249249U;
        code |= cell << axis;
    }
    return code;
}

/// Returns key i of `count`. Ranks and Morton codes are kept to the whole numbers that T holds exactly.
template <class T>
T distributed_key(distribution kind, std::size_t i, std::size_t count) {
    constexpr int digits = std::numeric_limits<T>::digits;
    constexpr std::uint64_t greatest_whole = ~std::uint64_t{0} >> (64 - digits);
    switch (kind) {
        case distribution::uniform:
            break;
        case distribution::sorted:
            return rising_key<T>(i, count);
        case distribution::reversed:
            return rising_key<T>(count - 1 - i, count);
        case distribution::equal:
            return uniform<T>(0);
        case distribution::distinct16:
            return uniform<T>(scramble(i) % 16);
        case distribution::low_entropy:
            return low_entropy_key<T>(i);
        case distribution::zipf:
            return static_cast<T>(zipf_rank(i, std::min<std::uint64_t>(count, greatest_whole)));
        case distribution::morton:
            return static_cast<T>(morton_code(i, digits / 3));
    }
    return uniform<T>(i);
}

}  // namespace perf
