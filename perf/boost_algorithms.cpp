// Times each of Boost.Compute's algorithms beside Kiln's, with the same arguments, on the default device.
//
//     kiln_boost_perf [LOG2_OF_SIZE [NAME...]]
//
// A figure is the least of a few trials after a warm-up. Each starts from the same data. The searches find nothing
// before the end. The tests check the results, and this program does not.
#include "harness/random.hpp"

#include <kiln/kiln.hpp>

#include <boost/compute/algorithm.hpp>
#include <boost/compute/algorithm/exclusive_scan.hpp>
#include <boost/compute/algorithm/find_end.hpp>
#include <boost/compute/algorithm/inplace_merge.hpp>
#include <boost/compute/algorithm/nth_element.hpp>
#include <boost/compute/algorithm/scatter_if.hpp>
#include <boost/compute/algorithm/stable_sort_by_key.hpp>
#include <boost/compute/algorithm/transform_if.hpp>
#include <boost/compute/lambda.hpp>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <exception>
#include <functional>
#include <numeric>
#include <string>
#include <vector>

namespace {

namespace compute = boost::compute;
using iterator = compute::buffer_iterator<int>;

class contest {
public:
    contest(std::size_t size, std::vector<std::string> names) : output(2 * size, queue), names_(std::move(names)) {
        std::vector<int> host(arrays * size);
        std::array<int, 2> rising{};
        for (std::size_t i = 0; i < size; ++i) {
            host[i] = host[5 * size + i] = static_cast<int>(perf::scramble(i) >> 34);
            host[size + i] = rising[0] += static_cast<int>(perf::scramble(size + i) % 3);
            host[2 * size + i] = rising[1] += static_cast<int>(perf::scramble(2 * size + i) % 3);
            host[3 * size + i] = static_cast<int>(i * 40503 % size);
        }
        for (std::size_t k = 0; k < arrays; ++k) {
            const int* const first = host.data() + k * size;
            pristine_.emplace_back(first, first + size, queue);
            working_.push_back(pristine_.back().clone());
        }
    }

    /// The arrays hold random numbers, two that rise in random steps, a permutation, zeros, and a copy of the first.
    iterator begin(std::size_t array) const { return working_[array].begin(); }
    iterator end(std::size_t array) const { return working_[array].end(); }

    void run(const char* name, const std::function<void()>& of_kiln, const std::function<void()>& of_boost) {
        if (!names_.empty() && std::find(names_.begin(), names_.end(), name) == names_.end()) return;
        const double own = milliseconds(of_kiln), other = milliseconds(of_boost);
        std::printf("%-26s %10.3f %14.3f %9.2fx\n", name, own, other, other / own);
        std::fflush(stdout);
    }

    compute::command_queue queue = kiln::default_queue();
    const kiln::vector<int> output;

private:
    static constexpr std::size_t arrays = 6;

    double milliseconds(const std::function<void()>& call) {
        double least = 1e30, total = 0;
        for (int trial = 0; trial < 3 || (trial < 15 && total < 300); ++trial) {
            for (std::size_t k = 0; k < arrays; ++k) kiln::copy(pristine_[k], working_[k], queue);
            queue.finish();
            const auto start = std::chrono::steady_clock::now();
            call();
            queue.finish();
            const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
            least = std::min(least, taken.count());
            if (trial != 0) total += taken.count();
        }
        return least;
    }

