// The basis of a smallest-ball problem: up to DIMENSION + 1 affinely independent points, the smallest ball through them
// all, and the weights that make its centre a convex combination of them.
//
// basis_add is a step of the dual active-set method (Goldfarb and Idnani, 1983): the weight of a point outside the ball
// grows from zero until the point is on the boundary. An old point whose weight reaches zero first leaves the basis.
//
// Prelude: real, DIMENSION. Every array index is a constant after unrolling, which keeps the basis in registers. That
// is why loops run over all slots and select, instead of stopping at `size`.
#include "port/compiler.cl"

// Always unrolled: with a run-time index into a point that was passed by value, NVIDIA's driver 580 gives wrong
// results.
#define FOR_AXES(axis) \
    UNROLL             \
    for (int axis = 0; axis < DIMENSION; ++axis)

// In higher dimensions the basis outgrows the registers anyway, and unrolling would only slow the build.
#if DIMENSION <= 4
#define UNROLL_SLOTS UNROLL
#else
#define UNROLL_SLOTS _Pragma("unroll 1")
#endif
#define FOR_SLOTS(slot, count) \
    UNROLL_SLOTS               \
    for (int slot = 0; slot < (count); ++slot)

#define MAX_BASIS (DIMENSION + 1)

typedef struct {
    real at[DIMENSION];
} point;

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

INLINE point pick(bool condition, point a, point b) {
    FOR_AXES(axis) { a.at[axis] = condition ? a.at[axis] : b.at[axis]; }
    return a;
}

INLINE real inner(point a, point b) {
    real sum = a.at[0] * b.at[0];
    UNROLL
    for (int axis = 1; axis < DIMENSION; ++axis) sum += a.at[axis] * b.at[axis];
    return sum;
}

INLINE real squared_length(point a) { return inner(a, a); }

typedef struct {
    point points[MAX_BASIS], center;
    real weights[MAX_BASIS];
    int size;
} basis;

// The centres that stay equally far from all basis points while a newcomer has weight t: center + t * direction.
typedef struct {
    point center, direction;  // from the first basis point
    real weights[MAX_BASIS];  // at t = 0
    real slopes[MAX_BASIS];   // how fast each weight falls with t
    real excess;              // the newcomer is on the boundary at t = excess / |direction|^2
} center_line;

// The ball between two points. They may be equal only if nothing will be added.
INLINE void basis_start(basis* b, point first, point second) {
    FOR_SLOTS(slot, MAX_BASIS) {
        b->points[slot] = pick(slot == 1, second, first);
        b->weights[slot] = slot < 2 ? (real)0.5f : 0;
    }
    b->center = plus_multiple(first, (real)0.5f, minus(second, first));
    b->size = 2;
}

// Modified Gram-Schmidt on the edges from the first basis point, and then on the newcomer's edge.
INLINE void trace_line(center_line* line, const basis* b, point newcomer) {
    const point zero = {{0}};
    point normals[DIMENSION];
    real inverse_norms[DIMENSION], steps[DIMENSION], shadows[MAX_BASIS][DIMENSION];
    line->center = zero;
    FOR_SLOTS(i, MAX_BASIS) {
        const bool in_use = i + 1 < b->size;
        point edge = minus(i == DIMENSION ? newcomer : b->points[(i + 1) % MAX_BASIS], b->points[0]);
        const real excess = squared_length(edge) / 2 - inner(edge, line->center);
        FOR_SLOTS(j, i) {
            shadows[i][j] = inner(normals[j], edge) * inverse_norms[j];
            edge = plus_multiple(edge, -shadows[i][j], normals[j]);
        }
        if (i < DIMENSION) {
            normals[i] = edge;
            inverse_norms[i] = in_use ? 1 / squared_length(edge) : 0;
            steps[i] = excess * inverse_norms[i];
            line->center = plus_multiple(line->center, steps[i], edge);
        } else {
            line->direction = edge;
            line->excess = excess;
        }
    }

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

INLINE void basis_remove(basis* b, int leaver) {
    FOR_SLOTS(slot, DIMENSION) { b->points[slot] = pick(slot >= leaver, b->points[slot + 1], b->points[slot]); }
    --b->size;
}

// Ends after at most MAX_BASIS rounds, since each but the last removes a point.
INLINE void basis_add(basis* b, point newcomer) {
    for (;;) {
        center_line line;
        trace_line(&line, b, newcomer);

        int leaver = 0;
        real leaves_at = (real)1e30f;
        FOR_SLOTS(slot, MAX_BASIS) {
            if (slot < b->size && line.slopes[slot] > 0 && line.weights[slot] < leaves_at * line.slopes[slot]) {
                leaves_at = line.weights[slot] / line.slopes[slot];
                leaver = slot;
            }
        }

        const real height = squared_length(line.direction);
        if (b->size > 1 && !(b->size < MAX_BASIS && height > 0 && line.excess <= leaves_at * height)) {
            basis_remove(b, leaver);
            continue;
        }
        const real t = height > 0 ? line.excess / height : 0;
        b->center = plus_multiple(b->points[0], 1, plus_multiple(line.center, t, line.direction));
        FOR_SLOTS(slot, MAX_BASIS) {
            b->weights[slot] = fmax((real)0, slot == b->size ? t : line.weights[slot] - t * line.slopes[slot]);
            b->points[slot] = pick(slot == b->size, newcomer, b->points[slot]);
        }
        ++b->size;
        return;
    }
}

// The weighted variance of any points, under any weights, is at most the squared radius of a ball that holds them. So
// this bound stands however much rounding has hurt the weights.
INLINE real basis_lower_bound(const basis* b) {
    point sum = {{0}};
    real total = 0, variance = 0;
    FOR_SLOTS(slot, MAX_BASIS) {
        total += b->weights[slot];
        sum = plus_multiple(sum, b->weights[slot], b->points[slot]);
    }
    const real share = 1 / total;
    const point mean = times(sum, share);
    FOR_SLOTS(slot, MAX_BASIS) { variance += b->weights[slot] * squared_length(minus(b->points[slot], mean)); }
    return variance * share;
}
