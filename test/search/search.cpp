// lower_bound and upper_bound.
#include <kiln/kiln.hpp>

#include "support/primitives.hpp"

#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>

using namespace support;

namespace {

using words = std::vector<std::uint32_t>;

}  // namespace

BOOST_AUTO_TEST_SUITE(search)

BOOST_AUTO_TEST_CASE(bounds_of_many_values_at_every_edge, *boost::unit_test::label("tiles")) {
    for_each_edge([](std::size_t size, std::size_t offset) {
        const words sorted = run_numbers(size * offset / 8);
        words values = random_bits<std::uint32_t>(size);
        for (std::uint32_t& each : values) each %= sorted.empty() ? 1 : sorted.back() + 2;
        const guarded<std::uint32_t> table(sorted);
        const guarded<std::uint32_t> in_place(values, offset);
        BOOST_CHECK(kiln::lower_bound(table.begin(), table.end(), in_place.begin(), in_place.end(), in_place.begin(),
                                      queue()) == in_place.end());
        const std::uint32_t* const first = sorted.data();
        for (std::uint32_t& each : values)
            each = static_cast<std::uint32_t>(std::lower_bound(first, first + sorted.size(), each) - first);
        BOOST_TEST(in_place.holds(values));
    });
}

BOOST_AUTO_TEST_CASE(bounds_of_a_value_of_another_type) {
    const guarded<int> sorted({1, 2, 2, 2, 5});
    const auto lower = [&](float value) {
        return kiln::lower_bound(sorted.begin(), sorted.end(), value, queue()) - sorted.begin();
    };
    const auto upper = [&](float value) {
        return kiln::upper_bound(sorted.begin(), sorted.end(), value, queue()) - sorted.begin();
    };
    BOOST_CHECK((std::vector{lower(0), lower(2), lower(2.5F), lower(6)} == std::vector<std::ptrdiff_t>{0, 1, 4, 5}));
    BOOST_CHECK((std::vector{upper(0), upper(2), upper(1.5F), upper(5)} == std::vector<std::ptrdiff_t>{0, 4, 1, 5}));

    BOOST_TEST(sorted.index_of(kiln::lower_bound(sorted.begin(), sorted.end(), 2.5F, std::less<int>(), queue())) == 1);
    const auto half = kiln::by([](auto x) { return x / 2; });
    BOOST_TEST(sorted.index_of(kiln::lower_bound(sorted.begin(), sorted.end(), 4L, half, queue())) == 4);

    const kiln::vector<std::pair<int, float>> pairs({{9, 1}, {8, 3}, {7, 3}, {6, 4}}, queue());
    const guarded<float> values({3, 0, 4});
    const guarded<short> places({-1, -1, -1});
    const auto is_below = [](auto value, auto pair) { return value < pair.second; };
    kiln::upper_bound(pairs.begin(), pairs.end(), values.begin(), values.end(), places.begin(), is_below, queue());
    BOOST_TEST(places.holds({3, 0, 4}));
    kiln::upper_bound(pairs.begin(), pairs.end(), 1.F, is_below, kiln::into(places.begin(), queue()));
    BOOST_TEST(places.holds({1, 0, 4}));
}

BOOST_AUTO_TEST_SUITE_END()
