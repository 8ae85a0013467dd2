// copy, fill, replace, transform, for_each, gather and scatter.
#include <kiln/kiln.hpp>

#include "support/primitives.hpp"
#include "support/types.hpp"

#include <boost/compute/closure.hpp>
#include <boost/compute/lambda.hpp>
#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <list>
#include <numeric>
#include <random>
#include <sstream>

using namespace support;

BOOST_AUTO_TEST_SUITE(map)

BOOST_AUTO_TEST_CASE(transform_at_every_edge, *boost::unit_test::label("tiles")) {
    const auto function = [](auto a, auto b) { return a * 3U + b; };
    for_each_edge([&](std::size_t size, std::size_t offset) {
        std::vector<std::uint32_t> first = random_bits<std::uint32_t>(size);
        const std::vector<std::uint8_t> second = random_bits<std::uint8_t>(size, 2);
        const guarded<std::uint32_t> in_place(first, offset);
        const guarded<std::uint8_t> other(second);
        const auto end =
            kiln::transform(in_place.begin(), in_place.end(), other.begin(), in_place.begin(), function, queue());
        std::transform(first.begin(), first.end(), second.begin(), first.begin(), function);
        BOOST_TEST(in_place.holds(first));
        BOOST_CHECK(end == in_place.end());
    });
}

BOOST_AUTO_TEST_CASE(transform_converts_to_the_output) {
    const guarded<int> input({-3, 0, 5});
    const guarded<float> output(std::vector<float>(3));
    kiln::transform(
        input.begin(), input.end(), output.begin(), [](auto x) { return x / 2; }, queue());
    BOOST_TEST(output.holds({-1, 0, 2}));
    kiln::transform(input.begin(), input.end(), output.begin(), output.begin(), std::minus<short>(), queue());
    BOOST_TEST(output.holds({-2, 0, 3}));
}

BOOST_AUTO_TEST_CASE(fill_with_any_value) {
    for_some_sizes([](std::size_t size, std::size_t offset) {
        const blob<7> value{1, 2, 3, 4, 5, 6, static_cast<unsigned char>(size)};
        const guarded<blob<7>> data(random_bits<blob<7>>(size), offset);
        kiln::fill(data.begin(), data.end(), value, queue());
        BOOST_TEST(data.holds(std::vector(size, value)));
    });
    const guarded<float> floats({1, 2, 3});
    kiln::fill(floats.begin() + 1, floats.end(), 0.1, queue());
    BOOST_TEST(floats.holds({1, 0.1F, 0.1F}));
}

BOOST_AUTO_TEST_CASE(replace_compares_as_the_host_does) {
    const guarded<float> data({0.F, 1, -0.F, 2});
    kiln::replace(data.begin(), data.end(), 0, 7, queue());
    BOOST_TEST(data.holds({7, 1, 7, 2}));
}

BOOST_AUTO_TEST_CASE(for_each_changes_what_it_takes_by_reference) {
    using pair = std::pair<int, short>;
    const kiln::vector<pair> data({{1, 2}, {3, 4}}, queue());
    kiln::for_each(
        data.begin(), data.end(), [](auto& each) { each.second += each.first; }, queue());
    BOOST_CHECK((data.to_host() == std::vector<pair>{{1, 3}, {3, 7}}));

    const auto numbers = kiln::make_counting_iterator(0);
    BOOST_CHECK_THROW(kiln::for_each(
                          numbers, numbers + 2, [](auto& each) { ++each; }, queue()),
                      kiln::invalid_argument);
}

BOOST_AUTO_TEST_CASE(for_each_assigns_to_a_placeholder) {
    using compute::lambda::_1;
    const guarded<int> data({1, 2, 3});
    kiln::for_each(data.begin(), data.end(), _1 = _1 * 2, queue());
    BOOST_TEST(data.holds({2, 4, 6}));
}

BOOST_AUTO_TEST_CASE(for_each_runs_a_closure_for_its_effect) {
    const kiln::vector<int> counts({0, 0, 0}, queue());
    const compute::closure<void(int), boost::tuple<const kiln::vector<int>&>> tally(
        "tally", boost::tie(counts), "void tally(int x, global int* counts) { atomic_inc(counts + x % 3); }");
    const auto numbers = kiln::make_counting_iterator(0);
    kiln::for_each(numbers, numbers + 10000, tally, queue());
    BOOST_CHECK((counts.to_host() == std::vector{3334, 3333, 3333}));
}

