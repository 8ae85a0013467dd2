// The port of port/sub_group.cl to plain OpenCL C 1.2. Lanes exchange values through local memory, with the
// work-group's barrier. A sub-group of one lane needs neither.
//
// Prelude: what port/lanes.cl asks for.
#include "port/lanes.cl"

#if SUB_GROUP_API == NO_SUB_GROUPS

INLINE void sub_group_sync(void) {
    if (SUB_GROUP_SIZE > 1) barrier(CLK_LOCAL_MEM_FENCE);
}

#if SUB_GROUP_SIZE == 1

INLINE uint native_read(uint value, uint lane) { return (void)lane, value; }
INLINE lane_mask native_vote(bool condition) { return condition; }

#else

// Returns the values of all lanes. The first barrier ends the reads of the call before.
INLINE local const uint* share_with_lanes(local sub_group_storage* storage, uint value) {
    sub_group_sync();
    storage->words[local_id()] = value;
    sub_group_sync();
    return storage->words + sub_group_index() * SUB_GROUP_SIZE;
}

INLINE lane_mask lanes_with(local const uint* values, uint wanted) {
    lane_mask lanes = 0;
    UNROLL_PARTLY
    for (uint lane = 0; lane < SUB_GROUP_SIZE; ++lane) lanes |= (lane_mask)(values[lane] == wanted) << lane;
    return lanes;
}

INLINE uint sub_group_read(local sub_group_storage* storage, uint value, uint lane) {
    return share_with_lanes(storage, value)[lane % SUB_GROUP_SIZE];
}

INLINE lane_mask sub_group_vote(local sub_group_storage* storage, bool condition) {
    return lanes_with(share_with_lanes(storage, condition), true);
}

INLINE lane_mask sub_group_match(local sub_group_storage* storage, uint byte) {
    return lanes_with(share_with_lanes(storage, byte), byte);
}

#endif
#endif
