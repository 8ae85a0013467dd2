#pragma once

#include <cstddef>

namespace kiln::detail {

constexpr std::size_t divide_up(std::size_t dividend, std::size_t divisor) {
    return dividend / divisor + (dividend % divisor != 0 ? 1 : 0);
}

/// How many pairs of neighbours there are among `count` things, such as the segments between offsets.
constexpr std::size_t gaps_between(std::size_t count) { return count == 0 ? 0 : count - 1; }

}  // namespace kiln::detail
