// A partition of a work-group is PARTITION_SIZE consecutive work-items that share one problem, like a tiled_partition
// in CUDA. It may be one work-item, several, or the whole work-group. Partitions that share a sub-group or a barrier
// must make these calls together, so a loop around them must end on partition_any.
//
// Prelude: PARTITION_SIZE, which like GROUP_SIZE is a power of two; and what port/sub_group.cl asks for, with
// independent sub-groups.
#include "port/sub_group.cl"

#define PARTITIONS (GROUP_SIZE / PARTITION_SIZE)
#define PARTITION_FAN_IN 8

typedef struct {
    ulong values[PARTITION_SIZE > SUB_GROUP_SIZE ? GROUP_SIZE : 1];
    sub_group_storage lanes;
} partition_storage;

INLINE uint partition_id(void) { return local_id() / PARTITION_SIZE; }
INLINE uint partition_lane(void) { return local_id() % PARTITION_SIZE; }

// Returns the greatest value among each `width` consecutive work-items, to all of them. They exchange values by
// shuffles within a sub-group, and through local memory between sub-groups.
INLINE ulong butterfly_max(local partition_storage* storage, ulong value, uint width) {
    UNROLL
    for (uint distance = 1; distance < SUB_GROUP_SIZE; distance *= 2) {
        if (distance >= width) continue;
        const uint other = sub_group_lane() ^ distance;
        value = max(value, upsample(sub_group_read(&storage->lanes, (uint)(value >> 32), other),
                                    sub_group_read(&storage->lanes, (uint)value, other)));
    }
#if PARTITION_SIZE > SUB_GROUP_SIZE
    for (uint stride = SUB_GROUP_SIZE; stride < width; stride *= PARTITION_FAN_IN) {
        storage->values[local_id()] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLL
        for (uint other = 1; other < PARTITION_FAN_IN; ++other) {
            if (other * stride < width) value = max(value, storage->values[local_id() ^ (other * stride)]);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
#endif
    return value;
}

INLINE ulong partition_max(local partition_storage* storage, ulong value) {
    return butterfly_max(storage, value, PARTITION_SIZE);
}

// Returns whether the condition holds in any partition that must keep in step with this one. The work-items of one
// partition must agree on it.
INLINE bool partition_any(local partition_storage* storage, bool condition) {
#if PARTITION_SIZE == 1 || PARTITIONS == 1
    return (void)storage, condition;
#elif PARTITION_SIZE <= SUB_GROUP_SIZE
    return sub_group_vote(&storage->lanes, condition) != 0;
#else
    return butterfly_max(storage, condition, GROUP_SIZE) != 0;
#endif
}
