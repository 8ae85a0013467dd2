// Generated from kernels/miniball by cmake/embed_kernels.cmake. Edit those files, not this one.
#pragma once

#include <kiln/detail/kernels/group.hpp>
#include <kiln/detail/kernels/language.hpp>
#include <kiln/detail/kernels/port.hpp>
#include <kiln/detail/language/kernel_file.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file miniball_numbers{"miniball/numbers.cl", {&port_workarounds}, R"opencl(// The types, constants and arithmetic in which the solver is written. With LANES above 1 its numbers are vectors, and
// it solves that many sets in lock-step. The host's solver, in include/kiln/detail/miniball, defines the same names for
// C++.
//
// Prelude:
//     scalar, REAL_BYTES    float or double, and its size
//     DIMENSION             the number of coordinates in a point
//     LANES                 1, or the width of the vectors
//     HAS_DENORMALS         0 if the device flushes denormal numbers to zero, and otherwise 1
//     MAX_PIVOTS            the number of pivots after which the solver gives up
//     REACH_ERROR           the error in epsilons that radii add to a distance
//     BALL_CONVERGED, ...   the values of kiln::ball_status
// includes port/workarounds.cl

// The shared files spell the prelude's constants in lower case, because on the host they are members of a class.
#define dimension DIMENSION
#define reach_error REACH_ERROR
#define max_basis (DIMENSION + 1)
#define pivot_limit MAX_PIVOTS
#define partition_size PARTITION_SIZE
#define status_converged BALL_CONVERGED
#define status_not_converged BALL_NOT_CONVERGED
#define status_empty BALL_EMPTY
#define status_not_finite BALL_NOT_FINITE
#define real_infinity INFINITY
#define real_nan NAN

#define KILN_INLINE INLINE
#define KILN_HAS_DENORMALS HAS_DENORMALS

#define PASTE_EXPANDED(a, b) a##b
#define PASTE(a, b) PASTE_EXPANDED(a, b)
#if LANES == 1
#define IN_LANES(name) name
#else
#define IN_LANES(name) PASTE(name, LANES)
#endif

#if REAL_BYTES == 4
#define REAL_NAME float
#define SIGNED_NAME int
#define UNSIGNED_NAME uint
#define real_epsilon FLT_EPSILON
#define least_normal FLT_MIN
#define greatest_real FLT_MAX
#else
#define REAL_NAME double
#define SIGNED_NAME long
#define UNSIGNED_NAME ulong
#define real_epsilon DBL_EPSILON
#define least_normal DBL_MIN
#define greatest_real DBL_MAX
#endif

typedef IN_LANES(REAL_NAME) real;
typedef IN_LANES(UNSIGNED_NAME) real_bits;

INLINE real_bits bits_of(real value) { return PASTE(as_, IN_LANES(UNSIGNED_NAME))(value); }
INLINE real real_from(real_bits bits) { return PASTE(as_, IN_LANES(REAL_NAME))(bits); }
INLINE real magnitude(real value) { return fabs(value); }
INLINE real square_root(real value) { return sqrt(value); }

// A mask is the result of a comparison. Only the operators !, &&, || and ?: mean the same for a scalar mask and a
// vector mask, so the solver uses no others.
#if LANES == 1

typedef bool mask;
typedef int integer;
typedef index_t point_index;

INLINE bool any_lane(mask condition) { return condition; }
INLINE real greater(real a, real b) { return fmax(a, b); }
INLINE scalar real_in_lane(real value, int lane) { return (void)lane, value; }
INLINE index_t integer_in_lane(index_t value, int lane) { return (void)lane, value; }

#else

typedef IN_LANES(SIGNED_NAME) mask, integer, point_index;

typedef union {
    real all;
    scalar lanes[LANES];
} real_lanes;

typedef union {
    integer all;
    SIGNED_NAME lanes[LANES];
} integer_lanes;

INLINE bool any_lane(mask condition) { return any(condition); }
INLINE real greater(real a, real b) { return b > a ? b : a; }
INLINE scalar real_in_lane(real value, int lane) { return (real_lanes){value}.lanes[lane]; }
INLINE index_t integer_in_lane(integer value, int lane) { return (index_t)(integer_lanes){value}.lanes[lane]; }

#endif

// Points are passed by value, so a loop over their axes is always unrolled.
#define KILN_UNROLL_AXES UNROLL_FOR_CONSTANT_INDICES

// In higher dimensions the basis outgrows the registers anyway, and unrolling would only slow the build.
#if DIMENSION <= 4
#define KILN_UNROLL_SLOTS UNROLL
#else
#define KILN_UNROLL_SLOTS NO_UNROLL
#endif
)opencl"};

inline constexpr kernel_file miniball_point{"miniball/point.cl", {&miniball_numbers}, R"opencl(// Points, and the frame of coordinates in which the solver sees them. This file is also compiled as C++.
//
// Prelude: what miniball/numbers.cl asks for.
#ifndef __cplusplus
// includes miniball/numbers.cl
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
)opencl"};

