// C++'s operators on exprs. The compiler is asked what type each has on plain values, and the operands are converted
// as it would convert them, so that the device never applies a rule of its own.
#pragma once

#include <kiln/detail/language/expr.hpp>
#include <kiln/detail/language/own_operators.hpp>

#include <type_traits>
#include <utility>

namespace kiln::detail {

/// Numbers and unscoped enums.
template <class... T>
inline constexpr bool are_arithmetic = ((is_number<plain_t<T>> && std::is_convertible_v<plain_t<T>, double>)&&...);

template <class... T>
using if_any_expr = std::enable_if_t<any_expr<T...>, int>;

/// The type in which C++ computes with all of these.
template <class... T>
auto common_number() {
    if constexpr (are_arithmetic<T...>) {
        return (plain_t<T>{} + ... + 0);
    } else {
        static_assert(
            never<T...>,
            "kiln: operators work on numbers. Use a struct's members, and kiln::cast<T> an enum class or an id");
        return 0;
    }
}

template <class... T>
using common_number_t = decltype(common_number<T...>());

template <class Number, class T>
expr<Number> operand(const T& value) {
    if constexpr (is_number<plain_t<T>>) {
        return detail::convert<Number>(value);
    } else {
        return {};  // The assertion in common_number has said what is wrong.
    }
}

template <class... T>
auto arithmetic(const char* pattern, const T&... values) {
    using number = common_number_t<T...>;
    return detail::formula<number>(pattern, detail::operand<number>(values)...);
}

template <class... T>
auto bitwise(const char* pattern, const T&... values) {
    static_assert(std::is_integral_v<common_number_t<T...>>,
                  "kiln: % and the bit operators take integers. Use kiln::cast<T> or kiln::fmod");
    return detail::arithmetic(pattern, values...);
}

template <class A, class B>
auto shift(const char* pattern, const A& value, const B& distance) {
    static_assert(std::is_integral_v<common_number_t<A, B>>, "kiln: << and >> take integers. Use kiln::cast<T>");
    using number = common_number_t<A>;
    return detail::formula<number>(pattern, detail::operand<number>(value), detail::operand<number>(distance));
}

/// Two enums or ids of one type compare as their numbers do.
template <class A, class B>
expr<bool> comparison(const char* pattern, const A& a, const B& b) {
    if constexpr (std::is_same_v<plain_t<A>, plain_t<B>> && is_number<plain_t<A>>) {
        return detail::formula<bool>(pattern, detail::lift(a), detail::lift(b));
    } else {
        using number = common_number_t<A, B>;
        return detail::formula<bool>(pattern, detail::operand<number>(a), detail::operand<number>(b));
    }
}

#define KILN_DETAIL_BINARY(symbol, name, family)                   \
    template <class A, class B, if_any_expr<A, B> = 0>             \
    auto operator symbol(const A& a, const B& b) {                 \
        check_overload<overloads::name, plain_t<A>, plain_t<B>>(); \
        return detail::family("$0 " #symbol " $1", a, b);          \
    }
#define KILN_DETAIL_ASSIGNING(symbol, name, family)                 \
    KILN_DETAIL_BINARY(symbol, name, family)                        \
    template <class T, class B>                                     \
    kiln_expr<T>& operator symbol##=(kiln_expr<T>& a, const B& b) { \
        return a = detail::convert<T>(a symbol b);                  \
    }

KILN_DETAIL_ASSIGNING(+, plus, arithmetic)
KILN_DETAIL_ASSIGNING(-, minus, arithmetic)
KILN_DETAIL_ASSIGNING(*, multiplies, arithmetic)
KILN_DETAIL_ASSIGNING(/, divides, arithmetic)
KILN_DETAIL_ASSIGNING(%, modulus, bitwise)
KILN_DETAIL_ASSIGNING(&, bit_and, bitwise)
KILN_DETAIL_ASSIGNING(|, bit_or, bitwise)
KILN_DETAIL_ASSIGNING(^, bit_xor, bitwise)
KILN_DETAIL_ASSIGNING(<<, shift_left, shift)
KILN_DETAIL_ASSIGNING(>>, shift_right, shift)
KILN_DETAIL_BINARY(==, equal_to, comparison)
KILN_DETAIL_BINARY(!=, not_equal_to, comparison)
KILN_DETAIL_BINARY(<, less, comparison)
KILN_DETAIL_BINARY(<=, less_equal, comparison)
KILN_DETAIL_BINARY(>, greater, comparison)
KILN_DETAIL_BINARY(>=, greater_equal, comparison)

#undef KILN_DETAIL_ASSIGNING
#undef KILN_DETAIL_BINARY

template <class A, class B, if_any_expr<A, B> = 0>
expr<bool> operator&&(const A& a, const B& b) {
    return detail::choose(detail::convert<bool>(a), detail::convert<bool>(b), literal<bool>(0));
}

template <class A, class B, if_any_expr<A, B> = 0>
expr<bool> operator||(const A& a, const B& b) {
    return detail::choose(detail::convert<bool>(a), literal<bool>(1), detail::convert<bool>(b));
}

template <class T>
expr<bool> operator!(const kiln_expr<T>& value) {
    return detail::formula<bool>("!$0", detail::convert<bool>(value));
}

template <class T>
auto operator+(const kiln_expr<T>& value) {
    return detail::arithmetic("$0", value);
}

template <class T>
auto operator-(const kiln_expr<T>& value) {
    check_overload<overloads::negate, T>();
    return detail::arithmetic("-$0", value);
}

template <class T>
auto operator~(const kiln_expr<T>& value) {
    check_overload<overloads::bit_not, T>();
    return detail::bitwise("~$0", value);
}

template <class T>
kiln_expr<T>& operator++(kiln_expr<T>& value) {
    return value += 1;
}

template <class T>
kiln_expr<T>& operator--(kiln_expr<T>& value) {
    return value -= 1;
}

template <class T>
kiln_expr<T> operator++(kiln_expr<T>& value, int) {
    return std::exchange(value, value + 1);
}

template <class T>
kiln_expr<T> operator--(kiln_expr<T>& value, int) {
    return std::exchange(value, value - 1);
}

}  // namespace kiln::detail
