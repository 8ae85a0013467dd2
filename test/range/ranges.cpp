#include <kiln/kiln.hpp>

#include "support/evaluate.hpp"
#include "support/guarded.hpp"
#include "support/types.hpp"

#include <boost/test/unit_test.hpp>

#include <cmath>
#include <cstdint>

using namespace support;
using ints = std::vector<int>;

BOOST_AUTO_TEST_SUITE(ranges)

BOOST_AUTO_TEST_CASE(counting_and_constant) {
    BOOST_CHECK((read(kiln::make_counting_iterator(-2) + 1, kiln::make_counting_iterator(2)) == ints{-1, 0, 1}));
    const auto ids = kiln::make_counting_iterator(slot_id(7));
    BOOST_TEST(read(ids, ids + 2).at(1).get() == 8U);
    const auto halves = kiln::make_counting_iterator(0.5F);
    BOOST_CHECK((read(halves, halves + 2) == std::vector{0.5F, 1.5F}));
    BOOST_CHECK((read(kiln::make_constant_iterator(9, 1), kiln::make_constant_iterator(9, 3)) == ints{9, 9}));
}

BOOST_AUTO_TEST_CASE(reverse_a_zip) {
    const guarded<int> a({1, 2, 3});
    const guarded<double> b({4, 5, 6});
    kiln::reverse(kiln::make_zip_iterator(a.begin(), b.begin()), kiln::make_zip_iterator(a.end(), b.end()), queue());
    BOOST_TEST(a.holds({3, 2, 1}));
    BOOST_TEST(b.holds({6, 5, 4}));
}

BOOST_AUTO_TEST_CASE(strided) {
    const guarded<int> data(ints(8, -1));
    kiln::sequence(kiln::make_strided_iterator(data.begin(), 3), kiln::make_strided_iterator(data.end(), 3), 10, 5,
                   queue());
    BOOST_TEST(data.holds({10, -1, -1, 15, -1, -1, 20, -1}));
    kiln::reverse(kiln::make_strided_iterator(data.begin(), 3),
                  kiln::make_strided_iterator_end(data.begin(), data.end(), 3), queue());
    BOOST_TEST(data.holds({20, -1, -1, 15, -1, -1, 10, -1}));
    BOOST_CHECK_THROW(kiln::make_strided_iterator(data.begin(), 0), kiln::invalid_argument);
}

BOOST_AUTO_TEST_CASE(a_permutation_advances_its_map) {
    const guarded<int> data({10, 20, 30, 40});
    const guarded<std::uint8_t> map({1, 3, 0, 2});
    const auto first = kiln::make_permutation_iterator(data.begin(), map.begin());
    BOOST_CHECK((read(first + 1, first + 4) == ints{40, 10, 30}));
    kiln::sort(first + 1, first + 4, queue());
    BOOST_TEST(data.holds({30, 20, 40, 10}));
}

BOOST_AUTO_TEST_CASE(a_permutation_stays_within_its_buffer, *boost::unit_test::label("tiles")) {
    const kiln::vector<int> data({10, 20}, queue());
    const guarded<int> map({1, 2, -1, 1 << 30});
    const auto first = kiln::make_permutation_iterator(data.begin(), map.begin());
    BOOST_CHECK((read(first, first + 4) == ints{20, 0, 0, 0}));
    kiln::sequence(first, first + 4, 5, queue());
    BOOST_CHECK((data.to_host() == ints{10, 5}));
}

