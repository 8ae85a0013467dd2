// Every algorithm under kiln::on(queue).limit(), against the same work on the first elements alone.
#include <kiln/kiln.hpp>

#include "support/limited.hpp"
#include "support/sorting.hpp"

#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <numeric>
#include <vector>

using namespace support;

namespace {

bool gets_cpu_kernels() { return target_of(queue()).device.kind == kiln::detail::device_kind::cpu; }

std::vector<std::size_t> sizes_of_each_sort() {
    std::vector<std::size_t> sizes = sort_thresholds<std::uint32_t, 4>();
    sizes.resize(std::min<std::size_t>(sizes.size(), gets_cpu_kernels() ? 5 : 3));
    sizes.push_back(2 * sizes.back() + 1);
    return sizes;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(limit)

BOOST_AUTO_TEST_CASE(calls_by_element) {
    for_each_limit(random_numbers, [](limited_input& in) {
        kiln::transform(in.data.begin(), in.data.end(), in.output.begin(), is_odd, in.where);
        numbers expected = in.live;
        std::transform(expected.begin(), expected.end(), expected.begin(), is_odd);
        BOOST_TEST(in.output.holds(written_over(in.blank, expected)));

        kiln::reverse_copy(in.data.begin(), in.data.end(), in.output.begin(), in.where);
        kiln::reverse(in.data.begin(), in.data.end(), in.where);
        expected.assign(in.live.rbegin(), in.live.rend());
        BOOST_TEST(in.output.holds(written_over(in.blank, expected)));
        BOOST_TEST(in.data.holds(written_over(in.all, expected)));

        kiln::sequence(in.data.begin(), in.data.end(), 5, in.where);
        kiln::copy(in.data.begin(), in.data.end(), in.output.begin(), in.where);
        std::iota(expected.begin(), expected.end(), 5U);
        BOOST_TEST(in.data.holds(written_over(in.all, expected)));
        BOOST_TEST(in.output.holds(written_over(in.blank, expected)));

        numbers fetched = in.blank;
        const auto end = kiln::copy(in.data.begin(), in.data.end(), fetched.begin(), in.where);
        BOOST_TEST(std::distance(fetched.begin(), end) == in.size);
        BOOST_TEST(fetched == written_over(in.blank, expected));
    });
}

BOOST_AUTO_TEST_CASE(a_kernel_may_change_its_own_limit) {
    for_each_limit(random_numbers, [](limited_input& in) {
        const guarded<std::int32_t> count({static_cast<std::int32_t>(in.size)});
        const auto body = [out = kiln::span(in.output), size = kiln::span(count)](auto i) {
            out[i] = 1U;
            kiln::atomic_add(size[0], 1);
        };
        kiln::for_each_index(in.all.size(), body, kiln::on(queue()).limit(count.begin()));
        BOOST_TEST(in.output.holds(written_over(in.blank, numbers(in.live.size(), 1))));
        BOOST_TEST(count.to_host()[0] == 2 * in.size);
    });
}

BOOST_AUTO_TEST_CASE(reductions) {
    for_each_limit(affine_maps, [](limited_input& in) {
        kiln::reduce(in.data.begin(), in.data.end(), in.output.begin(), compose, in.where);
        const std::uint32_t total = in.size == 0 ? 77 : std::accumulate(in.live.begin(), in.live.end(), 1U, compose);
        BOOST_TEST(in.output.to_host()[0] == total);
        std::uint32_t on_host = 77;
        kiln::reduce(in.data.begin(), in.data.end(), &on_host, compose, in.where);
        BOOST_TEST(on_host == total);

        const auto is_high = [](auto x) { return x >> 31U != 0U; };
        kiln::count_if(in.data.begin(), in.data.end(), is_high, in.into());
        BOOST_TEST(in.found() == std::count_if(in.live.begin(), in.live.end(), is_high));
        kiln::min_element(in.data.begin(), in.data.end(), in.into());
        BOOST_TEST(in.found() == std::min_element(in.live.begin(), in.live.end()) - in.live.begin());
        kiln::find(in.data.begin(), in.data.end(), in.all.back(), in.into());
        BOOST_TEST(in.found() == std::find(in.live.begin(), in.live.end(), in.all.back()) - in.live.begin());
        const auto middle = in.data.begin() + std::min<std::ptrdiff_t>(in.data.index_of(in.data.end()), 2);
        kiln::equal(in.data.begin(), in.data.end(), in.data.begin(), middle, in.into());
        BOOST_TEST(in.found() == (in.size == in.data.index_of(middle) ? 1 : 0));
    });
}

BOOST_AUTO_TEST_CASE(scans) {
    for_each_limit(affine_maps, [](limited_input& in) {
        kiln::inclusive_scan(in.data.begin(), in.data.end(), in.output.begin(), compose, in.where);
        std::partial_sum(in.live.begin(), in.live.end(), in.live.begin(), compose);
        BOOST_TEST(in.output.holds(written_over(in.blank, in.live)));
    });
}

BOOST_AUTO_TEST_CASE(runs) {
    for_each_limit(run_numbers, [](limited_input& in) {
        const guarded<std::uint32_t> lengths(in.blank);
        kiln::reduce_by_key(in.data.begin(), in.data.end(), kiln::make_constant_iterator(1U), in.output.begin(),
                            lengths.begin(), in.into());
        numbers keys, expected;
        for (const std::uint32_t key : in.live) {
            if (keys.empty() || keys.back() != key) keys.push_back(key), expected.push_back(0);
            ++expected.back();
        }
        BOOST_TEST(in.found() == static_cast<std::ptrdiff_t>(keys.size()));
        BOOST_TEST(in.output.holds(written_over(in.blank, keys)));
        BOOST_TEST(lengths.holds(written_over(in.blank, expected)));

        kiln::unique(in.data.begin(), in.data.end(), in.where.into(in.count.begin()));
        BOOST_TEST(in.count.to_host()[0] == static_cast<std::int64_t>(keys.size()));
        BOOST_TEST(in.data.holds(written_over(in.all, keys)));
    });
}

BOOST_AUTO_TEST_CASE(selections) {
    for_each_limit(random_numbers, [](limited_input& in) {
        kiln::copy_if(in.data.begin(), in.data.end(), in.output.begin(), is_odd, in.into());
        const auto middle = std::stable_partition(in.live.begin(), in.live.end(), is_odd);
        BOOST_TEST(in.found() == middle - in.live.begin());
        BOOST_TEST(in.output.holds(written_over(in.blank, numbers(in.live.begin(), middle))));
        kiln::stable_partition(in.data.begin(), in.data.end(), is_odd, in.into());
        BOOST_TEST(in.found() == middle - in.live.begin());
        BOOST_TEST(in.data.holds(written_over(in.all, in.live)));
    });
}

BOOST_AUTO_TEST_CASE(radix_sorts) {
    for_each_limit(sizes_of_each_sort(), random_numbers, [](limited_input& in) {
        kiln::sequence(in.output.begin(), in.output.end(), in.where);
        kiln::stable_sort_by_key(in.data.begin(), in.data.end(), in.output.begin(), in.where);
        const std::vector<std::size_t> order = stable_order(in.live);
        BOOST_TEST(in.data.holds(written_over(in.all, permuted(in.live, order))));
        BOOST_TEST(in.output.holds(written_over(in.blank, numbers(order.begin(), order.end()))));
    });
}

BOOST_AUTO_TEST_CASE(sorts_by_a_comparator) {
    const std::size_t most_short = state_of(queue()).tuning.get<merge_tuning>().short_bytes / 4;
    const std::size_t longer = gets_cpu_kernels() ? (is_emulated() ? 300 : 30000) : most_short + 1;
    for_each_limit({longer / 2, longer}, random_numbers, [](limited_input& in) {
        const auto is_greater = [](auto a, auto b) { return a > b; };
        kiln::sort(in.data.begin(), in.data.end(), is_greater, in.where);
        BOOST_TEST(in.data.holds(written_over(in.all, sorted(in.live, true))));
    });
}

BOOST_AUTO_TEST_CASE(searches_and_merges) {
    for_each_limit(run_numbers, [](limited_input& in) {
        const numbers others{0, 3, 4, 1000, 4000000};
        const guarded<std::uint32_t> second(others), bounds(others);
        kiln::upper_bound(in.data.begin(), in.data.end(), second.begin(), second.end(), bounds.begin(), in.where);
        numbers expected;
        for (const std::uint32_t value : others) {
            const auto bound = std::upper_bound(in.live.begin(), in.live.end(), value);
            expected.push_back(static_cast<std::uint32_t>(bound - in.live.begin()));
        }
        BOOST_TEST(bounds.holds(expected));

        expected.assign(in.all.size() + others.size(), 77);
        const guarded<std::uint32_t> merged(expected);
        kiln::merge(in.data.begin(), in.data.end(), second.begin(), second.end(), merged.begin(), in.where);
        std::merge(in.live.begin(), in.live.end(), others.begin(), others.end(), expected.begin());
        BOOST_TEST(merged.holds(expected));
    });
}

BOOST_AUTO_TEST_CASE(an_offset_past_the_limit_is_bad) {
    limited_input in(random_numbers(100), 60);
    const guarded<std::int32_t> offsets({0, 25, 60, 61});
    kiln::segmented_sort(in.data.begin(), in.data.end(), offsets.begin(), offsets.end(), in.where);
    BOOST_CHECK_THROW(kiln::finish(queue()), kiln::invalid_argument);
    BOOST_TEST(in.data.holds(in.all));
    kiln::segmented_sort(in.data.begin(), in.data.end(), offsets.begin(), offsets.end() - 1, in.where);
    kiln::finish(queue());
    std::sort(in.live.begin(), in.live.begin() + 25);
    std::sort(in.live.begin() + 25, in.live.end());
    BOOST_TEST(in.data.holds(written_over(in.all, in.live)));
}

BOOST_AUTO_TEST_CASE(only_whole_sets_get_a_ball) {
    using ball = kiln::ball<float, 1>;
    const guarded<float> points({0, 2, 10, 14, 100, 200});
    const guarded<ball> balls(std::vector<ball>(3, {{0}, -7}));
    const guarded<std::uint8_t> count({5});
    const auto where = kiln::on(queue()).limit(count.begin());
    kiln::miniball<1>(points.begin(), points.end(), 2, balls.begin(), where);
    const std::vector<ball> found = balls.to_host();
    BOOST_TEST(found[1].radius == 2.0F, boost::test_tools::tolerance(1e-5F));
    BOOST_TEST(found[2].radius == -7.0F);
    BOOST_TEST(kiln::miniball<1>(points.begin(), points.end(), where).radius == 50.0F,
               boost::test_tools::tolerance(1e-5F));
}

BOOST_AUTO_TEST_SUITE_END()
