// Generated from kernels/miniball/solve.cl by cmake/embed_kernels.cmake. Edit that file, not this one.
#pragma once

#include <kiln/detail/codegen/kernel_file.hpp>
#include <kiln/detail/kernels/miniball/basis.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file miniball_solve{"miniball/solve.cl", {&miniball_basis}, R"opencl(// The smallest ball around a set of points, by pivoting: add the point farthest from the centre to the basis, until the
// distance to it meets the basis' lower bound.
//
// The work is done relative to the first point and scaled by a power of two, so that neither a far origin nor a tiny
// or huge set costs precision. The radius is measured last, from the centre as it is returned, and rounded up by more
// than that measurement can err. So the ball holds every point even if the pivots ran out.
//
// Prelude: real, REAL_BYTES, DIMENSION, HAS_DENORMALS. The including file defines point_set, set_size, set_point
// (whose index is a constant after UNROLL_POINTS) and set_point_anywhere.
// includes miniball/basis.cl

#if REAL_BYTES == 4
#define EPSILON FLT_EPSILON
#define LEAST_NORMAL FLT_MIN
#define EXPONENT_BIAS 127
INLINE int biased_exponent(real value) { return as_int(value) >> 23; }
INLINE real power_of_two(int biased) { return as_float(biased << 23); }
#else
#define EPSILON DBL_EPSILON
#define LEAST_NORMAL DBL_MIN
#define EXPONENT_BIAS 1023
INLINE int biased_exponent(real value) { return (int)(as_long(value) >> 52); }
INLINE real power_of_two(int biased) { return as_double((long)biased << 52); }
#endif

#define MAX_PIVOTS (16 + 8 * DIMENSION)
#define GAP_TOLERANCE (1 + (8 + DIMENSION) * EPSILON)
// A distance errs by (DIMENSION + 2) / 4 epsilons, OpenCL's square root by 3, and the product that follows by a half.
#define RADIUS_INFLATION (1 + ((DIMENSION + 3) / 4 + 5) * EPSILON)

typedef struct {
    point center;
    real radius;
} ball;

typedef struct {
    point origin;
    real scale, unscale;
} frame;

INLINE point in_frame(frame f, point p) { return times(minus(p, f.origin), f.scale); }

INLINE ball ball_without_center(real radius) {
    ball result;
    FOR_AXES(axis) { result.center.at[axis] = radius < 0 ? 0 : radius; }
    result.radius = radius;
    return result;
}

// What a radius can lose to underflow: the rounding of one denormal, or whole differences where they are flushed.
INLINE real underflow_slack(real cover) {
#if HAS_DENORMALS
    return cover > 0 ? LEAST_NORMAL * EPSILON : 0;
#else
    (void)cover;
    return LEAST_NORMAL * (DIMENSION + 1);
#endif
}

// The largest difference from the first point along any axis, and the point that has it. NaN unless all are finite.
INLINE real measure_extent(const point_set* set, index_t* widest) {
    real extent = 0, poison = 0;
    *widest = 0;
    UNROLL_POINTS
    for (index_t i = 0; i < set_size(set); ++i) {
        const point p = set_point(set, i), difference = minus(p, set_point(set, 0));
        real reach = 0;
        FOR_AXES(axis) {
            reach = fmax(reach, fabs(difference.at[axis]));
            poison += 0 * p.at[axis];
        }
        if (reach > extent) {
            extent = reach;
            *widest = i;
        }
    }
    return extent + poison;
}

// The greatest squared distance from `center`, which is given in the frame, and the point that has it.
INLINE real find_farthest(const point_set* set, frame f, point center, index_t* farthest) {
    real greatest = 0;
    *farthest = 0;
    UNROLL_POINTS
    for (index_t i = 0; i < set_size(set); ++i) {
        const real distance = squared_length(minus(in_frame(f, set_point(set, i)), center));
        if (!(distance <= greatest)) {  // a centre that has broken down to NaN must not look close
            greatest = distance;
            *farthest = i;
        }
    }
    return greatest;
}

// The best centre that the pivots reach, in the frame.
INLINE point find_center(const point_set* set, frame f, index_t start) {
    const point first = in_frame(f, set_point_anywhere(set, start));
    index_t farthest;
    real lower = find_farthest(set, f, first, &farthest) / 4, upper = INFINITY;
    basis b;
    basis_start(&b, first, in_frame(f, set_point_anywhere(set, farthest)));
    point best_center = b.center;
    for (int pivots = 0;; ++pivots) {
        const real cover = find_farthest(set, f, b.center, &farthest);
        best_center = pick(cover < upper, b.center, best_center);
        upper = fmin(upper, cover);
        if (upper <= lower * GAP_TOLERANCE || pivots == MAX_PIVOTS) return best_center;
        basis_add(&b, in_frame(f, set_point_anywhere(set, farthest)));
        lower = fmax(lower, basis_lower_bound(&b));
    }
}

INLINE ball smallest_ball(const point_set* set) {
    if (set_size(set) == 0) return ball_without_center(-1);
    index_t widest;
    const real extent = measure_extent(set, &widest);
    if (isnan(extent)) return ball_without_center(NAN);
    ball result = {set_point(set, 0), extent};
    if (isinf(extent)) return result;  // finite points whose difference overflows

    const int exponent = clamp(biased_exponent(extent), 1, 2 * EXPONENT_BIAS - 2);
    frame f = {result.center, power_of_two(2 * EXPONENT_BIAS - exponent), power_of_two(exponent)};
    result.center = plus_multiple(f.origin, f.unscale, find_center(set, f, widest));

    const point zero = {{0}};
    f.origin = result.center;
    const real cover = find_farthest(set, f, zero, &widest);
    result.radius = sqrt(cover) * RADIUS_INFLATION * f.unscale + underflow_slack(cover);
    return result;
}
)opencl"};

}  // namespace kiln::detail::kernels
