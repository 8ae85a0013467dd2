// The kinds of point and range that kiln::miniball takes, on the host and on a device.
#include <kiln/algorithm/miniball.hpp>
#include <kiln/iterator.hpp>

#include "support/ball_batch.hpp"

#include <boost/iterator/permutation_iterator.hpp>
#include <boost/test/unit_test.hpp>

#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <limits>
#include <numeric>

using namespace support;
using boost::unit_test::label;

namespace {

/// The batch's points as elements of another type, whose spare coordinate is NaN.
template <class Element, std::size_t D>
std::vector<Element> points_as(const ball_batch<float, D>& batch) {
    std::vector<Element> points(batch.coordinates.size() / D);
    for (std::size_t i = 0; i < points.size(); ++i) {
        std::array<float, sizeof(Element) / sizeof(float)> row{};
        row.fill(std::numeric_limits<float>::quiet_NaN());
        std::copy_n(&batch.coordinates[i * D], D, row.begin());
        std::memcpy(static_cast<void*>(&points[i]), row.data(), sizeof(row));
    }
    return points;
}

template <class Element, std::size_t D>
void check_points_as() {
    ball_batch<float, D> batch;
    const std::vector<Element> points = points_as<Element>(batch.add("uniform", 3, 20));
    std::vector<kiln::ball<float, D>> on_host;
    kiln::miniball<D>(points.begin(), points.end(), 3, std::back_inserter(on_host));
    batch.check(on_host);

    const guarded<Element> input(points);
    const guarded<kiln::ball<float, D>> balls(on_host = std::vector<kiln::ball<float, D>>(20));
    kiln::miniball<D>(input.begin(), input.end(), 3, balls.begin(), queue());
    batch.check(balls.to_host());
}

}  // namespace

BOOST_AUTO_TEST_SUITE(miniball)

BOOST_AUTO_TEST_CASE(one_ball_for_all, *label("any_kernel")) {
    for (const std::size_t points : {0U, 5U, 100000U}) {
        ball_batch<float, 3> batch;
        const guarded<float> input(batch.add("sphere near 100", points).coordinates);
        batch.check({kiln::miniball<3>(input.begin(), input.end(), queue())});
        batch.check({kiln::miniball<3>(batch.coordinates.begin(), batch.coordinates.end())});
    }
}

BOOST_AUTO_TEST_CASE(more_groups_than_a_row_of_the_grid_holds, *label("any_kernel")) {
    constexpr std::size_t count = 8 * 65535 + 3;
    std::vector<float> coordinates(3 * count);
    std::iota(coordinates.begin(), coordinates.end(), 0.F);
    const guarded<float> input(coordinates);
    const guarded<kiln::ball<float, 3>> balls{std::vector<kiln::ball<float, 3>>(count)};
    kiln::miniball<3>(input.begin(), input.end(), 1, balls.begin(), queue());
    std::vector<float> centers;
    for (const auto& each : balls.to_host()) centers.insert(centers.end(), each.center.begin(), each.center.end());
    BOOST_TEST(centers == coordinates);
}

BOOST_AUTO_TEST_CASE(points_as_vectors_and_arrays, *label("any_kernel")) {
    check_points_as<compute::float2_, 2>();
    check_points_as<std::array<float, 3>, 3>();
    check_points_as<cl_float3, 3>();
    check_points_as<compute::float4_, 3>();
}

BOOST_AUTO_TEST_CASE(triangles_through_an_index_buffer, *label("any_kernel")) {
    const std::vector<compute::float4_> vertices{{0, 0, 0, 1}, {6, 8, 0, 1}, {3, 3, 0, 1}, {0, 0, 2, 1}};
    const std::vector<std::uint16_t> corners{0, 1, 2, 3, 0, 3};
    ball_batch<float, 3> triangles;
    triangles.add({0, 0, 0, 6, 8, 0, 3, 3, 0}).add({0, 0, 2, 0, 0, 0, 0, 0, 2});

    std::vector<kiln::certified_ball<float, 3>> balls(2);
    const guarded<kiln::certified_ball<float, 3>> device_balls(balls);
    const auto on_host = boost::make_permutation_iterator(vertices.begin(), corners.begin());
    kiln::miniball<3>(on_host, on_host + 6, 3, balls.data());
    triangles.check(balls);

    const guarded<compute::float4_> device_vertices(vertices);
    const guarded<std::uint16_t> device_corners(corners);
    const auto on_device = kiln::make_permutation_iterator(device_vertices.begin(), device_corners.begin());
    kiln::miniball<3>(on_device, on_device + 6, 3, device_balls.begin(), queue());
    triangles.check(device_balls.to_host());
}

