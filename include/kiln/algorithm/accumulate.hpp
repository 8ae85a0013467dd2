/// \file
/// A fold from the left.
#pragma once

#include <kiln/detail/host/algorithms.hpp>
#include <kiln/detail/map/map.hpp>
#include <kiln/detail/range/operator.hpp>
#include <kiln/detail/reduce/reduce.hpp>
#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/detail/runtime/containers.hpp>
#include <kiln/statements.hpp>

#include <functional>
#include <type_traits>

namespace kiln {
namespace detail {

/// Whether an operator computes in a T, or in whatever its operands have.
template <class Operator, class T>
inline constexpr bool computes_in = false;

template <template <class> class Operator, class Own, class T>
inline constexpr bool computes_in<Operator<Own>, T> = is_one_of<Own, T, void>;

/// Whether a fold is the same in any grouping, once the elements are converted to T. Integers wrap around.
template <class Operator, class T, class Element>
constexpr bool may_regroup() {
    if constexpr (is_one_of<Operator, compute::min<T>, compute::max<T>>) {
        return std::is_arithmetic_v<T> && std::is_arithmetic_v<Element>;
    } else {
        return std::is_integral_v<T> && !std::is_same_v<T, bool> && std::is_integral_v<Element> &&
               is_commutative<Operator> && computes_in<Operator, T> &&
               !is_one_of<Operator, std::logical_and<>, std::logical_or<>>;
    }
}

}  // namespace detail

/// Folds a range from the left, starting from `init`. The operator defaults to `+`, and need not be associative.
///
///     kiln::vector<int> v{1, 2, 3};
///     assert(kiln::accumulate(v, 10) == 16);
///
/// \return The total, which has the type of `init`.
/// \cost It costs what kiln::reduce does where no grouping can change the result. That holds for sums, products and bit
/// operators of integers, and for Boost.Compute's `min` and `max`. Anything else runs in one work-item, which is very
/// slow on a GPU, so use kiln::reduce for a sum of floats.
/// \shared_errors
template <class Iterator, class T, class Operator, class Execution = execution, detail::unless_execution<Operator> = 0>
auto accumulate(Iterator first, Iterator last, T init, Operator combine, const Execution& where = {}) {
    if constexpr (detail::are_on_host<Iterator>) {
        const auto fold = [](auto from, auto to, T total, const auto& step) {
            for (; from != to; ++from) total = detail::to_element<T>(step(total, *from));
            return total;
        };
        constexpr bool regroups = detail::may_regroup<Operator, T, detail::host_element<Iterator>>();
        detail::host::call call("accumulate", where);
        return call.run(regroups ? detail::host::effort::light : detail::host::effort::none, fold,
                        KILN_DETAIL_OVERLOADS(kiln::accumulate), call.reads<detail::is_storable<T>>(first, last),
                        detail::host::passes(init), detail::host::calls<T, detail::host_element<Iterator>>(combine));
    } else {
        using element = detail::element_of<Iterator>;
        constexpr bool regroups = detail::may_regroup<Operator, T, element>();
        using operand = std::conditional_t<regroups, T, element>;
        detail::result_call call("accumulate", where);
        const auto input = call.reads("range", first, last);
        const detail::item_count count = call.limited(input.count);
        const auto step = call.template function<T, T, operand>("operator's view", combine);
        const auto load = [&](const detail::index_expr& i) {
            return detail::symbol_of(detail::convert<operand>(input.range.load(i)));
        };
        const auto work = [&](const detail::any_range& result) {
            const auto give = [&](detail::symbol total) { result.store(detail::first_index(), total); };
            if (regroups) {
                const auto finish = [&](detail::symbol total) {
                    give(step(detail::symbol_of(detail::lift(init)), total));
                };
                return detail::run_reduce(call, count, load, {sizeof(T), step, true}, finish,
                                          [&] { give(detail::symbol_of(detail::lift(init))); });
            }
            call.refuse_with(detail::any_driver_fault, "a fold in one work-item");
            detail::run_once(call, [&] {
                var<T> total = detail::lift(init);
                kiln::for_(detail::first_index(), count.value(), [&](const detail::index_expr& i) {
                    const detail::symbol next = load(i);
                    total = var<T>(step(detail::symbol_of(total), next));
                });
                give(detail::symbol_of(total));
            });
        };
        return call.template values<T, 1>(work, [](const auto& found) { return found[0]; });
    }
}

/// \overload
template <class Iterator, class T, class Execution = execution, detail::if_execution<Execution> = 0>
auto accumulate(Iterator first, Iterator last, T init, const Execution& where = {}) {
    return kiln::accumulate(first, last, init, detail::plus_for<detail::any_element_of<Iterator>>(), where);
}

KILN_DETAIL_TAKES_CONTAINERS(accumulate, "[]")

}  // namespace kiln
