// Every program costs a CPU device seconds to build, so the cases share them where they can. Those labelled
// "any_kernel" test what lies outside the kernels that differ between devices, and are not run again on the portable
// ones.
#include <kiln/algorithm/miniball.hpp>
#include <kiln/iterator.hpp>
#include <kiln/launch.hpp>
#include <kiln/miniball_source.hpp>
#include <kiln/vector.hpp>

#include "support/ball_batch.hpp"

#include <boost/iterator/permutation_iterator.hpp>
#include <boost/test/unit_test.hpp>

#include <array>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <limits>
#include <tuple>

using namespace support;
using boost::unit_test::label;
using kiln::ball_status;

namespace {

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();
constexpr float infinity = std::numeric_limits<float>::infinity();

/// On this queue a set of a few dozen points is large, and one of over 200 is huge.
constexpr std::size_t most_large_points = 200;

const compute::command_queue& shrunk_queue() {
    static const auto* const context = [] {
        auto* const made = new private_context;
        kiln::detail::tuning& tuned = state_of(made->queue).tuned;
        tuned.miniball_register_bytes = 72;
        tuned.miniball_largest_crew = 2;
        tuned.miniball_most_points_per_item = 12;
        tuned.miniball_group_size = is_emulated() ? 8 : 32;
        tuned.miniball_large_group_size =
            std::min<std::size_t>(tuned.miniball_large_group_size, is_emulated() ? 2 : 64);
        tuned.miniball_most_large_points = most_large_points;
        tuned.miniball_least_chunks = is_emulated() ? 4 : 8;
        tuned.cpu_miniball_lane_bytes = std::size_t{24} * 96;
        return made;
    }();
    return context->queue;
}

/// Sets a constant of the shrunk queue that no program depends on, until the end of the scope.
class scoped_rounds {
public:
    explicit scoped_rounds(std::size_t rounds) : kept_(std::exchange(least_rounds(), rounds)) {}
    ~scoped_rounds() { least_rounds() = kept_; }
    scoped_rounds(const scoped_rounds&) = delete;
    scoped_rounds& operator=(const scoped_rounds&) = delete;

private:
    static std::size_t& least_rounds() { return state_of(shrunk_queue()).tuned.miniball_least_rounds; }
    std::size_t kept_;
};

template <class T>
bool device_has() {
    return sizeof(T) == 4 || target_of(queue()).device.has_fp64;
}

/// Checks the batch on the host and, by every strategy that its sizes call for, on the device.
template <class T, std::size_t D>
void check_everywhere(const ball_batch<T, D>& batch) {
    batch.check(batch.on_host());
    if (device_has<T>()) batch.check(batch.by_offsets(shrunk_queue()));
}

/// The ball of one set on the host and on the device. Points in the plane get a third coordinate of 0.
template <class T>
std::vector<kiln::certified_ball<T, 3>> balls_of(const std::vector<std::array<T, 3>>& points) {
    ball_batch<T, 3> batch;
    std::vector<T> flat;
    for (const auto& point : points) flat.insert(flat.end(), point.begin(), point.end());
    batch.add(flat).add("uniform", 20);  // with a mean size that needs no program of its own
    std::vector<kiln::certified_ball<T, 3>> balls{batch.on_host()[0]};
    if (device_has<T>()) balls.push_back(batch.by_offsets(shrunk_queue())[0]);
    return balls;
}

template <class T>
void check_known(const std::vector<std::array<T, 3>>& points, long double radius, long double tolerance,
                 const exact_point& center = {}) {
    const bool flushes = sizeof(T) == 4 && !target_of(queue()).device.has_float_denormals;
    const long double underflow = flushes ? 16 * std::numeric_limits<T>::min() : 0;  // as the contract has it
    for (const auto& ball : balls_of(points)) {
        BOOST_CHECK(ball.status == ball_status::converged);
        BOOST_TEST(std::abs(ball.radius - radius) <= tolerance * radius + underflow);
        if (!center.empty())
            BOOST_TEST(distance({ball.center.begin(), ball.center.end()}, center) <= tolerance * radius);
    }
}

template <class T, std::size_t D>
void check_equal_sets(const char* family, std::size_t points, std::size_t sets) {
    ball_batch<T, D> batch;
    batch.add(family, points, sets);
    batch.check(batch.in_sets_of(points));
}

/// The batch's points as elements of another type, whose spare coordinate is NaN.
template <class Element, std::size_t D>
std::vector<Element> points_as(const ball_batch<float, D>& batch) {
    std::vector<Element> points(batch.coordinates.size() / D);
    for (std::size_t i = 0; i < points.size(); ++i) {
        std::array<float, sizeof(Element) / sizeof(float)> row{};
        row.fill(not_a_number);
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

using reals = std::tuple<float, double>;

}  // namespace

BOOST_AUTO_TEST_SUITE(miniball)

BOOST_AUTO_TEST_CASE(batches_around_every_group, *label("tiles")) {
    const kiln::detail::target goal = target_of(queue());
    for (const std::size_t sets : sizes_around({8, goal.group_size(goal.tuned.miniball_group_size)}))
        check_equal_sets<float, 3>("uniform", 6, sets);
}

BOOST_AUTO_TEST_CASE(sets_around_every_threshold, *label("tiles")) {
    ball_batch<float, 3> batch;
    for (const std::size_t points : sizes_around({12, 24, most_large_points})) batch.add("uniform", points);
    check_everywhere(batch);
}

BOOST_AUTO_TEST_CASE(bad_sets_harm_no_neighbour, *label("tiles")) {
    ball_batch<float, 3> batch;
    for (const std::size_t points : {std::size_t{2}, std::size_t{30}, most_large_points + 1}) {
        for (const float bad : {not_a_number, -infinity}) {
            if (is_emulated() && points > 2 && std::isinf(bad)) continue;
            batch.add("uniform", points).coordinates.back() = bad;
            batch.add("uniform", 3).add("uniform", points);
            batch.coordinates[batch.coordinates.size() - 3 * points] = -bad;
        }
    }
    const std::int64_t end = batch.point_count();
    batch.offsets.insert(batch.offsets.end(), {end, 2, 5, end + 1, -1, 2, std::int64_t{1} << 32, 5});
    check_everywhere(batch);
}

BOOST_AUTO_TEST_CASE(huge_sets_that_overlap_or_run_out_of_rounds) {
    ball_batch<float, 3> batch;
    batch.add("noisy sphere", 1000);
    for (int i = 0; i < 12; ++i) batch.offsets.insert(batch.offsets.end(), {i, 1000});
    check_everywhere(batch);
    const scoped_rounds too_few(1);
    batch.check(batch.by_offsets(shrunk_queue()));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(hard_families, T, reals) {
    for (const std::string& family : point_families()) {
        BOOST_TEST_INFO_SCOPE(family);
        ball_batch<T, 3> batch;
        for (std::size_t points = 0; points <= 30; ++points) batch.add(family, points, 2);
        check_everywhere(batch.add(family, 150).add(family, 1000));
    }
}

BOOST_AUTO_TEST_CASE(known_answers) {
    check_known<double>({{0, 0}, {0.5, 0.01}, {1, 0}}, 0.5L, 1e-14L, {0.5L, 0, 0});
    check_known<double>({{0.1, 0.1}, {0.2, 0.2}}, std::sqrt(0.005L), 1e-14L);
    check_known<double>({{639, 635}, {740, 569}, {740, 569}, {349, 88}}, 311.233134434L, 1e-11L);
    check_known<double>({{5, 0}, {3, 4}, {-4, 3}, {0, -5}}, 5, 4e-15L, {0, 0, 0});
    check_known<double>({{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}, {0, -2, 0}}, 1.5L, 5e-15L, {0, -0.5L, 0});
    check_known<float>({{7, 8, 9}}, 0, 0, {7, 8, 9});
    check_known<float>({{-3e38F}, {3e38F}}, 3e38L, 2e-6L, {0, 0, 0});
}

// With a single sweep of Gram-Schmidt, these pivot until the cap.
BOOST_AUTO_TEST_CASE(close_points_on_a_sphere) {
    check_everywhere(
        ball_batch<float, 3>()
            .add<double>({-0.077981323003768921, -0.98214679956436157, -0.17119666934013367,  -0.65131306648254395,
                          0.20989786088466644,   0.72919899225234985,  -0.65071702003479004,  0.22487445175647736,
                          0.72525662183761597,   -0.64142930507659912, 0.21757523715496063,   0.73568928241729736,
                          0.50320005416870117,   0.80429214239120483,  -0.31608670949935913,  0.50292164087295532,
                          0.80516922473907471,   -0.31428468227386475, -0.086057871580123901, -0.98291075229644775,
                          -0.16274800896644592})
            .add("uniform", 20));
    check_everywhere(ball_batch<double, 3>()
                         .add({-0.91805306004452236, -0.083876141223899039, 0.38748337103274305, 0.24884259788355981,
                               -0.95478710479606832, -0.16266199352239014, 0.589090368951946, 0.78132679717333853,
                               -0.20615763397718892, 0.58637938746018414, 0.78352444646651909, -0.20554480346219089,
                               0.24826095776190366, -0.95533469570159912, -0.1603188353824119})
                         .add("uniform", 20));
}

BOOST_AUTO_TEST_CASE(a_radius_beyond_the_type_is_infinite) {
    for (const auto& ball : balls_of<float>({{-3e38F, -3e38F}, {3e38F, 3e38F}})) {
        BOOST_TEST(ball.radius == infinity);
        BOOST_CHECK(ball.status == ball_status::not_converged);
    }
}

BOOST_AUTO_TEST_CASE(equal_sets_of_every_kind) {
    check_equal_sets<float, 3>("uniform", 5, 100);
    check_equal_sets<float, 3>("sphere near 100", 128, 50);
    if (target_of(queue()).device.is_cpu) return;  // there these are more of the same, and slow to build
    for (const std::size_t points : {1U, 2U, 4U, 8U, 11U, 16U, 17U, 32U, 33U, 1024U, 1025U, 8193U})
        check_equal_sets<float, 3>("noisy sphere", points, 67);
    check_equal_sets<float, 2>("noisy sphere", 32, 67);
    check_equal_sets<float, 4>("noisy sphere", 100, 67);
    check_equal_sets<float, 16>("noisy sphere", 40000, 2);
}

BOOST_AUTO_TEST_CASE(other_dimensions) {
    check_equal_sets<float, 1>("uniform", 5, 100);
    check_equal_sets<float, 16>("noisy sphere", 30, 9);
    ball_batch<double, 7> batch;
    for (const std::string& family : point_families()) batch.add(family, 40, 2);
    batch.check(batch.on_host());
}

BOOST_AUTO_TEST_CASE(nearly_cocircular_floats_off_the_origin, *label("any_kernel")) {
    ball_batch<float, 2> batch;
    batch.add({98.2938843F, 101.264214F, 98.9628525F, 101.593384F, 100.022705F, 100.770729F, 98.0765839F, 100.321289F,
               100.037735F, 100.621361F});
    const auto balls = batch.by_offsets(queue(), kiln::miniball_variant::per_work_item);
    batch.check(balls);
    BOOST_TEST(balls[0].radius == 1.00000117F, boost::test_tools::tolerance(1e-5F));
}

BOOST_AUTO_TEST_CASE(a_work_item_takes_a_set_of_any_size, *label("any_kernel")) {
    ball_batch<float, 2> batch;
    batch.add("uniform", 3, 50).add("uniform", 40000).add("uniform", 0);
    const private_context own;
    batch.check(batch.by_offsets(own.queue, kiln::miniball_variant::per_work_item));
    BOOST_TEST(state_of(own.queue).scratch.idle_bytes() == 0U);
}

BOOST_AUTO_TEST_CASE(one_ball_for_all, *label("any_kernel")) {
    for (const std::size_t points : {0U, 5U, 100000U}) {
        ball_batch<float, 3> batch;
        const guarded<float> input(batch.add("sphere near 100", points).coordinates);
        batch.check({kiln::miniball<3>(input.begin(), input.end(), queue())});
        batch.check({kiln::miniball<3>(batch.coordinates.begin(), batch.coordinates.end())});
    }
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
    state_of(own.queue).shares_host_memory = false;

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

    // One set that the device has no room for.

    const auto& all = batch.coordinates;
    BOOST_CHECK_THROW(kiln::miniball<3>(all.begin(), all.end(), kiln::on_device(own.queue)), kiln::out_of_memory);
    BOOST_TEST(kiln::miniball<3>(all.begin(), all.end(), own.queue).radius ==
               kiln::miniball<3>(all.begin(), all.end(), kiln::on_host).radius);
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

BOOST_AUTO_TEST_CASE(inside_a_kernel_of_ones_own, *label("any_kernel")) {
    ball_batch<float, 2> batch;
    for (const std::string& family : point_families()) batch.add(family, 0).add(family, 2).add(family, 16, 4);
    batch.add({0, 0, 1, not_a_number});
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
    state_of(single.queue).facts.has_fp64 = false;
    BOOST_CHECK_THROW((kiln::miniball_source<double, 2>("circle", single.queue)), kiln::unsupported);
}

BOOST_AUTO_TEST_SUITE_END()

// Runs only when named: kiln_test --run_test=miniball_sweep
BOOST_AUTO_TEST_SUITE(miniball_sweep, *boost::unit_test::disabled())

using spaces = std::tuple<ball_batch<float, 2>, ball_batch<float, 3>, ball_batch<double, 3>, ball_batch<float, 16>>;
BOOST_AUTO_TEST_CASE_TEMPLATE(families_with_the_real_thresholds, Batch, spaces) {
    const std::size_t copies = sizeof(typename Batch::ball) > 32 ? 2 : 100;
    for (const std::string& family : point_families()) {
        BOOST_TEST_INFO_SCOPE(family);
        Batch batch;
        for (std::size_t points = 1; points <= 40; ++points) batch.add(family, points, copies);
        batch.add(family, 5000).add(family, 50000);
        batch.check(batch.by_offsets());
    }
}

BOOST_AUTO_TEST_SUITE_END()
