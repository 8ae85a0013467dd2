#include <kiln/algorithm/sort.hpp>

#include "support/guarded.hpp"
#include "support/sorting.hpp"
#include "support/types.hpp"

#include <boost/test/unit_test.hpp>

#include <climits>
#include <cstdint>
#include <limits>
#include <tuple>

using namespace support;

namespace {

template <class T, class Order = std::less<>>
void check_sort(const std::vector<T>& keys, Order order = {}) {
    const guarded<T> data(keys, keys.size() % 5);
    kiln::stable_sort(data.begin(), data.end(), order, queue());
    BOOST_TEST(data.holds(sorted(keys, kiln::detail::is_descending<Order, T>)));
}

/// Random bits, with every third key one of the type's awkward values.
template <class T>
std::vector<T> awkward_keys(std::size_t count) {
    using limits = std::numeric_limits<T>;
    std::vector<T> specials{0, 1, limits::min(), limits::max(), limits::lowest()};
    if constexpr (std::is_floating_point_v<T>) {
        specials.insert(specials.end(), {-T{0}, limits::infinity(), -limits::infinity(), limits::quiet_NaN(),
                                         -limits::quiet_NaN(), limits::denorm_min(), -limits::denorm_min()});
    }
    std::vector<T> keys = random_bits<T>(count);
    const std::vector<std::uint32_t> picks = random_bits<std::uint32_t>(count, 2);
    for (std::size_t i = 0; i < count; i += 3) keys[i] = specials[picks[i] % specials.size()];
    return keys;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(sort)

BOOST_AUTO_TEST_CASE(sizes_around_every_threshold, *boost::unit_test::label("tiles")) {
    for (const std::size_t size : sizes_around(sort_thresholds<std::uint32_t, 0>())) {
        check_sort(awkward_keys<std::uint32_t>(size));
    }
}

using key_types = std::tuple<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t, std::uint32_t,
                             std::int64_t, std::uint64_t, float, double>;
BOOST_AUTO_TEST_CASE_TEMPLATE(every_key_type_both_ways, T, key_types) {
    for (const std::size_t size : {4U, 33U, 40U, 1000U, 70001U}) {
        check_sort(awkward_keys<T>(size), std::less<T>{});
        check_sort(awkward_keys<T>(size), std::greater<T>{});
    }
}

using wide_and_narrow = std::tuple<std::uint32_t, std::uint64_t>;
BOOST_AUTO_TEST_CASE_TEMPLATE(skewed_keys, T, wide_and_narrow) {
    const std::vector<T> random = random_bits<T>(300007);
    const auto check_mapped = [&](auto map) {
        std::vector<T> keys(random.size());
        for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = static_cast<T>(map(random[i], i));
        check_sort(keys);
    };
    check_mapped([](T, std::size_t) { return 42; });
    check_mapped([](T, std::size_t i) { return i; });
    check_mapped([](T, std::size_t i) { return ~i; });
    check_mapped([](T key, std::size_t) { return key & 0x0f000; });
    check_mapped([](T key, std::size_t) { return key >> key % (8 * sizeof(T)); });
    check_mapped([](T key, std::size_t i) { return i == 77 ? ~T{0} : key >> 12; });  // all but one in a single bucket
    check_mapped([&](T key, std::size_t i) { return key & random[i / 2] & random[i / 3] & random[i / 5]; });
}

BOOST_AUTO_TEST_CASE(a_size_that_float_cannot_hold, *boost::unit_test::label("large")) {
    constexpr std::uint64_t count = 16777345, prime = 2654435761;
    std::vector<std::uint32_t> expected = random_bits<std::uint32_t>(count), keys(count);
    for (std::uint32_t i = 0; i < count; ++i) keys[i * prime % count] = expected[i] = i * 255 + expected[i] % 255;
    const guarded<std::uint32_t> data(keys);
    kiln::sort(data.begin(), data.end(), queue());
    BOOST_TEST(data.holds(expected));
}

BOOST_AUTO_TEST_CASE(int_min_is_last_when_descending) {
    std::vector<int> keys = random_bits<int>(33);
    keys[7] = INT_MIN;
    const guarded<int> data(keys);
    kiln::sort(data.begin(), data.end(), compute::greater<int>(), queue());
    BOOST_TEST(data.holds(sorted(keys, true)));
    BOOST_TEST(data.to_host().back() == INT_MIN);
}

BOOST_AUTO_TEST_CASE(nan_is_last) {
    const float nan = std::numeric_limits<float>::quiet_NaN();
    const guarded<float> data({3, nan, 1, 2});
    kiln::sort(data.begin(), data.end(), compute::less<float>(), queue());
    BOOST_TEST(data.holds({1, 2, 3, nan}));
}

BOOST_AUTO_TEST_CASE(enums_and_strong_ids) {
    const guarded<color> colors({color::blue, color::infrared, color::red});
    kiln::stable_sort(colors.begin(), colors.end(), queue());
    BOOST_TEST(colors.holds({color::infrared, color::red, color::blue}));
    const guarded<slot_id> ids({slot_id(2), slot_id(300), slot_id(1)});
    kiln::sort(ids.begin(), ids.end(), std::greater<>{}, queue());
    BOOST_TEST(ids.holds({slot_id(300), slot_id(2), slot_id(1)}));
}

BOOST_AUTO_TEST_SUITE_END()
