// The points of one ball, as one work-item sees them.
//
// Prelude: the function `coordinates`; FIXED_POINTS, the size of every set if the points are to stay in registers, or 0
// if each pass is to read them again.
#include "function/captures.cl"
#include "miniball/basis.cl"

typedef struct {
    CAPTURES(coordinates) coordinates;
    index_t first, size;
#if FIXED_POINTS
    point points[FIXED_POINTS];
#endif
} point_set;

INLINE point set_point_anywhere(const point_set* set, index_t i) {
    point result;
    FOR_AXES(axis) { result.at[axis] = kiln_coordinates(set->coordinates, ((ulong)set->first + i) * DIMENSION + axis); }
    return result;
}

#if FIXED_POINTS
#define UNROLL_POINTS UNROLL
INLINE index_t set_size(const point_set* set) { return (void)set, FIXED_POINTS; }
INLINE point set_point(const point_set* set, index_t i) { return set->points[i]; }
#else
#define UNROLL_POINTS
INLINE index_t set_size(const point_set* set) { return set->size; }
INLINE point set_point(const point_set* set, index_t i) { return set_point_anywhere(set, i); }
#endif

INLINE void open_set(point_set* set, CAPTURES(coordinates) coordinates, index_t first, index_t size) {
    set->coordinates = coordinates;
    set->first = first;
    set->size = size;
#if FIXED_POINTS
    UNROLL
    for (index_t i = 0; i < FIXED_POINTS; ++i) set->points[i] = set_point_anywhere(set, i);
#endif
}
