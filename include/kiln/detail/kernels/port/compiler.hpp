// Generated from kernels/port/compiler.cl by cmake/embed_kernels.cmake. Edit that file, not this one.
#pragma once

#include <kiln/detail/codegen/kernel_file.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file port_compiler{"port/compiler.cl", {}, R"opencl(// How to ask each compiler for inlining, unrolling and a fixed work-group size.
//
// Prelude: index_t, GROUP_SIZE, and the device facts PORT_CPU, PORT_NVIDIA and PORT_PLAIN (each 0 or 1), which
// only port/ reads.

// Private arrays stay in registers only if every function that takes them is inlined and every loop is unrolled.
#if PORT_PLAIN
#define INLINE static
#else
#define INLINE static inline __attribute__((always_inline))
#endif
#define UNROLL _Pragma("unroll")

// For loops that hold a barrier. A CPU compiler makes a work-item loop of each stretch between two barriers, so
// unrolling these multiplies its build time and gains nothing.
#if PORT_CPU
#define UNROLL_ACROSS_SYNC
#else
#define UNROLL_ACROSS_SYNC UNROLL
#endif

#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))

INLINE uint local_id(void) { return (uint)get_local_id(0); }
INLINE index_t group_id(void) { return (index_t)get_group_id(0); }
INLINE index_t group_count(void) { return (index_t)get_num_groups(0); }
INLINE index_t global_id(void) { return group_id() * GROUP_SIZE + local_id(); }
INLINE index_t global_size(void) { return group_count() * GROUP_SIZE; }
)opencl"};

}  // namespace kiln::detail::kernels
