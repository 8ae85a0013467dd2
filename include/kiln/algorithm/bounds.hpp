// kiln::lower_bound and kiln::upper_bound, in a device range that is sorted in any order that kiln::sort takes. As in
// the standard library, a comparator gets (element, value) for the lower bound and (value, element) for the upper, and
// their types may differ.
//
// Cost: one launch, with a binary search for each value. No scratch but for a result that goes to the host: the call
// for one value waits for that, unless kiln::into takes the index.
// Throws kiln::invalid_argument for a bad range, or if the output overlaps an input, other than by being the values.
#pragma once

#include <kiln/detail/range/host_value.hpp>
#include <kiln/detail/algorithm/answered_call.hpp>
#include <kiln/detail/strategy/search.hpp>
#include <kiln/iterator.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <type_traits>

namespace kiln {
namespace detail {

template <bound Wanted>
inline constexpr const char* name_of_bound = Wanted == bound::lower ? "lower_bound" : "upper_bound";

/// Checks the order, and returns a function that searches for the values and writes their bounds to a range.
template <bound Wanted, class Sorted, class Values, class Order>
auto searching(checked_call& the, const counted_range<Sorted>& sorted, const counted_range<Values>& values,
               const Order& order) {
    using element = typename Sorted::value_type;
    using value = typename Values::value_type;
    constexpr bool is_lower = Wanted == bound::lower;
    const auto less =
        the.order<std::conditional_t<is_lower, element, value>, std::conditional_t<is_lower, value, element>>(order);
    return [&the, &sorted, &values, less](const any_range& bounds) {
        run_search(the.run,
                   {detail::erase_input(sorted.range), sorted.count, detail::erase_input(values.range), values.count,
                    Wanted, less},
                   [&](const index_expr& i, symbol place) { bounds.store(i, place); });
    };
}

template <bound Wanted, class Iterator, class T, class Order, class Ending>
auto find_bound(Iterator first, Iterator last, const T& value, const Order& order, const Ending& queue) {
    answered_call the(name_of_bound<Wanted>, queue);
    const auto sorted = the.reads("range", first, last);
    // A key function takes elements alone.
    const auto wanted = [&] {
        if constexpr (is_key_order<Order>) {
            return detail::to_element<element_of<Iterator>>(value);
        } else {
            return detail::to_comparable<element_of<Iterator>>(value);
        }
    }();
    const auto values = the.reads("value", kiln::make_constant_iterator(wanted), std::size_t{1});
    return the.place(first, detail::searching<Wanted>(the, sorted, values, order));
}

template <bound Wanted, class Iterator, class Values, class Output, class Order>
Output find_bounds(Iterator first, Iterator last, Values values_first, Values values_last, Output result,
                   const Order& order, optional_queue queue) {
    checked_call the(name_of_bound<Wanted>, queue);
    const auto sorted = the.reads("sorted range", first, last);
    const auto values = the.reads_in_step("value range", values_first, values_last);
    const auto output = the.writes_in_step("output range", result, values.count);
    detail::searching<Wanted>(the, sorted, values, order)(detail::erase_output<std::uint64_t>(output.range));
    return detail::advanced(result, values.count);
}

}  // namespace detail

/// Returns the first element that is not before the value.
template <class Iterator, class T, class Order, class Ending = detail::optional_queue, detail::unless_ending<Order> = 0,
          detail::if_ending<Ending> = 0>
auto lower_bound(Iterator first, Iterator last, const T& value, Order order, const Ending& queue = {}) {
    return detail::find_bound<detail::bound::lower>(first, last, value, order, queue);
}

template <class Iterator, class T, class Ending = detail::optional_queue, detail::if_ending<Ending> = 0>
auto lower_bound(Iterator first, Iterator last, const T& value, const Ending& queue = {}) {
    return kiln::lower_bound(first, last, value, std::less<>(), queue);
}

/// Returns the first element that is after the value.
template <class Iterator, class T, class Order, class Ending = detail::optional_queue, detail::unless_ending<Order> = 0,
          detail::if_ending<Ending> = 0>
auto upper_bound(Iterator first, Iterator last, const T& value, Order order, const Ending& queue = {}) {
    return detail::find_bound<detail::bound::upper>(first, last, value, order, queue);
}

template <class Iterator, class T, class Ending = detail::optional_queue, detail::if_ending<Ending> = 0>
auto upper_bound(Iterator first, Iterator last, const T& value, const Ending& queue = {}) {
    return kiln::upper_bound(first, last, value, std::less<>(), queue);
}

/// Writes the index of each value's bound from `result` on, and returns the end of that.
template <class Iterator, class Values, class Output, class Order, detail::unless_queue<Order> = 0>
Output lower_bound(Iterator first, Iterator last, Values values_first, Values values_last, Output result, Order order,
                   detail::optional_queue queue = {}) {
    return detail::find_bounds<detail::bound::lower>(first, last, values_first, values_last, result, order, queue);
}

template <class Iterator, class Values, class Output, detail::unless_ending<Output> = 0>
Output lower_bound(Iterator first, Iterator last, Values values_first, Values values_last, Output result,
                   detail::optional_queue queue = {}) {
    return kiln::lower_bound(first, last, values_first, values_last, result, std::less<>(), queue);
}

template <class Iterator, class Values, class Output, class Order, detail::unless_queue<Order> = 0>
Output upper_bound(Iterator first, Iterator last, Values values_first, Values values_last, Output result, Order order,
                   detail::optional_queue queue = {}) {
    return detail::find_bounds<detail::bound::upper>(first, last, values_first, values_last, result, order, queue);
}

template <class Iterator, class Values, class Output, detail::unless_ending<Output> = 0>
Output upper_bound(Iterator first, Iterator last, Values values_first, Values values_last, Output result,
                   detail::optional_queue queue = {}) {
    return kiln::upper_bound(first, last, values_first, values_last, result, std::less<>(), queue);
}

}  // namespace kiln
