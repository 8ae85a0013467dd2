// A sub-group is SUB_GROUP_SIZE work-items with consecutive local_id(). Where the device has native sub-groups, it is
// one of those. Elsewhere it has 16 work-items and is emulated with local memory and the work-group's barrier, so the
// whole work-group must reach each of these calls together.
//
// Prelude: what port/native_sub_group.cl asks for.
#include "port/native_sub_group.cl"

#define SUB_GROUP_COUNT (GROUP_SIZE / SUB_GROUP_SIZE)
#define HAS_NATIVE_SUB_GROUPS (SUB_GROUP_API != NO_SUB_GROUPS)

INLINE uint sub_group_index(void) { return local_id() / SUB_GROUP_SIZE; }
INLINE uint sub_group_lane(void) { return local_id() % SUB_GROUP_SIZE; }

#if HAS_NATIVE_SUB_GROUPS

// Orders the sub-group's accesses to local memory.
INLINE void sub_group_sync(void) { native_sync(); }

INLINE index_t sub_group_read(index_t value, uint lane) {
    const ulong high = sizeof(index_t) == 8 ? native_read((uint)((ulong)value >> 32), lane) : 0;
    return (index_t)(high << 32 | native_read((uint)value, lane));
}

typedef uint sub_group_sum_storage;

INLINE index_t sub_group_inclusive_sum(local sub_group_sum_storage* storage, index_t value) {
    (void)storage;
    UNROLL
    for (uint distance = 1; distance < SUB_GROUP_SIZE; distance *= 2) {
        const index_t below = sub_group_read(value, (sub_group_lane() - distance) % SUB_GROUP_SIZE);
        if (sub_group_lane() >= distance) value += below;
    }
    return value;
}

#else

INLINE void sub_group_sync(void) { barrier(CLK_LOCAL_MEM_FENCE); }

typedef struct {
    index_t values[GROUP_SIZE];
} sub_group_sum_storage;

INLINE index_t sub_group_inclusive_sum(local sub_group_sum_storage* storage, index_t value) {
    storage->values[local_id()] = value;
    sub_group_sync();
    UNROLL
    for (uint lane = 0; lane < SUB_GROUP_SIZE - 1; ++lane) {
        if (lane < sub_group_lane()) value += storage->values[sub_group_index() * SUB_GROUP_SIZE + lane];
    }
    return value;
}

#endif
