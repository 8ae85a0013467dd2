#include <kiln/algorithm/sort_by_key.hpp>

#include "support/guarded.hpp"
#include "support/sorting.hpp"
#include "support/types.hpp"

#include <boost/test/unit_test.hpp>

#include <cstdint>
#include <numeric>
#include <tuple>

using namespace support;

namespace {

/// About four of each key, so that an unstable sort shows.
template <class Key>
std::vector<Key> repeated_keys(std::size_t count) {
    const std::vector<Key> distinct = random_bits<Key>(count / 4 + 1);
    std::vector<std::size_t> picks = random_bits<std::size_t>(count, 3);
    for (std::size_t& pick : picks) pick %= distinct.size();
    return permuted(distinct, picks);
}

template <class Key, class Value, class Order = std::less<>>
void check_pairs(std::size_t count, Order order = {}) {
    const std::vector<Key> keys = repeated_keys<Key>(count);
    const std::vector<Value> values = random_bits<Value>(count, 4);
    const guarded<Key> device_keys(keys, count % 3);
    const guarded<Value> device_values(values, 5);
    kiln::stable_sort_by_key(device_keys.begin(), device_keys.end(), device_values.begin(), order, queue());
    const std::vector<std::size_t> expected = stable_order(keys, kiln::detail::is_descending<Order, Key>);
    BOOST_TEST(device_keys.holds(permuted(keys, expected)));
    BOOST_TEST(device_values.holds(permuted(values, expected)));
}

template <class Key, class Value>
void check_around_thresholds() {
    for (const std::size_t size : sizes_around(sort_thresholds<Key, sizeof(Value)>())) check_pairs<Key, Value>(size);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(sort_by_key)

BOOST_AUTO_TEST_CASE(values_of_one_word_around_every_threshold, *boost::unit_test::label("tiles")) {
    check_around_thresholds<std::int16_t, std::uint32_t>();
}

BOOST_AUTO_TEST_CASE(longer_values_around_every_threshold, *boost::unit_test::label("tiles")) {
    check_around_thresholds<std::uint8_t, blob<12>>();
    check_pairs<std::int16_t, blob<12>>(2 * sort_thresholds<std::int16_t, 12>()[1] + 1);
}

using value_types = std::tuple<char, color, slot_id, double, blob<3>, blob<16>, blob<200>>;
BOOST_AUTO_TEST_CASE_TEMPLATE(any_trivially_copyable_value, Value, value_types) {
    for (const std::size_t size : {20U, 1500U, 70001U}) check_pairs<float, Value>(size);
}

BOOST_AUTO_TEST_CASE(descending_is_stable_too) {
    for (const std::size_t size : {20U, 1500U, 400001U}) check_pairs<double, int>(size, std::greater<>{});
}

BOOST_AUTO_TEST_CASE(skewed_keys_past_every_cpu_threshold, *boost::unit_test::precondition(has_cpu_kernels)) {
    const private_context own;
    kiln::detail::device_state& state = state_of(own.queue);
    state.profile.compute_units = 3;
    state.tuning.get<cpu_sort_tuning>().max_bucket_bits = 7;
    state.tuning.get<cpu_sort_tuning>().bucket_bytes = 64;
    state.tuning.get<cpu_sort_tuning>().cached_bytes = 1024;
    state.tuning.get<cpu_sort_tuning>().rounds_items = 0;

    const auto check_mapped = [&](std::size_t count, auto map) {
        std::vector<std::uint32_t> keys = random_bits<std::uint32_t>(count);
        std::transform(keys.begin(), keys.end(), keys.begin(), map);
        const std::vector<std::uint16_t> values = random_bits<std::uint16_t>(count, 4);
        const guarded<std::uint32_t> device_keys(keys, 1, own.queue);
        const guarded<std::uint16_t> device_values(values, 5, own.queue);
        kiln::stable_sort_by_key(device_keys.begin(), device_keys.end(), device_values.begin(), own.queue);
        const std::vector<std::size_t> expected = stable_order(keys);
        BOOST_TEST(device_keys.holds(permuted(keys, expected)));
        BOOST_TEST(device_values.holds(permuted(values, expected)));
    };
    const std::size_t count = is_emulated() ? 701 : 70001;
    check_mapped(3 * count, [](std::uint32_t key) { return key & 0xfff0000fU; });  // spread, so it is staged
    check_mapped(count, [](std::uint32_t key) { return key >> key % 32; });        // crowded in every round
    check_mapped(count, [](std::uint32_t key) { return key % 3 << 30; });          // crowded and equal, in the scratch
    check_mapped(count, [](std::uint32_t key) { return key & 0x80010000U; });      // the same in the data
    check_mapped(count, [](std::uint32_t key) { return key & 0x80000003U; });      // few keys, after the second round
    check_mapped(count, [](std::uint32_t key) { return key & 0x80402010U; });
}

BOOST_AUTO_TEST_CASE(many_cores_need_little_more_scratch_than_a_copy,
                     *boost::unit_test::precondition(has_cpu_kernels)) {
    const private_context own;
    kiln::detail::device_state& state = state_of(own.queue);
    state.profile.compute_units = 64;
    const std::size_t count = state.tuning.get<cpu_sort_tuning>().serial_items + 1;
    const guarded<float> keys(random_bits<float>(count), 0, own.queue);
    const guarded<char> values(random_bits<char>(count), 0, own.queue);
    kiln::stable_sort_by_key(keys.begin(), keys.end(), values.begin(), own.queue);
    BOOST_TEST(state.scratch.idle_bytes() <= count * 5 * 115 / 100);
}

BOOST_AUTO_TEST_CASE(both_zeros_are_one_key) {
    std::vector<float> keys(32);
    for (std::size_t i = 1; i < keys.size(); i += 2) keys[i] = -0.0F;
    std::vector<int> values(32);
    std::iota(values.begin(), values.end(), 0);
    const guarded<float> device_keys(keys);
    const guarded<int> device_values(values);
    kiln::stable_sort_by_key(device_keys.begin(), device_keys.end(), device_values.begin(), queue());
    BOOST_TEST(device_keys.holds(keys));
    BOOST_TEST(device_values.holds(values));
}

BOOST_AUTO_TEST_CASE(keys_and_values_in_one_buffer) {
    const guarded<float> both({3, 1, 2, 30, 10, 20});
    kiln::sort_by_key(both.begin(), both.begin() + 3, both.begin() + 3, queue());
    BOOST_TEST(both.holds({1, 2, 3, 10, 20, 30}));
}

BOOST_AUTO_TEST_SUITE_END()
