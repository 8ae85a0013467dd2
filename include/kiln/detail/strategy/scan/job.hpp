// What the scan engine is asked to do, and that as the traces of kernels/scan/hooks.cl.
#pragma once

#include <kiln/detail/language/function_writer.hpp>
#include <kiln/detail/function_ref.hpp>
#include <kiln/detail/strategy/hooks.hpp>
#include <kiln/detail/strategy/reduce.hpp>

#include <cstddef>
#include <optional>

namespace kiln::detail {

/// It refers to its functions, so each must be a variable that outlives it.
struct scan_job {
    std::size_t count;
    std::size_t item_bytes;  // an item starts with its value
    load_hook load;
    any_operator by;
    function_ref<void(const index_expr& i, symbol item, symbol prefix)> store;

    std::optional<function_ref<symbol()>> start = {};  // makes the scan exclusive
    std::optional<unary_hook> is_stored = {};
    std::optional<finish_hook> finish = {};
};

struct scan_hooks {
    trace start, load, combine, is_stored, store, finish;
    bool commutes, is_exclusive, is_selective;

    KILN_DETAIL_SHARED explicit scan_hooks(const scan_job& job)
        : start([&](trace& record) {
              const device_type value = raw_type(job.by.bytes);
              record.returns(job.start ? (*job.start)() : symbol{record.literal(value, 0)}, value);
          }),
          load(trace_load(job.load, job.item_bytes)),
          combine(trace_binary(job.by.combine, job.by.bytes, job.by.bytes)),
          is_stored([&](trace& record) {
              const symbol item = record.parameter(raw_type(job.item_bytes));
              record.returns(job.is_stored ? (*job.is_stored)(item) : symbol_of(literal<bool>(1)), raw_type(1));
          }),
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

    std::size_t value_bytes() const { return result_type_of(combine).bytes; }

    /// HOOK_PARAMETERS.
    template <class Set>
    void for_each_argument(Set& set) const {
        for (const trace* hook : {&start, &load, &combine, &is_stored, &store, &finish}) set(*hook);
    }
};

/// What the recipes of all scans share.
struct scan_recipe {
    const scan_hooks& hooks;

    std::size_t variant() const {
        std::size_t bits = 0;
        for (const bool flag : {hooks.commutes, hooks.is_exclusive, hooks.is_selective})
            bits = 2 * bits + (flag ? 1 : 0);
        return bits;
    }

    graph_list graphs() const {
        return {&hooks.start, &hooks.load, &hooks.combine, &hooks.is_stored, &hooks.store, &hooks.finish};
    }

    tile_shape describe_with(const kernel_file& kernels, source& code, const target& goal) const {
        function_writer(code, hooks.start).write("start");
        function_writer(code, hooks.is_stored).write("is_stored");
        function_writer(code, hooks.store).write("store");
        function_writer(code, hooks.finish).write("finish");
        code.define("IS_EXCLUSIVE", hooks.is_exclusive ? 1 : 0);
        code.define("IS_SELECTIVE", hooks.is_selective ? 1 : 0);
        code.include(kernels);
        tile_shape wish = goal.tuned.scan_tile;
        // A GPU's rows are made odd, and each item of a row has a bit in one word.
        if (goal.device.kind != device_kind::cpu && wish.items_per_thread > 31) wish.items_per_thread = 31;
        return describe_totals(code, goal, hooks.load, hooks.combine, hooks.commutes, wish);
    }
};

}  // namespace kiln::detail
