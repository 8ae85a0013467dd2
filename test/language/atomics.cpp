#include <kiln/kiln.hpp>

#include "language/kernels.hpp"

#include <array>
#include <cstdint>
#include <limits>
#include <numeric>

using namespace support;
using boost::unit_test::precondition;

namespace {

boost::test_tools::assertion_result has_wide_atomics(boost::unit_test::test_unit_id test) {
    const bool has_them = queue().get_device().supports_extension("cl_khr_int64_extended_atomics");
    return holds_or_skips(has_them && static_cast<bool>(has_fp64(test).p_predicate_value),
                          "the device lacks fp64 or the atomics of 64 bits");
}

/// kiln::fence promises no more.
boost::test_tools::assertion_result has_device_fence(boost::unit_test::test_unit_id /*test*/) {
    return holds_or_skips(state_of(queue()).profile.is_cpu || queue().get_device().platform().name() == "NVIDIA CUDA",
                          "OpenCL 1.2 has no fence between work-groups");
}

constexpr int contenders = 2000;

/// `unit` is so large for a wide type that its upper half matters.
template <class T>
void check_atomics(T unit) {
    constexpr T low = std::is_unsigned_v<T> ? 0 : static_cast<T>(-3);
    const std::vector<T> expected{unit * contenders, unit * low, unit * (contenders - 1),
                                  unit * contenders, unit * 9,   unit * 3};
    check_kernel<T>(contenders, {0, unit, 0, 0, unit, 0}, expected, [=](auto i, auto& all) {
        kiln::atomic_add(all[0], unit);
        kiln::atomic_min(all[1], unit * (kiln::cast<T>(i) + low));
        kiln::atomic_max(all[2], unit * kiln::cast<T>(i));
        auto seen = kiln::atomic_load(all[3]);
        kiln::var<T> wanted;
        const auto fails = [&] {
            wanted = seen;
            seen = kiln::atomic_compare_exchange(all[3], wanted, wanted + unit);
            return seen != wanted;
        };
        kiln::while_(fails, [] {});
        // Exactly one index finds the first value.
        kiln::if_(kiln::atomic_exchange(all[4], unit * 9) == unit,
                  [&] { kiln::atomic_store(all[5], all[5] + unit * 3); });
    });
    if constexpr (std::is_integral_v<T>) {
        check_kernel<T>(5, {unit * 127, 0, 0}, {unit * 96, unit * 31, unit * 4}, [=](auto i, auto& all) {
            kiln::atomic_and(all[0], ~(unit << i));
            kiln::atomic_or(all[1], unit << i);
            kiln::atomic_xor(all[2], unit * kiln::cast<T>(i));
        });
    }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(atomics)

BOOST_AUTO_TEST_CASE(of_32_bits) {
    check_atomics<int>(1);
    check_atomics<unsigned>(1U << 21);
    check_atomics<float>(0.5F);
}

BOOST_AUTO_TEST_CASE(of_64_bits, *precondition(has_wide_atomics)) {
    check_atomics<std::int64_t>(std::int64_t{1} << 30);
    check_atomics<std::uint64_t>(std::uint64_t{1} << 53);
    check_atomics<double>(0x1p200);
}

BOOST_AUTO_TEST_CASE(each_index_gets_its_own_old_value) {
    std::vector<int> expected(contenders + 1, 1);
    expected.back() = contenders;
    check_kernel<int>(contenders, std::vector<int>(contenders + 1), expected, [](auto /*i*/, auto& all) {
        auto old = kiln::atomic_add(all[contenders], 1);
        auto& own = all[old];
        old = 1;  // The result is a variable like any other.
        own += old;
    });
}

BOOST_AUTO_TEST_CASE(on_members_and_not_on_copies) {
    using cell = std::pair<int, std::array<float, 2>>;
    check_kernel<cell>(100, {{0, {0, 1}}}, {{100, {50, 1}}}, [](auto i, auto& all) {
        kiln::atomic_add(all[0].first, 1);
        kiln::atomic_add(all[0].second[i % 2 * 2], 1);
        kiln::atomic_min(all[0].second[1], std::numeric_limits<float>::quiet_NaN());
    });
    const guarded<int> data({0});
    const auto on_copy = [all = kiln::span(data)](auto i) {
        auto copy = all[i];
        kiln::atomic_add(copy, 1);
    };
    for (const auto& place : {kiln::on_device(queue()), kiln::on_host(queue())})
        BOOST_TEST(is_refused("was given a copy", [&] { kiln::for_each_index(1, on_copy, place); }));
}

BOOST_AUTO_TEST_CASE(structs_are_loaded_and_stored_word_by_word) {
    using row = std::pair<int, std::array<int, 5>>;  // The array starts between two pairs of words.
    check_kernel<row>(2, {{1, {2, 3, 4, 5, 6}}, {7, {}}, {8, {}}}, {{1, {}}, {7, {2, 3, 4, 5, 6}}, {8, {}}},
                      [](auto i, auto& all) {
                          const auto loaded = kiln::atomic_load(all[3 * i].second);
                          kiln::atomic_store(all[3 * i].second, std::array<int, 5>{});
                          kiln::atomic_store(all[i + 1].second, loaded);
                      });
}

BOOST_AUTO_TEST_CASE(a_fence_publishes_a_write_to_other_work_groups, *precondition(has_device_fence)) {
    // A heap of sums is filled from its leaves. Of two siblings, the one that arrives second adds them.
    static constexpr unsigned leaves = 1 << 16;
    std::vector<std::pair<unsigned, unsigned>> expected(std::size_t{2} * leaves);
    for (unsigned at = 2 * leaves - 1; at > 0; --at)
        expected[at] =
            at >= leaves ? std::pair{at, 0U} : std::pair{expected[at + at].first + expected[at + at + 1].first, 2U};
    check_kernel(leaves, decltype(expected)(expected.size()), expected, [](auto i, auto& heap) {
        auto at = kiln::cast<unsigned>(i) * 40503U % leaves + leaves;  // Siblings then lie in different work-groups.
        heap[at].first = at;
        kiln::while_([&] { return at > 1U; },
                     [&] {
                         at /= 2U;
                         kiln::fence();
                         kiln::if_(kiln::atomic_add(heap[at].second, 1) == 0U, kiln::return_);
                         kiln::fence();
                         heap[at].first = heap[2U * at].first + heap[2U * at + 1U].first;
                     });
    });
}

BOOST_AUTO_TEST_SUITE_END()
