#include <kiln/algorithm/reverse.hpp>
#include <kiln/vector.hpp>

#include "support/device.hpp"

#include <boost/compute/algorithm/fill.hpp>
#include <boost/test/unit_test.hpp>

#include <array>
#include <cstdint>
#include <list>

using namespace support;
using ints = std::vector<int>;

static_assert(!std::is_copy_constructible_v<kiln::vector<int>> && !std::is_copy_assignable_v<kiln::vector<int>>);
static_assert(std::is_nothrow_move_constructible_v<kiln::vector<int>>);

BOOST_AUTO_TEST_SUITE(vector)

BOOST_AUTO_TEST_CASE(from_host_ranges) {
    const std::list<short> list{1, 2, 3};
    BOOST_CHECK((kiln::vector<int>(list.begin(), list.end(), queue()).to_host() == ints{1, 2, 3}));
    BOOST_CHECK((kiln::vector<int>(ints{4, 5}, queue()).to_host() == ints{4, 5}));
    BOOST_CHECK((kiln::vector<bool>({true, false}, queue()).to_host() == std::vector{true, false}));
}

BOOST_AUTO_TEST_CASE(numbers_become_bools_as_on_the_host) {
    const std::vector<double> numbers{0, 0.5, 1, 2};
    const kiln::vector<bool> flags(numbers.begin(), numbers.end(), queue());
    std::array<unsigned char, 4> bytes{};
    queue().enqueue_read_buffer(flags.get_buffer(), 0, bytes.size(), bytes.data());
    BOOST_CHECK((bytes == std::array<unsigned char, 4>{0, 1, 1, 1}));
}

BOOST_AUTO_TEST_CASE(a_clone_is_its_own_and_a_move_is_not) {
    kiln::vector<int> original({1, 2, 3}, queue());
    const kiln::vector<int> copy = original.clone();
    const auto first = original.begin();
    const kiln::vector<int> moved = std::move(original);
    kiln::reverse(first, first + 3, queue());
    BOOST_CHECK((copy.to_host() == ints{1, 2, 3}));
    BOOST_CHECK((moved.to_host() == ints{3, 2, 1}));
    BOOST_TEST(original.empty());  // NOLINT(bugprone-use-after-move)
}

BOOST_AUTO_TEST_CASE(empty_ones) {
    BOOST_TEST(kiln::vector<int>().clone().to_host().empty());
    const kiln::vector<int> none(0, queue());
    kiln::reverse(none.begin(), none.end(), queue());
    BOOST_TEST(none.clone().to_host().empty());
}

BOOST_AUTO_TEST_CASE(boost_compute_takes_its_iterators) {
    const kiln::vector<int> data(3, queue());
    compute::fill(data.begin(), data.end(), 7, queue());
    BOOST_CHECK((data.to_host() == ints{7, 7, 7}));
}

BOOST_AUTO_TEST_CASE(too_large) {
    BOOST_CHECK_THROW(kiln::vector<int>(SIZE_MAX / 4 + 2, queue()), kiln::out_of_memory);
}

BOOST_AUTO_TEST_SUITE_END()
