// Generated from kernels/merge/two_on_cpu.cl by cmake/embed_kernels.cmake. Edit that file, not this one.
#pragma once

#include <kiln/detail/codegen/kernel_file.hpp>
#include <kiln/detail/kernels/merge/chunk.hpp>
#include <kiln/detail/kernels/merge/two_ranges.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file merge_two_on_cpu{"merge/two_on_cpu.cl", {&merge_chunk, &merge_two_ranges}, R"opencl(// Merges two ranges on a CPU. Each work-item makes one chunk of the output.
//
// Prelude: what merge/chunk.cl asks for.
// includes merge/chunk.cl
// includes merge/two_ranges.cl

KERNEL void merge_chunks(PARAMETERS(less), RANGE_PARAMETERS, global item_t* output, index_t output_offset,
                         index_t chunk_size) {
    BIND(less);
    BIND_RANGES;
    const index_t first = group_id() * chunk_size, size = min(chunk_size, a_size + b_size - first);
    const two_ranges own =
        between_cuts(ranges, first, size, cut_ranges(less, ranges, first), cut_ranges(less, ranges, first + size));
    merge_runs(less, output + output_offset + first, own.a, own.a_size, own.b, own.b_size);
}
)opencl"};

}  // namespace kiln::detail::kernels
