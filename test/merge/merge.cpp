#include <kiln/kiln.hpp>

#include "support/primitives.hpp"

#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <array>
#include <cstdint>

using namespace support;

namespace {

using words = std::vector<std::uint32_t>;

constexpr auto by_upper_bits = [](auto a, auto b) { return a >> 8U < b >> 8U; };

/// Sorted by the upper bits. The lower ones tell equals apart.
words tagged_runs(std::size_t size, std::uint32_t side) {
    words values = run_numbers(size);
    for (std::size_t i = 0; i < size; ++i) values[i] = values[i] << 8 | static_cast<std::uint32_t>(i % 128) << 1 | side;
    return values;
}

void check_merge(std::size_t first_size, std::size_t second_size, std::size_t offset) {
    const words first = tagged_runs(first_size, 0);
    const words second = tagged_runs(second_size, 1);
    words merged(first_size + second_size);
    const guarded<std::uint32_t> a(first, offset);
    const guarded<std::uint32_t> b(second);
    const guarded<std::uint32_t> output(merged, offset / 2);
    BOOST_CHECK(kiln::merge(a.begin(), a.end(), b.begin(), b.end(), output.begin(), by_upper_bits, queue()) ==
                output.end());
    std::merge(first.begin(), first.end(), second.begin(), second.end(), merged.begin(), by_upper_bits);
    BOOST_TEST(output.holds(merged));
}

}  // namespace

BOOST_AUTO_TEST_SUITE(merge)

BOOST_AUTO_TEST_CASE(is_stable_at_every_edge, *boost::unit_test::label("tiles")) {
    for_each_edge([](std::size_t size, std::size_t offset) {
        const std::size_t first_size = size * offset / 8;
        check_merge(first_size, size - first_size, offset);
    });
}

BOOST_AUTO_TEST_CASE(unsorted_input_stays_within_its_ranges, *boost::unit_test::label("tiles")) {
    const words first = random_bits<std::uint32_t>(is_emulated() ? 500 : 100000);
    words all = random_bits<std::uint32_t>(first.size() / 3);
    const guarded<std::uint32_t> a(first);
    const guarded<std::uint32_t> b(all);
    all.insert(all.end(), first.begin(), first.end());
    const guarded<std::uint32_t> output{words(all.size())};
    kiln::merge(a.begin(), a.end(), b.begin(), b.end(), output.begin(), by_upper_bits, queue());
    std::sort(all.begin(), all.end());
    const words found = output.to_host();
    BOOST_TEST(
        std::all_of(found.begin(), found.end(), [&](auto x) { return std::binary_search(all.begin(), all.end(), x); }));
}

BOOST_AUTO_TEST_CASE(takes_a_sorts_order_and_composed_ranges) {
    const float nan = std::numeric_limits<float>::quiet_NaN();
    const guarded<float> floats({nan, 2.5F, -0.F});
    const guarded<short> shorts({7, 9, 0, 9, -1, 9});
    const guarded<float> output(std::vector<float>(12));
    const auto second = kiln::make_strided_iterator(shorts.begin(), 2);
    kiln::merge(floats.begin(), floats.end(), second, second + 3, kiln::make_strided_iterator(output.begin(), 2),
                std::greater<>(), queue());
    BOOST_TEST(output.holds({nan, 0, 7, 0, 2.5F, 0, -0.F, 0, 0, 0, -1, 0}));
}

BOOST_AUTO_TEST_CASE(large_elements) {
    using row = std::array<std::uint32_t, 9>;
    const auto rows = [](std::size_t size, std::uint32_t side) {
        std::vector<row> made = random_bits<row>(size, side);
        const words keys = run_numbers(size);
        for (std::size_t i = 0; i < size; ++i) made[i][4] = keys[i];
        return made;
    };
    const auto order = kiln::by([](auto each) { return each[4]; });
    const std::vector<row> first = rows(3001, 1);
    const std::vector<row> second = rows(2000, 2);
    std::vector<row> merged(5001);
    const guarded<row> a(first);
    const guarded<row> b(second);
    const guarded<row> output(merged);
    kiln::merge(a.begin(), a.end(), b.begin(), b.end(), output.begin(), order, queue());
    std::merge(first.begin(), first.end(), second.begin(), second.end(), merged.begin(), order);
    BOOST_TEST(output.holds(merged));
}

BOOST_AUTO_TEST_SUITE_END()
