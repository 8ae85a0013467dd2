// Copied from kernels/miniball/passes.cl by cmake/embed_kernels.cmake. Edit that file, not this one.
// The solver's passes over a set of points. A partition of partition_size work-items shares each pass, and its lane m
// takes the points m, m + partition_size, and so on. A lane may hold the first of its points in private memory, and it
// streams the others from where they lie. This file is also compiled as C++.
//
// Prelude: what miniball/numbers.cl asks for. An earlier file, one of those named *_set.cl, defines point_set and:
//     set_point(set, i)          returns any point, as it was given
//     set_lane(set)              returns this work-item's number within its partition
//     set_farthest(set, best)    returns the farthest of the results of the partition's lanes
//     set_any(set, condition)    returns whether the condition holds for any set that keeps in step with this one
//     KILN_HOLDS_POINTS          if 1, set->held and KILN_FOR_HELD(set, k) exist; spare slots repeat the last point
//     KILN_STREAMS_POINTS        if 1, set->size and KILN_UNROLL_STREAM exist, and streaming starts at first_streamed
#ifndef __cplusplus
#include "miniball/point.cl"
#endif

#define KILN_FOR_STREAMED(set, i) \
    KILN_UNROLL_STREAM            \
    for (index_t i = first_streamed + set_lane(set); i < (set)->size; i += partition_size)

KILN_INLINE real widened(real extent, point offset) {
    real reach = magnitude(offset.at[0]);
    KILN_FOR_AXES_FROM(axis, 1) { reach = greater(reach, magnitude(offset.at[axis])); }
    return greater(extent, reach);
}

// miniball/radii.cl has the rest for a set of balls.
#ifndef KILN_HAS_RADII

KILN_INLINE mask holds_nothing(const point_set* set) { return (void)set, (mask)0; }

// Chooses the frame, and moves the held points into it.
KILN_INLINE frame enter_frame(point_set* set) {
    const point origin = set_point(set, (point_index)0);
    real extent = 0;
#if KILN_HOLDS_POINTS
    KILN_FOR_HELD(set, k) { extent = widened(extent, minus(set->held[k], origin)); }
#endif
#if KILN_STREAMS_POINTS
    KILN_FOR_STREAMED(set, i) { extent = widened(extent, minus(set_point(set, i), origin)); }
#endif
    const farthest widest = {bits_of(extent), (point_index)0};
    const frame f = frame_around(origin, real_from(set_farthest(set, widest).distance));
#if KILN_HOLDS_POINTS
    KILN_FOR_HELD(set, k) { set->held[k] = into_frame(f, set->held[k]); }
#endif
    return f;
}

// Returns the point that is farthest from `center`, which is given in the frame.
KILN_INLINE farthest find_farthest(const point_set* set, frame f, point center) {
    farthest best = {(real_bits)0, (point_index)0};
#if KILN_HOLDS_POINTS
    KILN_FOR_HELD(set, k) { consider(&best, minus(set->held[k], center), (point_index)(k * partition_size)); }
    best.index = best.distance > 0 ? best.index + (point_index)set_lane(set) : best.index;
#endif
#if KILN_STREAMS_POINTS
    KILN_FOR_STREAMED(set, i) { consider(&best, minus(into_frame(f, set_point(set, i)), center), i); }
#else
    (void)f;
#endif
    return set_farthest(set, best);
}

// Returns the point that find_farthest has found for this centre, in the frame.
KILN_INLINE point farthest_point(const point_set* set, frame f, point center, point_index index) {
    return (void)center, into_frame(f, set_point(set, index));
}

#endif
