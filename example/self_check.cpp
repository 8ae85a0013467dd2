// Runs each of Kiln's engines on the default device, compares with the standard library, and prints what a bug report
// needs. BOOST_COMPUTE_DEFAULT_DEVICE chooses another device, by a part of its name.
#include <kiln/kiln.hpp>

#include <boost/version.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <numeric>
#include <random>
#include <string>
#include <vector>

using words = std::vector<std::uint32_t>;
using device_words = kiln::vector<std::uint32_t>;

bool reverses(words host) {
    const device_words device(host);
    kiln::reverse(device.begin() + 1, device.end());
    std::reverse(host.begin() + 1, host.end());
    return device.to_host() == host;
}

bool counts_up(words host) {
    const device_words device(host);
    kiln::sequence(device.begin(), device.end(), 7);
    std::iota(host.begin(), host.end(), 7U);
    return device.to_host() == host;
}

/// The order looks at the upper bits alone, so the lower ones show whether the sort is stable.
template <class Order>
bool sorts(words host, Order order) {
    const device_words device(host);
    kiln::stable_sort(device.begin(), device.end(), order);
    std::stable_sort(host.begin(), host.end(), order);
    return device.to_host() == host;
}

bool sorts_by_radix(words host) { return sorts(std::move(host), kiln::by(kiln::bit_range(12, 32))); }
bool sorts_by_merging(words host) {
    return sorts(std::move(host), [](auto a, auto b) { return a >> 20U > b >> 20U; });
}

bool sorts_segments(words host) {
    words offsets{0, 0};
    while (offsets.back() < host.size())
        offsets.push_back((std::min)(offsets.back() * 3 + 1, static_cast<std::uint32_t>(host.size())));
    const device_words device(host);
    const device_words device_offsets(offsets);
    kiln::segmented_sort(device.begin(), device.end(), device_offsets.begin(), device_offsets.end());
    for (std::size_t i = 1; i < offsets.size(); ++i) std::sort(host.data() + offsets[i - 1], host.data() + offsets[i]);
    return device.to_host() == host;
}

bool transforms_and_reduces(words host) {
    const auto square = [](auto x) { return x * x; };
    const device_words device(host);
    kiln::transform(device.begin(), device.end(), device.begin(), square);
    std::uint32_t sum = 0;
    kiln::reduce(device.begin(), device.end(), &sum);
    std::transform(host.begin(), host.end(), host.begin(), square);
    return sum == std::accumulate(host.begin(), host.end(), 0U) && device.to_host() == host;
}

bool scans(words host) {
    const device_words device(host);
    kiln::inclusive_scan(device.begin(), device.end(), device.begin());
    std::partial_sum(host.begin(), host.end(), host.begin());
    return device.to_host() == host;
}

bool selects(words host) {
    const auto is_odd = [](auto x) { return x % 2U == 1U; };
    const device_words device(host);
    const auto end = kiln::remove_if(device.begin(), device.end(), is_odd);
    host.erase(std::remove_if(host.begin(), host.end(), is_odd), host.end());
    words kept(static_cast<std::size_t>(end - device.begin()));
    kiln::copy(device.begin(), end, kept.begin());
    return kept == host;
}

bool merges_and_searches(words host) {
    const auto cut = static_cast<std::ptrdiff_t>(host.size() / 3);
    std::sort(host.begin(), host.begin() + cut);
    std::sort(host.begin() + cut, host.end());
    const device_words device(host);
    const device_words merged(host.size());
    kiln::merge(device.begin(), device.begin() + cut, device.begin() + cut, device.end(), merged.begin());
    std::inplace_merge(host.begin(), host.begin() + cut, host.end());
    const std::ptrdiff_t place = kiln::lower_bound(merged.begin(), merged.end(), 1U << 31) - merged.begin();
    return merged.to_host() == host && place == std::lower_bound(host.begin(), host.end(), 1U << 31) - host.begin();
}

