#pragma once

#include <cstddef>
#include <vector>

namespace spheres {

inline constexpr std::size_t max_dimension = 16;

/// What a file holds.
struct shape {
    std::size_t dimension = 0;
    std::vector<double> coordinates;
    std::vector<std::size_t> corners;  // three points for each triangle, if it is a mesh

    std::size_t point_count() const { return dimension == 0 ? 0 : coordinates.size() / dimension; }
};

}  // namespace spheres
