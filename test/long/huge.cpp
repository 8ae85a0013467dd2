// Sizes and offsets past 2^32. The device needs 18 GB, in buffers of 4.3.
#include <kiln/kiln.hpp>

#include "support/guarded.hpp"

#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <future>
#include <vector>

using namespace support;

namespace {

using byte = std::uint8_t;
constexpr std::size_t past = std::size_t{1} << 32;
constexpr std::size_t count = past + 1000003;

/// Unlike an index's own low byte, this does not repeat after 2^32.
constexpr auto key_at = [](auto i) { return kiln::cast<byte>(i * std::uint64_t{0x9e3779b97f4a7c15} >> 56); };
constexpr auto value_at = [](auto i) { return kiln::cast<byte>(i * std::uint64_t{0xc2b2ae3d27d4eb4f} >> 56); };

/// Element i is element(count - 1 - i).
template <class Element>
kiln::vector<byte> make_mirrored(Element element) {
    kiln::vector<byte> data(count, queue());
    const auto first = kiln::make_transform_iterator(kiln::make_counting_iterator(std::uint64_t{0}), element);
    kiln::reverse_copy(first, first + count, data.begin(), queue());
    return data;
}

/// Calls visit(i, elements...) for every index, reading a little at a time.
template <class Visit, class... Vectors>
void for_each_element(const Visit& visit, const Vectors&... data) {
    constexpr std::size_t step = 1 << 22;
    for (std::size_t first = 0; first < count; first += step) {
        const std::size_t size = std::min(step, count - first);
        const auto read = [&](const kiln::vector<byte>& from) {
            std::vector<byte> part(size);
            queue().enqueue_read_buffer(from.get_buffer(), first, size, part.data());
            return part;
        };
        [&](const auto&... parts) {
            for (std::size_t i = 0; i < size; ++i) visit(first + i, parts[i]...);
        }(read(data)...);
    }
}

template <class Expected>
std::size_t differences(const kiln::vector<byte>& data, const Expected& expected) {
    std::size_t found = 0;
    for_each_element([&](std::size_t i, byte element) { found += std::size_t{element != expected(i)}; }, data);
    return found;
}

/// For each key, a hash of its values in their order. Only a stable sort keeps them all, and the keys rising.
struct digest {
    std::array<std::uint64_t, 256> hashes{};
    byte last = 0;
    bool rises = true;

    void add(byte key, byte value) {
        hashes[key] = hashes[key] * 33 + value + 1;
        rises = rises && key >= last;
        last = key;
    }
};

/// On a thread of its own, as it takes as long as the rest of a case.
std::future<digest> digest_of_input(bool has_values) {
    return std::async(std::launch::async, [has_values] {
        digest input;
        for (std::size_t i = count; i-- != 0;) input.add(key_at(i), has_values ? value_at(i) : 0);
        return input;
    });
}

void check_sort(const std::function<void(kiln::vector<byte>&)>& sort) {
    std::future<digest> input = digest_of_input(false);
    kiln::vector<byte> keys = make_mirrored(key_at);
    sort(keys);
    digest output;
    for_each_element([&](std::size_t /*i*/, byte key) { output.add(key, 0); }, keys);
    BOOST_TEST((output.rises && output.hashes == input.get().hashes));
}

}  // namespace

BOOST_AUTO_TEST_SUITE(huge)

BOOST_AUTO_TEST_CASE(reverse_and_sequence) {
    const kiln::vector<byte> data = make_mirrored(key_at);
    const kiln::vector<byte> copy(count, queue());
    for (const auto variant : {kiln::reverse_variant::global, kiln::reverse_variant::local_tile}) {
        kiln::reverse_copy(data.begin(), data.end(), copy.begin(), variant, queue());
        kiln::reverse(copy.begin() + 1, copy.end(), variant, queue());
        BOOST_TEST(differences(copy, [](std::size_t i) { return key_at(i == 0 ? 0 : count - i); }) == 0U);
    }
    kiln::sequence(data.begin(), data.end(), 5, 3, queue());
    BOOST_TEST(differences(data, [](std::size_t i) { return static_cast<byte>(5 + 3 * i); }) == 0U);
}

BOOST_AUTO_TEST_CASE(sort) {
    check_sort([](kiln::vector<byte>& keys) { kiln::sort(keys.begin(), keys.end(), queue()); });
}

BOOST_AUTO_TEST_CASE(sort_by_comparator) {
    check_sort([](kiln::vector<byte>& keys) {
        kiln::sort(
            keys.begin(), keys.end(), [](auto a, auto b) { return a < b; }, queue());
    });
}

