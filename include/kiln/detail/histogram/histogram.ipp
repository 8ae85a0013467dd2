#pragma once

#include <kiln/atomic.hpp>
#include <kiln/detail/group/tile.hpp>
#include <kiln/detail/histogram/histogram.hpp>
#include <kiln/detail/histogram/tuning.hpp>
#include <kiln/detail/kernels/histogram.hpp>
#include <kiln/detail/map/map.hpp>
#include <kiln/detail/runtime/program.hpp>

#include <algorithm>
#include <cstdint>

namespace kiln::detail {

/// What the recipes share. As a kernel's argument, it is the functions of kernels/histogram/hooks.cl.
struct histogram_hooks {
    trace load, bin, weight;

    explicit histogram_hooks(const histogram_job& job)
        : load(trace_load([&](const index_expr& i) { return job.items.load(i); }, job.items.bytes)),
          bin([&](trace& record) {
              const index_expr i = index_parameter(record);
              record.result = node_of(job.bin(i, record.parameter(raw_type(job.items.bytes))));
          }),
          weight([&](trace& record) {
              const symbol item = record.parameter(raw_type(job.items.bytes));
              record.returns(job.weight ? (*job.weight)(item) : symbol{record.literal(job.sum, 1)}, job.sum);
          }) {}

    void for_each_argument(argument_setter& set) const {
        for (const trace* hook : {&load, &bin, &weight}) set(*hook);
    }

    KILN_DETAIL_COLD void describe(source& code) const {
        write_function(code, "load", load);
        write_function(code, "bin", bin);
        write_function(code, "weight", weight);
        code.alias("item_t", load.result_type());
        code.alias("sum_t", weight.result_type());
    }
};

struct cpu_histogram_recipe {
    static constexpr const char* name = "histogram_cpu";

    const histogram_hooks& hooks;

    recipe_key key() const { return {hooks.load, hooks.bin, hooks.weight}; }

    tile_shape describe(source& code, const target& /*target*/) const {
        hooks.describe(code);
        code.include(kernels::histogram_cpu);
        return {1, 1};
    }
};

/// Returns how many times a number can be doubled without exceeding the limit.
inline cl_uint doublings_within(std::size_t number, std::size_t limit) {
    cl_uint doublings = 0;
    while (number << doublings <= limit / 2) ++doublings;
    return doublings;
}

struct gpu_histogram_recipe {
    static constexpr const char* name = "histogram";

    const histogram_hooks& hooks;
    bool is_cache;

    recipe_key key() const { return {hooks.load, hooks.bin, hooks.weight, is_cache}; }

    static std::size_t slots(const device_profile& device, const histogram_tuning& tuned, std::size_t slot_bytes) {
        return power_of_two_within((std::min)(tuned.table_bytes, device.local_bytes - 64) / slot_bytes);
    }

    tile_shape describe(source& code, const target& target) const {
        const auto& tuned = target.tuning.get<histogram_tuning>();
        const device_type sum = hooks.weight.result_type();
        const bool is_floating = sum.family == device_type::kind::floating;
        hooks.describe(code);
        code.define("SLOT_BITS", doublings_within(1, slots(target.device, tuned, sum.bytes + (is_cache ? 4 : 0))));
        code.define("IS_CACHE", is_cache ? 1 : 0);
        code.define("SUM_BYTES", sum.bytes);
        code.define("SUM_IS_FLOATING", is_floating ? 1 : 0);
        code.line({"#define add_globally kiln_atomic_add_", code.type(sum)});
        if (sum.bytes == 8) is_floating ? add_atomics<double>(code) : add_atomics<std::uint64_t>(code);
        code.include(kernels::histogram_gpu);
        target.protect_barriers(code);
        return scale_tile(target, tuned.tile, hooks.load.result_type().bytes);
    }
};

KILN_DETAIL_DEFINE void add_to_histogram(device_call& call, const histogram_job& job, const device_memory& sums,
                                         std::size_t bins) {
    if (job.count.most == 0 || bins == 0) return;
    const histogram_hooks hooks(job);
    const device_profile& device = call.device();
    const std::size_t largest_index = (std::max)(job.count.most, sums.offset + bins);
    if (device.kind == device_kind::cpu) {
        program& built = call.prepare(cpu_histogram_recipe{hooks}, job.count, largest_index);
        // A table pays only if its chunk has more items than there are bins.
        const std::size_t least = (std::max)(bins, call.tuning().get<chunk_tuning>().cpu_least_items);
        const std::size_t chunks = std::clamp<std::size_t>(job.count.most / least, 1, device.compute_units);
        const device_call::scratch_scope scope(call);
        cl_mem tables = call.scratch((chunks - 1) * bins * job.sum.bytes);
        call.launch(built, "fill_tables", chunks, hooks, job.count, position_of(sums), index{bins}, tables);
        if (chunks > 1)
            call.launch(built, "add_tables", chunks, position_of(sums), index{bins}, tables,
                        static_cast<cl_uint>(chunks - 1));
        return;
    }
    const auto& tuned = call.tuning().get<histogram_tuning>();
    const std::size_t slots = gpu_histogram_recipe::slots(device, tuned, job.sum.bytes);
    program& built = call.prepare(gpu_histogram_recipe{hooks, bins > slots}, job.count, largest_index);
    const std::size_t groups =
        (std::min)(divide_up(job.count.most, built.shape.size()), device.compute_units * tuned.groups_per_unit);
    call.launch(built, "add_tiles", groups, hooks, job.count, position_of(sums), index{bins},
                doublings_within(bins, (std::min)(slots, bins * tuned.most_copies)));
}

KILN_DETAIL_DEFINE void run_histogram(device_call& call, const histogram_job& job, const any_range& sums,
                                      std::size_t bins) {
    const any_range table = sums.plain ? sums : plain_range(call.scratch_elements(bins, sums.bytes));
    const auto zero = [](const index_expr& /*i*/) { return symbol_of(first_index()); };
    run_map(call, bins, zero, table);
    add_to_histogram(call, job, *table.plain, bins);
    if (!sums.plain) copy_range(call, table, sums, bins);
}

}  // namespace kiln::detail
