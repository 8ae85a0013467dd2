#pragma once

#include <kiln/detail/language/raw.hpp>
#include <kiln/detail/map/map.hpp>
#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/detail/runtime/pieces.hpp>
#include <kiln/detail/scan/recipes.hpp>
#include <kiln/detail/scan/scan.hpp>
#include <kiln/detail/scan/select.hpp>

#include <cstdint>

namespace kiln::detail {

/// Returns the index of the element that test i is of.
inline index_expr tested_index(const selection& test, const index_expr& i) {
    return test.lead == 0 ? i : next_index(i);
}

inline index_expr passes_test(const selection& test, const any_range& from, const index_expr& i, symbol own) {
    return one_if(test.keeps(test.lead == 0 ? own : from.load(i), own));
}

/// A tile of larger items would be too short to be worth its look-back.
inline bool compacts_in_one_pass(const device_profile& device, std::size_t item_bytes) {
    return can_look_back(device) && item_bytes <= 128;
}

KILN_DETAIL_DEFINE std::size_t await_kept(device_call& call, const any_range& input, const item_count& count,
                                          const selection& test) {
    const std::size_t size = await_exact(call, count);
    if (size <= test.lead) return size;
    const auto passes = [&](const index_expr& i) {
        return symbol_of(passes_test(test, input, i, input.load(tested_index(test, i))));
    };
    return test.lead + await_match_count(call, size - test.lead, passes);
}

/// One selection: by a compaction on a GPU, and on a CPU by an exclusive scan that counts.
struct select_pass {
    using end_hook = function_ref<void(const index_expr&)>;

    const any_range& from;
    item_count tests;
    const any_range& to;
    std::uint64_t first_output;  // The first element that passes goes there.
    bool is_in_place;            // Only a single pass can be.

    /// Calls finish(the end of what was written).
    void run(device_call& call, const selection& test, end_hook finish) const {
        const counter kept(call, static_cast<std::size_t>(first_output) + tests.most);
        if (tests.most != 0 && call.device().kind != device_kind::cpu) return by_compaction(call, test, kept, finish);
        by_scan(call, test, kept, finish);
    }

private:
    void by_compaction(device_call& call, const selection& test, counter kept, end_hook finish) const {
        const auto load = [&](const index_expr& i) { return from.load(tested_index(test, i)); };
        const auto keeps = [&](trace& record) {
            const index_expr i = index_parameter(record);
            record.returns(symbol_of(passes_test(test, from, i, record.parameter(raw_type(from.bytes)))), raw_type(1));
        };
        const auto store = [&](const index_expr& rank, symbol element) { to.store(first_output + rank, element); };
        const auto report = [&](symbol total) { finish(first_output + kept.read(total)); };
        const compact_hooks hooks{trace_load(load, from.bytes), trace(keeps), trace_store(store, from.bytes),
                                  trace_finish(report, kept.bytes), kept.bytes};
        if (!compacts_in_one_pass(call.device(), from.bytes))
            return launch_in_two_passes(call, portable_compact_recipe{hooks}, hooks, tests);
        const compact_recipe recipe{hooks, is_short_scan(call, tests.most, from.bytes), is_in_place};
        launch_with_look_back(call, recipe, "compact_tiles", hooks, tests);
    }

