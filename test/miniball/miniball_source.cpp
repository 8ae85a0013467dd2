// Miniball inside a kernel of the user's own.
#include <kiln/launch.hpp>
#include <kiln/miniball_source.hpp>
#include <kiln/vector.hpp>

#include "support/ball_batch.hpp"

#include <boost/test/unit_test.hpp>

#include <cstdint>
#include <limits>
#include <string>

using namespace support;
using boost::unit_test::label;
using kiln::ball_status;

namespace {

/// Solves each set in a kernel of the test's own, whose names are some that the solver has too.
std::vector<kiln::certified_ball<float, 2>> in_own_kernel(const ball_batch<float, 2>& batch,
                                                          const std::string& solver) {
    const std::string text = "#define DIMENSION nonsense\n#define EPSILON nonsense\ntypedef int point, real;\n" +
                             solver +
                             R"(
        kernel void solve(global const float* all, global const long* offsets, global circle_result* circles) {
            const size_t i = get_global_id(0);
            const point count = offsets[i + 1] - offsets[i];
            float own[2 * 16];
            for (real k = 0; k < 2 * count; ++k) own[k] = all[2 * offsets[i] + k];
            circle_result found = circle(own, count);
            for (uint k = 0; k < found.support_count; ++k) found.support[k] += offsets[i];
            circles[i] = found;
        })";
    compute::kernel solve = compute::program::build_with_source(text, queue().get_context()).create_kernel("solve");
    const kiln::vector<float> coordinates(batch.coordinates, queue());
    const kiln::vector<std::int64_t> offsets(batch.offsets, queue());
    const kiln::vector<kiln::certified_ball<float, 2>> circles(batch.size(), queue());
    solve.set_args(coordinates.get_buffer(), offsets.get_buffer(), circles.get_buffer());
    queue().enqueue_1d_range_kernel(solve, 0, batch.size(), 1);
    return circles.to_host();
}

}  // namespace

BOOST_AUTO_TEST_SUITE(miniball)

BOOST_AUTO_TEST_CASE(inside_a_kernel_of_ones_own, *label("any_kernel")) {
    ball_batch<float, 2> batch;
    for (const std::string& family : point_families()) batch.add(family, 0).add(family, 2).add(family, 16, 4);
    batch.add({0, 0, 1, std::numeric_limits<float>::quiet_NaN()});
    batch.check(in_own_kernel(batch, kiln::miniball_source<float, 2>("circle", queue())));
}

BOOST_AUTO_TEST_CASE(a_ball_still_encloses_when_the_pivots_run_out, *label("any_kernel")) {
    std::string solver = kiln::miniball_source<float, 2>("circle", queue());
    const std::string cap = "MAX_PIVOTS " + std::to_string(kiln::detail::max_pivots(2));
    solver.replace(solver.find(cap), cap.size(), "MAX_PIVOTS 0");
    const std::vector<float> triangle{5, 0, -4, 3, -3, -4};
    const auto circle = in_own_kernel(ball_batch<float, 2>().add(triangle), solver).at(0);
    BOOST_CHECK(circle.status == ball_status::not_converged);
    BOOST_TEST(circle.lower_bound < 5);
    for (std::size_t i = 0; i < 6; i += 2)
        BOOST_TEST(distance({triangle[i], triangle[i + 1]}, {circle.center[0], circle.center[1]}) <= circle.radius);
}

BOOST_AUTO_TEST_CASE(two_functions_among_the_helpers_of_a_launch, *label("any_kernel")) {
    const guarded<float> radii(std::vector<float>(3));
    const std::string helpers =
        kiln::miniball_source<float, 1>("interval", queue()) + kiln::miniball_source<float, 2>("circle", queue());
    kiln::launch({"const float ends[] = {0, 0, 6 * i, 8 * i};\n"
                  "const circle_result c = circle(ends, 2);\n"
                  "if (c.status == KILN_BALL_CONVERGED) store(radii, i, round(c.radius + interval(ends, 4).radius));",
                  helpers},
                 3, {{"radii", radii.begin(), radii.end()}}, queue());
    BOOST_TEST(radii.holds({0, 9, 18}));
    BOOST_CHECK_THROW((kiln::miniball_source<float, 2>("two words", queue())), kiln::invalid_argument);

    const private_context single;
    state_of(single.queue).profile.has_fp64 = false;
    BOOST_CHECK_THROW((kiln::miniball_source<double, 2>("circle", single.queue)), kiln::unsupported);
}

BOOST_AUTO_TEST_SUITE_END()
