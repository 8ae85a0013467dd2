// copy_if, remove_if, unique and partition.
#include <kiln/kiln.hpp>

#include "support/primitives.hpp"

#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <iterator>
#include <numeric>
#include <tuple>

using namespace support;

namespace {

using words = std::vector<std::uint32_t>;

template <class T>
std::ptrdiff_t length(const std::vector<T>& values) {
    return static_cast<std::ptrdiff_t>(values.size());
}

void check_unique(const words& runs, std::size_t offset, const compute::command_queue& on) {
    words kept;
    std::unique_copy(runs.begin(), runs.end(), std::back_inserter(kept));
    const guarded<std::uint32_t> data(runs, offset, on);
    BOOST_TEST(data.index_of(kiln::unique(data.begin(), data.end(), on)) == length(kept));
    BOOST_TEST(data.holds(written_over(runs, kept)));
}

void check_partition(words values, std::size_t offset, const compute::command_queue& on) {
    const guarded<std::uint32_t> data(values, offset, on);
    BOOST_TEST(data.index_of(kiln::partition(data.begin(), data.end(), is_odd, on)) ==
               std::stable_partition(values.begin(), values.end(), is_odd) - values.begin());
    BOOST_TEST(data.holds(values));
}

}  // namespace

BOOST_AUTO_TEST_SUITE(selection)

BOOST_AUTO_TEST_CASE(unique_at_every_edge, *boost::unit_test::label("tiles")) {
    for_each_edge([](std::size_t size, std::size_t offset) { check_unique(run_numbers(size), offset, queue()); });
}

BOOST_AUTO_TEST_CASE(copy_if_keeps_none_some_or_all) {
    for_some_sizes([](std::size_t size, std::size_t offset) {
        const std::vector<std::uint16_t> values = random_bits<std::uint16_t>(size);
        const guarded<std::uint16_t> input(values, offset);
        for (const int limit : {0, 300, 30000, 65536}) {
            const auto is_small = [limit](auto x) { return x < limit; };
            std::vector<int> kept;
            std::copy_if(values.begin(), values.end(), std::back_inserter(kept), is_small);
            const guarded<int> output(std::vector<int>(size, -1));
            BOOST_TEST(output.index_of(kiln::copy_if(input.begin(), input.end(), output.begin(), is_small, queue())) ==
                       length(kept));
            BOOST_TEST(output.holds(written_over(std::vector<int>(size, -1), kept)));
        }
    });
}

BOOST_AUTO_TEST_CASE(an_output_need_only_hold_what_is_kept) {
    const auto same_tens = [](auto a, auto b) { return a / 10 == b / 10; };
    const kiln::vector<int> data({0, 0, 0, 11, 12, 25, 31, 39}, queue());
    const kiln::vector<int> two({0, 0}, queue());
    BOOST_CHECK_THROW(kiln::unique_copy(data.begin() + 3, data.end(), two.begin(), same_tens, queue()),
                      kiln::invalid_argument);
    BOOST_CHECK_THROW(kiln::unique_copy(data.begin() + 3, data.end(), data.begin() + 1, same_tens, queue()),
                      kiln::invalid_argument);
    BOOST_CHECK((two.to_host() == std::vector{0, 0}));
    BOOST_CHECK(kiln::unique_copy(data.begin() + 3, data.end(), data.begin(), same_tens, queue()) == data.begin() + 3);
    BOOST_CHECK((data.to_host() == std::vector{11, 25, 31, 11, 12, 25, 31, 39}));
}

BOOST_AUTO_TEST_CASE(remove_if_moves_all_of_a_zip) {
    for_some_sizes([](std::size_t size, std::size_t offset) {
        const std::vector<std::uint8_t> flags = random_bits<std::uint8_t>(size);
        const std::vector<std::uint64_t> values = random_bits<std::uint64_t>(size, 2);
        std::vector<std::uint8_t> kept_flags;
        std::vector<std::uint64_t> kept_values;
        for (std::size_t i = 0; i < size; ++i) {
            if (is_odd(flags[i])) continue;
            kept_flags.push_back(flags[i]);
            kept_values.push_back(values[i]);
        }
        const guarded<std::uint8_t> first(flags, offset);
        const guarded<std::uint64_t> second(values);
        const guarded<std::uint64_t> kept({7});
        const auto both = kiln::make_zip_iterator(first.begin(), second.begin());
        kiln::remove_if(
            both, both + length(flags), [](auto pair) { return is_odd(kiln::get<0>(pair)); },
            kiln::into(kept.begin(), queue()));
        BOOST_TEST(first.holds(written_over(flags, kept_flags)));
        BOOST_TEST(second.holds(written_over(values, kept_values)));
        BOOST_TEST(kept.holds({kept_flags.size()}));
    });
}

/// What lies before the gap stays where it is, and all after it moves by one.
BOOST_AUTO_TEST_CASE(unique_with_one_repeat_or_none) {
    const kiln::detail::tile_shape tile = target_of(queue()).tuning.get<scan_tuning>().compact_tile;
    words numbers(3 * tile.size() + 1);
    std::iota(numbers.begin(), numbers.end(), 0U);
    check_unique(numbers, 0, queue());
    for (const std::size_t repeat : sizes_around({32 * tile.items_per_thread, tile.size(), 2 * tile.size()})) {
        if (repeat + 1 >= numbers.size()) continue;
        words with_repeat = numbers;
        with_repeat[repeat + 1] = with_repeat[repeat];
        BOOST_TEST_CONTEXT("after " << repeat) { check_unique(with_repeat, 1, queue()); }
    }
}

/// The last is too large for a single pass.
using wide_elements =
    std::tuple<std::array<std::uint32_t, 3>, std::array<std::uint32_t, 32>, std::array<std::uint32_t, 33>>;

BOOST_AUTO_TEST_CASE_TEMPLATE(remove_if_moves_wide_elements, Element, wide_elements) {
    const std::vector<Element> values = random_bits<Element>(3001);
    const auto starts_odd = [](auto element) { return is_odd(element[0]); };
    std::vector<Element> kept;
    std::remove_copy_if(values.begin(), values.end(), std::back_inserter(kept), starts_odd);
    const guarded<Element> data(values, 1);
    BOOST_TEST(data.index_of(kiln::remove_if(data.begin(), data.end(), starts_odd, queue())) == length(kept));
    BOOST_TEST(data.holds(written_over(values, kept)));
}

BOOST_AUTO_TEST_CASE(partition_is_stable) {
    for_some_sizes([](std::size_t size, std::size_t offset) {
        check_partition(random_bits<std::uint32_t>(size), offset, queue());
    });
}

BOOST_AUTO_TEST_CASE(little_memory_makes_pieces_and_none_leaves_the_data_alone) {
    {
        const scoped_variable limit("KILN_MEMORY_LIMIT", "6000");
        const private_context own(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
        for (const std::size_t size : {2048U, 2049U, 2050U, 10007U}) {
            check_unique(run_numbers(size), 1, own.queue);
            check_partition(random_bits<std::uint32_t>(size), 2, own.queue);
        }
    }
    const scoped_variable limit("KILN_MEMORY_LIMIT", "100");
    const private_context own;
    const words values = random_bits<std::uint32_t>(5000);
    const guarded<std::uint32_t> data(values, 0, own.queue);
    BOOST_CHECK_THROW(kiln::partition(data.begin(), data.end(), is_odd, own.queue), kiln::out_of_memory);
    BOOST_TEST(data.holds(values));
}

BOOST_AUTO_TEST_SUITE_END()
