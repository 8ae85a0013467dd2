/// \file
/// The calls that move the two parts of a range, or two ranges, past each other.
#pragma once

#include <kiln/detail/host/algorithms.hpp>
#include <kiln/detail/map/map.hpp>
#include <kiln/detail/merge/merge.hpp>
#include <kiln/detail/range/middle.hpp>
#include <kiln/detail/reverse/reverse.hpp>
#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/detail/runtime/containers.hpp>
#include <kiln/detail/runtime/pieces.hpp>
#include <kiln/detail/sort/any_order.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>

namespace kiln {

/// Rotates a range, so that `middle` becomes its first element.
///
///     kiln::vector<int> v{1, 2, 3, 4};
///     kiln::rotate(v, v.begin() + 1);
///     assert((v.to_host() == std::vector{2, 3, 4, 1}));
///
/// \return The place to which `first` has gone.
/// \cost It takes three reversals, and no scratch.
/// \shared_errors It also throws kiln::invalid_argument if `middle` lies outside the range.
template <class Iterator>
Iterator rotate(Iterator first, Iterator middle, Iterator last, const execution& where = {}) {
    if constexpr (detail::are_on_host<Iterator>) {
        detail::host::call call("rotate", where);
        return call.run(detail::host::effort::none, KILN_DETAIL_VERSIONS(std::rotate, rotate),
                        call.around(detail::host_access::update, first, middle, last));
    } else {
        detail::checked_call call("rotate", where);
        const auto data = call.writes("range", first, last);
        const std::size_t front = detail::index_within(call, first, middle, data.count), back = data.count - front;
        const detail::item_count count = call.limited(data.count);
        if (front != 0 && back != 0) {
            const detail::any_range elements = detail::erase_range(data.range);
            const auto reverse = [&](std::size_t start, std::size_t size) {
                detail::run_reverse(call, reverse_variant::automatic, detail::tail_of(elements, start),
                                    count.part(start, size));
            };
            reverse(0, front);
            reverse(front, back);
            reverse(0, data.count);
        }
        return detail::advanced(first, back);
    }
}

/// Copies the elements from `middle` on, and then those before it.
///
///     kiln::vector<int> v{1, 2, 3, 4}, out(4);
///     kiln::rotate_copy(v, v.begin() + 1, out);
///     assert((out.to_host() == std::vector{2, 3, 4, 1}));
///
/// \return The end of the output.
/// \cost It takes two copies, which move each element once, and no scratch.
/// \shared_errors It also throws kiln::invalid_argument if `middle` lies outside the range.
template <class Input, class Output>
Output rotate_copy(Input first, Input middle, Input last, Output result, const execution& where = {}) {
    if constexpr (detail::are_on_host<Input, Output>) {
        detail::host::call call("rotate_copy", where);
        const auto input = call.around(detail::host_access::read, first, middle, last);
        return call.run(detail::host::effort::none, KILN_DETAIL_VERSIONS(std::rotate_copy, rotate_copy), input,
                        call.writes<detail::host_element<Input>>(result, input.count));
    } else {
        detail::checked_call call("rotate_copy", where);
        const auto input = call.reads("input range", first, last);
        const std::size_t front = detail::index_within(call, first, middle, input.count);
        const detail::item_count count = call.limited(input.count, result), back = count.after(front);
        const auto output = call.writes("output range", result, count.most);
        const detail::any_range from = detail::erase_input(input.range);
        const detail::any_range to = detail::erase_output<detail::element_of<Input>>(output.range);
        detail::copy_range(call, detail::tail_of(from, front), to, back);
        const auto store_behind = [&](const detail::index_expr& i, detail::symbol element) {
            to.store(back.value() + i, element);
        };
        const detail::any_range behind = back.is_limited() ? detail::any_range{to.bytes, std::nullopt, {}, store_behind}
                                                           : detail::tail_of(to, back.most);
        detail::copy_range(call, from, behind, count.part(0, front));
        return detail::advanced(result, count.most);
    }
}

/// Exchanges the elements of two ranges.
///
///     kiln::vector<int> a{1, 2}, b{8, 9};
///     kiln::swap_ranges(a, b);
///     assert((a.to_host() == std::vector{8, 9} && b.to_host() == std::vector{1, 2}));
///
/// \return The end of the second range.
/// \cost It takes one launch and no scratch.
/// \shared_errors
template <class First, class Second, detail::unless_container<First> = 0>
Second swap_ranges(First first, First last, Second second, const execution& where = {}) {
    if constexpr (detail::are_on_host<First, Second>) {
        detail::host::call call("swap_ranges", where);
        const auto a = call.updates(first, last);
        return call.run(detail::host::effort::elementwise, KILN_DETAIL_VERSIONS(detail::host::swap_ranges, swap_ranges),
                        a, call.writes<detail::host_element<First>>(second, a.count, detail::host_access::update));
    } else {
        detail::checked_call call("swap_ranges", where);
        const auto a = call.writes("first range", first, last);
        const detail::item_count count = call.limited(a.count, second);
        const auto b = call.writes("second range", second, count.most);
        const detail::any_range from_a = detail::erase_input(a.range), from_b = detail::erase_input(b.range);
        const detail::any_range to_b = detail::erase_output<detail::element_of<First>>(b.range);
        const detail::any_range to_a = detail::erase_output<detail::element_of<Second>>(a.range);
        detail::copy_range(call, detail::side_by_side(from_a, from_b), detail::side_by_side(to_b, to_a), count);
        return detail::advanced(second, count.most);
    }
}

/// Merges the sorted parts before and after `middle` stably, in place. It takes any order that kiln::sort does.
///
///     kiln::vector<int> v{1, 4, 6, 2, 5};
///     kiln::inplace_merge(v, v.begin() + 3);
///     assert((v.to_host() == std::vector{1, 2, 4, 5, 6}));
///
/// \cost It is a kiln::merge from a copy in scratch. Under a `limit`, or if there is no memory for that copy, it is a
/// sort.
/// \shared_errors It also throws kiln::invalid_argument if `middle` lies outside the range.
template <class Iterator, class Order, detail::unless_execution<Order> = 0>
void inplace_merge(Iterator first, Iterator middle, Iterator last, Order order, const execution& where = {}) {
    if constexpr (detail::are_on_host<Iterator>) {
        detail::host::call call("inplace_merge", where);
        return call.run(detail::host::effort::none, KILN_DETAIL_VERSIONS(std::inplace_merge, inplace_merge),
                        call.around(detail::host_access::update, first, middle, last),
                        detail::host::orders<detail::host_element<Iterator>>(order));
    } else {
        detail::checked_call call("inplace_merge", where);
        const auto data = call.writes("range", first, last);
        const std::size_t front = detail::index_within(call, first, middle, data.count), back = data.count - front;
        const detail::any_order by = detail::erase_order<detail::element_of<Iterator>>(call, order);
        const detail::item_count count = call.limited(data.count);
        if (front == 0 || back == 0) return;
        const detail::any_range elements = detail::erase_range(data.range);
        const auto merge_from_copy = [&] {
            const detail::any_range copy = detail::plain_range(call.scratch_elements(data.count, elements.bytes));
            detail::copy_range(call, elements, copy, count);
            detail::run_merge(call, {{copy, front, elements}, {detail::tail_of(copy, front), back, elements}, by.less});
        };
        // A merge must know the length of its second range. A stable sort has the same result.
        if (count.is_limited() || !detail::try_at_once(call, merge_from_copy))
            detail::sort_in_order(call, {elements, {}, count}, by);
    }
}

/// \overload
template <class Iterator>
void inplace_merge(Iterator first, Iterator middle, Iterator last, const execution& where = {}) {
    kiln::inplace_merge(first, middle, last, std::less<>(), where);
}

KILN_DETAIL_TAKES_CONTAINERS(rotate, "<|>")
KILN_DETAIL_TAKES_CONTAINERS(rotate_copy, "<|>n")
KILN_DETAIL_TAKES_CONTAINERS(swap_ranges, "[]n")
KILN_DETAIL_TAKES_CONTAINERS(inplace_merge, "<|>")

}  // namespace kiln