BOOST_AUTO_TEST_CASE(sort_in_pieces) {
    const scoped_variable limit("KILN_MEMORY_LIMIT", "3000000000");
    check_sort([](kiln::vector<byte>& keys) {
        kiln::cache::release(queue().get_context());  // so that the limit is read
        kiln::sort(keys.begin(), keys.end(), queue());
        BOOST_TEST(state_of(queue()).scratch.idle_bytes() <= 3000000000U);
        kiln::cache::release(queue().get_context());
    });
}

BOOST_AUTO_TEST_CASE(sort_by_key) {
    std::future<digest> input = digest_of_input(true);
    const kiln::vector<byte> keys = make_mirrored(key_at);
    const kiln::vector<byte> values = make_mirrored(value_at);
    kiln::stable_sort_by_key(keys.begin(), keys.end(), values.begin(), queue());
    digest output;
    for_each_element([&](std::size_t /*i*/, byte key, byte value) { output.add(key, value); }, keys, values);
    BOOST_TEST((output.rises && output.hashes == input.get().hashes));
    kiln::cache::release(queue().get_context());
}

BOOST_AUTO_TEST_CASE(sort_on_a_host_range) {
    std::future<digest> input = digest_of_input(false);
    std::vector<byte> keys(count);
    for (std::size_t i = 0; i < count; ++i) keys[i] = key_at(count - 1 - i);
    kiln::sort(keys.begin(), keys.end(), kiln::on_device(queue()));
    digest output;
    for (const byte key : keys) output.add(key, 0);
    BOOST_TEST((output.rises && output.hashes == input.get().hashes));
}

BOOST_AUTO_TEST_CASE(miniball) {
    // Points on a line, all at 0 but for two past 2^32.
    const auto place = [](auto i) {
        return kiln::cast<float>(i == past + 5) * 4.0F - kiln::cast<float>(i == past + 70000) * 2.0F;
    };
    const auto first = kiln::make_transform_iterator(kiln::make_counting_iterator(std::uint64_t{0}), place);
    const guarded<std::uint64_t> offsets({0, count, past, past + 8});
    const guarded<kiln::certified_ball<float, 1>> output(std::vector<kiln::certified_ball<float, 1>>(3));
    kiln::miniball<1>(first, first + count, offsets.begin(), offsets.end(), output.begin(), queue());

    const auto balls = output.to_host();
    BOOST_TEST(balls[0].center[0] == 1.0F);
    BOOST_TEST(balls[0].radius == 3.0F, boost::test_tools::tolerance(1e-5F));
    BOOST_TEST(balls[0].support[0] + balls[0].support[1] == 2 * past + 70005);
    BOOST_TEST((balls[1].status == kiln::ball_status::invalid_offsets));
    BOOST_TEST(balls[2].center[0] == 2.0F);
    BOOST_TEST(std::max(balls[2].support[0], balls[2].support[1]) == past + 5);
}

BOOST_AUTO_TEST_CASE(offsets) {
    const kiln::vector<byte> data(count, queue());
    const std::vector<byte> given = random_bits<byte>(300000);
    const auto first = data.begin() + past + 7, last = first + 100000;
    const auto check = [&](const auto& on_device, const auto& on_host) {
        std::vector<byte> expected = given, found(given.size());
        queue().enqueue_write_buffer(data.get_buffer(), past, given.size(), given.data());
        on_device(first, last, last);
        on_host(&expected[7], &expected[100007], &expected[100007]);
        queue().enqueue_read_buffer(data.get_buffer(), past, found.size(), found.data());
        BOOST_TEST((found == expected));
    };
    const auto in_both_places = [&](const auto& call) {
        check([&](auto... range) { call(range..., queue()); }, [&](auto... range) { call(range..., kiln::on_host); });
    };
    in_both_places([](auto a, auto b, auto, const auto& on) { kiln::reverse(a, b, on); });
    in_both_places([](auto a, auto b, auto c, const auto& on) { kiln::reverse_copy(a, b, c, on); });
    in_both_places([](auto a, auto b, auto, const auto& on) { kiln::sequence(a, b, on); });
    in_both_places([](auto a, auto b, auto, const auto& on) { kiln::sort(a, a + (b - a) / 100, on); });
    in_both_places([](auto a, auto b, auto c, const auto& on) { kiln::stable_sort_by_key(a, b, c, on); });
    in_both_places([](auto a, auto b, auto c, const auto& on) {
        kiln::stable_sort_by_key(
            a, b, c, [](auto x, auto y) { return x > y; }, on);
    });
}

BOOST_AUTO_TEST_SUITE_END()
