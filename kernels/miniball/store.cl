// Writes a ball to the output. For a plain kiln::ball, the compiler drops all the work that only the rest of the record
// needs.
//
// Prelude: the type ball_bytes; the function `balls`, of an index and a ball_bytes; IS_CERTIFIED, which is 1 for a
// kiln::certified_ball and 0 for a kiln::ball; and what miniball/job.cl and miniball/solve.cl ask for.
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
    KILN_FOR_AXES(axis) { both.parts[axis] = record.center[axis]; }
    both.parts[DIMENSION] = record.radius;
#endif
    kiln_balls(balls, number, both.bytes);
}

// A set with no points was solved with a stand-in, by span_to_solve. This replaces that ball with the right status.
INLINE void discard_ball_of_empty_set(ball_result* ball, mask has_no_points, mask is_valid) {
    set_no_ball(ball, has_no_points, is_valid ? (integer)BALL_EMPTY : (integer)BALL_INVALID_OFFSETS);
}
