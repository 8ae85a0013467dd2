// Calls the function of kiln::for_each, which alone may change its argument.
#pragma once

#include <kiln/detail/range/function.hpp>

#include <type_traits>

namespace kiln::detail {

template <class Function, class T>
void apply_to(const Function& function, kiln_expr<T>& element) {
    if constexpr (is_text_function<Function> || is_opaque<T> || !std::is_invocable_v<const Function&, expr<T>&>) {
        trace::current().effects.push_back(detail::lift(detail::call_function(function, element)).kiln_symbol.node);
    } else {
        function(element);
    }
}

/// A placeholder expression has no other effect than `_1 = ...`.
template <class Expression, class T>
void apply_to(const compute::lambda::expression<Expression>& expression, kiln_expr<T>& element) {
    if constexpr (std::is_same_v<typename Expression::proto_tag, boost::proto::tag::assign>) {
        const auto& sides = expression.proto_base();
        static_assert(std::decay_t<decltype(sides.child0)>::proto_arity_c == 0,
                      "kiln::for_each: assign to _1 as a whole");
        element = detail::convert<T>(placeholder_evaluator<expr<T>>(element)(sides.child1));
    } else {
        detail::call_function(expression, element);
    }
}

/// Calls the function in the current trace, and returns whether it changed the element.
template <class Function, class T>
bool visit_element(const Function& function, kiln_expr<T>& element) {
    const symbol before = detail::symbol_of(element);
    detail::apply_to(function, element);
    const symbol after = detail::symbol_of(element);
    return after.node != before.node || after.offset != before.offset;
}

}  // namespace kiln::detail
