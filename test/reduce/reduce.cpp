// reduce, and the calls that count, find and compare on its engine.
#include <kiln/kiln.hpp>

#include "support/driver.hpp"
#include "support/primitives.hpp"

#include <boost/compute/container/vector.hpp>
#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>

using namespace support;

struct affine_map {
    std::uint32_t bits;
};
KILN_STRUCT(affine_map, bits)

template <class Map, class = decltype(Map::bits)>
Map operator*(Map first, const Map& then) {
    first.bits = compose(first.bits, then.bits);
    return first;
}

BOOST_AUTO_TEST_SUITE(reduce)

BOOST_AUTO_TEST_CASE(sums_at_every_edge, *boost::unit_test::label("tiles")) {
    for_each_edge([](std::size_t size, std::size_t offset) {
        const std::vector<std::uint32_t> values = random_bits<std::uint32_t>(size);
        const guarded<std::uint32_t> input(values, offset);
        std::uint32_t sum = 7;
        kiln::reduce(input.begin(), input.end(), &sum, queue());
        BOOST_TEST(sum == (size == 0 ? 7 : std::accumulate(values.begin(), values.end(), 0U)));
    });
}

BOOST_AUTO_TEST_CASE(keeps_the_order_at_every_edge, *boost::unit_test::label("tiles")) {
    for_each_edge([](std::size_t size, std::size_t offset) {
        const std::vector<std::uint32_t> maps = affine_maps(size);
        const guarded<std::uint32_t> input(maps, offset);
        const guarded<std::uint32_t> result({1});
        kiln::reduce(input.begin(), input.end(), result.begin(), compose, queue());
        BOOST_TEST(result.holds({std::accumulate(maps.begin(), maps.end(), 1U, compose)}));
    });
}

BOOST_AUTO_TEST_CASE(the_result_widens_the_sum) {
    for_some_sizes([](std::size_t size, std::size_t offset) {
        const std::vector<std::int8_t> values = random_bits<std::int8_t>(size);
        const guarded<std::int8_t> input(values, offset);
        std::int64_t squares = 0;
        kiln::transform_reduce(
            input.begin(), input.end(), &squares, [](auto x) { return x * x * 10000; }, std::plus<>(), queue());
        const std::int64_t expected = std::inner_product(values.begin(), values.end(), values.begin(), std::int64_t{0});
        BOOST_TEST(squares == expected * 10000);
        BOOST_TEST(kiln::inner_product(input.begin(), input.end(), input.begin(), std::int64_t{-5}, queue()) ==
                   expected - 5);
    });
}

BOOST_AUTO_TEST_CASE(an_unsigned_result_does_not_change_what_is_least) {
    const guarded<short> input({5, -2, 9});
    const guarded<short> zeros({0, 0, 0});
    std::uint32_t least = 0;
    kiln::transform_reduce(
        input.begin(), input.end(), zeros.begin(), &least, compute::plus<short>(),
        [](auto a, auto b) { return kiln::min(a, b); }, queue());
    BOOST_TEST(least == static_cast<std::uint32_t>(-2));
}

BOOST_AUTO_TEST_CASE(the_type_of_a_total) {
    const auto total = [](const auto& values, auto result, auto... combine) {
        const guarded input(values);
        kiln::reduce(input.begin(), input.end(), &result, combine..., queue());
        return result;
    };
    const std::vector<std::uint8_t> bytes{200, 200, 200};
    BOOST_TEST(total(std::vector(3, 2000000000), 0.F) == 6e9F);
    BOOST_TEST(total(bytes, 0.F, std::plus<float>()) == 600);
    BOOST_TEST(total(bytes, 0, compute::add_sat<cl_uchar>()) == 255);
    BOOST_TEST(total(bytes, std::uint8_t{0}) == 600 % 256);

    const guarded<float> halves({0.5F, 1.5F});
    const guarded<float> product({0});
    kiln::inner_product(halves.begin(), halves.end(), halves.begin(), 0, kiln::into(product.begin(), queue()));
    BOOST_TEST(product.holds({2}));
}

BOOST_AUTO_TEST_CASE(a_structs_own_product_keeps_its_order) {
    const std::vector<std::uint32_t> maps = affine_maps(200001);
    const guarded<std::uint32_t> input(maps);
    const auto first = compute::make_buffer_iterator<affine_map>(input.begin().get_buffer(), input.begin().get_index());
    affine_map product{};
    kiln::reduce(first, first + 200001, &product, std::multiplies<>(), queue());
    BOOST_TEST(product.bits == std::accumulate(maps.begin(), maps.end(), 1U, compose));
}

BOOST_AUTO_TEST_CASE(values_and_predicates_of_other_types) {
    compute::vector<int> data(std::vector{4, -7, 9, -7}, queue());
    queue().finish();  // Boost.Compute reads data[1] on a fresh queue.
    BOOST_TEST(kiln::count(data.begin(), data.end(), data[1], queue()) == 2U);
    BOOST_TEST(kiln::none_of(data.begin(), data.end(), std::logical_not<int>(), queue()));
    const auto have_same_sign = [](auto a, auto b) { return (a < 0) == (b < 0); };
    BOOST_TEST(kiln::equal(data.begin(), data.begin() + 2, data.begin() + 2, have_same_sign, queue()));
    BOOST_TEST(
        !kiln::equal(data.begin(), data.begin() + 2, data.begin() + 1, data.begin() + 3, have_same_sign, queue()));
}

