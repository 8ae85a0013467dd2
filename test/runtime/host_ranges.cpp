// Host ranges give the same results wherever they run, and run where they should.
#include <kiln/kiln.hpp>

#include "support/driver.hpp"
#include "support/guarded.hpp"
#include "support/sorting.hpp"
#include "support/types.hpp"

#include <boost/test/unit_test.hpp>

#include <array>
#include <cstdint>
#include <cstring>
#include <deque>
#include <functional>
#include <limits>
#include <list>
#include <map>
#include <string>
#include <tuple>
#include <vector>

using namespace support;
namespace detail = kiln::detail;

namespace {

template <class T>
bool same_bits(const std::vector<T>& a, const std::vector<T>& b) {
    return a.size() == b.size() && (a.empty() || std::memcmp(a.data(), b.data(), a.size() * sizeof(T)) == 0);
}

/// A device with memory of its own, of which Kiln may use this much.
const compute::command_queue& separate_memory(std::size_t limit) {
    const auto make = [limit] {
        const scoped_variable limited("KILN_MEMORY_LIMIT", std::to_string(limit));
        auto* const own = new private_context;
        state_of(own->queue).profile.shares_host_memory = false;
        return own;
    };
    static std::map<std::size_t, private_context*> contexts;
    if (contexts.count(limit) == 0) contexts[limit] = make();
    return contexts[limit]->queue;
}

constexpr std::size_t small_memory = 50000;

/// Kiln's choice, the host, the device, and a device that needs copies and pieces.
void in_each_place(const std::function<void(const kiln::execution&)>& check) {
    const std::array<kiln::execution, 4> places{queue(), kiln::on_host, kiln::on_device(queue()),
                                                kiln::on_device(separate_memory(small_memory))};
    for (std::size_t i = 0; i < places.size(); ++i) BOOST_TEST_CONTEXT("place " << i) check(places[i]);
}

std::size_t launches_during(const std::function<void()>& action) {
    return driver_calls_during("clEnqueueNDRange", action);
}

template <class T>
std::vector<T> awkward_keys(std::size_t count) {
    using limits = std::numeric_limits<T>;
    const std::array<T, 8> awkward{T{0},
                                   static_cast<T>(-T{0}),
                                   limits::quiet_NaN(),
                                   static_cast<T>(-limits::quiet_NaN()),
                                   limits::infinity(),
                                   limits::lowest(),
                                   limits::max(),
                                   limits::denorm_min()};
    std::vector<T> keys = random_bits<T>(count);
    for (std::size_t i = 0; i < count; i += 3) keys[i] = awkward[i % awkward.size()];
    return keys;
}

struct particle {
    float energy;
    std::int32_t type, id;
};

}  // namespace

KILN_STRUCT(particle, energy, type, id)

BOOST_AUTO_TEST_SUITE(host_ranges)

BOOST_AUTO_TEST_CASE(floats_sort_alike_everywhere_at_any_alignment) {
    in_each_place([](const kiln::execution& where) {
        for (const std::size_t count : sizes_around({128 * sizeof(float), detail::least_sort_for_device, 40000})) {
            const std::vector<float> given = awkward_keys<float>(count + 8);
            const auto first = static_cast<std::ptrdiff_t>(count % 7);
            std::vector<float> keys = given, expected = given;
            std::stable_sort(&expected[count % 7], &expected[count % 7 + count], key_less<float>);
            kiln::sort(keys.begin() + first, keys.begin() + first + static_cast<std::ptrdiff_t>(count), where);
            BOOST_TEST(same_bits(keys, expected), count);
        }
    });
}

BOOST_AUTO_TEST_CASE(values_follow_stably) {
    std::vector<int> given_keys = random_bits<int>(40001);
    for (int& key : given_keys) key %= 300;
    const std::vector<int> given_values = random_bits<int>(given_keys.size(), 2);
    const auto check = [&](auto order, bool descending) {
        const std::vector<std::size_t> expected = stable_order(given_keys, descending);
        in_each_place([&](const kiln::execution& where) {
            std::vector<int> keys = given_keys, values = given_values;
            kiln::stable_sort_by_key(keys.begin(), keys.end(), values.data(), order, where);
            BOOST_TEST((keys == permuted(given_keys, expected) && values == permuted(given_values, expected)));
        });
    };
    check(compute::greater<int>(), true);
    check([](auto a, auto b) { return a < b; }, false);
}

