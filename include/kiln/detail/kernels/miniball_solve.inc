// Generated from kernels/miniball/solve.cl by cmake/embed_kernels.cmake. Edit that file, not this one.

#define KILN_DETAIL_GAP_TOLERANCE (1 + (8 + KILN_DETAIL_DIMENSION) * KILN_DETAIL_EPSILON)

#define KILN_DETAIL_RADIUS_INFLATION (1 + (KILN_DETAIL_DIMENSION / 4 + 7) * KILN_DETAIL_EPSILON)
#define KILN_DETAIL_BOUND_DEFLATION (1 - (KILN_DETAIL_DIMENSION + 8) * KILN_DETAIL_EPSILON)

typedef struct {
    frame f;
    point center;
    real upper, lower;
    point_index support[KILN_DETAIL_MAX_BASIS];
    whole support_count;
    mask is_finite;
} solution;

typedef struct {
    point center;
    real radius, lower_bound;
    point_index support[KILN_DETAIL_MAX_BASIS];
    whole support_count, status;
} ball_result;

KILN_DETAIL_INLINE mask has_converged(const solution* s) { return s->upper <= s->lower * KILN_DETAIL_GAP_TOLERANCE; }

KILN_DETAIL_INLINE void raise_lower(solution* s, mask is_higher, real bound, const basis* b) {
    s->lower = is_higher ? bound : s->lower;
    s->support_count = is_higher ? b->size : s->support_count;
    KILN_DETAIL_FOR_SLOTS(slot, KILN_DETAIL_MAX_BASIS) { s->support[slot] = is_higher ? b->indices[slot] : s->support[slot]; }
}

KILN_DETAIL_INLINE void start_solution(solution* s, basis* b, point_set* set) {
    s->f = enter_frame(set);
    const farthest first = find_farthest(set, s->f, point_of_all((real)0));
    const point first_point = into_frame(s->f, set_point(set, first.index));
    const farthest second = find_farthest(set, s->f, first_point);
    basis_start(b, first_point, first.index, into_frame(s->f, set_point(set, second.index)), second.index);
    s->is_finite = first.distance < bits_of((real)KILN_DETAIL_INFINITY);
    s->center = b->center;
    s->upper = (real)KILN_DETAIL_INFINITY;
    s->lower = real_from(second.distance) * 0.25f;
    s->support_count = b->size;
    KILN_DETAIL_FOR_SLOTS(slot, KILN_DETAIL_MAX_BASIS) { s->support[slot] = b->indices[slot]; }
}

KILN_DETAIL_INLINE void solve(solution* s, point_set* set) {
    basis b;
    start_solution(s, &b, set);
    mask is_active = s->is_finite, is_careful = (mask)0;
    for (int pivots = 0;; ++pivots) {
        const farthest outlier = find_farthest(set, s->f, b.center);
        const mask is_tighter = is_active && real_from(outlier.distance) < s->upper;
        s->center = pick(is_tighter, b.center, s->center);
        s->upper = is_tighter ? real_from(outlier.distance) : s->upper;
        is_active = is_active && !has_converged(s);
        if (!set_any(set, is_active && pivots < KILN_DETAIL_MAX_PIVOTS)) break;

        basis_add(&b, is_active, is_careful, into_frame(s->f, set_point(set, outlier.index)), outlier.index);
        const real bound = basis_lower_bound(&b);
        const mask is_higher = is_active && bound > s->lower;
        raise_lower(s, is_higher, bound, &b);

        is_careful = is_active && (is_careful || !is_higher);
    }
}

KILN_DETAIL_INLINE real underflow_slack(real cover) {
#if KILN_DETAIL_HAS_DENORMALS
    return cover > 0 ? (real)(KILN_DETAIL_LEAST_NORMAL * KILN_DETAIL_EPSILON) : (real)0;
#else
    (void)cover;
    return (real)(KILN_DETAIL_LEAST_NORMAL * 2 * KILN_DETAIL_MAX_BASIS);
#endif
}

KILN_DETAIL_INLINE void void_ball(ball_result* ball, mask condition, whole status) {
    const mask is_empty = status == KILN_DETAIL_BALL_EMPTY;
    const real radius = is_empty ? (real)-1 : (real)KILN_DETAIL_NAN;
    ball->center = pick(condition, point_of_all(is_empty ? (real)0 : radius), ball->center);
    ball->radius = condition ? radius : ball->radius;
    ball->lower_bound = condition ? radius : ball->lower_bound;
    ball->support_count = condition ? (whole)0 : ball->support_count;
    ball->status = condition ? status : ball->status;
}

KILN_DETAIL_INLINE void finish_ball(ball_result* ball, const solution* s) {
    const frame f = s->f;
    ball->center = out_of_frame(f, s->center);
    const real shift = square_root(squared_length(minus(into_frame(f, ball->center), s->center)));
    const real slack = underflow_slack(s->upper);
    ball->radius = (square_root(s->upper) + shift) * KILN_DETAIL_RADIUS_INFLATION * f.unscale * f.doubling + slack;
    const real bound = square_root(s->lower) * KILN_DETAIL_BOUND_DEFLATION * f.unscale * f.doubling - slack;
    ball->lower_bound = clamped(bound, (real)0, (real)KILN_DETAIL_GREATEST_REAL);
    ball->support_count = s->support_count;
    KILN_DETAIL_FOR_SLOTS(slot, KILN_DETAIL_MAX_BASIS) { ball->support[slot] = s->support[slot]; }
    const mask is_tight = has_converged(s) && ball->radius <= KILN_DETAIL_GREATEST_REAL;
    ball->status = is_tight ? (whole)KILN_DETAIL_BALL_CONVERGED : (whole)KILN_DETAIL_BALL_NOT_CONVERGED;
    void_ball(ball, !s->is_finite, (whole)KILN_DETAIL_BALL_NOT_FINITE);
}

KILN_DETAIL_INLINE void smallest_ball(ball_result* ball, point_set* set) {
    solution s;
    solve(&s, set);
    finish_ball(ball, &s);
}
