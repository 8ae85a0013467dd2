// argsort, top_k, nth_element and shuffle, against a stable sort on the host.
#include <kiln/kiln.hpp>

#include "support/limited.hpp"
#include "support/sorting.hpp"

#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <numeric>
#include <vector>

using namespace support;
using boost::unit_test::label;

namespace {

/// Beyond this size a radix select takes over from the sort.
std::size_t least_selected() {
    return 4 * target_of(queue()).tuning.get<kiln::detail::radix_select_tuning>().small_bucket + 1;
}

/// Keys that a select tells apart by its first digit, by its last, and not at all.
template <class Check>
void for_each_spread(const Check& check) {
    const std::size_t large = is_emulated() ? least_selected() : 20 * least_selected();
    for (const std::size_t size : {std::size_t{1}, std::size_t{500}, large}) {
        for (const std::uint32_t mask : {UINT32_MAX, 0x3U, 0x80000U}) {
            numbers keys = random_numbers(size);
            for (std::uint32_t& each : keys) each &= mask;
            BOOST_TEST_CONTEXT(size << " keys under the mask " << mask) { check(keys); }
        }
    }
}

template <class T>
std::vector<T> first_of(const std::vector<T>& all, std::size_t k) {
    return {all.begin(), all.begin() + static_cast<std::ptrdiff_t>(std::min(k, all.size()))};
}

void check_split_at(const numbers& found, const numbers& keys, std::ptrdiff_t rank) {
    const numbers expected = sorted(keys);
    const std::uint32_t nth = expected.at(static_cast<std::size_t>(rank));
    BOOST_TEST(found.begin()[rank] == nth);
    BOOST_TEST(std::is_partitioned(found.begin(), found.end(), [&](std::uint32_t x) { return x < nth; }));
    BOOST_TEST(std::is_partitioned(found.begin(), found.end(), [&](std::uint32_t x) { return x <= nth; }));
    BOOST_TEST((sorted(found) == expected));
}

numbers shuffled(std::size_t size, std::uint64_t seed) {
    numbers all(size);
    std::iota(all.begin(), all.end(), 0U);
    const guarded<std::uint32_t> data(all);
    kiln::shuffle(data.begin(), data.end(), seed, queue());
    return data.to_host();
}

}  // namespace

BOOST_AUTO_TEST_SUITE(ranks)

BOOST_AUTO_TEST_CASE(argsort_is_stable_and_leaves_its_keys) {
    for_each_spread([](const numbers& keys) {
        const guarded<std::uint32_t> data(keys), indices(keys);
        BOOST_CHECK(kiln::argsort(data.begin(), data.end(), indices.begin(), queue()) == indices.end());
        const std::vector<std::size_t> order = stable_order(keys);
        BOOST_TEST(indices.holds({order.begin(), order.end()}));
        BOOST_TEST(data.holds(keys));
    });
}

BOOST_AUTO_TEST_CASE(an_index_must_fit_its_type) {
    const numbers keys = random_numbers(257);
    const guarded<std::uint32_t> data(keys);
    const guarded<std::uint8_t> indices{std::vector<std::uint8_t>(257)};
    const auto is_greater = [](auto a, auto b) { return a > b; };
    BOOST_CHECK_THROW(kiln::argsort(data.begin(), data.end(), indices.begin(), is_greater, queue()),
                      kiln::invalid_argument);
    kiln::argsort(data.begin(), data.end() - 1, indices.begin(), is_greater, queue());
    const std::vector<std::uint8_t> found = first_of(indices.to_host(), 256);
    BOOST_TEST(std::vector<std::size_t>(found.begin(), found.end()) == stable_order(first_of(keys, 256), true));
}

BOOST_AUTO_TEST_CASE(top_k_begins_a_stable_sort) {
    for_each_spread([](const numbers& keys) {
        const guarded<std::uint32_t> data(keys);
        const std::vector<std::size_t> order = stable_order(keys);
        for (const std::size_t k : {std::size_t{0}, std::size_t{100}, keys.size() / 5, keys.size() + 1}) {
            const std::vector<std::size_t> best = first_of(order, k);
            const guarded<std::uint32_t> best_keys{numbers(best.size())}, places{numbers(best.size())};
            const auto ends = kiln::top_k_by_key(data.begin(), data.end(), kiln::make_counting_iterator(0U), k,
                                                 best_keys.begin(), places.begin(), queue());
            BOOST_CHECK(ends == std::pair(best_keys.end(), places.end()));
            BOOST_TEST(best_keys.holds(permuted(keys, best)));
            BOOST_TEST(places.holds({best.begin(), best.end()}));
        }
        BOOST_TEST(data.holds(keys));
    });
}

