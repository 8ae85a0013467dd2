// The solver's passes over a set. A partition of PARTITION_SIZE work-items shares each pass, and member m takes the
// points m, m + PARTITION_SIZE, and so on. It may hold the first of those, and streams the others from memory. Also
// compiled as C++.
//
// A file before this one defines point_set and:
//
//     set_point(set, i)          any point, as it was given
//     set_member(set)            this work-item's number in its partition
//     set_farthest(set, best)    the best of the partition's results
//     set_any(set, condition)    whether it holds for any set that must keep in step with this one
//     HOLDS_POINTS               if set: set->held, and FOR_HELD(set, k). Spare places repeat the last point.
//     STREAMS_POINTS             if set: set->size, FIRST_STREAMED, at which streaming starts, and UNROLL_STREAM
#include "miniball/point.cl"

#define FOR_STREAMED(set, i) \
    UNROLL_STREAM            \
    for (index_t i = FIRST_STREAMED + set_member(set); i < (set)->size; i += PARTITION_SIZE)

INLINE real widened(real extent, point offset) {
    real reach = magnitude(offset.at[0]);
    UNROLL_AXES
    for (int axis = 1; axis < DIMENSION; ++axis) reach = greater(reach, magnitude(offset.at[axis]));
    return greater(extent, reach);
}

// Chooses the frame, and moves the held points into it.
INLINE frame enter_frame(point_set* set) {
    const point origin = set_point(set, (point_index)0);
    real extent = 0;
#if HOLDS_POINTS
    FOR_HELD(set, k) { extent = widened(extent, minus(set->held[k], origin)); }
#endif
#if STREAMS_POINTS
    FOR_STREAMED(set, i) { extent = widened(extent, minus(set_point(set, i), origin)); }
#endif
    const farthest widest = {bits_of(extent), (point_index)0};
    const frame f = frame_around(origin, real_from(set_farthest(set, widest).distance));
#if HOLDS_POINTS
    FOR_HELD(set, k) { set->held[k] = into_frame(f, set->held[k]); }
#endif
    return f;
}

// `center` is in the frame.
INLINE farthest find_farthest(const point_set* set, frame f, point center) {
    farthest best = {(real_bits)0, (point_index)0};
#if HOLDS_POINTS
    FOR_HELD(set, k) { consider(&best, minus(set->held[k], center), (point_index)(k * PARTITION_SIZE)); }
    best.index = best.distance > 0 ? best.index + (point_index)set_member(set) : best.index;
#endif
#if STREAMS_POINTS
    FOR_STREAMED(set, i) { consider(&best, minus(into_frame(f, set_point(set, i)), center), i); }
#else
    (void)f;
#endif
    return set_farthest(set, best);
}
