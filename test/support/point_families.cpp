#include "support/point_families.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <valarray>

namespace support {
namespace {

using point = std::valarray<double>;

point unit(const point& p) { return p / std::sqrt((p * p).sum()); }

/// What the points of one set have in common.
struct set_maker {
    std::size_t dimension;
    std::mt19937& random;
    double epsilon;
    double noise = std::pow(epsilon, 0.55 * (uniform() + 1));
    double thickness = std::pow(epsilon, 0.5 * (uniform() + 1));
    std::size_t rank = 1 + random() % dimension;
    point mirror = on_sphere();
    std::vector<point> anchors{on_sphere(), on_sphere(), on_sphere(), on_sphere(), on_sphere()};

    double uniform() const { return std::uniform_real_distribution<double>(-1, 1)(random); }

    point in_cube() const {
        point p(dimension);
        for (double& x : p) x = uniform();
        return p;
    }

    point on_sphere() const { return unit(in_cube()); }
    point noisy(const point& p) const { return p * (1 + noise * uniform()); }
    point tilted(const point& p) const { return p - 2 * (p * mirror).sum() * mirror; }
    const point& anchor() const { return anchors[random() % anchors.size()]; }

    /// Squeezed by `factor` along all axes but the first `kept`.
    point flattened(std::size_t kept, double factor) const {
        point p = in_cube();
        for (std::size_t axis = kept; axis < dimension; ++axis) p[axis] *= factor;
        return p;
    }

    point polygon_corner() const {
        const double angle = std::acos(-1.0) * static_cast<double>(random() % 12) / 6;
        point p(dimension);
        p[0] = std::cos(angle);
        if (dimension > 1) p[1] = std::sin(angle);
        return p;
    }

    point cube_corner() const {
        return in_cube().apply([](double x) { return std::copysign(1.0, x); });
    }

    point on_lattice_sphere() const {
        point p = cube_corner();
        for (std::size_t axis = 0; axis < dimension; ++axis) p[axis] *= static_cast<double>(axis + 1);
        std::shuffle(std::begin(p), std::end(p), random);
        return p;
    }
};

const std::map<std::string, std::function<point(const set_maker&)>>& makers() {
    using maker = const set_maker&;
    static const std::map<std::string, std::function<point(maker)>> all{
        {"uniform", [](maker m) { return m.in_cube(); }},
        {"duplicates", [](maker m) { return m.anchor(); }},
        {"all equal", [](maker m) { return m.mirror; }},
        {"collinear", [](maker m) { return m.tilted(m.flattened(1, 0)); }},
        {"coplanar", [](maker m) { return m.tilted(m.flattened(2, 0)); }},
        {"regular polygon", [](maker m) { return m.polygon_corner(); }},
        {"cube corners", [](maker m) { return m.cube_corner(); }},
        {"lattice sphere", [](maker m) { return m.on_lattice_sphere(); }},
        {"noisy sphere", [](maker m) { return m.noisy(m.on_sphere()); }},
        {"belt of a sphere", [](maker m) { return m.tilted(m.noisy(unit(m.flattened(m.rank, m.thickness)))); }},
        {"clusters on a sphere", [](maker m) { return m.noisy(unit(m.anchor() + m.thickness * m.in_cube())); }},
        {"sphere near 100", [](maker m) { return point(m.on_sphere() + 100.0); }},
        {"offset 1e4", [](maker m) { return point(m.in_cube() + 1e4); }},
        {"offset 1e7", [](maker m) { return point(m.in_cube() * 10.0 + 1e7); }},
        {"scale 1e-20", [](maker m) { return point(m.in_cube() * 1e-20); }},
        {"scale 1e-42", [](maker m) { return point(m.in_cube() * 1e-42); }},
        {"scale 1e18", [](maker m) { return point(m.in_cube() * 1e18); }},
        {"scale 3e38", [](maker m) { return point(m.on_sphere() * 3e38); }},
        {"all scales", [](maker m) { return point(m.in_cube() * std::pow(1e30, m.uniform())); }},
    };
    return all;
}

}  // namespace

const std::vector<std::string>& point_families() {
    static const std::vector<std::string> names = [] {
        std::vector<std::string> keys;
        for (const auto& entry : makers()) keys.push_back(entry.first);
        return keys;
    }();
    return names;
}

std::vector<double> make_point_set(const std::string& family, std::size_t dimension, std::size_t count, double epsilon,
                                   std::mt19937& random) {
    const set_maker shared{dimension, random, epsilon};
    const auto& make = makers().at(family);
    std::vector<double> coordinates;
    for (std::size_t i = 0; i < count; ++i) {
        const point p = make(shared);
        coordinates.insert(coordinates.end(), std::begin(p), std::end(p));
    }
    return coordinates;
}

}  // namespace support
