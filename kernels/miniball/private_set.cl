// A set of points that one work-item has in its private memory, as flat coordinates. It defines what miniball/passes.cl
// asks of a set.
//
// Prelude: what miniball/numbers.cl asks for, with LANES of 1.
#include "miniball/point.cl"

#define PARTITION_SIZE 1
#define KILN_HOLDS_POINTS 0
#define KILN_STREAMS_POINTS 1
#define first_streamed 0
#define KILN_UNROLL_STREAM

typedef struct {
    const scalar* coordinates;
    index_t size;
} point_set;

INLINE point set_point(const point_set* set, index_t i) {
    point result;
    KILN_FOR_AXES(axis) { result.at[axis] = set->coordinates[i * DIMENSION + axis]; }
    return result;
}

INLINE index_t set_lane(const point_set* set) { return (void)set, 0; }
INLINE farthest set_farthest(const point_set* set, farthest best) { return (void)set, best; }
INLINE bool set_any(const point_set* set, bool condition) { return (void)set, condition; }
