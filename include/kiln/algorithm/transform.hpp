// kiln::transform, of one device range or two. The output may be an input. Numbers are converted to its type.
//
// Cost: one launch. No scratch.
// Throws kiln::invalid_argument for a bad range, or if the output overlaps an input in any other way, or a view.
#pragma once

#include <kiln/detail/algorithm/checked_call.hpp>
#include <kiln/detail/strategy/map.hpp>

namespace kiln {

/// Writes function(element) from `result` on, and returns the end of that.
template <class Input, class Output, class Function>
Output transform(Input first, Input last, Output result, Function function, detail::optional_queue queue = {}) {
    using value = detail::result_of_call<Function, detail::element_of<Input>>;
    detail::checked_call the("transform", queue);
    const auto input = the.reads_in_step("input range", first, last);
    const auto output = the.writes_in_step("output range", result, input.count);
    const auto load = the.applies<value>("function's view", function, input);
    detail::run_map(the.run, input.count, load, detail::erase_output<value>(output.range));
    return detail::advanced(result, input.count);
}

template <class First, class Second, class Output, class Function, detail::unless_queue<Function> = 0>
Output transform(First first, First last, Second second, Output result, Function function,
                 detail::optional_queue queue = {}) {
    using value = detail::result_of_call<Function, detail::element_of<First>, detail::element_of<Second>>;
    detail::checked_call the("transform", queue);
    const auto a = the.reads_in_step("first input range", first, last);
    const auto b = the.reads_in_step("second input range", second, a.count);
    const auto output = the.writes_in_step("output range", result, a.count);
    const auto load = the.applies<value>("function's view", function, a, b);
    detail::run_map(the.run, a.count, load, detail::erase_output<value>(output.range));
    return detail::advanced(result, a.count);
}

}  // namespace kiln
