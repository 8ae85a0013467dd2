// A lambda gives the same results, of the same types, on the device as on the host.
#include <kiln/cache.hpp>
#include <kiln/view.hpp>

#include "support/evaluate.hpp"
#include "support/guarded.hpp"
#include "support/types.hpp"

#include <boost/test/unit_test.hpp>
#include <boost/tuple/tuple_comparison.hpp>

#include <cstdint>
#include <limits>
#include <random>
#include <tuple>

// These lambdas mix types on purpose.
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wsign-compare"
#pragma GCC diagnostic ignored "-Wsign-conversion"

using namespace support;

namespace {

/// Small enough that no signed operation overflows, and never zero.
template <class A, class B>
std::vector<std::pair<A, B>> operand_pairs() {
    std::mt19937 random(1);
    const auto draw = [&](auto type) {
        using T = decltype(type);
        const auto value =
            static_cast<T>(std::uniform_real_distribution<double>(std::is_signed_v<T> ? -127 : 0, 127)(random));
        return value == 0 ? T{1} : value;
    };
    std::vector<std::pair<A, B>> pairs(500);
    for (auto& pair : pairs) pair = {draw(A{}), draw(B{})};
    return pairs;
}

/// A random program: each step picks an operation and its registers. Tracing unrolls it, as it would any host loop.
struct random_program {
    unsigned seed;

    template <class Word>
    auto operator()(Word input) const {
        std::mt19937 random(seed);
        std::array<Word, 3> words{input, input >> 7U, ~input};
        auto wide = kiln::cast<std::uint64_t>(input);
        auto real = kiln::cast<float>(input & 1023U);
        for (int step = 0; step < 60; ++step) {
            Word& to = words.at(random() % 3);
            const Word a = words.at(random() % 3);
            const Word b = words.at(random() % 3);
            const auto constant = static_cast<std::uint32_t>(random());
            switch (random() % 10) {
                case 0:
                    to += a * constant;
                    break;
                case 1:
                    to ^= a << (b & 31U);
                    break;
                case 2:
                    to -= kiln::cast<std::int8_t>(a) >> (constant % 8);
                    break;
                case 3:
                    to = kiln::select(b != 0U && kiln::cast<std::int16_t>(a) < 0, a / (b | 1U), to + constant);
                    break;
                case 4:
                    to += kiln::max(a % (constant | 1U), kiln::cast<std::uint16_t>(b));
                    break;
                case 5:
                    wide = wide * a + kiln::cast<std::int32_t>(b);
                    break;
                case 6:
                    to ^= wide >> (constant % 64);
                    break;
                case 7:
                    real = kiln::fmod(real * 1.7F + kiln::cast<std::uint8_t>(a), 1000.0F);
                    break;
                case 8:
                    to += kiln::cast<int>(real * 3.3F) + !(a < b || b < constant);
                    break;
                default:
                    to += kiln::popcount(a) - kiln::abs(kiln::cast<std::int8_t>(b));
            }
        }
        return kiln::make_tuple(words[0], words[1], words[2], wide, real);
    }
};

}  // namespace

BOOST_AUTO_TEST_SUITE(lambdas)

BOOST_AUTO_TEST_CASE(random_programs) {
    const std::vector<std::uint32_t> inputs = random_bits<std::uint32_t>(1000);
    for (unsigned seed = 0; seed < 8; ++seed) BOOST_CHECK_MESSAGE(agree(inputs, random_program{seed}), "seed " << seed);
}

using mixed_types =
    std::tuple<std::pair<std::int8_t, std::uint8_t>, std::pair<int, unsigned>, std::pair<unsigned, std::int64_t>,
               std::pair<short, std::uint64_t>, std::pair<int, float>>;

