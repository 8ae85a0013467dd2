// kiln::reduce, kiln::transform_reduce and kiln::inner_product, on device ranges.
//
// The operator must be associative. It need not commute or have an identity. Values are combined in the operator's type
// if it has one, and otherwise in their own, widened to that of the result or the initial value. Floats give the same
// bits at each run on one device.
//
// Cost: the input is read once, in up to two launches. Scratch is a few values for each compute unit. A call waits for
// the device only if its result goes to the host.
// Throws kiln::invalid_argument for a bad range, or a result that lies in an input, and kiln::out_of_memory.
#pragma once

#include <kiln/detail/range/host_value.hpp>
#include <kiln/detail/range/operator.hpp>
#include <kiln/detail/range/total_type.hpp>
#include <kiln/detail/algorithm/answered_call.hpp>
#include <kiln/detail/strategy/reduce.hpp>

#include <cstddef>

namespace kiln {
namespace detail {

/// Reduces the Values that `load` gives to *result, which is on the host or on the device.
template <class Value, class Output, class Operator>
void reduce_to(checked_call& the, std::size_t count, load_hook load, const Operator& combine, Output result) {
    using total = total_t<Operator, Value, any_element_of<Output>>;
    const auto joined = the.function<total, total, total>("operator's view", combine);
    const auto widened = [&](const index_expr& i) {
        return detail::symbol_of(detail::convert<total>(expr<Value>(load(i))));
    };
    const auto reduce_into = [&](const any_range& answer) {
        run_reduce(the.run, count, widened, {sizeof(total), joined, commutes<Operator, total>},
                   [&](symbol value) { answer.store(first_index(), value); });
    };
    if constexpr (!is_host_iterator<Output>) {
        reduce_into(detail::erase_output<total>(the.writes("result", result, std::size_t{1}).range));
    } else if (count != 0) {
        *result = detail::to_host_element<Output>(detail::await_values<total, 1>(the.run, reduce_into)[0]);
    }
}

}  // namespace detail

/// Writes the total to *result, on the host or on the device. An empty range leaves that as it is.
template <class Input, class Output, class Operator, detail::unless_queue<Operator> = 0>
void reduce(Input first, Input last, Output result, Operator combine, detail::optional_queue queue = {}) {
    detail::checked_call the("reduce", queue);
    const auto input = the.reads("range", first, last);
    const auto load = [&](const detail::index_expr& i) { return input.load(i); };
    detail::reduce_to<detail::element_of<Input>>(the, input.count, load, combine, result);
}

/// The sum.
template <class Input, class Output>
void reduce(Input first, Input last, Output result, detail::optional_queue queue = {}) {
    static_assert(!detail::is_destination<Output>, "kiln::reduce: pass the device iterator itself, without kiln::into");
    if constexpr (!detail::is_destination<Output>)
        kiln::reduce(first, last, result, detail::plus_for<detail::element_of<Input>>(), queue);
}

/// Reduces function(element).
template <class Input, class Output, class Function, class Operator>
void transform_reduce(Input first, Input last, Output result, Function function, Operator combine,
                      detail::optional_queue queue = {}) {
    using value = detail::result_of_call<Function, detail::element_of<Input>>;
    detail::checked_call the("transform_reduce", queue);
    const auto input = the.reads("range", first, last);
    const auto load = the.applies<value>("function's view", function, input);
    detail::reduce_to<value>(the, input.count, load, combine, result);
}

/// Reduces function(first[i], second[i]).
template <class First, class Second, class Output, class Function, class Operator, detail::unless_queue<Operator> = 0>
void transform_reduce(First first, First last, Second second, Output result, Function function, Operator combine,
                      detail::optional_queue queue = {}) {
    using value = detail::result_of_call<Function, detail::element_of<First>, detail::element_of<Second>>;
    detail::checked_call the("transform_reduce", queue);
    const auto a = the.reads("first range", first, last);
    const auto b = the.reads("second range", second, a.count);
    const auto load = the.applies<value>("function's view", function, a, b);
    detail::reduce_to<value>(the, a.count, load, combine, result);
}

/// Returns `init` combined with each multiply(first[i], second[i]), as a T.
template <class First, class Second, class T, class Operator, class Multiply, class Ending = detail::optional_queue>
auto inner_product(First first, First last, Second second, T init, Operator combine, Multiply multiply,
                   const Ending& queue = {}) {
    using product = detail::result_of_call<Multiply, detail::element_of<First>, detail::element_of<Second>>;
    using total = detail::total_t<Operator, product, T, T>;
    detail::answered_call the("inner_product", queue);
    const auto a = the.reads("first range", first, last);
    const auto b = the.reads("second range", second, a.count);
    const auto load = the.template applies<total>("function's view", multiply, a, b);
    const auto joined = the.template function<total, total, total>("operator's view", combine);
    const auto start = [&] { return detail::symbol_of(detail::lift(detail::to_element<total>(init))); };
    const auto work = [&](const detail::any_range& answer) {
        const auto give = [&](detail::symbol value) {
            answer.store(detail::first_index(), detail::symbol_of(detail::convert<T>(detail::expr<total>(value))));
        };
        if (a.count == 0) detail::run_once(the.run, [&] { give(start()); });
        detail::run_reduce(the.run, a.count, load, {sizeof(total), joined, detail::commutes<Operator, total>},
                           [&](detail::symbol value) { give(joined(start(), value)); });
    };
    return the.template answer<T, 1>(work, [](const auto& totals) { return totals[0]; });
}

/// `init` plus the sum of the products.
template <class First, class Second, class T, class Ending = detail::optional_queue>
auto inner_product(First first, First last, Second second, T init, const Ending& queue = {}) {
    using element = detail::element_of<First>;
    return kiln::inner_product(first, last, second, init, detail::plus_for<element>(),
                               detail::multiplies_for<element>(), queue);
}

}  // namespace kiln
