// Generated from kernels/merge/cut.cl by cmake/embed_kernels.cmake. Edit that file, not this one.
#pragma once

#include <kiln/detail/codegen/kernel_file.hpp>
#include <kiln/detail/kernels/function/captures.hpp>
#include <kiln/detail/kernels/port/compiler.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file merge_cut{"merge/cut.cl", {&function_captures, &port_compiler}, R"opencl(// One merge path search (see merge/path.cl) in a range of any kind, by one work-item: how many of the first `outputs`
// elements of a stable merge come from the run at `first`. The second run follows it.
//
// Prelude: the function `precedes`, which compares the elements at two indices.
// includes function/captures.cl
// includes port/compiler.cl

KERNEL void find_cut(PARAMETERS(precedes), index_t first, index_t a_size, index_t b_size, index_t outputs,
                     global ulong* cut) {
    BIND(precedes);
    index_t low = outputs - min(outputs, b_size), high = min(outputs, a_size);
    while (low < high) {
        const index_t middle = low + (high - low) / 2;
        if (kiln_precedes(precedes, first + a_size + (outputs - 1 - middle), first + middle)) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    *cut = low;
}
)opencl"};

}  // namespace kiln::detail::kernels