BOOST_AUTO_TEST_CASE(ranges_of_ranges) {
    const guarded<int> data({1, 2, 3, 4, 5, 6});
    const auto backward = kiln::make_transform_iterator(kiln::make_counting_iterator(0), [](auto i) { return 5 - i; });
    const auto picked = kiln::make_strided_iterator(kiln::make_permutation_iterator(data.begin(), backward), 2);
    const auto input =
        kiln::make_zip_iterator(picked, kiln::make_zip_iterator(kiln::make_constant_iterator('x'), backward));
    const guarded<float> first(std::vector<float>(3));
    const guarded<int> second(ints(3));
    const auto output =
        kiln::make_zip_iterator(first.begin(), kiln::make_zip_iterator(kiln::make_discard_iterator(), second.begin()));
    BOOST_CHECK(kiln::reverse_copy(input, input + 3, output, queue()) == output + 3);
    BOOST_TEST(first.holds({2, 4, 6}));
    BOOST_TEST(second.holds({3, 4, 5}));
}

BOOST_AUTO_TEST_CASE(miniball_through_an_index_buffer) {
    using ball = kiln::ball<float, 2>;
    const guarded<float> vertices({0, 0, 6, 8, 6, 0});
    const guarded<int> corners({0, 1, 0, 2});
    const auto coordinates = kiln::make_transform_iterator(
        kiln::make_counting_iterator(0),
        [at = kiln::view(vertices), corner = kiln::view(corners)](auto i) { return at[corner[i / 2] * 2 + i % 2]; });
    const auto offsets = kiln::make_strided_iterator(kiln::make_counting_iterator(0), 2);
    const guarded<ball> balls(std::vector<ball>(4));
    kiln::miniball<2>(coordinates, coordinates + 8, offsets, offsets + 3, kiln::make_strided_iterator(balls.begin(), 2),
                      queue());
    const auto radii = kiln::make_transform_iterator(balls.begin(), [](auto b) { return kiln::round(b.radius); });
    BOOST_CHECK((read(radii, radii + 4) == std::vector<float>{5, 0, 3, 0}));
}

BOOST_AUTO_TEST_CASE(interleaved_ranges_do_not_overlap) {
    const guarded<int> pairs({3, 30, 1, 10, 2, 20});
    const auto keys = kiln::make_strided_iterator(pairs.begin(), 2);
    kiln::sort_by_key(keys, keys + 3, kiln::make_strided_iterator(pairs.begin() + 1, 2), queue());
    BOOST_TEST(pairs.holds({1, 10, 2, 20, 3, 30}));
    BOOST_CHECK_THROW(kiln::sort_by_key(keys, keys + 3, keys + 1, queue()), kiln::invalid_argument);
}

BOOST_AUTO_TEST_CASE(bad_parts_are_rejected_before_any_change) {
    const ints before{3, 1, 2};
    const guarded<int> data(before);
    const kiln::vector<int> shorter({0, 1}, queue());
    const private_context foreign;
    const kiln::vector<int> elsewhere({0, 1, 2}, foreign.queue);
    const auto check_rejected = [&](const auto& first) {
        BOOST_CHECK_THROW(kiln::reverse(first, first + 3, queue()), kiln::invalid_argument);
        BOOST_CHECK_THROW(kiln::reverse(first + 1, first, queue()), kiln::invalid_argument);
    };
    for (const auto& second : {shorter.begin(), elsewhere.begin(), data.begin()}) {
        check_rejected(kiln::make_zip_iterator(data.begin(), second));
    }
    check_rejected(kiln::make_permutation_iterator(data.begin(), shorter.begin()));
    check_rejected(kiln::make_strided_iterator(data.begin(), 11));
    for (const auto& view : {kiln::view(elsewhere), kiln::view(data)}) {
        const auto look_up = [&](auto i) { return view[i]; };
        const auto input = kiln::make_transform_iterator(kiln::make_counting_iterator(0), look_up);
        BOOST_CHECK_THROW(kiln::reverse_copy(input, input + 3, data.begin(), queue()), kiln::invalid_argument);
        BOOST_CHECK_THROW(kiln::sort(data.begin(), data.end(), kiln::by(look_up), queue()), kiln::invalid_argument);
    }
    BOOST_TEST(data.holds(before));
}

BOOST_AUTO_TEST_SUITE_END()
