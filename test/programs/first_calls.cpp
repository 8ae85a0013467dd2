// Eight threads make the first calls of a process at once, on the default queue. From Boost 1.87 on, Boost.Compute does
// not guard the making of that queue. The exit status is 0 if every result is right.
#include <kiln/algorithm/sequence.hpp>
#include <kiln/vector.hpp>

#include <atomic>
#include <thread>
#include <vector>

int main() {
    constexpr int thread_count = 8;
    std::atomic<int> ready{0}, right{0};
    std::vector<std::thread> threads;
    for (int number = 0; number < thread_count; ++number) {
        threads.emplace_back([&, number] {
            ++ready;
            while (ready != thread_count) std::this_thread::yield();
            const kiln::vector<int> data(3);
            kiln::sequence(data.begin(), data.end(), number);
            if (data.to_host() == std::vector<int>{number, number + 1, number + 2}) ++right;
        });
    }
    for (std::thread& each : threads) each.join();
    return right == thread_count ? 0 : 1;
}
