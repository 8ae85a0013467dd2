// Generated from kernels/miniball/point.cl by cmake/embed_kernels.cmake. Edit that file, not this one.

#define KILN_DETAIL_FOR_AXES(axis) \
    KILN_DETAIL_UNROLL_AXES        \
    for (int axis = 0; axis < KILN_DETAIL_DIMENSION; ++axis)

typedef struct {
    real at[KILN_DETAIL_DIMENSION];
} point;

KILN_DETAIL_INLINE point point_of_all(real coordinate) {
    point result;
    KILN_DETAIL_FOR_AXES(axis) { result.at[axis] = coordinate; }
    return result;
}

KILN_DETAIL_INLINE point minus(point a, point b) {
    KILN_DETAIL_FOR_AXES(axis) { a.at[axis] -= b.at[axis]; }
    return a;
}

KILN_DETAIL_INLINE point times(point a, real factor) {
    KILN_DETAIL_FOR_AXES(axis) { a.at[axis] *= factor; }
    return a;
}

KILN_DETAIL_INLINE point plus_multiple(point a, real factor, point b) {
    KILN_DETAIL_FOR_AXES(axis) { a.at[axis] += factor * b.at[axis]; }
    return a;
}

KILN_DETAIL_INLINE point pick(mask condition, point a, point b) {
    KILN_DETAIL_FOR_AXES(axis) { a.at[axis] = condition ? a.at[axis] : b.at[axis]; }
    return a;
}

KILN_DETAIL_INLINE real inner(point a, point b) {
    real sum = a.at[0] * b.at[0];
    KILN_DETAIL_UNROLL_AXES
    for (int axis = 1; axis < KILN_DETAIL_DIMENSION; ++axis) sum += a.at[axis] * b.at[axis];
    return sum;
}

KILN_DETAIL_INLINE real squared_length(point a) { return inner(a, a); }

KILN_DETAIL_INLINE real clamped(real value, real least, real most) { return value < least ? least : value > most ? most : value; }

typedef struct {
    point minus_origin;
    real halving, doubling;
    real scale, unscale;
} frame;

KILN_DETAIL_INLINE frame frame_around(point origin, real extent) {
    const mask overflows = extent > KILN_DETAIL_GREATEST_REAL;
    const real size = clamped(extent, (real)KILN_DETAIL_LEAST_NORMAL, (real)(1 / KILN_DETAIL_LEAST_NORMAL));
    const real_bits exponent = bits_of(size) & bits_of((real)KILN_DETAIL_INFINITY);
    frame f;
    f.halving = overflows ? (real)0.5f : (real)1;
    f.doubling = overflows ? (real)2 : (real)1;
    f.minus_origin = times(origin, -f.halving);
    f.unscale = real_from(exponent);
    f.scale = real_from(2 * bits_of((real)1) - exponent);
    return f;
}

KILN_DETAIL_INLINE point into_frame(frame f, point p) { return times(plus_multiple(f.minus_origin, f.halving, p), f.scale); }

KILN_DETAIL_INLINE point out_of_frame(frame f, point p) {
    p = times(minus(times(p, f.unscale), f.minus_origin), f.doubling);
    KILN_DETAIL_FOR_AXES(axis) { p.at[axis] = clamped(p.at[axis], (real)-KILN_DETAIL_GREATEST_REAL, (real)KILN_DETAIL_GREATEST_REAL); }
    return p;
}

typedef struct {
    real_bits distance;
    point_index index;
} farthest;

KILN_DETAIL_INLINE void consider(farthest* best, point offset, point_index index) {
    const real_bits distance = bits_of(squared_length(offset));
    const mask is_farther = distance > best->distance;
    best->distance = is_farther ? distance : best->distance;
    best->index = is_farther ? index : best->index;
}
