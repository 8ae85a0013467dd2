// Maps sort keys to unsigned integers of the same order, for the radix sorts. Keys stay raw bits throughout, so sorting
// never changes one, and doubles need no fp64.
#pragma once

#include <kiln/detail/codegen/source.hpp>
#include <kiln/detail/codegen/types.hpp>

#include <limits>
#include <string>
#include <type_traits>

namespace kiln::detail {

/// An OpenCL C expression for the ascending order of a Number, whose raw bits are in the variable `raw`.
template <class Number>
std::string ascending_bits(const std::string& raw) {
    using bits = unsigned_of<sizeof(Number)>;
    const auto literal = [](bits value) { return std::to_string(value) + (sizeof(bits) == 8 ? "UL" : "U"); };
    constexpr auto sign = static_cast<bits>(bits{1} << (8 * sizeof(bits) - 1));
    if constexpr (std::is_floating_point_v<Number>) {
        // Numbers lie at their magnitude below or above the midpoint, so both zeros meet there. Every NaN is the top.
        // Masks stand in for conditions, which a CPU would mispredict on every other key.
        constexpr bits infinity = sign - (bits{1} << (std::numeric_limits<Number>::digits - 1));
        const auto all_ones_if_negative = [](const std::string& value) {
            return join({"(0 - (", value, " >> ", std::to_string(8 * sizeof(bits) - 1), "))"});
        };
        const std::string negative = all_ones_if_negative(raw);
        const std::string nan =
            all_ones_if_negative(join({"(", literal(infinity), " - (", raw, " & ", literal(sign - 1), "))"}));
        return join({"((", raw, " ^ (", negative, " | ", literal(sign), ")) - ", negative, ") | ", nan});
    } else if constexpr (std::is_signed_v<Number>) {
        return join({raw, " ^ ", literal(sign)});
    } else {
        return raw;
    }
}

/// Keys that are numbers, in their natural order or its reverse. Defines what kernels/sort/columns.cl asks of keys.
template <class Number, bool Descending>
struct number_order {
    static constexpr std::size_t key_bytes = sizeof(Number);
    static constexpr std::size_t digits = sizeof(Number);

    static void describe(source& code) {
        code.alias<unsigned_of<key_bytes>>("sort_key_t");
        code.alias<unsigned_of<key_bytes>>("bits_t");
        code.define("KEY_DIGITS", digits);
        code.line({"static inline bits_t ordered_bits(sort_key_t key) { return ", Descending ? "~" : "", "(",
                   ascending_bits<Number>("key"), "); }"});
    }
};

}  // namespace kiln::detail
