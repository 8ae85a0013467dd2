#pragma once

#include <kiln/detail/group/sub_group.hpp>
#include <kiln/detail/group/tile.hpp>
#include <kiln/detail/kernels/set.hpp>
#include <kiln/detail/merge/tile.hpp>
#include <kiln/detail/reduce/prelude.hpp>
#include <kiln/detail/reduce/reduce.hpp>
#include <kiln/detail/runtime/program.hpp>
#include <kiln/detail/scan/scan.hpp>
#include <kiln/detail/set/set.hpp>
#include <kiln/detail/set/tuning.hpp>

#include <algorithm>
#include <cstdint>

namespace kiln::detail {

KILN_DETAIL_DEFINE std::size_t set_job::largest_result() const {
    if (kept == keeps_first_of_pairs) return (std::min)(a_count.most, b_count);
    return ((kept & keeps_singles_of_first) != 0 ? a_count.most : 0) +
           ((kept & keeps_singles_of_second) != 0 ? b_count : 0);
}

struct set_recipe {
    static constexpr const char* name = "set_operation";

    trace less, store;
    trace finish;  // It takes the number of kept items. Only a single pass calls it.
    std::size_t item_bytes;
    bool has_output;

    recipe_key key() const { return {less, store, finish, item_bytes, has_output}; }

    bool has_tiles(const device_profile& device) const {
        return device.kind != device_kind::cpu && item_bytes <= max_merge_item_bytes;
    }

    bool is_single_pass(const device_profile& device) const { return has_tiles(device) && can_look_back(device); }

    tile_shape describe(source& code, const target& target) const {
        write_function(code, "less", less);
        write_function(code, "store", store);
        code.alias("item_t", raw_type(item_bytes));
        if (!has_tiles(target.device)) {
            code.define("HAS_OUTPUT", has_output ? 1 : 0);
            code.include(kernels::set_serial);
            return {target.device.kind == device_kind::cpu ? 1 : target.group_size(64), 1};
        }
        const auto& tuned = target.tuning.get<set_tuning>();
        const bool looks_back = is_single_pass(target.device);
        const std::size_t width = looks_back ? 1 : scan_width, count_bytes = looks_back ? target.index_bytes : 4;
        const tile_shape shape =
            fit_merge_tile(target, tuned.tile, item_bytes, scan_bytes_each(target, count_bytes, width));
        code.alias("value_t", raw_type(count_bytes));
        describe_sub_groups(code, sub_groups_for(target, shape.group_size, width));
        target.protect_barriers(code);
        if (looks_back) {
            write_function(code, "finish", finish);
            describe_look_back(code, target, 8);
            code.define("PARTS_AHEAD", tuned.parts_ahead);
        }
        code.include(looks_back ? kernels::set_single_pass : kernels::set_portable);
        return shape;
    }
};

/// Turns the parts' counts into their positions, and passes their sum to `finish`.
inline void place_parts(device_call& call, const any_range& positions, const item_count& parts,
                        function_ref<void(symbol)> finish) {
    const auto load = [&](const index_expr& i) { return symbol_of(read_index(positions.load(i), positions.bytes)); };
    const auto store = [&](const index_expr& i, symbol /*count*/, symbol before) { positions.store(i, before); };
    const auto start = [] { return symbol_of(first_index()); };
    const counter kept(call, SIZE_MAX);
    run_scan(call, {parts, kept.bytes, load, kept.sum(), store, start, std::nullopt, finish});
}

KILN_DETAIL_DEFINE void run_set_operation(device_call& call, const set_job& job, const any_range& output,
                                          std::size_t room, const any_range& result) {
    const item_count count =
        job.a_count.map([more = std::uint64_t{job.b_count}](const auto& size) { return size + more; });
    if (job.a_count.most == 0 || job.b_count == 0) {
        const item_count kept = count.part(0, job.largest_result());
        if (output.bytes != 0) copy_range(call, job.b_count == 0 ? job.a : job.b, output, kept.part(0, room));
        return store_count(call, result, kept);
    }
    const device_call::scratch_scope scope(call);
    const plain_copy a(call, job.a, job.a_count);
    const plain_copy b(call, job.b, job.b_count);
    const auto store = [&](const index_expr& i, symbol item) {
        if (output.bytes != 0) cut_off(output, room, unbounded).store(i, item);
    };
    const auto finish = [&](symbol total) {  // Only ranges that are not sorted can give more.
        result.store(first_index(), symbol_of((kiln::min)(index_expr(total), std::uint64_t{job.largest_result()})));
    };
    const set_recipe recipe{trace_binary(job.less, job.a.bytes, 1), trace_store(store, job.a.bytes),
                            trace_finish(finish, 8), job.a.bytes, output.bytes != 0};
    program& built = call.prepare(recipe, job.a_count, (std::max)(a.memory().offset, b.memory().offset) + count.most);

    // A tile has room for the pair that a cut may complete.
    const bool has_tiles = recipe.has_tiles(call.device());
    const std::size_t stride = has_tiles ? built.shape.size() - 1
                                         : (std::min)(cut_independent_chunks(call, built, count.most).size, count.most);
    const item_count parts =
        count.map([size = std::uint64_t{stride}](const auto& items) { return (items + (size - 1)) / size; });
    cl_mem cuts = call.scratch(2 * (parts.most + 1) * built.index_bytes);
    const auto launch = [&](const char* kernel, std::size_t groups, const auto&... rest) {
        call.launch(built, kernel, groups, recipe.less, position_of(a.memory()), job.a_count, position_of(b.memory()),
                    index{job.b_count}, index{stride}, cuts, rest...);
    };
    const cl_uint kept = job.kept;
    launch("cut_parts", divide_up(parts.most + 1, built.shape.group_size));
    if (recipe.is_single_pass(call.device())) {
        return launch("combine_parts", parts.most, kept, recipe.store, recipe.finish,
                      call.scratch_for_chain(parts.most * built.index_bytes / 4));
    }
    const device_memory positions = call.scratch_elements(parts.most, built.index_bytes);
    if (has_tiles) {
        launch("combine_parts", parts.most, kept, recipe.store, cl_uint{0}, positions.buffer());
        place_parts(call, plain_range(positions), parts, finish);
        if (recipe.has_output) launch("combine_parts", parts.most, kept, recipe.store, cl_uint{1}, positions.buffer());
        return;
    }
    const std::size_t groups = divide_up(parts.most, built.shape.group_size);
    cl_mem sizes = call.scratch(parts.most * built.index_bytes);
    cl_mem staged = call.scratch(recipe.has_output ? parts.most * (stride + 1) * job.a.bytes : 0);
    launch("stage_parts", groups, kept, positions.buffer(), sizes, staged);
    place_parts(call, plain_range(positions), parts, finish);
    if (!recipe.has_output) return;
    call.launch(built, "store_parts", groups, recipe.store, job.a_count, index{job.b_count}, index{stride},
                positions.buffer(), sizes, staged);
}

}  // namespace kiln::detail
