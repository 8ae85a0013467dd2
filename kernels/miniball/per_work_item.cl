// A smallest enclosing ball for each work-item.
//
// Prelude: the ranges `coordinates` and `balls` (of reals: centre, then radius); HAS_OFFSETS, and if it is set the
// range `offsets`; what miniball/point_set.cl and miniball/solve.cl ask for.
#include "memory/range.cl"
#include "miniball/point_set.cl"
#include "miniball/solve.cl"

INLINE void store_ball(balls_range balls, ball result) {
    const index_t first = global_id() * (DIMENSION + 1);
    FOR_AXES(axis) { balls_store(balls, first + axis, result.center.at[axis]); }
    balls_store(balls, first + DIMENSION, result.radius);
}

#if HAS_OFFSETS

KERNEL void miniball(PARAMETERS(coordinates), index_t point_count, PARAMETERS(offsets), PARAMETERS(balls),
                     index_t ball_count) {
    BIND(coordinates);
    BIND(offsets);
    BIND(balls);
    if (global_id() >= ball_count) return;
    // A negative offset becomes a huge one here, and fails the same test.
    const ulong first = (ulong)offsets_load(offsets, global_id()), end = (ulong)offsets_load(offsets, global_id() + 1);
    if (first > end || end > point_count) {
        store_ball(balls, ball_without_center(NAN));
        return;
    }
    point_set set;
    open_set(&set, coordinates, (index_t)first, (index_t)(end - first));
    store_ball(balls, smallest_ball(&set));
}

#else

KERNEL void miniball(PARAMETERS(coordinates), index_t points_per_ball, PARAMETERS(balls), index_t ball_count) {
    BIND(coordinates);
    BIND(balls);
    if (global_id() >= ball_count) return;
    point_set set;
    open_set(&set, coordinates, global_id() * points_per_ball, points_per_ball);
    store_ball(balls, smallest_ball(&set));
}

#endif
