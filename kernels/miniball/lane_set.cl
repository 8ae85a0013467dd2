// A set in each vector lane, for CPUs. The points are transposed once, into an array that stays in the cache.
//
// Prelude: ITEMS_PER_THREAD, the most points that a set may have.
#include "miniball/job.cl"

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
