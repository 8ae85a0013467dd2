// Tells apart the three kinds of value that a lambda computes with: plain ones, constants and exprs.
#pragma once

#include <type_traits>

namespace kiln::detail {

// When a device value initialises a plain variable or member, no code of Kiln's runs that could say what to do instead.
// But the compiler's error names the type, and so this namespace.
namespace use_kiln_var_or_kiln_make {
template <class T>
class kiln_expr;
}
using use_kiln_var_or_kiln_make::kiln_expr;

template <class T>
using expr = kiln_expr<std::remove_cv_t<T>>;

/// The type of kiln::constant<Value>.
template <auto Value>
struct constant_number {
    static constexpr decltype(Value) value = Value;
    constexpr operator decltype(Value)() const { return Value; }
};

enum class value_kind { plain, constant, expression };

template <class T>
struct value_traits {
    using type = T;
    static constexpr value_kind kind = value_kind::plain;
};

template <auto Value>
struct value_traits<constant_number<Value>> {
    using type = decltype(Value);
    static constexpr value_kind kind = value_kind::constant;
};

template <class T>
struct value_traits<kiln_expr<T>> {
    using type = T;
    static constexpr value_kind kind = value_kind::expression;
};

template <class T>
using traits_of = value_traits<std::remove_cv_t<std::remove_reference_t<T>>>;

/// T, for a T, an expr<T> or a constant of that type.
template <class T>
using plain_t = typename traits_of<T>::type;

template <class... T>
inline constexpr bool any_expr = ((traits_of<T>::kind == value_kind::expression) || ...);

template <class T>
inline constexpr bool is_constant = traits_of<T>::kind == value_kind::constant;

}  // namespace kiln::detail
