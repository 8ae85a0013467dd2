// Generated from kernels/miniball/solve.cl by cmake/embed_kernels.cmake. Edit that file, not this one.
#pragma once

#include <kiln/detail/codegen/kernel_file.hpp>
#include <kiln/detail/kernels/miniball/basis.hpp>
#include <kiln/detail/kernels/miniball/passes.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file miniball_solve{"miniball/solve.cl", {&miniball_basis, &miniball_passes}, R"opencl(// The smallest ball around a set of points, by pivoting: add the point farthest from the centre to the basis, until the
// distance to it meets the basis' lower bound. Also compiled as C++.
//
// The radius is a measured distance to the farthest point, plus how far rounding then moves the centre, rounded up by
// more than all that can err. So the ball holds every point even if the pivots run out.
//
// Prelude: the statuses BALL_CONVERGED and so on, and MAX_PIVOTS.
// includes miniball/basis.cl
// includes miniball/passes.cl

#define GAP_TOLERANCE (1 + (8 + DIMENSION) * EPSILON)
// In epsilons, a distance errs by (DIMENSION + 2) / 4, the move into the frame by 1.5, OpenCL's square root by 3, and
// the sum and product that follow by 1.
#define RADIUS_INFLATION (1 + (DIMENSION / 4 + 7) * EPSILON)
#define BOUND_DEFLATION (1 - (DIMENSION + 8) * EPSILON)

// What the pivots reach, in the frame.
typedef struct {
    frame f;
    point center;
    real upper, lower;  // of the squared radius: the cover from `center`, and the bound that `support` proves
    point_index support[MAX_BASIS];
    whole support_count;
    mask is_finite;
} solution;

typedef struct {
    point center;
    real radius, lower_bound;
    point_index support[MAX_BASIS];
    whole support_count, status;
} ball_result;

INLINE mask has_converged(const solution* s) { return s->upper <= s->lower * GAP_TOLERANCE; }

INLINE void raise_lower(solution* s, mask is_higher, real bound, const basis* b) {
    s->lower = is_higher ? bound : s->lower;
    s->support_count = is_higher ? b->size : s->support_count;
    FOR_SLOTS(slot, MAX_BASIS) { s->support[slot] = is_higher ? b->indices[slot] : s->support[slot]; }
}

// Starts from the point farthest from the first, and the point farthest from that.
INLINE void start_solution(solution* s, basis* b, point_set* set) {
    s->f = enter_frame(set);
    const farthest first = find_farthest(set, s->f, point_of_all((real)0));
    const point first_point = into_frame(s->f, set_point(set, first.index));
    const farthest second = find_farthest(set, s->f, first_point);
    basis_start(b, first_point, first.index, into_frame(s->f, set_point(set, second.index)), second.index);
    s->is_finite = first.distance < bits_of((real)INFINITY);
    s->center = b->center;
    s->upper = (real)INFINITY;
    s->lower = real_from(second.distance) * 0.25f;
    s->support_count = b->size;
    FOR_SLOTS(slot, MAX_BASIS) { s->support[slot] = b->indices[slot]; }
}

// For a set of at least one point.
INLINE void solve(solution* s, point_set* set) {
    basis b;
    start_solution(s, &b, set);
    mask is_active = s->is_finite, is_careful = (mask)0;
    for (int pivots = 0;; ++pivots) {
        const farthest outlier = find_farthest(set, s->f, b.center);
        const mask is_tighter = is_active && real_from(outlier.distance) < s->upper;
        s->center = pick(is_tighter, b.center, s->center);
        s->upper = is_tighter ? real_from(outlier.distance) : s->upper;
        is_active = is_active && !has_converged(s);
        if (!set_any(set, is_active && pivots < MAX_PIVOTS)) break;

        basis_add(&b, is_active, is_careful, into_frame(s->f, set_point(set, outlier.index)), outlier.index);
        const real bound = basis_lower_bound(&b);
        const mask is_higher = is_active && bound > s->lower;
        raise_lower(s, is_higher, bound, &b);
        // In exact arithmetic every pivot raises the bound. Where one does not, rounding has begun to matter.
        is_careful = is_active && (is_careful || !is_higher);
    }
}

// What a length can lose to underflow: the rounding of one denormal, or whole differences where they are flushed.
INLINE real underflow_slack(real cover) {
#if HAS_DENORMALS
    return cover > 0 ? (real)(LEAST_NORMAL * EPSILON) : (real)0;
#else
    (void)cover;
    return (real)(LEAST_NORMAL * 2 * MAX_BASIS);
#endif
}

// Where `condition` holds, there is no ball, for the reason that `status` gives.
INLINE void void_ball(ball_result* ball, mask condition, whole status) {
    const mask is_empty = status == BALL_EMPTY;
    const real radius = is_empty ? (real)-1 : (real)NAN;
    ball->center = pick(condition, point_of_all(is_empty ? (real)0 : radius), ball->center);
    ball->radius = condition ? radius : ball->radius;
    ball->lower_bound = condition ? radius : ball->lower_bound;
    ball->support_count = condition ? (whole)0 : ball->support_count;
    ball->status = condition ? status : ball->status;
}

INLINE void finish_ball(ball_result* ball, const solution* s) {
    const frame f = s->f;
    ball->center = out_of_frame(f, s->center);
    const real shift = square_root(squared_length(minus(into_frame(f, ball->center), s->center)));
    const real slack = underflow_slack(s->upper);
    ball->radius = (square_root(s->upper) + shift) * RADIUS_INFLATION * f.unscale * f.doubling + slack;
    const real bound = square_root(s->lower) * BOUND_DEFLATION * f.unscale * f.doubling - slack;
    ball->lower_bound = clamped(bound, (real)0, (real)GREATEST_REAL);
    ball->support_count = s->support_count;
    FOR_SLOTS(slot, MAX_BASIS) { ball->support[slot] = s->support[slot]; }
    const mask is_tight = has_converged(s) && ball->radius <= GREATEST_REAL;
    ball->status = is_tight ? (whole)BALL_CONVERGED : (whole)BALL_NOT_CONVERGED;
    void_ball(ball, !s->is_finite, (whole)BALL_NOT_FINITE);
}

INLINE void smallest_ball(ball_result* ball, point_set* set) {
    solution s;
    solve(&s, set);
    finish_ball(ball, &s);
}
)opencl"};

}  // namespace kiln::detail::kernels
