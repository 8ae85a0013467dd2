// The balls that each kernel finds.
//
// Every program costs a CPU device seconds to build, so the cases share them where they can. Those labelled
// "any_kernel" test what lies outside the kernels that differ between devices, and are not run again on the portable
// ones.
#include <kiln/algorithm/miniball.hpp>

#include "support/ball_batch.hpp"

#include <boost/test/unit_test.hpp>

#include <array>
#include <cmath>
#include <cstdint>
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
        auto& tuned = state_of(made->queue).tuning.get<miniball_tuning>();
        tuned.register_bytes = 72;
        tuned.largest_partition = 2;
        tuned.most_points_per_item = 12;
        tuned.group_size = is_emulated() ? 8 : 32;
        tuned.large_group_size = std::min<std::size_t>(tuned.large_group_size, is_emulated() ? 2 : 64);
        tuned.most_large_points = most_large_points;
        tuned.least_chunks = is_emulated() ? 4 : 8;
        tuned.cpu_lane_bytes = std::size_t{24} * 96;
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
    static std::size_t& least_rounds() { return state_of(shrunk_queue()).tuning.get<miniball_tuning>().least_rounds; }
    std::size_t kept_;
};

template <class T>
bool device_has() {
    const bool has_type = sizeof(T) == 4 || target_of(queue()).device.has_fp64;
    BOOST_WARN_MESSAGE(has_type, "The device's half of this case is skipped, since it lacks double");
    return has_type;
}

/// Checks the batch on the host and, by every kernel that its sizes call for, on the device.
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

using reals = std::tuple<float, double>;

}  // namespace

BOOST_AUTO_TEST_SUITE(miniball)

BOOST_AUTO_TEST_CASE(batches_around_every_group, *label("tiles")) {
    const kiln::detail::target target = target_of(queue());
    for (const std::size_t sets : sizes_around({8, target.group_size(target.tuning.get<miniball_tuning>().group_size)}))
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
}

auto is_gpu(boost::unit_test::test_unit_id /*test*/) {
    return holds_or_skips(!state_of(queue()).profile.is_cpu, "on a CPU these are more of the same, and slow to build");
}

BOOST_AUTO_TEST_CASE(equal_sets_in_every_partition, *boost::unit_test::precondition(is_gpu)) {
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
