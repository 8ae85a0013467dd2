// What C++ types are on the device: numbers where a kernel computes with them, opaque words where it only moves them.
#pragma once

#include <kiln/strong_type.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <tuple>
#include <type_traits>

namespace kiln::detail {

template <class...>
inline constexpr bool never = false;

constexpr std::size_t size_class(std::size_t bytes) { return bytes >= 8 ? 3 : bytes / 2; }

template <std::size_t Bytes>
using unsigned_of =
    std::tuple_element_t<size_class(Bytes), std::tuple<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>>;

template <class T, class = void>
struct number_of {
    using type = void;
};

/// The fixed-width number that a T holds, or void. Types that differ only in name get one and the same, so that they
/// share their kernels.
template <class T>
using number_t = typename number_of<std::remove_cv_t<T>>::type;

template <class T>
struct number_of<T, std::enable_if_t<std::is_integral_v<T> && sizeof(T) <= 8>> {
    using type =
        std::conditional_t<std::is_signed_v<T>, std::make_signed_t<unsigned_of<sizeof(T)>>, unsigned_of<sizeof(T)>>;
};

template <class T>
struct number_of<T, std::enable_if_t<std::is_same_v<T, float> || std::is_same_v<T, double>>> {
    using type = T;
};

template <class T>
struct number_of<T, std::enable_if_t<std::is_enum_v<T>>> : number_of<std::underlying_type_t<T>> {};

template <class T>
struct number_of<T, std::enable_if_t<std::is_class_v<T>, std::void_t<typename strong_type<T>::underlying>>>
    : number_of<typename strong_type<T>::underlying> {};

template <class T>
inline constexpr bool is_number = !std::is_void_v<number_t<T>>;

template <class T>
number_t<T> to_number(const T& value) {
    number_t<T> number;
    std::memcpy(&number, &value, sizeof(number));
    return number;
}

/// Whether a T can be moved as bytes. std::pair, tuples and Boost.Compute's vector types can, though they spell out
/// their copying, so std::is_trivially_copyable would be too strict.
template <class T>
inline constexpr bool is_storable =
    std::is_trivially_destructible_v<T> && !std::is_polymorphic_v<T> && !std::is_void_v<T>;

constexpr const char* signed_name(std::size_t bytes) {
    return std::array{"char", "short", "int", "long"}[size_class(bytes)];
}
constexpr const char* unsigned_name(std::size_t bytes) {
    return std::array{"uchar", "ushort", "uint", "ulong"}[size_class(bytes)];
}

/// An element that a kernel only moves is a run of equal words, the widest that divide its size.
constexpr std::size_t word_bytes(std::size_t bytes) {
    std::size_t word = 8;
    while (bytes % word != 0) word /= 2;
    return word;
}

constexpr std::size_t word_count(std::size_t bytes) { return bytes / word_bytes(bytes); }

}  // namespace kiln::detail
