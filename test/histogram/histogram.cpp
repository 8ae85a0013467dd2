// The three histograms, against a loop on the host.
#include <kiln/detail/histogram/tuning.hpp>
#include <kiln/kiln.hpp>

#include "support/limited.hpp"

#include <boost/test/unit_test.hpp>

#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

using namespace support;
using boost::unit_test::label;

namespace {

/// A fifth of them belong to no bin, and half of the others to the last.
numbers bin_numbers(std::size_t size, std::size_t bins) {
    numbers made = random_numbers(size);
    for (std::uint32_t& each : made) {
        if (each % 5 != 0) each = static_cast<std::uint32_t>(each % 2 == 0 ? bins - 1 : each / 10 % bins);
    }
    return made;
}

template <class Count = std::uint32_t>
std::vector<Count> counted(const numbers& input, std::size_t bins) {
    std::vector<Count> counts(bins);
    for (const std::uint32_t each : input) {
        if (each < bins) ++counts[each];
    }
    return counts;
}

void check_counts(std::size_t size, std::size_t bins, std::size_t offset) {
    const numbers input = bin_numbers(size, bins);
    const guarded<std::uint32_t> data(input, offset), counts(numbers(bins, 77));
    kiln::histogram(data.begin(), data.end(), counts.begin(), counts.end(), queue());
    BOOST_TEST(counts.holds(counted(input, bins)));
}

template <class T>
numbers even_counts(const std::vector<T>& input, T low, T high, std::size_t bins) {
    const guarded<T> data(input);
    const guarded<std::uint32_t> counts(numbers(bins, 77));
    kiln::histogram_even(data.begin(), data.end(), low, high, counts.begin(), counts.end(), queue());
    return counts.to_host();
}

}  // namespace

BOOST_AUTO_TEST_SUITE(histogram)

BOOST_AUTO_TEST_CASE(counts_at_every_edge, *label("tiles")) {
    for_each_edge([](std::size_t size, std::size_t offset) { check_counts(size, 200, offset); });
}

BOOST_AUTO_TEST_CASE(bins_on_either_side_of_a_table_s_edge, *label("tiles")) {
    const std::size_t table = target_of(queue()).tuning.get<kiln::detail::histogram_tuning>().table_bytes / 4;
    for (const std::size_t bins : {std::size_t{1}, table / 4, table, table + 1, 9 * table})
        BOOST_TEST_CONTEXT(bins << " bins") { check_counts(is_emulated() ? 700 : 200001, bins, 1); }
}

BOOST_AUTO_TEST_CASE(a_negative_number_is_in_no_bin) {
    const guarded<std::int8_t> data({-1, 0, 2, -128, 2});
    const guarded<std::int64_t> counts(std::vector<std::int64_t>(256, 77));
    kiln::histogram(data.begin(), data.end(), counts.begin(), counts.end(), queue());
    BOOST_TEST(counts.holds(counted<std::int64_t>({0, 2, 2}, 256)));
}

BOOST_AUTO_TEST_CASE(a_count_must_fit_its_type) {
    const guarded<std::uint32_t> data(written_over(numbers(300, 1), numbers(44, 0)));
    const guarded<std::uint8_t> counts({7, 7});
    BOOST_CHECK_THROW(kiln::histogram(data.begin(), data.end(), counts.begin(), counts.end(), queue()),
                      kiln::invalid_argument);
    BOOST_TEST(counts.holds({7, 7}));
    kiln::histogram(data.begin(), data.end() - 1, counts.begin(), counts.end(), queue());
    BOOST_TEST(counts.holds({44, 255}));
    kiln::histogram(data.begin(), data.end(), counts.begin(), counts.end(), kiln::on(queue()));
    BOOST_CHECK_THROW(kiln::finish(queue()), kiln::invalid_argument);
}