BOOST_AUTO_TEST_CASE(floats_give_the_same_bits_wherever_they_lie) {
    std::vector<compute::float2_> values(300001);
    double exact = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
        values[i] = {std::sin(static_cast<float>(i)) + 0.5F, 1};
        exact += values[i].x;
    }
    std::vector<compute::float2_> sums(20);
    for (std::size_t offset = 0; offset < sums.size(); ++offset) {
        const guarded<compute::float2_> input(values, offset);
        kiln::reduce(input.begin(), input.end(), &sums[offset], queue());
    }
    BOOST_TEST(std::count(sums.begin(), sums.end(), sums[0]) == 20);
    BOOST_TEST(std::abs(sums[0].x - exact) < 1e-5 * exact);
    BOOST_TEST(sums[0].y == 300001);
}

BOOST_AUTO_TEST_CASE(count_and_find) {
    for_some_sizes([](std::size_t size, std::size_t offset) {
        const std::vector<std::uint32_t> runs = run_numbers(size);
        const guarded<std::uint32_t> input(runs, offset);
        const guarded<std::uint64_t> on_device({9, 9});
        for (const std::uint32_t value : {0U, size == 0 ? 1 : runs[size / 3], size == 0 ? 1 : runs.back(), ~0U}) {
            const auto matches = static_cast<std::size_t>(std::count(runs.begin(), runs.end(), value));
            const std::ptrdiff_t place = std::find(runs.begin(), runs.end(), value) - runs.begin();
            BOOST_TEST(kiln::count(input.begin(), input.end(), value, queue()) == matches);
            BOOST_TEST(input.index_of(kiln::find(input.begin(), input.end(), value, queue())) == place);
            kiln::count(input.begin(), input.end(), value, kiln::into(on_device.begin(), queue()));
            kiln::find(input.begin(), input.end(), value, kiln::into(on_device.begin() + 1, queue()));
            BOOST_TEST(on_device.holds({matches, static_cast<std::uint64_t>(place)}));

            const auto is_value = [value](auto x) { return x == value; };
            BOOST_TEST(kiln::any_of(input.begin(), input.end(), is_value, queue()) == (matches != 0));
            BOOST_TEST(kiln::none_of(input.begin(), input.end(), is_value, queue()) == (matches == 0));
            BOOST_TEST(kiln::all_of(input.begin(), input.end(), is_value, queue()) == (matches == size));
        }
    });
}

BOOST_AUTO_TEST_CASE(find_stops_early_and_misses_no_edge_of_a_window) {
    const auto window = static_cast<std::uint32_t>(target_of(queue()).tuning.get<reduce_tuning>().first_search_window);
    const auto first = kiln::make_counting_iterator(0U);
    const auto find = [&](std::uint32_t value) {
        return kiln::find(first, first + 4000000000, value, queue()) - first;
    };
    for (const std::uint32_t place : {window - 1, window, 9 * window - 1, 9 * window}) BOOST_TEST(find(place) == place);
    BOOST_TEST(driver_calls_during("clEnqueueNDRangeKernel", [&] { find(5); }) <= 2);
}

BOOST_AUTO_TEST_CASE(equal_and_is_sorted) {
    for_some_sizes([](std::size_t size, std::size_t offset) {
        std::vector<std::uint32_t> runs = run_numbers(size);
        const guarded<std::uint32_t> sorted(runs, offset);
        BOOST_TEST(kiln::is_sorted(sorted.begin(), sorted.end(), queue()));
        BOOST_TEST(kiln::equal(sorted.begin(), sorted.end(), sorted.begin(), sorted.end(), queue()));
        if (size < 2) return;
        BOOST_TEST(!kiln::equal(sorted.begin(), sorted.end(), sorted.begin(), sorted.end() - 1, queue()));
        runs[size - 2] = runs.back() + 1;
        const guarded<std::uint32_t> spoilt(runs);
        BOOST_TEST(!kiln::is_sorted(spoilt.begin(), spoilt.end(), queue()));
        BOOST_TEST(!kiln::equal(sorted.begin(), sorted.end(), spoilt.begin(), queue()));

        const guarded<std::uint8_t> truths({9, 9});
        kiln::equal(sorted.begin(), sorted.end() - 2, spoilt.begin(), kiln::into(truths.begin(), queue()));
        kiln::equal(sorted.begin(), sorted.end(), spoilt.begin(), kiln::into(truths.begin() + 1, queue()));
        BOOST_TEST(truths.holds({1, 0}));
    });
}

BOOST_AUTO_TEST_CASE(extremes_break_ties_as_the_standard_library_does) {
    for_some_sizes([](std::size_t size, std::size_t offset) {
        const std::vector<std::int8_t> values = random_bits<std::int8_t>(size);
        const guarded<std::int8_t> input(values, offset);
        const auto [least, greatest] = std::minmax_element(values.begin(), values.end());
        const auto found = kiln::minmax_element(input.begin(), input.end(), queue());
        BOOST_TEST(input.index_of(found.first) == least - values.begin());
        BOOST_TEST(input.index_of(found.second) == greatest - values.begin());

        const auto by_size = [](auto a, auto b) { return kiln::abs(a) < kiln::abs(b); };
        BOOST_TEST(input.index_of(kiln::max_element(input.begin(), input.end(), by_size, queue())) ==
                   std::max_element(values.begin(), values.end(), by_size) - values.begin());
    });
}

BOOST_AUTO_TEST_CASE(floats_are_ordered_as_in_a_sort) {
    const float nan = std::numeric_limits<float>::quiet_NaN();
    const guarded<float> input({nan, 0.F, -0.F, 3, nan});
    BOOST_TEST(input.index_of(kiln::min_element(input.begin(), input.end(), queue())) == 1);
    BOOST_TEST(!kiln::is_sorted(input.begin(), input.end(), queue()));
    BOOST_TEST(kiln::is_sorted(input.begin() + 1, input.end(), queue()));
}

BOOST_AUTO_TEST_SUITE_END()
