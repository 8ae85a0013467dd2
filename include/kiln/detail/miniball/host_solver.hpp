// Miniball's solver on the host. It is the kernels' solver: the class includes copies of five files of
// kernels/miniball, and defines for them what numbers.cl and a point set's file define on a device.
//
// The shared files use no name in capitals without the prefix KILN_, so a user's macros cannot reach them. All their
// macros are undefined again at the end of this file.
#pragma once

#include <kiln/ball.hpp>
#include <kiln/detail/config.hpp>
#include <kiln/detail/function_ref.hpp>
#include <kiln/detail/language/types.hpp>
#include <kiln/detail/miniball/solver.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#define KILN_INLINE static
#define KILN_UNROLL_AXES
#define KILN_UNROLL_SLOTS
#define KILN_UNROLL_STREAM
#define KILN_HAS_DENORMALS 1
#define KILN_HOLDS_POINTS 0
#define KILN_STREAMS_POINTS 1

namespace kiln::detail {

/// Finds the farthest point of a set in the solver's stead.
using farthest_finder = function_ref<farthest_found(const farthest_query&)>;

/// `Points` is a function from an index to a std::array of the coordinates. For a ball, the radius follows them.
template <class T, std::size_t Dimension, class Points>
class host_ball_solver {
public:
    /// The ball of the points from `first` up to `end`.
    static certified_ball<T, Dimension> enclose(const Points& points, std::size_t point_count, std::uint64_t first,
                                                std::uint64_t end, const farthest_finder* finder = nullptr) {
        ball_result found{};
        if (first > end || end > point_count) {
            set_no_ball(&found, true, static_cast<integer>(ball_status::invalid_offsets));
        } else if (first == end) {
            set_no_ball(&found, true, status_empty);
        } else {
            point_set set{points, static_cast<index_t>(first), static_cast<index_t>(end - first), finder};
            smallest_ball(&found, &set);
        }
        certified_ball<T, Dimension> result{};
        std::copy_n(found.center.at, Dimension, result.center.begin());
        result.radius = found.radius;
        result.lower_bound = found.lower_bound;
        result.status = static_cast<ball_status>(found.status);
        result.support_count = static_cast<std::uint32_t>(found.support_count);
        for (std::size_t i = 0; i < result.support_count; ++i) result.support[i] = first + found.support[i];
        return result;
    }

private:
    using real = T;
    using real_bits = unsigned_of<sizeof(T)>;
    using mask = bool;
    using integer = int;
    using index_t = std::size_t;
    using point_index = index_t;
    using limits = std::numeric_limits<T>;

    static constexpr bool has_radii = std::tuple_size_v<std::invoke_result_t<const Points&, index_t>> > Dimension;
    static constexpr int dimension = Dimension;
    static constexpr int max_basis = dimension + 1;
    static constexpr int pivot_limit = max_pivots(Dimension, has_radii);
    static constexpr int reach_error = error_of_reach(has_radii);
    static constexpr index_t partition_size = 1;
    static constexpr index_t first_streamed = 0;
    static constexpr real real_epsilon = limits::epsilon();
    static constexpr real least_normal = (limits::min)();
    static constexpr real greatest_real = (limits::max)();
    static constexpr real real_infinity = limits::infinity();
    static constexpr real real_nan = limits::quiet_NaN();
    static constexpr integer status_converged = static_cast<integer>(ball_status::converged);
    static constexpr integer status_not_converged = static_cast<integer>(ball_status::not_converged);
    static constexpr integer status_empty = static_cast<integer>(ball_status::empty);
    static constexpr integer status_not_finite = static_cast<integer>(ball_status::not_finite);

    template <class To, class From>
    static To same_bits(const From& from) {
        To to;
        std::memcpy(&to, &from, sizeof(to));
        return to;
    }

    static real_bits bits_of(real value) { return same_bits<real_bits>(value); }
    static real real_from(real_bits bits) { return same_bits<real>(bits); }
    static real magnitude(real value) { return std::abs(value); }
    static real square_root(real value) { return std::sqrt(value); }
    static real greater(real a, real b) { return (std::max)(a, b); }
    static bool any_lane(mask condition) { return condition; }

#include <kiln/detail/kernels/miniball_point.inc>

    struct point_set {
        const Points& points;
        index_t first, size;
        const farthest_finder* finder;
    };

    static point set_point(const point_set* set, index_t i) { return same_bits<point>(set->points(set->first + i)); }
    static real set_radius(const point_set* set, index_t i) { return set->points(set->first + i).back(); }
    static index_t set_lane(const point_set* /*set*/) { return 0; }
    static farthest set_farthest(const point_set* /*set*/, farthest best) { return best; }
    static bool set_any(const point_set* /*set*/, mask condition) { return condition; }

    struct point_passes {
#include <kiln/detail/kernels/miniball_passes.inc>
    };

#define KILN_HAS_RADII
    struct ball_passes : point_passes {
        using point_passes::widened;
#include <kiln/detail/kernels/miniball_radii.inc>
    };

    using passes = std::conditional_t<has_radii, ball_passes, point_passes>;
    static constexpr auto enter_frame = passes::enter_frame;
    static constexpr auto farthest_point = passes::farthest_point;
    static constexpr auto holds_nothing = passes::holds_nothing;

    static farthest find_farthest(const point_set* set, frame f, point center) {
        return set->finder == nullptr ? passes::find_farthest(set, f, center) : ask_finder(*set->finder, f, center);
    }

    KILN_DETAIL_COLD static farthest ask_finder(const farthest_finder& finder, frame f, point center) {
        const farthest_found found = finder({&f, sizeof(f), &center});
        return {static_cast<real_bits>(found.distance), static_cast<index_t>(found.index)};
    }

#include <kiln/detail/kernels/miniball_basis.inc>
#include <kiln/detail/kernels/miniball_solve.inc>
};

}  // namespace kiln::detail

#undef KILN_BOUND_DEFLATION
#undef KILN_FOR_AXES
#undef KILN_FOR_AXES_FROM
#undef KILN_FOR_SLOTS
#undef KILN_FOR_STREAMED
#undef KILN_GAP_TOLERANCE
#undef KILN_HAS_DENORMALS
#undef KILN_HAS_RADII
#undef KILN_HOLDS_POINTS
#undef KILN_INLINE
#undef KILN_RADIUS_INFLATION
#undef KILN_STREAMS_POINTS
#undef KILN_UNROLL_AXES
#undef KILN_UNROLL_SLOTS
#undef KILN_UNROLL_STREAM
