// The scans, and the calls that work by key.
#include <kiln/detail/scan/recipes.hpp>
#include <kiln/kiln.hpp>

#include "support/driver.hpp"
#include "support/primitives.hpp"

#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <cstdint>
#include <numeric>

using namespace support;

namespace {

using words = std::vector<std::uint32_t>;

/// Calls visit(first, end) for each run.
template <class Equal, class Visit>
void for_each_run(const words& keys, Equal are_equal, Visit visit) {
    for (std::size_t first = 0, end = 0; first < keys.size(); first = end) {
        while (end < keys.size() && are_equal(keys[first], keys[end])) ++end;
        visit(first, end);
    }
}

constexpr auto have_same_half = [](auto a, auto b) { return a >> 1U == b >> 1U; };

}  // namespace

BOOST_AUTO_TEST_SUITE(scan)

BOOST_AUTO_TEST_CASE(inclusive_in_place_at_every_edge, *boost::unit_test::label("tiles")) {
    for_each_edge([](std::size_t size, std::size_t offset) {
        words maps = affine_maps(size);
        const guarded<std::uint32_t> data(maps, offset);
        BOOST_CHECK(kiln::inclusive_scan(data.begin(), data.end(), data.begin(), compose, queue()) == data.end());
        std::partial_sum(maps.begin(), maps.end(), maps.begin(), compose);
        BOOST_TEST(data.holds(maps));
    });
}

BOOST_AUTO_TEST_CASE(reduce_by_key_at_every_edge, *boost::unit_test::label("tiles")) {
    for_each_edge([](std::size_t size, std::size_t offset) {
        const words keys = run_numbers(size);
        const words maps = affine_maps(size);
        words first_keys;
        words totals;
        for_each_run(keys, have_same_half, [&](std::size_t first, std::size_t end) {
            first_keys.push_back(keys[first]);
            totals.push_back(std::accumulate(maps.data() + first, maps.data() + end, 1U, compose));
        });
        const guarded<std::uint32_t> device_keys(keys, offset);
        const guarded<std::uint32_t> values(maps);
        const guarded<std::uint32_t> key_output{words(size)};
        const guarded<std::uint32_t> value_output(words(size), offset);
        const auto ends =
            kiln::reduce_by_key(device_keys.begin(), device_keys.end(), values.begin(), key_output.begin(),
                                value_output.begin(), compose, have_same_half, queue());
        BOOST_TEST(key_output.holds(written_over(words(size), first_keys)));
        BOOST_TEST(value_output.holds(written_over(words(size), totals)));
        BOOST_CHECK(ends.first == key_output.begin() + static_cast<std::ptrdiff_t>(totals.size()));
        BOOST_CHECK(ends.second == value_output.begin() + static_cast<std::ptrdiff_t>(totals.size()));
    });
}

BOOST_AUTO_TEST_CASE(exclusive_sums_take_the_outputs_width) {
    for_some_sizes([](std::size_t size, std::size_t offset) {
        const std::vector<std::uint8_t> bytes = random_bits<std::uint8_t>(size);
        std::vector<std::uint64_t> sums(size);
        const guarded<std::uint8_t> input(bytes, offset);
        const guarded<std::uint64_t> output(sums);
        BOOST_CHECK(kiln::exclusive_scan(input.begin(), input.end(), output.begin(), queue()) == output.end());
        std::exclusive_scan(bytes.begin(), bytes.end(), sums.begin(), std::uint64_t{0});
        BOOST_TEST(output.holds(sums));
    });
}

BOOST_AUTO_TEST_CASE(an_integer_start_does_not_truncate_floats) {
    const guarded<float> data({0.5F, 0.25F, 4});
    kiln::exclusive_scan(data.begin(), data.end(), data.begin(), 1, queue());
    BOOST_TEST(data.holds({1, 1.5F, 1.75F}));
}

