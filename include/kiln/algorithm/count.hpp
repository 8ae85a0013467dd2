// kiln::count and kiln::count_if, on device ranges. They return a std::size_t, unless kiln::into keeps it on the
// device.
//
// Cost: that of kiln::reduce.
// Throws kiln::invalid_argument for a bad range, and kiln::out_of_memory.
#pragma once

#include <kiln/detail/range/operator.hpp>
#include <kiln/detail/algorithm/answered_call.hpp>
#include <kiln/detail/strategy/counting.hpp>

#include <cstddef>
#include <cstdint>

namespace kiln {

template <class Iterator, class Predicate, class Ending = detail::optional_queue>
auto count_if(Iterator first, Iterator last, Predicate predicate, const Ending& queue = {}) {
    detail::answered_call the("count_if", queue);
    const auto input = the.reads("range", first, last);
    const auto matches = the.tests(predicate, input);
    return the.number([&](const auto& answer) { detail::count_matches(the.run, input.count, matches, answer); },
                      [](std::uint64_t number) { return static_cast<std::size_t>(number); });
}

template <class Iterator, class T, class Ending = detail::optional_queue>
auto count(Iterator first, Iterator last, const T& value, const Ending& queue = {}) {
    return kiln::count_if(first, last, detail::equal_to_value<detail::element_of<Iterator>>(value), queue);
}

}  // namespace kiln
