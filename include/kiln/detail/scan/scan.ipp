#pragma once

#include <kiln/detail/language/raw.hpp>
#include <kiln/detail/map/map.hpp>
#include <kiln/detail/scan/recipes.hpp>
#include <kiln/detail/scan/scan.hpp>

#include <cstdint>

namespace kiln::detail {

/// Two launches both keep all cores busy. Scratch is a value for each core.
inline void scan_on_cpu(device_call& call, const scan_hooks& hooks, std::size_t count) {
    program& built = call.prepare(cpu_scan_recipe{{hooks}}, count);
    const std::size_t cores = call.device().compute_units;
    const bool is_serial = cores == 1 || count <= 2 * call.tuning().get<chunk_tuning>().cpu_least_items;
    // Scanning takes about twice as long as totalling, so the head is half a chunk.
    const std::size_t head = is_serial ? count : divide_up(count, 2 * cores + 1);
    const chunk_layout chunks = cut_chunks(call, built, count - head, 1, hooks.value_bytes());
    cl_mem totals = call.scratch(chunks.count * hooks.value_bytes());
    const auto launch = [&](std::size_t parts, cl_uint first_part) {
        call.launch(built, "scan_parts", parts, hooks, index{count}, index{head}, index{chunks.size}, first_part,
                    totals);
    };
    launch(is_serial ? 1 : chunks.count, 0);
    if (!is_serial) launch(chunks.count, 1);
}

/// This is reduce-then-scan, which suits any GPU. Scratch is a value for each chunk.
inline void scan_portably(device_call& call, const scan_hooks& hooks, std::size_t count) {
    program& built = call.prepare(portable_scan_recipe{{hooks}}, count);
    const chunk_layout chunks =
        cut_chunks(call, built, count, call.tuning().get<scan_tuning>().chunks_per_unit, hooks.value_bytes());
    const std::size_t followed = chunks.count - 1;
    cl_mem totals = call.scratch(followed * hooks.value_bytes());
    if (followed != 0) call.launch(built, "reduce_chunks", followed, hooks, index{count}, index{chunks.size}, totals);
    call.launch(built, "scan_chunks", chunks.count, hooks, index{count}, index{chunks.size}, totals);
}

KILN_DETAIL_DEFINE void run_scan(device_call& call, const scan_job& job) {
    if (job.count == 0) {
        if (job.start && job.finish) run_once(call, [&] { (*job.finish)((*job.start)()); });
        return;
    }
    const scan_hooks hooks(job);
    if (scans_in_one_pass(call.device(), job.by.bytes)) {
        const single_pass_scan_recipe recipe{{hooks},
                                             is_short_scan(call, job.count, job.by.bytes - job.run_count_bytes)};
        if (job.run_count_bytes != 0)
            return launch_with_look_back(call, runs_scan_recipe{recipe, job.run_count_bytes}, "scan_tiles", hooks,
                                         job.count);
        launch_with_look_back(call, recipe, "scan_tiles", hooks, job.count);
    } else if (call.device().kind == device_kind::cpu) {
        scan_on_cpu(call, hooks, job.count);
    } else {
        scan_portably(call, hooks, job.count);
    }
}

/// The operator of a scan by key. A value goes with the number of runs that have begun, and a value with which one
/// begins forgets all before it. That is associative too (Blelloch's segmented scan).
class run_totals {
public:
    run_totals(const device_call& call, const keyed_values& input)
        : runs_(call, input.count), pair_{runs_.bytes, input.values.bytes}, combine_(input.combine) {}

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
    raw_pair pair_;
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
    if (input.count == 0) return store_count(call, result, 0);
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
    const auto start = [&] { return totals.make(first_index(), input.values.load(first_index())); };
    const auto begins_run = [](symbol both) { return both; };
    const auto finish = [&](symbol total) {
        keys.store(first_index(), input.keys.load(first_index()));
        values.store(totals.begun(total), totals.value(total));
        result.store(first_index(), symbol_of(next_index(totals.begun(total))));
    };
    run_scan(call, {input.count - 1, item.bytes(), load, by, store, start, begins_run, finish, totals.count_bytes()});
}

}  // namespace kiln::detail
