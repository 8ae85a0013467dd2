// The operators of the reductions and scans: the default ones, and those that commute.
#pragma once

#include <kiln/detail/language/composites.hpp>
#include <kiln/detail/language/operators.hpp>
#include <kiln/detail/language/ordered_key.hpp>
#include <kiln/detail/range/function.hpp>
#include <kiln/detail/range/host_value.hpp>
#include <kiln/functional.hpp>

#include <boost/compute/functional.hpp>

#include <cstddef>
#include <functional>
#include <type_traits>

namespace kiln::detail {

/// Vector types and complex numbers have their operators only in OpenCL C.
template <class T>
inline constexpr bool has_text_operators = lanes<T> != 0 || is_complex<T>;

template <class T>
using plus_for = std::conditional_t<has_text_operators<T>, compute::plus<T>, std::plus<>>;

template <class T>
using minus_for = std::conditional_t<has_text_operators<T>, compute::minus<T>, std::minus<>>;

template <class T>
using multiplies_for = std::conditional_t<has_text_operators<T>, compute::multiplies<T>, std::multiplies<>>;

/// Compares numbers with ==, and so the parts of pairs, tuples, arrays and vectors.
struct equality {
    template <class A, class B>
    expr<bool> operator()(const A& a, const B& b) const {  // NOLINT(misc-no-recursion): each level has its own type
        constexpr std::size_t parts = parts_of<plain_t<A>>::count;
        if constexpr (is_number<plain_t<A>> && is_number<plain_t<B>>) {
            return a == b;
        } else if constexpr (is_wide_integer<plain_t<A>> && std::is_same_v<plain_t<A>, plain_t<B>>) {
            return (*this)(detail::halves_of(a), detail::halves_of(b));
        } else if constexpr (parts != 0 && parts == parts_of<plain_t<B>>::count) {
            expr<bool> all = literal<bool>(1);
            detail::for_each_number<parts>([&](auto number) {
                all = formula<bool>("$0 & $1", all, (*this)(detail::get_part<number>(a), detail::get_part<number>(b)));
            });
            return all;
        } else {
            static_assert(never<A, B>, "kiln: the device does not know when these are equal. Pass a predicate");
            return {};
        }
    }

    using result_type = bool;  // It sees into types that a lambda cannot, so it counts as a text function.
};

template <class T>
struct equality_with {
    template <class Element>
    expr<bool> operator()(const Element& each) const {
        return equality()(each, wanted);
    }

    using result_type = bool;

    T wanted;
};

template <class Element, class T>
auto equal_to_value(const T& value) {
    return equality_with<decltype(detail::to_comparable<Element>(value))>{detail::to_comparable<Element>(value)};
}

template <class Predicate>
struct negation_of {
    explicit negation_of(const Predicate& given) : predicate(given) {}

    template <class... Arguments>
    expr<bool> operator()(const Arguments&... arguments) const {
        return !detail::convert<bool>(detail::call_function(predicate, arguments...));
    }

    using result_type = bool;  // This marks it as a wrapper, for is_text_function.

    const Predicate& predicate;
};

template <class T>
T zero() {
    return kiln::bit_cast<T>(bytes_of<T>{});
}

template <class Function>
inline constexpr bool is_commutative = false;

template <template <class> class Operator, class T>
inline constexpr bool is_commutative<Operator<T>> =
    is_one_of<Operator<T>, std::plus<T>, std::multiplies<T>, std::bit_and<T>, std::bit_or<T>, std::bit_xor<T>,
              std::logical_and<T>, std::logical_or<T>, compute::plus<T>, compute::multiplies<T>, compute::bit_and<T>,
              compute::bit_or<T>, compute::bit_xor<T>, compute::min<T>, compute::max<T>>;

/// A struct's own + or * may do anything.
template <class Operator, class Total>
inline constexpr bool commutes = is_commutative<Operator> && (std::is_arithmetic_v<Total> || lanes<Total> != 0);

}  // namespace kiln::detail
