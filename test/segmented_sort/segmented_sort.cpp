#include <kiln/algorithm/segmented_sort.hpp>

#include "support/guarded.hpp"
#include "support/sorting.hpp"
#include "support/types.hpp"

#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <functional>
#include <numeric>

using namespace support;

namespace {

using lengths = std::vector<std::size_t>;

/// The segments start behind two elements that are in none. Another two follow them.
std::vector<int> offsets_of(const lengths& each) {
    std::vector<int> offsets{2};
    for (const std::size_t length : each) offsets.push_back(offsets.back() + static_cast<int>(length));
    return offsets;
}

std::size_t count_for(const std::vector<int>& offsets) { return static_cast<std::size_t>(offsets.back()) + 2; }

/// Where each element of the result comes from.
template <class T, class Less>
std::vector<std::size_t> order_within(const std::vector<T>& keys, const std::vector<int>& offsets, Less less) {
    std::vector<std::size_t> order(keys.size());
    std::iota(order.begin(), order.end(), std::size_t{0});
    for (std::size_t i = 1; i < offsets.size(); ++i) {
        std::stable_sort(order.begin() + offsets[i - 1], order.begin() + offsets[i],
                         [&](std::size_t a, std::size_t b) { return less(keys[a], keys[b]); });
    }
    return order;
}

/// Keys of one byte, so that an unstable sort shows.
template <class Value>
void check_pairs(const lengths& each, const compute::command_queue& on = queue()) {
    const std::vector<int> offsets = offsets_of(each);
    const std::vector<std::int8_t> keys = random_bits<std::int8_t>(count_for(offsets));
    const std::vector<Value> values = random_bits<Value>(keys.size(), 2);
    const guarded<int> device_offsets(offsets, 1, on);
    const guarded<std::int8_t> device_keys(keys, 3, on);
    const guarded<Value> device_values(values, 2, on);
    kiln::segmented_sort_by_key(device_keys.begin(), device_keys.end(), device_values.begin(), device_offsets.begin(),
                                device_offsets.end(), on);
    const std::vector<std::size_t> expected = order_within(keys, offsets, std::less<>{});
    BOOST_TEST(device_keys.holds(permuted(keys, expected)));
    BOOST_TEST(device_values.holds(permuted(values, expected)));
}

/// Mostly tiny, a quarter of them empty, and a few of many tiles.
lengths skewed_lengths() {
    lengths each{40001};
    for (const std::uint32_t bits : random_bits<std::uint32_t>(3000))
        each.push_back(bits % 4 == 0 ? 0 : 20000 / (bits / 4 % 20000 + 1));
    each.push_back(9000);
    return each;
}

/// Returns the keys and what the sort has made of them.
template <class Order>
std::pair<std::vector<float>, std::vector<float>> sort_floats(const std::vector<int>& offsets, Order order) {
    const std::vector<float> keys = random_bits<float>(count_for(offsets));
    const guarded<int> device_offsets(offsets);
    const guarded<float> data(keys);
    kiln::segmented_sort(data.begin(), data.end(), device_offsets.begin(), device_offsets.end(), order, queue());
    return {keys, data.to_host()};
}

std::vector<std::uint32_t> bits_of(const std::vector<float>& numbers) {
    std::vector<std::uint32_t> bits(numbers.size());
    std::memcpy(bits.data(), numbers.data(), sizeof(float) * numbers.size());
    return bits;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(segmented_sort)

BOOST_AUTO_TEST_CASE(lengths_around_every_threshold, *boost::unit_test::label("tiles")) {
    const kiln::detail::target target = target_of(queue());
    const kiln::detail::tile_shape tile = kiln::detail::fit_segment_tile(target, 4);
    lengths thresholds{2 * tile.size()};
    for (std::size_t length = tile.items_per_thread; length <= tile.size(); length *= 2) thresholds.push_back(length);
    if (!is_emulated()) thresholds.insert(thresholds.end(), {3 * tile.size(), 8 * tile.size()});
    check_pairs<std::uint16_t>(sizes_around(thresholds));
    check_pairs<std::uint16_t>(lengths(tile.group_size + 1, 2));  // one more than a batch
    check_pairs<std::uint16_t>({5});
}

BOOST_AUTO_TEST_CASE(skewed_lengths_with_small_and_large_values) {
    check_pairs<std::uint16_t>(skewed_lengths());
    check_pairs<blob<40>>(skewed_lengths());
}

BOOST_AUTO_TEST_CASE(as_many_segments_as_each_list_can_hold) {
    const kiln::detail::tile_shape tile = kiln::detail::fit_segment_tile(target_of(queue()), 4);
    for (const std::size_t length : {std::size_t{2}, tile.items_per_thread + 1, tile.size() / 2 + 1, tile.size() + 1}) {
        check_pairs<std::uint16_t>(lengths(30000 / length, length));
    }
}

BOOST_AUTO_TEST_CASE(floats_descend_from_nan) {
    const std::vector<int> offsets = offsets_of(skewed_lengths());
    const auto [keys, result] = sort_floats(offsets, std::greater<>{});
    const auto greater = [](float a, float b) { return key_less(b, a); };
    BOOST_TEST(bits_of(result) == bits_of(permuted(keys, order_within(keys, offsets, greater))));
}

BOOST_AUTO_TEST_CASE(an_inconsistent_comparator_leaves_each_element_in_its_segment) {
    const std::vector<int> offsets = offsets_of(skewed_lengths());
    const auto [keys, result] = sort_floats(offsets, [](auto a, auto b) { return a < b; });  // with NaNs among them
    const auto normalised = [&](const std::vector<std::uint32_t>& bits) {
        return permuted(bits, order_within(bits, offsets, std::less<>{}));
    };
    BOOST_TEST(normalised(bits_of(result)) == normalised(bits_of(keys)));
}

BOOST_AUTO_TEST_CASE(bad_or_missing_offsets_change_nothing) {
    const std::vector<float> keys = random_bits<float>(20000);
    std::vector<int> overlapping;  // far more work than good offsets could list
    for (int i = 0; i < 3000; ++i) overlapping.insert(overlapping.end(), {0, i % 2 == 0 ? 20000 : 100});
    const guarded<float> data(keys);
    for (const std::vector<int>& offsets :
         {{}, {0}, {0, 50, 20001}, {0, 50, 49, 100}, {-1, 50}, {0, 50, -1}, overlapping}) {
        const guarded<int> device_offsets(offsets);
        kiln::segmented_sort(data.begin(), data.end(), device_offsets.begin(), device_offsets.end(), std::greater<>{},
                             queue());
        BOOST_TEST(data.holds(keys));
    }
}

BOOST_AUTO_TEST_CASE(with_too_little_memory_for_a_copy, *boost::unit_test::label("any_kernel")) {
    const scoped_variable limited("KILN_MEMORY_LIMIT", "20000");
    const private_context own;
    check_pairs<std::uint16_t>(skewed_lengths(), own.queue);

    const std::vector<std::int8_t> keys = random_bits<std::int8_t>(50000);
    const guarded<std::int8_t> data(keys, 1, own.queue);
    const guarded<int> offsets({0, 50, 49, 50000}, 1, own.queue);
    kiln::segmented_sort(data.begin(), data.end(), offsets.begin(), offsets.end(), own.queue);
    BOOST_TEST(data.holds(keys));
}

BOOST_AUTO_TEST_CASE(offsets_may_not_lie_in_the_range) {
    const guarded<int> both({0, 3, 2, 1});
    BOOST_CHECK_THROW(kiln::segmented_sort(both.begin(), both.end(), both.begin(), both.begin() + 2, queue()),
                      kiln::invalid_argument);
    BOOST_TEST(both.holds({0, 3, 2, 1}));
}

BOOST_AUTO_TEST_CASE(host_ranges_in_either_place) {
    std::vector<int> offsets = offsets_of({3, 0, 9000, 1, 40});
    const std::vector<std::int8_t> keys = random_bits<std::int8_t>(count_for(offsets));
    const std::vector<std::uint16_t> values = random_bits<std::uint16_t>(keys.size(), 2);
    const std::vector<std::size_t> expected = order_within(keys, offsets, std::less<>{});
    for (const auto& place : {kiln::on_host, kiln::on_device(queue())}) {
        std::vector<std::int8_t> own_keys = keys;
        std::vector<std::uint16_t> own_values = values;
        kiln::segmented_sort_by_key(own_keys.begin(), own_keys.end(), own_values.begin(), offsets.begin(),
                                    offsets.end(), place);
        BOOST_TEST(own_keys == permuted(keys, expected));
        BOOST_TEST(own_values == permuted(values, expected));
    }

    std::vector<int> numbers{3, 2, 1, 0};
    for (const std::vector<int>& bad : {std::vector<int>{0, 2, 5}, {0, 3, 2}, {-1, 2}}) {
        BOOST_CHECK_THROW(kiln::segmented_sort(numbers.begin(), numbers.end(), bad.begin(), bad.end()),
                          kiln::invalid_argument);
    }
    offsets = {1, 3};
    kiln::segmented_sort(numbers.begin(), numbers.end(), offsets.begin(), offsets.end());
    BOOST_TEST(numbers == (std::vector<int>{3, 1, 2, 0}));
}

BOOST_AUTO_TEST_SUITE_END()