BOOST_AUTO_TEST_CASE(the_greatest_floats_begin_with_the_nans) {
    const std::vector<float> keys = random_bits<float>(3 * least_selected());
    const guarded<float> data(keys), best{std::vector<float>(1000)};
    kiln::top_k(data.begin(), data.end(), 1000, best.begin(), std::greater<>(), queue());
    BOOST_TEST(best.holds(first_of(sorted(keys, true), 1000)));
    BOOST_CHECK_THROW(kiln::top_k(data.begin(), data.end(), -1, best.begin(), std::greater<>(), queue()),
                      kiln::invalid_argument);
}

BOOST_AUTO_TEST_CASE(nth_element_splits_the_range) {
    for_each_spread([](const numbers& keys) {
        const auto size = static_cast<std::ptrdiff_t>(keys.size());
        for (const std::ptrdiff_t rank : {std::ptrdiff_t{0}, size / 2, size - 1}) {
            const guarded<std::uint32_t> data(keys);
            kiln::nth_element(data.begin(), data.end(), data.end(), queue());
            BOOST_TEST(data.holds(keys));
            kiln::nth_element(data.begin(), data.begin() + rank, data.end(), queue());
            check_split_at(data.to_host(), keys, rank);
        }
    });
}

BOOST_AUTO_TEST_CASE(a_reproducible_split_repeats) {
    const numbers keys = random_numbers(3 * least_selected());
    const guarded<std::uint32_t> first(keys), second(keys);
    for (const auto* data : {&first, &second})
        kiln::nth_element(data->begin(), data->begin() + 777, data->end(), kiln::on(queue()).reproducible());
    check_split_at(first.to_host(), keys, 777);
    BOOST_TEST(second.holds(first.to_host()));
}

BOOST_AUTO_TEST_CASE(a_shuffle_follows_its_seed) {
    const numbers first = shuffled(1000, 1), in_order = sorted(first);
    BOOST_TEST((shuffled(1000, 1) == first && shuffled(1000, 2) != first && first != in_order));
    BOOST_TEST((std::adjacent_find(in_order.begin(), in_order.end()) == in_order.end() && in_order.back() == 999));
    const guarded<std::uint32_t> data(in_order);
    kiln::random_shuffle(data.begin(), data.end(), queue());
    BOOST_TEST((data.to_host() != in_order && sorted(data.to_host()) == in_order));
}

BOOST_AUTO_TEST_CASE(every_order_is_as_likely) {
    std::map<numbers, int> seen;
    for (std::uint64_t seed = 0; seed < 600; ++seed) ++seen[shuffled(3, seed)];
    BOOST_TEST(seen.size() == 6U);
    for (const auto& each : seen) BOOST_TEST(std::abs(each.second - 100) < 37);  // That is four standard deviations.
}

BOOST_AUTO_TEST_CASE(under_a_limit) {
    for_each_limit({200, 3 * least_selected()}, random_numbers, [](limited_input& in) {
        kiln::top_k(in.data.begin(), in.data.end(), 50, in.output.begin(), in.where);
        BOOST_TEST(in.output.holds(written_over(in.blank, first_of(sorted(in.live), 50))));

        kiln::argsort(in.data.begin(), in.data.end(), in.output.begin(), in.where);
        const std::vector<std::size_t> order = stable_order(in.live);
        BOOST_TEST(in.output.holds(written_over(in.blank, {order.begin(), order.end()})));

        kiln::nth_element(in.data.begin(), in.data.begin() + 20, in.data.end(), in.where);
        const numbers split = in.size > 20 ? first_of(in.data.to_host(), in.live.size()) : in.live;
        if (in.size > 20) check_split_at(split, in.live, 20);
        BOOST_TEST(in.data.holds(written_over(in.all, split)));

        kiln::shuffle(in.data.begin(), in.data.end(), 5, in.where);
        const numbers origins = shuffled(in.live.size(), 5);
        BOOST_TEST(in.data.holds(written_over(in.all, permuted(split, {origins.begin(), origins.end()}))));
    });
}

BOOST_AUTO_TEST_SUITE_END()
