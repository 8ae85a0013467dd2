/// \file
/// Functions on the bits of integers, for device values and plain ones alike. Each works in the width of its argument's
/// own type, without promoting it.
///
///     assert(kiln::clz(std::uint8_t{1}) == 7 && kiln::ctz(8) == 3 && kiln::rotl(0x80000001U, 1) == 3);
#pragma once

#include <kiln/functional.hpp>

#include <cstdint>
#include <type_traits>

namespace kiln {
namespace detail {

template <class T>
struct bits_of_integer {
    static_assert(std::is_integral_v<plain_t<T>>, "kiln: clz, ctz, rotl and mul_hi take integers. Use kiln::cast<T>");
    using type = unsigned_of<sizeof(plain_t<T>)>;
};

template <class T>
using bits_t = typename bits_of_integer<T>::type;

template <class T>
T high_half_of_product(T a, T b) {
    if constexpr (sizeof(T) < 8) {
        using wide = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;
        return static_cast<T>(wide{a} * wide{b} >> 8 * sizeof(T));
    } else {
        const auto x = static_cast<std::uint64_t>(a);
        const auto y = static_cast<std::uint64_t>(b);
        const std::uint64_t first = (x >> 32) * (y & UINT32_MAX) + ((x & UINT32_MAX) * (y & UINT32_MAX) >> 32);
        const std::uint64_t second = (x & UINT32_MAX) * (y >> 32) + (first & UINT32_MAX);
        std::uint64_t high = (x >> 32) * (y >> 32) + (first >> 32) + (second >> 32);
        // Read as unsigned, a negative factor is too large by 2^64.
        if constexpr (std::is_signed_v<T>) high -= (a < 0 ? y : 0) + (b < 0 ? x : 0);
        return static_cast<T>(high);
    }
}

}  // namespace detail

/// The number of zeros above the highest set bit, as an int. For 0 it is the width.
template <class T>
auto clz(const T& value) {
    using bits = detail::bits_t<T>;
    const auto natively = [](std::uint64_t rest) {
        int zeros = 8 * sizeof(bits);
        for (; rest != 0; rest >>= 1) --zeros;
        return zeros;
    };
    return detail::built_in<int, bits>("clz($0)", natively, value);
}

/// The number of zeros below the lowest set bit, as an int. For 0 it is the width.
template <class T>
auto ctz(const T& value) {
    using bits = detail::bits_t<T>;
    const auto word = kiln::cast<bits>(value);
    return kiln::popcount(kiln::cast<bits>(~word & (word - constant<1U>)));  // OpenCL C 1.2 has no ctz.
}

/// Rotates to the left, or for a negative distance to the right.
template <class T, class Distance>
auto rotl(const T& value, const Distance& distance) {
    using bits = detail::bits_t<T>;
    const auto natively = [](bits word, bits by) {
        constexpr unsigned width = 8 * sizeof(bits);
        return std::uint64_t{word} << by % width | std::uint64_t{word} >> (width - by % width) % width;
    };
    return detail::built_in<detail::plain_t<T>, bits>("rotate($0, $1)", natively, value, distance);
}

/// The upper half of the full product of two integers, in their common type.
template <class A, class B>
auto mul_hi(const A& a, const B& b) {
    using common = std::common_type_t<detail::plain_t<A>, detail::plain_t<B>>;
    using number = std::conditional_t<std::is_signed_v<common>, std::make_signed_t<detail::bits_t<common>>,
                                      detail::bits_t<common>>;
    return detail::built_in<common, number>("mul_hi($0, $1)", detail::high_half_of_product<number>, a, b);
}

}  // namespace kiln
