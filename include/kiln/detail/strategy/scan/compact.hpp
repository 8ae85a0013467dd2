// Keeps the items that pass a test in one pass, for GPUs whose work-groups may wait for each other. Scratch: two counts
// for each tile.
#pragma once

#include <kiln/detail/language/function_writer.hpp>
#include <kiln/detail/kernels/scan.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/strategy/hooks.hpp>
#include <kiln/detail/strategy/reduce.hpp>
#include <kiln/detail/strategy/scan/chain.hpp>
#include <kiln/detail/strategy/stripes.hpp>

#include <cstddef>

namespace kiln::detail {

/// The functions of kernels/scan/compact.cl.
struct compact_hooks {
    trace load, keeps, combine, store, finish;

    std::size_t value_bytes() const { return result_type_of(combine).bytes; }

    template <class Set>
    void for_each_argument(Set& set) const {
        for (const trace* hook : {&load, &keeps, &combine, &store, &finish}) set(*hook);
    }
};

struct compact_recipe {
    static constexpr const char* name = "compact";

    const compact_hooks& hooks;
    bool is_in_place;

    std::size_t variant() const { return is_in_place ? 1 : 0; }
    graph_list graphs() const { return {&hooks.load, &hooks.keeps, &hooks.combine, &hooks.store, &hooks.finish}; }

    tile_shape describe(source& code, const target& goal) const {
        function_writer(code, hooks.load).write("load");
        function_writer(code, hooks.keeps).write("keeps");
        function_writer(code, hooks.store).write("store");
        function_writer(code, hooks.finish).write("finish");
        describe_operator(code, hooks.combine);
        describe_chain(code, goal, hooks.load, is_in_place);
        goal.protect_barriers(code);
        const device_type item = result_type_of(hooks.load);
        code.alias("item_t", item);
        code.include(kernels::scan_compact);
        return fit_tile(goal, scale_tile(goal, goal.tuned.compact_tile, item.bytes), item.bytes, 4);
    }
};

/// A tile of larger items would be too short to be worth its place in the chain.
inline bool compacts_in_one_pass(const profile& device, std::size_t item_bytes) {
    return chains_tiles(device) && item_bytes <= 128;
}

inline void compact(call& run, const compact_hooks& hooks, std::size_t count, bool is_in_place) {
    launch_chain(run, compact_recipe{hooks, is_in_place}, "compact_tiles", hooks, count);
}

}  // namespace kiln::detail
