// Lambdas that are long, or that could tell a device value from a plain one.
#include <kiln/kiln.hpp>

#include "language/kernels.hpp"
#include "support/evaluate.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <random>
#include <tuple>

struct lookup {
    std::array<std::int16_t, 256> table;
    std::uint32_t i;
};

union word_or_float {
    std::uint32_t word;
    float real;
};

KILN_STRUCT(lookup, table, i)
KILN_STRUCT(word_or_float, word, real)

using namespace support;
using words = std::vector<std::uint32_t>;

namespace {

template <class Function>
std::size_t source_size(const Function& function) {
    const auto body = [&, all = kiln::span(kiln::vector<std::uint32_t>(1, queue()))](auto i) {
        all[i] = function(+all[i]);
    };
    return kiln::source_of(1, body, queue()).size();
}

auto count_bits(unsigned steps) {
    return [=](auto x) {
        decltype(x) count{};
        for (unsigned i = 0; i < steps; ++i) count = kiln::select((x >> i % 32) & 1U, count + 1U, count);
        return count;
    };
}

auto iterate_square(unsigned steps) {
    return [=](auto x) {
        auto y = x;
        for (unsigned i = 0; i < steps; ++i) y = y * y + x;
        return y;
    };
}

/// Each choice lies in a side of the next.
auto choose_among(unsigned steps) {
    return [=](auto x) {
        auto found = x;
        for (unsigned i = 1; i <= steps; ++i) found = kiln::select(x % 512U == i, x / i, found);
        return found;
    };
}

}  // namespace

BOOST_AUTO_TEST_SUITE(lambda_limits)

BOOST_AUTO_TEST_CASE(the_source_grows_as_the_lambda_does) {
    // With ten times the steps, each name has one more digit.
    BOOST_TEST(source_size(count_bits(4000)) < 13 * source_size(count_bits(400)));
    BOOST_TEST(source_size(iterate_square(20000)) < 13 * source_size(iterate_square(2000)));
    BOOST_TEST(source_size(choose_among(4000)) < 13 * source_size(choose_among(400)));
    const words inputs = random_bits<std::uint32_t>(100);
    const auto results_are_right = [&](const auto& function) {
        const guarded<std::uint32_t> data(inputs);
        kiln::for_each_index(
            100, [&, all = kiln::span(data)](auto i) { all[i] = function(+all[i]); }, queue());
        return data.holds(on_host(inputs, function));
    };
    BOOST_TEST(results_are_right(count_bits(32)));
    BOOST_TEST(results_are_right(iterate_square(2000)));
    BOOST_TEST(results_are_right(choose_among(300)));
}

BOOST_AUTO_TEST_CASE(past_the_limits_a_refusal_names_the_loop_to_write) {
    BOOST_TEST(is_refused("kiln::for_", [] { on_device<unsigned>({1}, iterate_square(UINT32_MAX)); }));
    // NOLINTBEGIN(misc-no-recursion): it has no end on purpose
    const auto descend = [](const auto& self, const kiln::var<int>& x) -> void {
        kiln::if_(x > 0, [&] { self(self, x - 1); });
    };
    // NOLINTEND(misc-no-recursion)
    BOOST_TEST(is_refused("kiln::while_", [&] {
        kiln::for_each_index(
            1, [&](auto i) { descend(descend, i); }, queue());
    }));
}

BOOST_AUTO_TEST_CASE(a_large_member_array_takes_an_indexed_load) {
    std::vector<lookup> inputs = random_bits<lookup>(20);
    for (lookup& each : inputs) each.i %= 256;
    const auto own_entry = [](const auto& x) { return x.table[x.i]; };
    BOOST_CHECK(agree(inputs, own_entry));
    BOOST_CHECK(
        agree(inputs, [captured = inputs[0]](auto x) { return kiln::select(x.i < 999U, captured, x).table[x.i]; }));
    const auto in_memory = [&, all = kiln::view(kiln::vector(inputs, queue()))](auto i) { return own_entry(all[i]); };
    BOOST_TEST(on_device<int>({3}, in_memory).at(0) == own_entry(inputs[3]));
}

BOOST_AUTO_TEST_CASE(a_write_through_a_reference_to_an_element_is_kept) {
    const guarded<std::array<int, 2>> data({{1, 0}, {3, 1}});
    const auto scale = [](auto& a) {
        auto&& element = a[0];
        element *= 10;
        ++a[a[1]];
    };
    kiln::for_each(data.begin(), data.end(), scale, queue());
    BOOST_TEST(data.holds({{11, 0}, {30, 2}}));
}

