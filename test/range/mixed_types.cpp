// No value is narrowed behind the caller's back. Searches and merges compare each value in its own type, a total has
// the type that its operator returns, and a count or position that does not fit its output is refused before data
// changes.
#include <kiln/kiln.hpp>

#include "support/guarded.hpp"

#include <boost/test/unit_test.hpp>

#include <cstdint>
#include <functional>
#include <numeric>
#include <utility>
#include <vector>

using namespace support;

namespace {

/// Six of these overflow 64 bits, and each multiple up to that is a float.
constexpr std::int64_t large = std::int64_t{3} << 60;
constexpr auto large_float = static_cast<float>(large);

boost::test_tools::assertion_result has_doubles(boost::unit_test::test_unit_id /*test*/) {
    return target_of(queue()).device.has_fp64;
}

auto below(int limit) {
    return [limit](auto x) { return x < limit; };
}

/// The result of each call goes to a byte, and its range is longer than that can count.
struct byte_result {
    static constexpr std::uint8_t untouched = 99;

    static std::vector<int> counting() {
        std::vector<int> numbers(300);
        std::iota(numbers.begin(), numbers.end(), 0);
        return numbers;
    }

    /// Returns what a call writes to the first byte.
    int result_of(const std::function<void()>& call) const {
        clear();
        call();
        return result.to_host()[0];
    }

    bool is_refused(const std::function<void()>& call) const {
        clear();
        try {
            call();
        } catch (const kiln::invalid_argument&) {
            return result.to_host() == std::vector<std::uint8_t>(2, untouched) && data.to_host() == counting() &&
                   output.to_host() == zeros;
        }
        return false;
    }

    void clear() const {
        const std::vector<std::uint8_t> fresh(2, untouched);
        kiln::copy(fresh.begin(), fresh.end(), result.begin(), queue());
    }

    std::vector<int> zeros = std::vector<int>(300);
    guarded<int> data{counting()}, output{zeros};
    guarded<std::uint8_t> result{{untouched, untouched}};
    compute::buffer_iterator<int> first = data.begin(), last = data.end();
    kiln::execution_into<compute::buffer_iterator<std::uint8_t>> into = kiln::into(result.begin(), queue());
};

}  // namespace

BOOST_AUTO_TEST_SUITE(search)

BOOST_AUTO_TEST_CASE(a_value_is_not_narrowed_for_a_key) {
    const guarded<int> data({1, 2, 3, 4});
    const auto by_itself = kiln::by([](auto x) { return x; });
    const auto bound_of = [&](auto value) {
        return data.index_of(kiln::lower_bound(data.begin(), data.end(), value, by_itself, queue()));
    };
    BOOST_TEST(bound_of(2.5F) == 2);
    BOOST_TEST(bound_of(2.0F) == 1);
    BOOST_TEST(bound_of((std::int64_t{1} << 32) + 2) == 4);
    BOOST_CHECK_THROW(kiln::lower_bound(data.begin(), data.end(), 2.5F, kiln::by(kiln::bit_range(0, 8)), queue()),
                      kiln::invalid_argument);
}

BOOST_AUTO_TEST_CASE(a_negative_value_reaches_the_key_of_unsigned_elements) {
    const guarded<unsigned> data({5, 15, 25});
    const auto by_tens = kiln::by([](auto x) { return x / 10; });
    BOOST_TEST(data.index_of(kiln::upper_bound(data.begin(), data.end(), -1, by_tens, queue())) == 1);
}

BOOST_AUTO_TEST_CASE(the_parts_of_a_pair_are_not_narrowed) {
    const guarded<std::pair<int, int>> data({{1, 1}, {1, 2}, {1, 3}, {2, 0}});
    BOOST_TEST(data.index_of(kiln::lower_bound(data.begin(), data.end(), std::pair(1, 2.5F), queue())) == 2);
}

