// Sorts a mesh's triangles by the Morton code of their centroids, so that neighbours in space are neighbours in memory.
#include <kiln/kiln.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <random>
#include <vector>

struct Vertex {
    float x, y, z;
};
KILN_STRUCT(Vertex, x, y, z)

using Triangle = std::array<std::uint32_t, 3>;

/// Puts two zeros before each of ten bits. Like the next function, it runs on the device and on the host alike.
template <class Bits>
Bits spread(Bits bits) {
    bits = (bits | bits << 16U) & 0x030000ffU;
    bits = (bits | bits << 8U) & 0x0300f00fU;
    bits = (bits | bits << 4U) & 0x030c30c3U;
    return (bits | bits << 2U) & 0x09249249U;
}

template <class Vertices, class Corners>
auto morton_code(const Vertices& vertices, const Corners& triangle, float extent) {
    const auto a = vertices[triangle[0]];
    const auto b = vertices[triangle[1]];
    const auto c = vertices[triangle[2]];
    const auto cell = [&](auto sum) {
        return spread(kiln::cast<std::uint32_t>(kiln::clamp(sum * (1024 / extent / 3), 0, 1023)));
    };
    return cell(a.x + b.x + c.x) | cell(a.y + b.y + c.y) << 1U | cell(a.z + b.z + c.z) << 2U;
}

double mean_step(const std::vector<Vertex>& vertices, const std::vector<Triangle>& triangles) {
    double sum = 0;
    for (std::size_t i = 1; i < triangles.size(); ++i) {
        const Vertex& from = vertices[triangles[i - 1][0]];
        const Vertex& to = vertices[triangles[i][0]];
        sum += std::hypot(to.x - from.x, to.y - from.y, to.z - from.z);
    }
    return sum / static_cast<double>(triangles.size() - 1);
}

int main() try {
    // A square grid with its triangles shuffled.
    constexpr std::uint32_t side = 256;
    std::vector<Vertex> host_vertices;
    std::vector<Triangle> shuffled;
    for (std::uint32_t y = 0; y <= side; ++y) {
        for (std::uint32_t x = 0; x <= side; ++x) {
            const std::uint32_t corner = y * (side + 1) + x;
            host_vertices.push_back({static_cast<float>(x), static_cast<float>(y), 0});
            if (x == side || y == side) continue;
            shuffled.push_back({corner, corner + 1, corner + side + 1});
            shuffled.push_back({corner + 1, corner + side + 2, corner + side + 1});
        }
    }
    std::shuffle(shuffled.begin(), shuffled.end(), std::mt19937(1));

    const kiln::vector<Vertex> vertices(host_vertices);
    const kiln::vector<Triangle> triangles(shuffled);
    kiln::sort(triangles.begin(), triangles.end(),
               kiln::by([all = kiln::view(vertices)](auto triangle) { return morton_code(all, triangle, side); }));

    const std::vector<Triangle> sorted = triangles.to_host();
    const Vertex& first = host_vertices[sorted[0][0]];
    std::printf("the first triangle is at %g %g\n", first.x, first.y);
    std::printf("neighbours were %.1f apart, and are now %.1f\n", mean_step(host_vertices, shuffled),
                mean_step(host_vertices, sorted));
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
