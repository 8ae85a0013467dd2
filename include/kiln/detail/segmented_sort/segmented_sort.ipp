#pragma once

#include <kiln/detail/kernels/segmented_sort.hpp>
#include <kiln/detail/map/map.hpp>
#include <kiln/detail/runtime/pieces.hpp>
#include <kiln/detail/runtime/program.hpp>
#include <kiln/detail/segmented_sort/segmented_sort.hpp>
#include <kiln/detail/segmented_sort/tile.hpp>

#include <algorithm>

namespace kiln::detail {

struct traced_segments {
    std::size_t count;
    trace offsets, refuse;

    explicit traced_segments(const segment_list& segments)
        : count(segments.count),
          offsets(trace_index(segments.offset)),
          refuse([&](trace& record) { segments.refuse(index_parameter(record)); }) {}

    void describe(source& code) const {
        write_function(code, "offsets", offsets);
        write_function(code, "refuse", refuse);
    }
};

struct cpu_segmented_recipe {
    static constexpr const char* name = "sort_segments_cpu";

    const trace& less;
    const traced_segments& segments;
    std::size_t item_bytes;

    recipe_key key() const { return {less, segments.offsets, segments.refuse, item_bytes}; }

    tile_shape describe(source& code, const target& /*target*/) const {
        write_function(code, "less", less);
        segments.describe(code);
        code.alias("item_t", raw_type(item_bytes));
        code.define("FIRST_RUN", 4);
        code.include(kernels::segmented_sort_cpu);
        return {1, 1};
    }
};

/// One thread sorts each segment. Scratch is a copy of the data.
inline void sort_segments_on_cpu(device_call& call, const trace& less, const any_range& items,
                                 const item_count& item_total, const traced_segments& segments) {
    const std::size_t count = item_total.most;
    const plain_copy copy(call, items, item_total);
    const position data = position_of(copy.memory());
    program& built = call.prepare(cpu_segmented_recipe{less, segments, items.bytes},
                                  (std::max)(data.offset + count, segments.count + 1));
    // There are many more shares than cores, since the work of a share follows the lengths of its segments.
    const std::size_t shares = (std::min)(16 * call.device().compute_units,
                                          divide_up(count, call.tuning().get<merge_tuning>().cpu_least_chunk));
    cl_mem spare = call.scratch(count * items.bytes);
    cl_mem faults = call.scratch(shares * sizeof(cl_uint));

    call.launch(built, "check_offsets", shares, segments.offsets, segments.refuse, index{segments.count}, index{count},
                faults);
    call.launch(built, "sort_segments", shares, less, segments.offsets, index{segments.count}, data, spare, faults);
    copy.write_back();
}

struct gpu_segmented_recipe {
    static constexpr const char* name = "sort_segments_gpu";

    const trace& less;
    const traced_segments& segments;
    const trace& load;
    const trace& store;
    std::size_t item_bytes;

    recipe_key key() const { return {less, segments.offsets, segments.refuse, load, store, item_bytes}; }

    tile_shape describe(source& code, const target& target) const {
        write_function(code, "less", less);
        segments.describe(code);
        write_function(code, "load", load);
        write_function(code, "store", store);
        code.alias("item_t", raw_type(item_bytes));
        const tile_shape shape = fit_segment_tile(target, item_bytes);
        code.define("CLASSES", size_classes(shape));
        code.include(kernels::segmented_sort_gpu);
        target.protect_barriers(code);
        return shape;
    }
};

/// This is PLAN_PARAMETERS in kernels/segmented_sort/plan.cl, which also explains the sizes.
struct segment_plan {
    std::size_t segments, count, long_capacity, short_capacity = 0;
    cl_mem header, short_segments, long_tiles;

    segment_plan(device_call& call, const program& built, std::size_t segment_count, std::size_t item_count)
        : segments(segment_count), count(item_count), long_capacity(2 * (count / built.shape.size()) + 1) {
        const std::size_t classes = size_classes(built.shape);
        for (std::size_t size_class = 0; size_class < classes; ++size_class) {
            const std::size_t least_size = size_class == 0 ? 2 : built.shape.items_per_thread << (size_class - 1);
            short_capacity += (std::min)(segments, count / least_size);
        }
        // Longer lists than the header can count are refused, so that the call sorts fewer segments at a time.
        const std::size_t entry_bytes = 2 * built.index_bytes, most_entries = UINT32_MAX;
        if (const std::size_t entries = (std::max)(short_capacity, long_capacity); entries > most_entries)
            throw out_of_memory(entries * entry_bytes, most_entries * entry_bytes);
        short_segments = call.scratch(short_capacity * entry_bytes);
        long_tiles = call.scratch(long_capacity * 5 * built.index_bytes);
        header = call.scratch((classes + 4) * sizeof(cl_uint));
    }