template <class Pair>
void check_promotions() {
    const auto pairs = operand_pairs<typename Pair::first_type, typename Pair::second_type>();
    BOOST_CHECK(agree(pairs, [](auto p) {
        const auto a = p.first;
        const auto b = p.second;
        const auto compared = kiln::make_tuple(a<b, a <= b, a> b, a >= b, a == b, a != b, a && b, !a || !b);
        return kiln::make_tuple(a + b, a - b, a * b + a, a / b, -a, +b, kiln::min(a, b), kiln::clamp(a, 3, 9),
                                kiln::abs(a), compared);
    }));
    if constexpr (std::is_integral_v<typename Pair::second_type>) {
        BOOST_CHECK(agree(pairs, [](auto p) {
            const auto a = p.first;
            auto b = p.second;
            const auto before = b++;
            return kiln::make_tuple(a % before, a & b, a | b, a ^ b, ~a, (a & 255) << (b & 15), a >> (b & 7), b);
        }));
    }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(promotions, Pair, mixed_types) { check_promotions<Pair>(); }

BOOST_AUTO_TEST_CASE(promotions_to_double, *boost::unit_test::precondition(has_fp64)) {
    check_promotions<std::pair<float, double>>();
}

BOOST_AUTO_TEST_CASE(constants_are_exact, *boost::unit_test::precondition(has_fp64)) {
    const float infinity = std::numeric_limits<float>::infinity();
    BOOST_CHECK(agree<double>({1, 2.5}, [](auto x) { return x * 3.141592653589793; }));
    BOOST_CHECK(agree<float>({1, -2}, [=](auto x) { return kiln::make_pair(x + 1234567.F, x * infinity); }));
    BOOST_TEST(on_device<int>({1}, [](auto x) { return x / 2.0; }).at(0) == 0.5);
    BOOST_CHECK(agree<int>({1}, [](auto /*x*/) { return 7; }));
}

BOOST_AUTO_TEST_CASE(math_functions) {
    const std::vector<float> inputs{-0.9F, -0.25F, 0.1F, 0.5F, 0.75F};
    BOOST_CHECK(agree(inputs, [](auto x) {
        const auto y = x * 7;
        const auto classes =
            kiln::make_tuple(kiln::isnan(kiln::sqrt(x)), kiln::isinf(x / 0.0F), kiln::isfinite(x), kiln::signbit(x));
        return kiln::make_tuple(kiln::floor(y), kiln::ceil(y), kiln::round(y), kiln::trunc(y), kiln::rint(y),
                                kiln::fma(x, y, x), kiln::copysign(2.0F, x), kiln::fmax(kiln::fmin(x, 0.2F), -0.3F),
                                kiln::sqrt(kiln::fabs(y)), classes);
    }));
    const auto inexact = [](auto x) {
        return kiln::make<std::array<float, 20>>(
            kiln::sin(x), kiln::cos(x), kiln::tan(x), kiln::asin(x), kiln::acos(x), kiln::atan(x), kiln::atan2(x, 2.0F),
            kiln::sinh(x), kiln::cosh(x), kiln::tanh(x), kiln::exp(x), kiln::exp2(x), kiln::expm1(x), kiln::log(x + 2),
            kiln::log2(x + 2), kiln::log10(x + 2), kiln::log1p(x), kiln::pow(x + 1, x), kiln::cbrt(x) + kiln::erf(x),
            kiln::hypot(x, 3.0F));
    };
    const auto found = on_device(inputs, inexact);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        for (std::size_t f = 0; f < 20; ++f)
            BOOST_TEST(found[i][f] == inexact(inputs[i])[f], boost::test_tools::tolerance(3e-6F));
    }
}

BOOST_AUTO_TEST_CASE(enums_ids_and_bits) {
    BOOST_CHECK(agree<color>({color::infrared, color::blue}, [](auto c) {
        return kiln::make_tuple(c == color::blue, c < color::red, kiln::cast<color>(kiln::cast<int>(c) + 1));
    }));
    const auto next = [](auto id) { return kiln::cast<slot_id>(kiln::cast<std::uint32_t>(id) + 1); };
    BOOST_TEST(on_device<slot_id>({slot_id(4)}, next).at(0).get() == 5U);
    BOOST_TEST(next(slot_id(4)).get() == 5U);
    BOOST_CHECK(agree<float>({1.5F, -0.0F}, [](auto x) { return kiln::bit_cast<std::uint32_t>(x); }));
}

BOOST_AUTO_TEST_CASE(vector_components) {
    const std::vector<compute::float4_> points{{1, 2, 3, 4}, {5, 6, 7, 8}};
    BOOST_CHECK(agree(points, [](auto p) {
        p.y = p.x + p[3];
        return kiln::make<compute::float2_>(p.z * p.w, kiln::get<1>(p));
    }));
}

BOOST_AUTO_TEST_CASE(views) {
    const kiln::vector<int> table({10, 20, 30, 40}, queue());
    const auto look_up = [view = kiln::view(table.begin() + 1, table.end())](auto i) { return view[i] + view[0]; };
    BOOST_CHECK((on_device<int>({0, 2, 3, -1}, look_up) == std::vector<int>{40, 60, 20, 20}));
    BOOST_CHECK((on_device<slot_id>({slot_id(1)}, look_up) == std::vector<int>{50}));
    BOOST_CHECK((on_device<int>({0}, [none = kiln::view(kiln::vector<int>())](auto i) { return none[i]; }) ==
                 std::vector<int>{0}));
    BOOST_CHECK_THROW(kiln::view(table)[0], kiln::error);
    BOOST_CHECK_THROW(kiln::view(table.end(), table.begin()), kiln::invalid_argument);
    BOOST_CHECK_THROW(kiln::view(table.begin(), table.end() + 1), kiln::invalid_argument);
}

BOOST_AUTO_TEST_CASE(captured_values_cause_no_build_but_host_branches_do) {
    const auto scaled = [](short factor, bool negated) {
        return [=](auto x) { return negated ? -(x * factor) : x * factor; };
    };
    const std::uint64_t before = kiln::cache::statistics().source_builds;
    for (short factor = 0; factor < 5; ++factor) BOOST_CHECK(agree<short>({1, 2}, scaled(factor, false)));
    BOOST_TEST(kiln::cache::statistics().source_builds - before == 1U);
    BOOST_CHECK(agree<short>({1, 2}, scaled(3, true)));
}

BOOST_AUTO_TEST_SUITE_END()
