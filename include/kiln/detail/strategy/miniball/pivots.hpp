#pragma once

#include <cstddef>

namespace kiln::detail {

/// The solver gives up after this many pivots, which bounds its work.
constexpr std::size_t max_pivots(std::size_t dimension) { return 32 + 16 * dimension; }

}  // namespace kiln::detail
