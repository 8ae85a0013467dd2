// The solver keeps the ball's support points. While a point lies outside, it tries every subset of them together with
// that point, and keeps the best. The radius grows at each step, so no set comes twice.
#include "problems/reference_ball.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numeric>

namespace perf {
namespace {

double dot(const point& left, const point& right) {
    return std::inner_product(left.begin(), left.end(), right.begin(), 0.0);
}

point plus_multiple(point base, double factor, const point& direction) {
    for (std::size_t axis = 0; axis < ball_dimension; ++axis) base[axis] += factor * direction[axis];
    return base;
}

/// Holds the smallest sphere through some points.
struct sphere {
    point center;
    std::array<point, ball_dimension + 1> through;
    std::array<point, ball_dimension> axes{};  // These are orthogonal, and span the points.
    std::size_t count = 1;

    explicit sphere(const point& first) : center(first), through{first} {}

    /// Slides the centre at right angles to the points so far, which keeps it equally far from them all. Does nothing
    /// if they already span the new point.
    void add(const point& next) {
        if (count == through.size()) return;
        point axis = plus_multiple(next, -1, through[0]);
        for (std::size_t i = 0; i + 1 < count; ++i) {
            axis = plus_multiple(axis, -dot(axis, axes[i]) / dot(axes[i], axes[i]), axes[i]);
        }
        if (dot(axis, axis) == 0) return;
        const double excess = squared_distance(center, next) - squared_distance(center, through[0]);
        center = plus_multiple(center, excess / (2 * dot(axis, axis)), axis);
        axes[count - 1] = axis;
        through[count++] = next;
    }

    double squared_radius() const { return squared_distance(center, through[0]); }
};

sphere grow(const sphere& old, const point& outside) {
    sphere best = old;
    double best_cover = std::numeric_limits<double>::infinity();
    for (std::size_t subset = 0; subset < (std::size_t{1} << old.count); ++subset) {
        sphere candidate(outside);
        for (std::size_t i = 0; i < old.count; ++i) {
            if ((subset >> i) % 2 == 1) candidate.add(old.through[i]);
        }
        double cover = candidate.squared_radius();
        for (std::size_t i = 0; i < old.count; ++i) {
            cover = std::max(cover, squared_distance(candidate.center, old.through[i]));
        }
        if (cover < best_cover) {
            best = candidate;
            best_cover = cover;
        }
    }
    return best;
}

}  // namespace

double squared_distance(const point& from, const point& to) {
    const point difference = plus_multiple(to, -1, from);
    return dot(difference, difference);
}

double smallest_radius(const std::vector<point>& points) {
    constexpr double rounding = 1 + 1e-13;
    sphere current(points.front());
    for (;;) {
        const point& farthest = *std::max_element(points.begin(), points.end(), [&](const point& a, const point& b) {
            return squared_distance(current.center, a) < squared_distance(current.center, b);
        });
        const double cover = squared_distance(current.center, farthest);
        if (cover <= current.squared_radius() * rounding) return std::sqrt(cover);
        const sphere next = grow(current, farthest);
        // A gap of d lifts the radius by about d squared, so rounding stops the growth only when the radius is right.
        if (next.squared_radius() <= current.squared_radius()) return std::sqrt(current.squared_radius());
        current = next;
    }
}

}  // namespace perf
