#include <kiln/algorithm/miniball.hpp>

#include "support/ball_oracle.hpp"
#include "support/guarded.hpp"

#include <boost/test/unit_test.hpp>

#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <random>
#include <tuple>

using namespace support;

namespace {

template <std::size_t D, class T>
std::vector<kiln::ball<T, D>> balls_of(const std::vector<T>& coordinates, std::size_t points_per_ball) {
    const guarded<T> input(coordinates, 1);
    const guarded<kiln::ball<T, D>> balls(std::vector<kiln::ball<T, D>>(coordinates.size() / D / points_per_ball));
    BOOST_CHECK(kiln::miniball<D>(input.begin(), input.end(), points_per_ball, balls.begin(), queue()) == balls.end());
    return balls.to_host();
}

template <std::size_t D, class T, class Offset = std::uint32_t>
std::vector<kiln::ball<T, D>> balls_between(const std::vector<T>& coordinates, const std::vector<Offset>& offsets) {
    const guarded<T> input(coordinates, 1);
    const guarded<Offset> bounds(offsets);
    const guarded<kiln::ball<T, D>> balls(std::vector<kiln::ball<T, D>>(offsets.size() - 1));
    BOOST_CHECK(kiln::miniball<D>(input.begin(), input.end(), bounds.begin(), bounds.end(), balls.begin(), queue()) ==
                balls.end());
    return balls.to_host();
}

template <std::size_t D, class T>
kiln::ball<T, D> ball_of(const std::vector<T>& coordinates) {
    return balls_between<D>(coordinates, {0, static_cast<std::uint32_t>(coordinates.size() / D)}).at(0);
}

/// The ball holds every point, and is the smallest but for rounding.
template <class T, std::size_t D>
void check_ball(const kiln::ball<T, D>& ball, const T* coordinates, std::size_t count) {
    const exact_point center(ball.center.begin(), ball.center.end());
    std::vector<exact_point> points;
    long double farthest = 0;
    for (std::size_t i = 0; i < count; ++i) {
        points.emplace_back(coordinates + i * D, coordinates + (i + 1) * D);
        farthest = std::max(farthest, distance(points.back(), center));
    }
    const long double epsilon = std::numeric_limits<T>::epsilon();
    const long double rounding = epsilon * distance(center, exact_point(D)) + (D + 1) * std::numeric_limits<T>::min();
    BOOST_TEST(farthest <= ball.radius);
    BOOST_TEST(ball.radius <= smallest_radius(points) * (1 + (16 + D) * epsilon) + rounding);
}

template <std::size_t D, class T>
void check_fixed_sets(const std::vector<T>& coordinates, std::size_t points_per_ball) {
    const auto balls = balls_of<D>(coordinates, points_per_ball);
    for (std::size_t i = 0; i < balls.size(); ++i)
        check_ball(balls[i], &coordinates[i * points_per_ball * D], points_per_ball);
}

template <class T>
std::vector<T> uniform(std::size_t count) {
    std::mt19937 random(static_cast<unsigned>(count));
    std::vector<T> result(count);
    for (T& value : result) value = std::uniform_real_distribution<T>(-1, 1)(random);
    return result;
}

using point = std::array<double, 3>;

point on_sphere(point p, double radius = 1) {
    const double scale = radius / std::hypot(p[0], p[1], p[2]);
    return {p[0] * scale, p[1] * scale, p[2] * scale};
}

point moved(point p, double scale, double shift) {
    return {p[0] * scale + shift, p[1] * scale + shift, p[2] * scale + shift};
}

/// Each family makes point i of a set from a random point of the cube.
std::vector<std::pair<const char*, std::function<point(point, std::size_t)>>> families() {
    const double turn = 2 * std::acos(-1.0);
    return {
        {"duplicates",
         [](point p, std::size_t) {
             return point{std::round(p[0]), std::round(p[1]), 0};
         }},
        {"collinear",
         [](point p, std::size_t) {
             return point{p[0], 2 * p[0], 1 - p[0]};
         }},
        {"coplanar",
         [](point p, std::size_t) {
             return point{p[0], p[1], p[0] + p[1]};
         }},
        {"polygon",
         [=](point p, std::size_t) {
             const double angle = turn * std::floor(p[0] * 6) / 12;
             return point{std::cos(angle), std::sin(angle), 0};
         }},
        {"cube corners",
         [](point p, std::size_t) {
             return point{std::ceil(p[0]), std::ceil(p[1]), std::ceil(p[2])};
         }},
        {"lattice sphere",
         [](point p, std::size_t i) {
             for (std::size_t axis = 0; axis < 3; ++axis) p[axis] = std::copysign(double((axis + i) % 3 + 1), p[axis]);
             return p;
         }},
        {"noisy sphere", [](point p, std::size_t) { return on_sphere(p, 1 + 1e-6 * p[0]); }},
        {"sphere near 100", [](point p, std::size_t) { return moved(on_sphere(p), 1, 100); }},
        {"offset 1e4", [](point p, std::size_t) { return moved(p, 1, 1e4); }},
        {"offset 1e7", [](point p, std::size_t) { return moved(p, 10, 1e7); }},
        {"scale 1e-20", [](point p, std::size_t) { return moved(p, 1e-20, 0); }},
        {"scale 1e-42", [](point p, std::size_t) { return moved(p, 1e-42, 0); }},
        {"scale 1e18", [](point p, std::size_t) { return moved(p, 1e18, 0); }},
    };
}

bool has_fp64(boost::unit_test::test_unit_id /*test*/ = 0) { return target_of(queue()).device.has_fp64; }

}  // namespace

