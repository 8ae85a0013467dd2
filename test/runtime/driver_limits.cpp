// What Kiln does about the limits and faults of drivers, which these tests make the device at hand seem to have.
#include <kiln/kiln.hpp>

#include "support/driver.hpp"
#include "support/guarded.hpp"
#include "support/sorting.hpp"
#include "support/types.hpp"

#include <kiln/detail/runtime/driver_faults.hpp>

#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <numeric>
#include <regex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

using namespace support;
namespace detail = kiln::detail;

namespace {

driver_hook failing(std::string_view name, cl_int status) {
    return [=](std::string_view function, std::size_t /*bytes*/) { return function == name ? status : CL_SUCCESS; };
}

boost::test_tools::assertion_result has_wide_sizes(boost::unit_test::test_unit_id /*test*/) {
    return sizeof(void*) == 8;
}

boost::test_tools::assertion_result has_sound_driver(boost::unit_test::test_unit_id /*test*/) {
    return !target_of(queue()).device.may_have_driver_faults;
}

/// Returns the messages about a queue's device, a line for each. Without `is_verbose`, they are the warnings alone.
std::string log_during(const compute::command_queue& device, bool is_verbose, const std::function<void()>& action) {
    std::string log;
    kiln::options chosen;
    chosen.verbose = is_verbose;
    chosen.log = [&](kiln::log_level /*level*/, std::string_view message) { log.append(message).append("\n"); };
    const detail::logger before = std::exchange(state_of(device).settings.log, detail::logger(chosen));
    action();
    state_of(device).settings.log = before;
    return log;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(driver_limits, private_context)

BOOST_AUTO_TEST_CASE(a_kernel_that_cannot_be_created_is_a_failed_build) {
    const guarded<int> data({0, 0, 0}, 0, queue);
    const auto fill = [&] { kiln::sequence(data.begin(), data.end(), 7, queue); };
    BOOST_CHECK_EXCEPTION(with_driver_hook(failing("clCreateKernel", CL_INVALID_KERNEL), fill), kiln::build_error,
                          [](const kiln::error& error) { return error.status() == CL_INVALID_KERNEL; });
    BOOST_TEST(driver_calls_during("clBuildProgram", fill) == 1U);
    BOOST_TEST(data.holds({7, 8, 9}));

    BOOST_CHECK_EXCEPTION(with_driver_hook(failing("clEnqueueNDRangeKernel", CL_INVALID_OPERATION), fill), kiln::error,
                          [](const kiln::error& error) { return error.status() == CL_INVALID_OPERATION; });
    BOOST_CHECK_EXCEPTION(kiln::sequence(data.end(), data.begin(), queue), kiln::invalid_argument,
                          [](const kiln::error& error) { return error.status() == CL_SUCCESS; });
}

BOOST_AUTO_TEST_CASE(the_host_sorts_if_the_compiler_fails) {
    const std::vector<int> given = random_bits<int>(100000);
    std::vector<int> data = given;
    with_driver_hook(failing("clBuildProgram", CL_BUILD_PROGRAM_FAILURE), [&] {
        BOOST_CHECK_THROW(kiln::sort(data.begin(), data.end(), kiln::on_device(queue)), kiln::build_error);
        BOOST_TEST((data == given));
        kiln::sort(data.begin(), data.end(), queue);
    });
    BOOST_TEST((data == sorted(given)));
}

BOOST_AUTO_TEST_CASE(no_launch_has_2_to_the_32_work_items, *boost::unit_test::precondition(has_wide_sizes) *
                                                               boost::unit_test::precondition(has_sound_driver)) {
    // The first launch is the largest. It is refused, since running it would take long.
    std::size_t work_items = 0;
    const auto refuse_launch = [&](std::string_view function, std::size_t size) {
        if (function != "clEnqueueNDRangeKernel") return CL_SUCCESS;
        work_items = size;
        return CL_INVALID_OPERATION;
    };
    const auto launch = [&] { kiln::launch("", static_cast<std::size_t>(std::uint64_t{1} << 32), {}, queue); };
    BOOST_CHECK_THROW(with_driver_hook(refuse_launch, launch), kiln::error);
    BOOST_TEST(work_items != 0U);
    BOOST_TEST(work_items < std::size_t{1} << 31);
}

BOOST_AUTO_TEST_CASE(split_launches_visit_each_index_once) {
    state_of(queue).profile.narrow_index_limit = 0;
    state_of(queue).profile.max_launch_size = 4096;
    std::vector<int> expected(20001);
    const guarded<int> data(expected, 0, queue);
    const std::size_t launches = driver_calls_during("clEnqueueNDRange", [&] {
        kiln::launch("store(x, i, load(x, i) + (int)i);", expected.size(), {{"x", data.begin(), data.end()}}, queue);
    });
    std::iota(expected.begin(), expected.end(), 0);
    BOOST_TEST(data.holds(expected));
    BOOST_TEST(launches >= 4U);
}

BOOST_AUTO_TEST_CASE(large_values_go_through_a_buffer) {
    state_of(queue).profile.max_parameter_bytes = 1024;
    using large = blob<2048>;
    const large value = random_bits<large>(1)[0];
    const guarded<large> data(std::vector<large>(3), 1, queue);
    BOOST_TEST(driver_calls_during("clCreateBuffer", [&] { kiln::fill(data.begin(), data.end(), value, queue); }) !=
               0U);
    BOOST_TEST(data.holds({value, value, value}));
}

BOOST_AUTO_TEST_CASE(captures_go_through_buffers) {
    state_of(queue).profile.max_parameter_bytes = 256;
    const guarded<int> data({0, 0, 0, 0}, 1, queue), sums({0, 0, 0, 0}, 2, queue);
    kiln::launch("store(x, i, a * (int)i + b);", 4,
                 {{"a", std::uint8_t{2}}, {"x", data.begin(), data.end()}, {"b", std::int64_t{1}}}, queue);
    BOOST_TEST(data.holds({1, 3, 5, 7}));

    // Each of the scan's hooks captures something, and its second run has other values.
    for (const int factor : {10, 100}) {
        const auto scaled = kiln::make_transform_iterator(data.begin(), [factor](auto x) { return x * factor; });
        const auto add = [bias = std::int8_t{1}](auto a, auto b) { return a + b + bias; };
        kiln::exclusive_scan(scaled, scaled + 4, sums.begin(), 5, add, queue);
        BOOST_TEST(sums.holds({5, 6 + factor, 7 + 4 * factor, 8 + 9 * factor}));
    }
    const auto is_large = [limit = 3.5F](auto x) { return x > limit; };
    BOOST_TEST(sums.index_of(kiln::copy_if(data.begin(), data.end(), sums.begin(), is_large, queue)) == 2);
    BOOST_TEST(sums.holds({5, 7, 407, 908}));
}

BOOST_AUTO_TEST_CASE(a_gpu_shares_only_whole_cache_lines) {
    state_of(queue).profile.shares_host_memory = true;
    state_of(queue).profile.is_cpu = false;
    alignas(64) std::array<int, 64> data{};
    const auto is_shared = [&](std::size_t first, std::size_t count) {
        const detail::host_spans spans{detail::span_of(&data.at(first), count, detail::host_access::read)};
        const auto stage = [&] {
            detail::device_call call(queue);
            detail::run_staged(
                call, {count}, [&](std::size_t /*first*/, std::size_t /*size*/) { return spans; },
                [](std::size_t /*first*/, std::size_t /*size*/, const detail::staged_spans& /*staged*/) {});
        };
        return driver_calls_during("clEnqueueWriteBuffer", stage) == 0;
    };
    BOOST_TEST(is_shared(0, 64));
    BOOST_TEST(is_shared(16, 32));
    BOOST_TEST(!is_shared(4, 32));
    BOOST_TEST(!is_shared(16, 36));
}

/// If pocl optimises the GPU kernel, that writes past the last tile of a long segment.
BOOST_AUTO_TEST_CASE(a_segmented_sort_stays_within_a_long_segment) {
    state_of(queue).profile.kind = detail::device_kind::gpu;
    const auto by_key = kiln::by([](auto x) { return kiln::keys(x > 5, kiln::descending(x)); });
    const std::vector<std::int64_t> given = random_bits<std::int64_t>(5000);
    for (int size = 4200; size < 4700; size += 100) {
        const guarded<std::int64_t> data(given, 0, queue);
        const guarded<int> offsets({0, size}, 0, queue);
        const auto first = kiln::make_permutation_iterator(data.begin(), kiln::make_counting_iterator(0U));
        kiln::segmented_sort(first, first + 5000, offsets.begin(), offsets.end(), by_key, queue);
        std::vector<std::int64_t> expected = given;
        std::stable_sort(expected.begin(), expected.begin() + size, by_key);
        BOOST_TEST(data.holds(expected), size);
    }
}

BOOST_AUTO_TEST_CASE(the_probe_finds_no_fault_in_a_sound_driver, *boost::unit_test::precondition(has_sound_driver)) {
    detail::device_call call(queue);
    BOOST_TEST(detail::find_driver_faults(call, state_of(queue)) == 0U);
}

BOOST_AUTO_TEST_CASE(a_faulty_driver_is_refused_what_it_would_get_wrong) {
    state_of(queue).profile.may_have_driver_faults = true;
    state_of(queue).driver_faults = detail::limits_loops;
    const auto names_the_cure = [](const kiln::error& error) {
        return std::string(error.what()).find("Use Mesa") != std::string::npos;
    };
    std::vector<float> points(2 * detail::least_points_for_device);
    points[0] = 2;
    const guarded<float> on_device(points, 0, queue);
    BOOST_CHECK_EXCEPTION(kiln::miniball<2>(on_device.begin(), on_device.end(), queue), kiln::unsupported,
                          names_the_cure);
    BOOST_CHECK_EXCEPTION((kiln::miniball_source<float, 2>("enclose", queue)), kiln::unsupported, names_the_cure);
    BOOST_CHECK_EXCEPTION(kiln::launch("", std::size_t{1} << 30, {}, queue), kiln::unsupported, names_the_cure);
    BOOST_TEST(kiln::miniball<2>(points.begin(), points.end(), queue).radius == 1.0F,
               boost::test_tools::tolerance(1e-5F));
}

BOOST_AUTO_TEST_CASE(a_faulty_driver_sorts_by_merging) {
    state_of(queue).profile.may_have_driver_faults = true;
    state_of(queue).driver_faults = detail::loses_loads_after_loops;

    const std::vector<std::int8_t> given = random_bits<std::int8_t>(5000);
    std::vector<int> order(given.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) { return given[a] < given[b]; });
    std::vector<std::int8_t> sorted = given;
    std::sort(sorted.begin(), sorted.end());
    const guarded<std::int8_t> keys(given, 0, queue);
    const guarded<int> indices(std::vector<int>(given.size()), 0, queue);
    const std::string log = log_during(queue, /*is_verbose=*/true, [&] {
        kiln::argsort(keys.begin(), keys.end(), indices.begin(), queue);
        kiln::sort(keys.begin(), keys.end(), queue);
    });

    BOOST_TEST((indices.holds(order) && keys.holds(sorted)));
    BOOST_TEST(log.find("sort_merge") != std::string::npos, log);
    BOOST_TEST(!std::regex_search(log, std::regex("sort_(?!merge)")), log);
}

BOOST_AUTO_TEST_CASE(a_driver_that_may_be_faulty_gets_each_captured_value_by_itself) {
    state_of(queue).profile.may_have_driver_faults = true;
    const guarded<int> data({1, 2, 3}, 0, queue);
    const auto body = [out = kiln::span(data)](auto i) { out[i] = out[i] * 10 + 4; };
    BOOST_TEST(kiln::source_of(3, body, queue).find("_pack") == std::string::npos);
    kiln::for_each_index(3, body, queue);
    BOOST_TEST(data.holds({14, 24, 34}));
}

BOOST_AUTO_TEST_CASE(the_releases_of_intel_that_miscompile_are_known_by_their_version) {
    for (const char* version : {"2026.21.4.0.08_160000", "2026.22.10.0.01_160000", "2026.100.1", "2027.1.1"}) {
        for (const char* target : {"", "skx", "sapphirerapids"})
            BOOST_TEST(detail::intel_miscompiles_avx512(version, target), version << " for " << target);
        for (const char* target : {"core-avx2", "corei7-avx", "corei7"})
            BOOST_TEST(!detail::intel_miscompiles_avx512(version, target), version << " for " << target);
    }
    for (const char* version : {"2026.20.1.0.12_160000", "2026.3.1", "2025.30.1", "18.1.0.0920", "7.6.0.0814", ""})
        BOOST_TEST(!detail::intel_miscompiles_avx512(version, ""), version);
}

BOOST_AUTO_TEST_CASE(a_driver_that_breaks_optimised_code_gets_none_and_is_warned_of_once) {
    detail::device_state& state = state_of(queue);
    const auto is_optimised = [&] {
        return detail::generate(detail::driver_probe_recipe{}, target_of(queue)).options.find("-cl-opt-disable") ==
               std::string::npos;
    };
    state.profile.breaks_optimised_code = false;
    BOOST_TEST(is_optimised() != state.profile.needs_plain_code);
    state.profile.breaks_optimised_code = true;
    BOOST_TEST(!is_optimised());

    const guarded<int> data({0, 0, 0}, 0, queue);
    const std::string warnings = log_during(queue, /*is_verbose=*/false, [&] {
        kiln::sequence(data.begin(), data.end(), 7, queue);
        kiln::reverse(data.begin(), data.end(), queue);
    });

    BOOST_TEST(data.holds({9, 8, 7}));
    BOOST_TEST(std::count(warnings.begin(), warnings.end(), '\n') == 1, warnings);
    BOOST_TEST(warnings.find("Set CL_CONFIG_CPU_TARGET_ARCH=core-avx2") != std::string::npos, warnings);
}

BOOST_AUTO_TEST_SUITE_END()
