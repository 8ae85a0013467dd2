// C++'s operators on exprs. The compiler is asked what type each has on plain values, and the operands are converted
// as it would convert them, so that the device never applies a rule of its own.
#pragma once

#include <kiln/detail/language/expr.hpp>
#include <kiln/detail/language/own_operators.hpp>

#include <functional>
#include <limits>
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

// On the host, kiln::select computes both of its sides. So these give some value where C++ might trap.

template <class Operator>
struct guarded_division {
    template <class T>
    T operator()(T a, T b) const {
        if constexpr (std::is_integral_v<T>) {
            if (b == 0 || (std::is_signed_v<T> && b == T(-1) && a == (std::numeric_limits<T>::min)())) b = 1;
        }
        return Operator()(a, b);
    }
};

template <bool IsLeft>
struct wrapping_shift {
    template <class T>
    T operator()(T value, T distance) const {
        using bits = unsigned_of<sizeof(T)>;
        const bits wrapped = static_cast<bits>(distance) % (8 * sizeof(T));
        return IsLeft ? static_cast<T>(static_cast<bits>(value) << wrapped) : value >> wrapped;
    }
};

template <class OnHost, class... T>
auto arithmetic(const char* pattern, const T&... values) {
    using number = common_number_t<T...>;
    return detail::calculate<number, number>(pattern, OnHost{}, values...);
}

/// After the assertion has failed, int stands in for a float, so that there is no second error.
template <class Number>
using integer_or_int = std::conditional_t<std::is_integral_v<Number>, Number, int>;

template <class OnHost, class... T>
auto bitwise(const char* pattern, const T&... values) {
    static_assert(std::is_integral_v<common_number_t<T...>>,
                  "kiln: % and the bit operators take integers. Use kiln::cast<T> or kiln::fmod");
    using number = integer_or_int<common_number_t<T...>>;
    return detail::calculate<number, number>(pattern, OnHost{}, values...);
}

template <class OnHost, class A, class B>
auto shift(const char* pattern, const A& value, const B& distance) {
    static_assert(std::is_integral_v<common_number_t<A, B>>, "kiln: << and >> take integers. Use kiln::cast<T>");
    using number = integer_or_int<common_number_t<A>>;
    return detail::calculate<number, number>(pattern, OnHost{}, value, distance);
}

/// Two enums or ids of one type compare as their numbers do.
template <class OnHost, class A, class B>
expr<bool> comparison(const char* pattern, const A& a, const B& b) {
    if constexpr (std::is_same_v<plain_t<A>, plain_t<B>> && is_number<plain_t<A>>) {
        return detail::calculate<bool, number_t<plain_t<A>>>(pattern, OnHost{}, a, b);
    } else {
        return detail::calculate<bool, common_number_t<A, B>>(pattern, OnHost{}, a, b);
    }
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are operators and types
#define KILN_DETAIL_BINARY(symbol, name, family, on_host)          \
    template <class A, class B, if_any_expr<A, B> = 0>             \
    auto operator symbol(const A& a, const B& b) {                 \
        check_overload<overloads::name, plain_t<A>, plain_t<B>>(); \
        return detail::family<on_host>("$0 " #symbol " $1", a, b); \
    }
#define KILN_DETAIL_ASSIGNING(symbol, name, family, on_host)                                                        \
    KILN_DETAIL_BINARY(symbol, name, family, on_host)                                                               \
    template <class T, class B>                                                                                     \
    kiln_expr<T>& operator symbol##=(kiln_expr<T>& a, const B& b) {                                                 \
        return detail::assign_converted(a, a symbol b);                                                             \
    }                                                                                                               \
    template <class T, class B, std::enable_if_t<std::is_arithmetic_v<T>, int> = 0>                                 \
    T& operator symbol##=(T& a, const kiln_expr<B>& /*b*/) {                                                        \
        static_assert(never<T>, "kiln: a plain variable cannot hold a device value. Declare it as a kiln::var<T>"); \
        return a;                                                                                                   \
    }
// NOLINTEND(bugprone-macro-parentheses)

template <class T, class From>
kiln_expr<T>& assign_converted(kiln_expr<T>& to, const kiln_expr<From>& from) {
    if constexpr (std::is_same_v<T, From>) {
        return to = from;
    } else {
        return to = detail::convert<T>(from);
    }
}

KILN_DETAIL_ASSIGNING(+, plus, arithmetic, std::plus<>)
KILN_DETAIL_ASSIGNING(-, minus, arithmetic, std::minus<>)
KILN_DETAIL_ASSIGNING(*, multiplies, arithmetic, std::multiplies<>)
KILN_DETAIL_ASSIGNING(/, divides, arithmetic, guarded_division<std::divides<>>)
KILN_DETAIL_ASSIGNING(%, modulus, bitwise, guarded_division<std::modulus<>>)
KILN_DETAIL_ASSIGNING(&, bit_and, bitwise, std::bit_and<>)
KILN_DETAIL_ASSIGNING(|, bit_or, bitwise, std::bit_or<>)
KILN_DETAIL_ASSIGNING(^, bit_xor, bitwise, std::bit_xor<>)
KILN_DETAIL_ASSIGNING(<<, shift_left, shift, wrapping_shift<true>)
KILN_DETAIL_ASSIGNING(>>, shift_right, shift, wrapping_shift<false>)
KILN_DETAIL_BINARY(==, equal_to, comparison, std::equal_to<>)
KILN_DETAIL_BINARY(!=, not_equal_to, comparison, std::not_equal_to<>)
KILN_DETAIL_BINARY(<, less, comparison, std::less<>)
KILN_DETAIL_BINARY(<=, less_equal, comparison, std::less_equal<>)
KILN_DETAIL_BINARY(>, greater, comparison, std::greater<>)
KILN_DETAIL_BINARY(>=, greater_equal, comparison, std::greater_equal<>)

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
    return detail::calculate<bool, bool>("!$0", std::logical_not<>(), detail::convert<bool>(value));
}

template <class T>
auto operator+(const kiln_expr<T>& value) {
    return detail::operand<common_number_t<T>>(value);
}

template <class T>
auto operator-(const kiln_expr<T>& value) {
    check_overload<overloads::negate, T>();
    return detail::arithmetic<std::negate<>>("-$0", value);
}

template <class T>
auto operator~(const kiln_expr<T>& value) {
    check_overload<overloads::bit_not, T>();
    return detail::bitwise<std::bit_not<>>("~$0", value);
}

template <class T>
kiln_expr<T>& operator++(kiln_expr<T>& value) {
    return value += constant_number<1>{};
}

template <class T>
kiln_expr<T>& operator--(kiln_expr<T>& value) {
    return value -= constant_number<1>{};
}

template <class T>
kiln_expr<T> operator++(kiln_expr<T>& value, int) {
    kiln_expr<T> before = value;
    ++value;
    return before;
}

template <class T>
kiln_expr<T> operator--(kiln_expr<T>& value, int) {
    kiln_expr<T> before = value;
    --value;
    return before;
}

}  // namespace kiln::detail