inline constexpr kernel_file miniball_basis{"miniball/basis.cl", {&miniball_point}, R"opencl(// The basis of a smallest-ball problem. It has up to dimension + 1 affinely independent points, the smallest ball
// through them all, and the weights that make its centre a convex combination of them. This file is also compiled as
// C++.
//
// basis_add is a step of the dual active-set method (Goldfarb and Idnani, 1983). The weight of the entering point,
// which lies outside the ball, grows from zero until that point is on the boundary. If the weight of an old point
// reaches zero first, that point leaves the basis.
//
// Every array index is a constant after unrolling, which keeps the basis in registers. That is why the loops run over
// all slots and select, instead of stopping at `size`.
//
// Prelude: what miniball/numbers.cl asks for.
#ifndef __cplusplus
// includes miniball/point.cl
#endif

#define KILN_FOR_SLOTS(slot, count) \
    KILN_UNROLL_SLOTS               \
    for (int slot = 0; slot < (count); ++slot)

typedef struct {
    point points[max_basis], center;
    real weights[max_basis];
    point_index indices[max_basis];
    integer size;
} basis;

// The line of centres that are equally far from all points of the basis. While the entering point has weight t, the
// centre is center + t * direction.
typedef struct {
    point center, direction;  // relative to the first point of the basis
    real weights[max_basis];  // the weights at t = 0
    real slopes[max_basis];   // how fast each weight falls with t
    real excess;              // The entering point is on the boundary at t = excess / |direction|^2.
} center_line;

// The edges from the first basis point, made orthogonal. An unused one has an inverse norm of zero.
typedef struct {
    point normals[dimension];
    real inverse_norms[dimension];
} edge_frame;

// Starts the basis with the ball between two points. They may be equal only if no point will be added.
KILN_INLINE void basis_start(basis* b, point first, point_index first_index, point second, point_index second_index,
                             mask are_equal) {
    KILN_FOR_SLOTS(slot, max_basis) {
        b->points[slot] = slot == 1 ? second : first;
        b->indices[slot] = slot == 1 ? second_index : first_index;
        b->weights[slot] = (real)(slot < 2 ? 0.5f : 0.0f);
    }
    b->center = plus_multiple(first, (real)0.5f, minus(second, first));
    b->size = are_equal ? (integer)1 : (integer)2;
}

// Returns the part of `edge` that is orthogonal to the first `count` normals, and writes its projections onto them.
//
// If that part is short, as when two points of the basis nearly coincide, rounding has tilted it. A centre that moves
// along it then does not stay equally far from the earlier points. A second sweep of Gram-Schmidt corrects that.
KILN_INLINE point orthogonal_part(const edge_frame* edges, int count, mask reorthogonalize, point edge,
                                  real* projections) {
    KILN_FOR_SLOTS(j, count) {
        projections[j] = inner(edges->normals[j], edge) * edges->inverse_norms[j];
        edge = plus_multiple(edge, -projections[j], edges->normals[j]);
    }
    if (!any_lane(reorthogonalize)) return edge;
    KILN_FOR_SLOTS(j, count) {
        const real rest = reorthogonalize ? inner(edges->normals[j], edge) * edges->inverse_norms[j] : (real)0;
        projections[j] += rest;
        edge = plus_multiple(edge, -rest, edges->normals[j]);
    }
    return edge;
}

// Finds the line of centres by modified Gram-Schmidt, on the edges from the first point of the basis and then on the
// entering point's edge.
KILN_INLINE void trace_line(center_line* line, const basis* b, mask reorthogonalize, point entering) {
    edge_frame edges;
    real steps[dimension], projections[max_basis][dimension];
    line->center = point_of_all((real)0);
    KILN_FOR_SLOTS(i, dimension) {
        const mask in_use = i + 1 < b->size;
        const point edge = minus(b->points[i + 1], b->points[0]);
        edges.normals[i] = edge;
        edges.inverse_norms[i] = steps[i] = 0;
        KILN_FOR_SLOTS(j, i) { projections[i][j] = 0; }
        if (i > 0 && !any_lane(in_use)) continue;
        const real excess = squared_length(edge) * 0.5f - inner(edge, line->center);
        edges.normals[i] = orthogonal_part(&edges, i, reorthogonalize, edge, projections[i]);
        edges.inverse_norms[i] = in_use ? 1 / squared_length(edges.normals[i]) : (real)0;
        steps[i] = excess * edges.inverse_norms[i];
        line->center = plus_multiple(line->center, steps[i], edges.normals[i]);
    }
    const point edge = minus(entering, b->points[0]);
    line->excess = squared_length(edge) * 0.5f - inner(edge, line->center);
    line->direction = orthogonal_part(&edges, dimension, reorthogonalize, edge, projections[dimension]);

    // Back-substitution turns the coordinates along the normals into weights of the points.
    line->weights[0] = line->slopes[0] = 1;
    KILN_FOR_SLOTS(done, dimension) {
        const int j = dimension - 1 - done;
        real weight = steps[j], slope = projections[dimension][j];
        KILN_FOR_SLOTS(later, done) {
            const int i = j + 1 + later;
            weight -= projections[i][j] * line->weights[i + 1];
            slope -= projections[i][j] * line->slopes[i + 1];
        }
        line->weights[j + 1] = weight;
        line->slopes[j + 1] = slope;
        line->weights[0] -= weight;
        line->slopes[0] -= slope;
    }
}

// The ratio test: returns the slot whose weight reaches zero before the entering point reaches the boundary, or
// max_basis if there is none.
KILN_INLINE integer find_leaving_slot(const center_line* line, integer size) {
    integer leaving = 0;
    real weight = 1, slope = 0;  // That slot leaves at t = weight / slope.
    KILN_FOR_SLOTS(slot, max_basis) {
        const mask is_sooner = line->slopes[slot] > 0 && line->weights[slot] * slope < weight * line->slopes[slot];
        weight = is_sooner ? line->weights[slot] : weight;
        slope = is_sooner ? line->slopes[slot] : slope;
        leaving = is_sooner ? (integer)slot : leaving;
    }
    const real height = squared_length(line->direction);
    const mask fits = size < max_basis && height > least_normal && line->excess * slope <= weight * height;
    return fits || size == 1 ? (integer)max_basis : leaving;
}

KILN_INLINE void basis_remove(basis* b, integer leaving) {
    KILN_FOR_SLOTS(slot, dimension) {
        b->points[slot] = pick(slot >= leaving, b->points[slot + 1], b->points[slot]);
        b->indices[slot] = pick_index(slot >= leaving, b->indices[slot + 1], b->indices[slot]);
    }
    b->size = leaving < max_basis ? b->size - 1 : b->size;
}

// The loop ends after at most max_basis iterations, because each but the last removes a point. In a lane that is not
// active, the basis is meaningless afterwards.
KILN_INLINE void basis_add(basis* b, mask is_active, mask reorthogonalize, point entering, point_index index) {
    center_line line;
    for (;;) {
        trace_line(&line, b, reorthogonalize, entering);
        const integer leaving = is_active ? find_leaving_slot(&line, b->size) : (integer)max_basis;
        if (!any_lane(leaving < max_basis)) break;
        basis_remove(b, leaving);
    }
    const real t = line.excess / greater((real)least_normal, squared_length(line.direction));
    b->center = plus_multiple(b->points[0], (real)1, plus_multiple(line.center, t, line.direction));
    KILN_FOR_SLOTS(slot, max_basis) {
        const mask is_new = slot > 0 ? slot == b->size : (mask)0;
        b->weights[slot] = greater((real)0, is_new ? t : line.weights[slot] - t * line.slopes[slot]);
        b->points[slot] = pick(is_new, entering, b->points[slot]);
        b->indices[slot] = is_new ? index : b->indices[slot];
    }
    b->size += 1;
}

// The weighted variance of any points, under any weights, is at most the squared radius of a ball that holds them. This
// bound therefore holds however much rounding has disturbed the weights.
KILN_INLINE real basis_lower_bound(const basis* b) {
    point sum = times(b->points[0], b->weights[0]);
    real total = b->weights[0], variance = 0;
    KILN_FOR_SLOTS(slot, dimension) {
        total += b->weights[slot + 1];
        sum = plus_multiple(sum, b->weights[slot + 1], b->points[slot + 1]);
    }
    const real share = 1 / total;
    const point mean = times(sum, share);
    KILN_FOR_SLOTS(slot, max_basis) { variance += b->weights[slot] * squared_length(minus(b->points[slot], mean)); }
    return variance * share;
}
)opencl"};