BOOST_AUTO_TEST_CASE(host_ranges_through_a_device, *label("any_kernel")) {
    ball_batch<float, 3> batch;
    batch.add(point_families()[0], 8, 300);
    const scoped_variable limited("KILN_MEMORY_LIMIT", "16000");
    const private_context own;
    state_of(own.queue).profile.shares_host_memory = false;

    std::vector<kiln::ball<float, 3>> balls;
    kiln::miniball<3>(batch.coordinates.begin(), batch.coordinates.end(), 8, std::back_inserter(balls),
                      kiln::on_device(own.queue));
    batch.check(balls);

    batch.offsets[200] = -1;
    batch.offsets[250] = batch.offsets[248] + 1;
    batch.offsets.insert(batch.offsets.end(), 70, batch.point_count() + 1);
    batch.check(batch.on_host(kiln::on_device(own.queue)));

    // Device ranges need no scratch.
    const scoped_variable none("KILN_MEMORY_LIMIT", "1");
    batch.add(point_families()[0], 4000);
    batch.check(batch.by_offsets(private_context().queue));
}

BOOST_AUTO_TEST_CASE(host_sets_that_exceed_the_device, *label("any_kernel")) {
    const scoped_variable limited("KILN_MEMORY_LIMIT", "16000");
    const private_context own;
    state_of(own.queue).profile.shares_host_memory = false;
    const auto where = kiln::on_device(own.queue);

    ball_batch<float, 3> batch;
    for (const auto& family : point_families()) batch.add(family, 8, 3).add(family, 4097);
    batch.coordinates[batch.coordinates.size() - 5] = std::numeric_limits<float>::quiet_NaN();
    batch.check(batch.on_host(where));

    ball_batch<float, 3> single;
    const auto& all = single.add(point_families()[0], 6001).coordinates;
    single.check({kiln::miniball<3>(all.begin(), all.end(), where)});
    BOOST_TEST(kiln::miniball<3>(all.begin(), all.end(), own.queue).radius ==
               kiln::miniball<3>(all.begin(), all.end(), kiln::on_host).radius);

    // Two balls far apart decide the result, and an empty one lies farther out still.
    std::vector<kiln::ball<float, 3>> balls(3000, {{1, 1, 1}, 1});
    balls[700] = {{-8, 0, 0}, 2};
    balls[1500] = {{99, 0, 0}, -1};
    balls[2999] = {{7, 0, 0}, 3};
    const kiln::ball<float, 3> around = kiln::miniball<3>(balls.begin(), balls.end(), where);
    BOOST_TEST((around.radius >= 10 && around.radius < 10.0001F));
    BOOST_TEST(std::hypot(around.center[0], around.center[1], around.center[2]) < 0.0001F);
}

BOOST_AUTO_TEST_CASE(bad_host_ranges, *label("any_kernel")) {
    const std::vector<float> line{1, 2, 3};
    const std::vector<int> offsets{0, 3};
    std::vector<kiln::ball<float, 1>> balls(3);
    BOOST_CHECK_THROW(kiln::miniball<2>(line.begin(), line.end()), kiln::invalid_argument);
    BOOST_CHECK_THROW(kiln::miniball<1>(line.rbegin(), line.rend(), kiln::on_device), kiln::unsupported);
    BOOST_CHECK_THROW(kiln::miniball<1>(line.end(), line.begin()), kiln::invalid_argument);
    BOOST_CHECK_THROW(kiln::miniball<1>(line.begin(), line.end(), 0, balls.begin()), kiln::invalid_argument);
    BOOST_CHECK_THROW(kiln::miniball<1>(line.begin(), line.end(), 2, balls.begin()), kiln::invalid_argument);
    BOOST_CHECK_THROW(kiln::miniball<1>(line.begin(), line.end(), offsets.end(), offsets.begin(), balls.begin()),
                      kiln::invalid_argument);
    BOOST_CHECK(kiln::miniball<1>(line.begin(), line.end(), offsets.end(), offsets.end(), balls.begin()) ==
                balls.begin());
}

BOOST_AUTO_TEST_SUITE_END()
