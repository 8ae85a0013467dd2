// The host's sorts by a comparator that no device can run.
#include <kiln/algorithm/sort.hpp>
#include <kiln/thread_safe.hpp>

#include "host/places.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <functional>
#include <numeric>
#include <stdexcept>
#include <string>
#include <thread>
#include <tuple>
#include <vector>

using namespace support;
using kiln::detail::least_sort_for_threads;

namespace {

using comparator = std::function<bool(int, int)>;

/// It is too large to be sorted in place, and so goes by its address or through Boost.Sort.
struct wide_int {
    explicit wide_int(int number) : value(number) {}
    operator int() const { return value; }

    int value;
    std::array<int, 19> padding{};
};

bool has_two_cores() { return std::thread::hardware_concurrency() > 1; }

std::atomic<bool> was_called_elsewhere{false};
const std::thread::id main_thread = std::this_thread::get_id();

int noted(int key) {
    if (std::this_thread::get_id() != main_thread) was_called_elsewhere = true;
    return key;
}

bool is_less(int a, int b) { return noted(a) < b; }

template <class Order, class... Where>
bool uses_other_threads(const Order& order, Where&... where) {
    ints data = ints_below(1 << 20, least_sort_for_threads), expected = data;
    std::sort(expected.begin(), expected.end());
    was_called_elsewhere = false;
    kiln::sort(data.begin(), data.end(), order, where...);
    BOOST_TEST(data == expected);
    return was_called_elsewhere;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(host_comparators)

using record_types = std::tuple<int, wide_int>;
BOOST_AUTO_TEST_CASE_TEMPLATE(they_sort_stably_and_lose_nothing, Record, record_types) {
    for (const std::size_t count : sizes_around({16, 32, 100, least_sort_for_threads})) {
        const ints numbers = ints_below(1 << 20, count);
        const auto by_last_digits = [](int a, int b) { return a % 100 < b % 100; };
        std::vector<Record> data(numbers.begin(), numbers.end()), expected = data;
        std::stable_sort(expected.begin(), expected.end(), by_last_digits);
        kiln::sort(data, by_last_digits);
        BOOST_TEST((data == expected), count);
        if (count < 16) continue;

        std::atomic<std::size_t> calls{0};
        const comparator fails_late = [&](int a, int b) {
            return ++calls < 2 * count ? a < b : throw std::range_error("late");
        };
        BOOST_CHECK_THROW(kiln::sort(data, kiln::thread_safe(fails_late)), std::range_error);
        kiln::sort(data, kiln::thread_safe(comparator([](int a, int b) { return ((a ^ b >> 3) & 4) != 0; })));
        kiln::sort(data, comparator([](int a, int b) { return a % 3 <= b % 3; }));
        std::sort(data.begin(), data.end());
        std::sort(expected.begin(), expected.end());
        BOOST_TEST((data == expected), count);
    }
}

BOOST_AUTO_TEST_CASE(every_short_length_and_pattern) {
    const comparator by_key = [](int a, int b) { return a >> 8 < b >> 8; };
    for (int count = 0; count < 150; ++count) {
        const ints drawn = ints_below(1000, static_cast<std::size_t>(count));
        for (std::size_t pattern = 0; pattern < 7; ++pattern) {
            ints data;
            for (const int any : drawn) {
                const auto i = static_cast<int>(data.size());
                const std::array keys{any, any % 2, 7, i, count - i, (count - i) / 2, std::min(i, count - i)};
                data.push_back(keys[pattern] << 8 | i);
            }
            ints expected = data;
            std::stable_sort(expected.begin(), expected.end(), by_key);
            kiln::sort(data, by_key);
            BOOST_TEST(data == expected, count << " keys of pattern " << pattern);
        }
    }
}

BOOST_AUTO_TEST_CASE(any_comparison_may_throw) {
    const ints given = ints_below(40, 90);
    for (std::size_t allowed = 0, calls = 1; calls > allowed;) {
        ints data = given;
        calls = 0;
        ++allowed;
        const comparator fails = [&](int a, int b) { return ++calls <= allowed ? a < b : throw std::range_error(""); };
        try {
            kiln::sort(data, fails);
            BOOST_TEST((calls <= allowed && std::is_sorted(data.begin(), data.end())));
        } catch (const std::range_error&) {
            BOOST_TEST(calls == allowed + 1);
        }
        BOOST_TEST(std::is_permutation(data.begin(), data.end(), given.begin()));
    }
}

BOOST_AUTO_TEST_CASE(the_comparisons_are_bounded) {
    constexpr std::size_t count = 1 << 12;
    std::size_t calls = 0;
    ints few = ints_below(4, count);
    kiln::sort(few, comparator([&](int a, int b) { return ++calls, a < b; }));
    BOOST_TEST(std::is_sorted(few.begin(), few.end()));
    BOOST_TEST(calls < 6 * count);

    // This gives a key its value only when it must, and so makes each pivot one of the least.
    ints values(count, count), order(count);
    std::iota(order.begin(), order.end(), 0);
    values[0] = 1;
    values[1] = 0;
    int next = 2, candidate = 0;
    const auto value_of = [&](int key) -> int& { return values[static_cast<std::size_t>(key)]; };
    const comparator against_quicksort = [&](int a, int b) {
        ++calls;
        if (a != b && value_of(a) == count && value_of(b) == count) value_of(a == candidate ? a : b) = next++;
        candidate = value_of(a) == count ? a : value_of(b) == count ? b : candidate;
        return value_of(a) < value_of(b);
    };
    calls = 0;
    kiln::sort(order, against_quicksort);
    BOOST_TEST(std::is_sorted(order.begin(), order.end(), [&](int a, int b) { return value_of(a) < value_of(b); }));
    BOOST_TEST(calls < count * 12 * 6);
}

BOOST_AUTO_TEST_CASE(one_that_may_keep_state_stays_on_the_calling_thread) {
    std::size_t calls = 0;
    const auto counts = [&calls](int a, int b) { return ++calls, is_less(a, b); };
    BOOST_TEST(!uses_other_threads(counts));
    BOOST_TEST(!uses_other_threads(counts, kiln::on_host));
    BOOST_TEST(!uses_other_threads(kiln::by([&calls](int key) { return ++calls, noted(key); })));

    BOOST_TEST(uses_other_threads(&is_less) == has_two_cores());
    BOOST_TEST(uses_other_threads([](int a, int b) { return is_less(a, b); }, kiln::on_host) == has_two_cores());
    BOOST_TEST(uses_other_threads(kiln::thread_safe(comparator(is_less))) == has_two_cores());
    BOOST_TEST(uses_other_threads(kiln::by([](int key) { return noted(key); })) == has_two_cores());
}

BOOST_AUTO_TEST_CASE(strings_are_sorted_on_several_threads) {
    std::vector<std::string> words;
    for (const int each : ints_below(1000, 70000))
        words.push_back("a word that is too long to be inline " + std::to_string(each));
    std::vector<std::string> expected = words, by_boost = words;
    std::sort(expected.begin(), expected.end());
    kiln::sort(words);
    BOOST_TEST(words == expected);

    // This is the way on four cores or more.
    BOOST_TEST(kiln::detail::sample_sort_on_host(by_boost.data(), by_boost.size(), std::less<>(), 4));
    BOOST_TEST(by_boost == expected);
}

BOOST_AUTO_TEST_SUITE_END()
