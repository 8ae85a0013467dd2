// The port of port/sub_group.cl to AMD's waves, through the builtins of Clang 16 and later.
//
// Prelude: what port/lanes.cl asks for.
#include "port/lanes.cl"

#if SUB_GROUP_API == AMD_WAVES

// A wave may be twice as wide as the device reports. Its halves then count as two sub-groups.
INLINE uint first_wave_lane(void) {
    return __builtin_amdgcn_mbcnt_hi(~0U, __builtin_amdgcn_mbcnt_lo(~0U, 0)) / SUB_GROUP_SIZE * SUB_GROUP_SIZE;
}

// A wave runs in lockstep, so this only keeps the compiler from moving accesses across it.
INLINE void sub_group_sync(void) {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

// The instruction addresses lanes in bytes.
INLINE uint native_read(uint value, uint lane) {
    return (uint)__builtin_amdgcn_ds_bpermute((int)(4 * (first_wave_lane() + lane % SUB_GROUP_SIZE)), (int)value);
}

// From Clang 18 on, the wide vote serves waves of either width.
INLINE lane_mask native_vote(bool condition) {
#if __clang_major__ >= 18 || SUB_GROUP_SIZE == 64
    return (lane_mask)(__builtin_amdgcn_ballot_w64(condition) >> first_wave_lane()) & ALL_LANES;
#else
    return __builtin_amdgcn_ballot_w32(condition);
#endif
}

#endif
