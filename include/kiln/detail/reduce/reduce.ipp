#pragma once

#include <kiln/detail/kernels/reduce.hpp>
#include <kiln/detail/map/map.hpp>
#include <kiln/detail/reduce/prelude.hpp>
#include <kiln/detail/reduce/reduce.hpp>
#include <kiln/detail/reduce/tuning.hpp>
#include <kiln/detail/runtime/checked_call.hpp>

#include <algorithm>

namespace kiln::detail {

struct reduce_recipe {
    static constexpr const char* name = "reduce";

    trace load, combine, finish;
    bool commutes, is_single_pass;

    recipe_key key() const { return {load, combine, finish, commutes, is_single_pass}; }

    tile_shape describe(source& code, const target& target) const {
        write_function(code, "finish", finish);
        const auto& tuned = target.tuning.get<reduce_tuning>();
        code.include(is_single_pass ? kernels::reduce_single_pass : kernels::reduce_reduce);
        if (is_single_pass) describe_look_back(code, target, 8);
        return describe_totals(code, target, load, combine, commutes, tuned.tile, scan_width, !commutes);
    }
};

KILN_DETAIL_DEFINE void run_reduce(device_call& call, const item_count& count, load_hook load, const any_operator& by,
                                   finish_hook finish, std::optional<block_body> if_empty) {
    if (count.most == 0) return if_empty ? run_once(call, *if_empty) : void();
    const auto finish_any = [&](symbol total) {
        count.if_empty([&] { if_empty ? (*if_empty)() : void(); }, [&] { finish(total); });
    };
    const reduce_recipe recipe{trace_load(load, by.bytes), trace_binary(by.combine, by.bytes, by.bytes),
                               trace_finish(finish_any, by.bytes), by.commutes, can_chain(call.device(), by.bytes)};
    program& built = call.prepare(recipe, count, count.most);
    const chunk_layout chunks =
        cut_chunks(call, built, count, call.tuning().get<reduce_tuning>().chunks_per_unit_for(count.most), by.bytes);
    if (recipe.is_single_pass) {
        const tile_chain chain =
            chunks.count == 1 ? tile_chain{} : call.scratch_for_chain(chunks.count * divide_up(by.bytes, 4));
        return call.launch(built, "reduce_chunks", chunks.count, recipe.load, recipe.combine, recipe.finish, chunks,
                           chain);
    }
    cl_mem totals = call.scratch(chunks.count == 1 ? 0 : chunks.count * by.bytes);
    call.launch(built, "reduce_chunks", chunks.count, recipe.load, recipe.combine, recipe.finish, chunks, totals);
    if (chunks.count != 1) call.launch(built, "reduce_totals", 1, recipe.combine, recipe.finish, chunks, totals);
}

KILN_DETAIL_DEFINE void count_matches(device_call& call, const item_count& count, load_hook matches,
                                      const any_range& result) {
    const counter matched(call, count.most);
    run_reduce(
        call, count, [&](const index_expr& i) { return symbol_of(one_if(matches(i))); }, matched.sum(),
        [&](symbol total) { result.store(first_index(), symbol_of(matched.read(total))); },
        [&] { result.store(first_index(), symbol_of(first_index())); });
}

KILN_DETAIL_DEFINE std::size_t await_match_count(device_call& call, const item_count& count, load_hook matches) {
    return await_count(call, [&](const any_range& result) { count_matches(call, count, matches, result); });
}

KILN_DETAIL_DEFINE void find_match(device_call& call, std::uint64_t first, const item_count& end, load_hook matches,
                                   const any_range& result) {
    const counter indices(call, end.most);
    const auto load = [&](const index_expr& i) {
        const index_expr at = first + i;
        const expr<bool> is_match(matches(at));
        return choose_raw(is_match, symbol_of(at), symbol_of(lift(std::uint64_t{end.most})), indices.bytes);
    };
    const auto least = [&](symbol a, symbol b) {
        const index_expr left = indices.read(a);
        return choose_raw(indices.read(b) < left, b, a, indices.bytes);
    };
    const auto finish = [&](symbol found) {
        result.store(first_index(), symbol_of((kiln::min)(indices.read(found), end.value())));
    };
    run_reduce(call, end.after(static_cast<std::size_t>(first)), load, {indices.bytes, least, true}, finish,
               [&] { result.store(first_index(), symbol_of(end.value())); });
}

KILN_DETAIL_DEFINE std::size_t await_match(device_call& call, std::size_t count, load_hook matches) {
    std::size_t window = call.tuning().get<reduce_tuning>().first_search_window;
    for (std::size_t first = 0; first < count; window = 8 * (std::min)(window, SIZE_MAX / 8)) {
        const std::size_t end = first + (std::min)(window, count - first);
        const std::size_t found =
            await_count(call, [&](const any_range& result) { find_match(call, first, end, matches, result); });
        if (found != end) return found;
        first = end;
    }
    return count;
}

/// This is one reduction, whose value has a pair of an index and an element for each extreme.
KILN_DETAIL_DEFINE void find_extremes(device_call& call, const any_range& input, const item_count& count,
                                      binary_hook less, std::initializer_list<extreme> wanted,
                                      const any_range& result) {
    const counter indices(call, count.most);
    const raw_pair candidate{indices.bytes, input.bytes};
    const std::size_t bytes = wanted.size() * candidate.bytes();

    // This builds a value from make(which, its offset).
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
    // The indices break ties, so that the operator commutes.
    const auto better = [&](extreme which, symbol a, symbol b) {
        const symbol low = candidate.second(which == extreme::first_least ? b : a);
        const symbol high = candidate.second(which == extreme::first_least ? a : b);
        const index_expr early = indices.read(which == extreme::last_greatest ? a : b);
        const expr<bool> b_wins_tie = early < indices.read(which == extreme::last_greatest ? b : a);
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
            result.store(literal<std::uint64_t>(i), symbol_of(indices.read(found.at(i * candidate.bytes()))));
    };
    run_reduce(call, count, load, {bytes, combine, true}, finish,
               [&] { finish({trace::current().literal(raw_type(bytes), 0)}); });
}

}  // namespace kiln::detail