inline constexpr kernel_file miniball_closure_set{"miniball/closure_set.cl", {&miniball_point}, R"opencl(// A set of points that a traced function gives, one at each call, for kiln::enclose. miniball/lone_set.cl
// defines the rest of what miniball/passes.cl asks of a set.
//
// Prelude: the types `environment` and given_point, whose bytes start with a point's; the function
// `give_point(const environment*, uint)`; and what miniball/numbers.cl asks for, with LANES of 1.
// includes miniball/point.cl

typedef struct {
    const environment* outer;
    index_t size;
} point_set;

INLINE point set_point(const point_set* set, index_t i) {
    const union {
        given_point given;
        point coordinates;
    } both = {give_point(set->outer, (uint)i)};
    return both.coordinates;
}
)opencl"};

inline constexpr kernel_file miniball_job{"miniball/job.cl", {&language_count, &miniball_point}, R"opencl(// The input of every Miniball kernel: the points, and the offsets that cut them into sets.
//
// Prelude: the functions `offsets` and `points`, of an index; POINTS_ARE_FLAT; the type point_bytes; and what
// miniball/numbers.cl asks for. If POINTS_ARE_FLAT is 1, `points` returns one coordinate. Otherwise it returns a
// point_bytes, which starts with a point, and with KILN_HAS_RADII goes on with a radius. Point 0 can always be read.
// includes language/count.cl
// includes miniball/point.cl

#define JOB_PARAMETERS PARAMETERS(points), index_t point_count, PARAMETERS(offsets), PARAMETERS(balls), COUNT_PARAMETERS
#define BIND_JOB   \
    BIND(points);  \
    BIND(offsets); \
    BIND(balls);   \
    BIND_COUNT;    \
    const index_t ball_count = count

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
    KILN_FOR_AXES(axis) { result.at[axis] = kiln_points(points, (ulong)i * DIMENSION + axis); }
#else
    const union {
        point_bytes bytes;
        scalar at[DIMENSION];
    } both = {kiln_points(points, i)};
    KILN_FOR_AXES(axis) { result.at[axis] = both.at[axis]; }
#endif
    return result;
}

#ifdef KILN_HAS_RADII
INLINE scalar read_radius(CAPTURES(points) points, index_t i) {
    const union {
        point_bytes bytes;
        scalar at[DIMENSION + 1];
    } both = {kiln_points(points, i)};
    return both.at[DIMENSION];
}
#endif

// The indices of the points of one set. A set whose offsets are not valid has no points.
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

// Work-items that keep in step must all solve something, so those with no set to solve take point 0 as a stand-in.
INLINE span span_to_solve(span set, bool is_wanted) { return is_wanted && set.size != 0 ? set : (span){0, 1, true}; }
)opencl"};

inline constexpr kernel_file miniball_core_set{"miniball/core_set.cl", {&group_partition, &miniball_job}, R"opencl(// The core set of a huge set, which one work-group streams. It consists of an evenly spaced sample of the points,
// followed by the points that the set's chunks have added in earlier rounds. miniball/huge.cl describes the method.
//
// Prelude: what group/partition.cl and miniball/job.cl ask for.
// includes group/partition.cl
// includes miniball/job.cl

#define KILN_HOLDS_POINTS 0
#define KILN_STREAMS_POINTS 1
#define first_streamed 0
#define KILN_UNROLL_STREAM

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

// Returns the index in the input of a point of the core set.
INLINE index_t input_index(const point_set* set, index_t i) {
    return i < set->sample_size ? sample_index(set, i) : set->added_indices[i - set->sample_size];
}
)opencl"};

inline constexpr kernel_file miniball_piece_set{"miniball/piece_set.cl", {&miniball_point}, R"opencl(// One work-item's share of a chunk of plain points, which lie GROUP_SIZE apart. miniball/lone_set.cl defines the rest
// of what miniball/passes.cl asks of a set.
//
// Prelude: POINT_REALS, the number of reals from one point to the next; and what miniball/numbers.cl asks for, with
// LANES of 1.
// includes miniball/point.cl

typedef struct {
    global const real* first;
    index_t size;
} point_set;

INLINE global const real* row_of(const point_set* set, index_t i) {
    return set->first + (ulong)i * (GROUP_SIZE * POINT_REALS);
}

INLINE point set_point(const point_set* set, index_t i) {
    point result;
    KILN_FOR_AXES(axis) { result.at[axis] = row_of(set, i)[axis]; }
    return result;
}

INLINE real set_radius(const point_set* set, index_t i) { return row_of(set, i)[dimension]; }
)opencl"};