BOOST_AUTO_TEST_CASE(structs_by_a_key) {
    std::vector<particle> given;
    for (const float energy : awkward_keys<float>(9001))
        given.push_back({energy, static_cast<int>(given.size() % 5), static_cast<int>(given.size())});
    std::vector<particle> expected = given;
    std::stable_sort(expected.begin() + 1, expected.end(), [](const particle& a, const particle& b) {
        return a.type != b.type ? a.type > b.type : key_less(a.energy, b.energy);
    });
    in_each_place([&](const kiln::execution& where) {
        std::vector<particle> data = given;
        kiln::stable_sort(data.begin() + 1, data.end(),
                          kiln::by([](auto p) { return kiln::keys(kiln::descending(p.type), p.energy); }), where);
        BOOST_TEST(same_bits(data, expected));
    });
}

using key_types = std::tuple<std::int8_t, std::uint16_t, std::int64_t, double>;
BOOST_AUTO_TEST_CASE_TEMPLATE(the_hosts_sorts, Key, key_types) {
    for (const std::size_t count : sizes_around({128 * sizeof(Key), 5000})) {
        for (const std::vector<Key>& given : {awkward_keys<Key>(count), std::vector<Key>(count, 1)}) {
            std::vector<Key> keys = given;
            detail::sort_on_host(keys.data(), nullptr, count, 1, std::less<>());
            BOOST_TEST(same_bits(keys, sorted(given)), count);
            keys = given;
            detail::sort_on_host(keys.data(), nullptr, count, 1, std::greater<>());
            BOOST_TEST(same_bits(keys, sorted(given, true)), count);
        }
    }
}

BOOST_AUTO_TEST_CASE(reverse_and_reverse_copy) {
    in_each_place([](const kiln::execution& where) {
        for (const std::size_t count : {0U, 1U, 2U, 3U, 40001U}) {
            const std::vector<int> given = random_bits<int>(count);
            const std::vector<int> expected(given.rbegin(), given.rend());
            std::vector<int> data = given;
            kiln::reverse(data.begin(), data.end(), where);
            BOOST_TEST((data == expected));
            BOOST_TEST((kiln::reverse_copy(expected.begin(), expected.end(), data.begin(), where) == data.end()));
            BOOST_TEST((data == given));
            std::vector<float> converted(count);
            kiln::reverse_copy(given.begin(), given.end(), converted.begin(), where);
            BOOST_TEST((converted == std::vector<float>(expected.begin(), expected.end())));
        }
    });
}

BOOST_AUTO_TEST_CASE(sequences_are_those_of_device_ranges) {
    const guarded<float> on_device(std::vector<float>(40001));
    kiln::sequence(on_device.begin(), on_device.end(), 0.1, 0.3, queue());
    in_each_place([&](const kiln::execution& where) {
        std::vector<float> floats(40001);
        kiln::sequence(floats.begin(), floats.end(), 0.1, 0.3, where);
        BOOST_TEST(on_device.holds(floats));
        std::array<slot_id, 3> ids;
        kiln::iota(ids.begin(), ids.end(), -2, where);
        BOOST_TEST((ids[0].get() == 0xfffffffe && ids[1].get() == 0xffffffff && ids[2].get() == 0));
    });
}

BOOST_AUTO_TEST_CASE(small_inputs_and_light_work_make_no_opencl_call) {
    std::vector<float> data = random_bits<float>(1 << 20), other(data.size());
    const auto work = [&] {
        kiln::sort(data.begin(), data.begin() + 3499);
        kiln::sort(data.begin(), data.end(), kiln::on_host);
        kiln::reverse(data.begin(), data.end());
        kiln::reverse_copy(data.begin(), data.end(), other.begin());
        kiln::sequence(data.begin(), data.end());
    };
    BOOST_TEST(driver_calls_during("cl", work) == 0U);
    BOOST_TEST(launches_during([&] { kiln::sort(data.begin(), data.end(), queue()); }) != 0U);
    const std::size_t launches = launches_during([&] { kiln::sort(data.begin(), data.begin() + 3500, queue()); });
    BOOST_TEST((launches == 0) == target_of(queue()).device.is_cpu);
}

BOOST_AUTO_TEST_CASE(shared_memory_is_not_copied) {
    std::vector<float> data = random_bits<float>(100000);
    const std::size_t writes =
        driver_calls_during("clEnqueueWrite", [&] { kiln::sort(data.begin() + 1, data.end(), queue()); });
    BOOST_TEST(writes == (target_of(queue()).device.is_cpu ? 0U : 1U));
}

