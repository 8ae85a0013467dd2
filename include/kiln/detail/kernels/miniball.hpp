// Generated from kernels/miniball by cmake/embed_kernels.cmake. Edit those files, not this one.
#pragma once

#include <kiln/detail/kernels/group.hpp>
#include <kiln/detail/kernels/language.hpp>
#include <kiln/detail/kernels/port.hpp>
#include <kiln/detail/language/kernel_file.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file miniball_numbers{"miniball/numbers.cl", {&port_compiler}, R"opencl(// The words in which the solver is written. With LANES above 1 its numbers are vectors, and it solves that many sets in
// lock-step. detail/strategy/miniball/host.hpp defines the same words for C++.
//
// Prelude: scalar (float or double), REAL_BYTES, DIMENSION, LANES, HAS_DENORMALS.
// includes port/compiler.cl

#define PASTE_NOW(a, b) a##b
#define PASTE(a, b) PASTE_NOW(a, b)
#if LANES == 1
#define IN_LANES(name) name
#else
#define IN_LANES(name) PASTE(name, LANES)
#endif

#if REAL_BYTES == 4
#define REAL_NAME float
#define SIGNED_NAME int
#define UNSIGNED_NAME uint
#define EPSILON FLT_EPSILON
#define LEAST_NORMAL FLT_MIN
#define GREATEST_REAL FLT_MAX
#else
#define REAL_NAME double
#define SIGNED_NAME long
#define UNSIGNED_NAME ulong
#define EPSILON DBL_EPSILON
#define LEAST_NORMAL DBL_MIN
#define GREATEST_REAL DBL_MAX
#endif

typedef IN_LANES(REAL_NAME) real;
typedef IN_LANES(UNSIGNED_NAME) real_bits;

INLINE real_bits bits_of(real value) { return PASTE(as_, IN_LANES(UNSIGNED_NAME))(value); }
INLINE real real_from(real_bits bits) { return PASTE(as_, IN_LANES(REAL_NAME))(bits); }
INLINE real magnitude(real value) { return fabs(value); }
INLINE real square_root(real value) { return sqrt(value); }

// A mask is the result of a comparison. Only !, &&, || and ?: mean the same for a scalar one and a vector one.
#if LANES == 1

typedef bool mask;
typedef int whole;
typedef index_t point_index;

INLINE bool any_lane(mask condition) { return condition; }
INLINE real greater(real a, real b) { return fmax(a, b); }
INLINE scalar real_in_lane(real value, int lane) { return (void)lane, value; }
INLINE index_t whole_in_lane(index_t value, int lane) { return (void)lane, value; }

#else

typedef IN_LANES(SIGNED_NAME) mask, whole, point_index;

typedef union {
    real all;
    scalar lanes[LANES];
} real_lanes;

typedef union {
    whole all;
    SIGNED_NAME lanes[LANES];
} whole_lanes;

INLINE bool any_lane(mask condition) { return any(condition); }
INLINE real greater(real a, real b) { return b > a ? b : a; }
INLINE scalar real_in_lane(real value, int lane) { return (real_lanes){value}.lanes[lane]; }
INLINE index_t whole_in_lane(whole value, int lane) { return (index_t)(whole_lanes){value}.lanes[lane]; }

#endif

// Always unrolled: with a run-time index into a point that was passed by value, NVIDIA's driver 580 gives wrong
// results.
#define UNROLL_AXES UNROLL
#define ROLLED _Pragma("unroll 1")

// In higher dimensions the basis outgrows the registers anyway, and unrolling would only slow the build.
#if DIMENSION <= 4
#define UNROLL_SLOTS UNROLL
#else
#define UNROLL_SLOTS ROLLED
#endif
)opencl"};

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

