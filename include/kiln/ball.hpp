#pragma once

#include <kiln/struct.hpp>

#include <array>
#include <cstddef>

namespace kiln {

/// What kiln::miniball writes. The radius is negative for an empty set, and NaN for one that has no ball.
template <class T, std::size_t Dimension>
struct ball {
    std::array<T, Dimension> center;
    T radius;
};

template <class T, std::size_t Dimension>
struct detail::kiln_members<ball<T, Dimension>> : kiln_value {
    using kiln_type = ball<T, Dimension>;
    KILN_DETAIL_MEMBERS(center, radius)
};

}  // namespace kiln
