#pragma once

#include <kiln/detail/group/sub_group.hpp>
#include <kiln/detail/group/tile.hpp>
#include <kiln/detail/kernels/segments.hpp>
#include <kiln/detail/map/map.hpp>
#include <kiln/detail/reduce/reduce.hpp>
#include <kiln/detail/runtime/program.hpp>
#include <kiln/detail/scan/flags.hpp>
#include <kiln/detail/segments/segments.hpp>
#include <kiln/detail/segments/tuning.hpp>
#include <kiln/statements.hpp>

#include <algorithm>
#include <utility>

namespace kiln::detail {

KILN_DETAIL_DEFINE checked_offsets::checked_offsets(checked_call& call, any_range offsets, const item_count& count,
                                                    const item_count& end)
    : offsets_(std::move(offsets)), most_segments_(gaps_between(count.most)), segments_(call.scratch_elements(1, 8)) {
    if (most_segments_ == 0) return;
    const item_count segments = count.after(1);
    const auto is_bad = [&](const index_expr& i) {
        const index_expr first = (*this)[i], last = (*this)[next_index(i)], most = end.value();
        return symbol_of((last < first) | (last > most));
    };
    const auto decide = [&](const index_expr& i, symbol first_bad) {
        const index_expr all = segments.value(), bad(first_bad), most = end.value();
        const expr<bool> are_good = call.expect(
            bad == all, "the offsets of segment {} decrease or lie outside 0 to {}, so nothing was done", bad, most);
        store_bytes(segments_, i, symbol_of(kiln::select(are_good, all, first_index())));
    };
    find_match(call, 0, segments, is_bad, {8, std::nullopt, {}, decide});
}

/// As a kernel's argument, these are the functions `segments` and `offset`.
struct offset_hooks {
    trace segments, offset;

    static offset_hooks of(const checked_offsets& offsets) {
        return {trace([&](trace& record) { record.result = node_of(offsets.segments()); }),
                trace_index([&](const index_expr& segment) { return symbol_of(offsets[segment]); })};
    }

    void for_each_argument(argument_setter& set) const {
        set(segments);
        set(offset);
    }

    KILN_DETAIL_COLD void describe(source& code) const {
        write_function(code, "segments", segments);
        write_function(code, "offset", offset);
    }
};

struct segmented_reduce_recipe {
    static constexpr const char* name = "segmented_reduce";

    offset_hooks offsets;
    trace load, fold, store;

    recipe_key key() const { return {offsets.segments, offsets.offset, load, fold, store}; }

    tile_shape describe(source& code, const target& target) const {
        write_function(code, "load", load);
        write_function(code, "fold", fold);
        offsets.describe(code);
        write_function(code, "store", store);
        code.alias("item_t", load.result_type());
        if (target.device.kind == device_kind::cpu) {
            code.include(kernels::segments_reduce_cpu);
            return {1, 1};
        }
        const std::size_t bytes = load.result_type().bytes;
        tile_shape shape = scale_tile(target, target.tuning.get<segments_tuning>().tile, bytes);
        shape.items_per_thread |= 1;
        shape =
            fit_tile(target, shape, bytes, bytes + 4 + scan_bytes_each(target, bytes + word_bytes(bytes), scan_width));
        code.alias("flag_t", raw_type(word_bytes(bytes)));
        describe_sub_groups(code, sub_groups_for(target, shape.group_size, scan_width));
        target.protect_barriers(code);
        code.include(kernels::segments_reduce_gpu);
        return shape;
    }
};

/// Reads the cuts of kernels/segments/part.cl.
struct segment_cuts {
    device_memory memory;

