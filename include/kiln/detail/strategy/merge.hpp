// Stable merge of two sorted ranges, by merge path. Scratch: a copy of each range that is not a plain buffer, and on a
// GPU an index for each tile. Large elements, or too little memory, take a binary search for each element instead.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/language/function_writer.hpp>
#include <kiln/detail/kernels/merge.hpp>
#include <kiln/detail/kernels/merge.hpp>
#include <kiln/detail/range/any_range.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/strategy/map.hpp>
#include <kiln/detail/strategy/merge_tile.hpp>
#include <kiln/detail/strategy/search.hpp>
#include <kiln/detail/strategy/staging.hpp>
#include <kiln/detail/strategy/stripes.hpp>

#include <algorithm>
#include <cstddef>

namespace kiln::detail {

struct merge_job {
    const any_range& a;
    std::size_t a_size;
    const any_range& b;
    std::size_t b_size;
    const any_range& output;
    binary_hook less;
};

struct merge_recipe {
    static constexpr const char* name = "merge";

    trace less;
    std::size_t item_bytes;

    graph_list graphs() const { return {&less}; }

    tile_shape describe(source& code, const target& goal) const {
        return describe_merges(code, goal, less, item_bytes, kernels::merge_cpu, kernels::merge_gpu);
    }
};

inline void merge_by_path(call& run, const merge_job& job) {
    const std::size_t count = job.a_size + job.b_size;
    const device_memory output = job.output.plain ? *job.output.plain : borrow_elements(run, count, job.output.bytes);
    const staged_range a(run, job.a, job.a_size);
    const staged_range b(run, job.b, job.b_size);
    const merge_recipe recipe{trace_binary(job.less, job.a.bytes, 1), job.a.bytes};
    program& built = run.prepare(recipe, std::max({a.memory().offset, b.memory().offset, output.offset}) + count);
    const auto launch = [&](const char* kernel, std::size_t groups, const auto&... rest) {
        run.launch(built, kernel, groups, recipe.less, position_of(a.memory()), index{job.a_size},
                   position_of(b.memory()), index{job.b_size}, rest...);
    };
    if (run.device().kind == device_kind::cpu) {
        const stripe_layout chunks = cut_independent_stripes(run, built, count);
        launch("merge_chunks", chunks.count, position_of(output), index{chunks.size});
    } else {
        const std::size_t tiles = divide_up(count, built.shape.size());
        cl_mem cuts = run.scratch((tiles + 1) * built.index_bytes);
        launch("find_cuts", divide_up(tiles + 1, built.shape.group_size), index{tiles}, cuts);
        launch("merge_tiles", tiles, position_of(output), cuts);
    }
    if (!job.output.plain) copy_range(run, plain_range(output), job.output, count);
}

/// An element's place is its index and its bound in the other range.
inline void merge_by_search(call& run, const merge_job& job) {
    const auto place_each = [&](const search_job& search) {
        run_search(run, search, [&](const index_expr& i, symbol others) {
            const symbol element = search.items.load(i);
            job.output.store(i + index_expr(others), element);
        });
    };
    place_each({job.b, job.b_size, job.a, job.a_size, bound::lower, job.less});
    place_each({job.a, job.a_size, job.b, job.b_size, bound::upper, job.less});
}

inline void run_merge(call& run, const merge_job& job) {
    if (job.a_size == 0) return copy_range(run, job.b, job.output, job.b_size);
    if (job.b_size == 0) return copy_range(run, job.a, job.output, job.a_size);
    if (job.a.bytes > max_merge_item_bytes) return merge_by_search(run, job);
    try {
        const call::scratch_scope scope(run);
        merge_by_path(run, job);
    } catch (const out_of_memory&) {
        merge_by_search(run, job);
    }
}

}  // namespace kiln::detail
