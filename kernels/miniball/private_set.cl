// A set of points that one work-item has in its private memory, as flat coordinates. miniball/lone_set.cl defines the
// rest of what miniball/passes.cl asks of a set.
//
// Prelude: what miniball/numbers.cl asks for, with LANES of 1.
#include "miniball/point.cl"

typedef struct {
    const scalar* coordinates;
    index_t size;
} point_set;

INLINE point set_point(const point_set* set, index_t i) {
    point result;
    KILN_FOR_AXES(axis) { result.at[axis] = set->coordinates[i * DIMENSION + axis]; }
    return result;
}
