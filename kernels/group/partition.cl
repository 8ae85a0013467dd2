// A partition of a work-group is PARTITION_SIZE consecutive work-items that share one problem, like a tiled_partition
// in CUDA. It may be one work-item, several, or the whole work-group. Partitions that share a warp or a barrier must
// make these calls together, so a loop around them must end on partition_any.
//
// Prelude: PARTITION_SIZE. It and GROUP_SIZE are powers of two.
#include "port/warp.cl"

#define PARTITIONS (GROUP_SIZE / PARTITION_SIZE)
#define PARTITION_FAN_IN 8

typedef struct {
    ulong values[PARTITION_SIZE > WARP_SIZE ? GROUP_SIZE : 1];
} partition_storage;

INLINE uint partition_id(void) { return local_id() / PARTITION_SIZE; }
INLINE uint partition_lane(void) { return local_id() % PARTITION_SIZE; }

// Returns the greatest value among each `width` consecutive work-items, to all of them. They exchange values by
// shuffles within a warp, and through local memory between warps.
INLINE ulong butterfly_max(local partition_storage* storage, ulong value, uint width) {
    UNROLL
    for (uint distance = 1; distance < WARP_SIZE; distance *= 2) {
        if (distance < width) value = max(value, warp_shuffle_xor(value, distance));
    }
#if PARTITION_SIZE > WARP_SIZE
    for (uint stride = WARP_SIZE; stride < width; stride *= PARTITION_FAN_IN) {
        storage->values[local_id()] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLL
        for (uint other = 1; other < PARTITION_FAN_IN; ++other) {
            if (other * stride < width) value = max(value, storage->values[local_id() ^ (other * stride)]);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
#else
    (void)storage;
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
#elif PARTITION_SIZE <= WARP_SIZE
    return (void)storage, warp_any(condition);
#else
    return butterfly_max(storage, condition, GROUP_SIZE) != 0;
#endif
}
