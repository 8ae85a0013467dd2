// Segmented sort for CPU devices: a thread for each segment. Scratch: a copy of the data.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/language/function_writer.hpp>
#include <kiln/detail/kernels/segmented_sort.hpp>
#include <kiln/detail/range/any_range.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/strategy/staging.hpp>

#include <algorithm>
#include <cstddef>

namespace kiln::detail {

struct cpu_segmented_recipe {
    static constexpr const char* name = "sort_segments_cpu";

    const trace& less;
    const trace& offsets;
    std::size_t item_bytes;

    graph_list graphs() const { return {&less, &offsets}; }

    tile_shape describe(source& code, const target& /*goal*/) const {
        function_writer(code, less).write("less");
        function_writer(code, offsets).write("offsets");
        code.alias("item_t", raw_type(item_bytes));
        code.define("FIRST_RUN", 4);
        code.include(kernels::segmented_sort_cpu);
        return {1, 1};
    }
};

inline void sort_segments_on_cpu(call& run, const trace& less, const any_range& items, std::size_t count,
                                 const trace& offsets, std::size_t segments) {
    const staged_range staged(run, items, count);
    const position data = position_of(staged.memory());
    program& built =
        run.prepare(cpu_segmented_recipe{less, offsets, items.bytes}, std::max(data.offset + count, segments + 1));
    // Many more shares than cores, since the shares' work follows the lengths.
    const std::size_t shares =
        std::min(16 * run.device().compute_units, divide_up(count, run.tuned().cpu_merge_least_chunk));
    cl_mem spare = run.scratch(count * items.bytes);
    cl_mem faults = run.scratch(shares * sizeof(cl_uint));

    run.launch(built, "check_offsets", shares, offsets, index{segments}, index{count}, faults);
    run.launch(built, "sort_segments", shares, less, offsets, index{segments}, data, spare, index{count}, faults);
    staged.write_back();
}

}  // namespace kiln::detail
