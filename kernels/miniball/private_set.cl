// A set in a work-item's private memory, as flat coordinates.
#include "miniball/point.cl"

#define PARTITION_SIZE 1
#define HOLDS_POINTS 0
#define STREAMS_POINTS 1
#define FIRST_STREAMED 0
#define UNROLL_STREAM

typedef struct {
    const scalar* coordinates;
    index_t size;
} point_set;

INLINE point set_point(const point_set* set, index_t i) {
    point result;
    FOR_AXES(axis) { result.at[axis] = set->coordinates[i * DIMENSION + axis]; }
    return result;
}

INLINE index_t set_member(const point_set* set) { return (void)set, 0; }
INLINE farthest set_farthest(const point_set* set, farthest best) { return (void)set, best; }
INLINE bool set_any(const point_set* set, bool condition) { return (void)set, condition; }