inline constexpr kernel_file miniball_lone_set{"miniball/lone_set.cl", {&miniball_point}, R"opencl(// The rest of what miniball/passes.cl asks of a set, for one that a single work-item streams.
//
// Prelude: what miniball/numbers.cl asks for, with LANES of 1. An earlier file defines point_set and set_point.
// includes miniball/point.cl

#define PARTITION_SIZE 1
#define KILN_HOLDS_POINTS 0
#define KILN_STREAMS_POINTS 1
#define first_streamed 0
#define KILN_UNROLL_STREAM

INLINE index_t set_lane(const point_set* set) { return (void)set, 0; }
INLINE farthest set_farthest(const point_set* set, farthest best) { return (void)set, best; }
INLINE bool set_any(const point_set* set, bool condition) { return (void)set, condition; }
)opencl"};

inline constexpr kernel_file miniball_passes{"miniball/passes.cl", {&miniball_point}, R"opencl(// The solver's passes over a set of points. A partition of partition_size work-items shares each pass, and its lane m
// takes the points m, m + partition_size, and so on. A lane may hold the first of its points in private memory, and it
// streams the others from where they lie. This file is also compiled as C++.
//
// Prelude: what miniball/numbers.cl asks for. An earlier file, one of those named *_set.cl, defines point_set and:
//     set_point(set, i)          returns any point, as it was given
//     set_lane(set)              returns this work-item's number within its partition
//     set_farthest(set, best)    returns the farthest of the results of the partition's lanes
//     set_any(set, condition)    returns whether the condition holds for any set that keeps in step with this one
//     KILN_HOLDS_POINTS          if 1, set->held and KILN_FOR_HELD(set, k) exist; spare slots repeat the last point
//     KILN_STREAMS_POINTS        if 1, set->size and KILN_UNROLL_STREAM exist, and streaming starts at first_streamed
#ifndef __cplusplus
// includes miniball/point.cl
#endif

#define KILN_FOR_STREAMED(set, i) \
    KILN_UNROLL_STREAM            \
    for (index_t i = first_streamed + set_lane(set); i < (set)->size; i += partition_size)

KILN_INLINE real widened(real extent, point offset) {
    real reach = magnitude(offset.at[0]);
    KILN_FOR_AXES_FROM(axis, 1) { reach = greater(reach, magnitude(offset.at[axis])); }
    return greater(extent, reach);
}

// miniball/radii.cl has the rest for a set of balls.
#ifndef KILN_HAS_RADII

KILN_INLINE mask holds_nothing(const point_set* set) { return (void)set, (mask)0; }

// Chooses the frame, and moves the held points into it.
KILN_INLINE frame enter_frame(point_set* set) {
    const point origin = set_point(set, (point_index)0);
    real extent = 0;
#if KILN_HOLDS_POINTS
    KILN_FOR_HELD(set, k) { extent = widened(extent, minus(set->held[k], origin)); }
#endif
#if KILN_STREAMS_POINTS
    KILN_FOR_STREAMED(set, i) { extent = widened(extent, minus(set_point(set, i), origin)); }
#endif
    const farthest widest = {bits_of(extent), (point_index)0};
    const frame f = frame_around(origin, real_from(set_farthest(set, widest).distance));
#if KILN_HOLDS_POINTS
    KILN_FOR_HELD(set, k) { set->held[k] = into_frame(f, set->held[k]); }
#endif
    return f;
}

// Returns the point that is farthest from `center`, which is given in the frame.
KILN_INLINE farthest find_farthest(const point_set* set, frame f, point center) {
    farthest best = {(real_bits)0, (point_index)0};
#if KILN_HOLDS_POINTS
    KILN_FOR_HELD(set, k) { consider(&best, minus(set->held[k], center), (point_index)(k * partition_size)); }
    best.index = best.distance > 0 ? best.index + (point_index)set_lane(set) : best.index;
#endif
#if KILN_STREAMS_POINTS
    KILN_FOR_STREAMED(set, i) { consider(&best, minus(into_frame(f, set_point(set, i)), center), i); }
#else
    (void)f;
#endif
    return set_farthest(set, best);
}

// Returns the point that find_farthest has found for this centre, in the frame.
KILN_INLINE point farthest_point(const point_set* set, frame f, point center, point_index index) {
    return (void)center, into_frame(f, set_point(set, index));
}

#endif
)opencl"};

inline constexpr kernel_file miniball_radii{"miniball/radii.cl", {&miniball_passes}, R"opencl(// The solver's passes over a set of balls. The set stands for all the points in those, so the farthest point from a
// centre lies on the far side of some ball. The basis holds such points, and approaches the best ones as it pivots. A
// ball with a negative radius has no points. This file is also compiled as C++.
//
// Prelude: KILN_HAS_RADII, without which this file is empty; and what miniball/passes.cl asks for, with a set that
// streams all its points and defines set_radius(set, i).
#ifndef __cplusplus
// includes miniball/passes.cl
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
)opencl"};

inline constexpr kernel_file miniball_farthest{"miniball/farthest.cl", {&miniball_piece_set, &group_chunk, &miniball_lone_set, &miniball_radii}, R"opencl(// One pass of the solver over a piece of a set that is too large for the device. The host runs the rest of the solver.
// Each work-item writes the bits of the greatest squared distance among its own points, and that point's index.
//
// Prelude: POINT_REALS, the number of reals from one point to the next; and what miniball/numbers.cl and group/chunk.cl
// ask for, with LANES of 1.
// includes miniball/piece_set.cl

// includes group/chunk.cl
// includes miniball/lone_set.cl
// includes miniball/radii.cl

KERNEL void find_farthest_in_piece(global const real* points, index_t offset, CHUNK_PARAMETERS, frame f, point center,
                                   global ulong* found) {
    BIND_CHUNKS;
    const chunk own = own_chunk(chunk_size, count);
    const ulong first = item_index(own.first, 0);
    const point_set set = {points + offset + first * POINT_REALS,
                           first < own.end ? (index_t)((own.end - first - 1) / GROUP_SIZE + 1) : 0};
    const farthest best = find_farthest(&set, f, center);
    found[2 * global_id()] = best.distance;
    found[2 * global_id() + 1] = first + (ulong)best.index * GROUP_SIZE;
}
)opencl"};

