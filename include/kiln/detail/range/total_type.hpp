// The type in which a reduction or a scan combines its values. docs/primitives.md has the rule.
#pragma once

#include <kiln/detail/range/function.hpp>

#include <cstdint>
#include <type_traits>

namespace kiln::detail {

template <class T>
struct type_holder {
    using type = T;
};

/// Value, or a wider type of its kind and sign if Other is wider. For a floating Other, integers get all the room there
/// is.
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
using widened_t = typename decltype(widen<Value, Other>())::type;

/// The number that an operator is made for, such as the float of std::plus<float>, or else void.
template <class Operator, class Value>
auto own_number() {
    if constexpr (std::is_arithmetic_v<Value> && (is_text_function<Operator> || is_typed_standard<Operator>)) {
        using result = result_of_call<Operator, Value, Value>;
        return type_holder<
            std::conditional_t<std::is_arithmetic_v<result> && !std::is_same_v<result, bool>, result, void>>{};
    } else {
        return type_holder<void>{};
    }
}

template <class Operator, class Value, class Result, class Init>
auto choose_total() {
    using own = typename decltype(own_number<Operator, Value>())::type;
    using wide = widened_t<widened_t<Value, Result>, Init>;
    if constexpr (!std::is_void_v<own>) {
        return type_holder<own>{};
    } else if constexpr (std::is_integral_v<Value> && std::is_arithmetic_v<Init>) {
        constexpr bool decides =
            std::is_floating_point_v<Init> || (std::is_same_v<Init, Result> && sizeof(Init) == sizeof(wide));
        return type_holder<std::conditional_t<decides, Init, wide>>{};
    } else {
        return type_holder<wide>{};
    }
}

template <class Operator, class Value, class Result, class Init = void>
using total_t = typename decltype(choose_total<Operator, Value, Result, Init>())::type;

/// What two ranges' elements are compared and moved as. Only numbers can differ.
template <class A, class B>
using common_element_t = typename std::conditional_t<std::is_arithmetic_v<A> && std::is_arithmetic_v<B>,
                                                     std::common_type<A, B>, type_holder<A>>::type;

}  // namespace kiln::detail
