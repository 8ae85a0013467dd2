#pragma once

#include <cstddef>

namespace kiln::detail {

constexpr std::size_t divide_up(std::size_t dividend, std::size_t divisor) {
    return dividend / divisor + (dividend % divisor != 0 ? 1 : 0);
}

}  // namespace kiln::detail
