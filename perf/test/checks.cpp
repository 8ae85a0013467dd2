// The harness must pass a right contender, and catch each way of being wrong. These contenders need no device.
#include "harness/host_workspace.hpp"
#include "harness/measure.hpp"
#include "problems/problems.hpp"
#include "problems/reference_ball.hpp"
#include "problems/segments.hpp"

#include <kiln/ball.hpp>

#include <boost/core/lightweight_test.hpp>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <limits>
#include <map>
#include <numeric>
#include <set>

namespace perf {
namespace {

using key = std::uint32_t;
using ball = kiln::ball<float, ball_dimension>;
using action = std::function<void(host_workspace&)>;

constexpr std::size_t trials = 3;
constexpr workload keys{element_type::uint32, 1000, 3};
constexpr workload pairs_of_points{element_type::float32, 100, 3, 2};

outcome measure(problem task, const action& call) {
    const auto prepare = [&call](const problem& given, cl_command_queue queue) {
        const auto data = std::make_shared<host_workspace>(given, queue);
        return prepared_call{data, [data, &call] { call(*data); }};
    };
    return bench(std::move(task), nullptr).measure({"", "", prepare}, trials);
}

void expect_right(const problem& task, const action& solve) {
    const outcome measured = measure(task, solve);
    BOOST_TEST_EQ(measured.reason, "");
    BOOST_TEST_EQ(measured.milliseconds.size(), trials);
}

void expect_caught(const problem& task, const action& solve, const std::string& complaint, const action& spoil) {
    const outcome measured = measure(task, [&](host_workspace& data) {
        solve(data);
        spoil(data);
    });
    BOOST_TEST(measured.verdict == status::wrong);
    BOOST_TEST(measured.milliseconds.empty());
    if (!BOOST_TEST(measured.reason.find(complaint) != std::string::npos)) {
        std::cerr << "expected '" << complaint << "', but got '" << measured.reason << "'\n";
    }
}

void reverse_keys(host_workspace& data) { std::reverse(data.begin<key>(0), data.end<key>(0)); }

void number_keys(host_workspace& data) { std::iota(data.begin<key>(0), data.end<key>(0), key{}); }

void sort_keys(host_workspace& data) { std::sort(data.begin<key>(0), data.end<key>(0)); }

void sort_pairs(host_workspace& data) {
    std::multimap<key, sort_value> sorted;  // It keeps equal keys in the order of insertion.
    for (std::size_t i = 0; i < keys.size; ++i) sorted.emplace(data.begin<key>(0)[i], data.begin<sort_value>(1)[i]);
    std::transform(sorted.begin(), sorted.end(), data.begin<key>(0), [](auto pair) { return pair.first; });
    std::transform(sorted.begin(), sorted.end(), data.begin<sort_value>(1), [](auto pair) { return pair.second; });
}

void enclose_pairs(host_workspace& data) {
    const float* ends = data.begin<float>(0);
    for (ball* each = data.begin<ball>(1); each != data.end<ball>(1); ++each, ends += 2 * ball_dimension) {
        *each = {{(ends[0] + ends[3]) / 2, (ends[1] + ends[4]) / 2, (ends[2] + ends[5]) / 2},
                 std::hypot(ends[0] - ends[3], ends[1] - ends[4], ends[2] - ends[5]) / 2};
    }
}

void test_elementwise() {
    const problem task = reverse_problem(keys);
    expect_right(task, reverse_keys);  // This passes only if the data is restored before every run.
    expect_caught(task, reverse_keys, "elements are wrong", reverse_keys);
    expect_caught(task, reverse_keys, "before the range", [](host_workspace& data) { ++data.begin<key>(0)[-1]; });
    expect_caught(task, reverse_keys, "past the range", [](host_workspace& data) { ++*data.end<key>(0); });

    const problem shared_among_threads = sequence_problem({element_type::uint32, 200001});
    expect_right(shared_among_threads, number_keys);
    expect_caught(shared_among_threads, number_keys, "1 of 200001",
                  [](host_workspace& data) { ++data.end<key>(0)[-1]; });
    expect_caught(copy_problem(keys), reverse_keys, "elements are wrong", reverse_keys);
}

void test_sort() {
    const problem task = sort_problem(keys);
    expect_right(task, sort_keys);
    expect_caught(task, sort_keys, "out of order",
                  [](host_workspace& data) { std::iter_swap(data.begin<key>(0), data.begin<key>(0) + 1); });
    expect_caught(task, sort_keys, "lost", [](host_workspace& data) { data.begin<key>(0)[1] = *data.begin<key>(0); });
}

void test_sort_by_key() {
    const problem task = sort_by_key_problem(keys);
    expect_right(task, sort_pairs);
    expect_caught(task, sort_keys, "lost", sort_keys);  // The values stayed behind.
    expect_caught(task, sort_pairs, "equal key", [](host_workspace& data) {
        const auto tie = std::adjacent_find(data.begin<key>(0), data.end<key>(0)) - data.begin<key>(0);
        std::iter_swap(data.begin<sort_value>(1) + tie, data.begin<sort_value>(1) + tie + 1);
    });
}

void test_segmented_sort() {
    workload tens = keys;
    tens.segment_length = 10;
    const auto sort_tens = [](host_workspace& data) {
        for (key* first = data.begin<key>(0); first != data.end<key>(0); first += 10) std::sort(first, first + 10);
    };
    const problem task = segmented_sort_problem(tens);
    expect_right(task, sort_tens);
    expect_caught(task, sort_tens, "lost", sort_keys);  // Keys left their segments.
    expect_caught(task, sort_tens, "out of order",
                  [](host_workspace& data) { std::iter_swap(data.end<key>(0) - 1, data.end<key>(0) - 2); });
    expect_caught(task, sort_tens, "offsets", [](host_workspace& data) { ++*data.begin<segment_offset>(1); });
    expect_caught(segmented_sort_by_key_problem(tens), sort_tens, "lost", sort_tens);

    tens.size = 25;
    BOOST_TEST(segment_offsets(tens) == (std::vector<segment_offset>{0, 10, 20, 25}));
}

void test_skewed_segments() {
    std::vector<segment_offset> lengths = segment_offsets({element_type::uint32, 1 << 22});
    BOOST_TEST_EQ(lengths.back(), 1 << 22);
    std::adjacent_difference(lengths.begin(), lengths.end(), lengths.begin());
    BOOST_TEST_EQ(std::lround(100.0 * static_cast<double>(std::count(lengths.begin(), lengths.end(), 0)) /
                              static_cast<double>(lengths.size())),
                  25);
    const segment_offset longest = *std::max_element(lengths.begin(), lengths.end());
    BOOST_TEST(longest > 1 << 15 && longest <= 1 << 17);
}

template <class T>
void test_distributions() {
    constexpr std::size_t count = 10000;
    const auto make = [&](distribution kind) {
        std::vector<T> made(count);
        for (std::size_t i = 0; i < count; ++i) made[i] = distributed_key<T>(kind, i, count);
        return made;
    };
    const auto distinct = [](const std::vector<T>& all) { return std::set<T>(all.begin(), all.end()).size(); };
    const auto occur = [&](const std::vector<T>& all, T value, double chance) {
        const double expected = chance * count;
        return std::abs(static_cast<double>(std::count(all.begin(), all.end(), value)) - expected) <
               4 * std::sqrt(expected);
    };

    const std::vector<T> sorted = make(distribution::sorted);
    BOOST_TEST(std::is_sorted(sorted.begin(), sorted.end()) && distinct(sorted) > count * 9 / 10);
    BOOST_TEST(make(distribution::reversed) == std::vector<T>(sorted.rbegin(), sorted.rend()));
    BOOST_TEST_EQ(distinct(make(distribution::equal)), 1U);
    BOOST_TEST_EQ(distinct(make(distribution::distinct16)), 16U);
    if (std::is_integral_v<T>)
        BOOST_TEST(occur(make(distribution::low_entropy), 0, std::pow(15.0 / 16, 8 * sizeof(T))));

    constexpr double harmonic_number = 9.7876;
    const std::vector<T> ranks = make(distribution::zipf);
    for (const int rank : {1, 2, 10}) BOOST_TEST(occur(ranks, static_cast<T>(rank), 1 / (rank * harmonic_number)));

    // These are as hard as they are meant to be.
    const auto commonest = [](const std::vector<T>& all) {
        std::map<T, std::size_t> counts;
        std::size_t most = 0;
        for (const T each : all) most = std::max(most, ++counts[each]);
        return most;
    };
    BOOST_TEST(commonest(make(distribution::heavy)) > count / 11 &&
               distinct(make(distribution::heavy)) > count * 2 / 5);
    BOOST_TEST(commonest(make(distribution::zipf_hashes)) > count / 11);
    std::vector<T> near = make(distribution::outlier);
    std::sort(near.begin(), near.end());
    BOOST_TEST(near[count - 2] - near[0] < 1 << 20 && near[count - 1] - near[0] > 1 << 22);

    // Surfaces pass through few of the 4096 cells of a coarse grid.
    std::vector<T> cells = make(distribution::morton);
    BOOST_TEST(!std::is_sorted(cells.begin(), cells.end()));
    for (T& code : cells)
        code = static_cast<T>(static_cast<std::uint64_t>(code) >> (std::numeric_limits<T>::digits / 3 * 3 - 12));
    BOOST_TEST(distinct(cells) > 200 && distinct(cells) < 1200);
}

void test_miniball() {
    const auto scale_radius = [](float factor) {
        return [factor](host_workspace& data) { data.end<ball>(1)[-1].radius *= factor; };
    };
    const problem task = miniball_problem(pairs_of_points);
    expect_right(task, enclose_pairs);
    expect_caught(task, enclose_pairs, "outside", scale_radius(0.9999F));
    expect_caught(task, enclose_pairs, "too large", scale_radius(1.001F));
    expect_caught(task, enclose_pairs, "outside", scale_radius(std::numeric_limits<float>::quiet_NaN()));
    expect_caught(task, enclose_pairs, "outside",
                  [](host_workspace& data) { data.begin<ball>(1)->center[0] += 0.01F; });
    expect_caught(task, enclose_pairs, "coordinates", [](host_workspace& data) { *data.begin<float>(0) = 2; });
}

void test_reference_ball() {
    const auto has_radius = [](double radius, const std::vector<point>& points) {
        return std::abs(smallest_radius(points) - radius) < 1e-12;
    };
    BOOST_TEST(has_radius(0, {{1, 2, 3}}));
    BOOST_TEST(has_radius(5, {{0, 1, 0}, {-5, 0, 0}, {5, 0, 0}}));
    BOOST_TEST(has_radius(5, {{0, 5, 0}, {-4, -3, 0}, {4, -3, 0}}));
    BOOST_TEST(has_radius(std::sqrt(3.0), {{0, 0, 0}, {1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}}));
}

void test_procedure() {
    std::size_t runs = 0;
    expect_caught(sort_problem(keys), sort_keys, "out of order", [&runs](host_workspace& data) {
        if (++runs >= warm_up_runs + trials) reverse_keys(data);  // It goes wrong only after the warm-up.
    });

    const outcome thrown = measure(sort_problem(keys), [](host_workspace& /*data*/) { throw std::range_error("no"); });
    BOOST_TEST(thrown.verdict == status::failed);
    BOOST_TEST_EQ(thrown.reason, "no");

    BOOST_TEST_EQ(median({9, 1, 2}), 2);
    BOOST_TEST_EQ(median({9, 1, 2, 4}), 3);
}

}  // namespace
}  // namespace perf

int main() {
    try {
        perf::test_elementwise();
        perf::test_sort();
        perf::test_sort_by_key();
        perf::test_segmented_sort();
        perf::test_skewed_segments();
        perf::test_distributions<std::int32_t>();
        perf::test_distributions<std::uint64_t>();
        perf::test_distributions<float>();
        perf::test_miniball();
        perf::test_reference_ball();
        perf::test_procedure();
    } catch (const std::exception& error) {
        BOOST_ERROR(error.what());
    }
    return boost::report_errors();
}
