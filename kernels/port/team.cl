// A team is 16 consecutive work-items of a group. On NVIDIA it is half a warp and synchronises for next to nothing;
// elsewhere it falls back on the group's barrier. So the whole group must reach each of these calls together.
#include "port/compiler.cl"

#define TEAM_SIZE 16
#define TEAMS (GROUP_SIZE / TEAM_SIZE)

INLINE uint team_id(void) { return local_id() / TEAM_SIZE; }
INLINE uint team_lane(void) { return local_id() % TEAM_SIZE; }

#if PORT_NVIDIA

// Orders the team's accesses to local memory.
INLINE void team_sync(void) { __asm__ volatile("bar.warp.sync 0xffffffff;" ::: "memory"); }

// The value of the lane `distance` below. 0x1000 confines the shuffle to each half of the warp.
INLINE uint shuffle_up_word(uint value, uint distance) {
    uint result;
    __asm__ volatile("shfl.sync.up.b32 %0, %1, %2, 0x1000, 0xffffffff;" : "=r"(result) : "r"(value), "r"(distance));
    return result;
}

INLINE index_t shuffle_up(index_t value, uint distance) {
    const ulong high = sizeof(index_t) == 8 ? shuffle_up_word((uint)((ulong)value >> 32), distance) : 0;
    return (index_t)(high << 32 | shuffle_up_word((uint)value, distance));
}

typedef uint team_sum_storage;

INLINE index_t team_inclusive_sum(local team_sum_storage* storage, index_t value) {
    (void)storage;
    UNROLL
    for (uint distance = 1; distance < TEAM_SIZE; distance *= 2) {
        const index_t below = shuffle_up(value, distance);
        if (team_lane() >= distance) value += below;
    }
    return value;
}

#else

INLINE void team_sync(void) { barrier(CLK_LOCAL_MEM_FENCE); }

typedef struct {
    index_t values[GROUP_SIZE];
} team_sum_storage;

INLINE index_t team_inclusive_sum(local team_sum_storage* storage, index_t value) {
    storage->values[local_id()] = value;
    team_sync();
    UNROLL
    for (uint lane = 0; lane < TEAM_SIZE - 1; ++lane) {
        if (lane < team_lane()) value += storage->values[team_id() * TEAM_SIZE + lane];
    }
    return value;
}

#endif
