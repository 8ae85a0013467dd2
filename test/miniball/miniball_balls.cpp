// The ball around a set of balls, on the host and on a device.
#include <kiln/algorithm/miniball.hpp>

#include "support/guarded.hpp"

#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <random>
#include <vector>

using namespace support;

namespace {

using ball = kiln::ball<float, 3>;
using certified = kiln::certified_ball<float, 3>;

/// The results from the host, and then those from the device.
std::vector<certified> both_results(const std::vector<ball>& balls, const std::vector<int>& offsets) {
    std::vector<certified> results(offsets.size() - 1);
    const guarded<ball> input(balls);
    const guarded<int> cuts(offsets);
    const guarded<certified> output(results);
    kiln::miniball<3>(balls, offsets, results, kiln::on_host);
    kiln::miniball<3>(input, cuts, output, queue());
    for (const certified& each : output.to_host()) results.push_back(each);
    return results;
}

long double reach(const certified& outer, const ball& inner) {
    long double squares = 0;
    for (std::size_t axis = 0; axis < 3; ++axis)
        squares += std::pow(static_cast<long double>(outer.center[axis]) - inner.center[axis], 2);
    return std::sqrt(squares) + inner.radius;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(miniball)

// Six balls touch the unit sphere from within, in three opposite pairs, so that no smaller ball holds the set.
BOOST_AUTO_TEST_CASE(a_ball_holds_balls_and_is_the_smallest) {
    std::mt19937 random(1);
    std::normal_distribution<float> normal;
    std::uniform_real_distribution<float> fraction;
    std::vector<ball> balls;
    std::vector<int> offsets{0};
    for (int set = 0; set < 200; ++set) {
        const int size = set == 0 ? 20000 : 2 + set % 40 * (set % 7);
        const float shift = static_cast<float>(set % 3) * 5;
        for (int i = 0; i < size; i += 2) {
            const std::array<float, 3> way{normal(random), normal(random), normal(random)};
            for (const float side : {-1.F, 1.F}) {
                const float radius = fraction(random) * (set % 2 == 0 ? 0.9F : 0.1F);
                const float depth = (i < 6 ? 1 : fraction(random)) * (1 - radius);
                const float scale = side * depth / std::hypot(way[0], way[1], way[2]);
                balls.push_back({{shift + way[0] * scale, way[1] * scale, way[2] * scale}, radius});
            }
        }
        std::shuffle(balls.begin() + offsets.back(), balls.end(), random);
        offsets.push_back(static_cast<int>(balls.size()));
    }
    const std::vector<certified> results = both_results(balls, offsets);
    for (std::size_t i = 0; i < results.size(); ++i) {
        const std::size_t set = i % (offsets.size() - 1);
        const auto is_inside = [&](const ball& each) { return reach(results[i], each) <= results[i].radius; };
        BOOST_TEST_CONTEXT("result " << i) {
            BOOST_TEST(std::all_of(balls.begin() + offsets[set], balls.begin() + offsets[set + 1], is_inside));
            BOOST_TEST(results[i].radius <= 1.00002F);
            BOOST_TEST(results[i].lower_bound <= 1.000002F);
        }
    }
}

BOOST_AUTO_TEST_CASE(empty_nested_and_bad_balls) {
    const float nan = std::numeric_limits<float>::quiet_NaN();
    const std::vector<ball> balls{{{9, 9, 9}, -1}, {{50, 0, 0}, -1}, {{1, 0, 0}, 1}, {{0, 0, 0}, 4}, {{0, 0, 0}, nan}};
    const std::vector<certified> results = both_results(balls, {0, 1, 4, 5});
    for (const std::size_t first : {0U, 3U}) {
        BOOST_CHECK(results[first].status == kiln::ball_status::empty);
        BOOST_TEST(results[first + 1].radius == 4.F, boost::test_tools::tolerance(1e-5F));
        BOOST_CHECK(results[first + 2].status == kiln::ball_status::not_finite);
    }
}

BOOST_AUTO_TEST_SUITE_END()
