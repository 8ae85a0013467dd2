// Host ranges whose elements may not move as bytes or compare as numbers: proxies, types with a copy of their own, and
// enums with operators of their own. They give the standard library's results on both sides of each size threshold.
#include <kiln/kiln.hpp>

#include "support/guarded.hpp"
#include "support/sorting.hpp"

#include <boost/iterator/zip_iterator.hpp>
#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

using namespace support;
namespace detail = kiln::detail;

namespace {

/// A copy of its bytes would point to the original.
struct self_aware {
    explicit self_aware(std::size_t given = 0) : number(given) {}
    self_aware(const self_aware& other) : number(other.number) {}
    self_aware& operator=(const self_aware& other) {
        number = other.number;
        return *this;
    }
    bool operator==(const self_aware& other) const { return number == other.number && self == this; }

    std::size_t number;
    const self_aware* self = this;
};

/// Its order is the opposite of its numbers'.
enum class priority : int {};
bool operator<(priority a, priority b) { return static_cast<int>(a) > static_cast<int>(b); }

/// So is this one's.
struct countdown {
    int number;
    bool operator<(const countdown& other) const { return number > other.number; }
    bool operator==(const countdown& other) const { return number == other.number; }
};

std::vector<int> keys_with_ties(std::size_t count) {
    std::vector<int> keys = random_bits<int>(count);
    for (int& key : keys) key %= 1000;
    return keys;
}

template <class T>
std::vector<T> all_as(const std::vector<int>& numbers) {
    std::vector<T> converted;
    for (const int number : numbers) converted.push_back(T{number});
    return converted;
}

void around_thresholds(const std::function<void(const std::vector<int>&)>& check) {
    for (const std::size_t count :
         {std::size_t{0}, std::size_t{4}, detail::least_sort_for_device - 1, detail::least_sort_for_device,
          detail::least_radix_sort_for_cpu<int>(), detail::least_radix_sort_for_cpu<float>()}) {
        BOOST_TEST_CONTEXT(count << " elements") check(keys_with_ties(count));
    }
}

template <class A, class B>
auto zip(A a, B b) {
    return boost::make_zip_iterator(boost::make_tuple(a, b));
}

auto mentions(const char* words) {
    return [words](const kiln::error& error) { return std::string(error.what()).find(words) != std::string::npos; };
}

}  // namespace

KILN_STRONG_TYPE(countdown, int)

BOOST_AUTO_TEST_SUITE(host_ranges)

BOOST_AUTO_TEST_CASE(zipped_values_follow_their_keys) {
    around_thresholds([](const std::vector<int>& given) {
        const std::vector<int> given_a = random_bits<int>(given.size(), 2), given_b = random_bits<int>(given.size(), 3);
        std::vector<int> keys = given, a = given_a, b = given_b;
        kiln::sort_by_key(keys.begin(), keys.end(), zip(a.begin(), b.begin()), std::greater<>(), queue());
        const std::vector<std::size_t> order = stable_order(given, true);
        BOOST_TEST((keys == permuted(given, order) && a == permuted(given_a, order) && b == permuted(given_b, order)));
    });
}

BOOST_AUTO_TEST_CASE(proxies_are_reversed_and_copied) {
    std::vector<int> a{1, 2, 3}, b{10, 20, 30};
    kiln::reverse(zip(a.begin(), b.begin()), zip(a.end(), b.end()));
    BOOST_TEST((a == std::vector<int>{3, 2, 1} && b == std::vector<int>{30, 20, 10}));

    std::vector<bool> bits{true, true, false}, copies(3);
    kiln::reverse(bits.begin(), bits.end());
    kiln::reverse_copy(bits.begin(), bits.end(), copies.begin());
    BOOST_TEST((bits == std::vector<bool>{false, true, true} && copies == std::vector<bool>{true, true, false}));

    const guarded<boost::tuple<int, int>> pairs(std::vector<boost::tuple<int, int>>(3));
    kiln::copy(zip(a.begin(), b.begin()), zip(a.end(), b.end()), pairs.begin(), queue());
    kiln::copy(pairs.begin(), pairs.end(), zip(b.begin(), a.begin()), queue());
    BOOST_TEST((a == std::vector<int>{30, 20, 10} && b == std::vector<int>{3, 2, 1}));
}

