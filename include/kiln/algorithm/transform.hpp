/// \file
/// A function of each element of one range, or of two.
#pragma once

#include <kiln/detail/host/algorithms.hpp>
#include <kiln/detail/map/map.hpp>
#include <kiln/detail/range/visit.hpp>
#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/detail/runtime/containers.hpp>

#include <cstddef>
#include <tuple>

namespace kiln {
namespace detail {

/// Runs a placeholder expression that writes its arguments too. Returns false, having done nothing, if it writes none.
template <class Expression, class Output, class... Inputs>
bool try_transform_with_writes(checked_call& call, const Expression& expression, const Output& output,
                               const item_count& count, const Inputs&... inputs) {
    const auto evaluate = [&](expr<element_of<Inputs>>&... each) {
        return placeholder_evaluator<expr<element_of<Inputs>>...>{each...}(expression);
    };
    const auto changed = detail::changed_by<element_of<Inputs>...>(expression);
    if (changed == decltype(changed){}) return false;

    const auto for_each_changed = [&](const auto& visit) {
        detail::for_each_number<sizeof...(Inputs)>([&](auto number) {
            const auto& input = std::get<number>(std::tie(inputs...));
            if constexpr (range_of<std::decay_t<decltype(input)>>::is_writable) {
                if (changed[number]) visit(input, number);
            } else if (changed[number]) {
                call.reject({"the function changes elements of a range that cannot be written"});
            }
        });
    };
    for_each_changed(
        [&](const auto& input, auto /*number*/) { call.writes_in_step("changed input", input, count.most); });
    run_each_index(call, count, [&](const index_expr& i) {
        std::tuple<expr<element_of<Inputs>>...> elements{detail::evaluated(detail::as_range(inputs).load(i))...};
        output.store(i, std::apply(evaluate, elements));
        for_each_changed(
            [&](const auto& input, auto number) { detail::as_range(input).store(i, std::get<number>(elements)); });
    });
    return true;
}

}  // namespace detail

/// Writes a function of each element of one range, or of two. Numbers are converted to the output's type, and the
/// output may be an input. A placeholder expression that writes an argument, as `modf(_1, _2)` does, changes that
/// input.
///
///     kiln::vector<int> v{1, 2, 3}, squares(3);
///     kiln::transform(v, squares, [](auto x) { return x * x; });
///     assert((squares.to_host() == std::vector{1, 4, 9}));
///
/// \return The end of the output.
/// \cost It takes one launch and no scratch.
/// \shared_errors
template <class Input, class Output, class Function, detail::unless_container<Input> = 0>
Output transform(Input first, Input last, Output result, Function function, const execution& where = {}) {
    if constexpr (detail::are_on_host<Input, Output>) {
        detail::host::call call("transform", where);
        return detail::host::transform(call, KILN_DETAIL_OVERLOADS(kiln::transform), result, function,
                                       call.reads(first, last));
    } else {
        using value = detail::result_of_call<Function, detail::element_of<Input>>;
        detail::checked_call call("transform", where);
        const auto input = call.reads_in_step("input range", first, last);
        const detail::item_count count = call.limited(input.count, result);
        const auto output = call.writes_in_step("output range", result, count.most);
        if constexpr (detail::is_placeholder_expression<Function>) {
            if (detail::try_transform_with_writes(call, function, output.range, count, first))
                return detail::advanced(result, count.most);
        }
        const auto load = call.applies<value>("function's view", function, input);
        detail::run_map(call, count, load, detail::erase_output<value>(output.range));
        return detail::advanced(result, count.most);
    }
}

/// Writes `function(first[i], second[i])` for each element of the first range.
///
///     kiln::vector<int> a{1, 2, 3}, b{10, 20, 30};
///     kiln::transform(a, b, a, std::plus<>());
///     assert((a.to_host() == std::vector{11, 22, 33}));
///
/// \return The end of the output.
template <class First, class Second, class Output, class Function, detail::unless_execution<Function> = 0,
          detail::unless_container<First> = 0>
Output transform(First first, First last, Second second, Output result, Function function,
                 const execution& where = {}) {
    if constexpr (detail::are_on_host<First, Second, Output>) {
        detail::host::call call("transform", where);
        const auto a = call.reads(first, last);
        return detail::host::transform(call, KILN_DETAIL_OVERLOADS(kiln::transform), result, function, a,
                                       call.reads(second, a.count));
    } else {
        using value = detail::result_of_call<Function, detail::element_of<First>, detail::element_of<Second>>;
        detail::checked_call call("transform", where);
        const auto a = call.reads_in_step("first input range", first, last);
        const detail::item_count count = call.limited(a.count, second, result);
        const auto b = call.reads_in_step("second input range", second, count.most);
        const auto output = call.writes_in_step("output range", result, count.most);
        if constexpr (detail::is_placeholder_expression<Function>) {
            if (detail::try_transform_with_writes(call, function, output.range, count, first, second))
                return detail::advanced(result, count.most);
        }
        const auto load = call.applies<value>("function's view", function, a, b);
        detail::run_map(call, count, load, detail::erase_output<value>(output.range));
        return detail::advanced(result, count.most);
    }
}

KILN_DETAIL_TAKES_CONTAINERS(transform, "[]nn")

}  // namespace kiln
