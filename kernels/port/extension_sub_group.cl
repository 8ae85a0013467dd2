// The ports of port/sub_group.cl to Khronos's extensions, cl_khr_subgroup_ballot and cl_khr_subgroup_shuffle, and to
// Intel's older cl_intel_subgroups. In both, a shuffle from a lane that does not exist is undefined.
//
// Prelude: what port/lanes.cl asks for.
#include "port/lanes.cl"

#if SUB_GROUP_API == KHRONOS_SUB_GROUPS || SUB_GROUP_API == INTEL_SUB_GROUPS
INLINE void sub_group_sync(void) { sub_group_barrier(CLK_LOCAL_MEM_FENCE); }
#endif

#if SUB_GROUP_API == KHRONOS_SUB_GROUPS

INLINE uint native_read(uint value, uint lane) { return sub_group_shuffle(value, lane % SUB_GROUP_SIZE); }

INLINE lane_mask native_vote(bool condition) {
    const uint4 lanes = sub_group_ballot(condition);
    return (lane_mask)upsample(lanes.y, lanes.x) & ALL_LANES;
}

#elif SUB_GROUP_API == INTEL_SUB_GROUPS

INLINE uint native_read(uint value, uint lane) { return intel_sub_group_shuffle(value, lane % SUB_GROUP_SIZE); }

// The extension has no vote. Each lane adds its own bit.
INLINE lane_mask native_vote(bool condition) { return sub_group_reduce_add((lane_mask)condition << sub_group_lane()); }

#endif
