// The calls that keep some elements of a device range, in their order: copy_if, remove_if, unique, unique_copy,
// partition and stable_partition. They wait for the end of what they kept and return it, unless kiln::into takes its
// index.
//
// Cost: that of a scan. If an output could not take every element, the call first counts those that it will keep, and
// waits for that. remove_if and unique need scratch for a copy of the range, unless the scan is single-pass. The
// partitions always do. If memory is short, these go in pieces.
// Throws kiln::invalid_argument for a bad range, an output that is too short, or an overlap, and kiln::out_of_memory,
// in all cases with the data untouched.
#pragma once

#include <kiln/detail/range/operator.hpp>
#include <kiln/detail/algorithm/answered_call.hpp>
#include <kiln/detail/strategy/partition.hpp>
#include <kiln/detail/strategy/select.hpp>

#include <cstddef>

namespace kiln {
namespace detail {

/// Checks a test of each element, or with a Lead of 1, of each with the one before. Returns the selection's function.
template <std::size_t Lead, class Element, class Test>
auto selecting(checked_call& the, const Test& keeps) {
    if constexpr (Lead == 1) {
        return the.function<bool, Element, Element>("predicate's view", keeps);
    } else {
        const auto passes = the.function<bool, Element>("predicate's view", keeps);
        return [passes](symbol /*same*/, symbol element) { return passes(element); };
    }
}

template <std::size_t Lead, class Input, class Output, class Test, class Ending>
auto keep_in_copy(const char* algorithm, Input first, Input last, Output result, const Test& keeps,
                  const Ending& queue) {
    using element = element_of<Input>;
    answered_call the(algorithm, queue);
    const auto input = the.reads("input range", first, last);
    const any_range from = detail::erase_input(input.range);
    const auto test = detail::selecting<Lead, element>(the, keeps);
    the.writes_up_to(
        input.count,
        [&] {
            return await_kept(the.run, from, input.count, {Lead, test});
        },
        [&](argument_checker& check, std::size_t kept) { check.writes("output range", result, kept); });
    return the.place(result, [&](const any_range& answer) {
        select_into(the.run, from, input.count, {Lead, test}, detail::erase_output<element>(detail::as_range(result)),
                    answer);
    });
}

template <std::size_t Lead, class Iterator, class Test, class Ending>
auto keep_in_place(const char* algorithm, Iterator first, Iterator last, const Test& keeps, const Ending& queue) {
    answered_call the(algorithm, queue);
    const auto data = the.writes("range", first, last);
    const auto test = detail::selecting<Lead, element_of<Iterator>>(the, keeps);
    return the.place(first, [&](const any_range& answer) {
        select_in_place(the.run, detail::erase_range(data.range), data.count, {Lead, test}, answer);
    });
}

}  // namespace detail

template <class Input, class Output, class Predicate, class Ending = detail::optional_queue>
auto copy_if(Input first, Input last, Output result, Predicate predicate, const Ending& queue = {}) {
    return detail::keep_in_copy<0>("copy_if", first, last, result, predicate, queue);
}

/// The elements from the new end on stay as they were.
template <class Iterator, class Predicate, class Ending = detail::optional_queue>
auto remove_if(Iterator first, Iterator last, Predicate predicate, const Ending& queue = {}) {
    return detail::keep_in_place<0>("remove_if", first, last, detail::negation_of(predicate), queue);
}

/// Keeps the first of each run of equal neighbours. The predicate must be an equivalence.
template <class Iterator, class Predicate, class Ending = detail::optional_queue, detail::unless_ending<Predicate> = 0>
auto unique(Iterator first, Iterator last, Predicate are_equal, const Ending& queue = {}) {
    return detail::keep_in_place<1>("unique", first, last, detail::negation_of(are_equal), queue);
}

template <class Iterator, class Ending = detail::optional_queue, detail::if_ending<Ending> = 0>
auto unique(Iterator first, Iterator last, const Ending& queue = {}) {
    return kiln::unique(first, last, detail::equality(), queue);
}

template <class Input, class Output, class Predicate, class Ending = detail::optional_queue,
          detail::unless_ending<Predicate> = 0>
auto unique_copy(Input first, Input last, Output result, Predicate are_equal, const Ending& queue = {}) {
    return detail::keep_in_copy<1>("unique_copy", first, last, result, detail::negation_of(are_equal), queue);
}

template <class Input, class Output, class Ending = detail::optional_queue, detail::if_ending<Ending> = 0>
auto unique_copy(Input first, Input last, Output result, const Ending& queue = {}) {
    return kiln::unique_copy(first, last, result, detail::equality(), queue);
}

/// Moves the elements that pass before those that do not, keeping the order of each side. Returns where those begin.
template <class Iterator, class Predicate, class Ending = detail::optional_queue>
auto stable_partition(Iterator first, Iterator last, Predicate predicate, const Ending& queue = {}) {
    detail::answered_call the("partition", queue);
    const auto data = the.writes("range", first, last);
    const auto passes = the.template function<bool, detail::element_of<Iterator>>("predicate's view", predicate);
    return the.place(first, [&](const detail::any_range& answer) {
        detail::partition_range(the.run, detail::erase_range(data.range), data.count, passes, answer);
    });
}

/// The order within each side is not promised.
template <class Iterator, class Predicate, class Ending = detail::optional_queue>
auto partition(Iterator first, Iterator last, Predicate predicate, const Ending& queue = {}) {
    return kiln::stable_partition(first, last, predicate, queue);
}

}  // namespace kiln
