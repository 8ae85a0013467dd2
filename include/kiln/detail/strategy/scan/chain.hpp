// The host's side of kernels/scan/look_back.cl. Scratch: two values for each tile.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/attributes.hpp>
#include <kiln/detail/language/prefetch.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/strategy/hooks.hpp>

#include <cstddef>

namespace kiln::detail {

inline bool chains_tiles(const profile& device) { return device.groups_may_wait && device.kind != device_kind::cpu; }

KILN_DETAIL_COLD inline void describe_chain(source& code, const target& goal, const trace& load, bool is_in_place) {
    write_prefetch(code, load);
    code.define("IS_IN_PLACE", is_in_place ? 1 : 0);
    if (goal.tuned.look_back_pause != 0) code.define("PAUSE_NANOSECONDS", goal.tuned.look_back_pause);
    // The more tiles are under way, the less their waiting costs. Large items would spill.
    if (result_type_of(load).bytes <= 12) goal.limit_registers(code, goal.tuned.scan_registers);
}

template <class Recipe, class Hooks>
void launch_chain(call& run, const Recipe& recipe, const char* kernel, const Hooks& hooks, std::size_t count) {
    program& built = run.prepare(recipe, unbounded);  // states are as wide as indices
    const std::size_t tiles = divide_up(count, built.shape.size());
    const std::size_t words = 1 + tiles * divide_up(hooks.value_bytes(), 4);
    cl_mem states = run.scratch(words * sizeof(cl_ulong));
    run.launch(built, "clear_states", divide_up(words, built.shape.group_size), states, index{words});
    run.launch(built, kernel, tiles, hooks, index{count}, states);
}

}  // namespace kiln::detail
