// Prefix sum over a work-group: within each team, then over the teams.
#include "port/sub_group.cl"

typedef struct {
    index_t sub_group_totals[SUB_GROUP_COUNT];
    sub_group_sum_storage team;
} group_sum_storage;

// The sum of the values of all lower work-items. A barrier must separate two uses of one storage.
INLINE index_t group_exclusive_sum(local group_sum_storage* storage, index_t value) {
    index_t sum = sub_group_inclusive_sum(&storage->team, value);
    if (sub_group_lane() == SUB_GROUP_SIZE - 1) storage->sub_group_totals[sub_group_index()] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL
    for (uint team = 0; team + 1 < SUB_GROUP_COUNT; ++team) {
        if (team < sub_group_index()) sum += storage->sub_group_totals[team];
    }
    return sum - value;
}
