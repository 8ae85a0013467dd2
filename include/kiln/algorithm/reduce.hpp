/// \file
/// Reductions of a range to one value.
#pragma once

#include <kiln/detail/host/algorithms.hpp>
#include <kiln/detail/host/totals.hpp>
#include <kiln/detail/map/map.hpp>
#include <kiln/detail/range/host_value.hpp>
#include <kiln/detail/range/operator.hpp>
#include <kiln/detail/reduce/accumulator.hpp>
#include <kiln/detail/reduce/reduce.hpp>
#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/detail/runtime/containers.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace kiln {
namespace detail {

/// Reduces the Values that `load` gives to *result, which is on the host or on the device.
template <class Value, class Output, class Operator>
void reduce_to(checked_call& call, const item_count& count, load_hook load, const Operator& combine, Output result) {
    // No device has a long double. It counts as a double, but gets an integer total without that rounding.
    constexpr bool is_long_double = std::is_same_v<any_element_of<Output>, long double>;
    using result_type = std::conditional_t<is_long_double, double, any_element_of<Output>>;
    const accumulator<Operator, Value, result_type> totals(call, combine, count.most);
    using output = typename decltype(totals)::output;
    const auto enter = [&](const index_expr& i) { return totals.enter(expr<Value>(load(i))); };
    const item_count size = is_host_iterator<Output> ? item_count(await_exact(call, count)) : count;
    const auto reduce_into = [&](const any_range& total) {
        run_reduce(call, size, enter, totals.as_operator(),
                   [&](symbol value) { total.store(first_index(), detail::symbol_of(totals.leave(value))); });
    };
    if constexpr (!is_host_iterator<Output>) {
        reduce_into(detail::erase_output<output>(call.writes("result", result, std::size_t{1}).range));
    } else if (size.most != 0) {
        detail::check_room(call.algorithm(), "result", result, 1);
        if constexpr (is_long_double && std::is_integral_v<Value>) {
            if (totals.is_exact()) {
                const int128 exact = detail::await_values<int128, 1>(call, [&](const any_range& total) {
                    run_reduce(call, size, enter, totals.as_operator(),
                               [&](symbol value) { total.store(first_index(), totals.leave_exactly(value)); });
                })[0];
                const auto low = static_cast<std::int64_t>(exact.first);
                *result = static_cast<long double>(exact.second + (low < 0 ? 1 : 0)) * 0x1p64L + low;
                return;
            }
        }
        *result = detail::to_host_element<Output>(detail::await_values<output, 1>(call, reduce_into)[0]);
    }
}

}  // namespace detail

/// Writes the total of a range to `*result`, which is on the host or on the device. An empty range leaves that as it
/// is.
///
///     kiln::vector<int> v{1, 2, 3};
///     int sum = 0;
///     kiln::reduce(v, &sum);
///     assert(sum == 6);
///
/// The operator defaults to `+`. It must be associative, but need not commute or have an identity. docs/algorithms.md
/// has the rule for the type of the total. Floats give the same bits at each run on one device.
///
/// \cost The input is read once, in one launch on NVIDIA and otherwise in up to two. Scratch is at most 32 values for
/// each compute unit. The call waits for the device only if its result goes to the host.
/// \shared_errors A result that lies in an input counts as an overlap.
template <class Input, class Output, class Operator, detail::unless_execution<Operator> = 0,
          detail::unless_container<Input> = 0>