BOOST_AUTO_TEST_CASE(values_with_their_own_copy_move_by_it) {
    around_thresholds([](const std::vector<int>& given) {
        std::vector<int> keys = given;
        std::vector<self_aware> values(given.size());
        for (std::size_t i = 0; i < values.size(); ++i) values[i].number = i;
        kiln::sort_by_key(keys.begin(), keys.end(), values.begin(), std::greater<>(), queue());
        const std::vector<std::size_t> order = stable_order(given, true);
        BOOST_TEST((keys == permuted(given, order) && values == std::vector<self_aware>(order.begin(), order.end())));
        kiln::reverse(values.begin(), values.end(), kiln::on_device(queue()));
        BOOST_TEST((values == std::vector<self_aware>(order.rbegin(), order.rend())));
    });
}

BOOST_AUTO_TEST_CASE(an_enums_own_order_is_used) {
    around_thresholds([](const std::vector<int>& given) {
        std::vector<priority> keys = all_as<priority>(given);
        kiln::sort(keys.begin(), keys.end(), queue());
        BOOST_TEST((keys == all_as<priority>(sorted(given, true))));
        keys = all_as<priority>(given);
        kiln::sort(keys.begin(), keys.end(), kiln::by([](auto key) { return kiln::descending(key); }), queue());
        BOOST_TEST((keys == all_as<priority>(sorted(given))));
    });
}

BOOST_AUTO_TEST_CASE(a_device_refuses_an_enums_own_order) {
    const std::vector<priority> given = all_as<priority>({1, 3, 2});
    const guarded<priority> on_device(given);
    BOOST_CHECK_EXCEPTION(kiln::sort(on_device.begin(), on_device.end(), queue()), kiln::unsupported,
                          mentions("its own operator<"));
    BOOST_TEST(on_device.holds(given));
    std::vector<priority> on_host = given;
    BOOST_CHECK_THROW(kiln::sort(on_host.begin(), on_host.end(), kiln::on_device(queue())), kiln::unsupported);
    BOOST_TEST((on_host == given));
}

BOOST_AUTO_TEST_CASE(a_strong_type_sorts_by_its_number_unless_a_lambda_compares_it) {
    const auto less = [](auto a, auto b) { return a < b; };
    around_thresholds([&](const std::vector<int>& given) {
        std::vector<countdown> keys = all_as<countdown>(given);
        kiln::sort(keys.begin(), keys.end(), queue());
        BOOST_TEST((keys == all_as<countdown>(sorted(given))));
        kiln::sort(keys.begin(), keys.end(), less, queue());
        BOOST_TEST((keys == all_as<countdown>(sorted(given, true))));
    });
}

BOOST_AUTO_TEST_CASE(a_null_output_is_named) {
    std::vector<int> given{3, 1, 2}, empty;
    const guarded<int> on_device(given);
    BOOST_CHECK_EXCEPTION(kiln::copy(on_device.begin(), on_device.end(), empty.begin(), queue()),
                          kiln::invalid_argument, mentions("output range is empty"));
    BOOST_CHECK_EXCEPTION(kiln::copy(given.begin(), given.end(), empty.begin()), kiln::invalid_argument,
                          mentions("output range is empty"));
    BOOST_CHECK_EXCEPTION(kiln::reverse_copy(given.begin(), given.end(), empty.begin()), kiln::invalid_argument,
                          mentions("output range is empty"));
    BOOST_CHECK_EXCEPTION(kiln::reduce(on_device.begin(), on_device.end(), empty.data(), queue()),
                          kiln::invalid_argument, mentions("result is empty"));
    BOOST_TEST((kiln::copy(on_device.end(), on_device.end(), empty.begin(), queue()) == empty.end()));
}

BOOST_AUTO_TEST_SUITE_END()