BOOST_AUTO_TEST_CASE(the_members_of_a_union_share_their_bytes) {
    const auto pun = [](auto x) {
        x.real = 2.0F;
        const auto first = x.word;
        kiln::if_(first != 0U, [&] { x.real = 1.0F; });
        return first + x.word;
    };
    BOOST_TEST(on_device<word_or_float>({{7}}, pun).at(0) == 0x40000000U + 0x3f800000U);
}

BOOST_AUTO_TEST_CASE(the_type_of_a_value_has_its_limits_and_its_zero) {
    BOOST_CHECK(agree<std::int16_t>({5}, [](auto x) {
        using limits = std::numeric_limits<decltype(x)>;
        decltype(x) sum{};
        sum += x;
        return limits::max() - sum + limits::digits * static_cast<int>(sizeof(kiln::value_t<decltype(x)>));
    }));
}

BOOST_AUTO_TEST_CASE(a_host_sort_by_sizeof_is_the_same_at_every_size) {
    const auto upper_half = [](auto x) { return x >> (sizeof(x) * 4); };
    const auto less = [&](auto a, auto b) { return upper_half(a) < upper_half(b); };
    for (const std::size_t size : {3499U, 3500U, 100000U}) {
        const words given = random_bits<std::uint32_t>(size);
        words expected = given, by_key = given;
        std::stable_sort(expected.begin(), expected.end(), less);
        kiln::stable_sort(by_key.begin(), by_key.end(), kiln::by(upper_half), queue());
        BOOST_CHECK(by_key == expected);
    }
    const auto lower_half = [](auto x) { return x << (sizeof(x) * 4); };
    const auto compare = [&](auto a, auto b) { return lower_half(a) < lower_half(b); };
    words data = random_bits<std::uint32_t>(5000), expected = data;
    std::stable_sort(expected.begin(), expected.end(), compare);
    kiln::stable_sort(data.begin(), data.end(), compare, queue());
    BOOST_CHECK(data == expected);
}

BOOST_AUTO_TEST_CASE(a_lambda_that_counts_or_draws_on_the_host_is_refused) {
    int n = 0;
    std::mt19937 random(1);
    const guarded<int> data({3, 1, 2});
    const auto refuses = [&](auto function) {
        return is_refused("each time",
                          [&] { kiln::transform(data.begin(), data.end(), data.begin(), function, queue()); });
    };
    BOOST_TEST(refuses([&](auto x) { return x + n++; }));
    BOOST_TEST(refuses([&](auto /*x*/) { return n++; }));
    BOOST_TEST(refuses([&](auto x) { return random() % 2 == 0 ? x + 1 : x - 1; }));
    BOOST_TEST(is_refused("each time", [&] {
        kiln::for_each(
            data.begin(), data.end(), [&](auto& x) { x = n++; }, queue());
    }));
    BOOST_TEST(is_refused("each time", [&] {
        kiln::sort(data.begin(), data.end(), kiln::by([&](auto x) { return kiln::keys(x, random()); }), queue());
    }));
    BOOST_TEST(data.holds({3, 1, 2}));
}

BOOST_AUTO_TEST_CASE(with_on_host_a_generic_order_may_be_any_cpp) {
    using pairs = std::vector<std::pair<int, int>>;
    pairs data{{2, 1}, {1, 5}, {2, 0}};
    const auto by_tie = [](const auto& a, const auto& b) {
        return std::tie(a.second, a.first) < std::tie(b.second, b.first);
    };
    kiln::sort(data.begin(), data.end(), by_tie, kiln::on_host);
    BOOST_CHECK((data == pairs{{2, 0}, {2, 1}, {1, 5}}));

    const auto odd_first = [](auto a, auto b) {
        if (a % 2 != b % 2) return a % 2 == 1;
        return a < b;
    };
    words keys{4, 3, 2, 1}, values{0, 1, 2, 3};
    kiln::sort_by_key(keys.begin(), keys.end(), values.begin(), odd_first, kiln::on_host);
    BOOST_TEST((keys == words{1, 3, 2, 4} && values == words{3, 1, 2, 0}));
    const words offsets{0, 2, 4};
    kiln::segmented_sort(keys.begin(), keys.end(), offsets.begin(), offsets.end(),
                         kiln::by([](auto x) { return x > 2 ? 0U : x; }), kiln::on_host);
    BOOST_TEST(keys == (words{3, 1, 4, 2}));
}

BOOST_AUTO_TEST_CASE(a_host_condition_may_pick_between_a_device_value_and_a_number) {
    for (const bool flag : {false, true}) BOOST_CHECK(agree<int>({4}, [=](auto x) { return flag ? x : 0; }));
}

BOOST_AUTO_TEST_SUITE_END()
