// Index-sized words of global memory that several work-groups use during one launch. Each access is a relaxed atomic
// one: it is never torn, and it eventually sees the writes of other work-groups. It orders no other memory, so a word
// must carry its own flag, or a shared_fence must stand between it and the memory that it guards.
//
// Prelude: INDEX_BYTES; optionally PAUSE_NANOSECONDS, the length of shared_pause.
#include "port/compiler.cl"

#if INDEX_BYTES == 8
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define INDEX_ATOMIC(operation) atom_##operation
#else
#define INDEX_ATOMIC(operation) atomic_##operation
#endif

INLINE index_t shared_add(global index_t* word, index_t amount) { return INDEX_ATOMIC(add)(word, amount); }

// Sleeps, to give other work-groups time to write. Only NVIDIA's GPUs can sleep, from sm_70 on.
#if PORT_NVIDIA && defined(PAUSE_NANOSECONDS)
INLINE void shared_pause(void) { __asm__ volatile("nanosleep.u32 %0;" : : "r"(PAUSE_NANOSECONDS)); }
#else
INLINE void shared_pause(void) {}
#endif

#if PORT_NVIDIA
// PTX defines a volatile access as a relaxed one, which is all that is asked here, at a fraction of an atomic's cost.
INLINE index_t shared_load(global index_t* word) { return *(global volatile index_t*)word; }
INLINE void shared_store(global index_t* word, index_t value) { *(global volatile index_t*)word = value; }
INLINE void shared_fence(void) { __asm__ volatile("membar.gl;" ::: "memory"); }
#else
INLINE index_t shared_load(global index_t* word) { return shared_add(word, 0); }
INLINE void shared_store(global index_t* word, index_t value) { INDEX_ATOMIC(xchg)(word, value); }
INLINE void shared_fence(void) { mem_fence(CLK_GLOBAL_MEM_FENCE); }
#endif
