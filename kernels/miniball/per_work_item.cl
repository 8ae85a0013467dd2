// A smallest enclosing ball for each work-item.
//
// Prelude: the function `balls`, which takes an index and a ball_bytes; HAS_OFFSETS, and if it is set the function
// `offsets`; what miniball/point_set.cl and miniball/solve.cl ask for.
#include "miniball/point_set.cl"
#include "miniball/solve.cl"

INLINE void store_ball(CAPTURES(balls) balls, ball result) {
    const union {
        ball parts;
        ball_bytes bytes;
    } both = {result};
    kiln_balls(balls, global_id(), both.bytes);
}

#if HAS_OFFSETS

KERNEL void miniball(PARAMETERS(coordinates), index_t point_count, PARAMETERS(offsets), PARAMETERS(balls),
                     index_t ball_count) {
    BIND(coordinates);
    BIND(offsets);
    BIND(balls);
    if (global_id() >= ball_count) return;
    // A negative offset arrives as a huge one, and fails the same test.
    const ulong first = kiln_offsets(offsets, global_id()), end = kiln_offsets(offsets, global_id() + 1);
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
