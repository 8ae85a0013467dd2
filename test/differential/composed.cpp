// Trials of the algorithms that take device ranges alone. Some need scratch as large as their input, and so may run out
// of memory, which must leave the input as it was.
#include "differential/trials.hpp"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <numeric>

namespace differential {
namespace {

using number = std::int32_t;
using host = std::vector<number>;
using range = placed<number, range_kind::strided>;

struct composed {
    dice& random;
    const boost::compute::command_queue& on;
    host keys = random.below(2) == 0 ? random.keys<number>(random.size()) : random.small_numbers<number>(random.size());
    std::ptrdiff_t size = static_cast<std::ptrdiff_t>(keys.size());
    std::ptrdiff_t cut = static_cast<std::ptrdiff_t>(random.below(keys.size() + 1));
    host expected = host(keys.size());
    range data{keys, random, on}, output{expected, random, on};

    void sort_both_parts() {
        std::sort(keys.begin(), keys.begin() + cut);
        std::sort(keys.begin() + cut, keys.end());
        data = range(keys, random, on);
    }

    void set_operations() {
        sort_both_parts();
        const auto a = data.begin(), b = a + cut;
        const auto x = keys.begin(), y = x + cut;
        const auto out = expected.begin();
        const auto check = [&](auto end, auto expected_end) {
            BOOST_CHECK_EQUAL(end - output.begin(), expected_end - out);
            BOOST_TEST(output.holds(expected));
        };
        check(kiln::set_union(a, b, b, data.end(), output.begin(), on), std::set_union(x, y, y, keys.end(), out));
        check(kiln::set_intersection(a, b, b, data.end(), output.begin(), on),
              std::set_intersection(x, y, y, keys.end(), out));
        check(kiln::set_difference(a, b, b, data.end(), output.begin(), on),
              std::set_difference(x, y, y, keys.end(), out));
        check(kiln::set_symmetric_difference(a, b, b, data.end(), output.begin(), on),
              std::set_symmetric_difference(x, y, y, keys.end(), out));
        BOOST_TEST(kiln::includes(a, b, b, data.end(), on) == std::includes(x, y, y, keys.end()));
    }

    void merge_and_search() {
        sort_both_parts();
        kiln::inplace_merge(data, data.begin() + cut, on);
        std::sort(keys.begin(), keys.end());
        BOOST_CHECK_EQUAL(kiln::equal_range(data, 3, on).second - data.begin(),
                          std::upper_bound(keys.begin(), keys.end(), 3) - keys.begin());
        BOOST_TEST(kiln::binary_search(data, 3, on) == std::binary_search(keys.begin(), keys.end(), 3));
    }

    void ranks() {
        const host ordered = support::sorted(keys);
        kiln::top_k(data, cut / 8, output, on);
        std::copy_n(ordered.begin(), cut / 8, expected.begin());
        BOOST_TEST(output.holds(expected));
        kiln::argsort(data, output, on);
        const std::vector<std::size_t> order = support::stable_order(keys);
        BOOST_TEST(output.holds({order.begin(), order.end()}));
    }

    void shuffle_and_select() {
        const host ordered = support::sorted(keys);
        kiln::shuffle(data, random.engine(), on);
        kiln::copy(data, keys, on);
        kiln::nth_element(data, data.begin() + cut, on);
        kiln::copy(data, keys, on);
        if (cut != size) BOOST_TEST(keys.begin()[cut] == ordered.begin()[cut]);
        BOOST_TEST((support::sorted(keys) == ordered));
    }

    void histogram() {
        kiln::histogram(data.begin(), data.end(), output.begin(), output.begin() + cut, on);
        for (const number key : keys) {
            if (key >= 0 && key < cut) ++expected.begin()[key];
        }
        BOOST_TEST(output.holds(expected));
    }

    void segments() {
        host offsets(static_cast<std::size_t>(cut));
        for (number& each : offsets) each = static_cast<number>(random.below(keys.size() + 1));
        std::sort(offsets.begin(), offsets.end());
        const range cuts(offsets, random, on);
        kiln::segmented_reduce(data, cuts, output, 5, std::bit_xor<>(), on);
        for (std::size_t i = 1; i < offsets.size(); ++i)
            expected[i - 1] =
                std::accumulate(keys.begin() + offsets[i - 1], keys.begin() + offsets[i], 5, std::bit_xor<>());
        BOOST_TEST(output.holds(expected));
        kiln::segmented_inclusive_scan(data, cuts, data, std::bit_xor<>(), on);
        for (std::size_t i = 1; i < offsets.size(); ++i) {
            const auto first = keys.begin() + offsets[i - 1];
            std::partial_sum(first, keys.begin() + offsets[i], first, std::bit_xor<>());
        }
    }

    void runs_and_patterns() {
        kiln::run_length_encode(data, kiln::make_discard_iterator(), output, on);
        for (std::size_t i = 0, run = 0; i < keys.size(); ++i)
            ++expected[i != 0 && keys[i] != keys[i - 1] ? ++run : run];
        BOOST_TEST(output.holds(expected));
        const std::ptrdiff_t end = std::min(size, cut + 3);
        const auto first = keys.begin(), last = keys.end();
        BOOST_CHECK_EQUAL(kiln::search(data, data.begin() + cut, data.begin() + end, on) - data.begin(),
                          std::search(first, last, first + cut, first + end) - first);
        BOOST_CHECK_EQUAL(kiln::search_n(data, 4, 3, on) - data.begin(), std::search_n(first, last, 4, 3) - first);
        BOOST_CHECK_EQUAL(kiln::adjacent_find(data, on) - data.begin(), std::adjacent_find(first, last) - first);
    }

    void rearrange() {
        kiln::rotate(data, data.begin() + cut, on);
        std::rotate(keys.begin(), keys.begin() + cut, keys.end());
        BOOST_TEST(kiln::next_permutation(data, on) == std::next_permutation(keys.begin(), keys.end()));
        kiln::adjacent_difference(data, data, std::bit_xor<>(), on);
        std::adjacent_difference(keys.begin(), keys.end(), keys.begin(), std::bit_xor<>());
        BOOST_TEST(kiln::accumulate(data, 0LL, on) == std::accumulate(keys.begin(), keys.end(), 0LL));
    }
};

trial trial_of(const char* name, void (composed::*run)()) {
    return {name, [run](dice& random, const boost::compute::command_queue& queue) {
                composed one{random, queue};
                try {
                    (one.*run)();
                } catch (const kiln::out_of_memory& error) {
                    BOOST_TEST(error.limit() < 100 * one.keys.size());
                }
                BOOST_TEST(one.data.holds(one.keys), one.size << " elements, cut at " << one.cut);
            }};
}

}  // namespace

std::vector<trial> composed_trials() {
    return {trial_of("set operations", &composed::set_operations),
            trial_of("inplace_merge and equal_range", &composed::merge_and_search),
            trial_of("top_k and argsort", &composed::ranks),
            trial_of("shuffle and nth_element", &composed::shuffle_and_select),
            trial_of("histogram", &composed::histogram),
            trial_of("segmented reduce and scan", &composed::segments),
            trial_of("run_length_encode and searches", &composed::runs_and_patterns),
            trial_of("rotate, permute and fold", &composed::rearrange)};
}

}  // namespace differential
