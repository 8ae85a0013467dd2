// The harness finds smallest enclosing balls by itself, in double. It shares no code with any contender.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

namespace perf {

/// A point in the plane has a third coordinate of 0.
inline constexpr std::size_t ball_dimension = 3;
using point = std::array<double, ball_dimension>;

double squared_distance(const point& from, const point& to);

/// Returns the radius of the smallest ball around one or more points.
double smallest_radius(const std::vector<point>& points);

}  // namespace perf
