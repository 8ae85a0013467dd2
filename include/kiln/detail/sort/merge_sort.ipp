// The sorts that merge: the one for comparators, and the one that makes do with little memory.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/kernels/sort.hpp>
#include <kiln/detail/map/map.hpp>
#include <kiln/detail/merge/tile.hpp>
#include <kiln/detail/runtime/pieces.hpp>
#include <kiln/detail/runtime/program.hpp>
#include <kiln/detail/sort/index_order.hpp>
#include <kiln/detail/sort/job.hpp>

#include <algorithm>
#include <utility>

namespace kiln::detail {

struct merge_sort_recipe {
    static constexpr const char* name = "sort_merge";

    const trace& less;
    std::size_t item_bytes;
    bool is_short = false;

    recipe_key key() const { return {less, item_bytes, is_short}; }

    tile_shape describe(source& code, const target& target) const {
        const auto& tuned = target.tuning.get<merge_tuning>();
        if (is_short && target.device.kind != device_kind::cpu) target.protect_barriers(code);
        return describe_merges(
            code, target, less, item_bytes, is_short ? kernels::sort_merge_cpu_short : kernels::sort_merge_cpu,
            is_short ? kernels::sort_merge_short : kernels::sort_merge_gpu, is_short ? tuned.short_tile : tuned.tile);
    }
};

/// The two sides between which the passes go, chosen so that the last pass ends in the data.
struct merge_sides {
    position sorted, spare;
    cl_uint passes = 0;

    merge_sides(position data, position scratch, std::size_t runs) : sorted(data), spare(scratch) {
        for (; std::size_t{1} << passes < runs; ++passes) flip();
    }

    void flip() { std::swap(sorted, spare); }
};

/// Scratch is a copy of the data and an index for each tile, or nothing for a single tile.
inline void merge_sort_on_gpu(device_call& call, program& built, const merge_sort_recipe& recipe, position data,
                              const item_count& count) {
    const std::size_t tiles = divide_up(count.most, built.shape.size());
    merge_sides sides(data, {call.scratch(tiles == 1 ? 0 : count.most * recipe.item_bytes), 0}, tiles);
    // A work-group that finds its own cuts needs two work-items for each pass.
    const bool finds_own_cuts = recipe.is_short && sides.passes <= power_of_two_within(built.shape.group_size) / 2;
    cl_mem cuts = call.scratch(tiles == 1 || finds_own_cuts ? 0 : (tiles + 2) * built.index_bytes);

    call.launch(built, "sort_tiles", tiles, recipe.less, data, sides.sorted, count, cuts);
    for (cl_uint pass = 0; pass < sides.passes; ++pass, sides.flip()) {
        if (finds_own_cuts) {
            call.launch(built, "cut_and_merge_tiles", tiles, recipe.less, sides.sorted, sides.spare, count, pass);
            continue;
        }
        const index run_tiles{std::size_t{1} << pass};
        call.launch(built, "find_cuts", divide_up(tiles, built.shape.group_size - 1), recipe.less, sides.sorted, count,
                    run_tiles, cuts);
        call.launch(built, "merge_tiles", tiles, recipe.less, sides.sorted, sides.spare, count, run_tiles, cuts);
    }
}

inline void merge_sort_on_cpu(device_call& call, program& built, const merge_sort_recipe& recipe, position data,
                              const item_count& count) {
    if (recipe.is_short)
        return call.launch(built, "sort_short", 1, recipe.less, data, call.scratch(count.most * recipe.item_bytes),
                           count);
    const std::size_t chunk_size = (std::max)(divide_up(count.most, call.device().compute_units),
                                              call.tuning().get<merge_tuning>().cpu_least_chunk);
    const std::size_t chunks = divide_up(count.most, chunk_size);
    merge_sides sides(data, {call.scratch(count.most * recipe.item_bytes), 0}, chunks);

    call.launch(built, "sort_chunks", chunks, recipe.less, data, sides.sorted, sides.spare, count);
    for (std::size_t run_chunks = 1; run_chunks < chunks; run_chunks *= 2, sides.flip()) {
        call.launch(built, "merge_chunks", chunks, recipe.less, sides.sorted, sides.spare, count, index{run_chunks});
    }
}

KILN_DETAIL_DEFINE void sort_as_items(device_call& call, const sort_job& job, binary_hook less,
                                      function_ref<void(const trace&, const any_range&)> sort) {
    if (job.count.most < 2) return;
    const any_range records = side_by_side(job.keys, job.values);
    if (records.bytes <= max_merge_item_bytes) return sort(trace_binary(less, records.bytes, 1), records);
    const index_order order(call, job.count);
    const auto less_by_index = [&](symbol a, symbol b) {
        const symbol first = job.keys.load(order.index_in(a));
        return less(first, job.keys.load(order.index_in(b)));
    };
    const any_range indices = plain_range(order.memory());
    sort(trace_binary(less_by_index, indices.bytes, 1), indices);
    order.apply_to(records);
}

KILN_DETAIL_DEFINE void merge_sort_ranges(device_call& call, const sort_job& job, binary_hook less) {
    sort_as_items(call, job, less, [&](const trace& traced_less, const any_range& items) {
        const plain_copy data(call, items, job.count);
        const bool is_on_cpu = call.device().kind == device_kind::cpu;
        const auto& tuned = call.tuning().get<merge_tuning>();
        const bool is_short =
            is_on_cpu ? job.count.most <= tuned.cpu_short_items : job.count.most * items.bytes <= tuned.short_bytes;
        const merge_sort_recipe recipe{traced_less, items.bytes, is_short};
        program& built = call.prepare(recipe, job.count, data.memory().offset + job.count.most);
        const auto sort = is_on_cpu ? merge_sort_on_cpu : merge_sort_on_gpu;
        sort(call, built, recipe, position_of(data.memory()), job.count);
        data.write_back();
    });
}

struct merge_cut_recipe {
    static constexpr const char* name = "merge_cut";

