// The places of the least and greatest elements, as one reduction over pairs of an index and an element.
#pragma once

#include <kiln/detail/language/raw.hpp>
#include <kiln/detail/range/any_range.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/strategy/counting.hpp>
#include <kiln/detail/strategy/reduce.hpp>

#include <cstddef>
#include <cstdint>
#include <initializer_list>

namespace kiln::detail {

enum class extreme { first_least, first_greatest, last_greatest };

/// The answer gets an index for each extreme that is wanted: 0 if there is no element.
inline void find_extremes(call& run, const any_range& input, std::size_t count, binary_hook less,
                          std::initializer_list<extreme> wanted, const any_range& answer) {
    const counter place(run, count);
    const raw_pair candidate{place.bytes, input.bytes};
    const std::size_t bytes = wanted.size() * candidate.bytes();

    // A value has a candidate for each extreme: make(which, its offset).
    const auto each_extreme = [&](function_ref<symbol(extreme, std::size_t)> make) {
        trace& record = trace::current();
        node_id value = record.literal(raw_type(bytes), 0);
        std::size_t offset = 0;
        for (const extreme which : wanted) {
            value = record.splice(value, offset, make(which, offset), candidate.bytes());
            offset += candidate.bytes();
        }
        return symbol{value};
    };
    const auto load = [&](const index_expr& i) {
        const symbol only = candidate.make(symbol_of(i), input.load(i));
        return each_extreme([&](extreme /*which*/, std::size_t /*offset*/) { return only; });
    };
    // Indices break ties, so that it commutes.
    const auto better = [&](extreme which, symbol a, symbol b) {
        const symbol low = candidate.second(which == extreme::first_least ? b : a);
        const symbol high = candidate.second(which == extreme::first_least ? a : b);
        const index_expr early = place.read(which == extreme::last_greatest ? a : b);
        const expr<bool> b_wins_tie = early < place.read(which == extreme::last_greatest ? b : a);
        const expr<bool> b_wins(less(low, high));
        const expr<bool> a_wins(less(high, low));
        return choose_raw(formula<bool>("$0 | (!$1 & $2)", b_wins, a_wins, b_wins_tie), b, a, candidate.bytes());
    };
    const auto combine = [&](symbol a, symbol b) {
        return each_extreme(
            [&](extreme which, std::size_t offset) { return better(which, a.at(offset), b.at(offset)); });
    };
    const auto finish = [&](symbol found) {
        for (std::size_t i = 0; i < wanted.size(); ++i)
            answer.store(literal<std::uint64_t>(i), symbol_of(place.read(found.at(i * candidate.bytes()))));
    };
    if (count == 0) return run_once(run, [&] { finish({trace::current().literal(raw_type(bytes), 0)}); });
    run_reduce(run, count, load, {bytes, combine, true}, finish);
}

}  // namespace kiln::detail
