// Scan over a work-group, for values of any size and with no vendor's feature: Hillis and Steele's, with the reach
// growing fourfold at each barrier.
//
// Prelude: what reduce/total.cl asks for.
#include "reduce/total.cl"

typedef struct {
    value_t sides[2][GROUP_SIZE];
} group_scan_storage;

typedef struct {
    total_t lower;  // of the work-items before this one
    total_t all;
} group_totals;

// Only the work-items [first, end) have a value. A barrier must separate two uses of one storage.
INLINE group_totals group_scan(local group_scan_storage* storage, CAPTURES(combine) combine, value_t value, uint first,
                               uint end) {
    const uint own = local_id();
    uint side = 0;
    storage->sides[side][own] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL
    for (uint reach = 1; reach < GROUP_SIZE; reach *= 4) {
        UNROLL
        for (uint back = reach; back < min(4 * reach, (uint)GROUP_SIZE); back += reach) {
            const value_t earlier = storage->sides[side][own - min(back, own)];
            if (first + back <= own && own < end) value = kiln_combine(combine, earlier, value);
        }
        side ^= 1;
        storage->sides[side][own] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    const group_totals totals = {total_if(first < own && own < end, storage->sides[side][max(own, 1U) - 1]),
                                 total_if(first < end, storage->sides[side][max(end, 1U) - 1])};
    return totals;
}