BOOST_AUTO_TEST_CASE(positions_must_fit_the_output) {
    std::vector<int> numbers(400);
    std::iota(numbers.begin(), numbers.end(), 0);
    const guarded<int> data(numbers), values({0, 255, 300});
    const guarded<std::uint8_t> found({9, 9, 9});
    BOOST_CHECK_THROW(kiln::lower_bound(data.begin(), data.end(), values.begin(), values.end(), found.begin(), queue()),
                      kiln::invalid_argument);
    BOOST_CHECK_THROW(
        kiln::upper_bound(data.begin(), data.end(), values.begin(), values.end() - 1, found.begin(), queue()),
        kiln::invalid_argument);
    BOOST_TEST(found.holds({9, 9, 9}));
    kiln::lower_bound(data.begin(), data.end(), values.begin(), values.end() - 1, found.begin(), queue());
    BOOST_TEST(found.holds({0, 255, 9}));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(merge)

BOOST_AUTO_TEST_CASE(signed_and_unsigned_keep_their_values) {
    const guarded<int> a({-2, -1, 3});
    const guarded<unsigned> b({0, 5});
    const guarded<std::int64_t> merged(std::vector<std::int64_t>(5));
    kiln::merge(a.begin(), a.end(), b.begin(), b.end(), merged.begin(), std::less<std::int64_t>(), queue());
    BOOST_TEST(merged.holds({-2, -1, 0, 3, 5}));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(reduce)

BOOST_AUTO_TEST_CASE(a_total_is_what_the_operator_returns, *boost::unit_test::precondition(has_doubles)) {
    const guarded<int> ones({1, 1, 1, 1});
    const auto hypot = [](auto a, auto b) { return kiln::hypot(a, b); };
    double length = 0;
    kiln::reduce(ones.begin(), ones.end(), &length, hypot, queue());
    BOOST_TEST(length == 2.0, boost::test_tools::tolerance(1e-14));
}

BOOST_AUTO_TEST_CASE(integers_do_not_wrap_for_a_floating_result) {
    const auto total_of = [](const std::vector<std::int64_t>& numbers, auto combine) {
        const guarded<std::int64_t> data(numbers);
        float total = 0;
        kiln::reduce(data.begin(), data.end(), &total, combine, queue());
        return total;
    };
    BOOST_TEST(total_of(std::vector<std::int64_t>(6, large), std::plus<>()) == 6 * large_float);
    BOOST_TEST(total_of(std::vector<std::int64_t>(6000, -large), std::plus<>()) == -6000 * large_float);
    BOOST_TEST(total_of({large, large, large, -1, -large, -large, -large}, std::plus<>()) == -1.0F);
    BOOST_TEST(total_of({large, -large}, std::multiplies<>()) == -large_float * large_float);
}

BOOST_AUTO_TEST_CASE(a_long_double_gets_an_integer_total_with_all_its_digits) {
    const guarded<std::int64_t> data({large, large, large, large, large, large, -1, -large - 1});
    long double total = 0;
    kiln::reduce(data.begin(), data.end() - 2, &total, queue());
    BOOST_TEST(total == 6.0L * large);
    kiln::reduce(data.end() - 2, data.end(), &total, queue());
    BOOST_TEST(total == static_cast<long double>(-large - 2));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(scan)

BOOST_AUTO_TEST_CASE(integers_do_not_wrap_for_a_floating_output) {
    const guarded<std::int64_t> data({large, large, large, -large, -large, -large, 0});
    const guarded<float> sums(std::vector<float>(7));
    kiln::exclusive_scan(data.begin(), data.end(), sums.begin(), -1, queue());
    BOOST_TEST(sums.holds({-1, large_float, 2 * large_float, 3 * large_float, 2 * large_float, large_float, -1}));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(results, byte_result)

BOOST_AUTO_TEST_CASE(counts) {
    BOOST_TEST(is_refused([&] { kiln::count_if(first, last, below(256), into); }));
    BOOST_TEST(result_of([&] { kiln::count_if(first, last, below(255), into); }) == 255);
}

BOOST_AUTO_TEST_CASE(positions) {
    BOOST_TEST(is_refused([&] { kiln::find(first, last, 256, into); }));
    BOOST_TEST(is_refused([&] { kiln::find(first, first + 256, -1, into); }));
    BOOST_TEST(result_of([&] { kiln::find(first, last, 255, into); }) == 255);
    BOOST_TEST(is_refused([&] { kiln::lower_bound(first, last, 256, into); }));
    BOOST_TEST(result_of([&] { kiln::lower_bound(first, last, 255, into); }) == 255);
    BOOST_TEST(is_refused([&] { kiln::minmax_element(first, first + 257, into); }));
    kiln::minmax_element(first, first + 256, into);
    BOOST_TEST(result.holds({0, 255}));
}

BOOST_AUTO_TEST_CASE(truths_and_values) {
    BOOST_TEST(result_of([&] { kiln::any_of(first, last, below(1), into); }) == 1);
    BOOST_TEST(result_of([&] { kiln::none_of(first, last, below(1), into); }) == 0);
    BOOST_TEST(result_of([&] { kiln::inner_product(first, first + 4, first, 100, into); }) == 114);
}

BOOST_AUTO_TEST_CASE(selections) {
    BOOST_TEST(is_refused([&] { kiln::copy_if(first, last, output.begin(), below(256), into); }));
    BOOST_TEST(is_refused([&] { kiln::remove_if(first, last, below(44), into); }));
    BOOST_TEST(is_refused([&] { kiln::unique(first, last, into); }));
    BOOST_TEST(is_refused([&] { kiln::partition(first, last, below(256), into); }));
    BOOST_TEST(is_refused(
        [&] { kiln::reduce_by_key(first, last, first, kiln::make_discard_iterator(), output.begin(), into); }));
    BOOST_TEST(result_of([&] { kiln::copy_if(first, last, output.begin(), below(255), into); }) == 255);
    std::iota(zeros.begin(), zeros.begin() + 255, 0);
    BOOST_TEST(output.holds(zeros));
}

BOOST_AUTO_TEST_CASE(on_keeps_a_temporary_queue) {
    const auto where = kiln::on(compute::command_queue(queue().get_context(), queue().get_device()));
    BOOST_TEST(kiln::count_if(first, last, below(280), where) == 280U);
    kiln::count_if(first, last, below(7), where.into(result.begin()));
    BOOST_TEST(kiln::read(result.begin(), where) == 7);
    BOOST_CHECK_THROW(kiln::on(compute::command_queue()), kiln::invalid_argument);
}

BOOST_AUTO_TEST_SUITE_END()
