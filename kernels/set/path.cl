// Balanced path (Baxter, moderngpu, 2013), which cuts two sorted ranges for the set operations. Those pair the k-th
// copy of a key in one range with its k-th copy in the other. Merge path takes all copies of the first range before any
// of the second, so its cut is moved until it takes as many of each, or all that the second range has. That may
// complete a pair, and so take one item more than was asked for. Whatever the comparator returns, a cut lies within the
// ranges.
//
// Prelude: what merge/two_ranges.cl asks for.
#include "merge/two_ranges.cl"
#include "port/workarounds.cl"

typedef struct {
    index_t a, b;
} cut;

// Defines a function `name` that moves a cut of merge path. `item(runs, i)` reads the first run and then the second.
// Counting the copies of a key takes steps that double until one goes too far, since most keys have few.
#define DEFINE_BALANCED_PATH(name, runs_type, item, size_type)                                                        \
    INLINE size_type name##_copies(CAPTURES(less) less, runs_type runs, item_t key, size_type from, bool is_backward, \
                                   size_type most) {                                                                  \
        size_type found = 0;                                                                                          \
        while (found < most) {                                                                                        \
            const size_type probe = found + min(found, (most - found) / 2);                                           \
            const item_t other = item(runs, is_backward ? from - 1 - probe : from + probe);                           \
            const bool differs = is_backward ? kiln_less(less, other, key) : kiln_less(less, key, other);             \
            found = differs ? found : probe + 1;                                                                      \
            most = differs ? probe : most;                                                                            \
        }                                                                                                             \
        return found;                                                                                                 \
    }                                                                                                                 \
    INLINE cut name(CAPTURES(less) less, runs_type runs, size_type a_size, size_type b_size, size_type a,             \
                    size_type b) {                                                                                    \
        cut moved = {a, b};                                                                                           \
        if (b == b_size) return moved;                                                                                \
        const item_t key = item(runs, a_size + b);                                                                    \
        const size_type in_a = name##_copies(less, runs, key, a, true, a);                                            \
        const size_type surplus = in_a - name##_copies(less, runs, key, a_size + b, true, min(b, in_a));              \
        const size_type more = name##_copies(less, runs, key, a_size + b, false, min(b_size - b, (surplus + 1) / 2)); \
        moved.a -= min(more, surplus - more);                                                                         \
        moved.b += more;                                                                                              \
        return moved;                                                                                                 \
    }

DEFINE_BALANCED_PATH(balance_ranges, two_ranges, ITEM_OF_EITHER, index_t)

// Part i has the `stride` items from i * stride on, give or take one. The last cut is the end of both ranges.
KERNEL void cut_parts(PARAMETERS(less), RANGE_PARAMETERS, index_t stride, global cut* cuts) {
    BIND(less);
    BIND_RANGES;
    const ulong size = (ulong)ranges.a_size + b_size, wanted = (ulong)global_id() * stride;
    if (wanted >= size + stride) return;
    const index_t taken = (index_t)min(wanted, size);
    const index_t from_a = cut_ranges(less, ranges, taken);
    cuts[global_id()] = balance_ranges(less, ranges, ranges.a_size, b_size, from_a, taken - from_a);
}

// Returns the items between two cuts. They are no more than `most`, even if the ranges are not sorted.
INLINE two_ranges part_between(two_ranges ranges, global const cut* cuts, index_t most) {
    const index_t a_size = min(EXCESS(cuts[1].a, cuts[0].a), most);
    const two_ranges part = {ranges.a + cuts[0].a, ranges.b + cuts[0].b, a_size,
                             min(EXCESS(cuts[1].b, cuts[0].b), most - a_size)};
    return part;
}

// A step takes an item of either range, or a pair. An operation is a mask with a bit for each step that it keeps.
enum { TAKES_A = 1, TAKES_B = 2 };

#define PART_PARAMETERS PARAMETERS(less), RANGE_PARAMETERS, index_t stride, global const cut *cuts, uint kept_steps