inline constexpr kernel_file miniball_basis{"miniball/basis.cl", {&miniball_point}, R"opencl(// The basis of a smallest-ball problem: up to DIMENSION + 1 affinely independent points, the smallest ball through them
// all, and the weights that make its centre a convex combination of them. Also compiled as C++.
//
// basis_add is a step of the dual active-set method (Goldfarb and Idnani, 1983): the weight of a point outside the ball
// grows from zero until the point is on the boundary. An old point whose weight reaches zero first leaves the basis.
//
// Every array index is a constant after unrolling, which keeps the basis in registers. That is why loops run over all
// slots and select, instead of stopping at `size`.
// includes miniball/point.cl

#define MAX_BASIS (DIMENSION + 1)

#define FOR_SLOTS(slot, count) \
    UNROLL_SLOTS               \
    for (int slot = 0; slot < (count); ++slot)

typedef struct {
    point points[MAX_BASIS], center;
    real weights[MAX_BASIS];
    point_index indices[MAX_BASIS];
    whole size;
} basis;

// The centres that stay equally far from all basis points while a newcomer has weight t: center + t * direction.
typedef struct {
    point center, direction;  // from the first basis point
    real weights[MAX_BASIS];  // at t = 0
    real slopes[MAX_BASIS];   // how fast each weight falls with t
    real excess;              // the newcomer is on the boundary at t = excess / |direction|^2
} center_line;

// The edges from the first basis point, made orthogonal. An unused one has an inverse norm of zero.
typedef struct {
    point normals[DIMENSION];
    real inverse_norms[DIMENSION];
} edge_frame;

// The ball between two points. They may be equal only if nothing will be added.
INLINE void basis_start(basis* b, point first, point_index first_index, point second, point_index second_index) {
    FOR_SLOTS(slot, MAX_BASIS) {
        b->points[slot] = slot == 1 ? second : first;
        b->indices[slot] = slot == 1 ? second_index : first_index;
        b->weights[slot] = (real)(slot < 2 ? 0.5f : 0.0f);
    }
    b->center = plus_multiple(first, (real)0.5f, minus(second, first));
    b->size = first_index == second_index ? (whole)1 : (whole)2;
}

// What is left of `edge` without its shadows on the first `count` normals.
//
// If little is left, as when two basis points nearly coincide, then rounding has tilted it, and a centre that moves
// along it does not stay equally far from the earlier points. A second sweep sets it straight.
INLINE point orthogonal_part(const edge_frame* edges, int count, mask is_careful, point edge, real* shadows) {
    FOR_SLOTS(j, count) {
        shadows[j] = inner(edges->normals[j], edge) * edges->inverse_norms[j];
        edge = plus_multiple(edge, -shadows[j], edges->normals[j]);
    }
    if (!any_lane(is_careful)) return edge;
    FOR_SLOTS(j, count) {
        const real rest = is_careful ? inner(edges->normals[j], edge) * edges->inverse_norms[j] : (real)0;
        shadows[j] += rest;
        edge = plus_multiple(edge, -rest, edges->normals[j]);
    }
    return edge;
}

// Modified Gram-Schmidt on the edges from the first basis point, and then on the newcomer's edge.
INLINE void trace_line(center_line* line, const basis* b, mask is_careful, point newcomer) {
    edge_frame edges;
    real steps[DIMENSION], shadows[MAX_BASIS][DIMENSION];
    line->center = point_of_all((real)0);
    FOR_SLOTS(i, DIMENSION) {
        const mask in_use = i + 1 < b->size;
        const point edge = minus(b->points[i + 1], b->points[0]);
        edges.normals[i] = edge;
        edges.inverse_norms[i] = steps[i] = 0;
        FOR_SLOTS(j, i) { shadows[i][j] = 0; }
        if (i > 0 && !any_lane(in_use)) continue;
        const real excess = squared_length(edge) * 0.5f - inner(edge, line->center);
        edges.normals[i] = orthogonal_part(&edges, i, is_careful, edge, shadows[i]);
        edges.inverse_norms[i] = in_use ? 1 / squared_length(edges.normals[i]) : (real)0;
        steps[i] = excess * edges.inverse_norms[i];
        line->center = plus_multiple(line->center, steps[i], edges.normals[i]);
    }
    const point edge = minus(newcomer, b->points[0]);
    line->excess = squared_length(edge) * 0.5f - inner(edge, line->center);
    line->direction = orthogonal_part(&edges, DIMENSION, is_careful, edge, shadows[DIMENSION]);

    // Back-substitution turns the coordinates along the normals into weights of the points.
    line->weights[0] = line->slopes[0] = 1;
    FOR_SLOTS(done, DIMENSION) {
        const int j = DIMENSION - 1 - done;
        real weight = steps[j], slope = shadows[DIMENSION][j];
        FOR_SLOTS(later, done) {
            const int i = j + 1 + later;
            weight -= shadows[i][j] * line->weights[i + 1];
            slope -= shadows[i][j] * line->slopes[i + 1];
        }
        line->weights[j + 1] = weight;
        line->slopes[j + 1] = slope;
        line->weights[0] -= weight;
        line->slopes[0] -= slope;
    }
}

// The slot whose weight reaches zero before the newcomer reaches the boundary, or MAX_BASIS if there is none.
INLINE whole find_leaver(const center_line* line, whole size) {
    whole leaver = 0;
    real weight = 1, slope = 0;  // their quotient is when it leaves
    FOR_SLOTS(slot, MAX_BASIS) {
        const mask is_sooner = line->slopes[slot] > 0 && line->weights[slot] * slope < weight * line->slopes[slot];
        weight = is_sooner ? line->weights[slot] : weight;
        slope = is_sooner ? line->slopes[slot] : slope;
        leaver = is_sooner ? (whole)slot : leaver;
    }
    const real height = squared_length(line->direction);
    const mask fits = size < MAX_BASIS && height > LEAST_NORMAL && line->excess * slope <= weight * height;
    return fits || size == 1 ? (whole)MAX_BASIS : leaver;
}

INLINE void basis_remove(basis* b, whole leaver) {
    FOR_SLOTS(slot, DIMENSION) {
        b->points[slot] = pick(slot >= leaver, b->points[slot + 1], b->points[slot]);
        b->indices[slot] = slot >= leaver ? b->indices[slot + 1] : b->indices[slot];
    }
    b->size = leaver < MAX_BASIS ? b->size - 1 : b->size;
}

// Ends after at most MAX_BASIS rounds, since each but the last removes a point. The basis of a lane that is not active
// is of no more use afterwards.
INLINE void basis_add(basis* b, mask is_active, mask is_careful, point newcomer, point_index index) {
    center_line line;
    for (;;) {
        trace_line(&line, b, is_careful, newcomer);
        const whole leaver = is_active ? find_leaver(&line, b->size) : (whole)MAX_BASIS;
        if (!any_lane(leaver < MAX_BASIS)) break;
        basis_remove(b, leaver);
    }
    const real t = line.excess / greater((real)LEAST_NORMAL, squared_length(line.direction));
    b->center = plus_multiple(b->points[0], (real)1, plus_multiple(line.center, t, line.direction));
    FOR_SLOTS(slot, MAX_BASIS) {
        const mask is_new = slot > 0 ? slot == b->size : (mask)0;
        b->weights[slot] = greater((real)0, is_new ? t : line.weights[slot] - t * line.slopes[slot]);
        b->points[slot] = pick(is_new, newcomer, b->points[slot]);
        b->indices[slot] = is_new ? index : b->indices[slot];
    }
    b->size += 1;
}

// The weighted variance of any points, under any weights, is at most the squared radius of a ball that holds them. So
// this bound stands however much rounding has hurt the weights.
INLINE real basis_lower_bound(const basis* b) {
    point sum = times(b->points[0], b->weights[0]);
    real total = b->weights[0], variance = 0;
    FOR_SLOTS(slot, DIMENSION) {
        total += b->weights[slot + 1];
        sum = plus_multiple(sum, b->weights[slot + 1], b->points[slot + 1]);
    }
    const real share = 1 / total;
    const point mean = times(sum, share);
    FOR_SLOTS(slot, MAX_BASIS) { variance += b->weights[slot] * squared_length(minus(b->points[slot], mean)); }
    return variance * share;
}
)opencl"};

