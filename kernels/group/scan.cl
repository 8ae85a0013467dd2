// Scans over a warp and over a work-group, for values of any size: Hillis and Steele's. Between warps, the reach grows
// fourfold at each barrier.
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

// The total of the lanes from `first` to this one. Only lanes from `first` on have a value, and those with `has_value`.
INLINE value_t warp_scan(CAPTURES(combine) combine, value_t value, uint first, bool has_value) {
    UNROLL
    for (uint reach = 1; reach < WARP_SIZE; reach *= 2) {
        const value_t earlier = warp_read_value(value, warp_lane() - reach);
        if (has_value && first + reach <= warp_lane()) value = kiln_combine(combine, earlier, value);
    }
    return value;
}

typedef struct {
    value_t sides[2][GROUP_SIZE];
} group_scan_storage;

typedef struct {
    total_t lower;  // of the work-items before this one
    total_t all;
} group_totals;

// Only the first `users` work-items have a value. A barrier must separate two uses of one storage.
INLINE group_totals group_scan(local group_scan_storage* storage, CAPTURES(combine) combine, value_t value,
                               uint users) {
    const uint own = local_id(), last_of_warp = own | (WARP_SIZE - 1);
    uint side = 0;
    value = warp_scan(combine, value, 0, own < users);
    storage->sides[side][own] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL
    for (uint reach = WARP_SIZE; reach < GROUP_SIZE; reach *= 4) {
        UNROLL
        for (uint back = reach; back < min(4 * reach, (uint)GROUP_SIZE); back += reach) {
            const value_t earlier = storage->sides[side][last_of_warp - min(back, last_of_warp)];
            if (back <= own && own < users) value = kiln_combine(combine, earlier, value);
        }
        side ^= 1;
        storage->sides[side][own] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    const group_totals totals = {total_if(0 < own && own < users, storage->sides[side][max(own, 1U) - 1]),
                                 total_if(0 < users, storage->sides[side][max(users, 1U) - 1])};
    return totals;
}
