// The answers of the bvh example, from plain C++ that builds no tree.
#pragma once

#include "bvh/scene.hpp"

#include <kiln/algorithm/miniball.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

namespace bvh {

class Reference {
public:
    explicit Reference(const std::vector<Vec>& vertices) {
        std::vector<Box> boxes;
        std::vector<std::pair<std::uint32_t, std::size_t>> leaves;
        for (std::size_t first = 0; first < vertices.size(); first += 3) {
            const Vec &a = vertices[first], &b = vertices[first + 1], &c = vertices[first + 2];
            boxes.push_back({{std::min({a.x, b.x, c.x}), std::min({a.y, b.y, c.y}), std::min({a.z, b.z, c.z})},
                             {std::max({a.x, b.x, c.x}), std::max({a.y, b.y, c.y}), std::max({a.z, b.z, c.z})}});
            leaves.emplace_back(morton_code({a.x + b.x + c.x, a.y + b.y + c.y, a.z + b.z + c.z}), first);
        }
        find_pairs(boxes);

        std::sort(leaves.begin(), leaves.end());
        while (leaves.size() % cluster_size != 0) leaves.push_back(leaves.back());
        for (const auto& [code, first] : leaves) {
            for (std::size_t i = first; i < first + 3; ++i)
                points_.push_back({vertices[i].x, vertices[i].y, vertices[i].z});
        }
        spheres_.resize(points_.size() / cluster_points);
        kiln::miniball<3>(points_.begin(), points_.end(), cluster_points, spheres_.begin(), kiln::on_host);
    }

    std::size_t pair_count() const { return pairs_.size(); }
    std::size_t sphere_count() const { return spheres_.size(); }

    /// Says what is wrong with a result, or returns "". The pairs may come in any order.
    std::string find_fault(const Pair* pairs, std::size_t count, const kiln::ball<float, 3>* spheres) const {
        std::vector<std::uint64_t> found(count);
        std::transform(pairs, pairs + count, found.begin(), key_of);
        std::sort(found.begin(), found.end());
        if (found != pairs_) return "the overlapping pairs differ";

        for (std::size_t i = 0; i < points_.size(); ++i) {
            const auto& [center, radius] = spheres[i / cluster_points];
            const auto gap = [&, &at = center](std::size_t axis) { return double{points_[i][axis]} - at[axis]; };
            if (!(std::hypot(gap(0), gap(1), gap(2)) <= radius)) return "a vertex lies outside its sphere";
            if (radius > spheres_[i / cluster_points].radius * 1.0001F + 2e-7F) return "a sphere is too large";
        }
        return "";
    }

private:
    static constexpr std::size_t cluster_points = 3 * std::size_t{cluster_size};

    static std::uint32_t morton_code(const std::array<float, 3>& sums) {
        std::uint32_t code = 0;
        for (int bit = 9; bit >= 0; --bit) {
            for (const float sum : sums)
                code = 2 * code + (static_cast<std::uint32_t>(std::min(sum * (1024 / 3.0F), 1023.0F)) >> bit & 1U);
        }
        return code;
    }

    static std::uint64_t key_of(Pair pair) {
        const auto [low, high] = std::minmax(pair.first, pair.second);
        return static_cast<std::uint64_t>(low) << 32 | static_cast<std::uint32_t>(high);
    }

    /// The boxes are put in columns along x that are wider than any box, and each column is swept with its neighbours.
    void find_pairs(const std::vector<Box>& boxes) {
        float widest = 0x1p-10F;
        for (const auto& [low, high] : boxes)
            widest = std::max({widest, high.x - low.x, high.y - low.y, high.z - low.z});
        widest *= 1.001F;
        const auto cell = [&](float coordinate) { return static_cast<std::size_t>(coordinate / widest) + 1; };
        const std::size_t side = cell(1) + 2;

        using Entry = std::pair<Box, int>;
        std::vector<std::vector<Entry>> columns(side * side);
        for (std::size_t i = 0; i < boxes.size(); ++i)
            columns[cell(boxes[i].low.y) * side + cell(boxes[i].low.z)].emplace_back(boxes[i], static_cast<int>(i));
        for (auto& column : columns)
            std::sort(column.begin(), column.end(), [](auto& a, auto& b) { return a.first.low.x < b.first.low.x; });

        const auto sweep = [&](const std::vector<Entry>& own, const std::vector<Entry>& others) {
            auto nearest = others.begin();
            for (const auto& [a, first] : own) {
                while (nearest != others.end() && nearest->first.low.x < a.low.x - widest) ++nearest;
                for (auto it = nearest; it != others.end() && it->first.low.x <= a.high.x; ++it) {
                    const auto& [b, second] = *it;
                    const bool is_apart = b.high.x < a.low.x || b.high.y < a.low.y || a.high.y < b.low.y ||
                                          b.high.z < a.low.z || a.high.z < b.low.z;
                    if (!is_apart && (&own != &others || first < second)) pairs_.push_back(key_of({first, second}));
                }
            }
        };
        for (std::size_t own = 0; own + side + 1 < columns.size(); ++own) {
            for (const std::size_t ahead : {std::size_t{0}, std::size_t{1}, side - 1, side, side + 1})
                sweep(columns[own], columns[own + ahead]);
        }
        std::sort(pairs_.begin(), pairs_.end());
    }

    std::vector<std::uint64_t> pairs_;
    std::vector<std::array<float, 3>> points_;
    std::vector<kiln::ball<float, 3>> spheres_;
};

}  // namespace bvh
