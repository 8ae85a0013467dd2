// The calls that look for a place or compare two ranges, against the standard library.
#include <kiln/kiln.hpp>

#include "support/limited.hpp"

#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <vector>

using namespace support;

namespace {

/// Three letters, so that short patterns come often and long ones seldom.
numbers letters(std::size_t size) {
    numbers text = random_numbers(size);
    for (std::uint32_t& each : text) each %= 3;
    return text;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(matches)

BOOST_AUTO_TEST_CASE(two_ranges_differ_where_they_do_on_the_host) {
    for_some_sizes([](std::size_t size, std::size_t offset) {
        const numbers a = letters(size);
        numbers changed = a;
        if (size != 0) changed[size * 2 / 3] = (changed[size * 2 / 3] + 1) % 3;
        const guarded<std::uint32_t> x(a, offset);
        for (const numbers& b :
             {a, changed, numbers(a.rbegin(), a.rend()), written_over(numbers(size + 1), a), numbers()}) {
            const guarded<std::uint32_t> y(b);
            const auto found = kiln::mismatch(x.begin(), x.end(), y.begin(), y.end(), queue());
            const std::ptrdiff_t place = std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin();
            BOOST_CHECK(found == std::pair(x.begin() + place, y.begin() + place));
            if (b.size() >= size) BOOST_CHECK(kiln::mismatch(x.begin(), x.end(), y.begin(), queue()) == found);
            BOOST_TEST(kiln::lexicographical_compare(x.begin(), x.end(), y.begin(), y.end(), queue()) == (a < b));
            BOOST_TEST(kiln::lexicographical_compare(y.begin(), y.end(), x.begin(), x.end(), queue()) == (b < a));
            BOOST_TEST(kiln::is_permutation(x.begin(), x.end(), y.begin(), y.end(), queue()) ==
                       std::is_permutation(a.begin(), a.end(), b.begin(), b.end()));
        }
    });
}

BOOST_AUTO_TEST_CASE(neighbours_and_partitions) {
    for_some_sizes([](std::size_t size, std::size_t offset) {
        numbers input = random_numbers(size);
        if (size > 2) input[size - 2] = input.back();
        for (int round = 0; round < 2; ++round) {
            const guarded<std::uint32_t> data(input, offset);
            const auto first = input.begin(), last = input.end();
            BOOST_TEST(data.index_of(kiln::adjacent_find(data, queue())) == std::adjacent_find(first, last) - first);
            BOOST_TEST(data.index_of(kiln::find_if_not(data, is_odd, queue())) ==
                       std::find_if_not(first, last, is_odd) - first);
            BOOST_TEST(kiln::is_partitioned(data, is_odd, queue()) == std::is_partitioned(first, last, is_odd));
            const auto middle = std::partition(first, last, is_odd);
            if (round == 1) BOOST_TEST(data.index_of(kiln::partition_point(data, is_odd, queue())) == middle - first);
        }
    });
}

BOOST_AUTO_TEST_CASE(patterns_and_runs) {
    for_some_sizes([](std::size_t size, std::size_t offset) {
        const numbers text = letters(size);
        const guarded<std::uint32_t> data(text, offset);
        const auto first = text.begin(), last = text.end();
        for (const std::size_t length : {0U, 1U, 2U, 7U, 9U, 40U}) {
            const numbers word = letters(length);
            const guarded<std::uint32_t> pattern(word);
            BOOST_TEST(data.index_of(kiln::search(data, pattern, queue())) ==
                       std::search(first, last, word.begin(), word.end()) - first);
            BOOST_TEST(data.index_of(kiln::find_end(data, pattern, queue())) ==
                       std::find_end(first, last, word.begin(), word.end()) - first);
            BOOST_TEST(data.index_of(kiln::search_n(data, length, 2U, queue())) ==
                       std::search_n(first, last, length, 2U) - first);
        }
        BOOST_CHECK(kiln::search(data, data, queue()) == data.begin());
    });
}

BOOST_AUTO_TEST_CASE(a_run_may_span_every_tile) {
    const std::size_t length = is_emulated() ? 1000 : 300000;
    const guarded<std::uint32_t> data(written_over(numbers(length + 2, 2), {2, 0}));
    BOOST_TEST(data.index_of(kiln::search_n(data, length, 2U, queue())) == 2);
    BOOST_CHECK(kiln::search_n(data, length + 1, 2U, queue()) == data.end());
}

BOOST_AUTO_TEST_CASE(values_in_a_sorted_range) {
    const numbers input{9, 7, 7, 7, 4, 4, 1};
    const guarded<std::uint32_t> data(input);
    for (std::uint32_t value = 0; value <= 10; ++value) {
        const auto expected = std::equal_range(input.begin(), input.end(), value, std::greater<>());
        const auto found = kiln::equal_range(data, value, std::greater<>(), queue());
        BOOST_TEST(data.index_of(found.first) == expected.first - input.begin());
        BOOST_TEST(data.index_of(found.second) == expected.second - input.begin());
        BOOST_TEST(kiln::binary_search(data, value, std::greater<>(), queue()) == (found.first != found.second));
    }
}

BOOST_AUTO_TEST_CASE(under_a_limit) {
    for_each_limit(letters, [](limited_input& in) {
        const numbers word{2, 0, 1};
        const guarded<std::uint32_t> pattern(word);
        const auto first = in.live.begin(), last = in.live.end();
        kiln::find_end(in.data, pattern, in.into());
        BOOST_TEST(in.found() == std::find_end(first, last, word.begin(), word.end()) - first);
        kiln::search_n(in.data, 9, 1U, in.into());
        BOOST_TEST(in.found() == std::search_n(first, last, 9, 1U) - first);
        kiln::adjacent_find(in.data, in.into());
        BOOST_TEST(in.found() == std::adjacent_find(first, last) - first);
        kiln::mismatch(in.data, in.data, in.into());
        BOOST_TEST(in.found() == in.size);
        kiln::lexicographical_compare(in.data, in.data, in.into());
        BOOST_TEST(in.found() == (in.live < in.all ? 1 : 0));
        kiln::is_permutation(in.data, in.data, in.into());
        BOOST_TEST(in.found() == (in.live == in.all ? 1 : 0));
    });
}

BOOST_AUTO_TEST_SUITE_END()
