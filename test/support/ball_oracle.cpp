#include "support/ball_oracle.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>

namespace support {
namespace {

using points_t = std::vector<exact_point>;

/// Solves the augmented system in place, leaving the solution in the last column. False if it is singular.
bool solve(points_t& rows) {
    const std::size_t size = rows.size();
    for (std::size_t column = 0; column < size; ++column) {
        const long double pivot = rows[column][column];  // a Gram matrix needs no row exchange
        if (!(pivot > 0)) return false;
        for (long double& cell : rows[column]) cell /= pivot;
        for (std::size_t row = 0; row < size; ++row) {
            const long double factor = row == column ? 0 : rows[row][column];
            for (std::size_t i = 0; i <= size; ++i) rows[row][i] -= factor * rows[column][i];
        }
    }
    return true;
}

/// The centre of the smallest sphere through all the points, if it lies in their convex hull.
std::optional<exact_point> inner_circumcenter(const points_t& points) {
    const exact_point& origin = points[0];
    const std::size_t edges = points.size() - 1;
    points_t rows(edges, exact_point(edges + 1));
    for (std::size_t i = 0; i < edges; ++i) {
        for (std::size_t j = 0; j < edges; ++j) {
            for (std::size_t axis = 0; axis < origin.size(); ++axis) {
                rows[i][j] += (points[i + 1][axis] - origin[axis]) * (points[j + 1][axis] - origin[axis]);
            }
        }
        rows[i][edges] = rows[i][i] / 2;
    }
    if (!solve(rows)) return std::nullopt;

    exact_point center = origin;
    long double origin_weight = 1;
    for (std::size_t i = 0; i < edges; ++i) {
        const long double weight = rows[i][edges];
        if (weight < 0) return std::nullopt;
        origin_weight -= weight;
        for (std::size_t axis = 0; axis < origin.size(); ++axis)
            center[axis] += weight * (points[i + 1][axis] - origin[axis]);
    }
    if (origin_weight < 0) return std::nullopt;
    return center;
}

const exact_point& farthest(const points_t& points, const exact_point& center) {
    return *std::max_element(points.begin(), points.end(), [&](const exact_point& a, const exact_point& b) {
        return distance(a, center) < distance(b, center);
    });
}

}  // namespace

long double distance(const exact_point& a, const exact_point& b) {
    long double sum = 0;
    for (std::size_t axis = 0; axis < a.size(); ++axis) sum += (a[axis] - b[axis]) * (a[axis] - b[axis]);
    return std::sqrt(sum);
}

long double smallest_radius(std::vector<exact_point> points) {
    const exact_point origin = points[0];
    for (exact_point& point : points) {
        for (std::size_t axis = 0; axis < origin.size(); ++axis) point[axis] -= origin[axis];
    }

    // A sphere whose centre is in the hull of its points is their smallest ball. So each radius here is a lower bound,
    // and the largest among some candidates is the candidates' own smallest ball.
    points_t support{points[0]};
    exact_point center = points[0];
    long double radius = 0;
    for (bool grew = true; grew;) {
        grew = false;
        const points_t candidates = support;
        const exact_point newcomer = farthest(points, center);
        for (std::size_t mask = 1; mask < std::size_t{1} << candidates.size(); ++mask) {
            points_t subset{newcomer};
            for (std::size_t i = 0; i < candidates.size(); ++i) {
                if ((mask >> i & 1) != 0) subset.push_back(candidates[i]);
            }
            const auto found = subset.size() <= origin.size() + 1 ? inner_circumcenter(subset) : std::nullopt;
            if (!found || distance(*found, newcomer) <= radius) continue;
            center = *found;
            radius = distance(center, newcomer);
            support = subset;
            grew = true;
        }
    }
    return radius;
}

}  // namespace support
