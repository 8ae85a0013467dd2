#pragma once

#include <kiln/detail/language/raw.hpp>
#include <kiln/detail/map/map.hpp>
#include <kiln/detail/scan/recipes.hpp>
#include <kiln/detail/scan/scan.hpp>

#include <algorithm>
#include <cstdint>

namespace kiln::detail {

/// Two launches both keep all cores busy. Scratch is a value for each core.
inline void scan_on_cpu(device_call& call, const scan_hooks& hooks, const item_count& count) {
    program& built = call.prepare(cpu_scan_recipe{{hooks}}, count, count.most);
    const std::size_t cores = call.device().compute_units;
    const std::size_t worth = count.most / call.tuning().get<chunk_tuning>().cpu_least_items;
    const auto chunks = static_cast<cl_uint>(cores == 1 || worth < 2 ? 0 : (std::min)(cores, worth));
    cl_mem totals = call.scratch(chunks * hooks.value_bytes());
    call.launch(built, "scan_parts", std::max<std::size_t>(chunks, 1), hooks, count, chunks, cl_uint{0}, totals);
    if (chunks != 0) call.launch(built, "scan_parts", chunks, hooks, count, chunks, cl_uint{1}, totals);
}

KILN_DETAIL_DEFINE void run_scan(device_call& call, const scan_job& job) {
    if (job.count.most == 0) {
        if (job.start && job.finish) run_once(call, [&] { (*job.finish)((*job.start)()); });
        return;
    }
    const scan_hooks hooks(job);
    // How far a tile looks back depends on timing, and so does the grouping of the values.
    if (can_chain(call.device(), job.by.bytes) && !call.is_reproducible()) {
        const single_pass_scan_recipe recipe{{hooks},
                                             is_short_scan(call, job.count.most, job.by.bytes - job.run_count_bytes)};
        if (job.run_count_bytes != 0)
            return launch_with_look_back(call, runs_scan_recipe{recipe, job.run_count_bytes}, "scan_tiles", hooks,
                                         job.count);
        launch_with_look_back(call, recipe, "scan_tiles", hooks, job.count);
    } else if (call.device().kind == device_kind::cpu) {
        scan_on_cpu(call, hooks, job.count);
    } else {
        launch_in_two_passes(call, portable_scan_recipe{{hooks}}, hooks, job.count);
    }
}

/// The operator of a scan by key. A value goes with the number of runs that have begun, and a value with which one
/// begins forgets all before it. That is associative too (Blelloch's segmented scan).
class run_totals {
public:
    run_totals(const device_call& call, const keyed_values& input)
        : runs_(call, input.count.most), pair_{runs_.bytes, input.values.bytes, 4}, combine_(input.combine) {}

    symbol make(const index_expr& begun, symbol value) const { return pair_.make(symbol_of(begun), value); }
    index_expr begun(symbol total) const { return runs_.read(total); }
    symbol value(symbol total) const { return pair_.second(total); }
    std::size_t count_bytes() const { return runs_.bytes; }
    any_operator as_operator() const { return {pair_.bytes(), *this, false}; }

    symbol operator()(symbol a, symbol b) const {
        const symbol joined = combine_(value(a), value(b));
        const symbol last = choose_raw(convert<bool>(begun(b)), value(b), joined, pair_.second_bytes);
        return pair_.make(runs_(a, b), last);
    }

private:
    counter runs_;
    raw_pair pair_;  // Shuffles and the look-back move four bytes at a time, so wider words would only add padding.
    binary_hook combine_;
};

KILN_DETAIL_DEFINE void scan_by_key(device_call& call, const keyed_values& input, std::optional<start_hook> init,
                                    const any_range& output) {
    const run_totals totals(call, input);
    const any_operator by = totals.as_operator();
    const auto load = [&](const index_expr& i) {
        const symbol previous = input.keys.load(formula<std::uint64_t>("$0 - ($0 != 0)", i));
        const symbol differs = input.differ(previous, input.keys.load(i));
        const auto begins = formula<bool>("($0 == 0) | ($1 != 0)", i, expr<bool>(differs));
        symbol value = input.values.load(i);
        trace::current().evaluate(value);  // It is then loaded once, outside the choice.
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
    job.run_count_bytes = totals.count_bytes();
    run_scan(call, job);
}

/// The scan starts from the first value and goes over the others. Where a run begins, it stores that key and the total
/// of the run before.
KILN_DETAIL_DEFINE void reduce_runs(device_call& call, const keyed_values& input, const any_range& keys,
                                    const any_range& values, const any_range& result) {
    if (input.count.most == 0) return store_count(call, result, 0);
    const run_totals totals(call, input);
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
    const auto start = [&] {
        const auto load_first = [&] { return input.values.load(first_index()); };
        return totals.make(first_index(), input.count.load_if_has(first_index(), input.values.bytes, load_first));
    };
    const auto begins_run = [](symbol both) { return both; };
    const auto finish = [&](symbol total) {
        input.count.if_empty([&] { result.store(first_index(), symbol_of(first_index())); },
                             [&] {
                                 keys.store(first_index(), input.keys.load(first_index()));
                                 values.store(totals.begun(total), totals.value(total));
                                 result.store(first_index(), symbol_of(next_index(totals.begun(total))));
                             });
    };
    run_scan(call,
             {input.count.after(1), item.bytes(), load, by, store, start, begins_run, finish, totals.count_bytes()});
}

}  // namespace kiln::detail
