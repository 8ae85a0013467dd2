#include <kiln/algorithm/sequence.hpp>

#include "support/guarded.hpp"
#include "support/types.hpp"

#include <boost/test/unit_test.hpp>

#include <cstdint>
#include <limits>
#include <tuple>

using namespace support;

namespace {

template <class T>
T element(T init, T step, std::size_t i) {
    if constexpr (std::is_integral_v<T>) {
        const std::uint64_t wrapped = static_cast<std::uint64_t>(init) + i * static_cast<std::uint64_t>(step);
        return static_cast<T>(wrapped);
    } else {
        const volatile T product = static_cast<T>(i) * step;  // or the compiler may fuse it with the sum
        return init + product;
    }
}

template <class T>
void check_sequence(std::size_t size, std::size_t offset, T init, T step) {
    std::vector<T> expected(size);
    for (std::size_t i = 0; i < size; ++i) expected[i] = element(init, step, i);
    const guarded<T> data(random_bits<T>(size), offset);
    kiln::sequence(data.begin(), data.end(), init, step, queue());
    BOOST_TEST(data.holds(expected));
}

template <class T>
void check_around_groups() {
    const kiln::detail::target target = target_of(queue());
    const std::size_t pack = 16 / sizeof(T);
    const std::size_t group = pack * kiln::detail::shape_for_packs(target).size();
    for (const std::size_t size : sizes_around({pack, group, 2 * group})) {
        check_sequence(size, 0, static_cast<T>(7.3), static_cast<T>(3.1));
        check_sequence(size, size % 15 + 1, std::numeric_limits<T>::max(), static_cast<T>(-5));
    }
}

/// What `fill` leaves in three elements.
template <class T, class Fill>
std::vector<T> three_after(Fill fill) {
    const guarded<T> data(std::vector<T>(3));
    fill(data.begin(), data.end());
    return data.to_host();
}

template <class T, class... Arguments>
std::vector<T> sequence_of_three(Arguments... arguments) {
    return three_after<T>([&](auto first, auto last) { kiln::sequence(first, last, arguments..., queue()); });
}

template <class T, class Init>
std::vector<T> iota_of_three(Init init) {
    return three_after<T>([&](auto first, auto last) { kiln::iota(first, last, init, queue()); });
}

}  // namespace

BOOST_AUTO_TEST_SUITE(sequence)

BOOST_AUTO_TEST_CASE(sizes_around_every_group, *boost::unit_test::label("tiles")) {
    check_around_groups<std::int16_t>();
    check_around_groups<float>();
}

using other_types = std::tuple<char, signed char, unsigned char, unsigned short, int, unsigned, long, long long,
                               unsigned long long, char16_t>;
BOOST_AUTO_TEST_CASE_TEMPLATE(every_number_type, T, other_types) { check_around_groups<T>(); }

BOOST_AUTO_TEST_CASE(doubles, *boost::unit_test::precondition(has_fp64)) { check_around_groups<double>(); }

BOOST_AUTO_TEST_CASE(floats_do_not_drift) { check_sequence((1 << 24) + 1000, 1, 0.25F, 0.1F); }

BOOST_AUTO_TEST_CASE(init_and_step_are_optional) {
    BOOST_CHECK((sequence_of_three<int>() == std::vector<int>{0, 1, 2}));
    BOOST_CHECK((sequence_of_three<int>(10) == std::vector<int>{10, 11, 12}));
    BOOST_CHECK((sequence_of_three<float>(1, 0.5) == std::vector<float>{1, 1.5, 2}));
}

BOOST_AUTO_TEST_CASE(init_is_converted_to_the_element_type) {
    BOOST_CHECK((iota_of_three<std::int64_t>(-2) == std::vector<std::int64_t>{-2, -1, 0}));
    BOOST_CHECK((iota_of_three<int>(short{-1}) == std::vector<int>{-1, 0, 1}));
    BOOST_CHECK((iota_of_three<int>(static_cast<unsigned char>(254)) == std::vector<int>{254, 255, 256}));
    BOOST_CHECK((iota_of_three<float>(1234567.F) == std::vector<float>{1234567, 1234568, 1234569}));
}

BOOST_AUTO_TEST_CASE(enums) {
    BOOST_CHECK((iota_of_three<color>(color::infrared) == std::vector{color::infrared, color::red, color::green}));
    BOOST_CHECK((sequence_of_three<color>(color::blue, -1) == std::vector{color::blue, color::green, color::red}));
}

BOOST_AUTO_TEST_CASE(strong_ids) {
    const std::vector<slot_id> from_zero = sequence_of_three<slot_id>();
    const std::vector<slot_id> stepped = sequence_of_three<slot_id>(slot_id(10), 2);
    for (std::uint32_t i = 0; i < 3; ++i) {
        BOOST_TEST(from_zero[i].get() == i);
        BOOST_TEST(stepped[i].get() == 10 + 2 * i);
    }
}

BOOST_AUTO_TEST_SUITE_END()
