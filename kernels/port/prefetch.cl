// Asks for memory ahead of its use. pocl ignores OpenCL's own prefetch, and it cannot name a level of cache.
#include "port/compiler.cl"

#define CACHE_LINE 64

// One cache line. The address may lie outside the buffer.
INLINE void prefetch_for_write(global const void* address, size_t bytes_ahead) {
#if PORT_CPU && defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
    __builtin_prefetch((const void*)((size_t)address + bytes_ahead), 1);
#else
    (void)address, (void)bytes_ahead;
#endif
}

// By a whole work-group, for another to read.
INLINE void prefetch_with_group(global const void* address, uint bytes) {
#if PORT_NVIDIA
    NO_UNROLL
    for (uint done = local_id() * 128; done < bytes; done += GROUP_SIZE * 128) {
        __asm__ volatile("prefetch.global.L2 [%0];" : : "l"((global const uchar*)address + done));
    }
#else
    (void)address, (void)bytes;
#endif
}
