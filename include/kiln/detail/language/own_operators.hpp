// Finds the operators that an enum or a strong type defines for itself.
//
// The device computes with the numbers that such values hold, and cannot run the host's overloads. An enum that has its
// own comparison or arithmetic means something else by it, so that is refused. The bit operators of a flags enum, and
// the comparisons of a strong type, are documented to work on the numbers. A trace only notes that it has used one,
// which keeps a call on host ranges on the host.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/language/trace.hpp>
#include <kiln/detail/text.hpp>
#include <kiln/error.hpp>

#include <type_traits>
#include <utility>

namespace kiln::detail {

namespace overloads {

struct any_operand {
    template <class T>
    any_operand(const T& /*value*/);
};

struct none {};

// Calling an operator by its name leaves out the built-in ones. The fallback that is declared here loses to an overload
// for the enum itself, and is ambiguous with one that the enum reaches only by a conversion.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and operators
#define KILN_DETAIL_OVERLOAD(name, symbol, refused, ...)                          \
    none operator symbol(__VA_ARGS__);                                            \
    struct name {                                                                 \
        static constexpr const char* spelling = #symbol;                          \
        static constexpr bool is_refused = refused;                               \
        template <class... T>                                                     \
        static auto call(int) -> decltype(operator symbol(std::declval<T>()...)); \
        template <class... T>                                                     \
        static none call(long);                                                   \
    };
// NOLINTEND(bugprone-macro-parentheses)
KILN_DETAIL_OVERLOAD(plus, +, true, any_operand, any_operand)
KILN_DETAIL_OVERLOAD(minus, -, true, any_operand, any_operand)
KILN_DETAIL_OVERLOAD(multiplies, *, true, any_operand, any_operand)
KILN_DETAIL_OVERLOAD(divides, /, true, any_operand, any_operand)
KILN_DETAIL_OVERLOAD(modulus, %, true, any_operand, any_operand)
KILN_DETAIL_OVERLOAD(negate, -, true, any_operand)
KILN_DETAIL_OVERLOAD(equal_to, ==, true, any_operand, any_operand)
KILN_DETAIL_OVERLOAD(not_equal_to, !=, true, any_operand, any_operand)
KILN_DETAIL_OVERLOAD(less, <, true, any_operand, any_operand)
KILN_DETAIL_OVERLOAD(less_equal, <=, true, any_operand, any_operand)
KILN_DETAIL_OVERLOAD(greater, >, true, any_operand, any_operand)
KILN_DETAIL_OVERLOAD(greater_equal, >=, true, any_operand, any_operand)
KILN_DETAIL_OVERLOAD(bit_and, &, false, any_operand, any_operand)
KILN_DETAIL_OVERLOAD(bit_or, |, false, any_operand, any_operand)
KILN_DETAIL_OVERLOAD(bit_xor, ^, false, any_operand, any_operand)
KILN_DETAIL_OVERLOAD(bit_not, ~, false, any_operand)
KILN_DETAIL_OVERLOAD(shift_left, <<, false, any_operand, any_operand)
KILN_DETAIL_OVERLOAD(shift_right, >>, false, any_operand, any_operand)
#undef KILN_DETAIL_OVERLOAD

}  // namespace overloads

/// Whether one of the operands is an enum, and the operator is overloaded for them.
template <class Operator, class... Operands>
constexpr bool is_overloaded() {
    if constexpr ((std::is_enum_v<Operands> || ...)) {
        return !std::is_same_v<decltype(Operator::template call<const Operands&...>(0)), overloads::none>;
    } else {
        return false;
    }
}

template <class T>
inline constexpr bool has_own_order =
    is_overloaded<overloads::less, T, T>() || is_overloaded<overloads::greater, T, T>();

[[noreturn]] KILN_DETAIL_COLD inline void refuse_overload(const char* spelling) {
    throw unsupported(
        join({"kiln: an enum has its own operator", spelling,
              ", which a device cannot run. Say what it means with a lambda on kiln::cast<int>(value), or "
              "use a host range"}));
}

/// Call this before an operator is applied to the numbers that the operands hold.
template <class Operator, class... Operands>
void check_overload() {
    if constexpr (is_overloaded<Operator, Operands...>() && Operator::is_refused) {
        refuse_overload(Operator::spelling);
    } else if constexpr (is_overloaded<Operator, Operands...>() || (std::is_class_v<Operands> || ...)) {
        if (recording_trace != nullptr) recording_trace->may_differ_on_host = true;
    }
}

}  // namespace kiln::detail
