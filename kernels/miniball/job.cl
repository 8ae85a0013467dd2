// What every Miniball kernel is given: the points, and the offsets that cut them into sets.
//
// Prelude: the functions `offsets` and `points`. If POINTS_ARE_FLAT, `points` gives one coordinate, and otherwise a
// point_bytes that starts with a point. Point 0 can always be read.
#include "language/captures.cl"
#include "miniball/point.cl"

#define JOB_PARAMETERS \
    PARAMETERS(points), index_t point_count, PARAMETERS(offsets), PARAMETERS(balls), index_t ball_count
#define BIND_JOB   \
    BIND(points);  \
    BIND(offsets); \
    BIND(balls)

#if LANES == 1
typedef point scalar_point;
#else
typedef struct {
    scalar at[DIMENSION];
} scalar_point;
#endif

INLINE scalar_point read_point(CAPTURES(points) points, index_t i) {
    scalar_point result;
#if POINTS_ARE_FLAT
    FOR_AXES(axis) { result.at[axis] = kiln_points(points, (ulong)i * DIMENSION + axis); }
#else
    const union {
        point_bytes bytes;
        scalar at[DIMENSION];
    } both = {kiln_points(points, i)};
    FOR_AXES(axis) { result.at[axis] = both.at[axis]; }
#endif
    return result;
}

// The points of one set. It has none if its offsets are not valid.
typedef struct {
    index_t first, size;
    bool is_valid;
} span;

INLINE span span_of(CAPTURES(offsets) offsets, index_t point_count, index_t ball) {
    // A negative offset arrives as a huge one, and fails the same test.
    const ulong first = kiln_offsets(offsets, ball), end = kiln_offsets(offsets, (ulong)ball + 1);
    const bool is_valid = first <= end && end <= point_count;
    return (span){(index_t)first, is_valid ? (index_t)(end - first) : 0, is_valid};
}

// Work-items that move in step all solve something. Those with no set to solve take point 0.
INLINE span span_to_solve(span set, bool is_wanted) { return is_wanted && set.size != 0 ? set : (span){0, 1, true}; }