inline constexpr kernel_file miniball_job{"miniball/job.cl", {&language_captures, &miniball_point}, R"opencl(// What every Miniball kernel is given: the points, and the offsets that cut them into sets.
//
// Prelude: the functions `offsets` and `points`. If POINTS_ARE_FLAT, `points` gives one coordinate, and otherwise a
// point_bytes that starts with a point. Point 0 can always be read.
// includes language/captures.cl
// includes miniball/point.cl

#define JOB_PARAMETERS \
    PARAMETERS(points), index_t point_count, PARAMETERS(offsets), PARAMETERS(balls), index_t ball_count
#define BIND_JOB   \
    BIND(points);  \
    BIND(offsets); \
    BIND(balls)

#if LANES == 1
typedef point scalar_point;
#else
typedef struct {
    scalar at[DIMENSION];
} scalar_point;
#endif

INLINE scalar_point read_point(CAPTURES(points) points, index_t i) {
    scalar_point result;
#if POINTS_ARE_FLAT
    FOR_AXES(axis) { result.at[axis] = kiln_points(points, (ulong)i * DIMENSION + axis); }
#else
    const union {
        point_bytes bytes;
        scalar at[DIMENSION];
    } both = {kiln_points(points, i)};
    FOR_AXES(axis) { result.at[axis] = both.at[axis]; }
#endif
    return result;
}

// The points of one set. It has none if its offsets are not valid.
typedef struct {
    index_t first, size;
    bool is_valid;
} span;

INLINE span span_of(CAPTURES(offsets) offsets, index_t point_count, index_t ball) {
    // A negative offset arrives as a huge one, and fails the same test.
    const ulong first = kiln_offsets(offsets, ball), end = kiln_offsets(offsets, (ulong)ball + 1);
    const bool is_valid = first <= end && end <= point_count;
    return (span){(index_t)first, is_valid ? (index_t)(end - first) : 0, is_valid};
}

// Work-items that move in step all solve something. Those with no set to solve take point 0.
INLINE span span_to_solve(span set, bool is_wanted) { return is_wanted && set.size != 0 ? set : (span){0, 1, true}; }
)opencl"};

inline constexpr kernel_file miniball_core_set{"miniball/core_set.cl", {&group_partition, &miniball_job}, R"opencl(// The core of a huge set: an even sample of it, and then the points that its chunks have put forward. A group streams
// it.
// includes group/partition.cl
// includes miniball/job.cl

#define HOLDS_POINTS 0
#define STREAMS_POINTS 1
#define FIRST_STREAMED 0
#define UNROLL_STREAM

typedef struct {
    CAPTURES(points) points;
    local partition_storage* partition;
    span whole_set;
    index_t sample_size, size;
    global point* added_points;
    global index_t* added_indices;
} point_set;

INLINE index_t sample_index(const point_set* set, index_t i) {
    return set->whole_set.first + i * (set->whole_set.size / set->sample_size);
}

INLINE point set_point(const point_set* set, index_t i) {
    return i < set->sample_size ? read_point(set->points, sample_index(set, i))
                                : set->added_points[i - set->sample_size];
}

// Where a point of the core is in the input.
INLINE index_t input_index(const point_set* set, index_t i) {
    return i < set->sample_size ? sample_index(set, i) : set->added_indices[i - set->sample_size];
}
)opencl"};

