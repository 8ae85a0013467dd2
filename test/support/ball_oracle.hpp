// Judges a ball in long double, by a method that shares no code with the solver. A small set's smallest radius comes
// from trying every subset. A large set needs a certificate: a few of its points whose own smallest ball is as large.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace support {

using exact_point = std::vector<long double>;

long double distance(const exact_point& a, const exact_point& b);

/// Of a ball around one or more points. Beyond eight, it is a lower bound that is tight only if all are on that ball.
long double smallest_radius(const std::vector<exact_point>& points);

struct claimed_ball {
    exact_point center;
    long double radius, lower_bound;
    std::vector<std::size_t> support;  // indices of the points
    long double epsilon, least;        // of the type that it was computed in; `least` is its smallest positive number
};

/// Says how the ball breaks kiln::miniball's contract for these points, or returns "".
std::string find_fault(const claimed_ball& ball, const std::vector<exact_point>& points);

}  // namespace support
