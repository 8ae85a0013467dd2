// The programs of the scan engine.
#pragma once

#include <kiln/detail/kernels/scan.hpp>
#include <kiln/detail/language/prefetch.hpp>
#include <kiln/detail/language/raw.hpp>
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

    void describe_hooks(source& code) const {
        write_function(code, "start", hooks.start);
        write_function(code, "is_stored", hooks.is_stored);
        write_function(code, "store", hooks.store);
        write_function(code, "finish", hooks.finish);
        code.define("IS_EXCLUSIVE", hooks.is_exclusive ? 1 : 0);
        code.define("IS_SELECTIVE", hooks.is_selective ? 1 : 0);
    }

    tile_shape describe_with(const kernel_file& kernels, source& code, const target& target, tile_shape wish,
                             std::size_t logical_width) const {
        describe_hooks(code);
        code.include(kernels);
        // A GPU's work-item gets an odd number of items, and has a bit for each in one word.
        if (target.device.kind != device_kind::cpu && wish.items_per_thread > 31) wish.items_per_thread = 31;
        return describe_totals(code, target, hooks.load, hooks.combine, hooks.commutes, wish, logical_width, true);
    }
};

struct cpu_scan_recipe : scan_recipe {
    static constexpr const char* name = "scan_cpu";

    tile_shape describe(source& code, const target& target) const {
        return describe_with(kernels::scan_cpu, code, target, target.tuning.get<scan_tuning>().tile, 1);
    }
};

struct portable_scan_recipe : scan_recipe {
    static constexpr const char* name = "scan_portable";

    tile_shape describe(source& code, const target& target) const {
        return describe_with(kernels::scan_portable, code, target, target.tuning.get<scan_tuning>().tile, scan_width);
    }
};

/// A short range is over before the device is full. Its time is one tile's, so it gets programs with small tiles.
inline bool is_short_scan(const device_call& call, std::size_t count, std::size_t item_bytes) {
    return count * item_bytes <= call.tuning().get<scan_tuning>().short_bytes;
}

/// Writes what kernels/scan/prefix.cl asks for.
KILN_DETAIL_COLD inline void describe_prefix(source& code, const target& target, const trace& load, bool is_short,
                                             bool is_in_place) {
    const auto& tuned = target.tuning.get<scan_tuning>();
    write_prefetch(code, load);
    describe_look_back(code, target, 8);
    code.define("IS_IN_PLACE", is_in_place ? 1 : 0);
    code.define("TILES_AHEAD", is_short ? 0 : tuned.tiles_ahead);
    if (!is_short && tuned.look_back_pause != 0) code.define("PAUSE_NANOSECONDS", tuned.look_back_pause);
}

/// The more tiles are under way, the less their waiting costs. Large items would spill.
inline void limit_scan_registers(source& code, const target& target, tile_shape shape, const trace& load) {
    if (load.result_type().bytes <= 12)
        target.limit_registers(code, target.tuning.get<scan_tuning>().registers, shape.group_size);
}

/// Launches a single-pass kernel, with a state for each tile.
template <class Hooks>
void launch_with_look_back(device_call& call, const any_recipe& recipe, const char* kernel, const Hooks& hooks,
                           const item_count& count) {
    program& built = call.prepare(recipe, count, count.most);
    const std::size_t tiles = divide_up(count.most, built.shape.size());
    call.launch(built, kernel, tiles, hooks, count, call.scratch_for_chain(tiles * divide_up(hooks.value_bytes(), 4)));
}

/// Launches the two kernels of reduce-then-scan, which suits any GPU. Scratch is a value for each chunk.
template <class Hooks>
void launch_in_two_passes(device_call& call, const any_recipe& recipe, const Hooks& hooks, const item_count& count) {
    program& built = call.prepare(recipe, count, count.most);
    const chunk_layout chunks =
        cut_chunks(call, built, count, call.tuning().get<scan_tuning>().chunks_per_unit, hooks.value_bytes());
    const std::size_t followed = chunks.count - 1;
    cl_mem totals = call.scratch(followed * hooks.value_bytes());
    if (followed != 0) call.launch(built, "reduce_chunks", followed, hooks, chunks, totals);
    call.launch(built, "scan_chunks", chunks.count, hooks, chunks, totals);
}

struct single_pass_scan_recipe : scan_recipe {
    static constexpr const char* name = "scan_single_pass";

    bool is_short;

    recipe_key key() const { return scan_recipe::key().with(is_short); }

    tile_shape describe(source& code, const target& target) const {
        const auto& tuned = target.tuning.get<scan_tuning>();
        const tile_shape shape =
            describe_with(kernels::scan_values, code, target, is_short ? tuned.short_tile : tuned.tile, 1);
        describe_prefix(code, target, hooks.load, is_short, false);
        if (!is_short) limit_scan_registers(code, target, shape, hooks.load);
        code.include(kernels::scan_single_pass);
        return shape;
    }
};