inline constexpr kernel_file miniball_private_set{"miniball/private_set.cl", {&miniball_point}, R"opencl(// A set in a work-item's private memory, as flat coordinates.
// includes miniball/point.cl

#define PARTITION_SIZE 1
#define HOLDS_POINTS 0
#define STREAMS_POINTS 1
#define FIRST_STREAMED 0
#define UNROLL_STREAM

typedef struct {
    const scalar* coordinates;
    index_t size;
} point_set;

INLINE point set_point(const point_set* set, index_t i) {
    point result;
    FOR_AXES(axis) { result.at[axis] = set->coordinates[i * DIMENSION + axis]; }
    return result;
}

INLINE index_t set_member(const point_set* set) { return (void)set, 0; }
INLINE farthest set_farthest(const point_set* set, farthest best) { return (void)set, best; }
INLINE bool set_any(const point_set* set, bool condition) { return (void)set, condition; }
)opencl"};

inline constexpr kernel_file miniball_passes{"miniball/passes.cl", {&miniball_point}, R"opencl(// The solver's passes over a set. A partition of PARTITION_SIZE work-items shares each pass, and member m takes the
// points m, m + PARTITION_SIZE, and so on. It may hold the first of those, and streams the others from memory. Also
// compiled as C++.
//
// A file before this one defines point_set and:
//
//     set_point(set, i)          any point, as it was given
//     set_member(set)            this work-item's number in its partition
//     set_farthest(set, best)    the best of the partition's results
//     set_any(set, condition)    whether it holds for any set that must keep in step with this one
//     HOLDS_POINTS               if set: set->held, and FOR_HELD(set, k). Spare places repeat the last point.
//     STREAMS_POINTS             if set: set->size, FIRST_STREAMED, at which streaming starts, and UNROLL_STREAM
// includes miniball/point.cl

#define FOR_STREAMED(set, i) \
    UNROLL_STREAM            \
    for (index_t i = FIRST_STREAMED + set_member(set); i < (set)->size; i += PARTITION_SIZE)

INLINE real widened(real extent, point offset) {
    real reach = magnitude(offset.at[0]);
    UNROLL_AXES
    for (int axis = 1; axis < DIMENSION; ++axis) reach = greater(reach, magnitude(offset.at[axis]));
    return greater(extent, reach);
}

// Chooses the frame, and moves the held points into it.
INLINE frame enter_frame(point_set* set) {
    const point origin = set_point(set, (point_index)0);
    real extent = 0;
#if HOLDS_POINTS
    FOR_HELD(set, k) { extent = widened(extent, minus(set->held[k], origin)); }
#endif
#if STREAMS_POINTS
    FOR_STREAMED(set, i) { extent = widened(extent, minus(set_point(set, i), origin)); }
#endif
    const farthest widest = {bits_of(extent), (point_index)0};
    const frame f = frame_around(origin, real_from(set_farthest(set, widest).distance));
#if HOLDS_POINTS
    FOR_HELD(set, k) { set->held[k] = into_frame(f, set->held[k]); }
#endif
    return f;
}

// `center` is in the frame.
INLINE farthest find_farthest(const point_set* set, frame f, point center) {
    farthest best = {(real_bits)0, (point_index)0};
#if HOLDS_POINTS
    FOR_HELD(set, k) { consider(&best, minus(set->held[k], center), (point_index)(k * PARTITION_SIZE)); }
    best.index = best.distance > 0 ? best.index + (point_index)set_member(set) : best.index;
#endif
#if STREAMS_POINTS
    FOR_STREAMED(set, i) { consider(&best, minus(into_frame(f, set_point(set, i)), center), i); }
#else
    (void)f;
#endif
    return set_farthest(set, best);
}
)opencl"};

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

inline constexpr kernel_file miniball_record{"miniball/record.cl", {&miniball_solve}, R"opencl(// The solver's result in the layout of kiln::certified_ball.
// includes miniball/solve.cl

typedef struct {
    scalar center[DIMENSION], radius, lower_bound;
    uint status, support_count;
    ulong support[MAX_BASIS];
} ball_record;

// `first` is the index of the set's first point.
INLINE ball_record record_of(const ball_result* ball, int lane, index_t first) {
    ball_record record;
    FOR_AXES(axis) { record.center[axis] = real_in_lane(ball->center.at[axis], lane); }
    record.radius = real_in_lane(ball->radius, lane);
    record.lower_bound = real_in_lane(ball->lower_bound, lane);
    record.status = (uint)whole_in_lane(ball->status, lane);
    record.support_count = (uint)whole_in_lane(ball->support_count, lane);
    UNROLL
    for (uint slot = 0; slot < MAX_BASIS; ++slot) {
        record.support[slot] = slot < record.support_count ? first + whole_in_lane(ball->support[slot], lane) : 0;
    }
    return record;
}
)opencl"};

