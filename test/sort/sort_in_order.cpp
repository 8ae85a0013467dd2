// Sorting by comparators and by keys, of structs and of composed ranges.
#include <kiln/kiln.hpp>

#include "support/guarded.hpp"
#include "support/sorting.hpp"
#include "support/types.hpp"

#include <boost/test/unit_test.hpp>

#include <cstdint>
#include <numeric>

namespace {

struct track {
    std::uint8_t alive;
    std::int32_t type;
    double energy;
};

struct coded {
    std::uint64_t code;
    std::uint32_t index;
};

struct bulky {
    std::int16_t key;
    support::blob<70> payload;
};

}  // namespace

KILN_STRUCT(track, alive, type, energy)
KILN_STRUCT(coded, code)
KILN_STRUCT(bulky, key)

using namespace support;

namespace {

template <class T, class Order>
std::vector<std::size_t> host_order(const std::vector<T>& data, const Order& order) {
    std::vector<std::size_t> result(data.size());
    std::iota(result.begin(), result.end(), std::size_t{0});
    std::stable_sort(result.begin(), result.end(),
                     [&](std::size_t a, std::size_t b) { return order(data[a], data[b]); });
    return result;
}

template <class T, class Order>
void check_sort(const std::vector<T>& input, const Order& order) {
    const guarded<T> data(input, input.size() % 4);
    kiln::stable_sort(data.begin(), data.end(), order, queue());
    BOOST_TEST(data.holds(permuted(input, host_order(input, order))));
}

template <class T, class Order>
void check_both_sizes(const Order& order) {
    for (const std::size_t size : {100U, 40001U}) check_sort(random_bits<T>(size), order);
}

std::vector<track> random_tracks(std::size_t count) {
    std::vector<track> tracks = random_bits<track>(count);
    for (track& each : tracks) {
        each.alive %= 2;
        each.type %= 3;
    }
    return tracks;
}

/// The last is several tiles, and on a GPU beyond the sort for short inputs.
std::vector<std::size_t> merge_thresholds() {
    const kiln::detail::target target = target_of(queue());
    const auto& tuned = target.tuning.get<merge_tuning>();
    if (target.device.kind == kiln::detail::device_kind::cpu) {
        const std::size_t chunk = tuned.cpu_least_chunk;
        if (is_emulated()) return {chunk, tuned.cpu_short_items, 3 * chunk};
        return {chunk, 4, 16, tuned.cpu_short_items, 512, 1024, 1536, 2 * chunk, 3 * chunk, 8 * chunk};
    }
    const std::size_t short_tile = kiln::detail::fit_merge_tile(target, tuned.short_tile, 4, 0).size();
    const kiln::detail::tile_shape shape = kiln::detail::fit_merge_tile(target, tuned.tile, 4, 0);
    const std::size_t beyond = (tuned.short_bytes / 4 / shape.size() + 2) * shape.size();
    if (is_emulated()) return {short_tile, beyond};
    return {short_tile, 4, 16, 2 * short_tile, 3 * short_tile, tuned.short_bytes / 4, shape.group_size * shape.size(),
            beyond};
}

}  // namespace

BOOST_AUTO_TEST_SUITE(sort_in_order)

BOOST_AUTO_TEST_CASE(a_comparator_is_stable_around_every_threshold, *boost::unit_test::label("tiles")) {
    for (const std::size_t size : sizes_around(merge_thresholds())) {
        check_sort(random_bits<std::uint32_t>(size), [](auto a, auto b) { return a >> 24U > b >> 24U; });
    }
}

BOOST_AUTO_TEST_CASE(a_broken_comparator_loses_nothing_at_any_threshold, *boost::unit_test::label("tiles")) {
    for (const std::size_t size :
         {std::size_t{50}, 3 * merge_thresholds().front() + 7, merge_thresholds().back() + 77}) {
        for (const std::uint32_t mask : {0U, 1U, 0x1000U, 0xffffffffU}) {
            const std::vector<std::uint32_t> input = random_bits<std::uint32_t>(size);
            const guarded<std::uint32_t> data(input);
            // Always true, arbitrary, or right but for a rare lie.
            const auto broken = [=](auto a, auto b) {
                return kiln::select(mask == 0xffffffffU, (a < b) != ((a ^ b) % 997U == 0U),
                                    ((a * 31U + b) & mask) == 0U);
            };
            kiln::sort(data.begin(), data.end(), broken, queue());
            BOOST_CHECK(sorted(data.to_host()) == sorted(input));
        }
    }
}

