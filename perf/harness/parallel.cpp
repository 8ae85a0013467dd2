#include "harness/parallel.hpp"

#include <algorithm>
#include <future>
#include <thread>
#include <vector>

namespace perf {

std::uint64_t sum_chunks(std::size_t count, const std::function<std::uint64_t(std::size_t, std::size_t)>& sum_chunk) {
    constexpr std::size_t min_chunk_size = std::size_t{1} << 16;
    static const std::size_t cores = std::max(1U, std::thread::hardware_concurrency());
    const std::size_t chunk_size = std::max(min_chunk_size, count / cores + 1);

    std::vector<std::future<std::uint64_t>> others;
    for (std::size_t first = chunk_size; first < count; first += chunk_size) {
        others.push_back(std::async(std::launch::async, sum_chunk, first, std::min(count, first + chunk_size)));
    }
    std::uint64_t sum = sum_chunk(0, std::min(count, chunk_size));
    for (auto& other : others) sum += other.get();
    return sum;
}

}  // namespace perf
