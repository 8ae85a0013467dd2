// Calls the functions that may change their arguments: that of kiln::for_each, and a placeholder expression such as
// modf(_1, _2) in kiln::transform.
#pragma once

#include <kiln/detail/range/function.hpp>

#include <array>
#include <cstddef>
#include <tuple>
#include <type_traits>

namespace kiln::detail {

/// `finish` records what follows the function, both at its end and wherever it calls kiln::return_.
template <class Function, class T>
void call_for_effects(const Function& function, kiln_expr<T>& element, function_ref<void()> finish) {
    if constexpr (is_placeholder_expression<Function>) {
        placeholder_evaluator<expr<T>>{element}(function);
    } else if constexpr (is_text_function<Function> || is_opaque<T> ||
                         !std::is_invocable_v<const Function&, expr<T>&>) {
        detail::evaluated(detail::lift(detail::call_function(function, element)));
    } else {
        const user_function frame(&finish);
        function(element);
        frame.audit_once([&](trace& record) {
            expr<T> other(record.parameter(raw_type(sizeof(T))));
            function(other);
            detail::symbol_of(other);
        });
    }
    finish();
}

/// Traces visit(arguments...) with arguments of these types, and returns which of them it changed.
template <class... Parameters, class Visit>
std::array<bool, sizeof...(Parameters)> changed_arguments(const Visit& visit, memory_list* views = nullptr) {
    std::array<bool, sizeof...(Parameters)> changed{};
    const auto body = [&](trace& record) {
        std::tuple<expr<Parameters>...> arguments{expr<Parameters>(record.parameter(raw_type(sizeof(Parameters))))...};
        std::apply(visit, arguments);
        changed = std::apply([](const auto&... each) { return std::array{each.kiln_own.was_assigned...}; }, arguments);
    };
    const trace recorded(body, views);
    return changed;
}

/// Does the same for a placeholder expression.
template <class... Parameters, class Expression>
auto changed_by(const Expression& expression) {
    return detail::changed_arguments<Parameters...>(
        [&](expr<Parameters>&... each) { placeholder_evaluator<expr<Parameters>...>{each...}(expression); });
}

}  // namespace kiln::detail
