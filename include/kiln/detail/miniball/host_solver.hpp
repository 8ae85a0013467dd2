// The kernels' solver, compiled for the host. The class supplies what kernels/miniball/numbers.cl and a set file supply
// on a device, and includes the rest. cmake/embed_kernels.cmake explains the prefix of the names in capitals.
#pragma once

#include <kiln/ball.hpp>
#include <kiln/detail/language/types.hpp>
#include <kiln/detail/miniball/solver.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>

#define KILN_DETAIL_INLINE static
#define KILN_DETAIL_UNROLL_AXES
#define KILN_DETAIL_UNROLL_SLOTS
#define KILN_DETAIL_UNROLL_STREAM
#define KILN_DETAIL_HAS_DENORMALS 1
#define KILN_DETAIL_HOLDS_POINTS 0
#define KILN_DETAIL_STREAMS_POINTS 1

namespace kiln::detail {

/// `Points` is a function from an index to a std::array<T, Dimension>.
template <class T, std::size_t Dimension, class Points>
class host_ball_solver {
public:
    /// The ball of the points from `first` up to `end`.
    static certified_ball<T, Dimension> enclose(const Points& points, std::size_t point_count, std::uint64_t first,
                                                std::uint64_t end) {
        ball_result found{};
        if (first > end || end > point_count) {
            void_ball(&found, true, static_cast<whole>(ball_status::invalid_offsets));
        } else if (first == end) {
            void_ball(&found, true, KILN_DETAIL_BALL_EMPTY);
        } else {
            point_set set{points, static_cast<index_t>(first), static_cast<index_t>(end - first)};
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
    using whole = int;
    using index_t = std::size_t;
    using point_index = index_t;
    using limits = std::numeric_limits<T>;

    static constexpr int KILN_DETAIL_DIMENSION = Dimension;
    static constexpr int KILN_DETAIL_MAX_PIVOTS = max_pivots(Dimension);
    static constexpr index_t KILN_DETAIL_PARTITION_SIZE = 1;
    static constexpr index_t KILN_DETAIL_FIRST_STREAMED = 0;
    static constexpr real KILN_DETAIL_EPSILON = limits::epsilon();
    static constexpr real KILN_DETAIL_LEAST_NORMAL = limits::min();
    static constexpr real KILN_DETAIL_GREATEST_REAL = limits::max();
    static constexpr real KILN_DETAIL_INFINITY = limits::infinity();
    static constexpr real KILN_DETAIL_NAN = limits::quiet_NaN();
    static constexpr whole KILN_DETAIL_BALL_CONVERGED = static_cast<whole>(ball_status::converged);
    static constexpr whole KILN_DETAIL_BALL_NOT_CONVERGED = static_cast<whole>(ball_status::not_converged);
    static constexpr whole KILN_DETAIL_BALL_EMPTY = static_cast<whole>(ball_status::empty);
    static constexpr whole KILN_DETAIL_BALL_NOT_FINITE = static_cast<whole>(ball_status::not_finite);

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
    };

    static point set_point(const point_set* set, index_t i) { return same_bits<point>(set->points(set->first + i)); }
    static index_t set_member(const point_set* /*set*/) { return 0; }
    static farthest set_farthest(const point_set* /*set*/, farthest best) { return best; }
    static bool set_any(const point_set* /*set*/, mask condition) { return condition; }

#include <kiln/detail/kernels/miniball_basis.inc>
#include <kiln/detail/kernels/miniball_passes.inc>
#include <kiln/detail/kernels/miniball_solve.inc>
};

}  // namespace kiln::detail