BOOST_AUTO_TEST_CASE(more_cores_than_two) {
    private_context many;
    state_of(many.queue).profile.compute_units = 7;
    const std::vector<int> input = random_bits<int>(100003);
    const guarded<int> compared(input, 0, many.queue);
    const guarded<int> counted(input, 0, many.queue);
    kiln::sort(
        compared.begin(), compared.end(), [](auto a, auto b) { return a < b; }, many.queue);
    kiln::sort(counted.begin(), counted.end(), many.queue);
    BOOST_TEST(compared.holds(sorted(input)));
    BOOST_TEST(counted.holds(sorted(input)));
}

BOOST_AUTO_TEST_CASE(comparators_on_small_padded_and_large_elements) {
    check_both_sizes<std::int8_t>([](auto a, auto b) { return a / 4 < b / 4; });
    check_both_sizes<coded>([](auto a, auto b) { return a.code % 100U < b.code % 100U; });
    check_both_sizes<bulky>([](auto a, auto b) { return a.key < b.key; });
}

BOOST_AUTO_TEST_CASE(keys_of_small_padded_and_large_elements) {
    check_both_sizes<coded>(kiln::by([](auto c) { return c.code; }));
    check_both_sizes<bulky>(kiln::by([](auto b) { return kiln::descending(b.key); }));
    check_both_sizes<std::uint32_t>(
        kiln::by([](auto x) { return kiln::keys(x % 3U == 0U, kiln::cast<std::int16_t>(x)); }));
    check_both_sizes<std::array<std::int8_t, 3>>(kiln::by([](auto a) { return a; }));
}

BOOST_AUTO_TEST_CASE(a_key_longer_than_a_word) {
    const auto order = kiln::by([](auto t) { return kiln::keys(kiln::descending(t.alive), t.type, t.energy); });
    for (const std::size_t size : {100U, 40001U}) check_sort(random_tracks(size), order);
}

BOOST_AUTO_TEST_CASE(ids_by_what_other_arrays_hold) {
    const std::vector<track> host = random_tracks(40001);
    const guarded<track> tracks(host);
    const guarded<slot_id> slots(std::vector<slot_id>(host.size()));
    const auto key = [](auto t) { return kiln::descending(kiln::keys(t.alive, kiln::descending(t.type), t.energy)); };
    kiln::sequence(slots.begin(), slots.end(), queue());
    kiln::stable_sort(slots.begin(), slots.end(),
                      kiln::by([&, all = kiln::view(tracks)](auto slot) { return key(all[slot]); }), queue());
    std::vector<slot_id> expected;
    for (const std::size_t from : host_order(host, kiln::by(key))) expected.push_back(kiln::cast<slot_id>(from));
    BOOST_TEST(slots.holds(expected));
}

BOOST_AUTO_TEST_CASE(zips_as_keys_and_as_values) {
    const std::size_t count = 40001;
    const auto a = random_bits<std::int8_t>(count, 1);
    const auto b = random_bits<std::uint8_t>(count, 2);
    const auto c = random_bits<double>(count, 3);
    const auto d = random_bits<blob<3>>(count, 4);
    std::vector<std::pair<std::int8_t, std::uint8_t>> pairs(count);
    for (std::size_t i = 0; i < count; ++i) pairs[i] = {a[i], b[i]};
    const auto check_order = [&](const auto& order, const std::vector<std::size_t>& expected) {
        const guarded first(a);
        const guarded second(b);
        const guarded third(c);
        const guarded fourth(d);
        const auto keys = kiln::make_zip_iterator(first.begin(), second.begin());
        kiln::stable_sort_by_key(keys, keys + count, kiln::make_zip_iterator(third.begin(), fourth.begin()), order,
                                 queue());
        BOOST_TEST(first.holds(permuted(a, expected)));
        BOOST_TEST(second.holds(permuted(b, expected)));
        BOOST_TEST(third.holds(permuted(c, expected)));
        BOOST_TEST(fourth.holds(permuted(d, expected)));
    };
    check_order(std::greater<>{}, host_order(pairs, std::greater<>{}));
    const auto by_second = [](auto x, auto y) { return kiln::get<1>(x) < kiln::get<1>(y); };
    check_order(by_second, host_order(pairs, by_second));
    const auto by_sum = kiln::by([](auto x) { return kiln::get<0>(x) * 2 + kiln::get<1>(x); });
    check_order(by_sum, host_order(pairs, by_sum));
}

BOOST_AUTO_TEST_CASE(a_key_costs_passes_for_its_own_bytes_only) {
    const auto key = kiln::keys(kiln::descending(std::uint8_t{}), std::int32_t{}, std::pair<bool, double>{});
    BOOST_TEST(kiln::detail::key_bytes<std::decay_t<decltype(key)>> == 14U);
}

BOOST_AUTO_TEST_SUITE_END()
