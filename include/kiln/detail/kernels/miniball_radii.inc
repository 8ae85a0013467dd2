// Copied from kernels/miniball/radii.cl by cmake/embed_kernels.cmake. Edit that file, not this one.
// The solver's passes over a set of balls. The set stands for all the points in those, so the farthest point from a
// centre lies on the far side of some ball. The basis holds such points, and approaches the best ones as it pivots. A
// ball with a negative radius has no points. This file is also compiled as C++.
//
// Prelude: KILN_HAS_RADII, without which this file is empty; and what miniball/passes.cl asks for, with a set that
// streams all its points and defines set_radius(set, i).
#ifndef __cplusplus
#include "miniball/passes.cl"
#endif

#ifdef KILN_HAS_RADII

// The distance is 0 if all balls are empty.
KILN_INLINE farthest find_largest(const point_set* set) {
    farthest best = {(real_bits)0, (point_index)0};
    KILN_FOR_STREAMED(set, i) {
        const real radius = set_radius(set, i);
        keep_farther(&best, radius < 0 ? 0 : bits_of(magnitude(radius)) + 1, i);
    }
    return set_farthest(set, best);
}

KILN_INLINE mask holds_nothing(const point_set* set) { return find_largest(set).distance == 0; }

// The origin is the centre of the largest ball. If that holds all others, the first two points of the basis then lie
// opposite each other on it.
KILN_INLINE frame enter_frame(const point_set* set) {
    const point origin = set_point(set, find_largest(set).index);
    real extent = 0;
    KILN_FOR_STREAMED(set, i) {
        const real radius = set_radius(set, i);
        if (radius >= 0) extent = widened(greater(extent, radius), minus(set_point(set, i), origin));
    }
    const farthest widest = {bits_of(extent), (point_index)0};
    return frame_around(origin, real_from(set_farthest(set, widest).distance));
}

KILN_INLINE real radius_in_frame(frame f, real radius) { return radius * f.scale * f.halving; }

// Returns the ball that reaches farthest from `center`, with the square of that reach.
KILN_INLINE farthest find_farthest(const point_set* set, frame f, point center) {
    farthest best = {(real_bits)0, (point_index)0};
    KILN_FOR_STREAMED(set, i) {
        const real radius = set_radius(set, i);
        const point offset = minus(into_frame(f, set_point(set, i)), center);
        const real reach = square_root(squared_length(offset)) + radius_in_frame(f, radius);
        keep_farther(&best, radius < 0 ? 0 : bits_of(reach * reach), i);
    }
    return set_farthest(set, best);
}

// An empty ball is the farthest only if all others are points at the origin.
KILN_INLINE point farthest_point(const point_set* set, frame f, point center, point_index index) {
    const real radius = set_radius(set, index);
    if (radius < 0) return point_of_all((real)0);
    const point own = into_frame(f, set_point(set, index));
    point direction = minus(own, center);
    if (squared_length(direction) < least_normal / real_epsilon) direction.at[0] = 1;  // Any direction will then do.
    return plus_multiple(own, radius_in_frame(f, radius) / square_root(squared_length(direction)), direction);
}

#endif
