// Brings memory into a cache before it is used. OpenCL's own prefetch does not serve, because pocl ignores it and it
// cannot name a level of cache.
//
// Prelude: what port/compiler.cl asks for.
#include "port/compiler.cl"

#define CACHE_LINE 64

// Prefetches one cache line on a CPU. The address may lie outside the buffer.
INLINE void prefetch_for_write(global const void* address, size_t bytes_ahead) {
#if PORT_CPU && defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
    __builtin_prefetch((const void*)((size_t)address + bytes_ahead), 1);
#else
    (void)address, (void)bytes_ahead;
#endif
}

// Does the same without taking room in the first-level cache, for memory that is not needed at once.
INLINE void prefetch_for_later(global const void* address, size_t bytes_ahead) {
#if PORT_CPU && defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
    __builtin_prefetch((const void*)((size_t)address + bytes_ahead), 0, 2);
#else
    (void)address, (void)bytes_ahead;
#endif
}

// Prefetches PREFETCH_BYTES into a GPU's last-level cache, for another work-group to read. The name has a prefix
// because the code that include/kiln/detail/language generates calls it.
#define PREFETCH_BYTES 128
static inline void kiln_prefetch_line(global const void* address) {
#if PORT_NVIDIA
    __asm__ volatile("prefetch.global.L2 [%0];" : : "l"(address));
#else
    (void)address;
#endif
}

// This work-item is number `own` of `all` that share the job.
INLINE void prefetch_bytes(global const void* address, uint bytes, uint own, uint all) {
    NO_UNROLL
    for (uint done = own * PREFETCH_BYTES; done < bytes; done += all * PREFETCH_BYTES) {
        kiln_prefetch_line((global const uchar*)address + done);
    }
}
