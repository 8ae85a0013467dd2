#include "problems/composed.hpp"

#include "problems/builder.hpp"
#include "problems/segments.hpp"

#include <algorithm>
#include <iterator>
#include <numeric>
#include <utility>

namespace perf {
namespace {

using word = std::uint32_t;
using words = std::vector<word>;

problem_builder<word> builder_for(const workload& load) {
    if (load.type != element_type::uint32) throw std::invalid_argument("this algorithm takes uint32");
    return problem_builder<word>(load);
}

words distributed_keys(const workload& load) {
    words keys(load.size);
    parallel_for(keys.size(), [&](std::size_t i) { keys[i] = distributed_key<word>(load.keys, i, load.size); });
    return keys;
}

words rising_numbers(std::size_t size, std::size_t seed) {
    words numbers(size);
    for (std::size_t i = 1; i < size; ++i) numbers[i] = numbers[i - 1] + static_cast<word>(scramble(seed + i) % 4);
    return numbers;
}

std::uint64_t hash_of_keys(const array& keys) {
    return parallel_sum(keys.count, [first = keys.begin<word>()](std::size_t i) { return scramble(first[i]); });
}

}  // namespace

problem histogram_problem(const workload& load) {
    words keys = distributed_keys(load), counts(load.bins);
    for (word& key : keys) ++counts[key = static_cast<word>(key % load.bins)];
    return builder_for(load).input(keys).update(words(load.bins, ~word{0}), counts).finish();
}

problem segmented_reduce_problem(const workload& load) {
    auto builder = builder_for(load);
    const words input = builder.uniform_words();
    const std::vector<segment_offset> offsets = segment_offsets(load);
    words sums(offsets.size() - 1);
    parallel_for(sums.size(), [&](std::size_t i) {
        sums[i] = std::accumulate(input.begin() + offsets[i], input.begin() + offsets[i + 1], word{0});
    });
    return builder.input(input).input({offsets.begin(), offsets.end()}).update(words(sums.size(), 1), sums).finish();
}

problem run_length_encode_problem(const workload& load) {
    auto builder = builder_for(load);
    const words keys = builder.keys_in_runs();
    words values(keys.back() + std::size_t{1}), lengths(values.size());
    std::iota(values.begin(), values.end(), word{0});
    for (const word key : keys) ++lengths[key];
    return builder.input(keys).output(values).output(lengths).number(values.size()).finish();
}

problem set_intersection_problem(const workload& load) {
    const words first = rising_numbers(load.size - load.size / 2, 0), second = rising_numbers(load.size / 2, load.size);
    words both;
    std::set_intersection(first.begin(), first.end(), second.begin(), second.end(), std::back_inserter(both));
    return builder_for(load).input(first).input(second).output(both).number(both.size()).finish();
}

// If the pairs of key and index rise strictly, no index comes twice.
problem argsort_problem(const workload& load) {
    problem made = builder_for(load).input(distributed_keys(load)).output({}).finish();
    made.find_fault = [size = load.size](const arrays& initial, const arrays& result) {
        const word *const keys = initial[0].begin<word>(), *const order = result[1].begin<word>();
        std::string fault =
            count_faults(size, "indices are too large", [&](std::size_t i) { return order[i] >= size; });
        if (!fault.empty()) return fault;
        return count_faults(size - 1, "indices are out of order", [&](std::size_t i) {
            return std::pair(keys[order[i]], order[i]) >= std::pair(keys[order[i + 1]], order[i + 1]);
        });
    };
    return made;
}

problem top_k_problem(const workload& load) {
    const words keys = distributed_keys(load);
    words least(top_count(load));
    std::partial_sort_copy(keys.begin(), keys.end(), least.begin(), least.end());
    return builder_for(load).input(keys).update(words(least.size(), ~word{0}), least).finish();
}

problem nth_element_problem(const workload& load) {
    problem made = builder_for(load).input(distributed_keys(load)).finish();
    made.find_fault = [expected = hash_of_keys(made.initial[0])](const arrays& /*initial*/, const arrays& result) {
        if (hash_of_keys(result[0]) != expected) return std::string("keys were lost or changed");
        const word* const keys = result[0].begin<word>();
        const std::size_t middle = result[0].count / 2;
        return count_faults(result[0].count, "keys are on the wrong side", [&](std::size_t i) {
            return i < middle ? keys[i] > keys[middle] : keys[i] < keys[middle];
        });
    };
    return made;
}

}  // namespace perf
