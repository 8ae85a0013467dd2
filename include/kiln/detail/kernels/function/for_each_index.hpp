// Generated from kernels/function/for_each_index.cl by cmake/embed_kernels.cmake. Edit that file, not this one.
#pragma once

#include <kiln/detail/codegen/kernel_file.hpp>
#include <kiln/detail/kernels/function/captures.hpp>
#include <kiln/detail/kernels/port/compiler.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file function_for_each_index{"function/for_each_index.cl", {&function_captures, &port_compiler}, R"opencl(// Calls a function once for each index.
//
// Prelude: the function `visit`, of an index.
// includes function/captures.cl
// includes port/compiler.cl

KERNEL void for_each_index(PARAMETERS(visit), index_t count) {
    BIND(visit);
    if (global_id() < count) kiln_visit(visit, global_id());
}
)opencl"};

}  // namespace kiln::detail::kernels
