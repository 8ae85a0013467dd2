// Two sorted inputs that lie apart, and the merge path search that finds which parts of them make a given part of the
// output.
//
// Prelude: what merge/path.cl asks for.
#include "merge/path.cl"

typedef struct {
    global const item_t *a, *b;
    index_t a_size, b_size;
} two_ranges;

#define RANGE_PARAMETERS \
    global const item_t *a, index_t a_offset, COUNT_PARAMETERS, global const item_t *b, index_t b_offset, index_t b_size
#define BIND_RANGES \
    BIND_COUNT;     \
    const two_ranges ranges = {a + a_offset, b + b_offset, count, b_size}

#define ITEM_OF_EITHER(ranges, i) (*((i) < (ranges).a_size ? (ranges).a + (i) : (ranges).b + ((i) - (ranges).a_size)))
DEFINE_MERGE_PATH(merge_path_of_two, two_ranges, ITEM_OF_EITHER, index_t)

// Returns how many of the first `outputs` items come from the first range.
INLINE index_t cut_ranges(CAPTURES(less) less, two_ranges ranges, index_t outputs) {
    return merge_path_of_two(less, ranges, ranges.a_size, ranges.b_size, min(outputs, ranges.a_size + ranges.b_size));
}

// Returns the inputs between two cuts, which make at most `size` outputs from `first` on. They lie within the ranges
// even if those are not sorted and the cuts do not fit together.
INLINE two_ranges between_cuts(two_ranges ranges, index_t first, index_t size, index_t cut, index_t next_cut) {
    size = min(size, ranges.a_size + ranges.b_size - first);
    const index_t from_a = clamp(next_cut, cut, cut + size) - cut;
    const two_ranges part = {ranges.a + cut, ranges.b + (first - cut), from_a, size - from_a};
    return part;
}
