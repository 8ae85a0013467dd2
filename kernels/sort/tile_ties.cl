// Completes the order of a tile that is sorted by the top bits of its keys, and so proves it. Keys that agree in those
// bits are ties, and lie side by side. Where there are few, an insertion sort costs far less than a pass for each of
// the other bytes.
//
// Each work-item sorts a window of consecutive items. The windows then shift by half of their width, back and forth,
// until nothing crosses a border any more.
//
// Prelude: what sort/tile.cl asks for.
#include "sort/tile.cl"

#define MAX_WINDOW_SHIFTS 6

#if TIE_WINDOW < 31
typedef uint window_mask;
#else
typedef ulong window_mask;
#endif

// What a work-item may find. An order has no fault if it is right.
enum { OUT_OF_ORDER = 1, TOO_MANY_TIES = 2, MISRANKED = 4, MOSTLY_TIES = 8 };

// The tile is sorted by (bits - least) >> shift.
typedef struct {
    CAPTURES(key) key;
    bits_t least;
    uint shift;
} top_bits;

INLINE bool goes_before(top_bits top, staged_item a, staged_item b) {
    const bits_t a_bits = kiln_key(top.key, a.key), b_bits = kiln_key(top.key, b.key);
    return (a_bits < b_bits) | ((a_bits == b_bits) & (a.origin < b.origin));
}

// Equal keys are not called ties, since stable passes have put them in order.
INLINE bool are_ties(top_bits top, staged_item a, staged_item b) {
    const bits_t a_bits = kiln_key(top.key, a.key), b_bits = kiln_key(top.key, b.key);
    return a_bits != b_bits && (a_bits - top.least) >> top.shift == (b_bits - top.least) >> top.shift;
}

// Sets bit i of `descents` if item i of the work-item's window goes before the item that it follows. The bit after the
// window's last is for its border with the next.
INLINE uint find_descents(local const tile_storage* storage, top_bits top, uint size, window_mask* descents) {
    const uint first = opaque_value(local_id() * TIE_WINDOW);
    *descents = 0;
    if (first >= size) return 0;
    const staged_item head = item_at(storage, first);
    staged_item previous = head;
    UNROLL
    for (uint i = 1; i <= TIE_WINDOW; ++i) {
        const staged_item next = item_at(storage, first + i);  // The tile has room for this.
        *descents |= (window_mask)goes_before(top, next, previous) << i;
        previous = next;
    }
    const bool is_inside = first + TIE_WINDOW < size;
    if (!is_inside) *descents &= ((window_mask)1 << (size - first)) - 1;
    if (*descents == 0) return 0;
    return is_inside && TIE_WINDOW > 4 && are_ties(top, head, previous) ? TOO_MANY_TIES : OUT_OF_ORDER;
}

// Sorts the window from `first` on by insertion, given the offsets at which it may descend. Returns the faults that it
// has mended.
INLINE uint sort_window(local tile_storage* storage, top_bits top, uint size, uint first, window_mask descents) {
    uint faults = 0;
    const uint length = min((uint)TIE_WINDOW, EXCESS(size, first));
    NO_UNROLL
    while ((descents &= ((window_mask)1 << length) - 1) != 0) {
        const window_mask lowest = descents & -descents;
        const uint rank = first + (uint)popcount(lowest - 1);
        const staged_item item = item_at(storage, rank);
        uint hole = rank;
        NO_UNROLL
        for (; hole > first; --hole) {
            const staged_item passed = item_at(storage, hole - 1);
            if (!goes_before(top, item, passed)) break;
            faults |= are_ties(top, item, passed) ? OUT_OF_ORDER : MISRANKED;
            put_item(storage, hole, passed);
        }
        descents ^= lowest;
        if (hole == rank) continue;
        put_item(storage, hole, item);
        descents |= 2 * lowest;  // The next item now follows a greater one than before.
    }
    return faults;
}

// Returns the faults that are left. A barrier must come before this, and it ends with one.
INLINE uint settle_ties(local tile_storage* storage, group_votes* votes, top_bits top, uint size) {
    window_mask descents;
    const uint found = find_descents(storage, top, size, &descents);
    const uint counts = group_add(votes, found == TOO_MANY_TIES ? 1 << 16 : found == OUT_OF_ORDER), tied = counts >> 16;
    uint faults = 4 * tied * TIE_WINDOW > size ? MOSTLY_TIES
                  : tied != 0                  ? TOO_MANY_TIES
                  : counts != 0                ? OUT_OF_ORDER
                                               : 0;
    NO_UNROLL
    for (uint shifts = 0; faults == OUT_OF_ORDER && shifts <= MAX_WINDOW_SHIFTS; ++shifts) {
        const uint offset = shifts % 2 * (TIE_WINDOW / 2 + 1);
        faults = sort_window(storage, top, size, local_id() * TIE_WINDOW + offset, descents);
        faults = group_or(votes, shifts == 0 ? faults | OUT_OF_ORDER : faults);  // At first, no border is looked at.
        // The next window can descend only at the present one's border.
        descents = (window_mask)1 << (offset == 0 ? TIE_WINDOW / 2 : offset);
    }
    return faults;
}
