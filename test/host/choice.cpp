// Where a call on host ranges runs, and that nothing but its speed depends on that.
#include <kiln/kiln.hpp>

#include "host/places.hpp"
#include "support/driver.hpp"
#include "support/types.hpp"

#include <boost/compute/lambda.hpp>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdint>
#include <functional>
#include <iterator>
#include <limits>
#include <list>
#include <numeric>
#include <string>
#include <string_view>
#include <vector>

using namespace support;

namespace {

bool launches(const std::function<void()>& action) { return driver_calls_during("clEnqueueNDRange", action) != 0; }

/// This is enough work for any device to gain from.
const auto scramble = [](auto x) {
    auto bits = kiln::cast<std::uint32_t>(x);
    for (int round = 0; round < 16; ++round) bits = (bits ^ bits >> 7U) * 0x9e3779b9U;
    return kiln::cast<int>(bits >> 1U);
};

ints scrambled(ints numbers) {
    std::transform(numbers.begin(), numbers.end(), numbers.begin(), scramble);
    return numbers;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(host_choice)

BOOST_AUTO_TEST_CASE(work_that_is_bound_by_memory_needs_a_device_that_shares_it) {
    const ints given = ints_below(50, 1 << 21);
    for (const bool shares : {false, true}) {
        const scoped_sharing sharing(queue(), shares);
        std::size_t found = 0;
        BOOST_TEST(launches([&] { found = kiln::count(given, 7, queue()); }) == shares);
        BOOST_TEST(found == static_cast<std::size_t>(std::count(given.begin(), given.end(), 7)));
        ints data(given.begin(), given.begin() + (1 << 18));
        const ints expected = scrambled(data);
        BOOST_TEST(launches([&] { kiln::transform(data, data, scramble, queue()); }));
        BOOST_TEST(data == expected);
    }
    BOOST_TEST(driver_calls_during("cl", [&] { kiln::count(given.begin(), given.begin() + 1000, 7); }) == 0U);
}

BOOST_AUTO_TEST_CASE(the_host_selects_and_counts_across_its_blocks) {
    const auto is_zero = [](auto x) { return x == 0; };
    for (const std::size_t count : sizes_around({1, 256, 512, 10000})) {
        for (const int bound : {1, 2, 1 << 24}) {  // It keeps all, half, or nearly none.
            const ints given = ints_below(bound, count);
            ints kept, runs, others, found;
            std::partition_copy(given.begin(), given.end(), std::back_inserter(kept), std::back_inserter(others),
                                is_zero);
            std::unique_copy(given.begin(), given.end(), std::back_inserter(runs));
            BOOST_TEST(kiln::count_if(given, is_zero, kiln::on_host) == kept.size());
            found.resize(count);
            found.erase(kiln::copy_if(given, found, is_zero, kiln::on_host), found.end());
            BOOST_TEST((found == kept));
            found = given;
            found.erase(kiln::remove_if(found, is_zero, kiln::on_host), found.end());
            BOOST_TEST((found == others));
            found = given;
            found.erase(kiln::unique(found, kiln::on_host), found.end());
            BOOST_TEST((found == runs));
        }
    }
}

BOOST_AUTO_TEST_CASE(a_selection_needs_a_device_of_several_cores) {
    const ints given = ints_below(2, 1 << 21);
    const ints ones(static_cast<std::size_t>(std::count(given.begin(), given.end(), 1)), 1);
    const auto is_one = [](auto x) { return x == 1; };
    for (const std::size_t cores : {2U, 4U}) {
        const private_context own;
        const scoped_sharing sharing(own.queue, true);
        state_of(own.queue).profile.compute_units = cores;
        ints kept(given.size());
        const auto select = [&] { kept.erase(kiln::copy_if(given, kept, is_one, own.queue), kept.end()); };
        BOOST_TEST(launches(select) == (cores == 4));
        BOOST_TEST((kept == ones));
    }
}

BOOST_AUTO_TEST_CASE(floats_that_might_round_otherwise_stay_on_the_host) {
    const std::vector<float> tenths(1 << 22, 0.1F);
    std::vector<float> out(tenths.size());
    float sum = 0;
    BOOST_TEST(!launches([&] {
        kiln::transform(
            tenths, out, [](auto x) { return kiln::exp(x); }, queue());
        kiln::reduce(tenths, &sum, queue());
        kiln::inclusive_scan(tenths, out, queue());
    }));
    // A running sum of floats would be 4% off.
    const double exact = double{0.1F} * (1 << 22);
    BOOST_TEST(std::abs(sum / exact - 1) < 1e-4);
    BOOST_TEST(out.back() == sum);
}

BOOST_AUTO_TEST_CASE(a_lambda_means_the_same_everywhere) {
    const ints given{0, 1, 5, 33, 0, 40};
    everywhere([&](const kiln::execution& where) {
        ints out(given.size());
        kiln::transform(
            given, out, [](auto x) { return kiln::select(x != 0, 100 / x, -1) + (1 << x); }, where);
        BOOST_TEST(out == (ints{0, 102, 52, 5, 0, 258}));
        out = given;
        kiln::for_each(
            out,
            [](auto& x) {
                x += 1;
                kiln::if_(x > 10, [] { kiln::return_(); });
                x *= 2;
            },
            where);
        BOOST_TEST(out == (ints{2, 4, 12, 34, 2, 41}));
    });
}

BOOST_AUTO_TEST_CASE(orders_and_totals_are_those_of_a_device) {
    const std::vector<float> floats{2, std::numeric_limits<float>::quiet_NaN(), -0.F, 0.F, 3};
    const std::vector<std::int64_t> large(6, 1700000000000000000);
    const std::vector<std::uint8_t> bytes(3, 200);
    everywhere([&](const kiln::execution& where) {
        const auto ends = kiln::minmax_element(floats, where);
        BOOST_TEST((ends.first == floats.begin() + 2 && ends.second == floats.begin() + 1));
        float sum = 0;
        kiln::reduce(large, &sum, where);
        BOOST_TEST(sum == 1.02e19F);
        std::vector<std::uint32_t> offsets(3);
        kiln::inclusive_scan(bytes, offsets, where);
        BOOST_TEST(offsets == (std::vector<std::uint32_t>{200, 400, 600}));
    });
}

BOOST_AUTO_TEST_CASE(what_only_one_side_can_do) {
    const std::list<std::string> words{"a", "bb", "a", "c"};
    std::vector<std::string> kept;
    kiln::copy_if(words, std::back_inserter(kept), [](const std::string& word) { return word.size() == 1; });
    kept.erase(kiln::unique(kept), kept.end());
    BOOST_TEST(kiln::accumulate(kept, std::string(">")) == ">ac");
    BOOST_CHECK_THROW(kiln::find(words, "c", kiln::on_device), kiln::unsupported);

    std::vector<slot_id> ids(3);
    kiln::generate(ids, [next = 4]() mutable { return next++; });
    BOOST_TEST((kiln::find(ids, slot_id(5)) == ids.begin() + 1));
    std::complex<float> sum;
    kiln::reduce(std::vector<std::complex<float>>(3, {1, 2}), &sum, kiln::on_host);
    BOOST_TEST(sum == std::complex<float>(3, 6));

    const guarded<int> table({5, 6, 7});
    ints data{2, 0};
    const auto look_up = [entries = kiln::view(table)](auto i) { return entries[i]; };
    BOOST_CHECK_THROW(kiln::transform(data, data, look_up, kiln::on_host), kiln::unsupported);
    kiln::transform(data, data, look_up, queue());
    kiln::transform(data, data, compute::lambda::_1 + 1, queue());
    BOOST_TEST(data == (ints{8, 6}));
    const std::list<int> list(2);
    BOOST_CHECK_THROW(kiln::transform(list, data, compute::lambda::_1 + 1, queue()), kiln::unsupported);
}

BOOST_AUTO_TEST_CASE(bad_ranges_change_nothing) {
    const ints given{1, 2, 3, 4}, map{3, -1, 4, 1 << 30};
    everywhere([&](const kiln::execution& where) {
        ints data = given, two{9, 9}, none;
        BOOST_CHECK_THROW(kiln::fill(data.end(), data.begin(), 0, where), kiln::invalid_argument);
        BOOST_CHECK_THROW(kiln::inclusive_scan(data.begin(), data.end() - 1, data.begin() + 1, where),
                          kiln::invalid_argument);
        BOOST_CHECK_THROW(kiln::inclusive_scan(data.begin(), data.end(), none.begin(), where), kiln::invalid_argument);
        BOOST_CHECK_THROW(kiln::unique_copy(data, data, where), kiln::invalid_argument);
        BOOST_CHECK_THROW(kiln::unique_copy(data, two, where), kiln::invalid_argument);
        BOOST_CHECK_THROW(kiln::top_k(data, 3, two, where), kiln::invalid_argument);
        BOOST_CHECK_THROW(kiln::segmented_reduce(data, map, two, where), kiln::invalid_argument);
        BOOST_TEST((data == given && two == ints{9, 9}));

        // An output needs room only for what is written, and a map may point beyond a container.
        ints pairs{5, 5, 6, 6};
        BOOST_TEST((kiln::unique_copy(pairs, two, where) == two.end() && two == ints{5, 6}));
        kiln::gather(map, given, data, where);
        BOOST_TEST(data == (ints{4, 0, 0, 0}));
    });
    std::vector<std::uint8_t> counts(1);
    BOOST_CHECK_THROW(kiln::histogram(ints(256), counts), kiln::invalid_argument);
}

BOOST_AUTO_TEST_CASE(a_map_beyond_its_container_reads_no_old_scratch) {
    everywhere([&](const kiln::execution& where) {
        const ints sevens(3, 7), beyond{3, 4, 5};
        const ints nines(30, 9);
        ints merged(60), out(3, 1);
        kiln::merge(nines, nines, merged, where);  // This leaves three small blocks of scratch that are not zero.
        kiln::gather(beyond, sevens, out, where);
        BOOST_TEST(out == ints(3, 0));
    });
}

BOOST_AUTO_TEST_CASE(indexed_ranges_of_many_sizes_leave_little_scratch) {
    const private_context own;
    const scoped_sharing separate(own.queue, false);
    constexpr int most = 1000;
    const ints given(most, 7);
    for (int last = most - 1; last > most - 100; --last) {
        const ints map{last, most};
        ints out(2, 1);
        kiln::gather(map, given, out, kiln::on_device(own.queue));
        BOOST_TEST(out == (ints{7, 0}));
    }
    BOOST_TEST(state_of(own.queue).scratch.idle_bytes() < 2 * sizeof(int) * given.size());
}

BOOST_AUTO_TEST_CASE(more_data_than_the_device_holds) {
    const scoped_variable limit("KILN_MEMORY_LIMIT", "60000");
    const private_context own;
    const scoped_sharing separate(own.queue, false);
    const auto where = kiln::on_device(own.queue);
    ints given = ints_below(3, 40001), found(given.size()), expected = found;

    int sum = 0;
    kiln::reduce(given, &sum, where);
    BOOST_TEST(sum == std::accumulate(given.begin(), given.end(), 0));
    BOOST_TEST(kiln::count(given, 2, where) == static_cast<std::size_t>(std::count(given.begin(), given.end(), 2)));
    kiln::inclusive_scan(given, found, where);
    std::inclusive_scan(given.begin(), given.end(), expected.begin());
    BOOST_TEST(found == expected);
    found = given;
    kiln::exclusive_scan(found, found, 5, where);
    std::exclusive_scan(given.begin(), given.end(), expected.begin(), 5);
    BOOST_TEST(found == expected);
    BOOST_TEST((kiln::transform(given, found, scramble, where) == found.end()));
    BOOST_TEST(found == scrambled(given));

    const auto is_odd = [](auto x) { return (x & 1) != 0; };
    expected = found;
    BOOST_TEST((kiln::stable_partition(found, is_odd, where) - found.begin() ==
                std::stable_partition(expected.begin(), expected.end(), is_odd) - expected.begin()));
    BOOST_TEST((kiln::copy_if(given, found, is_odd, where) - found.begin() ==
                std::copy_if(given.begin(), given.end(), expected.begin(), is_odd) - expected.begin()));
    BOOST_TEST(found == expected);
    found = expected = given;
    BOOST_TEST((kiln::unique(found, where) - found.begin() ==
                std::unique(expected.begin(), expected.end()) - expected.begin()));
    BOOST_TEST(found == expected);

    // A call that cannot be split is refused, unless the host may take over.
    BOOST_CHECK_THROW(kiln::rotate(found.begin(), found.begin() + 1, found.end(), where), kiln::out_of_memory);
    BOOST_TEST(found == expected);
    given.resize(1 << 18);
    expected = scrambled(given);
    kiln::transform(given, given, scramble, own.queue);
    BOOST_TEST(given == expected);
}

BOOST_AUTO_TEST_CASE(a_failed_build_leaves_it_to_the_host) {
    const private_context own;
    ints data = ints_below(1000, 1 << 18);
    const ints expected = scrambled(data);
    bool has_tried = false;
    const auto fail = [&](std::string_view function, std::size_t /*bytes*/) {
        has_tried = has_tried || function == "clBuildProgram";
        return function == "clBuildProgram" ? CL_BUILD_PROGRAM_FAILURE : CL_SUCCESS;
    };
    with_driver_hook(fail, [&] { kiln::transform(data, data, scramble, own.queue); });
    BOOST_TEST((has_tried && data == expected));
}

BOOST_AUTO_TEST_CASE(a_call_that_builds_ahead_does_not_wait) {
    const private_context own;
    state_of(own.queue).profile.build_nanoseconds = 1e15;
    const auto order = kiln::by([](auto x) { return x; });
    ints sample = ints_below(1000, 1 << 17), data = sample;
    BOOST_TEST(!launches([&] { kiln::sort(sample, order, own.queue); }));
    kiln::cache::build_ahead(own.queue, [&](auto& queue) { kiln::sort(sample, order, queue); }).get();
    BOOST_TEST(launches([&] { kiln::sort(data, order, own.queue); }));
    BOOST_TEST(data == sample);
}

BOOST_AUTO_TEST_SUITE_END()
