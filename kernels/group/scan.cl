// Inclusive scans over a warp and over a work-group, for values of any size, by the method of Hillis and Steele ("Data
// Parallel Algorithms", 1986). Within a warp, the distance doubles with each shuffle. Between warps the values pass
// through two alternating buffers in local memory, and the distance grows fourfold at each barrier.
//
// Prelude: what group/total.cl asks for.
#include "group/total.cl"
#include "port/warp.cl"

#define WORDS_IN_VALUE ((sizeof(value_t) + 3) / 4)

typedef union {
    uint words[WORDS_IN_VALUE];
    value_t value;
} value_words;

INLINE value_words words_of(value_t value) {
    value_words parts = {{0}};
    parts.value = value;
    return parts;
}

INLINE value_t warp_read_value(value_t value, uint lane) {
    value_words parts = words_of(value);
    UNROLL
    for (uint i = 0; i < WORDS_IN_VALUE; ++i) parts.words[i] = warp_read(parts.words[i], lane);
    return parts.value;
}

// Returns the total of the lanes from `first` up to this one. The operator is applied only in lanes from `first` on for
// which `has_value` holds.
INLINE value_t warp_scan(CAPTURES(combine) combine, value_t value, uint first, bool has_value) {
    UNROLL
    for (uint distance = 1; distance < WARP_SIZE; distance *= 2) {
        const value_t earlier = warp_read_value(value, warp_lane() - distance);
        if (has_value && first + distance <= warp_lane()) value = kiln_combine(combine, earlier, value);
    }
    return value;
}

typedef struct {
    value_t buffers[2][GROUP_SIZE];
} group_scan_storage;

typedef struct {
    total_t lower;  // the total of the work-items before this one
    total_t all;
} group_totals;

// Only the first `active_count` work-items have a value. A barrier must separate two uses of one storage.
INLINE group_totals group_scan(local group_scan_storage* storage, CAPTURES(combine) combine, value_t value,
                               uint active_count) {
    const uint own = local_id(), last_of_warp = own | (WARP_SIZE - 1);
    uint current = 0;
    value = warp_scan(combine, value, 0, own < active_count);
    storage->buffers[current][own] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL
    for (uint distance = WARP_SIZE; distance < GROUP_SIZE; distance *= 4) {
        UNROLL
        for (uint back = distance; back < min(4 * distance, (uint)GROUP_SIZE); back += distance) {
            const value_t earlier = storage->buffers[current][last_of_warp - min(back, last_of_warp)];
            if (back <= own && own < active_count) value = kiln_combine(combine, earlier, value);
        }
        current ^= 1;
        storage->buffers[current][own] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    const group_totals totals = {total_if(0 < own && own < active_count, storage->buffers[current][max(own, 1U) - 1]),
                                 total_if(0 < active_count, storage->buffers[current][max(active_count, 1U) - 1])};
    return totals;
}