BOOST_AUTO_TEST_CASE(a_start_of_the_outputs_type_keeps_its_sign) {
    const guarded<unsigned> input({1, 2, 3});
    const guarded<int> output({0, 0, 0});
    kiln::exclusive_scan(
        input.begin(), input.end(), output.begin(), -1, [](auto a, auto b) { return kiln::max(a, b); }, queue());
    BOOST_TEST(output.holds({-1, 1, 2}));
}

BOOST_AUTO_TEST_CASE(an_operator_by_key_may_return_bool) {
    const guarded<int> keys({1, 1, 2, 2});
    const guarded<int> flags({1, 0, 0, 1});
    kiln::inclusive_scan_by_key(keys.begin(), keys.end(), flags.begin(), flags.begin(), std::logical_or<>(), queue());
    BOOST_TEST(flags.holds({1, 1, 0, 1}));
}

BOOST_AUTO_TEST_CASE(large_values) {
    for_some_sizes([](std::size_t size, std::size_t offset) {
        std::vector<five_maps> maps = fives_of_affine_maps(size);
        const five_maps init = fives_of_affine_maps(1)[0];
        const guarded<five_maps> data(maps, offset);
        kiln::exclusive_scan(data.begin(), data.end(), data.begin(), init, compose_five, queue());
        five_maps running = init;
        for (five_maps& each : maps) each = std::exchange(running, compose_five(running, each));
        BOOST_TEST(data.holds(maps));
    });
}

BOOST_AUTO_TEST_CASE(scans_by_key) {
    for_some_sizes([](std::size_t size, std::size_t offset) {
        const words keys = run_numbers(size);
        const words maps = affine_maps(size);
        constexpr std::uint32_t init = 0x12345677;
        words sums(size);
        words prefixes(size);
        for_each_run(keys, std::equal_to<>(), [&](std::size_t first, std::size_t end) {
            std::partial_sum(maps.data() + first, maps.data() + end, &sums[first]);
            std::exclusive_scan(maps.data() + first, maps.data() + end, &prefixes[first], init, compose);
        });
        const guarded<std::uint32_t> device_keys(keys);
        const guarded<std::uint32_t> values(maps, offset);
        const guarded<std::uint32_t> output{words(size)};
        BOOST_CHECK(kiln::inclusive_scan_by_key(device_keys.begin(), device_keys.end(), values.begin(), output.begin(),
                                                queue()) == output.end());
        kiln::exclusive_scan_by_key(device_keys.begin(), device_keys.end(), values.begin(), values.begin(), init,
                                    compose, queue());
        BOOST_TEST(output.holds(sums));
        BOOST_TEST(values.holds(prefixes));
    });
}

/// Along the range, the share of the items that begin a run rises from none to all, and stays there for some tiles.
BOOST_AUTO_TEST_CASE(runs_of_every_density) {
    constexpr std::size_t size = 90001;
    const words chances = random_bits<std::uint32_t>(size);
    const std::vector<std::uint64_t> numbers = random_bits<std::uint64_t>(size);
    words keys(size);
    for (std::size_t i = 1; i < size; ++i) keys[i] = keys[i - 1] + (chances[i] % 60000 + 15000 < i ? 1 : 0);
    words first_keys;
    std::vector<std::uint64_t> totals;
    std::vector<std::uint64_t> prefixes(size);
    for_each_run(keys, std::equal_to<>(), [&](std::size_t first, std::size_t end) {
        std::partial_sum(numbers.data() + first, numbers.data() + end, &prefixes[first]);
        first_keys.push_back(keys[first]);
        totals.push_back(prefixes[end - 1]);
    });
    const guarded<std::uint32_t> device_keys(keys, 1);
    const guarded<std::uint64_t> values(numbers);
    const guarded<std::uint32_t> key_output{words(totals.size())};
    const guarded<std::uint64_t> value_output{std::vector<std::uint64_t>(totals.size())};
    kiln::reduce_by_key(device_keys.begin(), device_keys.end(), values.begin(), key_output.begin(),
                        value_output.begin(), queue());
    kiln::inclusive_scan_by_key(device_keys.begin(), device_keys.end(), values.begin(), values.begin(), queue());
    BOOST_TEST(key_output.holds(first_keys));
    BOOST_TEST(value_output.holds(totals));
    BOOST_TEST(values.holds(prefixes));
}

