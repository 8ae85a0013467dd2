// Kinds of point set that break solvers of smallest balls.
#pragma once

#include <cstddef>
#include <random>
#include <string>
#include <vector>

namespace support {

const std::vector<std::string>& point_families();

/// Flat coordinates of one set. Noise ranges down to the `epsilon` of the type to be tested.
std::vector<double> make_point_set(const std::string& family, std::size_t dimension, std::size_t count, double epsilon,
                                   std::mt19937& random);

}  // namespace support
