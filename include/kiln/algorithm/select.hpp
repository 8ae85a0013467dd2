/// \file
/// The calls that keep some elements of a range, in their order.
#pragma once

#include <kiln/detail/host/algorithms.hpp>
#include <kiln/detail/range/operator.hpp>
#include <kiln/detail/reduce/reduce.hpp>
#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/detail/runtime/containers.hpp>
#include <kiln/detail/scan/select.hpp>

#include <algorithm>
#include <cstddef>

namespace kiln {
namespace detail {

/// Checks a test of each element, or with a Lead of 1, of each with the one before. Returns the selection's function.
template <std::size_t Lead, class Element, class Test>
auto selecting(checked_call& call, const Test& keeps) {
    if constexpr (Lead == 1) {
        return call.function<bool, Element, Element>("predicate's view", keeps);
    } else {
        const auto passes = call.function<bool, Element>("predicate's view", keeps);
        return [passes](symbol /*same*/, symbol element) { return passes(element); };
    }
}

template <std::size_t Lead, class Input, class Output, class Test, class Execution>
auto keep_in_copy(const char* algorithm, Input first, Input last, Output result, const Test& keeps,
                  const Execution& where) {
    if constexpr (are_on_host<Input, Output>) {
        const auto device_version = [&](const auto&... given) {
            return detail::keep_in_copy<Lead>(algorithm, given...);
        };
        host::call call(algorithm, where);
        const auto input = call.reads(first, last);
        const auto output = call.appends<host_element<Input>>(result, input.count);
        const auto in_pieces = [&](auto& device) {
            return host::select_in_pieces<Lead>(call, device, first, input.count, output.at[0], keeps, device_version);
        };
        return call.run_or_split(host::effort::packing, KILN_DETAIL_OVERLOADS(host::copy_kept<Lead>), device_version,
                                 in_pieces, input, output, host::selects<Lead, host_element<Input>>(keeps));
    } else {
        using element = element_of<Input>;
        result_call call(algorithm, where);
        const auto input = call.reads("input range", first, last);
        const any_range from = detail::erase_input(input.range);
        const auto test = detail::selecting<Lead, element>(call, keeps);
        const item_count count = call.limited(input.count);
        const auto count_kept = [&] { return await_kept(call, from, count, {Lead, test}); };
        const std::size_t room = call.writes_up_to(
            count.most, count_kept, [&](std::size_t kept) { call.writes("output range", result, kept); }, result);
        const auto select = [&](const any_range& end) {
            const auto output = detail::as_range(result);
            select_into(call, from, count, {Lead, test},
                        cut_off(detail::erase_output<element>(output), room, count.most), end);
        };
        return call.position(result, count.most, select, count_kept);
    }
}

template <std::size_t Lead, class Iterator, class Test, class Execution>
auto keep_in_place(const char* algorithm, Iterator first, Iterator last, const Test& keeps, const Execution& where) {
    if constexpr (are_on_host<Iterator>) {
        const auto device_version = [&](const auto&... given) {
            return detail::keep_in_place<Lead>(algorithm, given...);
        };
        host::call call(algorithm, where);
        const auto data = call.updates(first, last);
        const auto in_pieces = [&](auto& device) {
            const auto copy = [&](const auto&... given) { return detail::keep_in_copy<Lead>(algorithm, given...); };
            return host::select_in_pieces<Lead>(call, device, first, data.count, first, keeps, copy);
        };
        return call.run_or_split(host::effort::light, KILN_DETAIL_OVERLOADS(host::move_kept<Lead>), device_version,
                                 in_pieces, data, host::selects<Lead, host_element<Iterator>>(keeps));
    } else {
        result_call call(algorithm, where);
        const auto data = call.writes("range", first, last);
        const auto test = detail::selecting<Lead, element_of<Iterator>>(call, keeps);
        const item_count count = call.limited(data.count);
        const any_range elements = detail::erase_range(data.range);
        const auto count_kept = [&] { return await_kept(call, elements, count, {Lead, test}); };
        const auto select = [&](const any_range& end) { select_in_place(call, elements, count, {Lead, test}, end); };
        return call.position(first, data.count, select, count_kept);
    }
}

}  // namespace detail

/// Copies the elements that pass a test, in their order. The output needs room only for those.
///
///     kiln::vector<int> v{1, 2, 3}, odd(2);
///     assert(kiln::copy_if(v, odd, [](auto x) { return x % 2 != 0; }) == odd.end());
///     assert((odd.to_host() == std::vector{1, 3}));
///
/// \return The end of the output.
/// \cost On NVIDIA, elements of up to 128 bytes take a single pass, in one launch. Otherwise the input is read up to
/// twice. Scratch for a large input is under 2% of it. If the output could not take every element, the call first
/// counts those that pass and waits for that, unless it is made with `kiln::on(queue).into()`.
/// \shared_errors It also throws kiln::invalid_argument if the output is too short for those that pass.
template <class Input, class Output, class Predicate, class Execution = execution, detail::unless_container<Input> = 0>
auto copy_if(Input first, Input last, Output result, Predicate predicate, const Execution& where = {}) {
    return detail::keep_in_copy<0>("copy_if", first, last, result, predicate, where);
}

/// Removes the elements that pass a test, and keeps the others in their order. The elements from the new end on stay as
/// they were.
///
///     kiln::vector<int> v{1, 2, 3, 4};
///     assert(kiln::remove_if(v, [](auto x) { return x % 2 != 0; }) == v.begin() + 2);
///     assert((v.to_host() == std::vector{2, 4, 3, 4}));
///
/// \return The new end.
/// \cost It costs what kiln::copy_if does, and takes scratch for a copy of the range unless that is single-pass. If
/// memory is too short for the copy, the call works on a piece at a time, and waits for each.
/// \shared_errors
template <class Iterator, class Predicate, class Execution = execution>
auto remove_if(Iterator first, Iterator last, Predicate predicate, const Execution& where = {}) {
    return detail::keep_in_place<0>("remove_if", first, last, detail::negation_of(predicate), where);
}

/// Keeps the first element of each run of equal neighbours. The predicate defaults to `==`, and must be an equivalence.
/// The elements from the new end on stay as they were.
///
///     kiln::vector<int> v{7, 7, 4, 7};
///     assert(kiln::unique(v) == v.begin() + 3);
///     assert((v.to_host() == std::vector{7, 4, 7, 7}));
///
/// \return The new end.
/// \cost It costs what kiln::remove_if does.
/// \shared_errors
template <class Iterator, class Predicate, class Execution = execution, detail::unless_execution<Predicate> = 0>
auto unique(Iterator first, Iterator last, Predicate are_equal, const Execution& where = {}) {
    return detail::keep_in_place<1>("unique", first, last, detail::negation_of(are_equal), where);
}

/// \overload
template <class Iterator, class Execution = execution, detail::if_execution<Execution> = 0>
auto unique(Iterator first, Iterator last, const Execution& where = {}) {
    return kiln::unique(first, last, detail::equality(), where);
}

/// Copies the first element of each run of equal neighbours. The predicate defaults to `==`, and must be an
/// equivalence.
///
///     kiln::vector<int> v{7, 7, 4, 7}, out(3);
///     kiln::unique_copy(v, out);
///     assert((out.to_host() == std::vector{7, 4, 7}));
///
/// \return The end of the output.
/// \cost It costs what kiln::copy_if does.
/// \shared_errors It also throws kiln::invalid_argument if the output is too short for the runs.
template <class Input, class Output, class Predicate, class Execution = execution,
          detail::unless_execution<Predicate> = 0, detail::unless_container<Input> = 0>
auto unique_copy(Input first, Input last, Output result, Predicate are_equal, const Execution& where = {}) {
    return detail::keep_in_copy<1>("unique_copy", first, last, result, detail::negation_of(are_equal), where);
}

/// \overload
template <class Input, class Output, class Execution = execution, detail::if_execution<Execution> = 0,
          detail::unless_container<Input> = 0>
auto unique_copy(Input first, Input last, Output result, const Execution& where = {}) {
    return kiln::unique_copy(first, last, result, detail::equality(), where);
}

/// Moves the elements that pass a test before those that fail it, and keeps the order of each side. The predicate runs
/// more than once for each element.
///
///     kiln::vector<int> v{1, 2, 3, 4};
///     assert(kiln::stable_partition(v, [](auto x) { return x % 2 != 0; }) == v.begin() + 2);
///     assert((v.to_host() == std::vector{1, 3, 2, 4}));
///
/// \return The place where those that fail begin.
/// \cost It costs about what kiln::copy_if does, and takes scratch for a copy of the range. If memory is too short for
/// that, the call works on a piece at a time, and waits for each.
/// \shared_errors
template <class Iterator, class Predicate, class Execution = execution>
auto stable_partition(Iterator first, Iterator last, Predicate predicate, const Execution& where = {}) {
    if constexpr (detail::are_on_host<Iterator>) {
        const auto device_version = KILN_DETAIL_OVERLOADS(kiln::stable_partition);
        detail::host::call call("partition", where);
        const auto data = call.updates(first, last);
        const auto in_pieces = [&](auto& device) {
            return detail::host::partition_in_pieces(call, device, first, data.count, predicate, device_version);
        };
        return call.run_or_split(detail::host::effort::light, KILN_DETAIL_OVERLOADS(std::stable_partition),
                                 device_version, in_pieces, data,
                                 detail::host::calls<detail::host_element<Iterator>>(predicate));
    } else {
        detail::result_call call("partition", where);
        const auto data = call.writes("range", first, last);
        const auto passes = call.template function<bool, detail::element_of<Iterator>>("predicate's view", predicate);
        const detail::item_count count = call.limited(data.count);
        const auto count_front = [&] {
            return detail::await_match_count(call, count,
                                             [&](const detail::index_expr& i) { return passes(data.load(i)); });
        };
        const auto split = [&](const detail::any_range& middle) {
            detail::partition_range(call, detail::erase_range(data.range), count, passes, middle);
        };
        return call.position(first, data.count, split, count_front);
    }
}

/// Moves the elements that pass a test before those that fail it. The order within each side is not promised.
///
///     kiln::vector<int> v{2, 2, 1};
///     assert(kiln::partition(v, [](auto x) { return x % 2 != 0; }) == v.begin() + 1);
///     assert((v.to_host() == std::vector{1, 2, 2}));
///
/// \return The place where those that fail begin.
/// \cost It costs what kiln::stable_partition does.
/// \shared_errors
template <class Iterator, class Predicate, class Execution = execution>
auto partition(Iterator first, Iterator last, Predicate predicate, const Execution& where = {}) {
    return kiln::stable_partition(first, last, predicate, where);
}

KILN_DETAIL_TAKES_CONTAINERS(copy_if, "[]i")
KILN_DETAIL_TAKES_CONTAINERS(remove_if, "[]")
KILN_DETAIL_TAKES_CONTAINERS(unique, "[]")
KILN_DETAIL_TAKES_CONTAINERS(unique_copy, "[]i")
KILN_DETAIL_TAKES_CONTAINERS(stable_partition, "[]")
KILN_DETAIL_TAKES_CONTAINERS(partition, "[]")

}  // namespace kiln
