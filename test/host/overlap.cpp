// Large calls on host ranges, whose uploads, kernels and downloads run beside each other in stages.
#include <kiln/kiln.hpp>

#include "host/places.hpp"
#include "support/driver.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <functional>
#include <future>
#include <mutex>
#include <string_view>
#include <vector>

using namespace support;
namespace detail = kiln::detail;

namespace {

constexpr std::size_t stages = 8;
const auto add_one = [](auto x) { return x + 1; };

ints plus_one(ints numbers) {
    std::transform(numbers.begin(), numbers.end(), numbers.begin(), add_one);
    return numbers;
}

/// The count is enough for all stages, also of half the range, and does not divide evenly into them.
struct large_job : small_chunks {
    const std::size_t count = 2 * stages * 256 * (state_of(queue).profile.compute_units + 2) + 5;
    const ints given = ints_below(1000, count);
    const kiln::execution where = kiln::on_device(queue);

    /// Adds one to each element in place, and calls `before` ahead of each piece's kernel.
    void add_in_place(ints& data, const std::function<void()>& before) const {
        detail::device_call call(queue);
        const detail::host_span all = detail::span_of(data.data(), count, detail::host_access::update);
        const auto split = [&](std::size_t first, std::size_t size) {
            return detail::host_spans{all.part(first, size)};
        };
        const auto work = [&](std::size_t /*first*/, std::size_t size, const detail::staged_spans& staged) {
            before();
            const compute::buffer buffer(staged[0].buffer());
            const compute::buffer_iterator<int> begin(buffer, 0), end(buffer, size);
            kiln::transform(begin, end, begin, add_one, queue);
        };
        const std::size_t least = detail::thread_terms.may_fall_back ? count : detail::least_piece;
        detail::run_staged(call, {count, least, true, sizeof(int)}, split, work);
    }
};

bool goes_in_stages(const std::function<void()>& action) {
    return driver_calls_during("clEnqueueNDRange", action) >= stages;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(host_overlap, large_job)

BOOST_AUTO_TEST_CASE(stages_give_the_result_of_the_whole) {
    const ints reversed(given.rbegin(), given.rend());
    ints out(count), other = given;
    BOOST_TEST(goes_in_stages([&] { BOOST_TEST((kiln::transform(given, out, add_one, where) == out.end())); }));
    BOOST_TEST((out == plus_one(given)));
    BOOST_TEST(goes_in_stages([&] { kiln::transform(out, given, out, std::minus<>(), where); }));
    BOOST_TEST((out == ints(count, 1)));
    BOOST_TEST(goes_in_stages([&] { kiln::swap_ranges(out, other, where); }));
    BOOST_TEST((out == given && other == ints(count, 1)));
    BOOST_TEST(goes_in_stages([&] { kiln::reverse(out, where); }));
    BOOST_TEST(goes_in_stages([&] { kiln::reverse_copy(given, other, where); }));
    BOOST_TEST((out == reversed && other == reversed));
    const auto sevens = static_cast<std::size_t>(std::count(given.begin(), given.end(), 7));
    BOOST_TEST(goes_in_stages([&] { BOOST_TEST(kiln::count(given, 7, where) == sevens); }));
}

BOOST_AUTO_TEST_CASE(each_stage_of_balls_finds_its_own_points) {
    // Set i has 2 to 4 points on a line, one apart from 4 i on.
    std::vector<float> points;
    std::vector<std::size_t> offsets{0};
    for (std::size_t set = 0; set < count; ++set) {
        for (std::size_t i = 0; i < 2 + set % 3; ++i) points.insert(points.end(), {static_cast<float>(4 * set + i), 0});
        offsets.push_back(points.size() / 2);
    }
    std::vector<kiln::certified_ball<float, 2>> balls(count);
    BOOST_TEST(goes_in_stages([&] { kiln::miniball<2>(points, offsets, balls, where); }));
    std::size_t right = 0;
    for (std::size_t set = 0; set < count; ++set) {
        const auto& ball = balls[set];
        const bool has_middle = ball.center[0] == (points[2 * offsets[set]] + points[2 * offsets[set + 1] - 2]) / 2;
        const bool has_ends =
            ball.support_count == 2 && ball.support[0] + ball.support[1] == offsets[set] + offsets[set + 1] - 1;
        right += has_middle && has_ends ? 1 : 0;
    }
    BOOST_TEST(right == count);
}

BOOST_AUTO_TEST_CASE(results_come_back_while_the_input_is_still_going_up) {
    // With one thread for each direction, the first stage has surely arrived when half of the input has.
    std::size_t asked = 0;
    const auto grant_one_pair = [&](std::string_view function, std::size_t size) {
        const bool is_refused = function == "clCreateBuffer" && size == 2 * small_chunks::bytes && asked++ % 2 != 0;
        return is_refused ? CL_MEM_OBJECT_ALLOCATION_FAILURE : CL_SUCCESS;
    };
    std::promise<void> first_download;
    std::once_flag once;
    std::size_t uploads = 0;
    bool has_overlapped = false;
    const auto hold_the_upload = [&](std::string_view function, std::size_t /*bytes*/) {
        if (function == "clEnqueueReadBuffer") std::call_once(once, [&] { first_download.set_value(); });
        if (function == "clEnqueueWriteBuffer" && ++uploads == count * sizeof(int) / small_chunks::bytes / 2)
            has_overlapped = first_download.get_future().wait_for(std::chrono::minutes(5)) == std::future_status::ready;
        return CL_SUCCESS;
    };
    ints out(count);
    with_hook_on_other_threads(hold_the_upload, [&] {
        with_driver_hook(grant_one_pair, [&] { kiln::transform(given, out, add_one, where); });
    });
    BOOST_TEST(has_overlapped);
    BOOST_TEST((out == plus_one(given)));
}

BOOST_AUTO_TEST_CASE(a_lack_of_memory_in_any_stage_does_no_element_twice) {
    for (const std::size_t first_failure : {0U, 1U, 7U}) {
        for (const std::size_t failures : {1U, 3U}) {
            ints data = given;
            std::size_t attempt = 0;
            add_in_place(data, [&] {
                if (attempt++ - first_failure < failures) throw kiln::out_of_memory(1, 0);
            });
            BOOST_TEST((data == plus_one(given)), first_failure << " " << failures);
        }
    }
    ints data = given;
    std::size_t attempt = 0;
    const auto fail_for_good = [&] {
        if (attempt++ >= 1) throw kiln::out_of_memory(1, 0);
    };
    BOOST_CHECK_THROW(add_in_place(data, fail_for_good), detail::interrupted_call);
}

BOOST_AUTO_TEST_CASE(the_host_can_take_over_until_the_last_stage) {
    const detail::terms_scope automatic({true});
    ints data = given;
    std::size_t attempt = 0;
    const auto fail_last = [&] {
        if (++attempt == stages) throw kiln::out_of_memory(1, 0);
    };
    BOOST_CHECK_THROW(add_in_place(data, fail_last), kiln::out_of_memory);
    BOOST_TEST((data == given));
    add_in_place(data, [] {});
    BOOST_TEST((data == plus_one(given)));
}

BOOST_AUTO_TEST_CASE(a_failed_transfer_is_reported) {
    ints out(count);
    for (const std::string_view failing : {"clEnqueueWriteBuffer", "clEnqueueReadBuffer"}) {
        std::atomic<std::size_t> seen{0};
        const auto fail = [&](std::string_view function, std::size_t /*bytes*/) {
            return function == failing && ++seen > 20 ? CL_INVALID_OPERATION : CL_SUCCESS;
        };
        BOOST_CHECK_THROW(with_hook_on_other_threads(fail, [&] { kiln::transform(given, out, add_one, where); }),
                          kiln::error);
    }
    BOOST_TEST(goes_in_stages([&] { kiln::transform(given, out, add_one, where); }));
    BOOST_TEST((out == plus_one(given)));
}

BOOST_AUTO_TEST_CASE(a_call_that_finds_the_chunks_in_use_works_in_turn) {
    detail::device_state& state = state_of(queue);
    for (detail::pinned_chunks* taken : {&state.pinned, &state.pinned_for_downloads}) {
        const std::lock_guard<std::mutex> lock(taken->in_use);
        ints data = given;
        const auto call = [&] { return goes_in_stages([&] { kiln::transform(data, data, add_one, where); }); };
        BOOST_TEST(!std::async(std::launch::async, call).get());
        BOOST_TEST((data == plus_one(given)));
    }
}

BOOST_AUTO_TEST_SUITE_END()
