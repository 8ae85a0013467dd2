// Calls the functions that may change their arguments: that of kiln::for_each, and a placeholder expression such as
// modf(_1, _2) in kiln::transform.
#pragma once

#include <kiln/detail/range/function.hpp>

#include <array>
#include <cstddef>
#include <tuple>
#include <type_traits>

namespace kiln::detail {

template <class Function, class T>
void call_for_effects(const Function& function, kiln_expr<T>& element) {
    if constexpr (is_placeholder_expression<Function>) {
        placeholder_evaluator<expr<T>>{element}(function);
    } else if constexpr (is_text_function<Function> || is_opaque<T> ||
                         !std::is_invocable_v<const Function&, expr<T>&>) {
        detail::evaluated(detail::lift(detail::call_function(function, element)));
    } else {
        function(element);
    }
}

/// Traces visit(arguments...) with arguments of these types, and returns which of them it changed.
template <class... Parameters, class Visit>
std::array<bool, sizeof...(Parameters)> changed_arguments(const Visit& visit, memory_list* views = nullptr) {
    std::array<bool, sizeof...(Parameters)> changed{};
    const auto body = [&](trace& record) {
        const std::tuple<expr<Parameters>...> before{
            expr<Parameters>(record.parameter(raw_type(sizeof(Parameters))))...};
        auto after = before;
        std::apply(visit, after);
        detail::for_each_number<sizeof...(Parameters)>([&](auto number) {
            changed[number] = detail::symbol_of(std::get<number>(after)) != detail::symbol_of(std::get<number>(before));
        });
    };
    const trace recorded(body, views);
    return changed;
}

}  // namespace kiln::detail