BOOST_AUTO_TEST_CASE(run_lengths_of_zipped_keys_into_outputs_of_just_that_size) {
    const guarded<int> xs({1, 1, 1, 2, 2, 2});
    const guarded<float> ys({0.F, -0.F, 5, 5, 5, 5});
    const auto keys = kiln::make_zip_iterator(xs.begin(), ys.begin());
    const kiln::vector<int> lengths({0, 0, 0}, queue());
    const guarded<short> runs({0});
    const auto encode = [&](const auto& output) {
        kiln::reduce_by_key(keys, keys + 6, kiln::make_constant_iterator(1), kiln::make_discard_iterator(), output,
                            kiln::into(runs.begin(), queue()));
    };
    BOOST_CHECK_THROW(encode(lengths.begin() + 1), kiln::invalid_argument);
    BOOST_CHECK((lengths.to_host() == std::vector{0, 0, 0}));
    encode(lengths.begin());
    BOOST_CHECK((lengths.to_host() == std::vector{2, 1, 3}));
    BOOST_TEST(runs.holds({3}));
}

BOOST_AUTO_TEST_CASE(scratch_is_under_two_percent_and_a_warm_call_allocates_none) {
    const private_context own;
    const kiln::vector<std::uint8_t> input(1 << 20, own.queue);
    const kiln::vector<std::uint8_t> output(input.size(), own.queue);
    kiln::fill(input.begin(), input.end(), 3, own.queue);
    std::uint64_t sum = 0;
    const auto pipeline = [&] {
        kiln::reduce(input.begin(), input.end(), &sum, own.queue);
        kiln::inclusive_scan(input.begin(), input.end(), output.begin(), own.queue);
        BOOST_CHECK(kiln::copy_if(input.begin(), input.end(), output.begin(), is_odd, own.queue) == output.end());
    };
    pipeline();
    BOOST_TEST(sum == 3 * input.size());
    BOOST_TEST(state_of(own.queue).scratch.idle_bytes() < input.size() / 50);
    pipeline();
    BOOST_TEST(driver_calls_during("clCreateBuffer", pipeline) == 0);
}

auto scans_in_one_pass(boost::unit_test::test_unit_id /*test*/) {
    return holds_or_skips(kiln::detail::can_chain(state_of(queue()).profile, 4), "the device does not look back");
}

BOOST_AUTO_TEST_CASE(by_key_with_values_that_are_no_whole_words) {
    using triple = std::array<std::uint16_t, 3>;
    const auto add = [](auto a, auto b) {
        const auto sum = [&](std::size_t i) { return kiln::cast<std::uint16_t>(a[i] + b[i]); };
        return kiln::make<triple>(sum(0), sum(1), sum(2));
    };
    const words keys = run_numbers(1001);
    std::vector<triple> sums = random_bits<triple>(keys.size());
    const guarded<std::uint32_t> device_keys(keys);
    const guarded<triple> values(sums);
    kiln::inclusive_scan_by_key(device_keys.begin(), device_keys.end(), values.begin(), values.begin(), add, queue());
    for (std::size_t i = 1; i < keys.size(); ++i) {
        if (keys[i] == keys[i - 1]) sums[i] = add(sums[i - 1], sums[i]);
    }
    BOOST_TEST(values.holds(sums));
}

