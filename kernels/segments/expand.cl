// Calls a function for each item of each segment. Only the device knows how many there are, so the grid is one that
// fills it, and each work-group takes an equal share of the items. A work-item searches for the segment of its next
// item from that of its last, in steps that double until one goes too far.
//
// Prelude: these functions:
//     segments()              returns the number of segments
//     offset(segment)         returns where one begins, which is where the one before it ends
//     visit(segment, rank)    is called for each item
#include "language/captures.cl"
#include "port/compiler.cl"

// Returns the item's segment, which lies from `first` to `last`.
INLINE ulong find_segment(CAPTURES(offset) offset, ulong item, ulong first, ulong last) {
    ulong low = first;
    while (low < last) {
        const ulong probe = low + min(low - first, (last - low) / 2);
        const bool is_too_early = kiln_offset(offset, probe + 1) <= item;
        low = is_too_early ? probe + 1 : low;
        last = is_too_early ? last : probe;
    }
    return low;
}

KERNEL void expand(PARAMETERS(segments), PARAMETERS(offset), PARAMETERS(visit)) {
    BIND(segments);
    BIND(offset);
    BIND(visit);
    const ulong count = kiln_segments(segments), first = kiln_offset(offset, 0),
                items = kiln_offset(offset, count) - first;
    const ulong share = (items / global_size() + 1) * GROUP_SIZE, end = min((group_id() + 1) * share, items);
    ulong segment = 0;
    for (ulong i = group_id() * share + local_id(); i < end; i += GROUP_SIZE) {
        segment = find_segment(offset, first + i, segment, count - 1);
        kiln_visit(visit, segment, first + i - kiln_offset(offset, segment));
    }
}
