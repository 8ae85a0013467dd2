// A set of points in each vector lane, for CPUs. The points are transposed once, into a private array that stays in the
// cache. This file defines what miniball/passes.cl asks of a set.
//
// Prelude: ITEMS_PER_THREAD, the most points that a set may have; and what miniball/job.cl asks for.
#include "miniball/job.cl"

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
