// Copied from kernels/miniball/solve.cl by cmake/embed_kernels.cmake. Edit that file, not this one.
// Finds the smallest ball around a set of points by pivoting. The point that is farthest from the centre enters the
// basis, until the distance to it meets the lower bound that the basis proves. This file is also compiled as C++.
//
// The radius is the measured distance to the farthest point, plus the distance by which rounding then moves the centre,
// and it is rounded up by more than the sum of all errors. The ball therefore holds every point even if the pivots run
// out.
//
// Prelude: what miniball/passes.cl asks for.
#ifndef __cplusplus
#include "miniball/basis.cl"
#include "miniball/radii.cl"
#endif

#define KILN_GAP_TOLERANCE (1 + (8 + dimension + 4 * reach_error) * real_epsilon)
// In epsilons, a distance errs by (DIMENSION + 2) / 4, the move into the frame by 1.5, OpenCL's square root by 3, and
// the sum and product that follow by 1.
#define KILN_RADIUS_INFLATION (1 + (dimension / 4 + 7 + reach_error) * real_epsilon)
#define KILN_BOUND_DEFLATION (1 - (dimension + 8 + 2 * reach_error) * real_epsilon)

// The result of the pivots, in the coordinates of the frame.
typedef struct {
    frame f;
    point center;
    // These bound the squared radius. A ball of `upper` around `center` holds all points, and `support` proves `lower`.
    real upper, lower;
    point_index support[max_basis];
    integer support_count;
    mask is_finite;
} solution;

typedef struct {
    point center;
    real radius, lower_bound;
    point_index support[max_basis];
    integer support_count, status;
} ball_result;

KILN_INLINE mask has_converged(const solution* s) { return s->upper <= s->lower * KILN_GAP_TOLERANCE; }

KILN_INLINE void raise_lower(solution* s, mask is_higher, real bound, const basis* b) {
    s->lower = is_higher ? bound : s->lower;
    s->support_count = is_higher ? b->size : s->support_count;
    KILN_FOR_SLOTS(slot, max_basis) { s->support[slot] = pick_index(is_higher, b->indices[slot], s->support[slot]); }
}

// Starts from the point farthest from the first, and the point farthest from that.
KILN_INLINE void start_solution(solution* s, basis* b, point_set* set) {
    s->f = enter_frame(set);
    const point origin = point_of_all((real)0);
    const farthest first = find_farthest(set, s->f, origin);
    const point first_point = farthest_point(set, s->f, origin, first.index);
    const farthest second = find_farthest(set, s->f, first_point);
    basis_start(b, first_point, first.index, farthest_point(set, s->f, first_point, second.index), second.index,
                second.distance == 0);
    s->is_finite = first.distance < bits_of((real)real_infinity);
    s->center = b->center;
    s->upper = (real)real_infinity;
    s->lower = real_from(second.distance) * 0.25f;
    s->support_count = b->size;
    KILN_FOR_SLOTS(slot, max_basis) { s->support[slot] = b->indices[slot]; }
}

// The set must have at least one point.
KILN_INLINE void solve(solution* s, point_set* set) {
    basis b;
    start_solution(s, &b, set);
    mask is_active = s->is_finite, reorthogonalize = (mask)0;
    for (int pivots = 0;; ++pivots) {
        const farthest outlier = find_farthest(set, s->f, b.center);
        const mask is_tighter = is_active && real_from(outlier.distance) < s->upper;
        s->center = pick(is_tighter, b.center, s->center);
        s->upper = is_tighter ? real_from(outlier.distance) : s->upper;
        is_active = is_active && !has_converged(s);
        if (!set_any(set, is_active && pivots < pivot_limit)) break;

        basis_add(&b, is_active, reorthogonalize, farthest_point(set, s->f, b.center, outlier.index), outlier.index);
        const real bound = basis_lower_bound(&b);
        const mask is_higher = is_active && bound > s->lower;
        raise_lower(s, is_higher, bound, &b);
        // In exact arithmetic every pivot raises the bound. Where one does not, rounding has begun to matter.
        reorthogonalize = is_active && (reorthogonalize || !is_higher);
    }
}

// Returns what a length can lose to underflow. That is the rounding of one denormal, or whole differences on a device
// that flushes denormals to zero.
KILN_INLINE real underflow_slack(real squared_radius) {
#if KILN_HAS_DENORMALS
    return squared_radius > 0 ? (real)(least_normal * real_epsilon) : (real)0;
#else
    (void)squared_radius;
    return (real)(least_normal * 2 * max_basis);
#endif
}

// In the lanes where `condition` holds, marks the result as having no ball, for the reason that `status` gives.
KILN_INLINE void set_no_ball(ball_result* ball, mask condition, integer status) {
    const mask is_empty = status == status_empty;
    const real radius = is_empty ? (real)-1 : (real)real_nan;
    ball->center = pick(condition, point_of_all(is_empty ? (real)0 : radius), ball->center);
    ball->radius = condition ? radius : ball->radius;
    ball->lower_bound = condition ? radius : ball->lower_bound;
    ball->support_count = condition ? (integer)0 : ball->support_count;
    ball->status = condition ? status : ball->status;
}

KILN_INLINE void finish_ball(ball_result* ball, const solution* s) {
    const frame f = s->f;
    ball->center = out_of_frame(f, s->center);
    const real shift = square_root(squared_length(minus(into_frame(f, ball->center), s->center)));
    const real slack = underflow_slack(s->upper);
    ball->radius = (square_root(s->upper) + shift) * KILN_RADIUS_INFLATION * f.unscale * f.doubling + slack;
    const real bound = square_root(s->lower) * KILN_BOUND_DEFLATION * f.unscale * f.doubling - slack;
    ball->lower_bound = clamped(bound, (real)0, (real)greatest_real);
    ball->support_count = s->support_count;
    KILN_FOR_SLOTS(slot, max_basis) { ball->support[slot] = s->support[slot]; }
    const mask is_tight = has_converged(s) && ball->radius <= greatest_real;
    ball->status = is_tight ? (integer)status_converged : (integer)status_not_converged;
    set_no_ball(ball, !s->is_finite, (integer)status_not_finite);
}

KILN_INLINE void smallest_ball(ball_result* ball, point_set* set) {
    solution s;
    solve(&s, set);
    finish_ball(ball, &s);
    set_no_ball(ball, holds_nothing(set), (integer)status_empty);
}
