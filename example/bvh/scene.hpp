// The data of the bvh example, as plain C++.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

namespace bvh {

struct Vec {
    float x, y, z;
};

struct Box {
    Vec low, high;
};

struct Child {
    int node;       // Leaf i is written as ~i.
    int last_leaf;  // The child covers the leaves up to this one.
};

/// An inner node has all that a traversal asks about its two children, so that one read decides where to go.
struct alignas(16) Node {
    std::array<Box, 2> boxes;
    std::array<Child, 2> children;
};

/// Two triangles whose boxes overlap.
struct Pair {
    int first, second;
};

/// This many leaves in a row share a bounding sphere.
constexpr int cluster_size = 4;

/// Returns three vertices for each triangle. They lie in the unit cube, and each box overlaps about four others.
inline std::vector<Vec> scatter_triangles(std::size_t count) {
    const float reach = std::cbrt(4 / static_cast<float>(count + 64)) / 2;
    std::mt19937 random(1);
    const auto draw = [&](float low, float high) {
        return low + (high - low) * static_cast<float>(random() >> 8) * 0x1p-24F;
    };
    std::vector<Vec> vertices;
    while (vertices.size() < 3 * count) {
        const Vec center{draw(reach, 1 - reach), draw(reach, 1 - reach), draw(reach, 1 - reach)};
        for (int corner = 0; corner < 3; ++corner) {
            vertices.push_back(
                {center.x + draw(-reach, reach), center.y + draw(-reach, reach), center.z + draw(-reach, reach)});
        }
    }
    return vertices;
}

}  // namespace bvh
