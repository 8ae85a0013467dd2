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

    /// Adds a polygon as a fan of triangles. A point or an edge adds none.
    void add_polygon(const std::vector<std::size_t>& polygon) {
        for (std::size_t last = 2; last < polygon.size(); ++last)
            corners.insert(corners.end(), {polygon[0], polygon[last - 1], polygon[last]});
    }
};

}  // namespace spheres
