// The operations on sorted sets, against the standard library.
#include <kiln/kiln.hpp>

#include "support/limited.hpp"

#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <vector>

using namespace support;
using boost::unit_test::label;

namespace {

/// The low byte tells equal elements apart, and so shows which of them an operation took.
constexpr auto by_top = [](auto a, auto b) { return a >> 8U < b >> 8U; };

numbers sorted_set(std::size_t size, std::size_t kinds, std::size_t seed) {
    numbers made = random_bits<std::uint32_t>(size, seed);
    for (std::uint32_t& each : made) each = static_cast<std::uint32_t>(each % (kinds << 8U));
    std::stable_sort(made.begin(), made.end(), by_top);
    return made;
}

template <class OnDevice, class OnHost>
void check_operation(const numbers& a, const numbers& b, std::size_t offset, OnDevice on_device, OnHost on_host) {
    numbers expected;
    on_host(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(expected), by_top);
    const guarded<std::uint32_t> first(a, offset), second(b), output{numbers(expected.size())};
    BOOST_CHECK(on_device(first.begin(), first.end(), second.begin(), second.end(), output.begin(), by_top, queue()) ==
                output.end());
    BOOST_TEST(output.holds(expected));
}

#define CHECK_OPERATION(name, a, b, offset) \
    check_operation(                        \
        a, b, offset, [](auto&&... x) { return kiln::name(x...); }, [](auto... x) { std::name(x...); })

}  // namespace

BOOST_AUTO_TEST_SUITE(sets)

BOOST_AUTO_TEST_CASE(intersection_and_union_at_every_edge, *label("tiles")) {
    for_each_edge([](std::size_t size, std::size_t offset) {
        for (const std::size_t kinds : {size + 1, std::size_t{2}}) {
            const numbers a = sorted_set(size - size / 3, kinds, 1), b = sorted_set(size / 3, kinds, 2);
            CHECK_OPERATION(set_intersection, a, b, offset);
            CHECK_OPERATION(set_union, b, a, offset);
        }
    });
}

BOOST_AUTO_TEST_CASE(differences) {
    for_some_sizes([](std::size_t size, std::size_t offset) {
        const numbers a = sorted_set(size, size / 9 + 1, 1), b = sorted_set(size / 2, size / 11 + 1, 2);
        CHECK_OPERATION(set_difference, a, b, offset);
        CHECK_OPERATION(set_difference, b, a, offset);
        CHECK_OPERATION(set_symmetric_difference, a, b, offset);
    });
}

BOOST_AUTO_TEST_CASE(includes_counts_repeats) {
    const auto includes = [](const numbers& all, const numbers& wanted) {
        const guarded<std::uint32_t> first(all), second(wanted);
        return kiln::includes(first.begin(), first.end(), second.begin(), second.end(), queue());
    };
    BOOST_TEST(includes({}, {}));
    BOOST_TEST(includes({1, 2, 2, 3}, {2, 2}));
    BOOST_TEST(!includes({1, 2, 3}, {2, 2}));
    BOOST_TEST(!includes({}, {2}));
}

BOOST_AUTO_TEST_CASE(two_types_compare_exactly) {
    const guarded<std::int32_t> a({-1, 5});
    const guarded<std::int64_t> b({5, UINT32_MAX});
    const guarded<std::int64_t> both({7, 7, 7});
    kiln::set_union(a.begin(), a.end(), b.begin(), b.end(), both.begin(), queue());
    BOOST_TEST(both.holds({-1, 5, UINT32_MAX}));
}

BOOST_AUTO_TEST_CASE(a_short_output_is_an_error) {
    const guarded<std::uint32_t> a(sorted_set(1000, 1000, 1)), count({0});
    const kiln::vector<std::uint32_t> output(10, 77U, queue());
    BOOST_CHECK_THROW(kiln::set_union(a, a, output.begin(), by_top, queue()), kiln::invalid_argument);
    BOOST_TEST(output.to_host() == numbers(10, 77));
    kiln::set_union(a, a, output.begin(), by_top, kiln::on(queue()).into(count.begin()));
    BOOST_CHECK_THROW(kiln::finish(queue()), kiln::invalid_argument);
}

BOOST_AUTO_TEST_CASE(unsorted_inputs_stay_within_the_output, *label("tiles")) {
    for_some_sizes([](std::size_t size, std::size_t offset) {
        const guarded<std::uint32_t> a(random_numbers(size), offset), b(affine_maps(size)), output{numbers(2 * size)};
        const auto end = kiln::set_union(a.begin(), a.end(), b.begin(), b.end(), output.begin(), by_top, queue());
        BOOST_TEST(output.index_of(end) <= static_cast<std::ptrdiff_t>(output.to_host().size()));
    });
}

BOOST_AUTO_TEST_CASE(under_a_limit) {
    for_each_limit(run_numbers, [](limited_input& in) {
        const numbers others{0, 3, 4, 4, 1000, 4000000};
        const guarded<std::uint32_t> second(others);
        kiln::set_difference(in.data.begin(), in.data.end(), second.begin(), second.end(), in.output.begin(),
                             in.into());
        const auto end =
            std::set_difference(in.live.begin(), in.live.end(), others.begin(), others.end(), in.blank.begin());
        BOOST_TEST(in.found() == end - in.blank.begin());
        BOOST_TEST(in.output.holds(in.blank));
    });
}

BOOST_AUTO_TEST_SUITE_END()