BOOST_AUTO_TEST_CASE(even_bins_of_integers_are_exact) {
    for (const auto& [low, high] : {std::pair(-5, 6), {-2000000000, 2100000001}, {0, 1 << 30}}) {
        std::vector<std::int32_t> input = random_bits<std::int32_t>(1000);
        input.insert(input.end(), {low - 1, low, low + 3, high - 1, high});
        for (const std::int64_t bins : {1, 7, 256}) {
            numbers exact;
            const std::int64_t width = std::int64_t{high} - low;
            for (const std::int64_t each : input) {
                if (each >= low)
                    exact.push_back(static_cast<std::uint32_t>(std::min(bins, (each - low) * bins / width)));
            }
            const auto size = static_cast<std::size_t>(bins);
            BOOST_TEST(even_counts(input, low, high, size) == counted(exact, size));
        }
    }
    constexpr std::uint64_t most = UINT64_MAX, third = most / 3;
    const std::vector<std::uint64_t> wide{0, third - 1, third, 2 * third - 1, 2 * third, most - 1, most};
    BOOST_TEST(even_counts<std::uint64_t>(wide, 0, most, 3) == numbers({2, 2, 2}));
}

BOOST_AUTO_TEST_CASE(even_bins_of_floats_are_open_at_the_top) {
    using limits = std::numeric_limits<float>;
    const std::vector<float> input{
        -1.5F, -1, -0.F, 0.99F, std::nextafter(2.F, 0.F), 2, limits::quiet_NaN(), limits::infinity()};
    BOOST_TEST(even_counts(input, -1.F, 2.F, 3) == numbers({1, 2, 1}));
    BOOST_CHECK_THROW(even_counts(input, 2.F, 2.F, 3), kiln::invalid_argument);
}

BOOST_AUTO_TEST_CASE(weights_add_up, *label("tiles")) {
    for_some_sizes([](std::size_t size, std::size_t offset) {
        const numbers keys = bin_numbers(size, 50);
        std::vector<float> weights(size), expected(50);
        for (std::size_t i = 0; i < size; ++i) {
            weights[i] = static_cast<float>(i % 7) - 3;  // Their sums are exact in any order.
            if (keys[i] < 50) expected[keys[i]] += weights[i];
        }
        const guarded<std::uint32_t> bins(keys, offset);
        const guarded<float> given(weights), sums(std::vector<float>(50, 77));
        kiln::histogram_by_key(bins.begin(), bins.end(), given.begin(), sums.begin(), sums.end(), queue());
        BOOST_TEST(sums.holds(expected));
    });
}

BOOST_AUTO_TEST_CASE(reproducible_sums_repeat_bit_for_bit) {
    const numbers keys = bin_numbers(100001, 9);
    std::vector<float> weights(keys.size());
    std::vector<double> exact(10);
    for (std::size_t i = 0; i < keys.size(); ++i) {
        weights[i] = 1.F / static_cast<float>(1 + i % 1000);
        if (keys[i] < exact.size()) exact[keys[i]] += weights[i];
    }
    const guarded<std::uint32_t> bins(keys);
    const guarded<float> given(weights);
    const auto add_up = [&] {
        const guarded<float> sums(std::vector<float>(10, 77));
        kiln::histogram_by_key(bins.begin(), bins.end(), given.begin(), sums.begin(), sums.end(),
                               kiln::on(queue()).reproducible());
        return sums.to_host();
    };
    const std::vector<float> first = add_up();
    BOOST_TEST(add_up() == first);
    for (std::size_t i = 0; i < exact.size(); ++i) BOOST_TEST(std::abs(first[i] - exact[i]) <= 1e-3 * exact[i]);
}

BOOST_AUTO_TEST_CASE(under_a_limit) {
    const auto make = [](std::size_t size) { return bin_numbers(size, 30); };
    for_each_limit(make, [](limited_input& in) {
        const guarded<std::uint32_t> counts(numbers(30, 77));
        kiln::histogram(in.data.begin(), in.data.end(), counts.begin(), counts.end(), in.where);
        BOOST_TEST(counts.holds(counted(in.live, 30)));
    });
}

BOOST_AUTO_TEST_SUITE_END()