void reduce(Input first, Input last, Output result, Operator combine, const execution& where = {}) {
    if constexpr (detail::are_on_host<Input, Output>) {
        using totals = detail::host::totals_of<Operator, detail::host_element<Input>, detail::host_element<Output>>;
        detail::host::call call("reduce", where);
        const auto input = call.reads<totals::converts>(first, last);
        const auto host_version = [&](auto from, auto /*last*/, const auto& output, const auto& step) {
            detail::host::reduce(totals::with(call, step), input.count, detail::host::reader_of(from), output);
        };
        const auto in_pieces = [&](auto& device) {
            detail::host::reduce_in_pieces<totals>(call, device, first, input.count, result,
                                                   [&](auto begin, auto end, auto* total, const execution& nested) {
                                                       kiln::reduce(begin, end, total, combine, nested);
                                                   });
        };
        call.run_or_split(totals::kind, host_version, KILN_DETAIL_OVERLOADS(kiln::reduce), in_pieces, input,
                          detail::host::result_at(call, result, input.count), totals::calls(combine));
    } else {
        detail::checked_call call("reduce", where);
        const auto input = call.reads("range", first, last);
        const auto load = [&](const detail::index_expr& i) { return input.load(i); };
        detail::reduce_to<detail::element_of<Input>>(call, call.limited(input.count), load, combine, result);
    }
}

/// \overload
template <class Input, class Output, detail::unless_container<Input> = 0>
void reduce(Input first, Input last, Output result, const execution& where = {}) {
    static_assert(!detail::has_into<Output>, "kiln::reduce: pass the device iterator itself, without kiln::into");
    if constexpr (!detail::has_into<Output>)
        kiln::reduce(first, last, result, detail::plus_for<detail::any_element_of<Input>>(), where);
}

/// Writes the total of a function of the elements of one range, or of two, to `*result`. In all else it is
/// kiln::reduce.
///
///     kiln::vector<int> v{1, 2, 3};
///     int sum = 0;
///     kiln::transform_reduce(v, &sum, [](auto x) { return x * x; }, std::plus<>());
///     assert(sum == 14);
///
/// \cost It costs what kiln::reduce does.
/// \shared_errors
template <class Input, class Output, class Function, class Operator, detail::unless_container<Input> = 0>
void transform_reduce(Input first, Input last, Output result, Function function, Operator combine,
                      const execution& where = {}) {
    if constexpr (detail::are_on_host<Input, Output>) {
        const auto change = detail::host::calls<detail::host_element<Input>>(function);
        using totals =
            detail::host::totals_of<Operator, detail::host::result_of<decltype(change), detail::host_element<Input>>,
                                    detail::host_element<Output>>;
        detail::host::call call("transform_reduce", where);
        const auto input = call.reads<totals::converts>(first, last);
        const auto host_version = [&](auto from, auto /*last*/, const auto& output, const auto& value_of,
                                      const auto& step) {
            detail::host::reduce(
                totals::with(call, step), input.count, [&] { return value_of(*from++); }, output);
        };
        call.run(totals::kind, host_version, KILN_DETAIL_OVERLOADS(kiln::transform_reduce), input,
                 detail::host::result_at(call, result, input.count), change, totals::calls(combine));
    } else {
        using value = detail::result_of_call<Function, detail::element_of<Input>>;
        detail::checked_call call("transform_reduce", where);
        const auto input = call.reads("range", first, last);
        const auto load = call.applies<value>("function's view", function, input);
        detail::reduce_to<value>(call, call.limited(input.count), load, combine, result);
    }
}

/// Writes the total of `function(first[i], second[i])` to `*result`.
template <class First, class Second, class Output, class Function, class Operator,
          detail::unless_execution<Operator> = 0, detail::unless_container<First> = 0>
void transform_reduce(First first, First last, Second second, Output result, Function function, Operator combine,
                      const execution& where = {}) {
    if constexpr (detail::are_on_host<First, Second, Output>) {
        const auto join = detail::host::calls<detail::host_element<First>, detail::host_element<Second>>(function);
        using value =
            detail::host::result_of<decltype(join), detail::host_element<First>, detail::host_element<Second>>;
        using totals = detail::host::totals_of<Operator, value, detail::host_element<Output>>;
        detail::host::call call("transform_reduce", where);
        const auto a = call.reads<totals::converts>(first, last);
        const auto host_version = [&](auto x, auto /*last*/, auto y, const auto& output, const auto& value_of,
                                      const auto& step) {
            detail::host::reduce(
                totals::with(call, step), a.count, [&] { return value_of(*x++, *y++); }, output);
        };
        call.run(totals::kind, host_version, KILN_DETAIL_OVERLOADS(kiln::transform_reduce), a,
                 call.reads(second, a.count), detail::host::result_at(call, result, a.count), join,
                 totals::calls(combine));
    } else {
        using value = detail::result_of_call<Function, detail::element_of<First>, detail::element_of<Second>>;
        detail::checked_call call("transform_reduce", where);
        const auto a = call.reads("first range", first, last);
        const detail::item_count count = call.limited(a.count, second);
        const auto b = call.reads("second range", second, count.most);
        const auto load = call.applies<value>("function's view", function, a, b);
        detail::reduce_to<value>(call, count, load, combine, result);
    }
}

