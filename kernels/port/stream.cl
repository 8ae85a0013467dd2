// Writes whole cache lines past a CPU's caches, so that they are not read from memory first.
//
// Prelude: what port/prefetch.cl asks for.
#include "port/prefetch.cl"

#if PORT_CPU && defined(__clang__) && defined(__x86_64__)

// Copies whole, aligned cache lines. For anything else it returns false, and does nothing.
INLINE bool try_stream(global void* to, global const void* from, size_t bytes) {
    if (((size_t)to | (size_t)from | bytes) % CACHE_LINE != 0) return false;
    for (size_t i = 0; i != bytes / CACHE_LINE; ++i)
        __builtin_nontemporal_store(((global const uint16*)from)[i], (global uint16*)to + i);
    return true;
}

// A kernel that has streamed calls this before it ends, since such stores are not ordered with the others.
INLINE void finish_streams(void) { __builtin_ia32_sfence(); }

#else

INLINE bool try_stream(global void* to, global const void* from, size_t bytes) {
    (void)to, (void)from, (void)bytes;
    return false;
}

INLINE void finish_streams(void) {}

#endif
