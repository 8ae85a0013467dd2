// The basis of a smallest-ball problem: up to DIMENSION + 1 affinely independent points, the smallest ball through them
// all, and the weights that make its centre a convex combination of them. Also compiled as C++.
//
// basis_add is a step of the dual active-set method (Goldfarb and Idnani, 1983): the weight of a point outside the ball
// grows from zero until the point is on the boundary. An old point whose weight reaches zero first leaves the basis.
//
// Every array index is a constant after unrolling, which keeps the basis in registers. That is why loops run over all
// slots and select, instead of stopping at `size`.
#include "miniball/point.cl"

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
