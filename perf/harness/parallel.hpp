// Loops over all cores, which keep making and checking 2^28 elements from outlasting the measurement.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <future>
#include <thread>
#include <vector>

namespace perf {

/// term(0) + ... + term(count - 1), modulo 2^64.
template <class Term>
std::uint64_t parallel_sum(std::size_t count, const Term& term) {
    const auto sum_between = [&term](std::size_t first, std::size_t last) {
        std::uint64_t sum = 0;
        for (std::size_t i = first; i < last; ++i) sum += static_cast<std::uint64_t>(term(i));
        return sum;
    };
    constexpr std::size_t least_share = std::size_t{1} << 16;
    static const std::size_t cores = std::max(1U, std::thread::hardware_concurrency());
    const std::size_t share = std::max(least_share, count / cores + 1);

    std::vector<std::future<std::uint64_t>> others;
    for (std::size_t first = share; first < count; first += share) {
        others.push_back(std::async(std::launch::async, sum_between, first, std::min(count, first + share)));
    }
    std::uint64_t sum = sum_between(0, std::min(count, share));
    for (auto& other : others) sum += other.get();
    return sum;
}

template <class Body>
void parallel_for(std::size_t count, const Body& body) {
    parallel_sum(count, [&body](std::size_t i) {
        body(i);
        return 0U;
    });
}

}  // namespace perf