inline constexpr kernel_file miniball_function{"miniball/function.cl", {&miniball_private_set, &miniball_record}, R"opencl(// The solver as a function for a user's own kernel. kiln::miniball_source gives it and its result their public names.
// includes miniball/private_set.cl
// includes miniball/record.cl

INLINE ball_record enclose_points(const scalar* coordinates, uint point_count) {
    ball_result ball = {0};
    if (point_count == 0) {
        void_ball(&ball, true, BALL_EMPTY);
    } else {
        point_set set = {coordinates, point_count};
        smallest_ball(&ball, &set);
    }
    return record_of(&ball, 0, 0);
}
)opencl"};

inline constexpr kernel_file miniball_partition_set{"miniball/partition_set.cl", {&group_partition, &miniball_point}, R"opencl(// What every set that a partition solves has in common. A file before this one defines point_set, with a member
// `partition`.
// includes group/partition.cl
// includes miniball/point.cl

INLINE farthest partition_farthest(local partition_storage* partition, farthest best) {
#if PARTITION_SIZE == 1
    (void)partition;
#elif REAL_BYTES == 4 && INDEX_BYTES == 4
    const ulong both = partition_max(partition, upsample(best.distance, ~best.index));
    best = (farthest){(uint)(both >> 32), ~(uint)both};
#else
    const real_bits distance = (real_bits)partition_max(partition, best.distance);
    best = (farthest){distance, ~(index_t)partition_max(partition, best.distance == distance ? ~best.index : 0)};
#endif
    return best;
}

INLINE index_t set_member(const point_set* set) { return (void)set, partition_member(); }
INLINE farthest set_farthest(const point_set* set, farthest best) { return partition_farthest(set->partition, best); }
INLINE bool set_any(const point_set* set, bool condition) { return partition_any(set->partition, condition); }
)opencl"};

inline constexpr kernel_file miniball_store{"miniball/store.cl", {&miniball_job, &miniball_record}, R"opencl(// Prelude: the function `balls`, which takes an index and a ball_bytes; IS_CERTIFIED, if that is a whole record and not
// a plain kiln::ball. For a plain one, the compiler drops all the work that only the rest of the record needs.
// includes miniball/job.cl
// includes miniball/record.cl

INLINE void store_ball(CAPTURES(balls) balls, index_t number, const ball_result* ball, int lane, index_t first) {
    const ball_record record = record_of(ball, lane, first);
#if IS_CERTIFIED
    const union {
        ball_record parts;
        ball_bytes bytes;
    } both = {record};
#else
    union {
        scalar parts[DIMENSION + 1];
        ball_bytes bytes;
    } both;
    FOR_AXES(axis) { both.parts[axis] = record.center[axis]; }
    both.parts[DIMENSION] = record.radius;
#endif
    kiln_balls(balls, number, both.bytes);
}

// Takes back the ball that was found in place of a set with no points.
INLINE void void_if_pointless(ball_result* ball, mask is_pointless, mask is_valid) {
    void_ball(ball, is_pointless, is_valid ? (whole)BALL_EMPTY : (whole)BALL_INVALID_OFFSETS);
}
)opencl"};

inline constexpr kernel_file miniball_work_list{"miniball/work_list.cl", {&miniball_job}, R"opencl(// The sets that are too large for a partition. A large one is listed, for a group to solve. A huge one is cut into
// chunks, for the whole device. Only the device knows the offsets, so it writes the work list itself.
// includes miniball/job.cl

typedef struct {
    uint large_sets, chunks;
} work_list_counts;

typedef struct {
    index_t ball;
    uint first, count;  // the chunks of the same set; a count of 0 marks a chunk that is not in use
    uint missed[2];     // in a set's first chunk: the last even and odd round whose ball missed a point
} chunk;

#define WORK_LIST_PARAMETERS \
    global work_list_counts *counts, global index_t *large_sets, global chunk *chunks, uint chunk_capacity

// The launch before write_work_list does this. `counts` is null if there will be no work list.
INLINE void clear_counts(global work_list_counts* counts) {
    if (counts != 0 && global_id() == 0) counts->large_sets = counts->chunks = 0;
}

// Before the first round there is no ball, which counts as a miss in round 0.
INLINE bool has_missed(global const chunk* first, uint round) { return first->missed[round % 2] == round; }
)opencl"};