inline constexpr kernel_file miniball_private_set{"miniball/private_set.cl", {&miniball_point}, R"opencl(// A set of points that one work-item has in its private memory, as flat coordinates. miniball/lone_set.cl defines the
// rest of what miniball/passes.cl asks of a set.
//
// Prelude: what miniball/numbers.cl asks for, with LANES of 1.
// includes miniball/point.cl

typedef struct {
    const scalar* coordinates;
    index_t size;
} point_set;

INLINE point set_point(const point_set* set, index_t i) {
    point result;
    KILN_FOR_AXES(axis) { result.at[axis] = set->coordinates[i * DIMENSION + axis]; }
    return result;
}
)opencl"};

inline constexpr kernel_file miniball_solve{"miniball/solve.cl", {&miniball_basis, &miniball_radii}, R"opencl(// Finds the smallest ball around a set of points by pivoting. The point that is farthest from the centre enters the
// basis, until the distance to it meets the lower bound that the basis proves. This file is also compiled as C++.
//
// The radius is the measured distance to the farthest point, plus the distance by which rounding then moves the centre,
// and it is rounded up by more than the sum of all errors. The ball therefore holds every point even if the pivots run
// out.
//
// Prelude: what miniball/passes.cl asks for.
#ifndef __cplusplus
// includes miniball/basis.cl
// includes miniball/radii.cl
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
)opencl"};

inline constexpr kernel_file miniball_record{"miniball/record.cl", {&miniball_solve}, R"opencl(// Converts the solver's result to the layout of kiln::certified_ball.
//
// Prelude: what miniball/solve.cl asks for.
// includes miniball/solve.cl

typedef struct {
    scalar center[DIMENSION], radius, lower_bound;
    uint status, support_count;
    ulong support[max_basis];
} ball_record;

// `first` is the index of the set's first point in the input.
INLINE ball_record record_of(const ball_result* ball, int lane, index_t first) {
    ball_record record;
    KILN_FOR_AXES(axis) { record.center[axis] = real_in_lane(ball->center.at[axis], lane); }
    record.radius = real_in_lane(ball->radius, lane);
    record.lower_bound = real_in_lane(ball->lower_bound, lane);
    record.status = (uint)integer_in_lane(ball->status, lane);
    record.support_count = (uint)integer_in_lane(ball->support_count, lane);
    UNROLL
    for (uint slot = 0; slot < max_basis; ++slot) {
        record.support[slot] = slot < record.support_count ? first + integer_in_lane(ball->support[slot], lane) : 0;
    }
    return record;
}
)opencl"};

inline constexpr kernel_file miniball_lone_ball{"miniball/lone_ball.cl", {&miniball_lone_set, &miniball_record}, R"opencl(// The solver as a function of a set that one work-item has to itself.
//
// Prelude: what miniball/lone_set.cl asks for.
// includes miniball/lone_set.cl
// includes miniball/record.cl

INLINE ball_record enclose_set(point_set* set) {
    ball_result ball = {0};
    if (set->size == 0) {
        set_no_ball(&ball, true, BALL_EMPTY);
    } else {
        smallest_ball(&ball, set);
    }
    return record_of(&ball, 0, 0);
}
)opencl"};

inline constexpr kernel_file miniball_function{"miniball/function.cl", {&miniball_private_set, &miniball_lone_ball}, R"opencl(// The solver as a function for a user's own kernel. kiln::miniball_source gives the function and its result their
// public names, and puts a prefix before all other names.
//
// Prelude: what miniball/private_set.cl asks for.
// includes miniball/private_set.cl
// This must follow the set.
// includes miniball/lone_ball.cl

INLINE ball_record enclose_points(const scalar* coordinates, uint point_count) {
    point_set set = {coordinates, point_count};
    return enclose_set(&set);
}
)opencl"};

inline constexpr kernel_file miniball_partition_set{"miniball/partition_set.cl", {&group_partition, &miniball_point}, R"opencl(// The part of miniball/passes.cl's interface that is the same for every set that a partition of a work-group solves.
// The lanes agree on the farthest point by a maximum over the partition, in which the lowest index wins a tie.
//
// Prelude: what group/partition.cl asks for. An earlier file defines point_set, with a member `partition`.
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

INLINE index_t set_lane(const point_set* set) { return (void)set, partition_lane(); }
INLINE farthest set_farthest(const point_set* set, farthest best) { return partition_farthest(set->partition, best); }
INLINE bool set_any(const point_set* set, bool condition) { return partition_any(set->partition, condition); }
)opencl"};

inline constexpr kernel_file miniball_store{"miniball/store.cl", {&miniball_job, &miniball_record}, R"opencl(// Writes a ball to the output. For a plain kiln::ball, the compiler drops all the work that only the rest of the record
// needs.
//
// Prelude: the type ball_bytes; the function `balls`, of an index and a ball_bytes; IS_CERTIFIED, which is 1 for a
// kiln::certified_ball and 0 for a kiln::ball; and what miniball/job.cl and miniball/solve.cl ask for.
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
    KILN_FOR_AXES(axis) { both.parts[axis] = record.center[axis]; }
    both.parts[DIMENSION] = record.radius;
#endif
    kiln_balls(balls, number, both.bytes);
}

