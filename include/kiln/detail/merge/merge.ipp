#pragma once

#include <kiln/detail/group/tile.hpp>
#include <kiln/detail/kernels/merge.hpp>
#include <kiln/detail/map/map.hpp>
#include <kiln/detail/merge/merge.hpp>
#include <kiln/detail/merge/tile.hpp>
#include <kiln/detail/search/search.hpp>

#include <algorithm>
#include <cstdint>

namespace kiln::detail {

struct merge_recipe {
    static constexpr const char* name = "merge";

    trace less;
    std::size_t item_bytes;

    recipe_key key() const { return {less, item_bytes}; }

    tile_shape describe(source& code, const target& target) const {
        return describe_merges(code, target, less, item_bytes, kernels::merge_cpu, kernels::merge_gpu,
                               target.tuning.get<merge_tuning>().tile);
    }
};

inline void merge_by_path(device_call& call, const merge_job& job) {
    const any_range& result = job.a.output;
    const std::uint64_t b_size = job.b.count.most;
    const item_count count = job.a.count.map([b_size](const auto& a_size) { return a_size + b_size; });
    const device_memory output = result.plain ? *result.plain : call.scratch_elements(count.most, result.bytes);
    const plain_copy a(call, job.a.elements, job.a.count);
    const plain_copy b(call, job.b.elements, job.b.count);
    const merge_recipe recipe{trace_binary(job.less, result.bytes, 1), result.bytes};
    program& built = call.prepare(recipe, job.a.count,
                                  (std::max)({a.memory().offset, b.memory().offset, output.offset}) + count.most);
    const auto launch = [&](const char* kernel, std::size_t groups, const auto&... rest) {
        call.launch(built, kernel, groups, recipe.less, position_of(a.memory()), job.a.count, position_of(b.memory()),
                    index{job.b.count.most}, rest...);
    };
    if (call.device().kind == device_kind::cpu) {
        launch("merge_chunks", cut_independent_chunks(call, built, count).count, position_of(output));
    } else {
        const std::size_t tiles = divide_up(count.most, built.shape.size());
        cl_mem cuts = call.scratch((tiles + 1) * built.index_bytes);
        launch("find_cuts", divide_up(tiles + 1, built.shape.group_size), index{tiles}, cuts);
        launch("merge_tiles", tiles, position_of(output), cuts);
    }
    if (!result.plain) copy_range(call, plain_range(output), result, count);
}

KILN_DETAIL_DEFINE void merge_by_search(device_call& call, const merge_job& job) {
    const auto send = [&](const merge_input& own, const merge_input& other, bound wanted) {
        run_search(call, {other.elements, other.count, own.elements, own.count, wanted, job.less},
                   [&](const index_expr& i, symbol others) {
                       const symbol element = own.elements.load(i);
                       own.output.store(i + index_expr(others), element);
                   });
    };
    if (job.a.count.most == 0) return copy_range(call, job.b.elements, job.b.output, job.b.count);
    if (job.b.count.most == 0) return copy_range(call, job.a.elements, job.a.output, job.a.count);
    send(job.a, job.b, bound::lower);
    send(job.b, job.a, bound::upper);
}

KILN_DETAIL_DEFINE void run_merge(device_call& call, const merge_job& job) {
    if (job.a.count.most == 0 || job.b.count.most == 0 || job.a.elements.bytes > max_merge_item_bytes)
        return merge_by_search(call, job);
    try {
        const device_call::scratch_scope scope(call);
        merge_by_path(call, job);
    } catch (const out_of_memory&) {
        merge_by_search(call, job);
    }
}

}  // namespace kiln::detail
