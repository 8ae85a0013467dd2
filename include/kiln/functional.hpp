/// \file
/// Functions for use in lambdas. Each takes device values and plain ones alike, with the standard library's result
/// type, so that one lambda runs on both sides. Call them with the `kiln::` in front.
///
///     const auto limit = [](auto x) { return kiln::clamp(kiln::abs(x), 2, 5); };
///     kiln::vector<int> v{-9, 0, 3};
///     kiln::transform(v, v, limit);
///     assert((v.to_host() == std::vector{5, 2, 3} && limit(-9) == 5));
#pragma once

#include <kiln/detail/language/composites.hpp>
#include <kiln/detail/language/expr.hpp>
#include <kiln/detail/language/operators.hpp>

#include <boost/tuple/tuple.hpp>

#include <array>
#include <bitset>
#include <cmath>
#include <cstddef>
#include <cstring>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

namespace kiln {

/// An integer that is printed into the source, where any other is a kernel argument. The driver can then turn a
/// division by it into a shift or a multiplication, and unroll a loop up to it. Each value is a program of its own.
/// What is computed from constants alone is a plain number again.
template <auto Value>
inline constexpr detail::constant_number<Value> constant{};

/// The plain type of a value that may be a device's. `sizeof(x)` measures Kiln's stand-in, so write
/// `sizeof(kiln::value_t<decltype(x)>)`.
template <class T>
using value_t = detail::plain_t<T>;

/// The same bytes as a T, of the same size.
template <class T, class From>
auto bit_cast(const From& value) {
    static_assert(sizeof(T) == sizeof(detail::plain_t<From>), "kiln::bit_cast: choose a type of the same size");
    if constexpr (detail::any_expr<From>) {
        return detail::expr<T>(value.kiln_at);
    } else if constexpr (detail::is_constant<From>) {
        return kiln::bit_cast<T>(From::value);
    } else {
        alignas(T) std::array<unsigned char, sizeof(T)> bytes;  // A T may have no default constructor.
        std::memcpy(bytes.data(), static_cast<const void*>(std::addressof(value)), sizeof(T));
        return *std::launder(reinterpret_cast<const T*>(bytes.data()));
    }
}

/// static_cast between numbers, enums and KILN_STRONG_TYPE types.
template <class T, class From>
auto cast(const From& value) {
    if constexpr (detail::any_expr<From>) {
        return detail::convert<T>(value);
    } else if constexpr (detail::is_constant<From>) {
        return kiln::cast<T>(From::value);
    } else if constexpr (std::is_same_v<T, From>) {
        return value;
    } else if constexpr (std::is_arithmetic_v<T>) {
        return static_cast<T>(detail::to_number(value));
    } else {
        return kiln::bit_cast<T>(static_cast<detail::number_t<T>>(detail::to_number(value)));
    }
}

/// Returns `condition ? a : b`. The device computes only the side that it takes.
template <class Condition, class A, class B>
auto select(const Condition& condition, const A& a, const B& b) {
    using result = std::common_type_t<detail::plain_t<A>, detail::plain_t<B>>;
    if constexpr (detail::any_expr<Condition, A, B>) {
        return detail::choose(detail::convert<bool>(condition), detail::convert<result>(a), detail::convert<result>(b));
    } else {
        return condition ? static_cast<result>(a) : static_cast<result>(b);
    }
}

namespace detail {

/// Converts an A or a B to their common type. Beside a device value, a constant stays a part of the source.
template <class A, class B, class T>
auto as_common(const T& value) {
    using common = std::common_type_t<plain_t<A>, plain_t<B>>;
    if constexpr (any_expr<A, B>) {
        return detail::convert<common>(value);
    } else {
        return kiln::cast<common>(value);
    }
}

}  // namespace detail

/// As std::min, but in the common type of two that differ.
template <class A, class B>
auto(min)(const A& a, const B& b) {
    const auto first = detail::as_common<A, B>(a), second = detail::as_common<A, B>(b);
    return kiln::select(second < first, second, first);
}

/// As std::max, but in the common type of two that differ.
template <class A, class B>
auto(max)(const A& a, const B& b) {
    const auto first = detail::as_common<A, B>(a), second = detail::as_common<A, B>(b);
    return kiln::select(first < second, second, first);
}

/// As std::clamp, but in the common type of three that differ.
template <class T, class Low, class High>
auto clamp(const T& value, const Low& low, const High& high) {
    return (kiln::min)((kiln::max)(value, low), high);
}

/// How many bits of an integer are set, as an int.
template <class T>
auto popcount(const T& value) {
    using bits = detail::unsigned_of<sizeof(detail::plain_t<T>)>;
    static_assert(std::is_integral_v<detail::plain_t<T>>, "kiln::popcount: pass an integer");
    const auto natively = [](bits word) { return std::bitset<64>(word).count(); };
    return detail::built_in<int, bits>("popcount($0)", natively, value);
}

namespace detail {

/// <cmath> computes in float if all its arguments are float, and otherwise in double.
template <class... T>
using math_t = std::conditional_t<(std::is_same_v<common_number_t<T>, float> && ...), float, double>;

}  // namespace detail

#define KILN_DETAIL_MATH(name, pattern)                                                                           \
    template <class... T>                                                                                         \
    auto name(const T&... values) {                                                                               \
        using real = detail::math_t<T...>;                                                                        \
        const auto natively = [](std::conditional_t<true, real, T>... numbers) { return std::name(numbers...); }; \
        using result = decltype(natively(std::declval<std::conditional_t<true, real, T>>()...));                  \
        return detail::built_in<result, real>(#name pattern, natively, values...);                                \
    }

/// \name The functions of `<cmath>`
/// \{

/// Computes what the function of this name in `<cmath>` does: in `float` if all arguments are, and else in `double`.
KILN_DETAIL_MATH(acos, "($0)")
KILN_DETAIL_MATH(asin, "($0)")
KILN_DETAIL_MATH(atan, "($0)")
KILN_DETAIL_MATH(atan2, "($0, $1)")
KILN_DETAIL_MATH(cbrt, "($0)")
KILN_DETAIL_MATH(ceil, "($0)")
KILN_DETAIL_MATH(copysign, "($0, $1)")
KILN_DETAIL_MATH(cos, "($0)")
KILN_DETAIL_MATH(cosh, "($0)")
KILN_DETAIL_MATH(erf, "($0)")
KILN_DETAIL_MATH(exp, "($0)")
KILN_DETAIL_MATH(exp2, "($0)")
KILN_DETAIL_MATH(expm1, "($0)")
KILN_DETAIL_MATH(fabs, "($0)")
KILN_DETAIL_MATH(floor, "($0)")
KILN_DETAIL_MATH(fma, "($0, $1, $2)")
KILN_DETAIL_MATH(fmax, "($0, $1)")
KILN_DETAIL_MATH(fmin, "($0, $1)")
KILN_DETAIL_MATH(fmod, "($0, $1)")
KILN_DETAIL_MATH(hypot, "($0, $1)")
KILN_DETAIL_MATH(isfinite, "($0) != 0")
KILN_DETAIL_MATH(isinf, "($0) != 0")
KILN_DETAIL_MATH(isnan, "($0) != 0")
KILN_DETAIL_MATH(log, "($0)")
KILN_DETAIL_MATH(log10, "($0)")
KILN_DETAIL_MATH(log1p, "($0)")
KILN_DETAIL_MATH(log2, "($0)")
KILN_DETAIL_MATH(pow, "($0, $1)")
KILN_DETAIL_MATH(rint, "($0)")
KILN_DETAIL_MATH(round, "($0)")
KILN_DETAIL_MATH(signbit, "($0) != 0")
KILN_DETAIL_MATH(sin, "($0)")
KILN_DETAIL_MATH(sinh, "($0)")
KILN_DETAIL_MATH(sqrt, "($0)")
KILN_DETAIL_MATH(tan, "($0)")
KILN_DETAIL_MATH(tanh, "($0)")
KILN_DETAIL_MATH(trunc, "($0)")

/// \}
#undef KILN_DETAIL_MATH

/// Returns the magnitude of an integer or a float.
template <class T>
auto abs(const T& value) {
    using number = detail::common_number_t<T>;
    if constexpr (std::is_floating_point_v<number>) {
        return kiln::fabs(value);
    } else if constexpr (std::is_unsigned_v<number>) {
        return +value;
    } else {
        return kiln::select(+value < constant<0>, -value, +value);
    }
}

/// A copy of part `Number` of a tuple (such as a zip range's element), a pair, an array or a vector type.
template <std::size_t Number, class T>
decltype(auto) get(const T& value) {
    static_assert(Number < detail::parts_of<detail::plain_t<T>>::count,
                  "kiln::get: ask for a part that the tuple, pair or array has");
    return detail::get_part<Number>(value);
}

/// A T made of these parts, where T is a pair, a tuple, a std::array, a vector type or a KILN_STRUCT. The members of
/// that come in the order in which the macro lists them, and any that it leaves out are zero.
template <class T, class... Parts>
auto make(const Parts&... parts) {
    if constexpr (sizeof...(Parts) != detail::fields_of<T>::count) {
        static_assert(
            detail::never<T>,
            "kiln::make: give every part of a pair, tuple, array or vector, or every member that KILN_STRUCT lists");
        return detail::expr<T>();
    } else if constexpr (detail::any_expr<Parts...>) {
        return detail::compose<T>(parts...);
    } else {
        return detail::compose_on_host<T>(std::index_sequence_for<Parts...>{}, parts...);
    }
}

/// A boost::tuple, which is what a zip range holds.
template <class... Parts>
auto make_tuple(const Parts&... parts) {
    return kiln::make<boost::tuple<detail::plain_t<Parts>...>>(parts...);
}

/// A std::pair of two values.
template <class First, class Second>
auto make_pair(const First& first, const Second& second) {
    return kiln::make<std::pair<detail::plain_t<First>, detail::plain_t<Second>>>(first, second);
}

}  // namespace kiln
