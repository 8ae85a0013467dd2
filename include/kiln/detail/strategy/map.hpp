// The map engine: store(i, load(i)) for each index. One launch, no scratch.
#pragma once

#include <kiln/detail/language/function_writer.hpp>
#include <kiln/detail/kernels/map.hpp>
#include <kiln/detail/range/any_range.hpp>
#include <kiln/detail/range/footprint.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/strategy/hooks.hpp>
#include <kiln/detail/strategy/stripes.hpp>

#include <cstddef>

namespace kiln::detail {

struct map_recipe {
    static constexpr const char* name = "map";

    trace load, store;

    graph_list graphs() const { return {&load, &store}; }

    tile_shape describe(source& code, const target& goal) const {
        function_writer(code, load).write("load");
        function_writer(code, store).write("store");
        code.alias("item_t", result_type_of(load));
        code.include(kernels::map_map);
        return scale_tile(goal, goal.tuned.map_tile, result_type_of(load).bytes);
    }
};

inline void run_map(call& run, std::size_t count, std::size_t item_bytes, load_hook load, store_hook store) {
    if (count == 0) return;
    const map_recipe recipe{trace_load(load, item_bytes), trace_store(store, item_bytes)};
    program& built = run.prepare(recipe, count);
    const stripe_layout stripes = cut_independent_stripes(run, built, count);
    run.launch(built, "map", stripes.count, recipe.load, recipe.store, index{count}, index{stripes.size});
}

/// Sets each element of `output` to load(i).
inline void run_map(call& run, std::size_t count, load_hook load, const any_range& output) {
    run_map(run, count, output.bytes, load, [&](const index_expr& i, symbol item) { output.store(i, item); });
}

/// Two plain ranges must be apart, or the same, which the driver would refuse.
inline void copy_range(call& run, const any_range& from, const any_range& to, std::size_t count) {
    if (count == 0) return;
    const auto allocation = [](const any_range& range) { return footprint_of({*range.plain, {1}}).allocation; };
    if (from.plain && to.plain && allocation(from) != allocation(to)) {
        run.copy(position_of(*from.plain).in_parts(from.bytes), position_of(*to.plain).in_parts(to.bytes),
                 count * to.bytes);
    } else {
        run_map(
            run, count, [&](const index_expr& i) { return from.load(i); }, to);
    }
}

}  // namespace kiln::detail
