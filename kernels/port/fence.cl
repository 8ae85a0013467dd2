// Orders a work-item's accesses to global memory as the whole device sees them. OpenCL 1.2 has no such fence: on
// NVIDIA's and AMD's GPUs, mem_fence reaches only the work-group. Results depend on this, so it goes by the compiler,
// also under the portable profile.
#include "port/compiler.cl"

#if PORT_NVIDIA || defined(__NV_CL_C_VERSION)
INLINE void kiln_fence(void) { __asm__ volatile("membar.gl;" ::: "memory"); }
#elif defined(__AMDGCN__) && defined(__clang__) && __clang_major__ >= 11
// LLVM calls the whole device an agent.
INLINE void kiln_fence(void) { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent"); }
#elif PORT_CPU && !PORT_PLAIN && defined(__clang__)
// A CPU's driver may drop mem_fence, since a work-group's items share one thread.
INLINE void kiln_fence(void) { __sync_synchronize(); }
#else
INLINE void kiln_fence(void) { mem_fence(CLK_GLOBAL_MEM_FENCE); }
#endif
