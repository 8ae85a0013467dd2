#include <kiln/kiln.hpp>

#include "support/guarded.hpp"
#include "support/sorting.hpp"

#include <boost/test/unit_test.hpp>

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <random>
#include <thread>

using namespace support;
namespace detail = kiln::detail;

namespace {

template <class Action>
std::uint64_t builds_during(Action action) {
    const std::uint64_t before = kiln::cache::statistics().source_builds;
    action();
    return kiln::cache::statistics().source_builds - before;
}

struct broken_recipe {
    static constexpr const char* name = "broken";
    static detail::recipe_key key() { return {}; }

    static detail::tile_shape describe(detail::source& code, const detail::target& /*target*/) {
        code.line({"kernel void broken(global int* data) { data[0] = no_such_name; }"});
        return {1, 1};
    }
};

/// Asks for groups that are larger than any device's.
struct greedy_recipe {
    static constexpr const char* name = "greedy";
    static detail::recipe_key key() { return {}; }

    static detail::tile_shape describe(detail::source& code, const detail::target& target) {
        code.line(
            {"kernel void greedy(global int* data, index_t at) { if (!get_local_id(0)) data[at] = get_local_size(0); "
             "}"});
        return {target.max_group_size, 1};
    }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(kernel_cache, private_context)

BOOST_AUTO_TEST_CASE(values_cause_no_build) {
    probe_driver(queue);
    const guarded<int> data(random_bits<int>(200000), 0, queue);
    const std::uint64_t hits = kiln::cache::statistics().memory_hits;
    const auto five_times = [](auto action) {
        return builds_during([&] {
            for (int i = 0; i < 5; ++i) action(i);
        });
    };
    BOOST_TEST(five_times([&](int i) { kiln::reverse(data.begin() + i, data.end() - 7L * i, queue); }) == 1U);
    BOOST_TEST(five_times([&](int i) { kiln::iota(data.begin() + i, data.end(), 100 * i, queue); }) == 1U);
    BOOST_TEST(five_times([&](int i) { kiln::sort(data.begin() + i, data.end() - 20000L * i, queue); }) == 1U);
    BOOST_TEST(kiln::cache::statistics().memory_hits - hits == 12U);
}

BOOST_AUTO_TEST_CASE(types_of_one_size_share_a_reverse) {
    const guarded<int> ints({1, 2}, 0, queue);
    const guarded<float> floats({1, 2}, 0, queue);
    kiln::reverse(ints.begin(), ints.end(), queue);
    BOOST_TEST(builds_during([&] { kiln::reverse(floats.begin(), floats.end(), queue); }) == 0U);
}

BOOST_AUTO_TEST_CASE(release_drops_kernels_and_the_hold_on_the_context) {
    const guarded<int> data({1, 2, 3}, 0, queue);
    const auto references = [&] { return queue.get_context().get_info<cl_uint>(CL_CONTEXT_REFERENCE_COUNT); };
    kiln::reverse(data.begin(), data.end(), queue);
    const cl_uint held = references();
    kiln::cache::release(queue.get_context());
    BOOST_TEST(data.holds({3, 2, 1}));
    BOOST_TEST(references() < held);
    BOOST_TEST(builds_during([&] { kiln::reverse(data.begin(), data.end(), queue); }) == 1U);
    BOOST_TEST(data.holds({1, 2, 3}));
}

BOOST_AUTO_TEST_CASE(threads_share_one_build) {
    probe_driver(queue);
    const std::vector<int> keys = random_bits<int>(100000);
    std::vector<compute::command_queue> queues;
    std::vector<guarded<int>> ranges;
    for (int i = 0; i < 4; ++i)
        ranges.emplace_back(keys, i, queues.emplace_back(queue.get_context(), queue.get_device()));
    const std::uint64_t builds = builds_during([&] {
        std::vector<std::thread> threads;
        for (std::size_t i = 0; i < 4; ++i) {
            threads.emplace_back([&, i] {
                for (int repeat = 0; repeat < 3; ++repeat) kiln::sort(ranges[i].begin(), ranges[i].end(), queues[i]);
            });
        }
        for (std::thread& thread : threads) thread.join();
    });
    BOOST_TEST(builds == 1U);
    for (const guarded<int>& range : ranges) BOOST_TEST(range.holds(sorted(keys)));
}

BOOST_AUTO_TEST_CASE(no_build_is_put_off_while_building_ahead_or_afterwards) {
    const scoped_variable off("KILN_CACHE", "off");
    const auto would_put_off = [](const compute::command_queue& own) {
        return detail::device_call(own).is_new_build(greedy_recipe{}, 1, 1);
    };
    const private_context untouched, prepared;
    BOOST_TEST(would_put_off(untouched.queue));
    bool was_put_off = true;
    kiln::cache::build_ahead(prepared.queue, [&](auto& own) { was_put_off = would_put_off(own); }).get();
    BOOST_TEST(!was_put_off);
    BOOST_TEST(!would_put_off(prepared.queue));
}

BOOST_AUTO_TEST_CASE(indices_widen_only_when_they_must) {
    const detail::device_call call(queue);
    BOOST_TEST(call.target_for(std::size_t{1} << 31).index_bytes == 4U);
    BOOST_TEST(call.target_for(std::size_t{1} << 32).index_bytes == 8U);
}

BOOST_AUTO_TEST_CASE(a_failed_build_throws_with_log_and_source_and_is_not_cached) {
    for (int attempt = 0; attempt < 2; ++attempt) {
        BOOST_CHECK_EXCEPTION(detail::device_call(queue).prepare(broken_recipe{}, 0), kiln::build_error,
                              [](const auto& error) {
                                  return error.log().find("no_such_name") != std::string::npos &&
                                         error.source().find("kernel void broken") != std::string::npos &&
                                         std::string(error.what()).find(error.log()) != std::string::npos;
                              });
    }
}

BOOST_AUTO_TEST_CASE(a_group_that_the_kernel_cannot_have_is_shrunk) {
    const std::size_t true_limit = state_of(queue).profile.max_group_size;
    state_of(queue).profile.max_group_size *= 4;
    state_of(queue).profile.understates_group_sizes = false;  // Kiln would otherwise not ask the driver.
    const guarded<int> size({0}, 0, queue);
    detail::device_call call(queue);
    detail::program& built = call.prepare(greedy_recipe{}, 0);
    call.launch(built, "greedy", 1, detail::position{size.begin().get_buffer().get(), 0});
    BOOST_TEST(built.shape.group_size <= true_limit);
    BOOST_TEST(size.holds({static_cast<int>(built.shape.group_size)}));
}

BOOST_AUTO_TEST_CASE(only_arithmetic_on_doubles_needs_fp64) {
    state_of(queue).profile.has_fp64 = false;
    const guarded<double> data({2, 3, 1}, 0, queue);
    const guarded<kiln::ball<double, 1>> ball({{}}, 0, queue);
    BOOST_CHECK_THROW(kiln::sequence(data.begin(), data.end(), queue), kiln::unsupported);
    BOOST_CHECK_THROW(kiln::miniball<1>(data.begin(), data.end(), 3, ball.begin(), queue), kiln::unsupported);
    kiln::sort(data.begin(), data.end(), queue);
    kiln::reverse(data.begin(), data.end(), queue);
    BOOST_TEST(data.holds({3, 2, 1}));
}

BOOST_AUTO_TEST_CASE(sources_are_dumped_on_request) {
    const auto folder =
        std::filesystem::temp_directory_path() / ("kiln dump " + std::to_string(std::random_device{}()));
    std::filesystem::create_directory(folder);
    const scoped_variable dump("KILN_DUMP_DIR", folder.string());
    const private_context dumping;
    const guarded<int> data({0, 0}, 0, dumping.queue);
    kiln::sequence(data.begin(), data.end(), dumping.queue);
    BOOST_REQUIRE(!std::filesystem::is_empty(folder));
    std::ifstream file(std::filesystem::directory_iterator(folder)->path());
    BOOST_TEST(std::string(std::istreambuf_iterator<char>(file), {}).find("void sequence(") != std::string::npos);
    std::filesystem::remove_all(folder);
}

BOOST_AUTO_TEST_CASE(the_profile_variable) {
    const scoped_variable portable("KILN_PROFILE", "portable");
    const detail::device_profile profile = state_of(private_context().queue).profile;
    BOOST_TEST((profile.kind == detail::device_kind::gpu && !profile.groups_may_wait));
    const scoped_variable misspelt("KILN_PROFILE", "portible");
    BOOST_CHECK_THROW(private_context(), kiln::invalid_argument);
}

BOOST_AUTO_TEST_SUITE_END()
