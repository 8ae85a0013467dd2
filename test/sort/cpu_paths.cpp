// The ways that a CPU's radix sort can take: rounds of splits, write buffers, and cells that overflow or hold ties.
#include <kiln/algorithm/sort.hpp>
#include <kiln/algorithm/sort_by_key.hpp>

#include "harness/distribution.hpp"
#include "support/guarded.hpp"
#include "support/sorting.hpp"

#include <boost/test/unit_test.hpp>

#include <cmath>
#include <cstdint>
#include <functional>
#include <numeric>
#include <vector>

using namespace support;

namespace {

/// All cases share this context, and so its programs. A short input then takes the ways of a long one.
compute::command_queue& small_caches() {
    static auto* const shared = [] {
        auto* const context = new private_context();
        kiln::detail::device_state& state = state_of(context->queue);
        state.profile.compute_units = 3;
        auto& tuned = state.tuning.get<cpu_sort_tuning>();
        tuned.few_items = 1;
        tuned.serial_items = 5000;
        tuned.rounds_items = 0;
        tuned.max_bucket_bits = 6;
        tuned.bucket_bytes = 1024;
        tuned.cached_bytes = tuned.cell_bytes = 64 << 10;
        return context;
    }();
    return shared->queue;
}

template <class Key, class Function>
std::vector<Key> keys_from(std::size_t count, const Function& key_at) {
    std::vector<Key> keys(count);
    for (std::size_t i = 0; i < count; ++i) keys[i] = static_cast<Key>(key_at(i));
    return keys;
}

template <class Key>
void check_descending(const std::vector<Key>& keys) {
    const guarded<Key> data(keys, 1, small_caches());
    kiln::sort(data.begin(), data.end(), std::greater<>{}, small_caches());
    BOOST_TEST(data.holds(sorted(keys, true)));
}

void check_pairs(const std::vector<double>& keys) {
    std::vector<std::uint32_t> places(keys.size());
    std::iota(places.begin(), places.end(), 0U);
    const guarded<double> device_keys(keys, 0, small_caches());
    const guarded<std::uint32_t> device_places(places, 3, small_caches());
    kiln::stable_sort_by_key(device_keys.begin(), device_keys.end(), device_places.begin(), small_caches());
    const std::vector<std::size_t> expected = stable_order(keys);
    BOOST_TEST(device_keys.holds(permuted(keys, expected)));
    BOOST_TEST(device_places.holds(permuted(places, expected)));
}

constexpr std::size_t buffered_count = 200003;  // This leaves each thread's workspace room for write buffers.

}  // namespace

BOOST_AUTO_TEST_SUITE(cpu_paths, *boost::unit_test::precondition(has_cpu_kernels))

BOOST_AUTO_TEST_CASE(every_distribution) {
    for (std::size_t number = 0; number < perf::distribution_names.size(); ++number) {
        BOOST_TEST_CONTEXT(perf::distribution_names.at(number)) {
            const auto kind = static_cast<perf::distribution>(number);
            check_descending(keys_from<std::int32_t>(buffered_count, [&](std::size_t i) {
                return perf::distributed_key<std::int32_t>(kind, i, buffered_count);
            }));
            check_pairs(keys_from<double>(
                buffered_count, [&](std::size_t i) { return perf::distributed_key<double>(kind, i, buffered_count); }));
        }
    }
}

BOOST_AUTO_TEST_CASE(the_second_round_has_write_buffers_too) {
    // Nearly all keys share a bucket of the first round, and are spread evenly within it.
    const auto key_at = [](std::size_t i) { return perf::scramble(i) >> (i % 100 == 0 ? 33 : 54); };
    check_descending(keys_from<std::int32_t>(2 * buffered_count, key_at));
    check_pairs(keys_from<double>(buffered_count, [](std::size_t i) {
        return i % 100 == 0 ? perf::fraction(i) : 0.5 + std::ldexp(perf::fraction(i), -40);
    }));
}

BOOST_AUTO_TEST_CASE(the_sample_misses_the_keys_that_differ) {
    for (const int common : {INT32_MIN, 7, INT32_MAX}) {
        std::vector<std::int32_t> keys(30001, common);
        keys[1] = 6, keys[20000] = INT32_MAX, keys[29999] = 8, keys[30000] = INT32_MIN;
        check_descending(keys);
    }
}

BOOST_AUTO_TEST_CASE(a_cell_of_any_size) {
    for (std::size_t crowd = 1; crowd < 50; ++crowd) {
        const auto key_at = [&](std::size_t i) { return i < crowd ? 500000 + i * 7 % 11 : i * 7919 % 1000 * 1000; };
        check_descending(keys_from<std::int32_t>(1000, key_at));
        check_pairs(keys_from<double>(1000, [&](std::size_t i) { return 0x1p20 + static_cast<double>(key_at(i)); }));
    }
}

BOOST_AUTO_TEST_CASE(keys_that_differ_only_beyond_their_tags) {
    check_pairs(keys_from<double>(3001, [](std::size_t i) {
        return 1 + static_cast<double>(i % 600) / 1024 + std::ldexp(static_cast<double>(perf::scramble(i) % 3), -52);
    }));
}

BOOST_AUTO_TEST_CASE(zeros_and_nans_keep_their_order_in_a_cell) {
    // These keys' bits are spread evenly, on both sides of zero and up to the NaNs.
    std::vector<double> keys = random_bits<double>(3001);
    for (std::size_t i = 0; i < 6; ++i) {
        keys[400 * i] = i % 2 == 0 ? 0.0 : -0.0;
        keys[400 * i + 1] = i % 3 == 0 ? std::nan("1") : -std::nan("2");
    }
    check_pairs(keys);
}

BOOST_AUTO_TEST_SUITE_END()
