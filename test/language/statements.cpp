// Variables, branches, loops and spans, on the device and on the host.
#include <kiln/kiln.hpp>

#include "language/kernels.hpp"
#include "support/driver.hpp"
#include "support/evaluate.hpp"
#include "support/types.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <optional>
#include <string_view>
#include <utility>

using namespace support;
using boost::unit_test::label;
using ints = std::vector<int>;

namespace {

template <class Number>
auto collatz_steps(Number x) {
    kiln::var<int> steps = 0;
    kiln::while_([&] { return x > 1; },
                 [&] {
                     kiln::if_(
                         x % 2 == 0, [&] { x /= 2; }, [&] { x = 3 * x + 1; });
                     ++steps;
                 });
    return steps;
}

int plain_collatz_steps(int x) {
    int steps = 0;
    for (; x > 1; ++steps) x = x % 2 == 0 ? x / 2 : 3 * x + 1;
    return steps;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(statements)

BOOST_AUTO_TEST_CASE(a_copy_of_an_element_is_a_variable_and_a_reference_is_the_element) {
    check_kernel<int>(3, {1, 6, 27, 0, 0, 0}, {2, 7, 28, 0, 8, 111}, [](auto i, auto& all) {
        auto copy = all[i];
        auto& element = all[i];
        all[i + 3] = collatz_steps(copy);
        copy = -1;
        ++element;
    });
}

BOOST_AUTO_TEST_CASE(jumps_leave_the_innermost_loop_or_the_body) {
    check_kernel<int>(4, {9, 9, 9, 9}, {0, 204, 408, 9}, [](auto i, auto& all) {
        kiln::var<int> sum;
        kiln::for_(0, i, [&](auto outer) {
            kiln::for_(0, 100, [&](auto k) {
                kiln::if_(k == 2, kiln::continue_);
                kiln::if_(k > 3, kiln::break_);
                kiln::if_(outer == 2, kiln::return_);
                sum += k;
                k = 50;  // It is a copy.
            });
            kiln::var<int> round;
            kiln::while_([&] { return round++ < 4; },
                         [&] {
                             kiln::if_(round % 2 == 0, kiln::continue_);
                             sum += 100;
                         });
        });
        all[i] = sum;
    });
}

BOOST_AUTO_TEST_CASE(an_inner_variable_starts_afresh_in_each_outer_round) {
    check_kernel<int>(1, {0, 0, 0}, {6, 6, 6}, [](auto /*i*/, auto& all) {
        kiln::for_(0, 3, [&](auto round) {
            kiln::var<int> sum;
            kiln::var<std::array<int, 2>> parts;
            kiln::for_(0, 3, [&](auto k) { sum += k, parts[k % 2] += 1; });
            all[round] = sum + parts[0] + parts[1];
        });
    });
}

BOOST_AUTO_TEST_CASE(variables_that_start_equal_or_are_swapped_stay_two) {
    check_kernel<int>(1, {1, 5, 0, 0}, {8, 13, 5, 1}, [](auto /*i*/, auto& all) {
        auto a = all[0];
        auto b = a;
        auto left = all[0], right = all[1];
        auto rounds = all[1];
        kiln::for_(0, rounds, [&](auto /*k*/) {
            a = std::exchange(b, a + b);
            std::swap(left, right);
            rounds = 0;  // The end was evaluated once.
        });
        all[0] = a, all[1] = b, all[2] = left, all[3] = right;
    });
}

BOOST_AUTO_TEST_CASE(stores_to_a_local_array_in_a_loop_are_kept) {
    check_kernel<int>(1, {4, 7, 9, 0}, {9, 7, 4, 1}, [](auto /*i*/, auto& all) {
        kiln::var<std::array<int, 3>> stack(kiln::uninitialized);
        kiln::var<std::array<std::array<std::uint8_t, 3>, 2>> grid;
        kiln::var<int> top;
        kiln::for_(0, 3, [&](auto k) { stack[top++] = all[k], grid[k][k + 1] = 1; });
        kiln::for_(0, 3, [&](auto k) { all[k] = stack[--top]; });
        all[3] = grid[1][2] + grid[1][0] + grid[2][0];
    });
}

BOOST_AUTO_TEST_CASE(a_load_is_not_reused_across_a_store_through_an_alias) {
    for (const auto& place : {kiln::on_device(queue()), kiln::on_host(queue())}) {
        const guarded<int> data({0, 1, 0, 0, 0});
        const compute::buffer_iterator<float> as_floats(data.begin().get_buffer(), data.begin().get_index());
        const auto body = [all = kiln::span(data), tail = kiln::span(data.begin() + 1, data.end()),
                           seen = kiln::view(data), floats = kiln::span(as_floats, as_floats + 5)](auto i) {
            const auto before = seen[1];
            tail[i] = 5;
            const auto between = all[1];
            floats[i + 1] = 2.0F;
            all[2] = seen[1];
            all[3] = kiln::select(between > 0, before, 0);
            all[4] = between;
        };
        kiln::for_each_index(1, body, place);
        BOOST_TEST(data.holds({0, 0x40000000, 0x40000000, 1, 5}));
    }
}

BOOST_AUTO_TEST_CASE(an_index_out_of_range_reads_zeros_and_writes_nothing) {
    check_kernel<int>(1, {5, 6}, {0, 6}, [](auto i, auto& all) {
        kiln::var<std::array<int, 2>> local = std::array{7, 8};
        kiln::var<int> sum;
        const auto misuse = [&](const auto& index) {
            all[index] = 1, local[index] = 1;
            sum += all[index] + local[index] + kiln::atomic_add(all[index], 1);
        };
        misuse(i - 1), misuse(i + 2), misuse(2), misuse(kiln::cast<std::int8_t>(i - 2));
        misuse(kiln::cast<std::uint64_t>(i) + (std::uint64_t{1} << 32));
        all[0] = sum + local[0] + local[1] - 15;
    });
}

BOOST_AUTO_TEST_CASE(what_two_choices_guard_is_harmless_outside_them) {
    check_kernel<int>(3, {0, 5, -1}, {0, 4, 0}, [](auto i, auto& all) {
        const auto x = all[i];
        const auto quotient = kiln::select(x < 0, INT32_MIN, 10) / x;
        const auto trusted = all.unchecked();
        const auto distant = +trusted[kiln::select(x > 0, i, 1 << 30)];
        all[i] = kiln::select(x > 0, quotient + distant, 0) + kiln::select(x > 1, quotient - distant, 0);
    });
}

BOOST_AUTO_TEST_CASE(statements_work_in_the_lambdas_of_other_algorithms, *label("large")) {
    ints data(300);
    std::iota(data.begin(), data.end(), 1);
    const auto steps = [](auto x) { return collatz_steps(x); };
    const ints all_steps = on_host(data, plain_collatz_steps);
    BOOST_TEST(on_device(data, steps) == all_steps);

    const guarded<int> sorted(data);
    kiln::stable_sort(
        sorted.begin(), sorted.end(), [&](auto a, auto b) { return steps(a) < steps(b); }, queue());
    std::stable_sort(data.begin(), data.end(),
                     [](int a, int b) { return plain_collatz_steps(a) < plain_collatz_steps(b); });
    BOOST_TEST(sorted.holds(data));

    const auto gcd = [](auto a, auto b) {
        kiln::while_([&] { return b != 0; }, [&] { a = std::exchange(b, a % b); });
        return a;
    };
    const guarded<int> multiples({84, 36, 600});
    int divisor = 0;
    kiln::reduce(multiples.begin(), multiples.end(), &divisor, gcd, queue());
    BOOST_TEST(divisor == 12);

    const auto first = kiln::make_transform_iterator(multiples.begin(), steps);
    const guarded<int> totals(ints(3));
    kiln::inclusive_scan(first, first + 3, totals.begin(), queue());
    BOOST_TEST(totals.holds({9, 30, 47}));
    BOOST_TEST(on_device<int>({1, 3}, [all = kiln::view(first, first + 3)](auto i) { return all[i]; }) ==
               (ints{21, 0}));
}

BOOST_AUTO_TEST_CASE(for_each_keeps_what_was_changed_before_a_return) {
    const guarded<int> data({1, 2, 3});
    const guarded<int> marks(ints(4));
    const auto body = [seen = kiln::span(marks)](auto& x) {
        seen[x] = 1;
        x *= 10;
        kiln::if_(x == 20, kiln::return_);
        ++x;
    };
    kiln::for_each(data.begin(), data.end(), body, queue());
    BOOST_TEST(data.holds({11, 20, 31}));

    // Reading an element in a loop does not count as changing it.
    const auto numbers = kiln::make_counting_iterator(0);
    const auto add_up = [seen = kiln::span(marks)](auto& x) { kiln::for_(0, 2, [&](auto /*k*/) { seen[x] += x; }); };
    kiln::for_each(numbers, numbers + 4, add_up, queue());
    BOOST_TEST(marks.holds({0, 3, 5, 7}));
    BOOST_TEST(is_refused("overlaps", [&] { kiln::for_each(marks.begin(), marks.end(), body, queue()); }));
}

BOOST_AUTO_TEST_CASE(a_wide_grid_visits_each_index_once, *label("large")) {
    const kiln::detail::device_profile& device = state_of(queue()).profile;
    // pocl would compile the kernel again for a grid that is 65,535 wide.
    const auto is_narrow = [&](std::string_view function, std::size_t width) {
        if (function == "clEnqueueNDRangeKernel" && device.compiles_at_launch && device.is_cpu)
            BOOST_TEST(width < 65535U);
        return CL_SUCCESS;
    };
    for (const std::size_t count : sizes_around({65280, 65535, 300000})) {
        const guarded<int> data(ints(count + 1000, 1));
        const auto body = [out = kiln::span(data)](auto i) { out[i] += kiln::cast<int>(i); };
        with_driver_hook(is_narrow, [&] { kiln::for_each_index(count, body, queue()); });
        ints expected(count);
        std::iota(expected.begin(), expected.end(), 1);
        expected.resize(count + 1000, 1);
        BOOST_TEST(data.holds(expected), count);
    }
}

BOOST_AUTO_TEST_CASE(the_index_has_the_type_of_the_count) {
    ints data(4);
    const auto body = [out = kiln::span(data)](auto i) {
        static_assert(std::is_same_v<kiln::value_t<decltype(i)>, slot_id>);
        out[i] = kiln::cast<int>(i) + 1;
    };
    kiln::for_each_index(slot_id(3), body, kiln::on_host);
    BOOST_TEST(data == (ints{1, 2, 3, 0}));
    BOOST_TEST(is_refused("kiln::on_host", [&] { kiln::for_each_index(slot_id(3), body, queue()); }));
    BOOST_TEST(is_refused("negative", [&] {
        kiln::for_each_index(
            -1, [](auto /*i*/) {}, queue());
    }));
}

BOOST_AUTO_TEST_CASE(other_values_and_other_buffers_cause_no_build) {
    const auto add = [](const guarded<int>& data, int count, int rounds, bool is_doubled, double extra) {
        const auto body = [=, all = kiln::span(data.begin() + rounds, data.end())](auto i) {
            kiln::for_(0, rounds, [&](auto k) { all[i] += k + static_cast<short>(extra); });
            kiln::if_(is_doubled, [&] { all[i] *= 2; });
        };
        kiln::for_each_index(count, body, queue());
    };
    const guarded<int> first({1, 1, 1}), second({1, 1, 1, 1}, 0);
    add(first, 2, 0, true, 0);
    const std::uint64_t builds = kiln::cache::statistics().source_builds;
    add(second, 300, 2, false, 10);
    BOOST_TEST(first.holds({2, 2, 1}));
    BOOST_TEST(second.holds({1, 1, 22, 22}));
    BOOST_TEST(kiln::cache::statistics().source_builds == builds);
}

BOOST_AUTO_TEST_CASE(a_host_variable_that_a_block_changes_is_refused_before_anything_runs) {
    const guarded<int> data({7, 7});
    const auto out = kiln::span(data);
    const auto refuses = [&](auto body) {
        const auto call = [&] { kiln::for_each_index(2, body, queue()); };
        return is_refused("kiln::var", call) && is_refused("kiln::var", call) && data.holds({7, 7});
    };
    BOOST_TEST(refuses([&](auto i) {
        int count = 0;
        kiln::if_(i > 0, [&] { ++count; });
        out[i] = count;
    }));
    BOOST_TEST(refuses([&](auto i) {
        int next = 0;
        kiln::for_(0, i, [&](auto k) { out[next++] = k; });
    }));
    BOOST_TEST(refuses([&](auto i) {  // Only another block, deep inside, sees the change.
        bool found = false;
        kiln::if_(i > 0, [&] {
            kiln::if_(
                i > 1, [] {}, [&] { found = true; });
        });
        kiln::if_(i > 2, [] {});
        kiln::for_(0, 2, [&](auto k) { kiln::if_(k > 0, [&] { out[i] = found; }); });
    }));
    BOOST_TEST(refuses([&](auto i) {  // The change picks a device value.
        const auto other = i + 1;
        const auto* picked = &other;
        kiln::if_(i > 0, [&] { picked = &i; });
        out[i] = *picked;
    }));
    BOOST_TEST(refuses([&](auto i) {  // With only plain arguments, a stream is a host variable.
        kiln::random_stream random(1, 2);
        kiln::for_(0, i, [&](auto k) { out[k] = random.bits(); });
    }));
    BOOST_TEST(refuses([&](auto i) {
        std::optional<kiln::var<int>> escaped;
        kiln::if_(i > 0, [&] { escaped.emplace(i * 2); });
        if (escaped) out[i] = *escaped;
    }));
    kiln::var<int> outside;
    BOOST_TEST(refuses([&](auto i) { outside += i; }));
    BOOST_TEST(is_refused("kiln::var", [] {
        on_device<int>({1}, [](auto x) {
            int sign = 1;
            kiln::if_(x < 0, [&] { sign = -1; });
            return sign;
        });
    }));
}

BOOST_AUTO_TEST_CASE(a_jump_needs_something_to_leave) {
    for (const auto& place : {kiln::on_device(queue()), kiln::on_host(queue())})
        BOOST_TEST(is_refused("must stand inside", [&] {
            kiln::for_each_index(
                1, [](auto /*i*/) { kiln::break_(); }, place);
        }));
    const auto leaves = [](auto x) {
        kiln::if_(x > 0, kiln::return_);
        return x;
    };
    BOOST_TEST(is_refused("can leave only", [&] { on_device<int>({1}, leaves); }));
}

BOOST_AUTO_TEST_CASE(stores_to_neighbouring_members_become_one) {
    using row = std::array<int, 4>;
    const auto writes = [](auto i, auto all) {
        auto& own = all[i];
        own[1] = 1;
        own[0] = i + 7;
        own[2] = 2;
        own[3] = 3;
    };
    check_kernel<row>(2, {row{}, row{}}, {{7, 1, 2, 3}, {8, 1, 2, 3}}, writes);
    const guarded<row> data({row{}});
    const std::string text = kiln::source_of(
        1, [&, all = kiln::span(data)](auto i) { writes(i, all); }, queue());
    const std::size_t first_store = text.find("    if (v");
    BOOST_TEST(text.find("    if (v", first_store + 1) == std::string::npos);

    check_kernel<row>(1, {row{}}, {{5, 6, 0, 0}}, [](auto i, auto all) {
        auto& own = all[i];
        own[0] = 5;
        own[1] = all[0][0] + 1;  // This must see the store before it.
    });
}

BOOST_AUTO_TEST_CASE(the_source_reads_as_the_lambda_does) {
    const guarded<int> data({0});
    const auto body = [out = kiln::span(data).unchecked()](auto i) {
        auto x = i;
        kiln::while_([&] { return x > kiln::constant<1>; }, [&] { x = (x >> kiln::constant<1>)-i; });
        out[i] = x;
    };
    const std::string text = kiln::source_of(1, body, queue());
    const std::size_t loop = text.find("    while (true)");
    BOOST_TEST(text.substr(loop, text.find("\n}", loop) - loop) ==
               "    while (true) {\n"
               "        if (!(v3 > 1)) break;\n"
               "        v3 = (v3 >> 1) - v1;\n"
               "    }\n"
               "    v20[(uint)v1] = v3;");
}

BOOST_AUTO_TEST_SUITE_END()
