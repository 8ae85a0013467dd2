// The calls that fold, generate, move or pick elements by way of the other engines, against the standard library.
#include <kiln/kiln.hpp>

#include "support/limited.hpp"

#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <iterator>
#include <list>
#include <numeric>
#include <sstream>
#include <vector>

using namespace support;

BOOST_AUTO_TEST_SUITE(rearrange)

BOOST_AUTO_TEST_CASE(a_fold_goes_from_the_left_in_the_type_of_its_start) {
    for_some_sizes([](std::size_t size, std::size_t offset) {
        const numbers input = random_numbers(size);
        const guarded<std::uint32_t> data(input, offset);
        const auto hash = [](auto total, auto x) { return total * 31U + x; };
        BOOST_TEST(kiln::accumulate(data, 7U, hash, queue()) == std::accumulate(input.begin(), input.end(), 7U, hash));
        BOOST_TEST(kiln::accumulate(data, -7LL, queue()) == std::accumulate(input.begin(), input.end(), -7LL));
    });
    const guarded<float> halves({1e8F, 1, -1e8F, 0.5F, 0.5F});
    BOOST_TEST(kiln::accumulate(halves, 0.F, queue()) == 1.F);
    BOOST_TEST(kiln::accumulate(halves, 0, queue()) == 0);
}

BOOST_AUTO_TEST_CASE(differences_undo_sums) {
    for_some_sizes([](std::size_t size, std::size_t offset) {
        const numbers input = random_numbers(size);
        numbers expected(size);
        std::adjacent_difference(input.begin(), input.end(), expected.begin());
        const guarded<std::uint32_t> data(input, offset), output{numbers(size)};
        BOOST_CHECK(kiln::adjacent_difference(data, output, queue()) == output.end());
        BOOST_TEST(output.holds(expected));
        kiln::adjacent_difference(data, data, queue());
        BOOST_CHECK(kiln::partial_sum(data, output, queue()) == output.end());
        BOOST_TEST(output.holds(input));
    });
}

BOOST_AUTO_TEST_CASE(generators_and_counted_ranges) {
    const guarded<std::uint32_t> data(numbers(6, 77));
    kiln::generate(
        data, [](auto i) { return i * i; }, queue());
    BOOST_CHECK(kiln::generate_n(
                    data.begin(), 2, [] { return 5U; }, queue()) == data.begin() + 2);
    BOOST_CHECK(kiln::fill_n(data.begin() + 5, 1, 8, queue()) == data.end());
    BOOST_CHECK(kiln::fill_n(data.begin(), -1, 8, queue()) == data.begin());
    kiln::for_each_n(
        data.begin() + 1, 2, [](auto& x) { x += 1U; }, queue());
    BOOST_TEST(data.holds({5, 6, 5, 9, 16, 8}));

    std::istringstream text("1 2 3");
    kiln::copy_n(std::istream_iterator<std::uint32_t>(text), 2, data.begin(), queue());
    numbers fetched;
    kiln::copy_n(data.begin(), 3, std::back_inserter(fetched), queue());
    BOOST_TEST(fetched == numbers({1, 2, 5}));
}

BOOST_AUTO_TEST_CASE(futures) {
    const numbers input = random_numbers(1000);
    const guarded<std::uint32_t> data{numbers(1000)}, copy{numbers(1000)};
    BOOST_CHECK(kiln::copy_async(input.begin(), input.end(), data.begin(), queue()).get() == data.end());
    BOOST_CHECK(kiln::copy_async(data.begin(), data.end(), copy.begin(), queue()).get() == copy.end());
    kiln::fill_async(copy.begin(), copy.begin() + 2, 9, queue()).wait();
    numbers fetched(1000);
    BOOST_CHECK(kiln::copy_async(copy.begin(), copy.end(), fetched.begin(), queue()).get() == fetched.end());
    BOOST_TEST(fetched == written_over(input, {9, 9}));

    const std::list<short> shorts{1, 2, 3};
    kiln::copy_async(shorts.begin(), shorts.end(), data.begin(), queue());
    std::vector<std::int64_t> longs(3);
    kiln::copy_async(data.begin(), data.begin() + 3, longs.begin(), queue()).wait();
    BOOST_TEST(longs == std::vector<std::int64_t>({1, 2, 3}));
    BOOST_CHECK(kiln::copy_async(data.end(), data.end(), copy.begin(), queue()).get() == copy.begin());
}

BOOST_AUTO_TEST_CASE(rotations_and_swaps) {
    for_some_sizes([](std::size_t size, std::size_t offset) {
        for (const std::size_t cut : {std::size_t{0}, size / 3, size}) {
            const auto front = static_cast<std::ptrdiff_t>(cut);
            numbers expected = random_numbers(size);
            const guarded<std::uint32_t> data(expected, offset), output{numbers(size)}, zeros{numbers(size)};
            std::rotate(expected.begin(), expected.begin() + front, expected.end());
            BOOST_CHECK(kiln::rotate_copy(data, data.begin() + front, output, queue()) == output.end());
            BOOST_TEST(output.holds(expected));
            BOOST_CHECK(kiln::rotate(data, data.begin() + front, queue()) == data.end() - front);
            BOOST_CHECK(kiln::swap_ranges(data, zeros, queue()) == zeros.end());
            BOOST_TEST(zeros.holds(expected));
            BOOST_TEST(data.holds(numbers(size)));
        }
    });
}

