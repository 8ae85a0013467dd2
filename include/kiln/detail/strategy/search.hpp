// The search engine: a binary search in one sorted range for each of many items. One launch, no scratch.
#pragma once

#include <kiln/detail/language/function_writer.hpp>
#include <kiln/detail/language/raw.hpp>
#include <kiln/detail/kernels/search.hpp>
#include <kiln/detail/range/any_range.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/strategy/hooks.hpp>
#include <kiln/detail/strategy/stripes.hpp>

#include <algorithm>
#include <cstddef>

namespace kiln::detail {

enum class bound { lower, upper };

struct search_job {
    const any_range& sorted;
    std::size_t sorted_size;
    const any_range& items;
    std::size_t count;
    bound wanted;
    binary_hook less;  // of an element and an item for the lower bound, and the other way round for the upper
};

struct search_recipe {
    static constexpr const char* name = "search";

    trace load, lies_beyond, store;

    search_recipe(const search_job& job, store_hook store_place)
        : load(trace_load([&](const index_expr& i) { return job.items.load(i); }, job.items.bytes)),
          lies_beyond([&](trace& record) {
              const symbol item = record.parameter(raw_type(job.items.bytes));
              const symbol element = job.sorted.load(index_parameter(record));
              const index_expr is_beyond = job.wanted == bound::lower
                                               ? one_if(job.less(element, item))
                                               : one_if(job.less(item, element)) ^ literal<bool>(1);
              record.returns(symbol_of(is_beyond), raw_type(1));
          }),
          store(trace_store(store_place, 8)) {}

    graph_list graphs() const { return {&load, &lies_beyond, &store}; }

    tile_shape describe(source& code, const target& goal) const {
        function_writer(code, load).write("load");
        function_writer(code, lies_beyond).write("lies_beyond");
        function_writer(code, store).write("store");
        code.alias("item_t", result_type_of(load));
        code.include(kernels::search_search);
        return scale_tile(goal, goal.tuned.search_tile, result_type_of(load).bytes / 2);
    }
};

/// Calls store_place(i, bound of item i), with the bound as an index_expr's symbol.
inline void run_search(call& run, const search_job& job, store_hook store_place) {
    if (job.count == 0) return;
    const search_recipe recipe(job, store_place);
    program& built = run.prepare(recipe, std::max(job.count, job.sorted_size));
    const stripe_layout stripes = cut_independent_stripes(run, built, job.count);
    run.launch(built, "search", stripes.count, recipe.load, recipe.lies_beyond, recipe.store, index{job.count},
               index{stripes.size}, index{job.sorted_size});
}

}  // namespace kiln::detail
