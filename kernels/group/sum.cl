// Prefix sum over a work-group: within each team, then over the teams.
#include "port/team.cl"

typedef struct {
    index_t team_totals[TEAMS];
    team_sum_storage team;
} group_sum_storage;

// The sum of the values of all lower work-items. A barrier must separate two uses of one storage.
INLINE index_t group_exclusive_sum(local group_sum_storage* storage, index_t value) {
    index_t sum = team_inclusive_sum(&storage->team, value);
    if (team_lane() == TEAM_SIZE - 1) storage->team_totals[team_id()] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL
    for (uint team = 0; team + 1 < TEAMS; ++team) {
        if (team < team_id()) sum += storage->team_totals[team];
    }
    return sum - value;
}
