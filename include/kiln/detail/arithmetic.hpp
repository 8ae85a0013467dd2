#pragma once

#include <cstddef>

namespace kiln::detail {

constexpr std::size_t divide_up(std::size_t dividend, std::size_t divisor) {
    return dividend / divisor + (dividend % divisor != 0 ? 1 : 0);
}

/// The largest power of two that is at most `limit`, or else 1.
constexpr std::size_t power_of_two_within(std::size_t limit) {
    std::size_t power = 1;
    while (power <= limit / 2) power *= 2;
    return power;
}

/// How many pairs of neighbours there are among `count` things, such as the segments between offsets.
constexpr std::size_t gaps_between(std::size_t count) { return count == 0 ? 0 : count - 1; }

}  // namespace kiln::detail
