// The hardware's own sub-groups, which NVIDIA calls warps and AMD calls waves, behind one set of names. All lanes of a
// sub-group must make each call together.
//
//     native_sync()               orders the lanes' accesses to local memory
//     native_match(byte)          returns a mask of the lanes that have the same byte, found by a ballot on each bit
//     native_read(value, lane)    returns the value of another lane, as a shuffle does
//
// Prelude: SUB_GROUP_SIZE, the number of lanes, from 8 to 64; SUB_GROUP_API, one of the numbers in port/compiler.cl.
#include "port/warp.cl"

#if SUB_GROUP_SIZE > 32
typedef ulong lane_mask;
#else
typedef uint lane_mask;
#endif

#define ALL_LANES (~(lane_mask)0 >> (8 * sizeof(lane_mask) - SUB_GROUP_SIZE))

#if SUB_GROUP_API == PTX_WARPS

INLINE void native_sync(void) { warp_sync(); }
INLINE uint native_read(uint value, uint lane) { return warp_read(value, lane); }

// The eight ballots form one block of assembly. The compiler would use a select where a predicated `not` is enough, and
// it is slow to build many small blocks.
#define MATCH_BIT(bit)             \
    "and.b32 alike, %1, " #bit     \
    "; setp.ne.u32 set, alike, 0;" \
    "vote.sync.ballot.b32 alike, set, 0xffffffff; @!set not.b32 alike, alike; and.b32 lanes, lanes, alike;"

INLINE lane_mask native_match(uint byte) {
    uint lanes;
    // clang-format off
    __asm__ volatile("{ .reg .pred set; .reg .b32 alike, lanes; mov.b32 lanes, 0xffffffff;"
                     MATCH_BIT(1) MATCH_BIT(2) MATCH_BIT(4) MATCH_BIT(8)
                     MATCH_BIT(16) MATCH_BIT(32) MATCH_BIT(64) MATCH_BIT(128)
                     "mov.b32 %0, lanes; }" : "=r"(lanes) : "r"(byte));
    // clang-format on
    return lanes;
}

#elif SUB_GROUP_API == AMD_WAVES

// A wave may be twice as wide as the device reports. Its halves then count as two sub-groups.
INLINE uint first_wave_lane(void) {
    return __builtin_amdgcn_mbcnt_hi(~0U, __builtin_amdgcn_mbcnt_lo(~0U, 0)) / SUB_GROUP_SIZE * SUB_GROUP_SIZE;
}

INLINE void native_sync(void) {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

INLINE lane_mask native_ballot(bool condition) {
    enum { NOT_EQUAL = 33 };  // This is LLVM's number for the comparison.
    return (lane_mask)(__builtin_amdgcn_uicmp(condition, 0, NOT_EQUAL) >> first_wave_lane());
}

INLINE uint native_read(uint value, uint lane) {
    return (uint)__builtin_amdgcn_ds_bpermute((int)(4 * (first_wave_lane() + lane)), (int)value);
}

#elif SUB_GROUP_API == KHRONOS_SUB_GROUPS

INLINE void native_sync(void) { sub_group_barrier(CLK_LOCAL_MEM_FENCE); }

INLINE lane_mask native_ballot(bool condition) {
    const uint4 lanes = sub_group_ballot(condition);
    return (lane_mask)upsample(lanes.y, lanes.x);
}

INLINE uint native_read(uint value, uint lane) { return sub_group_shuffle(value, lane); }

#elif SUB_GROUP_API == INTEL_SUB_GROUPS

INLINE void native_sync(void) { sub_group_barrier(CLK_LOCAL_MEM_FENCE); }

INLINE lane_mask native_ballot(bool condition) {
    return sub_group_reduce_add((lane_mask)condition << get_sub_group_local_id());
}

INLINE uint native_read(uint value, uint lane) { return intel_sub_group_shuffle(value, lane); }

#endif

#if SUB_GROUP_API != NO_SUB_GROUPS && SUB_GROUP_API != PTX_WARPS
INLINE lane_mask native_match(uint byte) {
    lane_mask lanes = ALL_LANES;
    UNROLL
    for (uint bit = 1; bit < 256; bit *= 2) {
        const bool is_set = (byte & bit) != 0;
        lanes &= native_ballot(is_set) ^ (is_set ? 0 : ALL_LANES);
    }
    return lanes;
}
#endif