// A set with no points was solved with a stand-in, by span_to_solve. This replaces that ball with the right status.
INLINE void discard_ball_of_empty_set(ball_result* ball, mask has_no_points, mask is_valid) {
    set_no_ball(ball, has_no_points, is_valid ? (integer)BALL_EMPTY : (integer)BALL_INVALID_OFFSETS);
}
)opencl"};

inline constexpr kernel_file miniball_work_list{"miniball/work_list.cl", {&miniball_job}, R"opencl(// The work list holds the sets that are too large for the kernel for small sets. A large set is listed for one
// work-group to solve. A huge set is cut into chunks, which the whole device shares. Only the device knows the offsets,
// so it writes the list itself.
//
// Prelude: what miniball/job.cl asks for.
// includes miniball/job.cl

typedef struct {
    uint large_sets, chunks;
} work_list_counts;

typedef struct {
    index_t ball;
    // These give the chunks of the same set. A count of 0 marks a chunk that is not in use.
    uint first, count;
    // A set's first chunk records the last even round and the last odd round whose ball missed a point.
    uint missed[2];
} set_chunk;

#define WORK_LIST_PARAMETERS \
    global work_list_counts *counts, global index_t *large_sets, global set_chunk *chunks, uint chunk_capacity

// The launch before write_work_list calls this. `counts` is null if there will be no work list.
INLINE void clear_counts(global work_list_counts* counts) {
    if (counts != 0 && global_id() == 0) counts->large_sets = counts->chunks = 0;
}

// Before the first round there is no ball, which counts as a miss in round 0.
INLINE bool has_missed(global const set_chunk* first, uint round) { return first->missed[round % 2] == round; }
)opencl"};

inline constexpr kernel_file miniball_huge{"miniball/huge.cl", {&miniball_core_set, &miniball_partition_set, &miniball_store, &miniball_work_list}, R"opencl(// Finds the ball of a huge set with the whole device, after Clarkson ("Las Vegas Algorithms for Linear and Integer
// Programming When the Dimension Is Small", 1995). A small core set starts as a sample of the points. In each round,
// every chunk of the set adds the point that is farthest from the centre of the core set's ball. If none of those lies
// outside that ball, it is the ball of the whole set. A round adds hundreds of points, so this takes far fewer passes
// over the set than pivoting would.
//
// A round is one launch, in which every work-group solves the core set for itself and gets the same result. No
// work-group waits for another, and the host does not wait either. It enqueues a fixed number of rounds, and those that
// are not needed do nothing.
//
// Prelude: what miniball/core_set.cl and miniball/store.cl ask for, with PARTITION_SIZE equal to GROUP_SIZE.
// includes miniball/core_set.cl

// includes miniball/partition_set.cl
// includes miniball/store.cl
// includes miniball/work_list.cl

// Returns the points of the chunk with this number, among the `count` chunks of a set.
INLINE span span_of_chunk(span set, uint number, uint count) {
    const index_t size = set.size / count, longer = set.size % count;
    return (span){set.first + number * size + min((index_t)number, longer), size + (number < longer), true};
}

// The solver's registers leave room for few work-items, so each must keep many loads in flight.
#define BATCH (1 + 96 / (DIMENSION * REAL_BYTES))

INLINE index_t index_in_batch(span part, index_t start, uint k) { return min(start + k * GROUP_SIZE, part.size - 1); }

INLINE farthest farthest_in_chunk(CAPTURES(points) points, local partition_storage* partition, span part,
                                  const solution* s) {
    farthest best = {0, 0};
    for (index_t start = local_id(); start < part.size; start += BATCH * GROUP_SIZE) {
        point batch[BATCH];
        UNROLL
        for (uint k = 0; k < BATCH; ++k) batch[k] = read_point(points, part.first + index_in_batch(part, start, k));
        UNROLL
        for (uint k = 0; k < BATCH; ++k) {
            consider(&best, minus(into_frame(s->f, batch[k]), s->center), index_in_batch(part, start, k));
        }
    }
    return partition_farthest(partition, best);
}

// Runs one round. The rounds count from 1, and for each of them a chunk has room for one point in `core_points` and
// `core_indices`.
KERNEL void grow_cores(JOB_PARAMETERS, global const work_list_counts* counts, global set_chunk* chunks,
                       uint chunk_capacity, global point* core_points, global index_t* core_indices, uint last_round,
                       uint round) {
    BIND_JOB;
    (void)ball_count;
    local partition_storage partition;
    const uint chunk_count = min(counts->chunks, chunk_capacity);
    for (uint i = (uint)group_id(); i < chunk_count; i += (uint)group_count()) {
        const uint first = chunks[i].first, own_chunks = chunks[i].count, number = i - first;
        if (own_chunks == 0 || !has_missed(&chunks[first], round - 1)) continue;
        const span set = span_of(offsets, point_count, chunks[i].ball);
        const uint first_added = first * last_round;
        point_set core = {points,
                          &partition,
                          set,
                          own_chunks,
                          own_chunks * round,
                          core_points + first_added,
                          core_indices + first_added};
        solution s;
        solve(&s, &core);
        // Points may lie outside by as much as the solver itself allows, or rounding would keep finding new ones.
        s.upper = greater(s.upper, s.lower * KILN_GAP_TOLERANCE);

        const span part = span_of_chunk(set, number, own_chunks);
        const farthest outlier = farthest_in_chunk(points, &partition, part, &s);
        if (local_id() != 0) continue;
        core.added_indices[own_chunks * (round - 1) + number] = part.first + outlier.index;
        core.added_points[own_chunks * (round - 1) + number] = read_point(points, part.first + outlier.index);
        if (s.is_finite && outlier.distance > bits_of(s.upper)) atomic_xchg(&chunks[first].missed[round % 2], round);
        if (number != 0) continue;

        // If this ball has missed a point, a later launch overwrites it.
        KILN_FOR_SLOTS(slot, max_basis) { s.support[slot] = input_index(&core, s.support[slot]); }
        ball_result ball;
        finish_ball(&ball, &s);
        store_ball(balls, chunks[i].ball, &ball, 0, 0);
    }
}
)opencl"};

