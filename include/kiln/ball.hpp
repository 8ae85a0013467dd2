#pragma once

#include <array>
#include <cstddef>

namespace kiln {

/// What kiln::miniball writes. The radius is negative for an empty set, and NaN for one that has no ball.
template <class T, std::size_t Dimension>
struct ball {
    std::array<T, Dimension> center;
    T radius;
};

}  // namespace kiln
