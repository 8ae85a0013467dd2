// The reduce engine: finish(the total of all load(i)). Scratch: a value for each stripe.
#pragma once

#include <kiln/detail/language/function_writer.hpp>
#include <kiln/detail/kernels/reduce.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/strategy/hooks.hpp>
#include <kiln/detail/strategy/stripes.hpp>

#include <algorithm>
#include <cstddef>

namespace kiln::detail {

/// An associative operator, on values whose type is forgotten.
struct any_operator {
    std::size_t bytes;
    binary_hook combine;
    bool commutes;
};

/// Writes the prelude of kernels/group/total.cl.
inline void describe_operator(source& code, const trace& combine) {
    function_writer(code, combine).write("combine");
    code.alias("value_t", result_type_of(combine));
    code.alias("flag_t", raw_type(word_bytes(result_type_of(combine).bytes)));
}

/// Writes that of kernels/reduce/stripe.cl, and returns the shape nearest to the wish that fits local memory.
inline tile_shape describe_totals(source& code, const target& goal, const trace& load, const trace& combine,
                                  bool commutes, tile_shape wish) {
    function_writer(code, load).write("load");
    code.alias("item_t", result_type_of(load));
    describe_operator(code, combine);
    const std::size_t value_bytes = result_type_of(combine).bytes;
    // Mesa 22 goes wrong on running totals that are less than a word, and in order they cost little more.
    code.define("COMMUTES", commutes && value_bytes >= 4 ? 1 : 0);

    tile_shape shape = scale_tile(goal, wish, std::max(value_bytes, result_type_of(load).bytes / 2));
    if (shape.group_size != 1) shape.items_per_thread |= 1;
    shape = fit_tile(goal, shape, value_bytes, 2 * value_bytes);
    if (shape.group_size != 1) goal.protect_barriers(code);
    return shape;
}

struct reduce_recipe {
    static constexpr const char* name = "reduce";

    trace load, combine, finish;
    bool commutes;

    std::size_t variant() const { return commutes ? 1 : 0; }
    graph_list graphs() const { return {&load, &combine, &finish}; }

    tile_shape describe(source& code, const target& goal) const {
        function_writer(code, finish).write("finish");
        code.include(kernels::reduce_reduce);
        return describe_totals(code, goal, load, combine, commutes, goal.tuned.reduce_tile);
    }
};

/// Does nothing for no values.
inline void run_reduce(call& run, std::size_t count, load_hook load, const any_operator& by, finish_hook finish) {
    if (count == 0) return;
    const reduce_recipe recipe{trace_load(load, by.bytes), trace_binary(by.combine, by.bytes, by.bytes),
                               trace_finish(finish, by.bytes), by.commutes};
    program& built = run.prepare(recipe, count);
    const stripe_layout stripes = cut_stripes(run, built, count, run.tuned().reduce_stripes_per_unit, by.bytes);
    cl_mem totals = run.scratch(stripes.count == 1 ? 0 : stripes.count * by.bytes);
    run.launch(built, "reduce_chunks", stripes.count, recipe.load, recipe.combine, recipe.finish, index{count},
               index{stripes.size}, totals);
    if (stripes.count != 1)
        run.launch(built, "reduce_totals", 1, recipe.combine, recipe.finish, static_cast<cl_uint>(stripes.count),
                   totals);
}

}  // namespace kiln::detail