BOOST_AUTO_TEST_SUITE(miniball)

BOOST_AUTO_TEST_CASE(batches_around_every_group, *boost::unit_test::label("tiles")) {
    const kiln::detail::target goal = target_of(queue());
    for (const std::size_t count : sizes_around({goal.group_size(goal.tuned.miniball_group_size)})) {
        check_fixed_sets<3>(uniform<float>(count * 6 * 3), 6);
    }
}

BOOST_AUTO_TEST_CASE(point_counts_in_and_out_of_registers) {
    for (const std::size_t points : {1U, 2U, 32U, 33U, 500U})
        check_fixed_sets<3>(uniform<float>(20 * points * 3), points);
}

BOOST_AUTO_TEST_CASE(other_dimensions) {
    check_fixed_sets<1>(uniform<float>(500), 5);
    check_fixed_sets<2>(uniform<float>(2000), 10);
    check_fixed_sets<5>(uniform<float>(5000), 20);
    check_fixed_sets<16>(uniform<float>(960), 12);
}

using reals = std::tuple<float, double>;
BOOST_AUTO_TEST_CASE_TEMPLATE(hard_families, T, reals) {
    if (std::is_same_v<T, double> && !has_fp64()) return;
    std::vector<std::uint32_t> offsets{0};
    for (std::uint32_t set = 0; set < 120; ++set) offsets.push_back(offsets.back() + set % 24 + 1);
    const std::vector<double> cube = uniform<double>(std::size_t{3} * offsets.back());
    for (const auto& [name, make] : families()) {
        std::vector<T> coordinates;
        for (std::size_t i = 0; i < offsets.back(); ++i) {
            for (const double x : make({cube[3 * i], cube[3 * i + 1], cube[3 * i + 2]}, i)) coordinates.push_back(T(x));
        }
        const auto balls = balls_between<3>(coordinates, offsets);
        BOOST_TEST_INFO_SCOPE(name);
        for (std::size_t i = 0; i < balls.size(); ++i) {
            check_ball(balls[i], &coordinates[std::size_t{3} * offsets[i]], offsets[i + 1] - offsets[i]);
        }
    }
}

BOOST_AUTO_TEST_CASE(known_answers, *boost::unit_test::precondition(has_fp64)) {
    const auto near = boost::test_tools::tolerance(1e-11);
    const auto obtuse = ball_of<2, double>({0, 0, 0.5, 0.01, 1, 0});
    BOOST_TEST(distance({obtuse.center[0], obtuse.center[1]}, {0.5, 0}) < 1e-15);
    BOOST_TEST(obtuse.radius == 0.5, near);
    BOOST_TEST((ball_of<2, double>({0.1, 0.1, 0.2, 0.2}).radius) == std::sqrt(0.005), near);
    BOOST_TEST((ball_of<2, double>({639, 635, 740, 569, 740, 569, 349, 88}).radius) == 311.233134434, near);
    const auto cocircular = ball_of<2, double>({5, 0, 3, 4, -4, 3, 0, -5});
    BOOST_TEST(std::hypot(cocircular.center[0], cocircular.center[1]) < 1e-14);
    BOOST_TEST(cocircular.radius == 5, near);
    const auto spatial = ball_of<3, double>({1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, -2, 0});
    BOOST_TEST(distance({spatial.center.begin(), spatial.center.end()}, {0, -0.5, 0}) < 1e-14);
    BOOST_TEST(spatial.radius == 1.5, near);
}

BOOST_AUTO_TEST_CASE(nearly_cocircular_floats_off_the_origin) {
    const std::vector<float> points{98.2938843F, 101.264214F, 98.9628525F, 101.593384F, 100.022705F,
                                    100.770729F, 98.0765839F, 100.321289F, 100.037735F, 100.621361F};
    const auto ball = ball_of<2>(points);
    check_ball(ball, points.data(), 5);
    BOOST_TEST(ball.radius == 1.00000117F, boost::test_tools::tolerance(1e-5F));
}

BOOST_AUTO_TEST_CASE(bad_sets_harm_no_neighbour, *boost::unit_test::label("tiles")) {
    const float nan = std::numeric_limits<float>::quiet_NaN();
    const float infinity = std::numeric_limits<float>::infinity();
    const std::vector<float> line{nan, 1, 1, nan, infinity, 1, 1, -infinity, 2, 4};
    const auto balls = balls_between<1, float, std::int64_t>(line, {0, 2, 4, 6, 8, 10, 10, 8, 11, -1, 8, 10});
    for (const std::size_t bad : {0U, 1U, 2U, 3U, 6U, 7U, 8U, 9U}) BOOST_TEST(std::isnan(balls[bad].radius));
    BOOST_TEST(balls[5].radius == -1);
    check_ball(balls[4], &line[8], 2);
    check_ball(balls[10], &line[8], 2);
}

BOOST_AUTO_TEST_CASE(differences_that_overflow) {
    const auto ball = ball_of<1, float>({-3e38F, 3e38F});
    BOOST_TEST(std::abs(double{ball.center[0]}) + double{3e38F} <= double{ball.radius});
}

BOOST_AUTO_TEST_SUITE_END()
