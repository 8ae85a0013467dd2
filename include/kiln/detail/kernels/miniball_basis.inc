// Generated from kernels/miniball/basis.cl by cmake/embed_kernels.cmake. Edit that file, not this one.

#define KILN_DETAIL_MAX_BASIS (KILN_DETAIL_DIMENSION + 1)

#define KILN_DETAIL_FOR_SLOTS(slot, count) \
    KILN_DETAIL_UNROLL_SLOTS               \
    for (int slot = 0; slot < (count); ++slot)

typedef struct {
    point points[KILN_DETAIL_MAX_BASIS], center;
    real weights[KILN_DETAIL_MAX_BASIS];
    point_index indices[KILN_DETAIL_MAX_BASIS];
    whole size;
} basis;

typedef struct {
    point center, direction;
    real weights[KILN_DETAIL_MAX_BASIS];
    real slopes[KILN_DETAIL_MAX_BASIS];
    real excess;
} center_line;

typedef struct {
    point normals[KILN_DETAIL_DIMENSION];
    real inverse_norms[KILN_DETAIL_DIMENSION];
} edge_frame;

KILN_DETAIL_INLINE void basis_start(basis* b, point first, point_index first_index, point second, point_index second_index) {
    KILN_DETAIL_FOR_SLOTS(slot, KILN_DETAIL_MAX_BASIS) {
        b->points[slot] = slot == 1 ? second : first;
        b->indices[slot] = slot == 1 ? second_index : first_index;
        b->weights[slot] = (real)(slot < 2 ? 0.5f : 0.0f);
    }
    b->center = plus_multiple(first, (real)0.5f, minus(second, first));
    b->size = first_index == second_index ? (whole)1 : (whole)2;
}

KILN_DETAIL_INLINE point orthogonal_part(const edge_frame* edges, int count, mask is_careful, point edge, real* shadows) {
    KILN_DETAIL_FOR_SLOTS(j, count) {
        shadows[j] = inner(edges->normals[j], edge) * edges->inverse_norms[j];
        edge = plus_multiple(edge, -shadows[j], edges->normals[j]);
    }
    if (!any_lane(is_careful)) return edge;
    KILN_DETAIL_FOR_SLOTS(j, count) {
        const real rest = is_careful ? inner(edges->normals[j], edge) * edges->inverse_norms[j] : (real)0;
        shadows[j] += rest;
        edge = plus_multiple(edge, -rest, edges->normals[j]);
    }
    return edge;
}

KILN_DETAIL_INLINE void trace_line(center_line* line, const basis* b, mask is_careful, point newcomer) {
    edge_frame edges;
    real steps[KILN_DETAIL_DIMENSION], shadows[KILN_DETAIL_MAX_BASIS][KILN_DETAIL_DIMENSION];
    line->center = point_of_all((real)0);
    KILN_DETAIL_FOR_SLOTS(i, KILN_DETAIL_DIMENSION) {
        const mask in_use = i + 1 < b->size;
        const point edge = minus(b->points[i + 1], b->points[0]);
        edges.normals[i] = edge;
        edges.inverse_norms[i] = steps[i] = 0;
        KILN_DETAIL_FOR_SLOTS(j, i) { shadows[i][j] = 0; }
        if (i > 0 && !any_lane(in_use)) continue;
        const real excess = squared_length(edge) * 0.5f - inner(edge, line->center);
        edges.normals[i] = orthogonal_part(&edges, i, is_careful, edge, shadows[i]);
        edges.inverse_norms[i] = in_use ? 1 / squared_length(edges.normals[i]) : (real)0;
        steps[i] = excess * edges.inverse_norms[i];
        line->center = plus_multiple(line->center, steps[i], edges.normals[i]);
    }
    const point edge = minus(newcomer, b->points[0]);
    line->excess = squared_length(edge) * 0.5f - inner(edge, line->center);
    line->direction = orthogonal_part(&edges, KILN_DETAIL_DIMENSION, is_careful, edge, shadows[KILN_DETAIL_DIMENSION]);

    line->weights[0] = line->slopes[0] = 1;
    KILN_DETAIL_FOR_SLOTS(done, KILN_DETAIL_DIMENSION) {
        const int j = KILN_DETAIL_DIMENSION - 1 - done;
        real weight = steps[j], slope = shadows[KILN_DETAIL_DIMENSION][j];
        KILN_DETAIL_FOR_SLOTS(later, done) {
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

KILN_DETAIL_INLINE whole find_leaver(const center_line* line, whole size) {
    whole leaver = 0;
    real weight = 1, slope = 0;
    KILN_DETAIL_FOR_SLOTS(slot, KILN_DETAIL_MAX_BASIS) {
        const mask is_sooner = line->slopes[slot] > 0 && line->weights[slot] * slope < weight * line->slopes[slot];
        weight = is_sooner ? line->weights[slot] : weight;
        slope = is_sooner ? line->slopes[slot] : slope;
        leaver = is_sooner ? (whole)slot : leaver;
    }
    const real height = squared_length(line->direction);
    const mask fits = size < KILN_DETAIL_MAX_BASIS && height > KILN_DETAIL_LEAST_NORMAL && line->excess * slope <= weight * height;
    return fits || size == 1 ? (whole)KILN_DETAIL_MAX_BASIS : leaver;
}

KILN_DETAIL_INLINE void basis_remove(basis* b, whole leaver) {
    KILN_DETAIL_FOR_SLOTS(slot, KILN_DETAIL_DIMENSION) {
        b->points[slot] = pick(slot >= leaver, b->points[slot + 1], b->points[slot]);
        b->indices[slot] = slot >= leaver ? b->indices[slot + 1] : b->indices[slot];
    }
    b->size = leaver < KILN_DETAIL_MAX_BASIS ? b->size - 1 : b->size;
}

KILN_DETAIL_INLINE void basis_add(basis* b, mask is_active, mask is_careful, point newcomer, point_index index) {
    center_line line;
    for (;;) {
        trace_line(&line, b, is_careful, newcomer);
        const whole leaver = is_active ? find_leaver(&line, b->size) : (whole)KILN_DETAIL_MAX_BASIS;
        if (!any_lane(leaver < KILN_DETAIL_MAX_BASIS)) break;
        basis_remove(b, leaver);
    }
    const real t = line.excess / greater((real)KILN_DETAIL_LEAST_NORMAL, squared_length(line.direction));
    b->center = plus_multiple(b->points[0], (real)1, plus_multiple(line.center, t, line.direction));
    KILN_DETAIL_FOR_SLOTS(slot, KILN_DETAIL_MAX_BASIS) {
        const mask is_new = slot > 0 ? slot == b->size : (mask)0;
        b->weights[slot] = greater((real)0, is_new ? t : line.weights[slot] - t * line.slopes[slot]);
        b->points[slot] = pick(is_new, newcomer, b->points[slot]);
        b->indices[slot] = is_new ? index : b->indices[slot];
    }
    b->size += 1;
}

KILN_DETAIL_INLINE real basis_lower_bound(const basis* b) {
    point sum = times(b->points[0], b->weights[0]);
    real total = b->weights[0], variance = 0;
    KILN_DETAIL_FOR_SLOTS(slot, KILN_DETAIL_DIMENSION) {
        total += b->weights[slot + 1];
        sum = plus_multiple(sum, b->weights[slot + 1], b->points[slot + 1]);
    }
    const real share = 1 / total;
    const point mean = times(sum, share);
    KILN_DETAIL_FOR_SLOTS(slot, KILN_DETAIL_MAX_BASIS) { variance += b->weights[slot] * squared_length(minus(b->points[slot], mean)); }
    return variance * share;
}
