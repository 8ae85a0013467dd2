// The element type is chosen at run time, so every peer is compiled for each of these.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string_view>

namespace perf {

enum class element_type : std::uint8_t { uint8, uint32, int32, uint64, float32, float64 };

/// The names are in the order of the enumerators.
inline constexpr std::array<std::string_view, 6> type_names = {"uint8", "uint32", "int32", "uint64", "float", "double"};

/// Calls `visit` with a zero of the type, which must be float or double.
template <class Visitor>
auto with_real_type(element_type type, Visitor visit) {
    if (type == element_type::float32) return visit(float{});
    if (type == element_type::float64) return visit(double{});
    throw std::invalid_argument("this algorithm takes float or double");
}

/// Calls `visit` with a zero of the type.
template <class Visitor>
auto with_type(element_type type, Visitor visit) {
    if (type == element_type::uint8) return visit(std::uint8_t{});
    if (type == element_type::uint32) return visit(std::uint32_t{});
    if (type == element_type::int32) return visit(std::int32_t{});
    if (type == element_type::uint64) return visit(std::uint64_t{});
    return with_real_type(type, visit);
}

inline std::size_t size_of(element_type type) {
    return with_type(type, [](auto zero) { return sizeof(zero); });
}

}  // namespace perf
