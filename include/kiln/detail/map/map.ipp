#pragma once

#include <kiln/detail/group/tile.hpp>
#include <kiln/detail/kernels/map.hpp>
#include <kiln/detail/map/map.hpp>
#include <kiln/detail/map/tuning.hpp>
#include <kiln/detail/runtime/staging.hpp>

namespace kiln::detail {

struct map_recipe {
    static constexpr const char* name = "map";

    trace load, store;

    recipe_key key() const { return {load, store}; }

    tile_shape describe(source& code, const target& target) const {
        write_function(code, "load", load);
        write_function(code, "store", store);
        code.alias("item_t", load.result_type());
        code.include(kernels::map_map);
        return scale_tile(target, target.tuning.get<map_tuning>().tile, load.result_type().bytes);
    }
};

KILN_DETAIL_DEFINE void run_map(device_call& call, const item_count& count, std::size_t item_bytes, load_hook load,
                                store_hook store) {
    if (count.most == 0) return;
    const map_recipe recipe{trace_load(load, item_bytes), trace_store(store, item_bytes)};
    program& built = call.prepare(recipe, count, count.most);
    const chunk_layout chunks = cut_independent_chunks(call, built, count);
    call.launch(built, "map", chunks.count, recipe.load, recipe.store, chunks);
}

KILN_DETAIL_DEFINE void run_map(device_call& call, const item_count& count, load_hook load, const any_range& output) {
    run_map(call, count, output.bytes, load, [&](const index_expr& i, symbol item) { output.store(i, item); });
}

/// This serves any recipe that has written the function `visit`. Under a limit a work-item loops over several indices,
/// which a CPU does best if they are neighbours.
inline tile_shape describe_each_index(source& code, const target& target) {
    code.include(kernels::map_for_each_index);
    if (code.is_limited && target.device.kind == device_kind::cpu) return {1, 1};
    return {target.group_size(target.tuning.get<map_tuning>().each_index_group_size), 1};
}

/// Launches such a recipe's program, in which `visit` takes these captures.
template <class Captures>
void launch_each_index(device_call& call, const any_recipe& recipe, const Captures& visit, const item_count& count) {
    program& built = call.prepare(recipe, count, count.most);
    if (!count.is_limited())
        return call.launch(built, "for_each_index", {divide_up(count.most, built.shape.group_size), true}, visit,
                           count);
    const chunk_layout chunks = cut_independent_chunks(call, built, count);
    call.launch(built, "for_each_index", chunks.count, visit, chunks);
}

struct each_index_recipe {
    static constexpr const char* name = "for_each_index";

    trace visit;

    recipe_key key() const { return {visit}; }

    tile_shape describe(source& code, const target& target) const {
        write_function(code, "visit", visit);
        return describe_each_index(code, target);
    }
};

KILN_DETAIL_DEFINE void run_each_index(device_call& call, const item_count& count,
                                       function_ref<void(const index_expr&)> body) {
    if (count.most == 0) return;
    const each_index_recipe recipe{trace([&](trace& record) { body(index_parameter(record)); })};
    launch_each_index(call, recipe, recipe.visit, count);
}

KILN_DETAIL_DEFINE void copy_range(device_call& call, const any_range& from, const any_range& to,
                                   const item_count& count) {
    if (count.most == 0) return;
    // The driver refuses a copy of a range to itself.
    if (from.plain && to.plain && !count.is_limited() && !share_allocation(*from.plain, *to.plain))
        return call.copy(*from.plain, *to.plain, count.most);
    const auto load = [&](const index_expr& i) { return from.load(i); };
    run_map(call, count, load, to);
}

KILN_DETAIL_DEFINE void copy_to_composed(device_call& call, const void* from, const any_range& to, std::size_t count) {
    const host_span all{from, count, to.bytes, host_access::read};
    run_staged(
        call, {count}, [&](std::size_t first, std::size_t size) { return host_spans{all.part(first, size)}; },
        [&](std::size_t first, std::size_t size, const staged_spans& staged) {
            copy_range(call, plain_range(staged[0]), tail_of(to, first), size);
        });
}

KILN_DETAIL_DEFINE void copy_from_composed(device_call& call, const any_range& from, void* to, std::size_t count) {
    const host_span all{to, count, from.bytes, host_access::write};
    run_staged(
        call, {count}, [&](std::size_t first, std::size_t size) { return host_spans{all.part(first, size)}; },
        [&](std::size_t first, std::size_t size, const staged_spans& staged) {
            copy_range(call, tail_of(from, first), plain_range(staged[0]), size);
        });
}

KILN_DETAIL_COLD KILN_DETAIL_DEFINE void rotate(device_call& call, const any_range& range, std::size_t first,
                                                std::size_t left, std::size_t right) {
    if (range.bytes == 0 || left == 0 || right == 0) return;
    const auto reverse = [&](std::uint64_t start, std::size_t size) {
        run_each_index(call, size / 2,
                       [&](const index_expr& i) { swap_elements(range, start + i, range, start + size - 1 - i); });
    };
    reverse(first, left);
    reverse(first + left, right);
    reverse(first, left + right);
}

KILN_DETAIL_DEFINE plain_copy::plain_copy(device_call& call, const any_range& range, const item_count& count)
    : call_(call),
      range_(range),
      copied_(range.plain || range.bytes == 0 ? item_count(0) : count),
      memory_(range.plain ? *range.plain : call.scratch_elements(count.most, range.bytes)) {
    run_each_index(call_, copied_, [&](const index_expr& i) { store_bytes(memory_, i, range_.load(i)); });
}

KILN_DETAIL_DEFINE void plain_copy::write_back() const {
    run_each_index(call_, copied_, [&](const index_expr& i) { range_.store(i, load_bytes(memory_, i)); });
}

}  // namespace kiln::detail
