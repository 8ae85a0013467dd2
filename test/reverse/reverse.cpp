#include <kiln/algorithm/reverse.hpp>

#include "support/guarded.hpp"
#include "support/types.hpp"

#include <boost/compute/container/vector.hpp>
#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <cstdint>
#include <locale>
#include <numeric>
#include <tuple>

using namespace support;
using kiln::reverse_variant;

namespace {

struct nested {
    struct {
        char tag;
        double weight;
    } inner;
    std::array<float, 3> position;
};

template <class T>
void check_both_calls(std::size_t size, std::size_t offset, reverse_variant variant) {
    const std::vector<T> input = random_bits<T>(size);
    std::vector<T> expected(size);
    for (std::size_t i = 0; i < size; ++i) std::memcpy(&expected[i], &input[size - 1 - i], sizeof(T));  // padding too

    const guarded<T> data(input, offset);
    const guarded<T> copy(random_bits<T>(size, 2), (offset * 5 + size) % 16);
    BOOST_CHECK(kiln::reverse_copy(data.begin(), data.end(), copy.begin(), variant, queue()) == copy.end());
    BOOST_TEST(copy.holds(expected));
    BOOST_TEST(data.holds(input));
    kiln::reverse(data.begin(), data.end(), variant, queue());
    BOOST_TEST(data.holds(expected));
}

template <class T>
void check_around_tiles() {
    const kiln::detail::target target = target_of(queue());
    const std::size_t pack = 16 / sizeof(T);
    const std::size_t group = kiln::detail::shape_for_packs(target).size() * 16 / sizeof(T);
    const std::size_t tile = kiln::detail::elements_in_tile(kiln::detail::fit_reverse_tile(target), sizeof(T));
    for (const auto variant : {reverse_variant::global, reverse_variant::local_tile}) {
        for (const std::size_t size :
             sizes_around({pack, 2 * pack, group, 2 * group, tile, 2 * tile, 2 * tile + 3, 5 * tile})) {
            check_both_calls<T>(size, size % 7, variant);
            if (!is_emulated()) check_both_calls<T>(size, 0, variant);
        }
    }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(reverse)

BOOST_AUTO_TEST_CASE(sizes_around_every_tile, *boost::unit_test::label("tiles")) {
    check_around_tiles<std::uint32_t>();
    check_around_tiles<blob<6>>();
}

using other_types = std::tuple<char, color, double, blob<3>, blob<12>, blob<16>, nested, blob<1000>>;
BOOST_AUTO_TEST_CASE_TEMPLATE(any_trivially_copyable_type, T, other_types) { check_around_tiles<T>(); }

BOOST_AUTO_TEST_CASE(every_alignment_of_both_ends) {
    for (const auto variant : {reverse_variant::automatic, reverse_variant::global, reverse_variant::local_tile}) {
        for (std::size_t offset = 0; offset < 16; ++offset) {
            for (std::size_t size = 90; size < 106; ++size) check_both_calls<char>(size, offset, variant);
        }
    }
}

BOOST_AUTO_TEST_CASE(elements_larger_than_local_memory) {
    check_both_calls<blob<100000>>(5, 1, reverse_variant::local_tile);
}

BOOST_AUTO_TEST_CASE(host_pointer_at_any_address) {
    std::vector<int> host(1001);
    std::iota(host.begin(), host.end(), 0);
    std::vector<int> expected(host.rbegin(), host.rend() - 1);
    const compute::buffer buffer(queue().get_context(), 4000, CL_MEM_USE_HOST_PTR, &host[1]);
    const auto first = compute::make_buffer_iterator<int>(buffer);
    kiln::reverse(first, first + 1000, queue());
    std::vector<int> found(1000);
    queue().enqueue_read_buffer(buffer, 0, 4000, found.data());
    BOOST_CHECK(found == expected);
}

BOOST_AUTO_TEST_CASE(sub_range_under_a_locale_that_groups_digits) {
    struct grouping : std::numpunct<char> {
        char do_thousands_sep() const override { return ','; }
        std::string do_grouping() const override { return "\3"; }
    };
    std::vector<int> expected = random_bits<int>(2000);
    const private_context cold;
    const guarded<int> data(expected, 0, cold.queue);
    const std::locale previous = std::locale::global(std::locale(std::locale::classic(), new grouping));
    BOOST_CHECK_NO_THROW(kiln::reverse(data.begin() + 1100, data.begin() + 1104, cold.queue));
    std::locale::global(previous);
    std::reverse(expected.begin() + 1100, expected.begin() + 1104);
    BOOST_TEST(data.holds(expected));
}

BOOST_AUTO_TEST_CASE(vector_on_the_default_queue) {
    const std::vector<int> input{1, 2, 3};
    compute::vector<int> data(input.begin(), input.end());
    kiln::reverse(data.begin(), data.end());
    std::vector<int> found(3);
    kiln::default_queue().enqueue_read_buffer(data.get_buffer(), 0, 3 * sizeof(int), found.data());
    BOOST_CHECK((found == std::vector<int>{3, 2, 1}));
}

BOOST_AUTO_TEST_SUITE_END()
