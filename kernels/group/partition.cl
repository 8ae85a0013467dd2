// A partition is PARTITION_SIZE consecutive work-items that share one problem: a single one, several, or the whole
// group. Partitions that share a warp or a barrier must make these calls together, and partition_any is how they stay
// in step.
//
// Prelude: PARTITION_SIZE. It and GROUP_SIZE are powers of two.
#include "port/warp.cl"

#define PARTITIONS (GROUP_SIZE / PARTITION_SIZE)
#define PARTITION_FAN_IN 8

typedef struct {
    ulong values[PARTITION_SIZE > WARP_SIZE ? GROUP_SIZE : 1];
} partition_storage;

INLINE uint partition_id(void) { return local_id() / PARTITION_SIZE; }
INLINE uint partition_member(void) { return local_id() % PARTITION_SIZE; }

// The greatest value in each run of `width` work-items: first within the warps, then through local memory.
INLINE ulong max_of_run(local partition_storage* storage, ulong value, uint width) {
    UNROLL
    for (uint distance = 1; distance < WARP_SIZE; distance *= 2) {
        if (distance < width) value = max(value, warp_swap(value, distance));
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
    return max_of_run(storage, value, PARTITION_SIZE);
}

// Whether the condition, on which each partition agrees, holds in any partition that must keep in step with this one.
INLINE bool partition_any(local partition_storage* storage, bool condition) {
#if PARTITION_SIZE == 1 || PARTITIONS == 1
    return (void)storage, condition;
#elif PARTITION_SIZE <= WARP_SIZE
    return (void)storage, warp_any(condition);
#else
    return max_of_run(storage, condition, GROUP_SIZE) != 0;
#endif
}
