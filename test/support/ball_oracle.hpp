// The smallest enclosing ball in long double, by a method that shares nothing with the kernels: among a few candidate
// points, try the circumball of every subset; then add the point that lies farthest outside, and repeat.
#pragma once

#include <vector>

namespace support {

using exact_point = std::vector<long double>;

long double distance(const exact_point& a, const exact_point& b);

/// For at least one point. The work is exponential in the dimension.
long double smallest_radius(std::vector<exact_point> points);

}  // namespace support
