// The port of port/sub_group.cl to NVIDIA's warps, in inline PTX. Each instruction names all 32 lanes as its members,
// and so waits for them (PTX ISA: shfl.sync, vote.sync and bar.warp.sync).
//
// Prelude: what port/lanes.cl asks for.
#include "port/lanes.cl"

#if SUB_GROUP_API == PTX_WARPS

INLINE void sub_group_sync(void) { __asm__ volatile("bar.warp.sync 0xffffffff;" ::: "memory"); }

// The instruction uses only the low five bits of the lane.
INLINE uint native_read(uint value, uint lane) {
    uint result;
    __asm__ volatile("shfl.sync.idx.b32 %0, %1, %2, 31, 0xffffffff;" : "=r"(result) : "r"(value), "r"(lane));
    return result;
}

INLINE lane_mask native_vote(bool condition) {
    uint lanes;
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, 0xffffffff; }"
                     : "=r"(lanes)
                     : "r"((uint)condition));
    return lanes;
}

// The eight votes form one block of assembly. The compiler would use a select where a predicated `not` is enough, and
// it is slow to build many small blocks.
#define HAS_NATIVE_MATCH
#define MATCH_BIT(word, bit)         \
    "and.b32 alike, " word ", " #bit \
    "; setp.ne.u32 set, alike, 0;"   \
    "vote.sync.ballot.b32 alike, set, 0xffffffff; @!set not.b32 alike, alike; and.b32 lanes, lanes, alike;"

// The high bits are taken from a copy. The assembler would otherwise test all bits in one instruction, which fills
// every predicate register, and CUDA 13's then fails to allocate those in some kernels.
INLINE lane_mask native_match(uint byte) {
    uint lanes;
    // clang-format off
    __asm__ volatile("{ .reg .pred set; .reg .b32 alike, lanes; mov.b32 lanes, 0xffffffff;"
                     MATCH_BIT("%1", 1) MATCH_BIT("%1", 2) MATCH_BIT("%1", 4) MATCH_BIT("%1", 8)
                     MATCH_BIT("%2", 256) MATCH_BIT("%2", 512) MATCH_BIT("%2", 1024) MATCH_BIT("%2", 2048)
                     "mov.b32 %0, lanes; }" : "=r"(lanes) : "r"(byte), "r"(byte * 0x10010));
    // clang-format on
    return lanes;
}

#endif
