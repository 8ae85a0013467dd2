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

enum class distribution : std::uint8_t {
    uniform,
    sorted,
    reversed,
    equal,
    distinct16,
    low_entropy,
    zipf,
    morton,
    // These are keys that programs sort.
    unit,
    normal,
    sphere,
    edges,
    zipf_hashes,
    // These are made to defeat a sort that splits from the top digit, by a sample.
    one_bucket,
    outlier,
    nested,
    heavy,
    periodic,
};

/// The names are in the order of the enumerators.
inline constexpr std::array<std::string_view, 18> distribution_names = {
    "uniform", "sorted", "reversed", "equal",       "distinct16", "low-entropy", "zipf",   "morton", "unit",
    "normal",  "sphere", "edges",    "zipf-hashes", "one-bucket", "outlier",     "nested", "heavy",  "periodic"};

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

/// Returns a number from the standard normal distribution (Box and Muller, 1958).
inline double normal_number(std::uint64_t i) {
    constexpr double turn = 6.283185307179586;
    return std::sqrt(-2 * std::log(1 - fraction(2 * i))) * std::cos(turn * fraction(2 * i + 1));
}

/// Returns the Morton code of the point that lies in `direction` on a sphere within the unit cube.
inline std::uint64_t morton_code(std::array<double, 3> centre, double radius, std::array<double, 3> direction,
                                 int bits_per_axis) {
    const double scale =
        radius / std::sqrt(direction[0] * direction[0] + direction[1] * direction[1] + direction[2] * direction[2]);
    std::uint64_t code = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        auto cell = static_cast<std::uint64_t>((centre[axis] + scale * direction[axis]) * (1 << bits_per_axis));
        cell = (cell | cell << 32) & 0x001f00000000ffffU;
        cell = (cell | cell << 16) & 0x001f0000ff0000ffU;
        cell = (cell | cell << 8) & 0x100f00f00f00f00fU;
        cell = (cell | cell << 4) & 0x10c30c30c30c30c3U;
        cell = (cell | cell << 2) & 0x1249249249249249U;
        code |= cell << axis;
    }
    return code;
}

/// Returns the code of a point on one of eight spheres, which stand for the surfaces of a scene.
inline std::uint64_t code_in_scene(std::size_t i, int bits_per_axis) {
    const std::uint64_t sphere = ~(scramble(4 * i + 3) % 8 * 4);
    const auto centre = [&](std::uint64_t axis) { return 0.25 + 0.5 * fraction(sphere - axis); };
    return morton_code({centre(0), centre(1), centre(2)}, 0.05 + 0.2 * fraction(sphere - 3),
                       {uniform<double>(4 * i), uniform<double>(4 * i + 1), uniform<double>(4 * i + 2)}, bits_per_axis);
}

/// Returns the code of a point that is uniform over a sphere which almost fills the cube.
inline std::uint64_t code_on_sphere(std::size_t i, int bits_per_axis) {
    return morton_code({0.5, 0.5, 0.5}, 0.499,
                       {normal_number(3 * i), normal_number(3 * i + 1), normal_number(3 * i + 2)}, bits_per_axis);
}

/// Returns edge i of a square grid of triangles, in the order of the triangles, as `from << vertex_bits | to`.
inline std::uint64_t grid_edge(std::size_t i, std::size_t count, int vertex_bits) {
    const auto width = static_cast<std::uint64_t>(std::sqrt(static_cast<double>(count) / 6)) + 1;
    const std::uint64_t corner = i / 6 + i / 6 / width;
    const std::array<std::uint64_t, 6> vertices{0, 1, width + 1, 1, width + 2, width + 1};
    const std::uint64_t mask = (std::uint64_t{1} << vertex_bits) - 1;
    return ((corner + vertices[i % 6]) & mask) << vertex_bits |
           ((corner + vertices[i % 6 / 3 * 3 + (i + 1) % 3]) & mask);
}

/// Returns a number of `bits` bits from four clusters, each of which is four far narrower ones, and so on.
inline std::uint64_t nested_cluster(std::size_t i, int bits) {
    constexpr int bits_per_level = 12;
    std::uint64_t number = 0;
    int left = bits;
    for (std::uint64_t choices = scramble(2 * i); left > 2 * bits_per_level - 4; left -= bits_per_level, choices /= 4)
        number = number << bits_per_level | scramble(4 * number + choices % 4) >> (64 - bits_per_level);
    return number << left | scramble(2 * i + 1) >> (64 - left);
}

/// Returns key i of `count`. Ranks, codes and clusters are kept to the whole numbers that T holds exactly.
template <class T>
T distributed_key(distribution kind, std::size_t i, std::size_t count) {
    constexpr int digits = std::numeric_limits<T>::digits;
    constexpr std::uint64_t greatest_whole = ~std::uint64_t{0} >> (64 - digits);
    // It is random in its low bits, and shares all others with its like.
    const auto clustered = [&](int bits) { return static_cast<T>(greatest_whole / 3 ^ scramble(i) >> (64 - bits)); };
    const auto anywhere = static_cast<T>(scramble(i) & greatest_whole);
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
            return static_cast<T>(code_in_scene(i, digits / 3));
        case distribution::unit:
            return std::is_integral_v<T> ? anywhere : static_cast<T>(fraction(i));
        case distribution::normal:
            return static_cast<T>(std::is_integral_v<T> ? std::ldexp(normal_number(i) + 16, digits - 5)
                                                        : normal_number(i));
        case distribution::sphere:
            return static_cast<T>(code_on_sphere(i, digits / 3));
        case distribution::edges:
            return static_cast<T>(grid_edge(i, count, digits / 2));
        case distribution::zipf_hashes:
            return uniform<T>(~zipf_rank(i, count));
        case distribution::one_bucket:
            return scramble(~i) % 100 == 0 ? anywhere : clustered(digits - 16);
        case distribution::outlier:
            return i == count / 3 ? static_cast<T>(greatest_whole) : clustered(20);
        case distribution::nested:
            return static_cast<T>(nested_cluster(i, digits));
        case distribution::heavy:
            return scramble(~i) % 2 == 0 ? uniform<T>(i) : uniform<T>(count + scramble(~i) / 2 % 5);
        case distribution::periodic:
            return i % 8 == 0 ? clustered(8) : anywhere;
    }
    return uniform<T>(i);
}

}  // namespace perf