    void by_scan(device_call& call, const selection& test, counter kept, end_hook finish) const {
        const raw_pair item{kept.bytes, from.bytes};
        const auto load = [&](const index_expr& i) {
            const symbol element = from.load(tested_index(test, i));
            return item.make(symbol_of(passes_test(test, from, i, element)), element);
        };
        const auto store = [&](const index_expr& /*i*/, symbol both, symbol before) {
            to.store(kept.read(before), item.second(both));
        };
        const auto start = [&] { return symbol_of(lift(first_output)); };
        const auto has_passed = [](symbol both) { return both; };
        const auto report = [&](symbol total) { finish(kept.read(total)); };
        run_scan(call, {tests, item.bytes(), load, kept.sum(), store, start, has_passed, report});
    }
};

/// A pass counts the element that leads even if a limit leaves none.
inline void store_end(const any_range& result, const item_count& count, const index_expr& end) {
    result.store(first_index(), symbol_of(count.is_limited() ? (kiln::min)(end, count.value()) : end));
}

KILN_DETAIL_DEFINE void select_into(device_call& call, const any_range& input, const item_count& count,
                                    const selection& test, const any_range& output, const any_range& result) {
    if (count.most == 0) return store_count(call, result, 0);
    const auto copy_lead = [&] { output.store(first_index(), input.load(first_index())); };
    select_pass{input, count.after(test.lead), output, test.lead, false}.run(call, test, [&](const index_expr& end) {
        if (test.lead != 0) count.if_empty([] {}, copy_lead);
        store_end(result, count, end);
    });
}

KILN_DETAIL_DEFINE void select_in_place(device_call& call, const any_range& data, const item_count& count,
                                        const selection& test, const any_range& result) {
    if (count.most <= test.lead) return store_count(call, result, count);
    const item_count tests = count.after(test.lead);
    const auto run_pass = [&](const select_pass& pass) {
        pass.run(call, test, [&](const index_expr& end) { store_end(result, count, end); });
    };
    if (compacts_in_one_pass(call.device(), data.bytes)) return run_pass({data, tests, data, test.lead, true});

    std::size_t kept = test.lead;
    for_each_piece(call, {tests.most}, [&](std::size_t first, std::size_t size) {
        const any_range copy = plain_range(call.scratch_elements(size + test.lead, data.bytes));
        copy_range(call, tail_of(data, first), copy, count.part(first, size + test.lead));
        const select_pass pass{copy, tests.part(first, size), data, kept, false};
        if (first + size == tests.most) return run_pass(pass);
        kept = await_count(call, [&](const any_range& so_far) {
            pass.run(call, test, [&](const index_expr& end) { so_far.store(first_index(), symbol_of(end)); });
        });
    });
}

/// This counts the elements that pass in a copy of the data, and a scan then sends each to its side.
inline void partition_at_once(device_call& call, const any_range& data, const item_count& count, unary_hook passes,
                              const any_range& result) {
    const any_range copy = plain_range(call.scratch_elements(count.most, data.bytes));
    const any_range front_size = plain_range(call.scratch_elements(1, sizeof(cl_ulong)));
    copy_range(call, data, copy, count);
    const auto matches = [&](const index_expr& i) { return passes(copy.load(i)); };
    count_matches(call, count, matches, front_size);

    const counter passed(call, count.most);
    const raw_pair item{passed.bytes, data.bytes};
    const auto load = [&](const index_expr& i) {
        const symbol element = copy.load(i);
        return item.make(symbol_of(one_if(passes(element))), element);
    };
    const auto store = [&](const index_expr& i, symbol both, symbol prefix) {
        const index_expr before = passed.read(prefix);
        const index_expr behind = index_expr(front_size.load(first_index())) + i - before;
        data.store(formula<std::uint64_t>("$0 ? $1 : $2", expr<bool>(both), before, behind), item.second(both));
    };
    const auto start = [] { return symbol_of(first_index()); };
    const auto finish = [&](symbol total) { result.store(first_index(), symbol_of(passed.read(total))); };
    run_scan(call, {count, item.bytes(), load, passed.sum(), store, start, std::nullopt, finish});
}

KILN_DETAIL_DEFINE void partition_range(device_call& call, const any_range& data, const item_count& count,
                                        unary_hook passes, const any_range& result) {
    std::size_t front = 0;
    const std::size_t piece_size = for_each_piece(call, {count.most}, [&](std::size_t first, std::size_t size) {
        if (size == count.most) return partition_at_once(call, data, count, passes, result);
        const std::size_t passed = await_count(call, [&](const any_range& in_piece) {
            partition_at_once(call, tail_of(data, first), count.part(first, size), passes, in_piece);
        });
        rotate(call, data, front, first - front, passed);
        front += passed;
    });
    if (count.most == 0 || piece_size < count.most) store_count(call, result, front);
}

}  // namespace kiln::detail