inline constexpr kernel_file miniball_lane_set{"miniball/lane_set.cl", {&miniball_job}, R"opencl(// A set of points in each vector lane, for CPUs. The points are transposed once, into a private array that stays in the
// cache. This file defines what miniball/passes.cl asks of a set.
//
// Prelude: ITEMS_PER_THREAD, the most points that a set may have; and what miniball/job.cl asks for.
// includes miniball/job.cl

#define PARTITION_SIZE 1
#define KILN_HOLDS_POINTS 1
#define KILN_STREAMS_POINTS 0
#define KILN_FOR_HELD(set, k) for (int k = 0; k < (set)->held_count; ++k)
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
        const scalar_point p = read_point(set->points, where.first + min(integer_in_lane(i, lane), where.size - 1));
        KILN_FOR_AXES(axis) { coordinates[axis].lanes[lane] = p.at[axis]; }
    }
    point result;
    KILN_FOR_AXES(axis) { result.at[axis] = coordinates[axis].all; }
    return result;
}

INLINE int set_lane(const point_set* set) { return (void)set, 0; }
INLINE farthest set_farthest(const point_set* set, farthest best) { return (void)set, best; }
INLINE bool set_any(const point_set* set, mask condition) { return (void)set, any_lane(condition); }

typedef union {
    point all;
    scalar lanes[DIMENSION][LANES];
} point_lanes;

// Transposes the points of a set whose spans are filled in. Plain loads, one lane after the other, go through memory in
// order, so the processor prefetches them. Gathering a point for all lanes at once would wait for every cache line, and
// double the total time.
INLINE void hold_points(point_set* set, point_lanes* transposed) {
    set->held = &transposed->all;
    set->held_count = 0;
    FOR_LANES(lane) { set->held_count = max(set->held_count, (int)set->spans[lane].size); }
    NO_UNROLL
    for (int lane = 0; lane < LANES; ++lane) {
        const span where = set->spans[lane];
        NO_VECTORIZE
        KILN_FOR_HELD(set, k) {
            const scalar_point p = read_point(set->points, where.first + min((index_t)k, where.size - 1));
            KILN_FOR_AXES(axis) { transposed[k].lanes[axis][lane] = p.at[axis]; }
        }
    }
}
)opencl"};

inline constexpr kernel_file miniball_lanes{"miniball/lanes.cl", {&miniball_lane_set, &miniball_store, &miniball_work_list}, R"opencl(// The kernel for small sets on a CPU. Each work-item solves LANES sets at once, one in each vector lane. Sets of more
// than `most_points` points are left for the work list.
//
// Prelude: what miniball/lane_set.cl and miniball/store.cl ask for.
// includes miniball/lane_set.cl

// includes miniball/store.cl
// includes miniball/work_list.cl

KERNEL void solve_small_sets(JOB_PARAMETERS, index_t most_points, global work_list_counts* counts) {
    BIND_JOB;
    clear_counts(counts);
    const index_t first_number = global_id() * LANES;
    if (is_past_limit(first_number, ball_count)) return;
    point_set set;
    set.points = points;
    bool is_wanted[LANES];
    integer_lanes has_no_points, is_valid;
    FOR_LANES(lane) {
        const span given = span_of(offsets, point_count, min(first_number + lane, ball_count - 1));
        is_wanted[lane] = first_number + lane < ball_count && given.size <= most_points;
        has_no_points.lanes[lane] = given.size == 0;
        is_valid.lanes[lane] = given.is_valid;
        set.spans[lane] = span_to_solve(given, is_wanted[lane]);
    }

    point_lanes transposed[ITEMS_PER_THREAD];
    hold_points(&set, transposed);
    ball_result ball;
    smallest_ball(&ball, &set);
    discard_ball_of_empty_set(&ball, has_no_points.all != 0, is_valid.all != 0);
    FOR_LANES(lane) {
        if (is_wanted[lane]) store_ball(balls, first_number + lane, &ball, lane, set.spans[lane].first);
    }
}
)opencl"};