    std::vector<std::string> names_;
    std::vector<kiln::vector<int>> pristine_, working_;
};

BOOST_COMPUTE_FUNCTION(bool, is_odd, (int x), { return (x & 1) != 0; });
BOOST_COMPUTE_FUNCTION(bool, is_negative, (int x), { return x < 0; });
BOOST_COMPUTE_FUNCTION(bool, is_natural, (int x), { return x >= 0; });
BOOST_COMPUTE_FUNCTION(int, seven, (), { return 7; });
BOOST_COMPUTE_FUNCTION(void, ignore, (int x), { (void)x; });

#define TIME(name, ...) \
    both.run(           \
        #name, [&] { kiln::name(__VA_ARGS__, both.queue); }, [&] { compute::name(__VA_ARGS__, both.queue); })

void time_all(contest& both) {
    using compute::lambda::_1;
    const iterator x = both.begin(0), x_end = both.end(0), a = both.begin(1), a_end = both.end(1);
    const iterator b = both.begin(2), b_end = both.end(2), map = both.begin(3), map_end = both.end(3);
    const iterator zeros = both.begin(4), zeros_end = both.end(4), out = both.output.begin();
    const iterator same = both.begin(5), same_end = both.end(5);
    const std::ptrdiff_t size = x_end - x, half = size / 2;
    int total = 0;

    TIME(accumulate, a, a_end, 0);
    TIME(adjacent_difference, x, x_end, out);
    TIME(adjacent_find, map, map_end);
    TIME(all_of, x, x_end, is_natural);
    TIME(any_of, x, x_end, is_negative);
    TIME(binary_search, a, a_end, 1000);
    TIME(copy, x, x_end, out);
    TIME(copy_async, x, x_end, out);
    TIME(copy_if, x, x_end, out, is_odd);
    TIME(copy_n, x, size, out);
    TIME(count, x, x_end, 7);
    TIME(count_if, x, x_end, is_odd);
    TIME(equal, x, x_end, same);
    TIME(equal_range, a, a_end, 1000);
    TIME(exclusive_scan, x, x_end, out);
    TIME(fill, x, x_end, 7);
    TIME(fill_async, x, x_end, 7);
    TIME(fill_n, x, size, 7);
    TIME(find, x, x_end, -1);
    TIME(find_end, x, x_end, a, a + 8);
    TIME(find_if, x, x_end, is_negative);
    TIME(find_if_not, x, x_end, is_natural);
    TIME(for_each, x, x_end, ignore);
    TIME(for_each_n, x, size, ignore);
    TIME(gather, map, map_end, x, out);
    TIME(generate, x, x_end, seven);
    TIME(generate_n, x, size, seven);
    TIME(includes, a, a_end, a, a_end);
    TIME(inclusive_scan, x, x_end, out);
    TIME(inner_product, x, x_end, a, 0);
    TIME(inplace_merge, a, a + half, a_end);
    TIME(iota, x, x_end, 0);
    TIME(is_partitioned, x, x_end, is_natural);
    TIME(is_permutation, x, x_end, same, same_end);
    TIME(is_sorted, a, a_end);
    TIME(lexicographical_compare, x, x_end, same, same_end);
    TIME(lower_bound, a, a_end, 1000);
    TIME(max_element, x, x_end);
    TIME(merge, a, a_end, b, b_end, out);
    TIME(min_element, x, x_end);
    TIME(minmax_element, x, x_end);
    TIME(mismatch, x, x_end, same);
    TIME(next_permutation, x, x_end);
    TIME(none_of, x, x_end, is_negative);
    TIME(nth_element, x, x + half, x_end);
    TIME(partial_sum, x, x_end, out);
    TIME(partition, x, x_end, is_odd);
    TIME(partition_copy, x, x_end, out, zeros, is_odd);
    TIME(partition_point, a, a_end, _1 < 1000);
    TIME(prev_permutation, x, x_end);
    TIME(random_shuffle, x, x_end);
    TIME(reduce, x, x_end, &total);
    TIME(reduce_by_key, a, a_end, x, out, zeros);
    TIME(remove, a, a_end, 1000);
    TIME(remove_if, x, x_end, is_odd);
    TIME(replace, a, a_end, 1000, 7);
    TIME(replace_copy, a, a_end, out, 1000, 7);
    TIME(reverse, x, x_end);
    TIME(reverse_copy, x, x_end, out);
    TIME(rotate, x, x + size / 3, x_end);
    TIME(rotate_copy, x, x + size / 3, x_end, out);
    TIME(scatter, x, x_end, map, out);
    TIME(scatter_if, x, x_end, map, a, out);
    TIME(search, x, x_end, a, a + 8);
    TIME(search_n, a, a_end, 5, 1000);
    TIME(set_difference, a, a_end, b, b_end, out);
    TIME(set_intersection, a, a_end, b, b_end, out);
    TIME(set_symmetric_difference, a, a_end, b, b_end, out);
    TIME(set_union, a, a_end, b, b_end, out);
    TIME(sort, x, x_end);
    TIME(sort_by_key, x, x_end, map);
    TIME(stable_partition, x, x_end, is_odd);
    TIME(stable_sort, x, x_end);
    TIME(stable_sort_by_key, x, x_end, map);
    TIME(swap_ranges, zeros, zeros_end, x);
    TIME(transform, x, x_end, out, _1 * 3 + 1);
    TIME(transform_if, x, x_end, out, _1 / 2, is_odd);
    TIME(transform_reduce, x, x_end, &total, _1 / 2, compute::plus<int>());
    TIME(unique, a, a_end);
    TIME(unique_copy, a, a_end, out);
    TIME(upper_bound, a, a_end, 1000);
}

}  // namespace

int main(int argc, char** argv) try {
    const std::vector<std::string> words(argv + 1, argv + argc);
    const unsigned long exponent = words.empty() ? 22 : std::stoul(words.front());
    if (exponent < 4 || exponent > 28) throw kiln::invalid_argument("give the size as an exponent from 4 to 28");
    contest both(std::size_t{1} << exponent, {words.begin() + (words.empty() ? 0 : 1), words.end()});
    std::printf("2^%lu ints on %s\n%-26s %10s %14s\n", exponent, both.queue.get_device().name().c_str(), "milliseconds",
                "Kiln", "Boost.Compute");
    time_all(both);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
