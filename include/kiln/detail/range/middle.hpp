// Checks the iterator that some calls take between the two ends of their range.
#pragma once

#include <kiln/detail/range/argument_checker.hpp>

#include <cstddef>

namespace kiln::detail {

/// Returns the index of `middle` in the `count` elements from `first` on. It may be their end.
template <class Iterator>
std::size_t index_within(const argument_checker& check, const Iterator& first, const Iterator& middle,
                         std::size_t count) {
    const auto distance = static_cast<std::size_t>(detail::distance_between(first, middle));
    if (distance > count) check.reject({"the middle iterator lies outside the range"});
    return distance;
}

}  // namespace kiln::detail
