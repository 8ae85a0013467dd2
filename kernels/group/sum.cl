// An exclusive prefix sum of indices over a work-group. Each sub-group scans its own values, and each work-item then
// adds the totals of the sub-groups before its own.
//
// Prelude: what port/sub_group.cl asks for.
#include "port/sub_group.cl"

typedef struct {
    index_t sub_group_totals[SUB_GROUP_COUNT];
    sub_group_sum_storage within_sub_group;
} group_sum_storage;

// Returns the sum of the values of all lower work-items. A barrier must separate two uses of one storage.
INLINE index_t group_exclusive_sum(local group_sum_storage* storage, index_t value) {
    index_t sum = sub_group_inclusive_sum(&storage->within_sub_group, value);
    if (sub_group_lane() == SUB_GROUP_SIZE - 1) storage->sub_group_totals[sub_group_index()] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL
    for (uint sub_group = 0; sub_group + 1 < SUB_GROUP_COUNT; ++sub_group) {
        if (sub_group < sub_group_index()) sum += storage->sub_group_totals[sub_group];
    }
    return sum - value;
}
