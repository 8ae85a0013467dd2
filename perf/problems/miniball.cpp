// A ball is right if it holds all its points and is hardly larger than the reference ball.
#include "harness/random.hpp"
#include "problems/ball_type.hpp"
#include "problems/problems.hpp"
#include "problems/reference_ball.hpp"

#include <kiln/ball.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <stdexcept>
#include <type_traits>
#include <vector>

namespace perf {
namespace {

/// This tolerance is absolute, for coordinates within [-1, 1]. It lets a peer round its centre and radius to the
/// nearest T.
template <class T>
constexpr double rounding_slack = std::is_same_v<T, float> ? 4e-7 : 1e-12;

/// A ball may be this much larger than the smallest, relative to its radius.
template <class T>
constexpr double radius_tolerance = std::is_same_v<T, float> ? 1e-4 : 1e-9;

template <class T>
point to_point(const T* coordinates, std::size_t dimension) {
    point converted{};
    std::copy_n(coordinates, dimension, converted.begin());
    return converted;
}

template <class T>
point point_at(const workload& load, const array& coordinates, std::size_t index) {
    return to_point(coordinates.begin<T>() + index * load.dimension, load.dimension);
}

template <class T>
std::vector<double> reference_radii(const workload& load, const array& coordinates) {
    std::vector<double> radii(load.size);
    parallel_for(load.size, [&](std::size_t ball) {
        std::vector<point> points(load.points);
        for (std::size_t i = 0; i < load.points; ++i)
            points[i] = point_at<T>(load, coordinates, ball * load.points + i);
        radii[ball] = smallest_radius(points);
    });
    return radii;
}

template <class T, std::size_t Dimension>
std::string find_ball_fault(const workload& load, const std::vector<double>& radii, const array& coordinates,
                            const kiln::ball<T, Dimension>* balls) {
    std::string outside = count_faults(load.size * load.points, "points are outside their ball", [&](std::size_t i) {
        const auto& ball = balls[i / load.points];
        const double distance =
            std::sqrt(squared_distance(to_point(ball.center.data(), Dimension), point_at<T>(load, coordinates, i)));
        return !(distance <= ball.radius + rounding_slack<T>);  // This is true for a NaN too.
    });
    if (!outside.empty()) return outside;
    return count_faults(load.size, "balls are too large", [&](std::size_t i) {
        return balls[i].radius - radii[i] > radii[i] * radius_tolerance<T> + rounding_slack<T>;
    });
}

template <class T, std::size_t Dimension>
problem make_point_sets(const workload& load, kiln::ball<T, Dimension> /*type*/) {
    using ball = kiln::ball<T, Dimension>;
    problem made{load, {}, {}};
    made.initial.push_back(
        make_array(load.offset, load.size * load.points * Dimension, [](std::size_t i) { return uniform<T>(i); }));
    made.initial.push_back(make_array(load.offset, load.size, [](std::size_t /*i*/) { return ball{{}, -1}; }));
    made.find_fault = [load, radii = reference_radii<T>(load, made.initial[0])](const arrays& initial,
                                                                                const arrays& result) {
        if (std::memcmp(result[0].bytes.data(), initial[0].bytes.data(), initial[0].bytes.size()) != 0) {
            return std::string("changed the coordinates");
        }
        return find_ball_fault<T>(load, radii, initial[0], result[1].begin<ball>());
    };
    return made;
}

}  // namespace

problem miniball_problem(const workload& load) {
    if (load.points == 0) throw std::invalid_argument("a ball needs at least one point");
    if (load.size > std::numeric_limits<std::size_t>::max() / ball_dimension / load.points) {
        throw std::length_error("the data is too large to address");
    }
    return with_ball_type(load, [&load](auto type) { return make_point_sets(load, type); });
}

}  // namespace perf
