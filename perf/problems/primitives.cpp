#include "problems/primitives.hpp"

#include "harness/random.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <numeric>
#include <stdexcept>
#include <utility>

namespace perf {
namespace {

/// Builds a problem array by array, in their order.
template <class Word>
class problem_builder {
public:
    using words = std::vector<Word>;

    explicit problem_builder(const workload& load) : made_{load, {}, {}} {
        if (load.size > UINT32_MAX) throw std::invalid_argument("this algorithm's lengths have 32 bits");
    }

    words uniform_words() const {
        words values(made_.load.size);
        parallel_for(values.size(), [&](std::size_t i) { values[i] = uniform<Word>(i); });
        return values;
    }

    /// The keys count up from 0.
    words keys_in_runs() const {
        words keys(made_.load.size);
        for (std::size_t i = 1; i < keys.size(); ++i) keys[i] = keys[i - 1] + (scramble(~i) % 4 == 0 ? 1 : 0);
        return keys;
    }

    /// Adds an array that starts as `given`, and must end up beginning with `expected`.
    problem_builder& update(const words& given, words expected) {
        made_.initial.push_back(make_array(made_.load.offset, given.size(), [&](std::size_t i) { return given[i]; }));
        expected_->push_back(std::move(expected));
        return *this;
    }

    problem_builder& input(const words& given) { return update(given, {}); }
    problem_builder& output(words expected) { return update(words(made_.load.size, ~Word{0}), std::move(expected)); }

    template <class Number>
    problem_builder& number(Number expected) {
        const auto value = static_cast<Word>(expected);
        return update({~value}, {value});
    }

    problem finish() {
        made_.find_fault = [expected = expected_](const arrays& /*initial*/, const arrays& result) {
            std::string fault;
            for (std::size_t index = 0; index < result.size() && fault.empty(); ++index) {
                const words& wanted = (*expected)[index];
                const Word* const found = result[index].template begin<Word>();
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

/// Calls add_arrays(builder), with the builder for the workload's type.
template <class Adder>
problem build(const workload& load, Adder add_arrays) {
    return with_word_type(load.type, [&](auto zero) {
        problem_builder<decltype(zero)> builder(load);
        add_arrays(builder);
        return builder.finish();
    });
}

/// The arrays are uniform words, and what solve(words) leaves of them.
template <class Solver>
problem build_one_output(const workload& load, Solver solve) {
    return build(load, [&](auto& builder) {
        auto words = builder.uniform_words();
        builder.input(words);
        solve(words);
        builder.output(std::move(words));
    });
}

template <class Words>
Words distinct(Words keys) {
    keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
    return keys;
}

template <class Words>
Words odd_ones(const Words& all) {
    Words kept;
    std::copy_if(all.begin(), all.end(), std::back_inserter(kept), is_odd());
    return kept;
}

}  // namespace

problem transform_problem(const workload& load) {
    return build_one_output(
        load, [](auto& all) { std::transform(all.begin(), all.end(), all.begin(), triple_and_add_one()); });
}

problem fill_problem(const workload& load) {
    return build(load,
                 [&](auto& builder) { builder.output(decltype(builder.uniform_words())(load.size, fill_value)); });
}

problem reduce_problem(const workload& load) {
    return build(load, [](auto& builder) {
        const auto input = builder.uniform_words();
        builder.input(input).number(std::reduce(input.begin(), input.end()));
    });
}

problem min_element_problem(const workload& load) {
    return build(load, [](auto& builder) {
        const auto input = builder.uniform_words();
        builder.input(input).input({0}).number(std::min_element(input.begin(), input.end()) - input.begin());
    });
}

problem count_if_problem(const workload& load) {
    return build(load, [](auto& builder) {
        const auto input = builder.uniform_words();
        builder.input(input).number(std::count_if(input.begin(), input.end(), is_odd()));
    });
}

problem inclusive_scan_problem(const workload& load) {
    return build_one_output(load, [](auto& all) { std::partial_sum(all.begin(), all.end(), all.begin()); });
}

problem scan_problem(const workload& load) {
    return build_one_output(load, [](auto& all) {
        typename std::decay_t<decltype(all)>::value_type sum = 0;
        for (auto& each : all) sum += std::exchange(each, sum);
    });
}

problem copy_if_problem(const workload& load) {
    return build(load, [](auto& builder) {
        const auto input = builder.uniform_words();
        const auto kept = odd_ones(input);
        builder.input(input).output(kept).number(kept.size());
    });
}

problem unique_problem(const workload& load) {
    return build(load, [](auto& builder) {
        const auto keys = builder.keys_in_runs();
        const auto kept = distinct(keys);
        builder.update(keys, kept).number(kept.size());
    });
}

problem reduce_by_key_problem(const workload& load) {
    return build(load, [](auto& builder) {
        const auto keys = builder.keys_in_runs();
        const auto values = builder.uniform_words();
        const auto kept = distinct(keys);
        decltype(builder.uniform_words()) sums(kept.size());
        for (std::size_t i = 0; i < keys.size(); ++i) sums[keys[i]] += values[i];
        builder.input(keys).input(values).output(kept).output(std::move(sums)).number(kept.size());
    });
}

problem scan_by_key_problem(const workload& load) {
    return build(load, [](auto& builder) {
        const auto keys = builder.keys_in_runs();
        auto values = builder.uniform_words();
        builder.input(keys).input(values);
        for (std::size_t i = 1; i < keys.size(); ++i) values[i] += keys[i] == keys[i - 1] ? values[i - 1] : 0;
        builder.output(std::move(values));
    });
}

problem pipeline_problem(const workload& load) {
    return build(load, [](auto& builder) {
        auto cells = builder.uniform_words();
        using words = decltype(cells);
        builder.input(cells);
        std::transform(cells.begin(), cells.end(), cells.begin(), hashed_cell());

        std::map<typename words::value_type, typename words::value_type> totals;
        typename words::value_type sum = 0;
        auto next = cells.begin();
        for (const auto cell : odd_ones(cells)) totals[cell] += sum += *next++;
        words keys;
        words sums;
        for (const auto& [cell, total] : totals) {
            keys.push_back(cell);
            sums.push_back(total);
        }
        builder.output(cells).output({}).output({}).output(keys).output(sums).number(totals.size());
    });
}

problem merge_problem(const workload& load) {
    return build(load, [&](auto& builder) {
        using words = decltype(builder.uniform_words());
        words merged(load.size);
        std::iota(merged.begin(), merged.end(), 0U);
        words first;
        words second;
        for (const auto each : merged) (scramble(each) % 2 == 0 ? first : second).push_back(each);
        builder.input(first).input(second).output(std::move(merged));
    });
}

}  // namespace perf