    void for_each_argument(argument_setter& set) const {
        set(header);
        set(short_segments);
        set(long_tiles);
        set(index{segments});
        set(index{count});
    }
};

/// This works straight on any range. Scratch is the lists of segments, and a copy of the data if that exceeds a tile.
inline void sort_segments_on_gpu(device_call& call, const trace& less, const any_range& items,
                                 const item_count& item_total, const traced_segments& segments) {
    const std::size_t count = item_total.most;
    const trace load = trace_load([&](const index_expr& i) { return items.load(i); }, items.bytes);
    const trace store = trace_store([&](const index_expr& i, symbol item) { items.store(i, item); }, items.bytes);
    program& built = call.prepare(gpu_segmented_recipe{less, segments, load, store, items.bytes},
                                  (std::max)(count, segments.count + 1));
    const std::size_t group_size = built.shape.group_size;
    const std::size_t tiles = divide_up(count, built.shape.size());
    if (tiles > 60000) call.refuse_with(limits_loops, "a segmented sort of this size");
    cl_mem spare = call.scratch(tiles == 1 ? 0 : count * items.bytes);
    const segment_plan plan(call, built, segments.count, count);
    const std::size_t groups =
        (std::min)(plan.long_capacity + size_classes(built.shape),
                   call.device().compute_units * call.tuning().get<segmented_sort_tuning>().groups_per_unit);

    call.launch(built, "clear_plan", 1, plan.header);
    call.launch(built, "make_plan", divide_up(segments.count, group_size), plan, segments.offsets, segments.refuse);
    call.launch(built, "sort_batches", groups, plan, less, load, store, spare);
    for (std::size_t run_tiles = 1; run_tiles < tiles; run_tiles *= 2) {
        call.launch(built, "find_cuts", divide_up(2 * plan.long_capacity, group_size), plan, less, load, store, spare,
                    index{run_tiles});
        call.launch(built, "merge_tiles", groups, plan, less, load, store, spare, index{run_tiles});
    }
}

/// Returns false if there is too little memory.
inline bool try_sort_segments(device_call& call, const sort_job& job, const segment_list& segments, binary_hook less) {
    const bool takes_cpu_kernel = call.device().kind == device_kind::cpu || call.device().has_pocl_5_compiler;
    const auto sort = takes_cpu_kernel ? sort_segments_on_cpu : sort_segments_on_gpu;
    return try_at_once(call, [&] {
        sort_as_items(call, job, less, [&](const trace& traced_less, const any_range& items) {
            sort(call, traced_less, items, job.count, traced_segments(segments));
        });
    });
}

/// Halves the list of segments until a part fits, and sorts in pieces a segment that is too much by itself.
class piecewise_segmented_sort {
public:
    piecewise_segmented_sort(device_call& call, const sort_job& job, const segment_list& segments, binary_hook less)
        : call_(call), job_(job), segments_(segments), less_(less) {}

    KILN_DETAIL_COLD void run() {
        fetch_offsets(segments_.count + 1);
        const auto is_bad = [&](std::uint64_t first, std::uint64_t end) {
            return first > end || end > job_.count.most;
        };
        const auto bad = std::adjacent_find(offsets_.begin(), offsets_.end(), is_bad);
        if (bad != offsets_.end())
            return run_once(call_, [&] { segments_.refuse(lift(static_cast<std::uint64_t>(bad - offsets_.begin()))); });
        try {
            sort_part(0, segments_.count);
        } catch (const out_of_memory& lack) {
            if (has_begun_) throw interrupted_call(lack.status());
            throw;
        }
    }

private:
    KILN_DETAIL_COLD void fetch_offsets(std::size_t count) {
        offsets_.resize(count);
        for_each_piece(call_, {count, 1, false}, [&](std::size_t first, std::size_t size) {
            const device_memory copy = call_.scratch_elements(size, sizeof(std::uint64_t));
            run_each_index(call_, size, [&](const index_expr& i) {
                store_bytes(copy, i, segments_.offset(i + std::uint64_t{first}));
            });
            call_.read(copy.buffer(), &offsets_[first], size * sizeof(std::uint64_t));
        });
    }

    // NOLINTNEXTLINE(misc-no-recursion): each level halves the count
    KILN_DETAIL_COLD void sort_part(std::size_t first, std::size_t segments) {
        const std::uint64_t start = offsets_[first];
        const sort_job part = job_.part(start, static_cast<std::size_t>(offsets_[first + segments] - start));
        if (part.count.most < 2) return;
        const auto offset = [&](const index_expr& i) {
            return symbol_of(index_expr(segments_.offset(i + std::uint64_t{first})) - start);
        };
        const bool fits = try_sort_segments(call_, part, {segments, offset, segments_.refuse}, less_);
        if (!fits && segments == 1) {
            const device_call::scratch_scope scope(call_);
            const auto sort_piece = [&](const sort_job& piece) { merge_sort_ranges(call_, piece, less_); };
            sort_in_pieces(call_, part, sort_piece, less_);
        } else if (!fits) {
            sort_part(first, segments / 2);
            sort_part(first + segments / 2, segments - segments / 2);
        }
        has_begun_ = true;
    }

    device_call& call_;
    const sort_job& job_;
    const segment_list& segments_;
    binary_hook less_;
    std::vector<std::uint64_t> offsets_;
    bool has_begun_ = false;
};

KILN_DETAIL_DEFINE void sort_segments(device_call& call, const sort_job& job, const segment_list& segments,
                                      binary_hook less) {
    if (segments.count == 0 || try_sort_segments(call, job, segments, less)) return;
    piecewise_segmented_sort(call, job, segments, less).run();
}

}  // namespace kiln::detail
