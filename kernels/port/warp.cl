// A warp is WARP_SIZE consecutive work-items that exchange values without memory. Where a device offers no such thing,
// each work-item is a warp by itself. The whole warp must reach each of these calls together.
#include "port/compiler.cl"

#if PORT_NVIDIA && GROUP_SIZE % 32 == 0

#define WARP_SIZE 32

INLINE uint warp_swap_word(uint value, uint distance) {
    uint result;
    __asm__ volatile("shfl.sync.bfly.b32 %0, %1, %2, 31, 0xffffffff;" : "=r"(result) : "r"(value), "r"(distance));
    return result;
}

// The value of the work-item whose number differs from this one's in the bits of `distance`.
INLINE ulong warp_swap(ulong value, uint distance) {
    return upsample(warp_swap_word((uint)(value >> 32), distance), warp_swap_word((uint)value, distance));
}

INLINE bool warp_any(bool condition) {
    uint result;
    __asm__ volatile(
        "{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.any.pred p, p, 0xffffffff; selp.u32 %0, 1, 0, p; }"
        : "=r"(result)
        : "r"((uint)condition));
    return result != 0;
}

#else

#define WARP_SIZE 1

INLINE ulong warp_swap(ulong value, uint distance) { return (void)distance, value; }
INLINE bool warp_any(bool condition) { return condition; }

#endif
