// The basis of a smallest-ball problem. It has up to dimension + 1 affinely independent points, the smallest ball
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
#include "miniball/point.cl"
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
