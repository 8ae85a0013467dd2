// Scans and reductions over runs of equal keys. A value goes with the number of runs that have begun, and a value with
// which one begins forgets all before it. That operator is associative too (Blelloch's segmented scan).
#pragma once

#include <kiln/detail/language/raw.hpp>
#include <kiln/detail/range/any_range.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/strategy/counting.hpp>
#include <kiln/detail/strategy/scan.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>

namespace kiln::detail {

struct keyed_values {
    const any_range &keys, &values;
    std::size_t count;
    binary_hook differ;   // of two neighbouring keys
    binary_hook combine;  // of two values
};

/// As a function, it combines two pairs of a number of runs and a value.
class run_totals {
public:
    run_totals(const call& run, const keyed_values& input)
        : runs_(run, input.count), pair_{runs_.bytes, input.values.bytes}, combine_(input.combine) {}

    symbol make(const index_expr& begun, symbol value) const { return pair_.make(symbol_of(begun), value); }
    index_expr begun(symbol total) const { return runs_.read(total); }
    symbol value(symbol total) const { return pair_.second(total); }
    any_operator as_operator() const { return {pair_.bytes(), *this, false}; }

    symbol operator()(symbol a, symbol b) const {
        const symbol joined = combine_(value(a), value(b));
        const symbol last = choose_raw(convert<bool>(begun(b)), value(b), joined, pair_.second_bytes);
        return pair_.make(runs_(a, b), last);
    }

private:
    counter runs_;
    raw_pair pair_;
    binary_hook combine_;
};

/// With `init`, the scan is exclusive. The output may be the values.
inline void scan_by_key(call& run, const keyed_values& input, std::optional<function_ref<symbol()>> init,
                        const any_range& output) {
    const run_totals totals(run, input);
    const any_operator by = totals.as_operator();
    const auto load = [&](const index_expr& i) {
        const symbol previous = input.keys.load(formula<std::uint64_t>("$0 - ($0 != 0)", i));
        const symbol differs = input.differ(previous, input.keys.load(i));
        const auto begins = formula<bool>("($0 == 0) | ($1 != 0)", i, expr<bool>(differs));
        symbol value = input.values.load(i);
        trace::current().effects.push_back(value.node);  // one load, outside the choice
        if (init) value = choose_raw(begins, input.combine((*init)(), value), value, input.values.bytes);
        return totals.make(convert<std::uint64_t>(begins), value);
    };
    const auto store = [&](const index_expr& i, symbol item, symbol prefix) {
        const symbol total = totals.value(prefix);
        output.store(i, init ? choose_raw(expr<bool>(item), (*init)(), total, input.values.bytes) : total);
    };
    const auto start = [&] { return totals.make(first_index(), (*init)()); };
    scan_job job{input.count, by.bytes, load, by, store};
    if (init) job.start = start;
    run_scan(run, job);
}

/// Answers with the number of runs. The scan starts from the first value and goes over the others. Where a run begins,
/// it stores that key and the total of the run before.
inline void reduce_runs(call& run, const keyed_values& input, const any_range& keys, const any_range& values,
                        const any_range& answer) {
    if (input.count == 0) return give_answer(run, answer, 0);
    const run_totals totals(run, input);
    const any_operator by = totals.as_operator();
    const raw_pair item{by.bytes, input.keys.bytes};

    const auto load = [&](const index_expr& i) {
        const symbol key = input.keys.load(next_index(i));
        const index_expr begins = one_if(input.differ(input.keys.load(i), key));
        return item.make(totals.make(begins, input.values.load(next_index(i))), key);
    };
    const auto store = [&](const index_expr& /*i*/, symbol both, symbol before) {
        values.store(totals.begun(before), totals.value(before));
        keys.store(next_index(totals.begun(before)), item.second(both));
    };
    const auto start = [&] { return totals.make(first_index(), input.values.load(first_index())); };
    const auto begins_run = [](symbol both) { return both; };
    const auto finish = [&](symbol total) {
        keys.store(first_index(), input.keys.load(first_index()));
        values.store(totals.begun(total), totals.value(total));
        answer.store(first_index(), symbol_of(next_index(totals.begun(total))));
    };
    run_scan(run, {input.count - 1, item.bytes(), load, by, store, start, begins_run, finish});
}

}  // namespace kiln::detail
