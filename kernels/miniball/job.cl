// The input of every Miniball kernel: the points, and the offsets that cut them into sets.
//
// Prelude: the functions `offsets` and `points`, of an index; POINTS_ARE_FLAT; the type point_bytes; and what
// miniball/numbers.cl asks for. If POINTS_ARE_FLAT is 1, `points` returns one coordinate. Otherwise it returns a
// point_bytes, which starts with a point, and with KILN_HAS_RADII goes on with a radius. Point 0 can always be read.
#include "language/count.cl"
#include "miniball/point.cl"

#define JOB_PARAMETERS PARAMETERS(points), index_t point_count, PARAMETERS(offsets), PARAMETERS(balls), COUNT_PARAMETERS
#define BIND_JOB   \
    BIND(points);  \
    BIND(offsets); \
    BIND(balls);   \
    BIND_COUNT;    \
    const index_t ball_count = count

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
    KILN_FOR_AXES(axis) { result.at[axis] = kiln_points(points, (ulong)i * DIMENSION + axis); }
#else
    const union {
        point_bytes bytes;
        scalar at[DIMENSION];
    } both = {kiln_points(points, i)};
    KILN_FOR_AXES(axis) { result.at[axis] = both.at[axis]; }
#endif
    return result;
}

#ifdef KILN_HAS_RADII
INLINE scalar read_radius(CAPTURES(points) points, index_t i) {
    const union {
        point_bytes bytes;
        scalar at[DIMENSION + 1];
    } both = {kiln_points(points, i)};
    return both.at[DIMENSION];
}
#endif

// The indices of the points of one set. A set whose offsets are not valid has no points.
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

// Work-items that keep in step must all solve something, so those with no set to solve take point 0 as a stand-in.
INLINE span span_to_solve(span set, bool is_wanted) { return is_wanted && set.size != 0 ? set : (span){0, 1, true}; }
