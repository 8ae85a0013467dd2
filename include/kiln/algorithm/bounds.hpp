/// \file
/// Binary searches for one value or for many.
#pragma once

#include <kiln/bit_range.hpp>
#include <kiln/detail/host/algorithms.hpp>
#include <kiln/detail/range/host_value.hpp>
#include <kiln/detail/reduce/reduce.hpp>
#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/detail/runtime/containers.hpp>
#include <kiln/detail/search/search.hpp>
#include <kiln/iterator.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <type_traits>
#include <vector>

namespace kiln {
namespace detail {

template <bound Wanted>
inline constexpr const char* name_of_bound = Wanted == bound::lower ? "lower_bound" : "upper_bound";

/// These two are for host ranges.
template <bound Wanted>
inline constexpr auto bound_on_host = [](auto first, auto last, const auto& value, const auto& less) {
    if constexpr (Wanted == bound::lower) {
        return std::lower_bound(first, last, value, less);
    } else {
        return std::upper_bound(first, last, value, less);
    }
};

template <bound Wanted, class Element, class Value, class Order>
auto order_for_bound(const Order& order) {
    constexpr bool is_lower = Wanted == bound::lower;
    return host::orders<std::conditional_t<is_lower, Element, Value>, std::conditional_t<is_lower, Value, Element>>(
        order);
}

/// Checks the order, and calls work(job).
template <bound Wanted, class Sorted, class Values, class Order, class Work>
auto with_search(checked_call& call, const counted_range<Sorted>& sorted, const item_count& size,
                 const counted_range<Values>& values, const Order& order, const Work& work) {
    using element = typename Sorted::value_type;
    using value = typename Values::value_type;
    constexpr bool is_lower = Wanted == bound::lower;
    const auto less =
        call.order<std::conditional_t<is_lower, element, value>, std::conditional_t<is_lower, value, element>>(order);
    return work(search_job{detail::erase_input(sorted.range), size, detail::erase_input(values.range), values.count,
                           Wanted, less});
}

inline void write_bounds(device_call& call, const search_job& job, const any_range& output) {
    run_search(call, job, [&](const index_expr& i, symbol found) { output.store(i, found); });
}

/// Whether a number is the same after a conversion to an Element and back.
template <class Element, class T>
bool converts_exactly(const T& value) {
    using limits = std::numeric_limits<number_t<Element>>;
    const auto number = static_cast<long double>(detail::to_number(value));
    return number >= static_cast<long double>(limits::lowest()) &&
           number <= static_cast<long double>((limits::max)()) &&
           static_cast<long double>(detail::to_number(detail::to_element<Element>(value))) == number;
}

/// Calls find(the value), in the type in which the order should get it.
template <class Iterator, class Order, class T, class Find>
auto with_converted_value([[maybe_unused]] const char* algorithm, const T& value, const Find& find) {
    using element = any_element_of<Iterator>;
    if constexpr (!is_key_order<Order>) {
        // The OpenCL C of a Boost.Compute function takes a pair or tuple only in the type that it names.
        if constexpr (is_text_function<Order> && !is_number<T> && std::is_convertible_v<const T&, element>) {
            return find(static_cast<element>(value));
        } else {
            return find(detail::to_comparable<element>(value));
        }
    } else if constexpr (compares_as<element, T>()) {
        // A key function is written for elements, so it gets one wherever no value is lost by that.
        if constexpr (std::is_unsigned_v<element> && std::is_signed_v<T> &&
                      !std::is_same_v<Order, key_order<bit_range>>) {
            if (value < 0) return find(static_cast<std::make_signed_t<element>>(value));
        }
        return find(detail::to_element<element>(value));
    } else if constexpr (is_number<T> && (!std::is_arithmetic_v<element> || !std::is_arithmetic_v<T> ||
                                          std::is_same_v<Order, key_order<bit_range>>)) {
        if (!detail::converts_exactly<element>(value))
            reject_call(algorithm, {"the key function takes elements, and no element can hold this value"});
        return find(detail::to_element<element>(value));
    } else {
        if constexpr (std::is_arithmetic_v<T> && std::is_integral_v<T> == std::is_integral_v<element>) {
            if (detail::converts_exactly<element>(value)) return find(detail::to_element<element>(value));
        }
        return find(value);
    }
}

/// Does the same with a range of that one value.
template <class Iterator, class Order, class T, class Work>
auto with_wanted_value(checked_call& call, const T& value, const Work& work) {
    return detail::with_converted_value<Iterator, Order>(call.algorithm(), value, [&](const auto& wanted) {
        return work(call.reads("value", kiln::make_constant_iterator(wanted), std::size_t{1}));
    });
}

/// A comparator gets the element before the value, unless the bound is the upper one.
template <bound Wanted = bound::lower, class OnHost, class OnDevice, class Iterator, class T, class Order,
          class Execution>
auto search_host_range(const char* algorithm, const OnHost& host_version, const OnDevice& device_version,
                       Iterator first, Iterator last, const T& value, const Order& order, const Execution& where) {
    host::call call(algorithm, where);
    const auto sorted = call.reads(first, last);
    return detail::with_converted_value<Iterator, Order>(algorithm, value, [&](const auto& wanted) {
        using converted = std::decay_t<decltype(wanted)>;
        return call.run(host::effort::none, host_version, device_version, sorted,
                        host::value_argument<converted, is_storable<converted>>{wanted},
                        detail::order_for_bound<Wanted, host_element<Iterator>, converted>(order));
    });
}

template <bound Wanted, class Iterator, class T, class Order, class Execution>
auto find_bound(Iterator first, Iterator last, const T& value, const Order& order, const Execution& where) {
    if constexpr (are_on_host<Iterator>) {
        return detail::search_host_range<Wanted>(name_of_bound<Wanted>, bound_on_host<Wanted>,
                                                 KILN_DETAIL_OVERLOADS(detail::find_bound<Wanted>), first, last, value,
                                                 order, where);
    } else {
        result_call call(name_of_bound<Wanted>, where);
        const auto sorted = call.reads("range", first, last);
        const item_count size = call.limited(sorted.count);
        return detail::with_wanted_value<Iterator, Order>(call, value, [&](const auto& values) {
            return detail::with_search<Wanted>(call, sorted, size, values, order, [&](const search_job& job) {
                return call.position(first, sorted.count,
                                     [&](const any_range& result) { write_bounds(call, job, result); });
            });
        });
    }
}

template <bound Wanted, class Iterator, class Values, class Output, class Order>
Output find_bounds(Iterator first, Iterator last, Values values_first, Values values_last, Output result,
                   const Order& order, const execution& where) {
    if constexpr (are_on_host<Iterator, Values, Output>) {
        host::call call(name_of_bound<Wanted>, where);
        const auto host_version = [&](auto from, auto to, auto value, auto values_end, auto output, const auto& less) {
            std::vector<std::uint64_t> positions;
            for (; value != values_end; ++value)
                positions.push_back(
                    static_cast<std::uint64_t>(std::distance(from, bound_on_host<Wanted>(from, to, *value, less))));
            return host::write_positions(call, positions, output);
        };
        const auto sorted = call.reads(first, last);
        const auto values = call.reads(values_first, values_last);
        return call.run(host::effort::sorting, host_version, KILN_DETAIL_OVERLOADS(detail::find_bounds<Wanted>),
                        sorted.searched(), values, call.writes_in_step<std::size_t>(result, values.count),
                        detail::order_for_bound<Wanted, host_element<Iterator>, host_element<Values>>(order));
    } else {
        checked_call call(name_of_bound<Wanted>, where);
        const auto sorted = call.reads("sorted range", first, last);
        const auto values = call.reads_in_step("value range", values_first, values_last);
        const auto output = call.writes_in_step("output range", result, values.count);
        detail::with_search<Wanted>(
            call, sorted, call.limited(sorted.count), values, order, [&](const search_job& job) {
                constexpr std::uint64_t most = largest_position<range_of<Output>>();
                const any_range positions = detail::erase_output<std::uint64_t>(output.range);
                if (sorted.count > most && call.defers_faults())
                    return write_bounds(call, job, call.positions_up_to(most, positions));
                const auto is_too_far = [&](const index_expr& i) {
                    return job.lies_beyond(job.items.load(i), lift(most));
                };
                if (sorted.count > most && await_match(call, values.count, is_too_far) != values.count)
                    call.reject_position("output range", most);
                write_bounds(call, job, positions);
            });
        return detail::advanced(result, values.count);
    }
}

}  // namespace detail

/// Finds the first element of a sorted range that is not before a value, for one value or for many. It takes any order
/// that kiln::sort does.
///
///     kiln::vector<int> v{1, 3, 3, 7};
///     assert(kiln::lower_bound(v, 3) == v.begin() + 1);
///
/// The value's type may differ from the elements'. A comparator then gets `(element, value)`. A key function gets the
/// value in its own type, unless the elements' type holds it, so it must compile for both. If it suits only the
/// elements, as one that uses kiln::bit_cast does, pass the value as an element: `1.5F` among floats, and not `1.5`.
///
/// \return That element, or `last`.
/// \cost It takes one launch, with one binary search.
/// \shared_errors It also throws kiln::invalid_argument if the order is a kiln::bit_range, or a key of enums or strong
/// types, and no element can hold the value.
template <class Iterator, class T, class Order, class Execution = execution, detail::unless_execution<Order> = 0,
          detail::if_execution<Execution> = 0, detail::unless_container<Iterator> = 0>
auto lower_bound(Iterator first, Iterator last, const T& value, Order order, const Execution& where = {}) {
    return detail::find_bound<detail::bound::lower>(first, last, value, order, where);
}

/// \overload
template <class Iterator, class T, class Execution = execution, detail::if_execution<Execution> = 0,
          detail::unless_container<Iterator> = 0>
auto lower_bound(Iterator first, Iterator last, const T& value, const Execution& where = {}) {
    return kiln::lower_bound(first, last, value, std::less<>(), where);
}

/// Finds the first element of a sorted range that is after a value, for one value or for many. A comparator gets
/// `(value, element)`. Orders and values are otherwise as for kiln::lower_bound.
///
///     kiln::vector<int> v{1, 3, 3, 7};
///     assert(kiln::upper_bound(v, 3) == v.begin() + 3);
///
/// \return That element, or `last`.
/// \cost It takes one launch, with one binary search.
/// \shared_errors It also throws where kiln::lower_bound does.
template <class Iterator, class T, class Order, class Execution = execution, detail::unless_execution<Order> = 0,
          detail::if_execution<Execution> = 0, detail::unless_container<Iterator> = 0>
auto upper_bound(Iterator first, Iterator last, const T& value, Order order, const Execution& where = {}) {
    return detail::find_bound<detail::bound::upper>(first, last, value, order, where);
}

/// \overload
template <class Iterator, class T, class Execution = execution, detail::if_execution<Execution> = 0,
          detail::unless_container<Iterator> = 0>
auto upper_bound(Iterator first, Iterator last, const T& value, const Execution& where = {}) {
    return kiln::upper_bound(first, last, value, std::less<>(), where);
}

/// Writes the index of the lower bound of each of many values. The output may be the values.
///
///     kiln::vector<int> v{1, 3, 3, 7}, values{3, 0, 9}, indices(3);
///     kiln::lower_bound(v, values, indices);
///     assert((indices.to_host() == std::vector{1, 0, 4}));
///
/// \return The end of the indices.
/// \cost It takes one launch, with a binary search for each value, and no scratch.
/// \shared_errors It also throws kiln::invalid_argument if an index does not fit the output's type. If the range is
/// long enough for that, the call waits to find out, unless it is made under kiln::on.
template <class Iterator, class Values, class Output, class Order, detail::unless_execution<Order> = 0,
          detail::unless_container<Iterator> = 0>
Output lower_bound(Iterator first, Iterator last, Values values_first, Values values_last, Output result, Order order,
                   const execution& where = {}) {
    return detail::find_bounds<detail::bound::lower>(first, last, values_first, values_last, result, order, where);
}

/// \overload
template <class Iterator, class Values, class Output, detail::unless_execution<Output> = 0,
          detail::unless_container<Iterator> = 0>
Output lower_bound(Iterator first, Iterator last, Values values_first, Values values_last, Output result,
                   const execution& where = {}) {
    return kiln::lower_bound(first, last, values_first, values_last, result, std::less<>(), where);
}

/// Writes the index of the upper bound of each of many values. The output may be the values.
///
///     kiln::vector<int> v{1, 3, 3, 7}, values{3, 0, 9}, indices(3);
///     kiln::upper_bound(v, values, indices);
///     assert((indices.to_host() == std::vector{3, 0, 4}));
///
/// \return The end of the indices.
/// \cost It takes one launch, with a binary search for each value, and no scratch.
/// \shared_errors It also throws where kiln::lower_bound does for many values.
template <class Iterator, class Values, class Output, class Order, detail::unless_execution<Order> = 0,
          detail::unless_container<Iterator> = 0>
Output upper_bound(Iterator first, Iterator last, Values values_first, Values values_last, Output result, Order order,
                   const execution& where = {}) {
    return detail::find_bounds<detail::bound::upper>(first, last, values_first, values_last, result, order, where);
}

/// \overload
template <class Iterator, class Values, class Output, detail::unless_execution<Output> = 0,
          detail::unless_container<Iterator> = 0>
Output upper_bound(Iterator first, Iterator last, Values values_first, Values values_last, Output result,
                   const execution& where = {}) {
    return kiln::upper_bound(first, last, values_first, values_last, result, std::less<>(), where);
}

KILN_DETAIL_TAKES_CONTAINERS(lower_bound, "[][]i")
KILN_DETAIL_TAKES_CONTAINERS(upper_bound, "[][]i")

}  // namespace kiln