inline constexpr kernel_file miniball_huge{"miniball/huge.cl", {&miniball_core_set, &miniball_partition_set, &miniball_store, &miniball_work_list}, R"opencl(// The ball of a huge set, by the whole device, after Clarkson (1995). The set's core starts as a sample. In each round
// every chunk adds one point to it: its farthest from the centre of the core's ball. If none of those lies outside,
// that ball is the set's. With hundreds of points a round, this takes far fewer passes than pivoting would.
//
// A round is one launch, in which every group solves the core for itself, to the same result. No group waits for
// another, and the host waits for none: it enqueues a fixed number of rounds, and those that are not needed do nothing.
// includes miniball/core_set.cl

// includes miniball/partition_set.cl
// includes miniball/store.cl
// includes miniball/work_list.cl

// The points of the chunk with this number, among `count` that share a set.
INLINE span span_of_chunk(span set, uint number, uint count) {
    const index_t size = set.size / count, longer = set.size % count;
    return (span){set.first + number * size + min((index_t)number, longer), size + (number < longer), true};
}

// The solver's registers leave room for few work-items, so each must keep many loads in flight.
#define BATCH (1 + 96 / (DIMENSION * REAL_BYTES))

INLINE index_t place_in_batch(span part, index_t start, uint k) { return min(start + k * GROUP_SIZE, part.size - 1); }

INLINE farthest farthest_in_chunk(CAPTURES(points) points, local partition_storage* partition, span part,
                                  const solution* s) {
    farthest best = {0, 0};
    for (index_t start = local_id(); start < part.size; start += BATCH * GROUP_SIZE) {
        point batch[BATCH];
        UNROLL
        for (uint k = 0; k < BATCH; ++k) batch[k] = read_point(points, part.first + place_in_batch(part, start, k));
        UNROLL
        for (uint k = 0; k < BATCH; ++k) {
            consider(&best, minus(into_frame(s->f, batch[k]), s->center), place_in_batch(part, start, k));
        }
    }
    return partition_farthest(partition, best);
}

// Round numbers start at 1. In each, a chunk has room for one point in `core_points` and `core_indices`.
KERNEL void grow_cores(JOB_PARAMETERS, global const work_list_counts* counts, global chunk* chunks, uint chunk_capacity,
                       global point* core_points, global index_t* core_indices, uint last_round, uint round) {
    BIND_JOB;
    (void)ball_count;
    local partition_storage partition;
    const uint chunk_count = min(counts->chunks, chunk_capacity);
    for (uint i = (uint)group_id(); i < chunk_count; i += (uint)group_count()) {
        const uint first = chunks[i].first, count = chunks[i].count, number = i - first;
        if (count == 0 || !has_missed(&chunks[first], round - 1)) continue;
        const span set = span_of(offsets, point_count, chunks[i].ball);
        const uint room = first * last_round;
        point_set core = {points, &partition, set, count, count * round, core_points + room, core_indices + room};
        solution s;
        solve(&s, &core);
        // Points may lie outside by as much as the solver itself allows, or rounding would keep finding new ones.
        s.upper = greater(s.upper, s.lower * GAP_TOLERANCE);

        const span part = span_of_chunk(set, number, count);
        const farthest outlier = farthest_in_chunk(points, &partition, part, &s);
        if (local_id() != 0) continue;
        core.added_indices[count * (round - 1) + number] = part.first + outlier.index;
        core.added_points[count * (round - 1) + number] = read_point(points, part.first + outlier.index);
        if (s.is_finite && outlier.distance > bits_of(s.upper)) atomic_xchg(&chunks[first].missed[round % 2], round);
        if (number != 0) continue;

        // If this ball has missed a point, a later one takes its place.
        FOR_SLOTS(slot, MAX_BASIS) { s.support[slot] = input_index(&core, s.support[slot]); }
        ball_result ball;
        finish_ball(&ball, &s);
        store_ball(balls, chunks[i].ball, &ball, 0, 0);
    }
}
)opencl"};

inline constexpr kernel_file miniball_lane_set{"miniball/lane_set.cl", {&miniball_job}, R"opencl(// A set in each vector lane, for CPUs. The points are transposed once, into an array that stays in the cache.
//
// Prelude: ITEMS_PER_THREAD, the most points that a set may have.
// includes miniball/job.cl

#define PARTITION_SIZE 1
#define HOLDS_POINTS 1
#define STREAMS_POINTS 0
#define FOR_HELD(set, k) for (int k = 0; k < (set)->held_count; ++k)
#define FOR_LANES(lane) \
    UNROLL              \
    for (int lane = 0; lane < LANES; ++lane)

typedef struct {
    CAPTURES(points) points;
    span spans[LANES];
    int held_count;
    point* held;
} point_set;

INLINE point set_point(const point_set* set, point_index i) {
    real_lanes coordinates[DIMENSION];
    FOR_LANES(lane) {
        const span where = set->spans[lane];
        const scalar_point p = read_point(set->points, where.first + min(whole_in_lane(i, lane), where.size - 1));
        FOR_AXES(axis) { coordinates[axis].lanes[lane] = p.at[axis]; }
    }
    point result;
    FOR_AXES(axis) { result.at[axis] = coordinates[axis].all; }
    return result;
}

INLINE int set_member(const point_set* set) { return (void)set, 0; }
INLINE farthest set_farthest(const point_set* set, farthest best) { return (void)set, best; }
INLINE bool set_any(const point_set* set, mask condition) { return (void)set, any_lane(condition); }

typedef union {
    point all;
    scalar lanes[DIMENSION][LANES];
} point_lanes;

// For a set whose spans are filled in. Plain loads, one lane after the other, go through memory in order, so the
// processor fetches ahead. Gathering a point for all lanes at once waits for every line, and doubles the whole time.
INLINE void hold_points(point_set* set, point_lanes* room) {
    set->held = &room->all;
    set->held_count = 0;
    FOR_LANES(lane) { set->held_count = max(set->held_count, (int)set->spans[lane].size); }
    ROLLED
    for (int lane = 0; lane < LANES; ++lane) {
        const span where = set->spans[lane];
        NO_VECTORIZE
        FOR_HELD(set, k) {
            const scalar_point p = read_point(set->points, where.first + min((index_t)k, where.size - 1));
            FOR_AXES(axis) { room[k].lanes[axis][lane] = p.at[axis]; }
        }
    }
}
)opencl"};

