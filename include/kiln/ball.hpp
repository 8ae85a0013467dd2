/// \file
/// The results of kiln::miniball. The type of its output range chooses between the two.
#pragma once

#include <kiln/struct.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace kiln {

/// A ball, given by its centre and its radius.
template <class T, std::size_t Dimension>
struct ball {
    /// The coordinates of the centre.
    std::array<T, Dimension> center;
    /// The radius, which is negative for an empty set, and NaN for one that has no ball.
    T radius;
};

/// How the search for a kiln::certified_ball ended.
enum class ball_status : std::uint32_t {
    converged,        ///< the ball holds every point, and is the smallest but for rounding
    not_converged,    ///< it holds every point, but may be larger
    empty,            ///< the set has no point; the radius is -1, and the centre 0
    not_finite,       ///< a coordinate is NaN or infinite; the radius is NaN
    invalid_offsets,  ///< the set's offsets decrease or leave the points; the radius is NaN
};

/// A ball, with the evidence of how good it is.
template <class T, std::size_t Dimension>
struct certified_ball {
    /// The coordinates of the centre.
    std::array<T, Dimension> center;
    /// The radius, which is negative for an empty set, and NaN for one that has no ball.
    T radius;
    T lower_bound;  ///< no smaller ball holds even the support points
    /// How the search ended.
    ball_status status;
    /// The number of support points.
    std::uint32_t support_count;
    /// The points that hold the ball up, counted from the start of the input range. Those past the count are 0.
    alignas(8) std::array<std::uint64_t, Dimension + 1> support;
};

template <class T, std::size_t Dimension>
struct detail::kiln_members<ball<T, Dimension>> : kiln_value {
    using kiln_type = ball<T, Dimension>;
    KILN_DETAIL_MEMBERS(center, radius)
};

template <class T, std::size_t Dimension>
struct detail::kiln_members<certified_ball<T, Dimension>> : kiln_value {
    using kiln_type = certified_ball<T, Dimension>;
    KILN_DETAIL_MEMBERS(center, radius, lower_bound, status, support_count, support)
};

}  // namespace kiln
