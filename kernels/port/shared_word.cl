// Words of global memory that several work-groups use during one launch. Each access is a relaxed atomic one: it is
// never torn, and it eventually sees the writes of other work-groups. It orders no other memory, so a word must carry
// its own flag, or a kiln_fence must stand between it and the memory that it guards.
//
// Prelude: SHARED_WORD_BYTES, which is 4 or 8; optionally PAUSE_NANOSECONDS, the length of shared_pause.
#include "port/fence.cl"

// Sleeps, to give other work-groups time to write. Only NVIDIA's GPUs can sleep, from sm_70 on.
#if PORT_NVIDIA && defined(PAUSE_NANOSECONDS)
INLINE void shared_pause(void) { __asm__ volatile("nanosleep.u32 %0;" : : "r"(PAUSE_NANOSECONDS)); }
#else
INLINE void shared_pause(void) {}
#endif

#if SHARED_WORD_BYTES == 8
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
typedef ulong shared_word;
#define SHARED_ATOMIC(operation) atom_##operation
#else
typedef uint shared_word;
#define SHARED_ATOMIC(operation) atomic_##operation
#endif

#if PORT_NVIDIA
// PTX defines a volatile access as a relaxed one, which is all that is asked here, at a fraction of an atomic's cost.
INLINE shared_word shared_load(global shared_word* word) { return *(global volatile shared_word*)word; }
INLINE void shared_store(global shared_word* word, shared_word value) { *(global volatile shared_word*)word = value; }
#else
INLINE shared_word shared_load(global shared_word* word) { return SHARED_ATOMIC(add)(word, 0); }
INLINE void shared_store(global shared_word* word, shared_word value) { SHARED_ATOMIC(xchg)(word, value); }
#endif