BOOST_AUTO_TEST_CASE(a_device_with_no_memory_leaves_it_to_the_host) {
    const std::vector<float> given = awkward_keys<float>(100000);
    std::vector<float> data = given;
    BOOST_CHECK_THROW(kiln::sort(data.begin(), data.end(), kiln::on_device(separate_memory(0))), kiln::out_of_memory);
    BOOST_TEST(same_bits(data, given));
    kiln::sort(data.begin(), data.end(), separate_memory(0));
    BOOST_TEST(same_bits(data, sorted(given)));
}

BOOST_AUTO_TEST_CASE(what_only_the_host_can_do) {
    std::vector<std::string> words{"b", "c", "a"};
    std::deque<bool> marks{true, true, false};
    kiln::sort_by_key(words.begin(), words.end(), marks.begin());
    BOOST_TEST((words == std::vector<std::string>{"a", "b", "c"} && marks == std::deque<bool>{false, true, true}));
    BOOST_CHECK_THROW(kiln::sort_by_key(words.begin(), words.end(), marks.begin(), kiln::on_device), kiln::unsupported);
    BOOST_TEST((marks == std::deque<bool>{false, true, true}));

    std::list<int> list(3);
    kiln::sequence(list.begin(), list.end());
    kiln::sort(list.begin(), list.end(), [](int a, int b) { return a > b; });
    kiln::reverse_copy(list.begin(), std::next(list.begin(), 2), std::back_inserter(list));
    BOOST_TEST((list == std::list<int>{2, 1, 0, 1, 2}));
}

BOOST_AUTO_TEST_CASE(what_only_a_device_can_do) {
    const guarded<int> ranks({2, 0, 1});
    std::vector<int> slots{0, 1, 2};
    const auto by_rank = kiln::by([rank = kiln::view(ranks)](auto slot) { return rank[slot]; });
    BOOST_CHECK_THROW(kiln::sort(slots.begin(), slots.end(), by_rank, kiln::on_host), kiln::unsupported);
    kiln::sort(slots.begin(), slots.end(), by_rank, queue());
    BOOST_TEST((slots == std::vector<int>{1, 2, 0}));

    BOOST_COMPUTE_FUNCTION(bool, is_greater, (int a, int b), { return a > b; });
    kiln::sort(slots.begin(), slots.end(), is_greater, queue());
    BOOST_TEST((slots == std::vector<int>{2, 1, 0}));
}

BOOST_AUTO_TEST_CASE(bad_input) {
    const std::vector<int> given{3, 1, 2, 0};
    std::vector<int> data = given;
    BOOST_CHECK_THROW(kiln::reverse(data.end(), data.begin()), kiln::invalid_argument);
    BOOST_CHECK_THROW(kiln::sequence(data.end(), data.begin()), kiln::invalid_argument);
    BOOST_CHECK_THROW(kiln::sort_by_key(data.end(), data.begin(), data.data(), compute::greater<int>()),
                      kiln::invalid_argument);
    BOOST_CHECK_THROW(kiln::sort_by_key(data.begin(), data.begin() + 2, &data[1], compute::greater<int>()),
                      kiln::invalid_argument);
    BOOST_CHECK_THROW(kiln::reverse_copy(given.begin(), given.end(), const_cast<int*>(given.data())),
                      kiln::invalid_argument);
    BOOST_CHECK_THROW(kiln::reverse(data.begin(), data.end(), compute::command_queue()), kiln::invalid_argument);
    BOOST_TEST((data == given));
    const guarded<int> on_device(given);
    BOOST_CHECK_THROW(kiln::reverse(on_device.begin(), on_device.end(), kiln::on_host), kiln::invalid_argument);
    const scoped_variable misspelt("KILN_PLACE", "gpu");
    BOOST_CHECK_THROW(detail::forced_place({}), kiln::invalid_argument);
}

/// ctest runs this with no device and with KILN_PLACE, and reads the log.
BOOST_AUTO_TEST_CASE(a_small_and_a_large_sort) {
    if (variable("OCL_ICD_VENDORS").find("no_vendors") == std::string::npos)
        state_of(kiln::default_queue()).profile.build_nanoseconds = 0;
    for (const std::size_t count : {10U, 100000U}) {
        const std::vector<float> given = awkward_keys<float>(count);
        std::vector<float> keys = given;
        kiln::sort(keys.begin(), keys.end());
        BOOST_TEST(same_bits(keys, sorted(given)));
    }
}

BOOST_AUTO_TEST_SUITE_END()