    const trace& precedes;

    recipe_key key() const { return {precedes}; }

    tile_shape describe(source& code, const target& /*target*/) const {
        write_function(code, "precedes", precedes);
        code.include(kernels::sort_merge_cut);
        return {1, 1};
    }
};

/// Merges sorted pieces in place. Merge path cuts two runs where half of their merge ends, a rotation brings that half
/// together, and each half is merged the same way. A merge of one piece's length is just sorted.
///
/// For p pieces that costs about 1 + log2(p) sorts of the data. The host waits for each cut.
class piecewise_sort {
public:
    KILN_DETAIL_COLD piecewise_sort(device_call& call, const sort_job& job, sort_method sort, binary_hook less)
        : call_(call), job_(job), sort_(sort), cut_(call.scratch(sizeof(cl_ulong))), precedes_([&](trace& record) {
              const index_expr i = index_parameter(record);
              const index_expr j = index_parameter(record);
              const symbol first = job.keys.load(i);
              record.returns(less(first, job.keys.load(j)), raw_type(1));
          }) {}

    KILN_DETAIL_COLD void run() {
        const std::size_t count = job_.count.most;
        piece_ = for_each_piece(call_, {count}, [&](std::size_t first, std::size_t size) { sort_part(first, size); });
        for (std::size_t length = piece_; length < count; length *= 2) {
            for (std::size_t first = 0; first + length < count; first += 2 * length)
                merge(first, length, (std::min)(length, count - first - length));
        }
    }

private:
    KILN_DETAIL_COLD void sort_part(std::size_t first, std::size_t size) const { sort_(job_.part(first, size)); }

    // NOLINTNEXTLINE(misc-no-recursion): each level halves the size
    KILN_DETAIL_COLD void merge(std::size_t first, std::size_t a_size, std::size_t b_size) {
        if (a_size == 0 || b_size == 0) return;
        if (a_size + b_size <= piece_ && try_to_sort(first, a_size + b_size)) return;
        const std::size_t outputs = divide_up(a_size + b_size, 2 * piece_) * piece_;
        const std::size_t from_a = find_cut(first, a_size, b_size, outputs);
        const std::size_t from_b = outputs - from_a;
        for (const any_range* column : {&job_.keys, &job_.values})
            rotate(call_, *column, first + from_a, a_size - from_a, from_b);
        merge(first, from_a, from_b);
        merge(first + outputs, a_size - from_a, b_size - from_b);
    }

    /// If memory has become scarcer, the pieces become smaller than this one.
    KILN_DETAIL_COLD bool try_to_sort(std::size_t first, std::size_t size) {
        if (try_at_once(call_, [&] { sort_part(first, size); })) return true;
        piece_ = size / 2;
        if (piece_ < least_piece) throw interrupted_call();
        return false;
    }

    KILN_DETAIL_COLD std::size_t find_cut(std::size_t first, std::size_t a_size, std::size_t b_size,
                                          std::size_t outputs) {
        call_.launch(call_.prepare(merge_cut_recipe{precedes_}, job_.count.most), "find_cut", 1, precedes_,
                     index{first}, index{a_size}, index{b_size}, index{outputs}, cut_);
        cl_ulong cut = 0;
        call_.read(cut_, &cut, sizeof(cut));
        return static_cast<std::size_t>(cut);
    }

    device_call& call_;
    const sort_job& job_;
    sort_method sort_;
    cl_mem cut_;
    trace precedes_;
    std::size_t piece_ = 0;
};

KILN_DETAIL_COLD KILN_DETAIL_DEFINE void sort_in_pieces(device_call& call, const sort_job& job, sort_method sort,
                                                        binary_hook less) {
    piecewise_sort(call, {job.keys, job.values, await_exact(call, job.count)}, sort, less).run();
}

}  // namespace kiln::detail