inline constexpr kernel_file miniball_lanes{"miniball/lanes.cl", {&miniball_lane_set, &miniball_store, &miniball_work_list}, R"opencl(// LANES balls for each work-item. Sets of more than `most_points` are left for the work list.
// includes miniball/lane_set.cl

// includes miniball/store.cl
// includes miniball/work_list.cl

KERNEL void solve_small_sets(JOB_PARAMETERS, index_t most_points, global work_list_counts* counts) {
    BIND_JOB;
    clear_counts(counts);
    const index_t first_number = global_id() * LANES;
    point_set set;
    set.points = points;
    bool is_wanted[LANES];
    whole_lanes is_pointless, is_valid;
    FOR_LANES(lane) {
        const span given = span_of(offsets, point_count, min(first_number + lane, ball_count - 1));
        is_wanted[lane] = first_number + lane < ball_count && given.size <= most_points;
        is_pointless.lanes[lane] = given.size == 0;
        is_valid.lanes[lane] = given.is_valid;
        set.spans[lane] = span_to_solve(given, is_wanted[lane]);
    }

    point_lanes room[ITEMS_PER_THREAD];
    hold_points(&set, room);
    ball_result ball;
    smallest_ball(&ball, &set);
    void_if_pointless(&ball, is_pointless.all != 0, is_valid.all != 0);
    FOR_LANES(lane) {
        if (is_wanted[lane]) store_ball(balls, first_number + lane, &ball, lane, set.spans[lane].first);
    }
}
)opencl"};

