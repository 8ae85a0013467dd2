// Moves each of fewer than 2^32 elements to one of three sides of an output, whose sizes are known on the device.
#pragma once

#include <kiln/detail/group/sub_group.hpp>
#include <kiln/detail/group/tile.hpp>
#include <kiln/detail/kernels/sort.hpp>
#include <kiln/detail/language/raw.hpp>
#include <kiln/detail/runtime/program.hpp>
#include <kiln/detail/scan/scan.hpp>
#include <kiln/detail/sort/radix_select.hpp>

#include <cstddef>
#include <cstdint>

namespace kiln::detail {

struct three_sides {
    const any_range &input, &output;
    item_count count;
    function_ref<index_expr(symbol element)> side;  // It returns 0, 1 or 2.
    function_ref<index_expr(const index_expr& side)> start;
};

struct three_sides_recipe {
    static constexpr const char* name = "three_sides";

    trace load, side, start, store;

    explicit three_sides_recipe(const three_sides& job)
        : load(trace_load([&](const index_expr& i) { return job.input.load(i); }, job.input.bytes)),
          side(trace_unary([&](symbol element) { return symbol_of(job.side(element)); }, job.input.bytes, 4)),
          start(trace_index([&](const index_expr& which) { return symbol_of(job.start(which)); })),
          store(trace_store([&](const index_expr& i, symbol element) { job.output.store(i, element); },
                            job.input.bytes)) {}

    recipe_key key() const { return {load, side, start, store}; }

    tile_shape describe(source& code, const target& target) const {
        write_function(code, "load", load);
        write_function(code, "side", side);
        write_function(code, "start", start);
        write_function(code, "store", store);
        const std::size_t bytes = load.result_type().bytes;
        const tile_shape wish = scale_tile(target, target.tuning.get<radix_select_tuning>().sides_tile, bytes);
        const tile_shape shape = fit_tile(target, wish, bytes, scan_bytes_each(target, 4, scan_width));
        code.alias("item_t", load.result_type());
        code.alias("value_t", raw_type(4));
        describe_sub_groups(code, sub_groups_for(target, shape.group_size, scan_width));
        target.protect_barriers(code);
        code.include(kernels::sort_three_sides);
        return shape;
    }
};

/// This keeps the order within each side. A scan counts the elements of the last two, in the halves of one number.
inline void move_to_sides_in_order(device_call& call, const three_sides& job) {
    const raw_pair item{8, job.input.bytes};
    const auto load = [&](const index_expr& i) {
        const symbol element = job.input.load(i);
        return item.make(symbol_of(formula<std::uint64_t>("($0 & 1) | ($0 & 2) << 31", job.side(element))), element);
    };
    const auto store = [&](const index_expr& i, symbol both, symbol earlier) {
        const index_expr second = read_index(earlier, 4), third = read_index(earlier.at(4), 4);
        const index_expr side = formula<std::uint64_t>("($0 | $0 >> 31) & 3", index_expr(both));
        const index_expr rank =
            formula<std::uint64_t>("$0 == 1 ? $1 : $0 == 2 ? $2 : $3 - $1 - $2", side, second, third, i);
        job.output.store(job.start(side) + rank, item.second(both));
    };
    const auto start = [] { return symbol_of(first_index()); };
    run_scan(call, {job.count, item.bytes(), load, counter(call, SIZE_MAX).sum(), store, start});
}

/// `zeros` has three counters of 32 bits.
inline void move_to_sides(device_call& call, const three_sides& job, const device_memory& zeros) {
    constexpr std::size_t max_tiled_bytes = 64;
    if (call.device().kind == device_kind::cpu || call.is_reproducible() || job.input.bytes > max_tiled_bytes)
        return move_to_sides_in_order(call, job);
    const three_sides_recipe recipe(job);
    program& built = call.prepare(recipe, job.count, job.count.most);
    call.launch(built, "move_to_sides", divide_up(job.count.most, built.shape.size()), recipe.load, recipe.side,
                recipe.start, recipe.store, job.count, position_of(zeros));
}

}  // namespace kiln::detail
