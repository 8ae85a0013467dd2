// A call for which Kiln picks the place does not wait for a build. Each case has an order of its own, since a kind of
// call remembers what it has cost.
#include <kiln/algorithm/sort.hpp>
#include <kiln/cache.hpp>

#include "host/places.hpp"
#include "support/driver.hpp"

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <future>
#include <random>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

using namespace support;

namespace {

constexpr std::size_t count = 1 << 15;

kiln::detail::background_builds& background() { return kiln::detail::runtime::instance().background; }

/// A context in which the host may spend `calls` sorts and a half before their build starts.
struct slow_builds : private_context {
    explicit slow_builds(double calls = 1) {
        const double host_time = kiln::detail::sort_work<void, int>("sort", count).nanoseconds_each * count;
        state_of(queue).profile.build_nanoseconds = 20 * (calls + 0.5) * host_time;
    }

    /// Returns whether the result is right.
    template <class Order>
    bool sorts(const Order& order) const {
        ints data = ints_below(1 << 20, count), expected = data;
        std::stable_sort(expected.begin(), expected.end(), order);
        kiln::sort(data, order, queue);
        return data == expected;
    }

    template <class Order>
    bool sorts_on_the_device(const Order& order) const {
        bool launches = false;
        const auto watch = [&](std::string_view function, std::size_t /*bytes*/) {
            BOOST_TEST(function != "clBuildProgram");
            launches = launches || function == "clEnqueueNDRangeKernel";
            return CL_SUCCESS;
        };
        with_driver_hook(watch, [&] { BOOST_TEST(sorts(order)); });
        return launches;
    }
};

/// Holds up each build until it is opened, and then lets it go on or fail.
class gate {
public:
    explicit gate(cl_int verdict = CL_SUCCESS) : verdict_(verdict) {}

    void during(const std::function<void()>& action) {
        const auto hook = [this](std::string_view function, std::size_t /*bytes*/) {
            if (function == "clEnqueueNDRangeKernel") ++launches;
            if (function != "clBuildProgram") return CL_SUCCESS;
            ++builds;
            while (!is_open) std::this_thread::yield();
            return verdict_;
        };
        with_hook_on_other_threads(hook, [&] {
            const struct scope {
                ~scope() {
                    flag = true;
                    background().wait();
                }
                std::atomic<bool>& flag;
            } opens{is_open};
            action();
        });
    }

    std::atomic<bool> is_open{false};
    std::atomic<std::size_t> builds{0}, launches{0};

private:
    cl_int verdict_;
};

}  // namespace

BOOST_AUTO_TEST_SUITE(host_builds)

BOOST_AUTO_TEST_CASE(calls_go_on_on_the_host_until_the_program_is_ready) {
    const slow_builds own(3);
    const auto order = [](auto a, auto b) { return a < b; };
    gate builds;
    builds.during([&] {
        for (int call = 1; call <= 8; ++call) {
            BOOST_TEST(!own.sorts_on_the_device(order), "call " << call);
            BOOST_TEST(background().is_busy() == (call >= 4), "call " << call);
        }
    });
    BOOST_TEST(builds.builds == 1U);
    const kiln::detail::device_profile& device = state_of(own.queue).profile;
    const bool has_late_compiles = device.compiles_at_launch && device.kind == kiln::detail::device_kind::cpu;
    BOOST_TEST(builds.launches == (has_late_compiles ? 2U : 0U));  // The program has two kernels.
    BOOST_TEST(own.sorts_on_the_device(order));
}

BOOST_AUTO_TEST_CASE(the_background_fills_the_disk_cache) {
    const auto folder = std::filesystem::temp_directory_path() / ("kiln " + std::to_string(std::random_device{}()));
    const scoped_variable on("KILN_CACHE", "on"), chosen("KILN_CACHE_DIR", folder.string());
    const auto order = [](auto a, auto b) { return a % 3 < b % 3; };
    {
        const slow_builds first;
        BOOST_TEST((first.sorts(order) && first.sorts(order)));
        background().wait();
    }
    const kiln::cache::counters before = kiln::cache::statistics();
    BOOST_TEST(slow_builds().sorts(order));
    BOOST_TEST(kiln::cache::statistics().disk_hits == before.disk_hits + 1);
    BOOST_TEST(kiln::cache::statistics().source_builds == before.source_builds);
    std::filesystem::remove_all(folder);
}

BOOST_AUTO_TEST_CASE(a_failed_build_leaves_the_calls_on_the_host) {
    const slow_builds own;
    const auto order = [](auto a, auto b) { return a > b; };
    gate builds(CL_BUILD_PROGRAM_FAILURE);
    builds.is_open = true;
    builds.during([&] {
        for (int call = 1; call <= 40; ++call) {
            BOOST_TEST(!own.sorts_on_the_device(order), "call " << call);
            background().wait();
        }
    });
    BOOST_TEST(builds.builds == 1U);

    // A call that asks for the device tries again.
    ints data = ints_below(1000, count);
    kiln::sort(data, order, kiln::on_device(own.queue));
    BOOST_TEST(std::is_sorted(data.begin(), data.end(), order));
}

BOOST_AUTO_TEST_CASE(threads_share_one_build) {
    const slow_builds own;
    const auto order = [](auto a, auto b) { return a % 7 < b % 7; };
    const std::uint64_t before = kiln::cache::statistics().source_builds;
    gate builds;
    builds.during([&] {
        std::vector<std::future<bool>> threads;
        const auto sort_often = [&] { return own.sorts(order) && own.sorts(order) && own.sorts(order); };
        while (threads.size() < 4) threads.push_back(std::async(std::launch::async, sort_often));
        for (std::future<bool>& each : threads) BOOST_TEST(each.get());
        BOOST_TEST((own.sorts(order) && own.sorts(order) && background().is_busy()));

        builds.is_open = true;
        ints data = ints_below(1000, count);
        kiln::sort(data, order, kiln::on_device(own.queue));
        BOOST_TEST(std::is_sorted(data.begin(), data.end(), order));
    });
    BOOST_TEST(kiln::cache::statistics().source_builds == before + 1);
}

BOOST_AUTO_TEST_CASE(a_release_ends_the_build) {
    const slow_builds own;
    const auto order = [](auto a, auto b) { return a % 5 < b % 5; };
    gate builds;
    builds.during([&] {
        BOOST_TEST((own.sorts(order) && own.sorts(order) && background().is_busy()));
        builds.is_open = true;
        kiln::cache::release(own.context);
        BOOST_TEST(!background().is_busy());
    });
    BOOST_TEST(!own.sorts_on_the_device(order));
}

BOOST_AUTO_TEST_SUITE_END()
