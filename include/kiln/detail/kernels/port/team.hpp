// Generated from kernels/port/team.cl by cmake/embed_kernels.cmake. Edit that file, not this one.
#pragma once

#include <kiln/detail/codegen/kernel_file.hpp>
#include <kiln/detail/kernels/port/sub_group.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file port_team{"port/team.cl", {&port_sub_group}, R"opencl(// A team is TEAM_SIZE work-items with consecutive local_id(). It is a sub-group where the device has those. Elsewhere
// it has 16 and falls back on the group's barrier, so the whole group must reach each of these calls together.
// includes port/sub_group.cl

#define TEAMS (GROUP_SIZE / TEAM_SIZE)
#define TEAMS_ARE_SUB_GROUPS (SUB_GROUPS != NO_SUB_GROUPS)

INLINE uint team_id(void) { return local_id() / TEAM_SIZE; }
INLINE uint team_lane(void) { return local_id() % TEAM_SIZE; }

#if TEAMS_ARE_SUB_GROUPS

// Orders the team's accesses to local memory.
INLINE void team_sync(void) { sub_group_sync(); }

INLINE index_t team_read(index_t value, uint lane) {
    const ulong high = sizeof(index_t) == 8 ? sub_group_read((uint)((ulong)value >> 32), lane) : 0;
    return (index_t)(high << 32 | sub_group_read((uint)value, lane));
}

typedef uint team_sum_storage;

INLINE index_t team_inclusive_sum(local team_sum_storage* storage, index_t value) {
    (void)storage;
    UNROLL
    for (uint distance = 1; distance < TEAM_SIZE; distance *= 2) {
        const index_t below = team_read(value, (team_lane() - distance) % TEAM_SIZE);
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
)opencl"};

}  // namespace kiln::detail::kernels
