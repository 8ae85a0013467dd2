// Keys that are made to defeat a sort which splits by a sample, and the keys of real programs. With small tiles, a
// short input goes through as many levels as a long one does.
#include <kiln/algorithm/argsort.hpp>
#include <kiln/algorithm/sort.hpp>
#include <kiln/algorithm/sort_by_key.hpp>

#include "harness/distribution.hpp"
#include "support/guarded.hpp"
#include "support/sorting.hpp"

#include <boost/test/unit_test.hpp>

#include <cstdint>
#include <numeric>
#include <vector>

using namespace support;
using perf::distribution;

namespace {

/// An emulator has time for the one that needs most levels.
std::vector<distribution> distributions() {
    if (is_emulated()) return {distribution::nested};
    std::vector<distribution> all;
    for (std::size_t i = 0; i < perf::distribution_names.size(); ++i) all.push_back(static_cast<distribution>(i));
    return all;
}

template <class Key>
std::vector<Key> keys_of(distribution kind, std::size_t count) {
    std::vector<Key> keys(count);
    for (std::size_t i = 0; i < count; ++i) keys[i] = perf::distributed_key<Key>(kind, i, count);
    return keys;
}

template <class Key>
void check_keys(std::size_t count, compute::command_queue& queue) {
    for (const distribution kind : distributions()) {
        const std::vector<Key> keys = keys_of<Key>(kind, count);
        const guarded<Key> data(keys, 1, queue);
        kiln::sort(data.begin(), data.end(), queue);
        BOOST_TEST_INFO(perf::distribution_names.at(static_cast<std::size_t>(kind)));
        BOOST_TEST(data.holds(sorted(keys)));
    }
}

void check_pairs(std::size_t count, compute::command_queue& queue) {
    std::vector<std::uint32_t> places(count);
    std::iota(places.begin(), places.end(), 0U);
    for (const distribution kind : distributions()) {
        BOOST_TEST_CONTEXT(perf::distribution_names.at(static_cast<std::size_t>(kind))) {
            const std::vector<std::uint64_t> keys = keys_of<std::uint64_t>(kind, count);
            const guarded<std::uint64_t> device_keys(keys, 1, queue);
            const guarded<std::uint32_t> device_places(places, 2, queue);
            kiln::stable_sort_by_key(device_keys.begin(), device_keys.end(), device_places.begin(), queue);
            const std::vector<std::size_t> expected = stable_order(keys);
            BOOST_TEST(device_keys.holds(permuted(keys, expected)));
            BOOST_TEST(device_places.holds(permuted(places, expected)));
        }
    }
}

template <class Key>
void check_indices(std::size_t count, compute::command_queue& queue) {
    for (const distribution kind : distributions()) {
        BOOST_TEST_CONTEXT(perf::distribution_names.at(static_cast<std::size_t>(kind))) {
            const std::vector<Key> keys = keys_of<Key>(kind, count);
            const guarded<Key> device_keys(keys, 1, queue);
            const guarded<std::uint32_t> indices(std::vector<std::uint32_t>(count, 7), 2, queue);
            kiln::argsort(device_keys.begin(), device_keys.end(), indices.begin(), queue);
            const std::vector<std::size_t> expected = stable_order(keys);
            BOOST_TEST(indices.holds({expected.begin(), expected.end()}));
            BOOST_TEST(device_keys.holds(keys));
        }
    }
}

/// All cases share this context, and so its programs. Each starts with the constants that make every sort go from the
/// top.
struct small_tiles {
    static compute::command_queue& shared_queue() {
        static auto* const shared = new private_context();
        return shared->queue;
    }

    small_tiles() {
        tuned.single_tile = {64, 1};
        tuned.splitter_tile = tuned.wide_splitter_tile = tuned.keys_tile = tuned.pairs_tile = {64, 4};
        tuned.most_merged_tiles = tuned.data_bytes_per_table_byte = 1;
        tuned.most_splitter_keys = tuned.most_swept_keys = 0;
    }
    ~small_tiles() { tuned = before; }
    small_tiles(const small_tiles&) = delete;
    small_tiles& operator=(const small_tiles&) = delete;

    compute::command_queue& queue = shared_queue();
    gpu_sort_tuning& tuned = state_of(queue).tuning.get<gpu_sort_tuning>();
    const gpu_sort_tuning before = tuned;
    const std::size_t count = is_emulated() ? 1100 : 20011;
};

auto groups_may_wait(boost::unit_test::test_unit_id /*test*/) {
    return holds_or_skips(state_of(queue()).profile.groups_may_wait, "the device has no fallback");
}

auto is_a_gpu(boost::unit_test::test_unit_id /*test*/) {
    return holds_or_skips(!state_of(queue()).profile.is_cpu && !is_emulated(), "this would take too long on a CPU");
}

}  // namespace

BOOST_AUTO_TEST_SUITE(hard_keys)

BOOST_FIXTURE_TEST_CASE(from_the_top, small_tiles) {
    check_pairs(count, queue);
    check_keys<float>(count, queue);
    check_indices<std::uint64_t>(count, queue);
}

BOOST_FIXTURE_TEST_CASE(one_work_group_finishes_what_the_levels_leave, small_tiles) {
    tuned.most_levels = 1;
    check_pairs(count / 2, queue);
    check_indices<std::uint64_t>(count / 2, queue);
}

BOOST_FIXTURE_TEST_CASE(between_splitters, small_tiles) {
    tuned.most_splitter_keys = count;
    check_pairs(count * 2 / 5, queue);  // Each bucket then has only four keys of the sample, so many overflow.
}

BOOST_FIXTURE_TEST_CASE(a_lopsided_sample_falls_back, small_tiles, *boost::unit_test::precondition(groups_may_wait)) {
    check_pairs(count, queue);
    tuned.most_splitter_keys = count;
    check_pairs(count * 2 / 5, queue);
}

BOOST_AUTO_TEST_CASE(a_first_sort_falls_back, *boost::unit_test::precondition(groups_may_wait)) {
    const std::vector<std::size_t> limits = sort_thresholds<std::uint32_t, 0>();
    for (const std::size_t count : {limits[1] + 1, limits[2] + 1}) {  // These take splitters, and one sweep.
        private_context own;
        state_of(own.queue).tuning.get<gpu_sort_tuning>().puts_off_long_builds = 1;
        const std::vector<std::uint32_t> keys = random_bits<std::uint32_t>(count);
        for (const std::string build : {"the stand-in", "the fast sort", ""}) {
            const std::uint64_t before = kiln::cache::statistics().source_builds;
            const guarded<std::uint32_t> data(keys, 1, own.queue);
            kiln::sort(data.begin(), data.end(), own.queue);
            BOOST_TEST_INFO(count << " keys, " << build);
            BOOST_TEST(kiln::cache::statistics().source_builds - before == (build.empty() ? 0U : 1U));
            BOOST_TEST(data.holds(sorted(keys)));
        }
    }
}

BOOST_AUTO_TEST_CASE(with_the_real_tiles, *boost::unit_test::precondition(is_a_gpu)) {
    for (const std::size_t count : {4099U, 300007U}) {
        check_keys<float>(count, queue());
        check_keys<double>(count, queue());
    }
    check_pairs(2700007, queue());
    check_indices<double>(2700007, queue());
}

BOOST_AUTO_TEST_SUITE_END()
