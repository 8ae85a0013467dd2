// A stable sort of many segments on a CPU device, where a work-group is one work-item on one core. One launch checks
// the offsets. In the next, each work-item merge-sorts the segments that start in its share of the items, unless any
// offset was bad.
//
// Prelude: the function `offsets`, from an index to a ulong; the function `refuse`, which is given a segment whose
// offsets are bad; and what merge/chunk.cl asks for.
#include "merge/chunk.cl"

INLINE index_t share_start(index_t share, index_t count) {
    return share == group_count() ? count : count / group_count() * share;
}

KERNEL void check_offsets(PARAMETERS(offsets), PARAMETERS(refuse), index_t segments, index_t count,
                          global uint* faults) {
    BIND(offsets);
    BIND(refuse);
    const index_t end = share_start(group_id() + 1, segments);
    index_t i = share_start(group_id(), segments);
    while (i < end && kiln_offsets(offsets, i) <= kiln_offsets(offsets, i + 1) && kiln_offsets(offsets, i + 1) <= count)
        ++i;
    faults[group_id()] = i < end;
    if (i < end) kiln_refuse(refuse, i);
}

INLINE index_t first_segment_from(CAPTURES(offsets) offsets, index_t segments, index_t item) {
    index_t low = 0, high = segments;
    while (low < high) {
        const index_t middle = low + (high - low) / 2;
        if (kiln_offsets(offsets, middle) < item)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

KERNEL void sort_segments(PARAMETERS(less), PARAMETERS(offsets), index_t segments, global item_t* data,
                          index_t data_offset, global item_t* spare, global const uint* faults) {
    BIND(less);
    BIND(offsets);
    for (index_t share = 0; share < group_count(); ++share) {
        if (faults[share]) return;
    }
    const index_t used = (index_t)kiln_offsets(offsets, segments);
    const index_t own_first = share_start(group_id(), used), own_end = share_start(group_id() + 1, used);
    const index_t begin = first_segment_from(offsets, segments, own_first),
                  end = first_segment_from(offsets, segments, own_end);
    // All of this work-item's segments use the same part of the spare buffer, which therefore stays in the cache.
    global item_t* own_spare = spare + kiln_offsets(offsets, begin);
    for (index_t segment = begin; segment < end; ++segment) {
        const size_t first = kiln_offsets(offsets, segment), size = kiln_offsets(offsets, segment + 1) - first;
        if (size > 1) sort_chunk(less, data + data_offset + first, data + data_offset + first, own_spare, size);
    }
}