/// Each set is the two ends of a unit sphere's diameter, and four points within it.
bool finds_balls(words host) {
    host.resize(host.size() / 18 * 18);
    std::vector<float> coordinates(host.size());
    for (std::size_t i = 0; i < host.size(); ++i)
        coordinates[i] = i % 18 < 12    ? static_cast<float>(host[i] % 100) / 200
                         : i % 18 == 12 ? 1.F
                         : i % 18 == 15 ? -1.F
                                        : 0.F;
    const kiln::vector<float> points(coordinates);
    const kiln::vector<kiln::ball<float, 3>> balls(host.size() / 18);
    kiln::miniball<3>(points.begin(), points.end(), 6, balls.begin());
    const auto found = balls.to_host();
    return std::all_of(found.begin(), found.end(), [](const auto& ball) {
        return ball.radius >= 1 && ball.radius < 1.00001F &&
               std::hypot(ball.center[0], ball.center[1], ball.center[2]) < 1e-5F;
    });
}

void describe_setting() {
    const boost::compute::device device = kiln::default_queue().get_device();
    std::printf("Kiln %s, Boost %s, %zu-bit host\n", KILN_VERSION_STRING, BOOST_LIB_VERSION, 8 * sizeof(void*));
#ifdef __VERSION__
    std::printf("compiler: %s\n", __VERSION__);
#endif
    std::printf("platform: %s, %s\n", device.platform().name().c_str(), device.platform().version().c_str());
    std::printf("device: %s, %s, driver %s\n", device.name().c_str(), device.vendor().c_str(),
                device.driver_version().c_str());
    std::printf("limits: %u compute units, groups of %zu, %zu KiB local, %zu MiB global\n", device.compute_units(),
                device.max_work_group_size(), static_cast<std::size_t>(device.local_memory_size() >> 10),
                static_cast<std::size_t>(device.global_memory_size() >> 20));
    std::printf("extensions:");
    for (const std::string& name : device.extensions()) std::printf(" %s", name.c_str());
    for (const char* name : {"KILN_PROFILE", "KILN_TUNING", "KILN_MEMORY_LIMIT", "KILN_CACHE"}) {
        if (const char* const value = std::getenv(name)) std::printf("\n%s=%s", name, value);
    }
    std::printf("\n\n");
}

/// The name is out before the check starts, so that a crash or a hang has one too.
bool run(const char* name, bool (*check)(words)) {
    std::printf("%-24s", name);
    std::fflush(stdout);
    const auto start = std::chrono::steady_clock::now();
    for (const std::size_t size : {37U, 5003U, 30011U, 1000003U}) {
        words input(size);
        std::generate(input.begin(), input.end(), std::mt19937());
        std::string fault;
        try {
            if (!check(input)) fault = "the result is wrong";
        } catch (const std::exception& error) {
            fault = error.what();
        }
        if (fault.empty()) continue;
        std::printf("FAILED on %zu elements: %s\n", size, fault.c_str());
        return false;
    }
    std::printf("ok in %.1f s\n", std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    return true;
}

int main() try {
    describe_setting();
    const std::vector<bool> results{run("reverse", reverses),
                                    run("sequence", counts_up),
                                    run("radix sort", sorts_by_radix),
                                    run("merge sort", sorts_by_merging),
                                    run("segmented sort", sorts_segments),
                                    run("transform and reduce", transforms_and_reduces),
                                    run("scan", scans),
                                    run("select", selects),
                                    run("merge and search", merges_and_searches),
                                    run("miniball", finds_balls)};
    const std::ptrdiff_t failures = std::count(results.begin(), results.end(), false);
    if (failures == 0) {
        std::printf("\nAll %zu checks passed.\n", results.size());
        return 0;
    }
    std::printf("\n%td of %zu checks failed. Please report this, and what a run with KILN_PROFILE=portable gives.\n",
                failures, results.size());
    return 1;
} catch (const std::exception& error) {
    std::printf("%s\n", error.what());
    return 1;
}
