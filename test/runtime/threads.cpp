// Many threads, queues, contexts and devices. The suite `endurance` runs only when asked for.
#include <kiln/algorithm/reverse.hpp>
#include <kiln/algorithm/sequence.hpp>
#include <kiln/algorithm/sort.hpp>
#include <kiln/cache.hpp>

#include "support/driver.hpp"
#include "support/guarded.hpp"
#include "support/sorting.hpp"

#include <boost/test/unit_test.hpp>

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <functional>
#include <future>
#include <vector>

using namespace support;
namespace detail = kiln::detail;

namespace {

/// A thread for each queue sorts and reverses data of its own, again and again.
void work_together(
    const std::vector<compute::command_queue>& queues, const std::function<void()>& between = [] {}) {
    std::vector<std::vector<int>> given;
    std::vector<guarded<int>> ranges;
    for (const compute::command_queue& each : queues)
        ranges.emplace_back(given.emplace_back(random_bits<int>(40000 + 1000 * ranges.size())), 1, each);
    std::vector<std::future<void>> threads;
    for (std::size_t i = 0; i < queues.size(); ++i) {
        threads.push_back(std::async(std::launch::async, [&, i] {
            for (int repeat = 0; repeat < 10; ++repeat) {
                kiln::sort(ranges[i].begin(), ranges[i].end(), queues[i]);
                kiln::reverse(ranges[i].begin(), ranges[i].end(), queues[i]);
                if (i == 0 && repeat % 4 == 1) between();
            }
        }));
    }
    for (std::future<void>& thread : threads) thread.get();
    for (std::size_t i = 0; i < queues.size(); ++i) BOOST_TEST(ranges[i].holds(sorted(given[i], true)));
}

/// Unlike a private_context, it tells Kiln nothing when it goes.
struct new_context {
    compute::context context{support::queue().get_device()};
    compute::command_queue queue{context, support::queue().get_device()};
};

/// Gives the context a state and scratch, without the cost of a build.
std::weak_ptr<detail::device_state> touch(const compute::command_queue& on) {
    detail::device_call(on).scratch(1000);
    clFinish(on.get());
    return detail::runtime::instance().state_of(on.get());
}

std::size_t resident_bytes() {
    std::size_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return pages * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

/// How much the process grows while it does the last nine tenths of the repeats.
double megabytes_grown(std::size_t repeats, const std::function<void(std::size_t)>& action) {
    std::size_t before = 0;
    for (std::size_t i = 0; i < repeats; ++i) {
        if (i == repeats / 10) before = resident_bytes();
        action(i);
    }
    const double grown = (static_cast<double>(resident_bytes()) - static_cast<double>(before)) / 1e6;
    BOOST_TEST_MESSAGE("grew by " << grown << " MB");
    return grown;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(threads)

BOOST_AUTO_TEST_CASE(shared_and_separate_queues_build_each_kernel_once) {
    const private_context own;
    const compute::command_queue unordered(own.queue.get_context(), own.queue.get_device(),
                                           CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    std::vector<compute::command_queue> queues{own.queue, own.queue, own.queue, unordered, unordered, unordered};
    for (int i = 0; i < 6; ++i) queues.emplace_back(own.queue.get_context(), own.queue.get_device());
    probe_driver(own.queue);
    const std::uint64_t before = kiln::cache::statistics().source_builds;
    work_together(queues);
    BOOST_TEST(kiln::cache::statistics().source_builds - before == 2U);
}

BOOST_AUTO_TEST_CASE(separate_contexts_of_which_one_is_released_meanwhile) {
    const private_context first, second;
    work_together({first.queue, second.queue, second.queue}, [&] { kiln::cache::release(second.queue.get_context()); });
}

BOOST_AUTO_TEST_CASE(many_threads_share_little_memory) {
    const scoped_variable limit("KILN_MEMORY_LIMIT", "200000");
    const private_context own;
    std::vector<compute::command_queue> queues;
    while (queues.size() < 16) queues.emplace_back(own.queue.get_context(), own.queue.get_device());
    work_together(queues);
    BOOST_TEST(state_of(own.queue).scratch.idle_bytes() <= 200000U);
}

BOOST_AUTO_TEST_CASE(a_sort_waits_for_memory_that_another_call_holds) {
    const scoped_variable limit("KILN_MEMORY_LIMIT", "200000");
    const private_context own;
    const std::vector<int> keys = random_bits<int>(40000);
    const guarded<int> data(keys, 0, own.queue);
    kiln::sort(data.begin(), data.end(), own.queue);
    kiln::reverse(data.begin(), data.end(), own.queue);
    std::future<void> other;
    {
        detail::device_call holder(own.queue);
        holder.scratch(200000);
        other = std::async(std::launch::async, [&] { kiln::sort(data.begin(), data.end(), own.queue); });
        other.wait_for(std::chrono::milliseconds(200));  // time to run short
    }
    other.get();
    BOOST_TEST(data.holds(sorted(keys)));
}

BOOST_AUTO_TEST_CASE(a_build_holds_up_no_warm_call) {
    const private_context own;
    const guarded<int> warm({1, 2}, 0, own.queue), cold({0, 0}, 0, own.queue);
    kiln::reverse(warm.begin(), warm.end(), own.queue);
    std::future<void> other;
    const auto call_during_build = [&](std::string_view function, std::size_t /*bytes*/) {
        if (function != "clBuildProgram") return CL_SUCCESS;
        other = std::async(std::launch::async, [&] { kiln::reverse(warm.begin(), warm.end(), own.queue); });
        BOOST_TEST((other.wait_for(std::chrono::minutes(2)) == std::future_status::ready));
        return CL_SUCCESS;
    };
    with_driver_hook(call_during_build, [&] { kiln::sequence(cold.begin(), cold.end(), own.queue); });
    other.get();
    BOOST_TEST(warm.holds({1, 2}));
    BOOST_TEST(cold.holds({0, 1}));
}

BOOST_AUTO_TEST_CASE(a_context_of_several_devices_or_sub_devices) {
    const compute::device whole = queue().get_device();
    std::vector<compute::device> devices = whole.platform().devices();
    if (devices.size() == 1 && whole.get_info<cl_uint>(CL_DEVICE_PARTITION_MAX_SUB_DEVICES) > 1)
        devices = whole.partition_equally(whole.compute_units() / 2);
    // Never released: pocl 3 frees a sub-device that commands still use.
    const auto* const kept = new std::vector<compute::device>(devices);
    const compute::context context(*kept);
    std::vector<compute::command_queue> queues;
    for (const compute::device& device : devices) queues.emplace_back(context, device);
    work_together(queues);
    kiln::cache::release(context);
}

BOOST_AUTO_TEST_CASE(contexts_that_the_user_dropped_are_let_go) {
    const std::weak_ptr<detail::device_state> in_use = touch(queue());
    const compute::context first = [] {
        const new_context own;
        touch(own.queue);
        return own.context;
    }();
    std::vector<std::weak_ptr<detail::device_state>> states;
    for (std::size_t i = 0; i < 2 * detail::runtime::first_capacity; ++i) {
        states.push_back(touch(new_context().queue));
        touch(queue());
    }
    const auto is_kept = [](const auto& state) { return !state.expired(); };
    BOOST_TEST(std::count_if(states.begin(), states.end(), is_kept) == detail::runtime::first_capacity - 1);
    BOOST_TEST(is_kept(in_use));
    kiln::cache::release(first);
    BOOST_TEST(first.get_info<cl_uint>(CL_CONTEXT_REFERENCE_COUNT) == 1U);
}

BOOST_AUTO_TEST_CASE(contexts_that_stay_in_use_all_get_room) {
    const std::vector<new_context> contexts(detail::runtime::first_capacity + 3);
    std::vector<std::weak_ptr<detail::device_state>> states(contexts.size());
    for (int round = 0; round < 2; ++round) {
        for (std::size_t i = 0; i < contexts.size(); ++i) states[i] = touch(contexts[i].queue);
    }
    for (const auto& state : states) BOOST_TEST(!state.expired());
    for (const new_context& each : contexts) kiln::cache::release(each.context);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(endurance, *boost::unit_test::disabled())

BOOST_AUTO_TEST_CASE(a_million_warm_calls) {
    const guarded<int> data(random_bits<int>(64));
    const auto call = [&](std::size_t i) {
        kiln::sort(data.begin(), data.end(), queue());
        if (i % 100 == 0) queue().finish();
    };
    BOOST_TEST(megabytes_grown(1000000, call) < 8);
}

BOOST_AUTO_TEST_CASE(a_thousand_contexts) {
    // With a disk cache, or it would be a thousand builds.
    const auto folder = std::filesystem::temp_directory_path() / ("kiln contexts " + std::to_string(getpid()));
    const scoped_variable on_disk("KILN_CACHE", "on"), chosen("KILN_CACHE_DIR", folder.string());
    const std::vector<int> keys = random_bits<int>(100000);
    const auto use_and_drop = [&](std::size_t /*i*/) {
        const new_context own;
        const compute::command_queue& on = own.queue;
        const guarded<int> data(keys, 0, on);
        kiln::sort(data.begin(), data.end(), on);
        clFinish(on.get());
    };
    BOOST_TEST(megabytes_grown(1000, use_and_drop) < 64);  // their scratch alone would be 360
    std::filesystem::remove_all(folder);
}

BOOST_AUTO_TEST_SUITE_END()