    index_expr segment(const index_expr& part) const { return at(part + part); }
    index_expr item(const index_expr& part) const { return at(next_index(part + part)); }
    index_expr at(const index_expr& i) const { return read_index(load_bytes(memory, i), memory.element_bytes); }
};

KILN_DETAIL_DEFINE void reduce_segments(device_call& call, const segmented_values& input, start_hook init,
                                        const any_range& output) {
    const checked_offsets& offsets = input.offsets;
    if (offsets.most_segments() == 0) return;
    const std::size_t bytes = input.values.bytes, length = input.count.most + offsets.most_segments();
    const auto store = [&](trace& record) {
        const index_expr segment = index_parameter(record);
        const symbol total = record.parameter(raw_type(bytes));
        const expr<bool> is_empty(record.parameter(raw_type(1)));
        kiln::if_(
            is_empty, [&] { output.store(segment, init()); },
            [&] { output.store(segment, input.combine(init(), total)); });
    };
    const segmented_reduce_recipe recipe{offset_hooks::of(offsets),
                                         trace_load([&](const index_expr& i) { return input.values.load(i); }, bytes),
                                         trace_binary(input.combine, bytes, bytes), trace(store)};
    program& built = call.prepare(recipe, length);
    const chunk_layout parts = cut_independent_chunks(call, built, length);
    const any_range heads = plain_range(call.scratch_elements(parts.count, bytes));
    const any_range tails = plain_range(call.scratch_elements(parts.count, bytes));
    const segment_cuts cuts{call.scratch_elements(2 * (parts.count + 1), built.index_bytes)};
    call.launch(built, "cut_parts", divide_up(parts.count + 1, built.shape.group_size), recipe.offsets,
                index{parts.size}, index{parts.count}, cuts.memory.buffer());
    call.launch(built, "reduce_parts", parts.count, recipe.load, recipe.fold, recipe.offsets.offset, recipe.store,
                cuts.memory.buffer(), heads.plain->buffer(), tails.plain->buffer());

    // A scan adds up the tails of each segment. After its last one comes the head of the next part, which may be empty.
    const auto begins_tail = [&](const index_expr& part) {
        const index_expr start = offsets[cuts.segment(next_index(part))];
        return symbol_of(start >= cuts.item(part));
    };
    const auto close = [&](const index_expr& part, symbol total) {
        const index_expr next = next_index(part), segment = cuts.segment(next), item = cuts.item(next);
        const expr<bool> ends_next = segment < cuts.segment(next_index(next));
        kiln::if_(ends_next & (offsets[segment] < item), [&] {
            const symbol so_far = input.combine(init(), total);
            kiln::if_(
                item < offsets[next_index(segment)],
                [&] { output.store(segment, input.combine(so_far, heads.load(next))); },
                [&] { output.store(segment, so_far); });
        });
    };
    scan_by_flags(call, {1, std::nullopt, begins_tail, {}}, tails, parts.count - 1, input.combine, std::nullopt,
                  {bytes, std::nullopt, {}, close});
}

KILN_DETAIL_DEFINE void scan_segments(device_call& call, const segmented_values& input, std::optional<start_hook> init,
                                      const any_range& output) {
    const checked_offsets& offsets = input.offsets;
    if (offsets.most_segments() == 0 || input.count.most == 0) return;
    const any_range flags = plain_range(call.scratch_elements(input.count.most, 1));
    run_map(
        call, input.count, [](const index_expr& /*i*/) { return symbol_of(literal<bool>(0)); }, flags);
    run_each_index(call, offsets.most_segments(), [&](const index_expr& segment) {
        const index_expr first = offsets[segment], end = offsets[next_index(segment)];
        kiln::if_((first < end) & (segment < offsets.segments()),
                  [&] { flags.store(first, symbol_of(literal<bool>(1))); });
    });
    const auto store = [&](const index_expr& i, symbol prefix) {
        const index_expr first = offsets[first_index()], end = offsets[offsets.segments()];
        kiln::if_((first <= i) & (i < end), [&] { output.store(i, prefix); });
    };
    scan_by_flags(call, flags, input.values, input.count, input.combine, init, {output.bytes, std::nullopt, {}, store});
}

struct expand_recipe {
    static constexpr const char* name = "expand";

    offset_hooks offsets;
    const trace& visit;

    recipe_key key() const { return {offsets.segments, offsets.offset, visit}; }

    tile_shape describe(source& code, const target& target) const {
        offsets.describe(code);
        write_function(code, "visit", visit);
        code.include(kernels::segments_expand);
        return {scale_tile(target, target.tuning.get<segments_tuning>().tile, 4).group_size, 1};
    }
};

KILN_DETAIL_DEFINE void expand_segments(device_call& call, const checked_offsets& offsets, const trace& body) {
    if (offsets.most_segments() == 0) return;
    call.refuse_with(any_driver_fault, "kiln::expand");
    const expand_recipe recipe{offset_hooks::of(offsets), body};
    const std::size_t groups =
        call.device().compute_units * call.tuning().get<segments_tuning>().expand_groups_per_unit;
    call.launch(call.prepare(recipe, 0), "expand", groups, recipe.offsets, body);
}

}  // namespace kiln::detail
