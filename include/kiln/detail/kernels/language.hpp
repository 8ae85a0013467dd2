// Generated from kernels/language by cmake/embed_kernels.cmake. Edit those files, not this one.
#pragma once

#include <kiln/detail/language/kernel_file.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file language_captures{"language/captures.cl", {}, R"opencl(// The way in which a kernel takes a traced function. For a function called NAME, the generator writes kiln_NAME, whose
// first argument holds the buffers and values that the function captured. The kernel lists PARAMETERS(NAME) among its
// parameters, and BIND(NAME) gathers them into a variable NAME of type CAPTURES(NAME):
//
//     KERNEL void example(PARAMETERS(less)) {
//         BIND(less);
//         ... kiln_less(less, a, b) ...
//
// A range is passed as such a function too. It takes an index to read an element, or an index and a value to write one.
//
// Prelude: the traced functions, which include/kiln/detail/language writes.
#define CAPTURES(name) kiln_##name##_captures
#define PARAMETERS(name) kiln_##name##_parameters
#define INITIALIZER(name) kiln_##name##_initializer
#define BIND(name) const kiln_##name##_captures name = kiln_##name##_initializer
)opencl"};

}  // namespace kiln::detail::kernels
