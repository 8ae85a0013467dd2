// Prelude: the function `balls`, which takes an index and a ball_bytes; IS_CERTIFIED, if that is a whole record and not
// a plain kiln::ball. For a plain one, the compiler drops all the work that only the rest of the record needs.
#include "miniball/job.cl"
#include "miniball/record.cl"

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
