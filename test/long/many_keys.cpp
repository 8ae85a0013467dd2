// Sorts whose counts outgrow a word. The device needs 10 GB, in buffers of 4.3, and 90 GB for the long keys.
#include <kiln/kiln.hpp>

#include "support/guarded.hpp"

#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

using namespace support;

namespace {

constexpr std::uint64_t prime = 2654435761;  // i * prime % count takes each value below the count once.

template <class T, class Element>
kiln::vector<T> make_mirrored(std::size_t count, Element element) {
    kiln::vector<T> data(count, queue());
    const auto first = kiln::make_transform_iterator(kiln::make_counting_iterator(std::uint64_t{0}), element);
    kiln::reverse_copy(first, first + static_cast<std::ptrdiff_t>(count), data.begin(), queue());
    return data;
}

auto has_ninety_gigabytes(boost::unit_test::test_unit_id /*test*/) {
    return holds_or_skips(queue().get_device().global_memory_size() >= 90'000'000'000, "the device has under 90 GB");
}

}  // namespace

BOOST_AUTO_TEST_SUITE(many_keys)

// A look-back state of 32 bits counts to 2^30 - 1. The first size is the last that uses one.
BOOST_AUTO_TEST_CASE(on_either_side_of_a_billion) {
    for (const std::uint64_t count : {(std::uint64_t{0xff000000} - 1) / 4, (std::uint64_t{1} << 30) + 12345}) {
        const auto keys = make_mirrored<std::uint32_t>(
            count, [=](auto i) { return kiln::cast<std::uint32_t>(i * prime % count * 3); });
        kiln::sort(keys.begin(), keys.end(), queue());
        std::size_t wrong = 0;
        std::uint32_t expected = 0;
        for (const std::uint32_t key : keys.to_host())
            wrong += std::size_t{key != std::exchange(expected, expected + 3)};
        BOOST_TEST(wrong == 0U);
    }
}

BOOST_AUTO_TEST_CASE(long_keys_past_four_billion, *boost::unit_test::precondition(has_ninety_gigabytes)) {
    constexpr std::uint64_t count = (std::uint64_t{1} << 32) + 1000003;
    constexpr std::uint64_t spacing = 0x80000b01;
    const auto keys = make_mirrored<std::uint64_t>(count, [=](auto i) { return i * prime % count * spacing; });
    const auto values =
        make_mirrored<std::uint8_t>(count, [=](auto i) { return kiln::cast<std::uint8_t>(i * prime % count); });
    kiln::sort_by_key(keys.begin(), keys.end(), values.begin(), queue());

    std::vector<std::uint64_t> some_keys(1 << 22);
    std::vector<std::uint8_t> some_values(some_keys.size());
    std::size_t wrong = 0;
    for (std::size_t first = 0; first < count; first += some_keys.size()) {
        const std::size_t size = std::min<std::size_t>(some_keys.size(), count - first);
        queue().enqueue_read_buffer(keys.get_buffer(), 8 * first, 8 * size, some_keys.data());
        queue().enqueue_read_buffer(values.get_buffer(), first, size, some_values.data());
        for (std::size_t i = 0; i < size; ++i)
            wrong += std::size_t{some_keys[i] != (first + i) * spacing || some_values[i] != (first + i) % 256};
    }
    BOOST_TEST(wrong == 0U);
}

BOOST_AUTO_TEST_CASE(segments_past_four_billion) {
    constexpr std::size_t first = (std::size_t{1} << 32) - 50000;
    constexpr std::size_t size = 100000;
    const auto keys =
        make_mirrored<std::uint8_t>(first + size, [](auto i) { return kiln::cast<std::uint8_t>(i * i >> 7); });
    const auto read_end = [&] {
        std::vector<std::uint8_t> end(size);
        queue().enqueue_read_buffer(keys.get_buffer(), first, size, end.data());
        return end;
    };
    std::vector<std::uint8_t> expected = read_end();
    std::sort(expected.begin(), expected.begin() + 99000);
    std::sort(expected.begin() + 99000, expected.end());

    const guarded<std::uint64_t> offsets({first, first + 99000, first + size});
    kiln::segmented_sort(keys.begin(), keys.end(), offsets.begin(), offsets.end(), queue());
    BOOST_TEST(read_end() == expected);
}

BOOST_AUTO_TEST_SUITE_END()
