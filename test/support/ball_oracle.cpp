#include "support/ball_oracle.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <sstream>

namespace support {
namespace {

using points_t = std::vector<exact_point>;

constexpr std::size_t most_for_brute_force = 8;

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

/// The weights that make the points' circumcentre, with negative ones cut to zero. Empty if they have no such centre.
exact_point circumcenter_weights(const points_t& points) {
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
    if (!solve(rows)) return {};

    exact_point weights{1};
    for (const exact_point& row : rows) {
        weights[0] -= row[edges];
        weights.push_back(row[edges]);
    }
    for (long double& weight : weights) weight = std::max(0.0L, weight);
    return weights;
}

/// No ball around the points is smaller than this, whatever the weights. It is their circumradius if their circumcentre
/// lies in their hull.
long double weighted_spread(const points_t& points, const exact_point& weights) {
    long double sum = 0;
    for (std::size_t i = 0; i < weights.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            const long double length = distance(points[i], points[j]);
            sum += weights[i] * weights[j] * length * length;
        }
    }
    return weights.empty() ? 0 : std::sqrt(sum) / std::accumulate(weights.begin(), weights.end(), 0.0L);
}

std::string complaint(const char* what, long double found, long double limit) {
    std::ostringstream text;
    text.precision(21);
    text << what << ": " << found << " against " << limit;
    return text.str();
}

}  // namespace

long double distance(const exact_point& a, const exact_point& b) {
    long double sum = 0;
    for (std::size_t axis = 0; axis < a.size(); ++axis) sum += (a[axis] - b[axis]) * (a[axis] - b[axis]);
    return std::sqrt(sum);
}

long double smallest_radius(const std::vector<exact_point>& points) {
    if (points.size() > most_for_brute_force) return weighted_spread(points, circumcenter_weights(points));
    long double radius = 0;
    for (std::size_t mask = 1; mask < std::size_t{1} << points.size(); ++mask) {
        points_t subset;
        for (std::size_t i = 0; i < points.size(); ++i) {
            if ((mask >> i & 1) != 0) subset.push_back(points[i]);
        }
        if (subset.size() > points[0].size() + 1) continue;
        radius = std::max(radius, weighted_spread(subset, circumcenter_weights(subset)));
    }
    return radius;
}

std::string find_fault(const claimed_ball& ball, const std::vector<exact_point>& points) {
    for (const exact_point& point : points) {
        const long double reach = distance(point, ball.center);
        if (!(reach <= ball.radius)) return complaint("a point is outside", reach, ball.radius);
    }

    const std::size_t dimension = ball.center.size();
    if (ball.support.empty() || ball.support.size() > dimension + 1) return "the support has a wrong size";
    points_t support;
    for (const std::size_t index : ball.support) {
        if (index >= points.size()) return "a support point is not of the set";
        support.push_back(points[index]);
    }
    const long double proven = smallest_radius(support);
    if (!(ball.lower_bound <= proven)) return complaint("the lower bound is too high", ball.lower_bound, proven);

    const long double tolerance = static_cast<long double>(16 + dimension) * ball.epsilon;
    const long double underflow = static_cast<long double>(4 * (dimension + 1)) * ball.least;
    const long double floor = proven * (1 - 2 * tolerance) - underflow;
    if (!(ball.lower_bound >= floor)) return complaint("the lower bound is too low", ball.lower_bound, floor);

    const long double smallest = points.size() <= most_for_brute_force ? smallest_radius(points) : proven;
    const long double rounding = ball.epsilon / 2 * distance(ball.center, exact_point(dimension));
    const long double ceiling = (smallest + rounding) * (1 + tolerance) + underflow;
    return ball.radius <= ceiling ? "" : complaint("the ball is too large", ball.radius, ceiling);
}

}  // namespace support