inline constexpr kernel_file miniball_staged_set{"miniball/staged_set.cl", {&group_partition, &miniball_job}, R"opencl(// A partition's set. Each member holds ITEMS_PER_THREAD of its points in registers, and streams any more.
//
// The held points come by way of local memory, so that the group reads global memory in order. They stay there for
// set_point, since registers cannot be indexed.
//
// Prelude: STREAMS_POINTS, which may be 0 if no set has more than PARTITION_SIZE * ITEMS_PER_THREAD points.
// includes group/partition.cl
// includes miniball/job.cl

#define HOLDS_POINTS (ITEMS_PER_THREAD > 0)
#define FIRST_STREAMED (PARTITION_SIZE * ITEMS_PER_THREAD)
#define FOR_HELD(set, k) \
    UNROLL               \
    for (uint k = 0; k < ITEMS_PER_THREAD; ++k)

// Unrolling keeps several loads in flight, but takes registers that held points, or a large basis, need.
#if HOLDS_POINTS || DIMENSION > 4
#define UNROLL_STREAM ROLLED
#else
#define UNROLL_STREAM _Pragma("unroll 4")
#endif

typedef struct {
    partition_storage partition;
#if HOLDS_POINTS
    index_t firsts[PARTITIONS], lasts[PARTITIONS];
    // An odd multiple of the partition's size apart, neighbouring partitions read from different banks.
    scalar staged[DIMENSION][PARTITIONS][PARTITION_SIZE * (ITEMS_PER_THREAD | 1)];
#endif
} set_storage;

typedef struct {
    CAPTURES(points) points;
    local set_storage* storage;
    local partition_storage* partition;
    index_t first, size;
#if HOLDS_POINTS
    point held[ITEMS_PER_THREAD];
#endif
} point_set;

INLINE point streamed_point(const point_set* set, index_t i) { return read_point(set->points, set->first + i); }

#if HOLDS_POINTS

INLINE point staged_point(const point_set* set, uint i) {
    point result;
    FOR_AXES(axis) { result.at[axis] = set->storage->staged[axis][partition_id()][i]; }
    return result;
}

INLINE point set_point(const point_set* set, index_t i) {
    return STREAMS_POINTS && i >= FIRST_STREAMED ? streamed_point(set, i) : staged_point(set, (uint)i);
}

INLINE void hold_points(point_set* set) {
    local set_storage* storage = set->storage;
    if (partition_member() == 0) {
        storage->firsts[partition_id()] = set->first;
        storage->lasts[partition_id()] = set->size - 1;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_HELD(set, k) {
        const uint place = k * GROUP_SIZE + local_id(), partition = place / FIRST_STREAMED, i = place % FIRST_STREAMED;
        set->held[k] = read_point(set->points, storage->firsts[partition] + min((index_t)i, storage->lasts[partition]));
    }
    FOR_HELD(set, k) {
        const uint place = k * GROUP_SIZE + local_id(), partition = place / FIRST_STREAMED, i = place % FIRST_STREAMED;
        FOR_AXES(axis) { storage->staged[axis][partition][i] = set->held[k].at[axis]; }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_HELD(set, k) { set->held[k] = staged_point(set, k * PARTITION_SIZE + partition_member()); }
}

#else

INLINE point set_point(const point_set* set, index_t i) { return streamed_point(set, i); }
INLINE void hold_points(point_set* set) { (void)set; }

#endif

// The whole group must call this together.
INLINE void open_set(point_set* set, local set_storage* storage, CAPTURES(points) points, span where) {
    set->points = points;
    set->storage = storage;
    set->partition = &storage->partition;
    set->first = where.first;
    set->size = where.size;
    hold_points(set);
}
)opencl"};

inline constexpr kernel_file miniball_large{"miniball/large.cl", {&miniball_staged_set, &miniball_work_list, &miniball_partition_set, &miniball_store}, R"opencl(// Writes the work list, and solves each large set with a whole group. That also finishes any huge set that its rounds
// did not.
// includes miniball/staged_set.cl
// includes miniball/work_list.cl

// includes miniball/partition_set.cl
// includes miniball/store.cl

KERNEL void clear_work_list(global work_list_counts* counts) { clear_counts(counts); }

// Sets that overlap can ask for more chunks than there are. Those then count as large.
INLINE bool add_chunks(global work_list_counts* counts, global chunk* chunks, uint capacity, index_t ball, uint count) {
    const uint first = atomic_add(&counts->chunks, count);
    const bool fits = first < capacity && count <= capacity - first;
    for (uint i = first; i < capacity && i - first < count; ++i) {
        chunks[i] = (chunk){ball, first, fits ? count : 0, {0, 0}};
    }
    return fits;
}

KERNEL void write_work_list(PARAMETERS(offsets), index_t point_count, index_t ball_count, WORK_LIST_PARAMETERS,
                            index_t most_small, index_t most_large, index_t chunk_points, uint least_chunks) {
    BIND(offsets);
    const index_t share = (ball_count - 1) / global_size() + 1;
    for (index_t ball = global_id() * share; ball < min((global_id() + 1) * share, ball_count); ++ball) {
        const index_t size = span_of(offsets, point_count, ball).size;
        if (size <= most_small) continue;
        const uint count = max(least_chunks, (uint)(size / chunk_points));
        if (size > most_large && add_chunks(counts, chunks, chunk_capacity, ball, count)) continue;
        large_sets[atomic_inc(&counts->large_sets)] = ball;
    }
}

// The ball that an entry of the work list asks for, or `none`. The large sets come first, and then the chunks.
INLINE index_t ball_to_solve(global const index_t* large_sets, uint large_count, global const chunk* chunks,
                             uint last_round, uint entry, index_t none) {
    if (entry < large_count) return large_sets[entry];
    const uint i = entry - large_count;
    return chunks[i].count != 0 && chunks[i].first == i && has_missed(&chunks[i], last_round) ? chunks[i].ball : none;
}

KERNEL void solve_large_sets(JOB_PARAMETERS, WORK_LIST_PARAMETERS, uint last_round) {
    BIND_JOB;
    local set_storage storage;
    const uint large_count = counts->large_sets, entries = large_count + min(counts->chunks, chunk_capacity);
    for (uint entry = (uint)group_id(); entry < entries; entry += (uint)group_count()) {
        const index_t number = ball_to_solve(large_sets, large_count, chunks, last_round, entry, ball_count);
        if (number == ball_count) continue;
        point_set set;
        open_set(&set, &storage, points, span_of(offsets, point_count, number));
        ball_result ball;
        smallest_ball(&ball, &set);
        if (local_id() == 0) store_ball(balls, number, &ball, 0, set.first);
    }
}
)opencl"};

inline constexpr kernel_file miniball_partitions{"miniball/partitions.cl", {&miniball_staged_set, &miniball_partition_set, &miniball_store, &miniball_work_list}, R"opencl(// A ball for each partition. Sets of more than `most_points` are left for the work list.
// includes miniball/staged_set.cl

// includes miniball/partition_set.cl
// includes miniball/store.cl
// includes miniball/work_list.cl

KERNEL void solve_small_sets(JOB_PARAMETERS, index_t most_points, global work_list_counts* counts) {
    BIND_JOB;
    clear_counts(counts);
    local set_storage storage;
    const index_t number = group_id() * PARTITIONS + partition_id();
    const span given = span_of(offsets, point_count, min(number, ball_count - 1));
    const bool is_wanted = number < ball_count && given.size <= most_points;

    point_set set;
    open_set(&set, &storage, points, span_to_solve(given, is_wanted));
    ball_result ball;
    smallest_ball(&ball, &set);
    void_if_pointless(&ball, given.size == 0, given.is_valid);
    if (is_wanted && partition_member() == 0) store_ball(balls, number, &ball, 0, given.first);
}
)opencl"};

}  // namespace kiln::detail::kernels
