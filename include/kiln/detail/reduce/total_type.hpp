// The type in which a reduction or a scan combines its values. docs/algorithms.md has the rule.
#pragma once

#include <kiln/detail/language/own_operators.hpp>
#include <kiln/detail/range/function.hpp>

#include <cstdint>
#include <type_traits>

namespace kiln::detail {

/// An enum or a strong type as an output or an initial value has the room of its number.
template <class T>
using room_t = std::conditional_t<is_number<T> && !std::is_arithmetic_v<T>, number_t<T>, T>;

/// Gives Value, or a wider type of its kind and sign if Other is wider. For a floating Other, integers get 64 bits.
template <class Value, class Other>
auto widen() {
    if constexpr (!std::is_arithmetic_v<Value> || !std::is_arithmetic_v<Other>) {
        return type_holder<Value>{};
    } else if constexpr (std::is_integral_v<Value> && std::is_floating_point_v<Other>) {
        return widen<Value, std::int64_t>();
    } else if constexpr (std::is_same_v<Value, bool>) {
        return type_holder<Other>{};
    } else if constexpr (sizeof(Other) <= sizeof(Value) || std::is_integral_v<Value> != std::is_integral_v<Other>) {
        return type_holder<Value>{};
    } else if constexpr (std::is_integral_v<Value> && std::is_signed_v<Value>) {
        return std::make_signed<Other>{};
    } else {
        return type_holder<Other>{};
    }
}

template <class Value, class Other>
using widened_t = typename decltype(widen<Value, room_t<Other>>())::type;

template <class Operator>
inline constexpr bool is_typed_operator = is_text_function<Operator> || is_typed_standard<Operator>;

/// Gives the number that an operator returns for two Totals, or void for a bool or anything else.
template <class Operator, class Total>
auto returned_number() {
    if constexpr (std::is_arithmetic_v<Total>) {
        using result = result_of_call<Operator, Total, Total>;
        return type_holder<
            std::conditional_t<std::is_arithmetic_v<result> && !std::is_same_v<result, bool>, result, void>>{};
    } else {
        return type_holder<void>{};
    }
}

/// Gives the total's type as far as the values, the output and the initial value decide it.
template <class Value, class Result, class Init>
auto total_of_types() {
    using wide = widened_t<widened_t<Value, Result>, Init>;
    if constexpr (std::is_enum_v<Value> && std::is_convertible_v<Value, int> && std::is_arithmetic_v<Result> &&
                  !is_overloaded<overloads::plus, Value, Value>() &&
                  !is_overloaded<overloads::multiplies, Value, Value>()) {
        return total_of_types<number_t<Value>, Result, Init>();
    } else if constexpr (std::is_integral_v<Value> && std::is_arithmetic_v<Init>) {
        constexpr bool decides =
            std::is_floating_point_v<Init> || (std::is_same_v<Init, Result> && sizeof(Init) == sizeof(wide));
        return type_holder<std::conditional_t<decides, Init, wide>>{};
    } else {
        return type_holder<wide>{};
    }
}

template <class Operator, class Value, class Result, class Init>
auto choose_total() {
    using total = typename decltype(total_of_types<Value, Result, Init>())::type;
    using operand = std::conditional_t<is_typed_operator<Operator>, Value, total>;
    using returned = typename decltype(returned_number<Operator, operand>())::type;
    if constexpr (std::is_void_v<returned>) {
        return type_holder<total>{};
    } else if constexpr (is_typed_operator<Operator>) {
        return type_holder<returned>{};
    } else {
        // What the operator returns is not narrowed, but for C++'s promotion of small integers.
        using promoted = decltype(+total{});
        using common = std::common_type_t<promoted, returned>;
        return type_holder<std::conditional_t<std::is_same_v<common, promoted>, total, common>>{};
    }
}

template <class Operator, class Value, class Result, class Init = void>
using total_t = typename decltype(choose_total<Operator, Value, Result, Init>())::type;

}  // namespace kiln::detail
