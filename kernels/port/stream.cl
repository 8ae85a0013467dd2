// Writes whole cache lines past a CPU's caches, so that they are not read from memory first.
//
// Prelude: what port/prefetch.cl asks for.
#include "port/prefetch.cl"

// `to` must be aligned to a line. A kernel that has streamed calls finish_streams before it ends, since such stores are
// not ordered with the others.
#if PORT_CPU && defined(__clang__) && defined(__x86_64__)
#define CAN_STREAM 1
#define STREAM_LINE(to, line) __builtin_nontemporal_store(line, (global uint16*)(to))
INLINE void finish_streams(void) { __builtin_ia32_sfence(); }
#else
#define CAN_STREAM 0
#define STREAM_LINE(to, line) (*(global uint16*)(to) = (line))
INLINE void finish_streams(void) {}
#endif

// Copies whole, aligned cache lines. For anything else it returns false, and does nothing.
INLINE bool try_stream(global void* to, global const void* from, size_t bytes) {
    if (!CAN_STREAM || ((size_t)to | (size_t)from | bytes) % CACHE_LINE != 0) return false;
    for (size_t i = 0; i != bytes / CACHE_LINE; ++i)
        STREAM_LINE((global uint16*)to + i, ((global const uint16*)from)[i]);
    return true;
}
