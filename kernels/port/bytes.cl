// Extracts a byte of a word, where the byte's number is known only at run time. NVIDIA's GPUs have one instruction for
// that, and other devices shift and mask.
//
// Prelude: what port/compiler.cl asks for.
#include "port/compiler.cl"

#if PORT_NVIDIA

// Each hex digit of the selector picks one of the eight bytes of `high` and `low`.
INLINE uint permute_bytes(uint low, uint high, uint selector) {
    uint result;
    __asm__("prmt.b32 %0, %1, %2, %3;" : "=r"(result) : "r"(low), "r"(high), "r"(selector));
    return result;
}

INLINE uint byte_of_int(uint word, uint number) { return permute_bytes(word, 0, 0x4440 + number); }
INLINE uint byte_of_long(ulong word, uint number) {
    return permute_bytes((uint)word, (uint)(word >> 32), number) & 255;
}

#else

INLINE uint byte_of_int(uint word, uint number) { return word >> 8 * number & 255; }
INLINE uint byte_of_long(ulong word, uint number) { return (uint)(word >> 8 * number) & 255; }

#endif
