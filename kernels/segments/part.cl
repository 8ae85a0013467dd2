// The parts into which a segmented reduction is cut. Merge path gives each part as many items and ends of segments,
// taken together, so neither a long segment nor many empty ones hold up a part (Merrill and Garland, "Merge-based
// Parallel Sparse Matrix-Vector Multiplication", 2016).
//
// A part stores the totals of the segments that lie wholly within it. Its head is its share of a segment that began
// earlier and ends in it, and its tail is its share of the segment that goes on after it. A scan joins those later.
//
// Prelude: item_t; and these functions:
//     load(i)                              returns an item
//     fold(a, b)                           combines two; it is associative
//     segments()                           returns the number of segments
//     offset(segment)                      returns where a segment begins, which is where the one before it ends
//     store(segment, total, is_empty)      receives a segment's total
#include "language/captures.cl"
#include "port/compiler.cl"

typedef struct {
    index_t segment, item;
} cut;

// A cut takes the segments whose ends lie no farther along the path than itself. Without segments, all parts are empty.
KERNEL void cut_parts(PARAMETERS(segments), PARAMETERS(offset), index_t part_size, index_t parts, global cut* cuts) {
    BIND(segments);
    BIND(offset);
    if (global_id() > parts) return;
    const ulong count = kiln_segments(segments), on_path = kiln_offset(offset, 0) + (ulong)global_id() * part_size;
    ulong low = 0;
    for (ulong high = count; low < high;) {
        const ulong probe = (low + high + 1) / 2;
        const bool is_taken = kiln_offset(offset, probe) + probe <= on_path;
        low = is_taken ? probe : low;
        high = is_taken ? high : probe - 1;
    }
    const cut own = {(index_t)low, count == 0 ? 0 : (index_t)min(on_path - low, kiln_offset(offset, count))};
    cuts[global_id()] = own;
}

typedef struct {
    CAPTURES(load) load;
    CAPTURES(fold) fold;
    CAPTURES(offset) offset;
    CAPTURES(store) store;
    cut first, end;
    global item_t *head, *tail;
} part;

#define PART_PARAMETERS                                                                                \
    PARAMETERS(load), PARAMETERS(fold), PARAMETERS(offset), PARAMETERS(store), global const cut *cuts, \
        global item_t *heads, global item_t *tails
#define BIND_PART                                                                \
    const part own = {INITIALIZER(load),                                         \
                      INITIALIZER(fold),                                         \
                      INITIALIZER(offset),                                       \
                      INITIALIZER(store),                                        \
                      {cuts[group_id()].segment, cuts[group_id()].item},         \
                      {cuts[group_id() + 1].segment, cuts[group_id() + 1].item}, \
                      heads + group_id(),                                        \
                      tails + group_id()}

// A part's share of a segment. It has one of each segment from first.segment up to and including end.segment.
typedef struct {
    index_t first, end;
    bool began_earlier;
} share;

INLINE share share_of(part own, index_t segment) {
    const index_t start = (index_t)kiln_offset(own.offset, segment);
    const index_t end = segment < own.end.segment ? (index_t)kiln_offset(own.offset, (ulong)segment + 1) : own.end.item;
    const share result = {max(start, own.first.item), end, start < own.first.item};
    return result;
}

INLINE void deliver(part own, index_t segment, share items, item_t total) {
    if (segment == own.end.segment) {
        *own.tail = total;
    } else if (items.began_earlier) {
        *own.head = total;
    } else {
        kiln_store(own.store, segment, total, items.first == items.end);
    }
}
