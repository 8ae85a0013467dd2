// What the radix passes decide on the device: which digits to skip, whom to wait for, and whether a tile needs mending.
#include <kiln/algorithm/sort.hpp>
#include <kiln/algorithm/sort_by_key.hpp>
#include <kiln/bit_range.hpp>
#include <kiln/cache.hpp>

#include "support/guarded.hpp"
#include "support/sorting.hpp"

#include <boost/compute/function.hpp>
#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <cstdint>
#include <limits>

using namespace support;

namespace {

/// These are for a single tile, a few, splitters, and the passes through global memory.
std::vector<std::size_t> a_size_for_each_strategy() {
    const std::vector<std::size_t> limits = sort_thresholds<std::uint32_t, 0>();
    const std::size_t few = std::max<std::size_t>(limits[1], 5000);
    return {777, few - 5, few + 7001, std::max<std::size_t>(limits[2] + 30001, 70001)};
}

template <class T, class Order>
std::vector<T> stably_sorted(std::vector<T> keys, const Order& order) {
    std::stable_sort(keys.begin(), keys.end(), order);
    return keys;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(sort_passes)

BOOST_AUTO_TEST_CASE(any_set_of_digits_may_be_constant) {
    const std::vector<std::size_t> sizes = a_size_for_each_strategy();
    for (std::uint32_t digits = 0; digits < 16; ++digits) {
        std::uint32_t mask = 0;
        for (std::uint32_t digit = 0; digit < 4; ++digit) mask |= (digits >> digit & 1) * 0x91 << 8 * digit;
        for (const std::size_t size : {sizes[digits % 3], sizes.back()}) {
            std::vector<std::uint32_t> keys = random_bits<std::uint32_t>(size);
            for (std::uint32_t& key : keys) key = (key & mask) | 0x42244224;
            const std::vector<std::uint32_t> values = random_bits<std::uint32_t>(size, 2);
            const guarded<std::uint32_t> device_keys(keys, 1);
            const guarded<std::uint32_t> device_values(values, 2);
            kiln::stable_sort_by_key(device_keys.begin(), device_keys.end(), device_values.begin(), queue());
            const std::vector<std::size_t> expected = stable_order(keys);
            BOOST_TEST(device_keys.holds(permuted(keys, expected)));
            BOOST_TEST(device_values.holds(permuted(values, expected)));
        }
    }
}

BOOST_AUTO_TEST_CASE(one_key_is_enough_to_make_a_digit_vary) {
    for (const std::size_t size : a_size_for_each_strategy()) {
        for (const std::size_t place : {std::size_t{0}, size / 2, size - 1}) {
            std::vector<std::uint32_t> keys(size, 0x10101010);
            keys[place] = place == 0 ? 0x10111010 : 0x10100f10;
            const guarded<std::uint32_t> data(keys);
            kiln::sort(data.begin(), data.end(), queue());
            std::iter_swap(keys.begin() + static_cast<std::ptrdiff_t>(place),
                           place == 0 ? keys.end() - 1 : keys.begin());
            BOOST_TEST(data.holds(keys));
        }
    }
}

BOOST_AUTO_TEST_CASE(a_bit_range_is_a_key) {
    BOOST_TEST(kiln::bit_range(4, 12)(0xabcd) == 0xbcU);
    BOOST_TEST(kiln::bit_range(4, 64)(std::int8_t{-1}) == 0xfU);
    BOOST_TEST(kiln::bit_range(0, 64)(std::int64_t{-1}) == UINT64_MAX);
    BOOST_TEST(kiln::bit_range(32, 40)(-1) == 0U);
    BOOST_TEST(kiln::descending(kiln::bit_range(4, 12))(0xabcd) == 0x43U);
    BOOST_CHECK_THROW(kiln::bit_range(-1, 4), kiln::invalid_argument);
    BOOST_CHECK_THROW(kiln::bit_range(5, 4), kiln::invalid_argument);
    BOOST_CHECK_THROW(kiln::bit_range(0, 65), kiln::invalid_argument);

    for (const std::size_t size : a_size_for_each_strategy()) {
        const std::vector<int> keys = random_bits<int>(size);
        const auto check = [&](const kiln::bit_range& bits) {
            const guarded<int> data(keys);
            kiln::stable_sort(data.begin(), data.end(), kiln::by(bits), queue());
            BOOST_TEST(data.holds(stably_sorted(keys, kiln::by(bits))));
        };
        check({3, 20});
        const std::uint64_t builds = kiln::cache::statistics().source_builds;
        check({9, 9});
        check({29, 64});
        check(kiln::descending(kiln::bit_range(12, 27)));
        BOOST_TEST(kiln::cache::statistics().source_builds == builds);
    }
}

BOOST_AUTO_TEST_CASE(a_few_zeros_and_nans_keep_their_order) {
    const float nan = std::numeric_limits<float>::quiet_NaN();
    for (const std::size_t size : a_size_for_each_strategy()) {
        std::vector<float> keys;
        for (const int number : random_bits<int>(size)) keys.push_back(static_cast<float>(number));
        for (std::size_t i = 0; i < 40; ++i) keys[size / 3 + i] = i % 3 == 0 ? -0.0F : 0.0F;
        for (std::size_t i = 0; i < 40; ++i) keys[size / 3 * 2 + 5 * i] = i % 3 == 0 ? -nan : nan;
        const guarded<float> data(keys);
        kiln::stable_sort(data.begin(), data.end(), queue());
        BOOST_TEST(data.holds(sorted(keys)));
    }
}

BOOST_AUTO_TEST_CASE(every_size_from_one_tile_to_two) {
    private_context own;
    auto& tuned = state_of(own.queue).tuning.get<gpu_sort_tuning>();
    if (state_of(own.queue).profile.is_cpu)
        tuned.keys_tile = {64, 4};  // A GPU has time for the tile that it really uses.
    tuned.single_tile = {64, 1};
    tuned.most_merged_tiles = 1;
    tuned.most_splitter_keys = 0;
    const std::size_t tile = tuned.keys_tile.size();

    std::vector<std::uint32_t> keys;
    std::vector<std::uint32_t> expected;
    for (const std::uint32_t next : random_bits<std::uint32_t>(2 * tile)) {
        keys.push_back(next);
        expected.insert(std::upper_bound(expected.begin(), expected.end(), next), next);
        if (keys.size() < tile) continue;
        const guarded<std::uint32_t> data(keys, 1, own.queue);
        kiln::sort(data.begin(), data.end(), own.queue);
        BOOST_TEST_REQUIRE(data.holds(expected));
    }
}

BOOST_AUTO_TEST_CASE(stalled_tiles_are_waited_for) {
    // A marked key holds up its tile at each step, for far longer than the tiles after it take.
    BOOST_COMPUTE_FUNCTION(cl_uint, stalling, (cl_uint key), {
        volatile uint spins = key % 65536 == 77 ? 20000 : 0;
        while (spins != 0) spins = spins - 1;
        return key;
    });
    std::vector<std::uint32_t> keys = random_bits<std::uint32_t>(a_size_for_each_strategy().back() * 2);
    for (std::size_t i = 0; i < keys.size(); i += keys.size() / 5) keys[i] = keys[i] << 16 | 77;
    const guarded<std::uint32_t> data(keys);
    kiln::sort(data.begin(), data.end(), kiln::by(stalling), queue());
    std::sort(keys.begin(), keys.end());
    BOOST_TEST(data.holds(keys));
}

auto lacks_amds_builtins(boost::unit_test::test_unit_id /*test*/) {
    return holds_or_skips(state_of(queue()).profile.sub_groups.api != kiln::detail::sub_group_api::amd,
                          "this driver accepts AMD's sub-groups");
}

BOOST_AUTO_TEST_CASE(sub_groups_that_the_driver_rejects_are_left_out,
                     *boost::unit_test::precondition(lacks_amds_builtins)) {
    private_context own;
    kiln::detail::device_profile& profile = state_of(own.queue).profile;
    profile.sub_groups = {kiln::detail::sub_group_api::amd, 64};
    const std::vector<std::uint32_t> keys = random_bits<std::uint32_t>(777);
    const guarded<std::uint32_t> data(keys, 1, own.queue);
    kiln::sort(data.begin(), data.end(), own.queue);
    BOOST_TEST(data.holds(sorted(keys)));
}

BOOST_AUTO_TEST_CASE(two_sorts_at_once_again_and_again) {
    const bool is_cpu = state_of(queue()).profile.is_cpu;
    const std::size_t size = is_cpu ? a_size_for_each_strategy().back() : 3000017;
    const std::vector<std::uint32_t> keys = random_bits<std::uint32_t>(size);
    std::vector<std::uint32_t> expected = keys;
    std::sort(expected.begin(), expected.end());

    compute::command_queue other(queue().get_context(), queue().get_device());
    for (int repeat = 0; repeat < (is_cpu ? 3 : 200); ++repeat) {
        const guarded<std::uint32_t> first(keys, 1, queue());
        const guarded<std::uint32_t> second(keys, 2, other);
        kiln::sort(first.begin(), first.end(), queue());
        queue().flush();
        kiln::sort(second.begin(), second.end(), other);
        other.flush();
        BOOST_TEST_REQUIRE(first.holds(expected));
        BOOST_TEST_REQUIRE(second.holds(expected));
    }
}

BOOST_AUTO_TEST_SUITE_END()
