// The snippets of the manual that no example has. test/programs/manual.cmake checks that they stand here word for word.
#include <kiln/kiln.hpp>

#include "support/device.hpp"

#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <cstdint>
#include <vector>

struct SlotId {
    std::uint32_t number;
};

// clang-format off
struct Track { std::uint8_t alive; std::int32_t type; double energy; };
KILN_STRUCT(Track, alive, type, energy)
KILN_STRONG_TYPE(SlotId, std::uint32_t)   // its bytes are one uint32; it needs no operators or public members
// clang-format on

namespace {

struct with_queue {
    boost::compute::command_queue& queue = support::queue();
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(manual, with_queue)

BOOST_AUTO_TEST_CASE(a_lambda) {
    if (!support::target_of(queue).device.has_fp64) return;
    const kiln::vector<Track> tracks({{0, 2, 1.5}, {1, 7, 0.3}}, queue);
    // clang-format off
    kiln::sort(tracks.begin(), tracks.end(), [](auto a, auto b) { return a.energy < b.energy; }, queue);
    // clang-format on
    BOOST_TEST(tracks.to_host()[0].type == 7);
}

BOOST_AUTO_TEST_CASE(moving_over) {
    boost::compute::vector<int> v(std::vector{2, 3, 1}, queue);
    const boost::compute::greater<int> compare;
    boost::compute::sort(v.begin(), v.end(), compare, queue);
    kiln::sort(v.begin(), v.end(), compare, queue);
    BOOST_TEST(kiln::is_sorted(v.begin(), v.end(), compare, queue));
}

BOOST_AUTO_TEST_CASE(places) {
    std::vector<float> v{3, 1, 2};
    kiln::sort(v.begin(), v.end());         // Kiln picks the place
    kiln::sort(v.begin(), v.end(), queue);  // and this is the device, if it picks one
    kiln::sort(v.begin(), v.end(), kiln::on_host);
    kiln::sort(v.begin(), v.end(), kiln::on_device(queue));  // or kiln::on_device, for the default queue
    BOOST_TEST(std::is_sorted(v.begin(), v.end()));
}

BOOST_AUTO_TEST_CASE(balls_of_triangles) {
    const kiln::vector<std::array<float, 3>> vertices({{0, 0, 0}, {9, 9, 9}, {6, 0, 0}, {0, 8, 0}}, queue);
    const kiln::vector<int> indices({3, 0, 2}, queue);
    const kiln::vector<kiln::ball<float, 3>> balls(1, queue);
    const auto corners = kiln::make_permutation_iterator(vertices.begin(), indices.begin());
    kiln::miniball<3>(corners, corners + (indices.end() - indices.begin()), 3, balls.begin(), queue);
    BOOST_TEST(balls.to_host()[0].radius == 5.F, boost::test_tools::tolerance(1e-5F));
}

BOOST_AUTO_TEST_CASE(balls_in_a_kernel) {
    const kiln::vector<float> radii(3, queue);
    kiln::launch({"const float corners[] = {0, 0, 0,  6 * i, 0, 0,  0, 8 * i, 0};\n"
                  "const enclose_result ball = enclose(corners, 3);\n"
                  "store(radii, i, ball.radius);",
                  kiln::miniball_source<float, 3>("enclose", queue)},
                 radii.size(), {{"radii", radii.begin(), radii.end()}}, queue);
    BOOST_TEST(radii.to_host()[2] == 10.F, boost::test_tools::tolerance(1e-5F));
}

BOOST_AUTO_TEST_SUITE_END()
