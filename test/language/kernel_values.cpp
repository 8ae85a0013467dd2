// What a kernel can compute with: structs, the built-ins, random numbers, balls and printed lines.
#include <kiln/kiln.hpp>

#include "language/kernels.hpp"
#include "support/ball_batch.hpp"
#include "support/evaluate.hpp"

#include <boost/tuple/tuple_comparison.hpp>

#include <array>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <string>

#ifdef __unix__
#include <unistd.h>
#endif

struct half_edge {
    std::uint8_t flags;
    std::int32_t from, to;
    float left_out;
};

struct direction {
    float x, y, z;
};

#pragma pack(push, 1)
struct packed_record {
    std::uint8_t tag;
    std::array<std::uint32_t, 2> words;
    std::int64_t total;
};
#pragma pack(pop)

KILN_STRUCT(half_edge, to, from, flags)
KILN_STRUCT(direction, x, y, z)
KILN_STRUCT(packed_record, tag, words, total)

using namespace support;
using boost::unit_test::precondition;
using kiln::constant;
using words = std::vector<std::uint32_t>;

namespace {

/// Compares the device and kiln::on_host with the function on plain values.
template <class T, class Function>
void check_everywhere(const std::vector<T>& inputs, const Function& function) {
    const auto expected = on_host(inputs, function);
    BOOST_CHECK(on_device(inputs, function) == expected);
    auto found = decltype(expected)(inputs.size());
    kiln::for_each_index(
        inputs.size(), [&, in = kiln::view(inputs), out = kiln::span(found)](auto i) { out[i] = function(in[i]); },
        kiln::on_host);
    BOOST_CHECK(found == expected);
}

template <class T>
void check_bit_functions() {
    std::vector<T> inputs = random_bits<T>(50);
    inputs.insert(inputs.end(), {0, 1, 8, static_cast<T>(-1), std::numeric_limits<T>::min()});
    check_everywhere(inputs, [](auto x) {
        const auto other = kiln::rotl(x, 5);
        return kiln::make_tuple(kiln::clz(x), kiln::ctz(x), other, kiln::rotl(x, x), kiln::rotl(x, -1),
                                kiln::mul_hi(x, other));
    });
}

}  // namespace

BOOST_AUTO_TEST_SUITE(kernel_values)

BOOST_AUTO_TEST_CASE(make_takes_members_in_the_order_of_the_declaration) {
    const auto edge_from = [](auto x) { return kiln::make<half_edge>(x + 1, x, constant<3>); };
    for (const half_edge& edge : {on_device<int>({7}, edge_from).at(0), edge_from(7)})
        BOOST_TEST((edge.to == 8 && edge.from == 7 && edge.flags == 3 && edge.left_out == 0));
}

BOOST_AUTO_TEST_CASE(members_of_an_element_are_written_alone) {
    check_kernel<packed_record>(2, {{1, {2, 3}, 4}, {5, {6, 7}, -8}}, {{1, {12, 3}, 6}, {5, {6, 17}, -2}},
                                [](auto i, auto& all) {
                                    all[i].total += all[i].words[0];
                                    all[i].words[i] += 10;
                                });
}

BOOST_AUTO_TEST_CASE(bit_functions) {
    BOOST_TEST((kiln::clz(1U) == 31 && kiln::clz(std::uint8_t{0}) == 8 && kiln::clz(-1L) == 0));
    BOOST_TEST((kiln::ctz(8) == 3 && kiln::ctz(std::int16_t{0}) == 16 && kiln::ctz(std::uint64_t{1} << 40) == 40));
    BOOST_TEST((kiln::rotl(0x80000001U, 1) == 3U && kiln::rotl(std::uint8_t{1}, -1) == 128));
    BOOST_TEST((kiln::mul_hi(1U << 31, 6U) == 3U && kiln::mul_hi(std::int64_t{-1}, 5) == -1));
    check_bit_functions<std::int8_t>();
    check_bit_functions<std::uint32_t>();
    check_bit_functions<std::int64_t>();
    check_bit_functions<std::uint64_t>();
}

BOOST_AUTO_TEST_CASE(geometry) {
    const direction normal = kiln::cross(direction{2, 0, 0}, std::array<float, 3>{0, 3, 0});
    BOOST_TEST((normal.x == 0 && normal.y == 0 && normal.z == 6 && kiln::length(direction{2, 3, 6}) == 7));
    check_everywhere<direction>({{1, 2, 2}, {-4, 0, 3}}, [](auto v) {
        const auto wide = kiln::cross(kiln::make<compute::float4_>(v.x, v.y, v.z, 9), compute::float4_(1, 5, 7, 9));
        return kiln::make_tuple(kiln::dot(v, direction{3, 5, 7}), kiln::length(v), wide.x, wide.y, wide.z, wide.w);
    });
}

