// Generated from kernels/miniball/point.cl by cmake/embed_kernels.cmake. Edit that file, not this one.
#pragma once

#include <kiln/detail/codegen/kernel_file.hpp>
#include <kiln/detail/kernels/miniball/numbers.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file miniball_point{"miniball/point.cl", {&miniball_numbers}, R"opencl(// Points, and the frame in which the solver sees them. Also compiled as C++.
// includes miniball/numbers.cl

#define FOR_AXES(axis) \
    UNROLL_AXES        \
    for (int axis = 0; axis < DIMENSION; ++axis)

typedef struct {
    real at[DIMENSION];
} point;

INLINE point point_of_all(real coordinate) {
    point result;
    FOR_AXES(axis) { result.at[axis] = coordinate; }
    return result;
}

INLINE point minus(point a, point b) {
    FOR_AXES(axis) { a.at[axis] -= b.at[axis]; }
    return a;
}

INLINE point times(point a, real factor) {
    FOR_AXES(axis) { a.at[axis] *= factor; }
    return a;
}

INLINE point plus_multiple(point a, real factor, point b) {
    FOR_AXES(axis) { a.at[axis] += factor * b.at[axis]; }
    return a;
}

INLINE point pick(mask condition, point a, point b) {
    FOR_AXES(axis) { a.at[axis] = condition ? a.at[axis] : b.at[axis]; }
    return a;
}

INLINE real inner(point a, point b) {
    real sum = a.at[0] * b.at[0];
    UNROLL_AXES
    for (int axis = 1; axis < DIMENSION; ++axis) sum += a.at[axis] * b.at[axis];
    return sum;
}

INLINE real squared_length(point a) { return inner(a, a); }

INLINE real clamped(real value, real least, real most) { return value < least ? least : value > most ? most : value; }

// Coordinates relative to a point of the set, times a power of two that brings them near 1. So neither a far origin
// nor a tiny or huge set costs precision. They are halved first if their differences would overflow.
typedef struct {
    point minus_origin;
    real halving, doubling;  // both 1, as a rule
    real scale, unscale;
} frame;

// `extent` is the largest difference from `origin` along any axis.
INLINE frame frame_around(point origin, real extent) {
    const mask overflows = extent > GREATEST_REAL;
    const real size = clamped(extent, (real)LEAST_NORMAL, (real)(1 / LEAST_NORMAL));
    const real_bits exponent = bits_of(size) & bits_of((real)INFINITY);
    frame f;
    f.halving = overflows ? (real)0.5f : (real)1;
    f.doubling = overflows ? (real)2 : (real)1;
    f.minus_origin = times(origin, -f.halving);
    f.unscale = real_from(exponent);
    f.scale = real_from(2 * bits_of((real)1) - exponent);
    return f;
}

INLINE point into_frame(frame f, point p) { return times(plus_multiple(f.minus_origin, f.halving, p), f.scale); }

INLINE point out_of_frame(frame f, point p) {
    p = times(minus(times(p, f.unscale), f.minus_origin), f.doubling);
    FOR_AXES(axis) { p.at[axis] = clamped(p.at[axis], (real)-GREATEST_REAL, (real)GREATEST_REAL); }
    return p;
}

// A squared distance and the point that has it. Such bits order as the numbers do, with NaN above all.
typedef struct {
    real_bits distance;
    point_index index;
} farthest;

// Of equally far points, the first stays.
INLINE void consider(farthest* best, point offset, point_index index) {
    const real_bits distance = bits_of(squared_length(offset));
    const mask is_farther = distance > best->distance;
    best->distance = is_farther ? distance : best->distance;
    best->index = is_farther ? index : best->index;
}
)opencl"};

}  // namespace kiln::detail::kernels
