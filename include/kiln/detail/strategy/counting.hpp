// Reductions that count the indices which match a test, or find the first.
#pragma once

#include <kiln/detail/language/raw.hpp>
#include <kiln/detail/range/any_range.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/strategy/answer.hpp>
#include <kiln/detail/strategy/reduce.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace kiln::detail {

/// Numbers up to some count, in as few bytes as the call's indices have. As a function it adds two.
struct counter {
    std::size_t bytes;

    counter(const call& run, std::size_t largest) : bytes(run.target_for(largest).index_bytes) {}

    index_expr read(symbol kept) const { return read_index(kept, bytes); }
    symbol operator()(symbol a, symbol b) const {
        const index_expr first = read(a);
        return symbol_of(first + read(b));
    }
    any_operator sum() const { return {bytes, *this, true}; }
};

inline void count_matches(call& run, std::size_t count, load_hook matches, const any_range& answer) {
    if (count == 0) return give_answer(run, answer, 0);
    const counter matched(run, count);
    run_reduce(
        run, count, [&](const index_expr& i) { return symbol_of(one_if(matches(i))); }, matched.sum(),
        [&](symbol total) { answer.store(first_index(), symbol_of(matched.read(total))); });
}

inline std::size_t await_count(call& run, std::size_t count, load_hook matches) {
    return await_answer(run, [&](const any_range& answer) { count_matches(run, count, matches, answer); });
}

/// Answers with the first index in [first, end) that matches, or else with `end`.
inline void find_match(call& run, std::uint64_t first, std::size_t end, load_hook matches, const any_range& answer) {
    if (first == end) return give_answer(run, answer, end);
    const counter place(run, end);
    const auto load = [&](const index_expr& i) {
        const index_expr at = first + i;
        return choose_raw(expr<bool>(matches(at)), symbol_of(at), symbol_of(lift(std::uint64_t{end})), place.bytes);
    };
    const auto least = [&](symbol a, symbol b) {
        const index_expr left = place.read(a);
        return choose_raw(place.read(b) < left, b, a, place.bytes);
    };
    run_reduce(run, end - static_cast<std::size_t>(first), load, {place.bytes, least, true},
               [&](symbol found) { answer.store(first_index(), symbol_of(place.read(found))); });
}

/// The same for the host, which can stop early. It looks through ever larger windows.
inline std::size_t await_match(call& run, std::size_t count, load_hook matches) {
    for (std::size_t first = 0, window = run.tuned().find_first_window; first < count; window *= 8) {
        const std::size_t end = first + std::min(window, count - first);
        const std::size_t found =
            await_answer(run, [&](const any_range& answer) { find_match(run, first, end, matches, answer); });
        if (found != end) return found;
        first = end;
    }
    return count;
}

}  // namespace kiln::detail