BOOST_AUTO_TEST_CASE(a_constant_is_in_the_source_and_acts_as_its_number) {
    check_everywhere<int>({-7, 100}, [](auto x) {
        return kiln::make_tuple(x / constant<7>, kiln::cast<float>(x) / 2 + constant<-3>, kiln::max(x, constant<0U>),
                                constant<2> * 3, kiln::cast<std::int8_t>(x) == constant<-7L>,
                                kiln::select(x > 0, constant<'a'>, x));
    });
    const auto body = [out = kiln::span(kiln::vector<int>(1, queue()))](auto i) {
        out[i] = i % constant<12345> + 54321;
    };
    const std::string text = kiln::source_of(1, body, queue());
    BOOST_TEST((text.find("% 12345") != std::string::npos && text.find("54321") == std::string::npos));
}

/// These are the three vectors for philox4x32 with 10 rounds in the file kat_vectors of D. E. Shaw Research's
/// Random123.
BOOST_AUTO_TEST_CASE(random_streams_give_the_known_answers_of_philox) {
    const std::vector<std::array<std::uint64_t, 3>> seeds{
        {0, 0, 0}, {UINT64_MAX, UINT64_MAX, UINT64_MAX}, {0x299f31d0a4093822, 0x0370734413198a2e, 0x85a308d3243f6a88}};
    const words answers{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8, 0x408f276d, 0x41c83b0e,
                        0xa20bc7c6, 0x6d5451fd, 0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1};
    const auto given = kiln::view(kiln::vector(seeds, queue()));
    check_kernel(3, words(12), answers, [&](auto i, auto& all) {
        kiln::random_stream random(given[i][0], given[i][1], given[i][2]);
        for (int k = 0; k < 4; ++k) all[4 * i + k] = random.bits();
    });
    for (std::size_t i = 0; i < answers.size(); i += 4) {
        kiln::random_stream plain(seeds[i / 4][0], seeds[i / 4][1], seeds[i / 4][2]);
        for (std::size_t k = i; k < i + 4; ++k) BOOST_TEST(plain.bits() == answers[k]);
    }
}

BOOST_AUTO_TEST_CASE(a_stream_goes_on_through_branches_and_loops) {
    words expected(40);
    for (std::uint32_t i = 0; i < expected.size(); ++i) {
        kiln::random_stream random(9, i);
        for (std::uint32_t k = 0; k < i; ++k) expected[i] += random.uniform() < 0.5F ? random.bits() : 1;
        if (i == 0) continue;
        kiln::random_stream from_start(9, i), from_next_block(9, i, 1);
        for (int k = 0; k < 4; ++k) from_start.bits();
        BOOST_TEST(from_start.bits() == from_next_block.bits());
    }
    check_kernel(40, words(40), expected, [](auto i, auto& all) {
        kiln::random_stream random(9, i);
        kiln::for_(0, i, [&](auto /*k*/) {
            kiln::if_(
                random.uniform() < 0.5F, [&] { all[i] += random.bits(); }, [&] { ++all[i]; });
        });
    });
}

BOOST_AUTO_TEST_CASE(uniform_and_normal_numbers_have_their_moments, *precondition(has_fp64)) {
    constexpr std::size_t count = 20000;
    const auto draw = [](auto i) {
        kiln::random_stream random(5, i);
        const auto uniform = random.template uniform<double>();
        const auto normal = random.template normal<double>();
        return kiln::make<std::array<double, 3>>(uniform, normal, random.normal());
    };
    const auto first = kiln::make_transform_iterator(kiln::make_counting_iterator(std::size_t{0}), draw);
    const auto found = read(first, first + count);
    std::array<double, 3> mean{}, square{};
    for (std::size_t i = 0; i < count; ++i) {
        const auto plain = draw(i);
        BOOST_REQUIRE(found[i][0] == plain[0] && plain[0] >= 0 && plain[0] < 1);
        BOOST_REQUIRE(std::abs(found[i][1] - plain[1]) < 1e-13 && std::abs(found[i][2] - plain[2]) < 1e-5);
        for (std::size_t k = 0; k < 3; ++k) mean[k] += plain[k] / count, square[k] += plain[k] * plain[k] / count;
    }
    BOOST_TEST((std::abs(mean[0] - 0.5) < 0.01 && std::abs(square[0] - 1 / 3.0) < 0.01));
    for (const std::size_t k : {1U, 2U}) BOOST_TEST((std::abs(mean[k]) < 0.03 && std::abs(square[k] - 1) < 0.04));
}