/// One tile runs, and finds all before it stalled between their two reports, but for the first.
BOOST_AUTO_TEST_CASE(looking_back_over_many_stalled_tiles, *boost::unit_test::precondition(scans_in_one_pass)) {
    namespace detail = kiln::detail;
    private_context own;
    state_of(own.queue).profile.compute_units = 0;  // Even a lone work-group must then draw a ticket.
    detail::device_call call(own.queue);
    const guarded<std::uint32_t> total({0}, 0, own.queue);
    const auto load = [](const detail::index_expr& /*i*/) { return detail::symbol_of(detail::lift(1U)); };
    const auto combine = [](detail::symbol a, detail::symbol b) {
        return detail::symbol_of(compose(detail::expr<std::uint32_t>(a), detail::expr<std::uint32_t>(b)));
    };
    const auto store = [](const detail::index_expr& /*i*/, detail::symbol /*item*/, detail::symbol /*prefix*/) {};
    const auto finish = [&](detail::symbol all) {
        detail::as_range(total.begin()).store(detail::first_index(), detail::expr<std::uint32_t>(all));
    };
    const detail::scan_hooks hooks({1, 4, load, {4, combine, false}, store, std::nullopt, std::nullopt, finish});
    detail::program& built = call.prepare(detail::single_pass_scan_recipe{{hooks}, false}, detail::unbounded);

    // A sub-group looks at 32 at a time.
    for (const std::size_t stalled : sizes_around({32, 96})) {
        const words maps = affine_maps(stalled + 1);
        std::vector<cl_ulong> states{maps.size()};
        constexpr cl_uint epoch = 7;
        for (const std::uint32_t each : maps)
            states.push_back(cl_ulong{2 * epoch + (states.size() == 1 ? 1 : 0)} << 32 | each);
        states.push_back(0);
        const kiln::vector<cl_ulong> on_device(states, own.queue);
        call.launch(built, "scan_tiles", 1, hooks, detail::index{maps.size() * built.shape.size() + 1},
                    detail::tile_chain{on_device.get_buffer().get(), epoch});
        BOOST_TEST(total.holds({std::accumulate(maps.begin(), maps.end(), 1U, compose)}));
    }
}

/// Nothing clears the states between launches, which lay them out differently for values of each size.
BOOST_AUTO_TEST_CASE(earlier_launches_leave_nothing_that_counts, *boost::unit_test::precondition(scans_in_one_pass)) {
    const std::size_t tile = target_of(queue()).tuning.get<scan_tuning>().tile.size();
    for (const std::size_t size : {5 * tile, 3 * tile, 7 * tile, 2 * tile}) {
        const words narrow = random_bits<std::uint32_t>(size);
        const guarded<std::uint32_t> sums(narrow);
        kiln::inclusive_scan(sums.begin(), sums.end(), sums.begin(), queue());
        words expected(size);
        std::partial_sum(narrow.begin(), narrow.end(), expected.begin());
        BOOST_TEST(sums.holds(expected));

        const std::vector<std::uint64_t> wide = random_bits<std::uint64_t>(size);
        const guarded<std::uint64_t> terms(wide);
        std::uint64_t sum = 0;
        kiln::reduce(terms.begin(), terms.end(), &sum, queue());
        BOOST_TEST(sum == std::reduce(wide.begin(), wide.end()));
    }
}

BOOST_AUTO_TEST_CASE(a_scan_by_key_may_write_onto_its_keys) {
    for_some_sizes([](std::size_t size, std::size_t offset) {
        const std::vector<std::uint32_t> runs = run_numbers(size);
        std::vector<std::uint32_t> ranks(size);
        for (std::size_t i = 1; i < size; ++i) ranks[i] = runs[i] == runs[i - 1] ? ranks[i - 1] + 1 : 0;
        const guarded<std::uint32_t> keys(runs, offset), ones(std::vector<std::uint32_t>(size, 1));
        kiln::exclusive_scan_by_key(keys.begin(), keys.end(), ones.begin(), keys.begin(), queue());
        BOOST_TEST(keys.holds(ranks));
    });
}

BOOST_AUTO_TEST_SUITE_END()
