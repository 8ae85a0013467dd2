// Keeps the elements that pass a test, in their order: in a single pass where the device can, and elsewhere by an
// exclusive scan that counts them.
#pragma once

#include <kiln/detail/language/raw.hpp>
#include <kiln/detail/range/any_range.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/strategy/counting.hpp>
#include <kiln/detail/strategy/map.hpp>
#include <kiln/detail/strategy/pieces.hpp>
#include <kiln/detail/strategy/scan.hpp>
#include <kiln/detail/strategy/scan/compact.hpp>
#include <kiln/detail/strategy/staging.hpp>

#include <cstddef>
#include <cstdint>

namespace kiln::detail {

struct selection {
    /// 1 if the test looks at the element before too, and otherwise 0. The first element then passes untested, which
    /// leaves the others no edge to check for.
    std::size_t lead;
    binary_hook keeps;  // of the element `lead` before, and the element

    /// The element that test i is of.
    index_expr tested(const index_expr& i) const { return lead == 0 ? i : next_index(i); }

    index_expr passes(const any_range& from, const index_expr& i, symbol own) const {
        return one_if(keeps(lead == 0 ? own : from.load(i), own));
    }
};

/// How many of `count` elements are kept.
inline std::size_t await_kept(call& run, const any_range& input, std::size_t count, const selection& test) {
    if (count <= test.lead) return count;
    return test.lead + await_count(run, count - test.lead, [&](const index_expr& i) {
               return symbol_of(test.passes(input, i, input.load(test.tested(i))));
           });
}

struct select_pass {
    using end_hook = function_ref<void(const index_expr&)>;

    const any_range& from;
    std::size_t tests;
    const any_range& to;
    std::uint64_t first_place;  // of those that pass
    bool is_in_place;           // which only a single pass can be

    /// Calls finish(the end of what was written).
    void run_with(call& run, const selection& test, end_hook finish) const {
        const counter kept(run, static_cast<std::size_t>(first_place) + tests);
        if (tests != 0 && compacts_in_one_pass(run.device(), from.bytes)) return in_one_pass(run, test, kept, finish);
        by_scan(run, test, kept, finish);
    }

private:
    void in_one_pass(call& run, const selection& test, counter kept, end_hook finish) const {
        const auto load = [&](const index_expr& i) { return from.load(test.tested(i)); };
        const auto keeps = [&](trace& record) {
            const index_expr i = index_parameter(record);
            record.returns(symbol_of(test.passes(from, i, record.parameter(raw_type(from.bytes)))), raw_type(1));
        };
        const auto store = [&](const index_expr& place, symbol element) { to.store(first_place + place, element); };
        const auto report = [&](symbol total) { finish(first_place + kept.read(total)); };
        const compact_hooks hooks{trace_load(load, from.bytes), trace(keeps),
                                  trace_binary(kept, kept.bytes, kept.bytes), trace_store(store, from.bytes),
                                  trace_finish(report, kept.bytes)};
        compact(run, hooks, tests, is_in_place);
    }

    void by_scan(call& run, const selection& test, counter kept, end_hook finish) const {
        const raw_pair item{kept.bytes, from.bytes};
        const auto load = [&](const index_expr& i) {
            const symbol element = from.load(test.tested(i));
            return item.make(symbol_of(test.passes(from, i, element)), element);
        };
        const auto store = [&](const index_expr& /*i*/, symbol both, symbol before) {
            to.store(kept.read(before), item.second(both));
        };
        const auto start = [&] { return symbol_of(lift(first_place)); };
        const auto has_passed = [](symbol both) { return both; };
        const auto report = [&](symbol total) { finish(kept.read(total)); };
        run_scan(run, {tests, item.bytes(), load, kept.sum(), store, start, has_passed, report});
    }
};

/// Answers with the number kept. Scratch: the scan's.
inline void select_into(call& run, const any_range& input, std::size_t count, const selection& test,
                        const any_range& output, const any_range& answer) {
    if (count == 0) return give_answer(run, answer, 0);
    select_pass{input, count - test.lead, output, test.lead, false}.run_with(run, test, [&](const index_expr& end) {
        if (test.lead != 0) output.store(first_index(), input.load(first_index()));
        answer.store(first_index(), symbol_of(end));
    });
}

/// Only a single pass can do that as it stands. A scan reads from a copy, of as much as there is memory for.
inline void select_in_place(call& run, const any_range& data, std::size_t count, const selection& test,
                            const any_range& answer) {
    if (count <= test.lead) return give_answer(run, answer, count);
    const std::size_t tests = count - test.lead;
    const auto run_pass = [&](const select_pass& pass, const any_range& report) {
        pass.run_with(run, test, [&](const index_expr& end) { report.store(first_index(), symbol_of(end)); });
    };
    if (compacts_in_one_pass(run.device(), data.bytes)) return run_pass({data, tests, data, test.lead, true}, answer);

    std::size_t kept = test.lead;
    update_each_piece(run, tests, [&](std::size_t first, std::size_t size) {
        const any_range copy = plain_range(borrow_elements(run, size + test.lead, data.bytes));
        copy_range(run, tail_of(data, first), copy, size + test.lead);
        const select_pass pass{copy, size, data, kept, false};
        if (first + size == tests) return run_pass(pass, answer);
        kept = await_answer(run, [&](const any_range& so_far) { run_pass(pass, so_far); });
    });
}

}  // namespace kiln::detail
