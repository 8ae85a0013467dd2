// A warp is WARP_SIZE consecutive work-items that exchange values by shuffles and ballots, without memory. On any
// device but NVIDIA's GPUs, each work-item is a warp by itself. The whole warp must reach each of these calls together.
//
// Prelude: what port/compiler.cl asks for.
#include "port/compiler.cl"

#if PORT_NVIDIA && GROUP_SIZE % 32 == 0

#define WARP_SIZE 32

// Orders the warp's accesses to memory.
INLINE void warp_sync(void) { __asm__ volatile("bar.warp.sync 0xffffffff;" ::: "memory"); }

// Returns the value of another lane, whose number is taken modulo WARP_SIZE.
INLINE uint warp_read(uint value, uint lane) {
    uint result;
    __asm__ volatile("shfl.sync.idx.b32 %0, %1, %2, 31, 0xffffffff;" : "=r"(result) : "r"(value), "r"(lane));
    return result;
}

INLINE uint warp_shuffle_xor_word(uint value, uint distance) {
    uint result;
    __asm__ volatile("shfl.sync.bfly.b32 %0, %1, %2, 31, 0xffffffff;" : "=r"(result) : "r"(value), "r"(distance));
    return result;
}

// Returns the value of the lane whose number differs from this one's in the bits of `distance`.
INLINE ulong warp_shuffle_xor(ulong value, uint distance) {
    return upsample(warp_shuffle_xor_word((uint)(value >> 32), distance), warp_shuffle_xor_word((uint)value, distance));
}

// Returns a mask with a bit for each lane whose condition holds.
INLINE uint warp_ballot(bool condition) {
    uint lanes;
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, 0xffffffff; }"
                     : "=r"(lanes)
                     : "r"((uint)condition));
    return lanes;
}

#else

#define WARP_SIZE 1

INLINE void warp_sync(void) {}
INLINE uint warp_read(uint value, uint lane) { return (void)lane, value; }
INLINE ulong warp_shuffle_xor(ulong value, uint distance) { return (void)distance, value; }
INLINE uint warp_ballot(bool condition) { return condition; }

#endif

#define WARPS (GROUP_SIZE / WARP_SIZE)

INLINE uint warp_id(void) { return local_id() / WARP_SIZE; }
INLINE uint warp_lane(void) { return local_id() % WARP_SIZE; }
INLINE bool warp_any(bool condition) { return warp_ballot(condition) != 0; }
