// One work-item's share of a chunk of plain points, which lie GROUP_SIZE apart. miniball/lone_set.cl defines the rest
// of what miniball/passes.cl asks of a set.
//
// Prelude: POINT_REALS, the number of reals from one point to the next; and what miniball/numbers.cl asks for, with
// LANES of 1.
#include "miniball/point.cl"

typedef struct {
    global const real* first;
    index_t size;
} point_set;

INLINE global const real* row_of(const point_set* set, index_t i) {
    return set->first + (ulong)i * (GROUP_SIZE * POINT_REALS);
}

INLINE point set_point(const point_set* set, index_t i) {
    point result;
    KILN_FOR_AXES(axis) { result.at[axis] = row_of(set, i)[axis]; }
    return result;
}

INLINE real set_radius(const point_set* set, index_t i) { return row_of(set, i)[dimension]; }
