// The primitives on more than 2^32 elements, and many times over. The device needs 9 GB, in buffers of 4.3.
#include <kiln/kiln.hpp>

#include "support/primitives.hpp"

#include <boost/test/unit_test.hpp>

#include <cstdint>
#include <numeric>

using namespace support;

namespace {

using byte = std::uint8_t;
constexpr std::uint64_t past = std::uint64_t{1} << 32;
constexpr std::uint64_t count = past + 1000003;

template <class Function>
auto computed(Function function) {
    return kiln::make_transform_iterator(kiln::make_counting_iterator(std::uint64_t{0}), function);
}

/// The first, one in the middle, those around 2^32, and the last.
template <class Iterator, class Expected>
void check_samples(Iterator first, std::uint64_t size, Expected expected) {
    for (const std::uint64_t i : {std::uint64_t{0}, size / 2, past - 1, past, past + 1, size - 1}) {
        if (i >= size) continue;
        std::uint64_t found = 0;
        kiln::copy(first + static_cast<std::ptrdiff_t>(i), first + static_cast<std::ptrdiff_t>(i + 1), &found, queue());
        BOOST_TEST(found == expected(i), "element " << i << " is " << found);
    }
    BOOST_TEST(kiln::equal(first, first + static_cast<std::ptrdiff_t>(size), computed(expected), queue()));
}

}  // namespace

BOOST_AUTO_TEST_SUITE(huge_primitives)

BOOST_AUTO_TEST_CASE(map_reduce_and_scan) {
    const kiln::vector<byte> data(count, queue());
    kiln::fill(data.begin(), data.end(), 3, queue());
    std::uint64_t sum = 0;
    kiln::reduce(data.begin(), data.end(), &sum, queue());
    BOOST_TEST(sum == 3 * count);
    BOOST_TEST(kiln::count(data.begin(), data.end(), 3, queue()) == count);

    kiln::fill(data.begin() + past + 5, data.begin() + past + 6, 4, queue());
    BOOST_CHECK(kiln::find(data.begin(), data.end(), 4, queue()) == data.begin() + past + 5);
    BOOST_CHECK(kiln::max_element(data.begin(), data.end(), queue()) == data.begin() + past + 5);
    kiln::exclusive_scan(data.begin(), data.end(), data.begin(), queue());
    check_samples(data.begin(), count, [](auto i) { return (3U * i + (i > past + 5)) % 256U; });
}

BOOST_AUTO_TEST_CASE(selecting) {
    const kiln::vector<byte> data(count, queue());
    const auto input = computed([](auto i) { return kiln::cast<byte>(kiln::select(i < 7U, 255U, i % 251U)); });
    const auto end = kiln::copy_if(
        input, input + count, data.begin(), [](auto x) { return x != 255; }, queue());
    BOOST_CHECK(end == data.end() - 7);
    check_samples(data.begin(), count - 7, [](auto i) { return (i + 7U) % 251U; });

    kiln::fill(data.begin(), data.begin() + 3, 9, queue());
    BOOST_CHECK(kiln::unique(data.begin(), end, queue()) == end - 2);
    check_samples(data.begin(), count - 9, [](auto i) { return (i + 9U) % 251U; });
    kiln::cache::release(queue().get_context());
}

BOOST_AUTO_TEST_CASE(by_key_and_search) {
    const auto keys = computed([](auto i) { return i / (past + 2); });
    const kiln::vector<std::uint64_t> lengths(2, queue());
    kiln::reduce_by_key(keys, keys + count, kiln::make_constant_iterator(1), kiln::make_discard_iterator(),
                        lengths.begin(), queue());
    BOOST_CHECK((lengths.to_host() == std::vector{past + 2, count - past - 2}));
    BOOST_CHECK(kiln::lower_bound(keys, keys + count, 1U, queue()) == keys + past + 2);
}

BOOST_AUTO_TEST_CASE(merging) {
    const kiln::vector<byte> first(past + 3, queue());
    const kiln::vector<byte> second(count - first.size(), queue());
    const kiln::vector<byte> merged(count, queue());
    kiln::fill(first.begin(), first.end() - 1, 1, queue());
    kiln::fill(first.end() - 1, first.end(), 3, queue());
    kiln::fill(second.begin(), second.end(), 2, queue());
    kiln::merge(first.begin(), first.end(), second.begin(), second.end(), merged.begin(), queue());
    check_samples(merged.begin(), count, [](auto i) { return 1U + (i >= past + 2) + (i == count - 1); });
}

BOOST_AUTO_TEST_CASE(repeats_expose_no_race) {
    const std::vector<std::uint32_t> runs = run_numbers(1 << 24);
    std::vector<std::uint32_t> maps = affine_maps(runs.size());
    const kiln::vector<std::uint32_t> given_runs(runs, queue());
    const kiln::vector<std::uint32_t> given_maps(maps, queue());
    std::partial_sum(maps.begin(), maps.end(), maps.begin(), compose);
    const kiln::vector<std::uint32_t> prefixes(maps, queue());
    const kiln::vector<std::uint32_t> data(runs.size(), queue());
    const auto numbers = kiln::make_counting_iterator(0U);
    for (int repeat = 0; repeat < 200; ++repeat) {
        kiln::inclusive_scan(given_maps.begin(), given_maps.end(), data.begin(), compose, queue());
        BOOST_REQUIRE(kiln::equal(data.begin(), data.end(), prefixes.begin(), queue()));
        kiln::copy(given_runs.begin(), given_runs.end(), data.begin(), queue());
        const auto end = kiln::unique(data.begin(), data.end(), queue());
        BOOST_REQUIRE(kiln::equal(data.begin(), end, numbers + runs.front(), numbers + runs.back() + 1, queue()));
    }
}

BOOST_AUTO_TEST_SUITE_END()
