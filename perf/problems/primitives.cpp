#include "problems/primitives.hpp"

#include "harness/random.hpp"

#include <algorithm>
#include <memory>
#include <numeric>
#include <stdexcept>
#include <utility>

namespace perf {
namespace {

using words = std::vector<word>;

/// Builds a problem array by array, in their order.
class problem_builder {
public:
    explicit problem_builder(const workload& load) : made_{load, {}, {}} {
        if (load.type != element_type::uint32) throw std::invalid_argument("this algorithm takes uint32");
        if (load.size > UINT32_MAX) throw std::invalid_argument("this algorithm's lengths have 32 bits");
    }

    /// Adds an array that starts as `given`, and must end up beginning with `expected`.
    problem_builder& update(const words& given, words expected) {
        made_.initial.push_back(make_array(made_.load.offset, given.size(), [&](std::size_t i) { return given[i]; }));
        expected_->push_back(std::move(expected));
        return *this;
    }

    problem_builder& input(const words& given) { return update(given, {}); }
    problem_builder& output(words expected) { return update(words(made_.load.size, ~word{0}), std::move(expected)); }
    problem_builder& number(std::size_t expected) {
        const auto value = static_cast<word>(expected);
        return update({~value}, {value});
    }

    problem finish() {
        made_.find_fault = [expected = expected_](const arrays& /*initial*/, const arrays& result) {
            std::string fault;
            for (std::size_t index = 0; index < result.size() && fault.empty(); ++index) {
                const words& wanted = (*expected)[index];
                const word* const found = result[index].begin<word>();
                fault = count_faults(wanted.size(), "elements are wrong",
                                     [&](std::size_t i) { return found[i] != wanted[i]; });
            }
            return fault;
        };
        return std::move(made_);
    }

private:
    problem made_;
    std::shared_ptr<std::vector<words>> expected_ = std::make_shared<std::vector<words>>();
};

words uniform_words(std::size_t count) {
    words values(count);
    parallel_for(count, [&](std::size_t i) { values[i] = uniform<word>(i); });
    return values;
}

words keys_in_runs(std::size_t count) {
    words keys(count);
    for (std::size_t i = 1; i < count; ++i) keys[i] = keys[i - 1] + (scramble(~i) % 4 == 0 ? 1 : 0);
    return keys;
}

/// Returns each key of keys_in_runs() once.
words distinct(const words& keys) {
    words numbers(keys.empty() ? 0 : keys.back() + std::size_t{1});
    std::iota(numbers.begin(), numbers.end(), 0U);
    return numbers;
}

}  // namespace

problem transform_problem(const workload& load) {
    const words input = uniform_words(load.size);
    words output(load.size);
    std::transform(input.begin(), input.end(), output.begin(), triple_and_add_one());
    return problem_builder(load).input(input).output(std::move(output)).finish();
}

problem fill_problem(const workload& load) {
    return problem_builder(load).output(words(load.size, fill_value)).finish();
}

problem reduce_problem(const workload& load) {
    const words input = uniform_words(load.size);
    return problem_builder(load).input(input).number(std::accumulate(input.begin(), input.end(), 0U)).finish();
}

problem scan_problem(const workload& load) {
    const words input = uniform_words(load.size);
    words sums(load.size);
    std::exclusive_scan(input.begin(), input.end(), sums.begin(), 0U);
    return problem_builder(load).input(input).output(std::move(sums)).finish();
}

problem copy_if_problem(const workload& load) {
    const words input = uniform_words(load.size);
    words kept;
    std::copy_if(input.begin(), input.end(), std::back_inserter(kept), is_odd());
    return problem_builder(load).input(input).output(kept).number(kept.size()).finish();
}

problem unique_problem(const workload& load) {
    const words keys = keys_in_runs(load.size);
    const words kept = distinct(keys);
    return problem_builder(load).update(keys, kept).number(kept.size()).finish();
}

problem reduce_by_key_problem(const workload& load) {
    const words keys = keys_in_runs(load.size);
    const words values = uniform_words(load.size);
    const words kept = distinct(keys);
    words sums(kept.size());
    for (std::size_t i = 0; i < load.size; ++i) sums[keys[i]] += values[i];
    return problem_builder(load)
        .input(keys)
        .input(values)
        .output(kept)
        .output(std::move(sums))
        .number(kept.size())
        .finish();
}

problem merge_problem(const workload& load) {
    words merged(load.size);
    std::iota(merged.begin(), merged.end(), 0U);
    words first;
    words second;
    for (const word each : merged) (scramble(each) % 2 == 0 ? first : second).push_back(each);
    return problem_builder(load).input(first).input(second).output(std::move(merged)).finish();
}

}  // namespace perf
