// A crew is CREW_SIZE consecutive work-items that share one problem: a single one, several, or the whole group. Crews
// that share a warp or a barrier must make these calls together, and crew_any is how they stay in step.
//
// Prelude: CREW_SIZE. It and GROUP_SIZE are powers of two.
#include "port/warp.cl"

#define CREWS (GROUP_SIZE / CREW_SIZE)
#define CREW_FAN_IN 8

typedef struct {
    ulong values[CREW_SIZE > WARP_SIZE ? GROUP_SIZE : 1];
} crew_storage;

INLINE uint crew_id(void) { return local_id() / CREW_SIZE; }
INLINE uint crew_member(void) { return local_id() % CREW_SIZE; }

// The greatest value in each run of `width` work-items: first within the warps, then through local memory.
INLINE ulong max_of_run(local crew_storage* storage, ulong value, uint width) {
    UNROLL
    for (uint distance = 1; distance < WARP_SIZE; distance *= 2) {
        if (distance < width) value = max(value, warp_swap(value, distance));
    }
#if CREW_SIZE > WARP_SIZE
    for (uint stride = WARP_SIZE; stride < width; stride *= CREW_FAN_IN) {
        storage->values[local_id()] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLL
        for (uint other = 1; other < CREW_FAN_IN; ++other) {
            if (other * stride < width) value = max(value, storage->values[local_id() ^ (other * stride)]);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
#else
    (void)storage;
#endif
    return value;
}

INLINE ulong crew_max(local crew_storage* storage, ulong value) { return max_of_run(storage, value, CREW_SIZE); }

// Whether the condition, on which each crew agrees, holds in any crew that must keep in step with this one.
INLINE bool crew_any(local crew_storage* storage, bool condition) {
#if CREW_SIZE == 1 || CREWS == 1
    return (void)storage, condition;
#elif CREW_SIZE <= WARP_SIZE
    return (void)storage, warp_any(condition);
#else
    return max_of_run(storage, condition, GROUP_SIZE) != 0;
#endif
}
