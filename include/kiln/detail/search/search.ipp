#pragma once

#include <kiln/detail/group/tile.hpp>
#include <kiln/detail/kernels/search.hpp>
#include <kiln/detail/language/raw.hpp>
#include <kiln/detail/search/search.hpp>
#include <kiln/detail/search/tuning.hpp>

#include <algorithm>

namespace kiln::detail {

KILN_DETAIL_DEFINE symbol search_job::lies_beyond(symbol item, const index_expr& at) const {
    return sorted_size.load_if_has(at, sizeof(std::uint64_t), [&] {
        const symbol element = sorted.load(at);
        return symbol_of(wanted == bound::lower ? one_if(less(element, item))
                                                : one_if(less(item, element)) ^ literal<bool>(1));
    });
}

struct search_recipe {
    static constexpr const char* name = "search";

    trace load, lies_beyond, store;

    search_recipe(const search_job& job, store_hook store_bound)
        : load(trace_load([&](const index_expr& i) { return job.items.load(i); }, job.items.bytes)),
          lies_beyond([&](trace& record) {
              const symbol item = record.parameter(raw_type(job.items.bytes));
              record.returns(job.lies_beyond(item, index_parameter(record)), raw_type(1));
          }),
          store(trace_store(store_bound, 8)) {}

    recipe_key key() const { return {load, lies_beyond, store}; }

    tile_shape describe(source& code, const target& target) const {
        write_function(code, "load", load);
        write_function(code, "lies_beyond", lies_beyond);
        write_function(code, "store", store);
        code.alias("item_t", load.result_type());
        code.include(kernels::search_search);
        return scale_tile(target, target.tuning.get<search_tuning>().tile, load.result_type().bytes / 2);
    }
};

KILN_DETAIL_DEFINE void run_search(device_call& call, const search_job& job, store_hook store) {
    if (job.count.most == 0) return;
    const search_recipe recipe(job, store);
    program& built = call.prepare(recipe, job.count, (std::max)(job.count.most, job.sorted_size.most));
    const chunk_layout chunks = cut_independent_chunks(call, built, job.count);
    call.launch(built, "search", chunks.count, recipe.load, recipe.lies_beyond, recipe.store, chunks,
                index{job.sorted_size.most});
}

}  // namespace kiln::detail