BOOST_AUTO_TEST_CASE(gather_undoes_scatter) {
    for_some_sizes([](std::size_t size, std::size_t offset) {
        std::vector<std::uint32_t> places(size);
        std::iota(places.begin(), places.end(), 0U);
        std::shuffle(places.begin(), places.end(), std::mt19937(1));
        const std::vector<std::int16_t> values = random_bits<std::int16_t>(size);
        std::vector<int> expected(size);
        for (std::size_t i = 0; i < size; ++i) expected[places[i]] = values[i];

        const guarded<std::uint32_t> map(places, offset);
        const guarded<std::int16_t> input(values);
        const guarded<int> scattered(std::vector<int>(size), offset);
        const guarded<std::int16_t> gathered{std::vector<std::int16_t>(size)};
        kiln::scatter(input.begin(), input.end(), map.begin(), scattered.begin(), queue());
        kiln::gather(map.begin(), map.end(), scattered.begin(), gathered.begin(), queue());
        BOOST_TEST(scattered.holds(expected));
        BOOST_TEST(gathered.holds(values));
    });
}

BOOST_AUTO_TEST_CASE(indices_outside_the_buffer_touch_nothing) {
    const kiln::vector<int> table({10, 20, 30}, queue());
    const guarded<int> map({2, -1, 3, 0});
    const guarded<int> values({5, 6, 7, 8});
    kiln::scatter(values.begin(), values.end(), map.begin(), table.begin(), queue());
    BOOST_CHECK((table.to_host() == std::vector{8, 20, 5}));
    kiln::gather(map.begin(), map.end(), table.begin(), map.begin(), queue());
    BOOST_TEST(map.holds({5, 0, 0, 8}));
}

BOOST_AUTO_TEST_CASE(copy_there_and_back) {
    for_some_sizes([](std::size_t size, std::size_t offset) {
        const std::vector<std::uint64_t> host = random_bits<std::uint64_t>(size);
        const guarded<std::uint64_t> first(std::vector<std::uint64_t>(size), offset);
        const guarded<std::uint64_t> second{std::vector<std::uint64_t>(size)};
        std::vector<std::uint64_t> back(size);
        BOOST_CHECK(kiln::copy(host.begin(), host.end(), first.begin(), queue()) == first.end());
        BOOST_CHECK(kiln::copy(first.begin(), first.end(), second.begin(), queue()) == second.end());
        BOOST_CHECK(kiln::copy(second.begin(), second.end(), back.begin(), queue()) == back.end());
        BOOST_TEST(first.holds(host));
        BOOST_TEST(second.holds(host));
        BOOST_CHECK(back == host);
    });
}

BOOST_AUTO_TEST_CASE(copy_takes_any_iterators_and_converts) {
    const guarded<int> data(std::vector<int>(6));
    std::istringstream text("1.5 -2.5 3");
    const auto even_places = kiln::make_strided_iterator(data.begin(), 2);
    kiln::copy(std::istream_iterator<double>(text), std::istream_iterator<double>(), even_places, queue());
    BOOST_TEST(data.holds({1, 0, -2, 0, 3, 0}));

    std::list<long> list;
    kiln::copy(even_places, even_places + 3, std::back_inserter(list), queue());
    BOOST_CHECK((list == std::list<long>{1, -2, 3}));
    std::vector<bool> flags(6);
    kiln::copy(data.begin(), data.end(), flags.begin(), queue());
    BOOST_CHECK((flags == std::vector{true, false, true, false, true, false}));
    BOOST_CHECK(kiln::copy(list.begin(), list.end(), flags.begin()) == flags.begin() + 3);
    BOOST_CHECK((flags == std::vector{true, true, true, false, true, false}));

    kiln::copy(data.begin(), data.begin() + 3, data.begin() + 3, queue());
    kiln::copy(data.begin(), data.end(), data.begin(), queue());
    compute::buffer whole = data.begin().get_buffer();
    const compute::buffer part = whole.create_subbuffer(CL_MEM_READ_WRITE, 0, whole.size());
    kiln::copy(data.begin(), data.end(), compute::make_buffer_iterator<int>(part, data.begin().get_index()), queue());
    BOOST_TEST(data.holds({1, 0, -2, 1, 0, -2}));
}

BOOST_AUTO_TEST_SUITE_END()
