// Runs a traced function once for each index. It builds faster than strategy/map.hpp, and serves the steps that
// are too small or too scattered to gain from that.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/language/function_writer.hpp>
#include <kiln/detail/kernels/map.hpp>
#include <kiln/detail/range/memory.hpp>
#include <kiln/detail/runtime/call.hpp>

#include <cstddef>

namespace kiln::detail {

/// For any recipe that has written the function `visit`.
inline tile_shape describe_for_each_index(source& code, const target& goal) {
    code.include(kernels::map_for_each_index);
    return {goal.group_size(goal.tuned.map_group_size), 1};
}

template <class Captures>
void launch_for_each_index(call& run, program& built, const Captures& captures, std::size_t count) {
    run.launch(built, "for_each_index", divide_up(count, built.shape.group_size), captures, index{count});
}

struct for_each_index_recipe {
    static constexpr const char* name = "for_each_index";

    const trace& visit;

    graph_list graphs() const { return {&visit}; }

    tile_shape describe(source& code, const target& goal) const {
        function_writer(code, visit).write("visit");
        return describe_for_each_index(code, goal);
    }
};

/// `body` takes an index_expr.
template <class Body>
void for_each_index(call& run, std::size_t count, const Body& body) {
    if (count == 0) return;
    const trace visit([&](trace& record) { body(index_parameter(record)); });
    launch_for_each_index(run, run.prepare(for_each_index_recipe{visit}, count), visit, count);
}

/// `body` takes nothing.
template <class Body>
void run_once(call& run, const Body& body) {
    detail::for_each_index(run, 1, [&](const index_expr& /*i*/) { body(); });
}

}  // namespace kiln::detail
