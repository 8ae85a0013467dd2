// A recipe is a small struct that says how to make one program:
//
//     static constexpr const char* name;                    names it in logs, errors and dumped files
//     recipe_key key() const { return {load, bytes}; }      lists the fields that decide its source
//     tile_shape describe(source&, const target&) const;    writes the prelude and includes the kernels
//
// The cache finds a program by the recipe's type and key, so `describe` runs only on a miss. The shape that it returns
// becomes GROUP_SIZE and ITEMS_PER_THREAD, and is kept with the program.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/config.hpp>
#include <kiln/detail/language/function_writer.hpp>
#include <kiln/detail/language/source.hpp>
#include <kiln/detail/language/trace.hpp>
#include <kiln/detail/runtime/profile.hpp>
#include <kiln/detail/runtime/tuning.hpp>
#include <kiln/detail/small_vector.hpp>
#include <kiln/error.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>

namespace kiln::detail {

/// What a program is made for.
struct target {
    const device_profile& device;
    tuning_store& tuning;
    std::size_t index_bytes;
    std::size_t max_group_size;  // This is the device's, or less if an earlier build fell short of it.
    bool may_use_sub_groups = true;

    std::size_t group_size(std::size_t wish) const { return (std::min)(wish, max_group_size); }

    /// Call this for a program whose barriers lie in loops or after branches.
    void protect_barriers(source& code) const {
        if (!device.breaks_optimised_barriers || !device.is_cpu) return;
        code.options += " -cl-opt-disable";
        code.define("FRAGILE_BARRIERS", 1);
    }

    /// Limits the registers of each work-item. Only NVIDIA's compiler takes such a limit, and 256 means none.
    KILN_DETAIL_COLD void limit_registers(source& code, std::size_t registers, std::size_t group_size) const {
        // A group has 2^16 registers at most. The compiler sees to that by itself only if there is no limit.
        if (device.kind != device_kind::nvidia || registers >= 256 || registers * group_size > 65536) return;
        code.define("MOST_REGISTERS", registers);
        code.options += join({" -cl-nv-maxrregcount=", decimal(registers)});
    }

    /// Call this for a program that will run only once. It gives up speed for a shorter build.
    KILN_DETAIL_COLD void build_quickly(source& code) const {
        code.define("BUILDS_QUICKLY", 1);
        if (device.kind == device_kind::nvidia) code.options += " -cl-nv-opt-level=0";
    }

    [[noreturn]] KILN_DETAIL_COLD void lacks(std::string_view feature) const {
        throw unsupported(join({"kiln: the device '", device.name, "' lacks ", feature}));
    }
};

/// The fields of a recipe that decide its source. They are graphs, which it refers to, and numbers, flags and enums.
struct recipe_key {
    template <class... Fields>
    recipe_key(const Fields&... fields) {
        (add(fields), ...);
    }

    /// Returns this key with more fields, for a recipe that extends another.
    template <class... Fields>
    recipe_key with(const Fields&... fields) const {
        recipe_key result = *this;
        (result.add(fields), ...);
        return result;
    }

    void add(const graph& field) { graphs.push_back(&field); }
    void add(std::size_t field) { numbers.push_back(field); }

    template <class Enum, class = std::enable_if_t<std::is_enum_v<Enum>>>
    void add(Enum field) {
        add(static_cast<std::size_t>(field));
    }

    small_vector<const graph*, 8> graphs;
    small_vector<std::size_t, 8> numbers;
};

/// A recipe with its type erased, so that the cache is compiled once. It refers to the recipe.
struct any_recipe {
    template <class Recipe>
    any_recipe(const Recipe& given)
        : name(Recipe::name),
          identity(&identity_of<Recipe>),
          key(given.key()),
          recipe(&given),
          describe([](const void* self, source& code, const target& device) {
              return static_cast<const Recipe*>(self)->describe(code, device);
          }) {}

    /// Returns the same recipe for a count that this function reads, as kernels/language/count.cl describes.
    any_recipe limited_by(const trace& count) const {
        any_recipe result = *this;
        result.key.add(count);
        result.limit = &count;
        return result;
    }

    const char* name;
    const void* identity;
    recipe_key key;
    const void* recipe;
    tile_shape (*describe)(const void*, source&, const target&);
    const trace* limit = nullptr;

private:
    template <class Recipe>
    static inline char identity_of = 0;  // It is not const, or the linker might fold two of them.
};

struct generated_program {
    std::string text, options;
    tile_shape shape;
    bool may_include_files = false;
    bool uses_sub_groups = false;
    bool has_captures_in_buffers = false;
};

/// Whether the captured values, beside a kernel's own parameters, might be more than the device can take.
inline bool exceeds_parameters(const recipe_key& key, const device_profile& device) {
    std::size_t bytes = 256;
    for (const graph* function : key.graphs) {
        for (const node& each : function->nodes)
            bytes += each.is_capture() ? 8 * divide_up(each.type.argument_bytes(), 8) : 0;
    }
    return bytes > device.max_parameter_bytes;
}

KILN_DETAIL_COLD inline generated_program generate(const any_recipe& recipe, const target& target) {
    const device_profile& device = target.device;
    source code;
    code.has_float_denormals = device.has_float_denormals;
    code.has_captures_in_buffers = exceeds_parameters(recipe.key, device);
    code.declare({"// Kiln: ", recipe.name});
    code.declare({"typedef ", target.index_bytes == 8 ? "ulong" : "uint", " index_t;"});
    code.is_limited = recipe.limit != nullptr;
    if (code.is_limited) write_function(code, "limit", *recipe.limit);
    const tile_shape shape = recipe.describe(recipe.recipe, code, target);
    code.define("GROUP_SIZE", shape.group_size);
    code.define("ITEMS_PER_THREAD", shape.items_per_thread);
    code.define("INDEX_BYTES", target.index_bytes);
    code.define("IS_LIMITED", code.is_limited ? 1 : 0);
    code.define("PORT_CPU", device.is_cpu ? 1 : 0);
    code.define("PORT_PLAIN", device.needs_plain_code ? 1 : 0);
    code.define("PORT_NVIDIA", device.kind == device_kind::nvidia ? 1 : 0);
    if (code.needs_fp64 && !device.has_fp64) target.lacks("double precision (cl_khr_fp64). Use float");

    const bool is_unoptimised = device.needs_plain_code || device.breaks_optimised_code;
    const bool divides_exactly = code.wants_exact_division && device.has_exact_division;
    // Without -w, some drivers would print warnings to the user's terminal.
    return {code.text(),
            join({"-cl-std=", code.standard, code.options, " -w", is_unoptimised ? " -cl-opt-disable" : "",
                  divides_exactly ? " -cl-fp32-correctly-rounded-divide-sqrt" : ""}),
            shape,
            code.may_include_files(),
            code.uses_sub_groups,
            code.has_captures_in_buffers};
}

}  // namespace kiln::detail
