// What C++ types are on the device.
//
// A kernel computes with numbers. Anything else is raw bytes: an unsigned integer if it has the size of one, and
// otherwise a struct of words. Members are cut out of those by offset. So any layout works, padding survives, and no
// name that a user chose reaches the source. Only OpenCL C text that the user wrote needs "named" types.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/strong_type.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <tuple>
#include <type_traits>

namespace kiln::detail {

template <class T, class... Candidates>
inline constexpr bool is_one_of = (std::is_same_v<T, Candidates> || ...);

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

/// GCC's and Clang's integers of 128 bits are no numbers on a device, but they are keys. This is their upper half, or
/// void for any other type.
template <class T>
struct upper_half_of {
    using type = void;
};

#if defined(__SIZEOF_INT128__)
template <>
struct upper_half_of<__int128_t> {
    using type = std::int64_t;
};

template <>
struct upper_half_of<__uint128_t> {
    using type = std::uint64_t;
};
#endif

template <class T>
inline constexpr bool is_wide_integer = !std::is_void_v<typename upper_half_of<T>::type>;

template <class T>
number_t<T> to_number(const T& value) {
    number_t<T> number;
    std::memcpy(&number, std::addressof(value), sizeof(number));
    return number;
}

/// Whether a T can be kept in device memory. std::is_trivially_copyable would be too strict, since pairs, tuples and
/// Boost.Compute's vector types spell out their copying, and so does every struct that has one as a member.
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

/// The bytes of a T, for buffers of a type that may have no default constructor, or that std::vector would pack.
template <class T>
using bytes_of = std::array<unsigned char, sizeof(T)>;

class source;

/// The type of a value in generated code.
struct device_type {
    /// A record is raw bytes whose words suit its members, and whose alignment lets it move in wide loads and stores.
    enum class kind : unsigned char { none, raw, signed_integer, floating, named, record };

    kind family = kind::none;
    std::size_t bytes = 0;
    /// For a named type, this declares it if that has not been done, and returns its name.
    std::string (*declare)(source&) = nullptr;
    bool is_pointer = false;  // It points to global memory that holds the type above.
    unsigned char record_word = 0, record_alignment = 0;

    constexpr std::size_t word_size() const { return family == kind::record ? record_word : word_bytes(bytes); }
    constexpr std::size_t alignment() const { return family == kind::record ? record_alignment : word_bytes(bytes); }
    bool is_bytes() const { return family == kind::raw || family == kind::record; }
    bool is_words() const { return is_bytes() && word_size() != bytes; }
    std::size_t argument_bytes() const { return is_pointer ? sizeof(void*) : bytes; }
    device_type pointer() const { return {family, bytes, declare, true, record_word, record_alignment}; }

    friend bool operator==(const device_type& a, const device_type& b) {
        return a.family == b.family && a.bytes == b.bytes && a.declare == b.declare && a.is_pointer == b.is_pointer &&
               a.record_word == b.record_word && a.record_alignment == b.record_alignment;
    }
};

constexpr device_type raw_type(std::size_t bytes) { return {device_type::kind::raw, bytes}; }

template <class T>
constexpr device_type type_of() {
    using number = number_t<T>;
    if (std::is_floating_point_v<number>) return {device_type::kind::floating, sizeof(T)};
    if (std::is_signed_v<number>) return {device_type::kind::signed_integer, sizeof(T)};
    return raw_type(sizeof(T));
}

/// The largest power of two, up to the widest load's 16 bytes, that divides a size or an offset.
constexpr std::size_t alignment_of(std::size_t bytes) { return bytes % 16 == 0 ? 16 : word_bytes(bytes); }

constexpr device_type record_type(std::size_t bytes, std::size_t word, std::size_t alignment) {
    if (word == bytes) return raw_type(bytes);
    device_type type{device_type::kind::record, bytes};
    type.record_word = static_cast<unsigned char>(word);
    type.record_alignment = static_cast<unsigned char>(alignment);
    return type;
}

template <class T>
constexpr device_type make_variable_type() {
    if constexpr (std::is_void_v<T>) {
        return {};
    } else if constexpr (is_number<T>) {
        return type_of<T>();
    } else {
        const std::size_t word = word_bytes(sizeof(T));
        return record_type(sizeof(T), word == 8 && alignof(T) != 8 ? 4 : word, alignment_of(sizeof(T)));
    }
}

/// The type of a variable that holds a T, and of an element of a view.
template <class T>
inline constexpr device_type variable_type = make_variable_type<T>();

}  // namespace kiln::detail
