// The programs of the scan engine.
#pragma once

#include <kiln/detail/kernels/scan.hpp>
#include <kiln/detail/language/prefetch.hpp>
#include <kiln/detail/reduce/prelude.hpp>
#include <kiln/detail/runtime/recipe.hpp>
#include <kiln/detail/scan/job.hpp>
#include <kiln/detail/scan/tuning.hpp>

#include <cstddef>

namespace kiln::detail {

/// A job as the traces of kernels/scan/hooks.cl.
struct scan_hooks {
    trace start, load, combine, is_stored, store, finish;
    bool commutes, is_exclusive, is_selective;

    KILN_DETAIL_NOINLINE explicit scan_hooks(const scan_job& job)
        : start([&](trace& record) {
              const device_type value = raw_type(job.by.bytes);
              record.returns(job.start ? (*job.start)() : symbol{record.literal(value, 0)}, value);
          }),
          load(trace_load(job.load, job.item_bytes)),
          combine(trace_binary(job.by.combine, job.by.bytes, job.by.bytes)),
          is_stored(trace_unary(
              [&](symbol item) { return job.is_stored ? (*job.is_stored)(item) : symbol_of(literal<bool>(1)); },
              job.item_bytes, 1)),
          store([&](trace& record) {
              const index_expr i = index_parameter(record);
              const symbol item = record.parameter(raw_type(job.item_bytes));
              job.store(i, item, record.parameter(raw_type(job.by.bytes)));
          }),
          finish(trace_finish(
              [&](symbol total) {
                  if (job.finish) (*job.finish)(total);
              },
              job.by.bytes)),
          commutes(job.by.commutes),
          is_exclusive(job.start),
          is_selective(job.is_stored) {}

    std::size_t value_bytes() const { return combine.result_type().bytes; }

    /// Sets HOOK_PARAMETERS.
    void for_each_argument(argument_setter& set) const {
        for (const trace* hook : {&start, &load, &combine, &is_stored, &store, &finish}) set(*hook);
    }
};

/// What the recipes of all scans share.
struct scan_recipe {
    const scan_hooks& hooks;

    recipe_key key() const {
        return {hooks.start,  hooks.load,     hooks.combine,      hooks.is_stored,   hooks.store,
                hooks.finish, hooks.commutes, hooks.is_exclusive, hooks.is_selective};
    }

    tile_shape describe_with(const kernel_file& kernels, source& code, const target& target) const {
        write_function(code, "start", hooks.start);
        write_function(code, "is_stored", hooks.is_stored);
        write_function(code, "store", hooks.store);
        write_function(code, "finish", hooks.finish);
        code.define("IS_EXCLUSIVE", hooks.is_exclusive ? 1 : 0);
        code.define("IS_SELECTIVE", hooks.is_selective ? 1 : 0);
        code.include(kernels);
        tile_shape wish = target.tuning.get<scan_tuning>().tile;
        // A GPU's work-item gets an odd number of items, and has a bit for each in one word.
        if (target.device.kind != device_kind::cpu && wish.items_per_thread > 31) wish.items_per_thread = 31;
        return describe_totals(code, target, hooks.load, hooks.combine, hooks.commutes, wish);
    }
};

struct cpu_scan_recipe : scan_recipe {
    static constexpr const char* name = "scan_cpu";

    tile_shape describe(source& code, const target& target) const {
        return describe_with(kernels::scan_cpu, code, target);
    }
};

struct portable_scan_recipe : scan_recipe {
    static constexpr const char* name = "scan_portable";

    tile_shape describe(source& code, const target& target) const {
        return describe_with(kernels::scan_portable, code, target);
    }
};

inline bool can_look_back(const device_profile& device) {
    return device.groups_may_wait && device.kind != device_kind::cpu;
}

/// Larger values leave a tile so few items that looking back would read more than a second pass does.
inline bool scans_in_one_pass(const device_profile& device, std::size_t value_bytes) {
    return can_look_back(device) && value_bytes <= 16;
}

/// Writes what kernels/scan/look_back.cl asks for.
KILN_DETAIL_COLD inline void describe_look_back(source& code, const target& target, const trace& load,
                                                bool is_in_place) {
    const auto& tuned = target.tuning.get<scan_tuning>();
    write_prefetch(code, load);
    code.define("IS_IN_PLACE", is_in_place ? 1 : 0);
    if (tuned.look_back_pause != 0) code.define("PAUSE_NANOSECONDS", tuned.look_back_pause);
    // The more tiles are under way, the less their waiting costs. Large items would spill.
    if (load.result_type().bytes <= 12) target.limit_registers(code, tuned.registers);
}

/// Launches a single-pass kernel, with scratch for the state of each tile.
template <class Hooks>
void launch_with_look_back(device_call& call, const any_recipe& recipe, const char* kernel, const Hooks& hooks,
                           std::size_t count) {
    program& built = call.prepare(recipe, unbounded);  // The states are as wide as indices, and need 64 bits.
    const std::size_t tiles = divide_up(count, built.shape.size());
    const std::size_t words = 1 + tiles * divide_up(hooks.value_bytes(), 4);
    cl_mem states = call.scratch(words * sizeof(cl_ulong));
    call.launch(built, "clear_states", divide_up(words, built.shape.group_size), states, index{words});
    call.launch(built, kernel, tiles, hooks, index{count}, states);
}

struct single_pass_scan_recipe : scan_recipe {
    static constexpr const char* name = "scan_single_pass";

    tile_shape describe(source& code, const target& target) const {
        describe_look_back(code, target, hooks.load, false);
        return describe_with(kernels::scan_single_pass, code, target);
    }
};

/// Keeps the items that pass a test, in a single pass. The traces are those of kernels/scan/compact.cl.
struct compact_recipe {
    static constexpr const char* name = "compact";

    trace load, keeps, combine, store, finish;
    bool is_in_place;

    recipe_key key() const { return {load, keeps, combine, store, finish, is_in_place}; }
    std::size_t value_bytes() const { return combine.result_type().bytes; }

    void for_each_argument(argument_setter& set) const {
        for (const trace* hook : {&load, &keeps, &combine, &store, &finish}) set(*hook);
    }

    tile_shape describe(source& code, const target& target) const {
        write_function(code, "load", load);
        write_function(code, "keeps", keeps);
        write_function(code, "store", store);
        write_function(code, "finish", finish);
        describe_operator(code, combine);
        describe_look_back(code, target, load, is_in_place);
        target.protect_barriers(code);
        const device_type item = load.result_type();
        code.alias("item_t", item);
        code.include(kernels::scan_compact);
        const tile_shape wish = target.tuning.get<scan_tuning>().compact_tile;
        return fit_tile(target, scale_tile(target, wish, item.bytes), item.bytes, 4);
    }
};

}  // namespace kiln::detail
