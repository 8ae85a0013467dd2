// Loads and stores of 16 bytes, which is the widest access of most devices. On a GPU, the address must lie a multiple
// of 16 bytes from the start of its buffer.
//
// Prelude: what port/compiler.cl asks for.
#include "port/compiler.cl"

#if PORT_CPU
// A CPU device works on a user's host pointer in place, so the buffer itself may start anywhere. In exchange, a wide
// access is legal at any address.
#define WIDE_ACCESS_IS_UNALIGNED 1
typedef struct __attribute__((packed, may_alias)) {
    uint4 bits;
} wide_slot;
#else
#define WIDE_ACCESS_IS_UNALIGNED 0
typedef struct __attribute__((may_alias)) {
    uint4 bits;
} wide_slot;
#endif

INLINE uint4 load_wide(global const void* address) { return ((global const wide_slot*)address)->bits; }
INLINE void store_wide(global void* address, uint4 bits) { ((global wide_slot*)address)->bits = bits; }
