#include "problems/primitives.hpp"

#include "harness/random.hpp"
#include "problems/builder.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

namespace perf {
namespace {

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
