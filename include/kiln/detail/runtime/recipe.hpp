// A recipe is a small struct that says how to make one program. Its type is the program's identity in the cache.
//
//     static constexpr const char* name;                             for logs, errors and dumped files
//     tile_shape describe(source&, const target&) const;             writes the prelude and includes the kernels
//     std::size_t variant() const;                                   optional: tells apart programs of one type
//     graph_list graphs() const;                                     optional: the traces that go into its source
//
// describe runs only when the program is not in the cache. The shape that it returns becomes GROUP_SIZE and
// ITEMS_PER_THREAD, and is kept with the program.
#pragma once

#include <kiln/detail/language/source.hpp>
#include <kiln/detail/language/trace.hpp>
#include <kiln/detail/device/profile.hpp>
#include <kiln/detail/small_vector.hpp>
#include <kiln/detail/tuning/tuning.hpp>
#include <kiln/error.hpp>

#include <algorithm>
#include <cstddef>
#include <string>

namespace kiln::detail {

/// What a program is made for.
struct target {
    const profile& device;
    const tuning& tuned;
    std::size_t index_bytes;
    std::size_t max_group_size;  // the device's, or less if an earlier build fell short of it
    bool may_use_sub_groups = true;

    std::size_t group_size(std::size_t wish) const { return std::min(wish, max_group_size); }

    /// For a program whose barriers lie in loops or after branches.
    void protect_barriers(source& code) const {
        if (device.trips_on_optimised_barriers && device.is_cpu) code.options += " -cl-opt-disable";
    }

    /// For each work-item. Only NVIDIA's compiler takes such a limit, and 256 is none.
    void limit_registers(source& code, std::size_t registers) const {
        if (device.kind != device_kind::nvidia || registers >= 256) return;
        code.define("MOST_REGISTERS", registers);
        code.options += " -cl-nv-maxrregcount=" + decimal(registers);
    }

    [[noreturn]] KILN_DETAIL_COLD void lacks(const std::string& feature) const {
        throw unsupported(join({"kiln: the device '", device.name, "' lacks ", feature}));
    }
};

using graph_list = small_vector<const graph*, 6>;

/// A recipe with its type erased, so that the cache is compiled once.
struct any_recipe {
    const char* name;
    const void* identity;
    std::size_t variant;
    graph_list graphs;
    const void* recipe;
    tile_shape (*describe)(const void* recipe, source& code, const target& goal);
};

template <class Recipe>
inline char recipe_identity = 0;  // not const, lest the linker fold two of them

template <class Recipe>
auto variant_of(const Recipe& recipe, int /*preferred*/) -> decltype(recipe.variant()) {
    return recipe.variant();
}

template <class Recipe>
std::size_t variant_of(const Recipe& /*recipe*/, long /*fallback*/) {
    return 0;
}

template <class Recipe>
auto graphs_of(const Recipe& recipe, int /*preferred*/) -> decltype(recipe.graphs()) {
    return recipe.graphs();
}

template <class Recipe>
graph_list graphs_of(const Recipe& /*recipe*/, long /*fallback*/) {
    return {};
}

template <class Recipe>
any_recipe erase(const Recipe& recipe) {
    return {Recipe::name,
            &recipe_identity<Recipe>,
            variant_of(recipe, 0),
            graphs_of(recipe, 0),
            &recipe,
            [](const void* self, source& code, const target& goal) {
                return static_cast<const Recipe*>(self)->describe(code, goal);
            }};
}

struct generated_program {
    std::string text, options;
    tile_shape shape;
    bool may_include_files = false;
    bool uses_sub_groups = false;
};

KILN_DETAIL_COLD inline generated_program generate(const any_recipe& recipe, const target& goal) {
    source code;
    code.declare({"// Kiln: ", recipe.name});
    code.declare({"typedef ", goal.index_bytes == 8 ? "ulong" : "uint", " index_t;"});
    const tile_shape shape = recipe.describe(recipe.recipe, code, goal);
    code.define("GROUP_SIZE", shape.group_size);
    code.define("ITEMS_PER_THREAD", shape.items_per_thread);
    code.define("INDEX_BYTES", goal.index_bytes);
    code.define("PORT_CPU", goal.device.is_cpu ? 1 : 0);
    code.define("PORT_PLAIN", goal.device.needs_plain_code ? 1 : 0);
    code.define("PORT_NVIDIA", goal.device.kind == device_kind::nvidia ? 1 : 0);
    if (code.needs_fp64 && !goal.device.has_fp64) goal.lacks("double precision (cl_khr_fp64). Use float");

    // Some drivers would print warnings to the user's terminal.
    std::string options = join({"-cl-std=", code.standard, code.options, " -w"});
    if (goal.device.needs_plain_code) options += " -cl-opt-disable";
    if (code.wants_exact_division && goal.device.has_exact_division)
        options += " -cl-fp32-correctly-rounded-divide-sqrt";
    return {code.text(), options, shape, code.may_include_files(), code.uses_sub_groups};
}

}  // namespace kiln::detail