struct runs_scan_recipe : single_pass_scan_recipe {
    static constexpr const char* name = "scan_runs";

    std::size_t count_bytes;

    recipe_key key() const { return single_pass_scan_recipe::key().with(count_bytes); }

    tile_shape describe(source& code, const target& target) const {
        const std::size_t both_bytes = hooks.value_bytes();
        const raw_pair pair{count_bytes, both_bytes - count_bytes, 4};  // The second includes any padding.
        write_function(code, "pair", trace([&](trace& record) {
                           const symbol runs = record.parameter(raw_type(count_bytes));
                           const symbol total = record.parameter(raw_type(pair.second_bytes));
                           record.returns(pair.make(runs, total), raw_type(both_bytes));
                       }));
        write_function(code, "runs_in", trace_unary([](symbol both) { return both; }, both_bytes, count_bytes));
        write_function(code, "total_in",
                       trace_unary([&](symbol both) { return pair.second(both); }, both_bytes, pair.second_bytes));
        code.alias("run_total_t", raw_type(pair.second_bytes));

        const auto& tuned = target.tuning.get<scan_tuning>();
        tile_shape shape = scale_tile(target, is_short ? tuned.short_tile : tuned.runs_tile, pair.second_bytes);
        shape.items_per_thread = std::min<std::size_t>(shape.items_per_thread | 1, 31);
        shape = fit_tile(target, shape, pair.second_bytes + 1, scan_bytes_each(target, both_bytes, 1) + 8);
        describe_hooks(code);
        code.define("TRANSPOSES", 1);
        describe_values(code, target, hooks.load, hooks.combine, false, shape, 1);
        describe_prefix(code, target, hooks.load, is_short, false);
        if (hooks.load.result_type().bytes <= 24)
            target.limit_registers(code, hooks.is_selective ? tuned.runs_registers : tuned.registers, shape.group_size);
        code.include(kernels::scan_runs);
        code.include(kernels::scan_single_pass);
        return shape;
    }
};

/// The traces of kernels/scan/compact_hooks.cl.
struct compact_hooks {
    trace load, keeps, store, finish;
    std::size_t count_bytes;

    std::size_t value_bytes() const { return count_bytes; }

    void for_each_argument(argument_setter& set) const {
        for (const trace* hook : {&load, &keeps, &store, &finish}) set(*hook);
    }

    KILN_DETAIL_COLD void describe(source& code, const target& target) const {
        write_function(code, "load", load);
        write_function(code, "keeps", keeps);
        write_function(code, "store", store);
        write_function(code, "finish", finish);
        code.alias("item_t", load.result_type());
        code.alias("value_t", raw_type(count_bytes));
        target.protect_barriers(code);
    }
};

struct compact_recipe {
    static constexpr const char* name = "compact";

    const compact_hooks& hooks;
    bool is_short, is_in_place;

    recipe_key key() const {
        return {hooks.load, hooks.keeps, hooks.store, hooks.finish, hooks.count_bytes, is_short, is_in_place};
    }

    tile_shape describe(source& code, const target& target) const {
        const auto& tuned = target.tuning.get<scan_tuning>();
        const std::size_t bytes = hooks.load.result_type().bytes;
        const tile_shape wish = is_short ? tuned.short_tile : tuned.compact_tile;
        const tile_shape shape = fit_tile(target, scale_tile(target, wish, bytes), bytes, 4);
        hooks.describe(code, target);
        describe_sub_groups(code, sub_groups_for(target, shape.group_size, 1));
        describe_prefix(code, target, hooks.load, is_short, is_in_place);
        if (!is_short) limit_scan_registers(code, target, shape, hooks.load);
        code.include(kernels::scan_compact);
        return shape;
    }
};

struct portable_compact_recipe {
    static constexpr const char* name = "compact_portable";

    const compact_hooks& hooks;

    recipe_key key() const { return {hooks.load, hooks.keeps, hooks.store, hooks.finish, hooks.count_bytes}; }

    tile_shape describe(source& code, const target& target) const {
        tile_shape shape =
            scale_tile(target, target.tuning.get<scan_tuning>().compact_tile, hooks.load.result_type().bytes);
        shape.items_per_thread = std::min<std::size_t>(shape.items_per_thread, 32);
        shape = fit_tile(target, shape, hooks.load.result_type().bytes + 2, 16);
        hooks.describe(code, target);
        describe_sub_groups(code, sub_groups_for(target, shape.group_size, scan_width));
        code.include(kernels::scan_portable_compact);
        return shape;
    }
};

}  // namespace kiln::detail