BOOST_AUTO_TEST_CASE(a_merge_in_place_is_stable) {
    for_some_sizes([](std::size_t size, std::size_t offset) {
        const auto by_top = [](auto a, auto b) { return a >> 24U < b >> 24U; };
        numbers input = random_numbers(size);
        const auto middle = input.begin() + static_cast<std::ptrdiff_t>(size / 3);
        std::sort(input.begin(), middle, by_top);
        std::sort(middle, input.end(), by_top);
        const guarded<std::uint32_t> data(input, offset);
        kiln::inplace_merge(data, data.begin() + (middle - input.begin()), by_top, queue());
        std::inplace_merge(input.begin(), middle, input.end(), by_top);
        BOOST_TEST(data.holds(input));
    });
}

BOOST_AUTO_TEST_CASE(permutations_go_round) {
    for (numbers input : {numbers(), numbers{1}, numbers{1, 2, 2, 3}, written_over(numbers(70000, 1), {5, 1, 2})}) {
        const guarded<std::uint32_t> data(input);
        for (int step = 0; step < 26; ++step) {
            const bool found =
                step < 13 ? kiln::prev_permutation(data, queue()) : kiln::next_permutation(data, queue());
            BOOST_TEST(found == (step < 13 ? std::prev_permutation(input.begin(), input.end())
                                           : std::next_permutation(input.begin(), input.end())));
            BOOST_TEST(data.holds(input));
        }
    }
}

BOOST_AUTO_TEST_CASE(elements_that_pass_a_test) {
    for_some_sizes([](std::size_t size, std::size_t offset) {
        numbers input = run_numbers(size), odd, even;
        std::partition_copy(input.begin(), input.end(), std::back_inserter(odd), std::back_inserter(even), is_odd);
        const guarded<std::uint32_t> data(input, offset), front{numbers(odd.size())}, back{numbers(even.size())};
        BOOST_CHECK(kiln::partition_copy(data, front, back, is_odd, queue()) == std::pair(front.end(), back.end()));
        BOOST_TEST(front.holds(odd));
        BOOST_TEST(back.holds(even));

        const auto halve = [](auto x) { return x / 2U; };
        std::transform(odd.begin(), odd.end(), odd.begin(), halve);
        BOOST_CHECK(kiln::transform_if(data, front, halve, is_odd, queue()) == front.end());
        BOOST_TEST(front.holds(odd));

        const std::uint32_t common = size == 0 ? 0 : input[size * 3 / 10];
        numbers expected(size);
        const guarded<std::uint32_t> output(expected);
        BOOST_CHECK(kiln::replace_copy(data, output, common, 7, queue()) == output.end());
        std::replace_copy(input.begin(), input.end(), expected.begin(), common, 7U);
        BOOST_TEST(output.holds(expected));

        const std::ptrdiff_t kept = std::remove(input.begin(), input.end(), common) - input.begin();
        BOOST_TEST(data.index_of(kiln::remove(data, common, queue())) == kept);
        BOOST_TEST(data.holds(input));
    });
}

BOOST_AUTO_TEST_CASE(a_stencil_picks_what_is_scattered) {
    const guarded<std::uint32_t> data({10, 11, 12, 13}), map({3, 2, 1, 0}), stencil({1, 0, 2, 0}),
        output(numbers(4, 7));
    kiln::scatter_if(data, map, stencil, output, is_odd, queue());
    BOOST_TEST(output.holds({7, 7, 7, 10}));
    kiln::scatter_if(data, map, stencil, output, queue());
    BOOST_TEST(output.holds({7, 12, 7, 10}));
}

BOOST_AUTO_TEST_CASE(under_a_limit) {
    for_each_limit(random_numbers, [](limited_input& in) {
        const auto first = in.live.begin(), last = in.live.end();
        kiln::accumulate(in.data, 3LL, in.into());
        BOOST_TEST(in.found() == std::accumulate(first, last, 3LL));

        const std::ptrdiff_t cut = in.data.index_of(in.data.end()) / 3;
        std::rotate(first, first + std::min(cut, in.size), last);
        kiln::rotate_copy(in.data, in.data.begin() + cut, in.output, in.where);
        BOOST_TEST(in.output.holds(written_over(in.blank, in.live)));
        kiln::rotate(in.data, in.data.begin() + cut, in.where);
        kiln::adjacent_difference(in.data, in.data, in.where);
        std::adjacent_difference(first, last, first);
        kiln::next_permutation(in.data, in.into());
        BOOST_TEST(in.found() == (std::next_permutation(first, last) ? 1 : 0));
        BOOST_TEST(in.data.holds(written_over(in.all, in.live)));
    });
}

BOOST_AUTO_TEST_SUITE_END()