BOOST_AUTO_TEST_CASE(enclose_keeps_the_contract_of_miniball) {
    ball_batch<float, 2> batch;
    for (const std::string& family : point_families()) batch.add(family, 0).add(family, 2).add(family, 40, 4);
    batch.add({0, 0, 1, std::numeric_limits<float>::quiet_NaN()});
    const kiln::vector<kiln::certified_ball<float, 2>> circles(batch.size(), queue());
    const auto body = [xy = kiln::view(kiln::vector(batch.coordinates, queue())),
                       offsets = kiln::view(kiln::vector(batch.offsets, queue())), out = kiln::span(circles)](auto i) {
        const auto first = offsets[i];
        auto circle = kiln::enclose<2>(offsets[i + 1U] - first, [&](auto k) {
            kiln::var<std::array<float, 2>> point;
            kiln::for_(0, 2, [&](auto axis) { point[axis] = xy[2 * (first + k) + axis]; });
            return point;
        });
        kiln::for_(0U, circle.support_count, [&](auto k) { circle.support[k] += first; });
        out[i] = circle;
    };
    for (const auto& place : {kiln::on_device(queue()), kiln::on_host(queue())}) {
        kiln::fill(circles.begin(), circles.end(), kiln::certified_ball<float, 2>{}, queue());
        kiln::for_each_index(batch.size(), body, place);
        batch.check(circles.to_host());
    }
}

BOOST_AUTO_TEST_CASE(enclose_works_twice_and_in_any_lambda, *precondition(has_fp64)) {
    const auto radii = [](auto count) {
        kiln::var<std::array<direction, 3>> corners;
        kiln::for_(0, 3, [&](auto k) { corners[k].y = 6.0F * kiln::cast<float>(k); });
        const auto interval =
            kiln::enclose<1>(count, [](auto k) { return kiln::make<std::array<double, 1>>(2.0 * k); });
        return kiln::round(interval.radius + kiln::enclose<3>(count, [&](auto k) { return corners[k]; }).radius);
    };
    BOOST_TEST(on_device<int>({-1, 1, 3}, radii) == (std::vector<double>{-2, 0, 8}));
    const auto counts_calls = [](auto x) {
        return kiln::enclose<3>(2, [&](auto /*k*/) { return kiln::make<direction>(++x, 0, 0); }).radius;
    };
    BOOST_TEST(is_refused("must not change", [&] { on_device<int>({1}, counts_calls); }));
}

#ifdef __unix__
BOOST_AUTO_TEST_CASE(a_format_is_printed_as_it_is) {
    const auto body = [](auto i) {
        kiln::print("{} %d \"); $0 \\n ?\?/ {{\xc3\xa9}} {} {}", i - 5, i + 0.25F, kiln::cast<std::uint64_t>(i - 1));
    };
    for (const auto& place : {kiln::on_device(queue()), kiln::on_host(queue())}) {
        std::fflush(stdout);
        std::FILE* const file = std::tmpfile();
        const int terminal = dup(STDOUT_FILENO);
        dup2(fileno(file), STDOUT_FILENO);
        kiln::for_each_index(1, body, place);
        queue().finish();
        std::fflush(stdout);
        dup2(terminal, STDOUT_FILENO);
        close(terminal);
        std::rewind(file);
        std::string printed(200, ' ');
        printed.resize(std::fread(printed.data(), 1, printed.size(), file));
        std::fclose(file);
        BOOST_TEST(printed == "-5 %d \"); $0 \\n ?\?/ {\xc3\xa9} 0.25 18446744073709551615\n");
    }
}
#endif

BOOST_AUTO_TEST_CASE(a_format_must_match_its_values) {
    for (const char* format : {"", "{} {}", "{x}", "{} }"}) {
        const auto body = [&](auto i) { kiln::print(format, i); };
        BOOST_TEST(is_refused("one {} for each", [&] { kiln::for_each_index(1, body, queue()); }));
    }
}

BOOST_AUTO_TEST_SUITE_END()
