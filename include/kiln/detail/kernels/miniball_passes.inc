// Generated from kernels/miniball/passes.cl by cmake/embed_kernels.cmake. Edit that file, not this one.

#define KILN_DETAIL_FOR_STREAMED(set, i) \
    KILN_DETAIL_UNROLL_STREAM            \
    for (index_t i = KILN_DETAIL_FIRST_STREAMED + set_member(set); i < (set)->size; i += KILN_DETAIL_PARTITION_SIZE)

KILN_DETAIL_INLINE real widened(real extent, point offset) {
    real reach = magnitude(offset.at[0]);
    KILN_DETAIL_UNROLL_AXES
    for (int axis = 1; axis < KILN_DETAIL_DIMENSION; ++axis) reach = greater(reach, magnitude(offset.at[axis]));
    return greater(extent, reach);
}

KILN_DETAIL_INLINE frame enter_frame(point_set* set) {
    const point origin = set_point(set, (point_index)0);
    real extent = 0;
#if KILN_DETAIL_HOLDS_POINTS
    KILN_DETAIL_FOR_HELD(set, k) { extent = widened(extent, minus(set->held[k], origin)); }
#endif
#if KILN_DETAIL_STREAMS_POINTS
    KILN_DETAIL_FOR_STREAMED(set, i) { extent = widened(extent, minus(set_point(set, i), origin)); }
#endif
    const farthest widest = {bits_of(extent), (point_index)0};
    const frame f = frame_around(origin, real_from(set_farthest(set, widest).distance));
#if KILN_DETAIL_HOLDS_POINTS
    KILN_DETAIL_FOR_HELD(set, k) { set->held[k] = into_frame(f, set->held[k]); }
#endif
    return f;
}

KILN_DETAIL_INLINE farthest find_farthest(const point_set* set, frame f, point center) {
    farthest best = {(real_bits)0, (point_index)0};
#if KILN_DETAIL_HOLDS_POINTS
    KILN_DETAIL_FOR_HELD(set, k) { consider(&best, minus(set->held[k], center), (point_index)(k * KILN_DETAIL_PARTITION_SIZE)); }
    best.index = best.distance > 0 ? best.index + (point_index)set_member(set) : best.index;
#endif
#if KILN_DETAIL_STREAMS_POINTS
    KILN_DETAIL_FOR_STREAMED(set, i) { consider(&best, minus(into_frame(f, set_point(set, i)), center), i); }
#else
    (void)f;
#endif
    return set_farthest(set, best);
}
