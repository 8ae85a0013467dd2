// Stable partition. It counts the elements that pass in a copy of the data, and a scan then sends each to its side.
// Scratch: that copy. With less, it partitions pieces, and rotates the front of each into place.
#pragma once

#include <kiln/detail/language/raw.hpp>
#include <kiln/detail/range/any_range.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/strategy/counting.hpp>
#include <kiln/detail/strategy/map.hpp>
#include <kiln/detail/strategy/pieces.hpp>
#include <kiln/detail/strategy/rotate.hpp>
#include <kiln/detail/strategy/scan.hpp>
#include <kiln/detail/strategy/staging.hpp>

#include <cstddef>

namespace kiln::detail {

inline void partition_at_once(call& run, const any_range& data, std::size_t count, unary_hook passes,
                              const any_range& answer) {
    const any_range copy = plain_range(borrow_elements(run, count, data.bytes));
    const any_range front_size = plain_range(borrow_elements(run, 1, sizeof(cl_ulong)));
    copy_range(run, data, copy, count);
    count_matches(
        run, count, [&](const index_expr& i) { return passes(copy.load(i)); }, front_size);

    const counter passed(run, count);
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
    const auto finish = [&](symbol total) { answer.store(first_index(), symbol_of(passed.read(total))); };
    run_scan(run, {count, item.bytes(), load, passed.sum(), store, start, std::nullopt, finish});
}

/// Answers with the number that pass.
inline void partition_range(call& run, const any_range& data, std::size_t count, unary_hook passes,
                            const any_range& answer) {
    std::size_t front = 0;
    const std::size_t piece_size = update_each_piece(run, count, [&](std::size_t first, std::size_t size) {
        if (size == count) return partition_at_once(run, data, count, passes, answer);
        const std::size_t passed = await_answer(run, [&](const any_range& in_piece) {
            partition_at_once(run, tail_of(data, first), size, passes, in_piece);
        });
        rotate(run, data, front, first - front, passed);
        front += passed;
    });
    if (count == 0 || piece_size < count) give_answer(run, answer, front);
}

}  // namespace kiln::detail
