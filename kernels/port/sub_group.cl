// A sub-group is SUB_GROUP_SIZE work-items with consecutive local_id(), which are called its lanes. It is what NVIDIA
// calls a warp and AMD a wave. Where a device offers none, the width is only logical, and local memory stands in.
//
//     sub_group_sync()                        orders the lanes' accesses to local memory
//     sub_group_read(storage, value, lane)    returns the value of another lane, which counts modulo the width
//     sub_group_vote(storage, condition)      returns a mask of the lanes in which the condition holds
//     sub_group_match(storage, byte)          returns a mask of the lanes that have the same byte as this one
//
// All lanes must make each call together. Unless SUB_GROUPS_ARE_INDEPENDENT, so must the whole work-group.
//
// Prelude: what port/lanes.cl asks for.
#include "port/amd_wave.cl"
#include "port/extension_sub_group.cl"
#include "port/local_sub_group.cl"
#include "port/ptx_warp.cl"

#if SUB_GROUPS_ARE_INDEPENDENT

#ifndef HAS_NATIVE_MATCH
INLINE lane_mask native_match(uint byte) {
    lane_mask lanes = ALL_LANES;
    UNROLL
    for (uint bit = 1; bit < 256; bit *= 2) {
        const bool is_set = (byte & bit) != 0;
        lanes &= native_vote(is_set) ^ (is_set ? 0 : ALL_LANES);
    }
    return lanes;
}
#endif

INLINE uint sub_group_read(local sub_group_storage* storage, uint value, uint lane) {
    return (void)storage, native_read(value, lane);
}
INLINE lane_mask sub_group_vote(local sub_group_storage* storage, bool condition) {
    return (void)storage, native_vote(condition);
}
INLINE lane_mask sub_group_match(local sub_group_storage* storage, uint byte) {
    return (void)storage, native_match(byte);
}

#endif