inline constexpr kernel_file miniball_staged_set{"miniball/staged_set.cl", {&group_partition, &miniball_job}, R"opencl(// A set of points that a partition of a work-group solves. Each lane holds ITEMS_PER_THREAD of the points in registers,
// and streams any others from global memory.
//
// The held points are loaded through local memory, so that the work-group's reads are coalesced. A copy stays there for
// set_point, because registers cannot be indexed at run time.
//
// Prelude: ITEMS_PER_THREAD, which may be 0; STREAMS_POINTS, which may be 0 if no set has more than PARTITION_SIZE *
// ITEMS_PER_THREAD points; and what group/partition.cl and miniball/job.cl ask for.
// includes group/partition.cl
// includes miniball/job.cl

#define KILN_HOLDS_POINTS (ITEMS_PER_THREAD > 0)
#define KILN_STREAMS_POINTS STREAMS_POINTS
#define first_streamed (PARTITION_SIZE * ITEMS_PER_THREAD)
#define KILN_FOR_HELD(set, k) \
    UNROLL                    \
    for (uint k = 0; k < ITEMS_PER_THREAD; ++k)

// Unrolling keeps several loads in flight, but takes registers that held points, or a large basis, need.
#if KILN_HOLDS_POINTS || DIMENSION > 4
#define KILN_UNROLL_STREAM NO_UNROLL
#else
#define KILN_UNROLL_STREAM _Pragma("unroll 4")
#endif

typedef struct {
    partition_storage partition;
#if KILN_HOLDS_POINTS
    index_t firsts[PARTITIONS], lasts[PARTITIONS];
    // Neighbouring partitions lie an odd multiple of their size apart, so they read from different banks.
    scalar staged[DIMENSION][PARTITIONS][PARTITION_SIZE * (ITEMS_PER_THREAD | 1)];
#endif
} set_storage;

typedef struct {
    CAPTURES(points) points;
    local set_storage* storage;
    local partition_storage* partition;
    index_t first, size;
#if KILN_HOLDS_POINTS
    point held[ITEMS_PER_THREAD];
#endif
} point_set;

INLINE point streamed_point(const point_set* set, index_t i) { return read_point(set->points, set->first + i); }

#ifdef KILN_HAS_RADII
INLINE real set_radius(const point_set* set, index_t i) { return read_radius(set->points, set->first + i); }
#endif

#if KILN_HOLDS_POINTS

INLINE point staged_point(const point_set* set, uint i) {
    point result;
    KILN_FOR_AXES(axis) { result.at[axis] = set->storage->staged[axis][partition_id()][i]; }
    return result;
}

INLINE point set_point(const point_set* set, index_t i) {
    return STREAMS_POINTS && i >= first_streamed ? streamed_point(set, i) : staged_point(set, (uint)i);
}

INLINE void hold_points(point_set* set) {
    local set_storage* storage = set->storage;
    if (partition_lane() == 0) {
        storage->firsts[partition_id()] = set->first;
        storage->lasts[partition_id()] = set->size - 1;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    KILN_FOR_HELD(set, k) {
        const uint index = k * GROUP_SIZE + local_id(), partition = index / first_streamed, i = index % first_streamed;
        set->held[k] = read_point(set->points, storage->firsts[partition] + min((index_t)i, storage->lasts[partition]));
    }
    KILN_FOR_HELD(set, k) {
        const uint index = k * GROUP_SIZE + local_id(), partition = index / first_streamed, i = index % first_streamed;
        KILN_FOR_AXES(axis) { storage->staged[axis][partition][i] = set->held[k].at[axis]; }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    KILN_FOR_HELD(set, k) { set->held[k] = staged_point(set, k * PARTITION_SIZE + partition_lane()); }
}

#else

INLINE point set_point(const point_set* set, index_t i) { return streamed_point(set, i); }
INLINE void hold_points(point_set* set) { (void)set; }

#endif

// The whole work-group must call this together.
INLINE void open_set(point_set* set, local set_storage* storage, CAPTURES(points) points, span where) {
    set->points = points;
    set->storage = storage;
    set->partition = &storage->partition;
    set->first = where.first;
    set->size = where.size;
    hold_points(set);
}
)opencl"};

inline constexpr kernel_file miniball_large{"miniball/large.cl", {&miniball_staged_set, &miniball_work_list, &miniball_partition_set, &miniball_store}, R"opencl(// Writes the work list, and solves each large set with a whole work-group. The same kernel finishes any huge set for
// which the rounds of miniball/huge.cl were not enough.
//
// Prelude: what miniball/staged_set.cl and miniball/store.cl ask for, with PARTITION_SIZE equal to GROUP_SIZE.
// includes miniball/staged_set.cl
// includes miniball/work_list.cl

// includes miniball/partition_set.cl
// includes miniball/store.cl

KERNEL void clear_work_list(global work_list_counts* counts) { clear_counts(counts); }

// Returns whether the chunks fit in the list. Sets that overlap can ask for more chunks than it holds, and those sets
// then count as large.
INLINE bool add_chunks(global work_list_counts* counts, global set_chunk* chunks, uint capacity, index_t ball,
                       uint count) {
    const uint first = atomic_add(&counts->chunks, count);
    const bool fits = first < capacity && count <= capacity - first;
    for (uint i = first; i < capacity && i - first < count; ++i) {
        chunks[i] = (set_chunk){ball, first, fits ? count : 0, {0, 0}};
    }
    return fits;
}

KERNEL void write_work_list(PARAMETERS(offsets), index_t point_count, COUNT_PARAMETERS, WORK_LIST_PARAMETERS,
                            index_t most_small, index_t most_large, index_t chunk_points, uint least_chunks) {
    BIND(offsets);
    BIND_COUNT;
    const index_t share = (index_t)groups_needed(global_size(), count);
    for (index_t ball = global_id() * share; ball < min((global_id() + 1) * share, count); ++ball) {
        const index_t size = span_of(offsets, point_count, ball).size;
        if (size <= most_small) continue;
        const uint own_chunks = max(least_chunks, (uint)(size / chunk_points));
        if (size > most_large && add_chunks(counts, chunks, chunk_capacity, ball, own_chunks)) continue;
        large_sets[atomic_inc(&counts->large_sets)] = ball;
    }
}

// Returns the number of the ball that an entry of the work list asks for, or `none`. The large sets come first, and the
// chunks follow.
INLINE index_t ball_to_solve(global const index_t* large_sets, uint large_count, global const set_chunk* chunks,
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

inline constexpr kernel_file miniball_partitions{"miniball/partitions.cl", {&miniball_staged_set, &miniball_partition_set, &miniball_store, &miniball_work_list}, R"opencl(// The kernel for small sets on a GPU. Each partition of a work-group solves one set. Sets of more than `most_points`
// points are left for the work list.
//
// Prelude: what miniball/staged_set.cl and miniball/store.cl ask for.
// includes miniball/staged_set.cl

// includes miniball/partition_set.cl
// includes miniball/store.cl
// includes miniball/work_list.cl

KERNEL void solve_small_sets(JOB_PARAMETERS, index_t most_points, global work_list_counts* counts) {
    BIND_JOB;
    clear_counts(counts);
    local set_storage storage;
    if (is_past_limit(group_id() * PARTITIONS, ball_count)) return;
    const index_t number = group_id() * PARTITIONS + partition_id();
    const span given = span_of(offsets, point_count, min(number, ball_count - 1));
    const bool is_wanted = number < ball_count && given.size <= most_points;

    point_set set;
    open_set(&set, &storage, points, span_to_solve(given, is_wanted));
    ball_result ball;
    smallest_ball(&ball, &set);
    discard_ball_of_empty_set(&ball, given.size == 0, given.is_valid);
    if (is_wanted && partition_lane() == 0) store_ball(balls, number, &ball, 0, given.first);
}
)opencl"};

}  // namespace kiln::detail::kernels
