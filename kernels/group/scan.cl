// Inclusive scans over a sub-group and over a work-group, for values of any size. Within a sub-group the distance
// doubles with each shuffle (Hillis and Steele, "Data Parallel Algorithms", 1986). Each work-item then adds the totals
// of the sub-groups before its own.
//
// Prelude: what group/total.cl and port/sub_group.cl ask for.
#include "group/total.cl"
#include "port/sub_group.cl"

#define WORDS_IN_VALUE ((uint)(sizeof(value_t) + 3) / 4)

typedef union {
    uint words[WORDS_IN_VALUE];
    value_t value;
} value_words;

INLINE value_words words_of(value_t value) {
    value_words parts = {{0}};
    parts.value = value;
    return parts;
}

INLINE value_t read_lane(local sub_group_storage* lanes, value_t value, uint lane) {
    value_words parts = words_of(value);
    UNROLL
    for (uint i = 0; i < WORDS_IN_VALUE; ++i) parts.words[i] = sub_group_read(lanes, parts.words[i], lane);
    return parts.value;
}

// Returns the total of the lanes from `first` up to this one. The operator is applied only in lanes from `first` on for
// which `has_value` holds.
INLINE value_t scan_lanes(local sub_group_storage* lanes, CAPTURES(combine) combine, value_t value, uint first,
                          bool has_value) {
    UNROLL
    for (uint distance = 1; distance < SUB_GROUP_SIZE; distance *= 2) {
        const value_t earlier = read_lane(lanes, value, sub_group_lane() - distance);
        if (has_value && first + distance <= sub_group_lane()) value = kiln_combine(combine, earlier, value);
    }
    return value;
}

typedef struct {
    value_t sub_group_totals[SUB_GROUP_COUNT];
    sub_group_storage lanes;
} group_scan_storage;

typedef struct {
    total_t lower;  // the total of the work-items before this one
    total_t all;
} group_totals;

INLINE value_t total_of_sub_groups(local const group_scan_storage* storage, CAPTURES(combine) combine, uint count) {
    value_t total = storage->sub_group_totals[0];
    UNROLL
    for (uint other = 1; other < SUB_GROUP_COUNT; ++other) {
        const value_t next = storage->sub_group_totals[other];
        if (other < count) total = kiln_combine(combine, total, next);
    }
    return total;
}

// Leaves each sub-group's total in the storage, and returns that of the lower lanes. This is also a barrier.
INLINE value_t scan_sub_groups(local group_scan_storage* storage, CAPTURES(combine) combine, value_t value,
                               uint active_count) {
    value_t lower = value;
    if (!SUB_GROUPS_ARE_INDEPENDENT || sub_group_index() * SUB_GROUP_SIZE < active_count) {
        value = scan_lanes(&storage->lanes, combine, value, 0, local_id() < active_count);
        lower = read_lane(&storage->lanes, value, sub_group_lane() - 1);
        if (local_id() == min(local_id() | (SUB_GROUP_SIZE - 1), active_count - 1)) {
            storage->sub_group_totals[sub_group_index()] = value;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return lower;
}

// Returns the total of the first `active_count` work-items, which is not 0, to the first of them.
INLINE value_t group_total(local group_scan_storage* storage, CAPTURES(combine) combine, value_t value,
                           uint active_count) {
    scan_sub_groups(storage, combine, value, active_count);
    if (local_id() == 0) value = total_of_sub_groups(storage, combine, (active_count - 1) / SUB_GROUP_SIZE + 1);
    return value;
}

// Only the first `active_count` work-items have a value. A barrier must separate two uses of one storage.
INLINE group_totals group_scan(local group_scan_storage* storage, CAPTURES(combine) combine, value_t value,
                               uint active_count) {
    const value_t lower_in_sub_group = scan_sub_groups(storage, combine, value, active_count);
    group_totals totals = {no_total(), no_total()};
    if (active_count == 0) return totals;
    totals.all = total_if(true, total_of_sub_groups(storage, combine, (active_count - 1) / SUB_GROUP_SIZE + 1));
    if (local_id() >= active_count) return totals;
    if (sub_group_index() != 0) totals.lower = total_if(true, total_of_sub_groups(storage, combine, sub_group_index()));
    if (sub_group_lane() != 0) totals.lower = extend(combine, totals.lower, lower_in_sub_group);
    return totals;
}