/// Adds the products of the elements of two ranges to `init`. `combine` and `multiply` can stand in for `+` and `*`.
/// The values are combined as in kiln::reduce.
///
///     kiln::vector<int> a{1, 2, 3}, b{4, 5, 6};
///     assert(kiln::inner_product(a, b, 100) == 132);
///
/// \return The total, which has the type of `init`.
/// \cost It costs what kiln::reduce does.
/// \shared_errors
template <class First, class Second, class T, class Operator, class Multiply, class Execution = execution,
          detail::unless_container<First> = 0>
auto inner_product(First first, First last, Second second, T init, Operator combine, Multiply multiply,
                   const Execution& where = {}) {
    if constexpr (detail::are_on_host<First, Second>) {
        const auto times = detail::host::calls<detail::host_element<First>, detail::host_element<Second>>(multiply);
        using product =
            detail::host::result_of<decltype(times), detail::host_element<First>, detail::host_element<Second>>;
        using totals = detail::host::totals_of<Operator, product, T, T>;
        detail::host::call call("inner_product", where);
        const auto a = call.reads<totals::converts>(first, last);
        const auto host_version = [&](auto x, auto /*last*/, auto y, const T& start, const auto& step,
                                      const auto& product_of) {
            const auto sums = totals::with(call, step);
            return detail::to_element<T>(sums.leave(
                detail::host::fold(sums, sums.start(start), a.count, [&] { return product_of(*x++, *y++); })));
        };
        return call.run(totals::kind, host_version, KILN_DETAIL_OVERLOADS(kiln::inner_product), a,
                        call.reads(second, a.count), detail::host::passes(init), totals::calls(combine), times);
    } else {
        using product = detail::result_of_call<Multiply, detail::element_of<First>, detail::element_of<Second>>;
        detail::result_call call("inner_product", where);
        const auto a = call.reads("first range", first, last);
        const detail::item_count count = call.limited(a.count, second);
        const auto b = call.reads("second range", second, count.most);
        const auto products = call.template applies<product>("function's view", multiply, a, b);
        const detail::accumulator<Operator, product, T, T> totals(call, combine, a.count);
        const auto load = [&](const detail::index_expr& i) { return totals.enter(detail::expr<product>(products(i))); };
        const auto work = [&](const detail::any_range& result) {
            const auto give = [&](detail::symbol total) {
                result.store(detail::first_index(), detail::symbol_of(detail::convert<T>(totals.leave(total))));
            };
            detail::run_reduce(
                call, count, load, totals.as_operator(),
                [&](detail::symbol total) { give(totals(totals.start(init), total)); },
                [&] { give(totals.start(init)); });
        };
        return call.template values<T, 1>(work, [](const auto& found) { return found[0]; });
    }
}

/// \overload
template <class First, class Second, class T, class Execution = execution, detail::unless_container<First> = 0>
auto inner_product(First first, First last, Second second, T init, const Execution& where = {}) {
    using element = detail::any_element_of<First>;
    return kiln::inner_product(first, last, second, init, detail::plus_for<element>(),
                               detail::multiplies_for<element>(), where);
}

KILN_DETAIL_TAKES_CONTAINERS(reduce, "[]i")
KILN_DETAIL_TAKES_CONTAINERS(transform_reduce, "[]ii")
KILN_DETAIL_TAKES_CONTAINERS(inner_product, "[]n")

}  // namespace kiln
