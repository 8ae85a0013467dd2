// Points, and the frame of coordinates in which the solver sees them. This file is also compiled as C++.
//
// Prelude: what miniball/numbers.cl asks for.
#ifndef __cplusplus
#include "miniball/numbers.cl"
#endif

#define KILN_FOR_AXES_FROM(axis, first) KILN_UNROLL_AXES for (int axis = first; axis < dimension; ++axis)
#define KILN_FOR_AXES(axis) KILN_FOR_AXES_FROM(axis, 0)

typedef struct {
    real at[dimension];
} point;

KILN_INLINE point point_of_all(real coordinate) {
    point result;
    KILN_FOR_AXES(axis) { result.at[axis] = coordinate; }
    return result;
}

KILN_INLINE point minus(point a, point b) {
    KILN_FOR_AXES(axis) { a.at[axis] -= b.at[axis]; }
    return a;
}

KILN_INLINE point times(point a, real factor) {
    KILN_FOR_AXES(axis) { a.at[axis] *= factor; }
    return a;
}

KILN_INLINE point plus_multiple(point a, real factor, point b) {
    KILN_FOR_AXES(axis) { a.at[axis] += factor * b.at[axis]; }
    return a;
}

// These load both sides first. AMD's and Intel's compilers turn a choice between two loads into a choice between two
// addresses, which takes the whole struct out of the registers.
KILN_INLINE real pick_real(mask condition, real a, real b) { return condition ? a : b; }
KILN_INLINE point_index pick_index(mask condition, point_index a, point_index b) { return condition ? a : b; }

KILN_INLINE point pick(mask condition, point a, point b) {
    KILN_FOR_AXES(axis) { a.at[axis] = pick_real(condition, a.at[axis], b.at[axis]); }
    return a;
}

KILN_INLINE real inner(point a, point b) {
    real sum = a.at[0] * b.at[0];
    KILN_FOR_AXES_FROM(axis, 1) { sum += a.at[axis] * b.at[axis]; }
    return sum;
}

KILN_INLINE real squared_length(point a) { return inner(a, a); }

KILN_INLINE real clamped(real value, real least, real most) {
    return value < least ? least : value > most ? most : value;
}

// In a frame, coordinates are relative to a point of the set, and are multiplied by a power of two that brings them
// near 1. Neither a far origin nor a tiny or huge set then costs precision. The coordinates are halved first if their
// differences would overflow.
typedef struct {
    point minus_origin;
    real halving, doubling;  // Both are 1 unless the differences would overflow.
    real scale, unscale;
} frame;

// `extent` is the largest difference from `origin` along any axis.
KILN_INLINE frame frame_around(point origin, real extent) {
    const mask overflows = extent > greatest_real;
    const real size = clamped(extent, (real)least_normal, (real)(1 / least_normal));
    const real_bits exponent = bits_of(size) & bits_of((real)real_infinity);
    frame f;
    f.halving = overflows ? (real)0.5f : (real)1;
    f.doubling = overflows ? (real)2 : (real)1;
    f.minus_origin = times(origin, -f.halving);
    f.unscale = real_from(exponent);
    f.scale = real_from(2 * bits_of((real)1) - exponent);
    return f;
}

KILN_INLINE point into_frame(frame f, point p) { return times(plus_multiple(f.minus_origin, f.halving, p), f.scale); }

KILN_INLINE point out_of_frame(frame f, point p) {
    p = times(minus(times(p, f.unscale), f.minus_origin), f.doubling);
    KILN_FOR_AXES(axis) { p.at[axis] = clamped(p.at[axis], (real)-greatest_real, (real)greatest_real); }
    return p;
}

// A squared distance, and the index of the point that has it. The bits of such numbers order as the numbers do, with
// NaN above all others.
typedef struct {
    real_bits distance;
    point_index index;
} farthest;

// Keeps the farther of `best` and a new point. Of equally far points, it keeps the first.
KILN_INLINE void keep_farther(farthest* best, real_bits distance, point_index index) {
    const mask is_farther = distance > best->distance;
    best->distance = is_farther ? distance : best->distance;
    best->index = is_farther ? index : best->index;
}

KILN_INLINE void consider(farthest* best, point offset, point_index index) {
    keep_farther(best, bits_of(squared_length(offset)), index);
}
