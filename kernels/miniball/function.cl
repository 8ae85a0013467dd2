// The solver as a function for a user's own kernel. kiln::miniball_source gives the function and its result their
// public names, and puts a prefix before all other names.
//
// Prelude: what miniball/private_set.cl asks for.
#include "miniball/private_set.cl"
#include "miniball/record.cl"

INLINE ball_record enclose_points(const scalar* coordinates, uint point_count) {
    ball_result ball = {0};
    if (point_count == 0) {
        set_no_ball(&ball, true, BALL_EMPTY);
    } else {
        point_set set = {coordinates, point_count};
        smallest_ball(&ball, &set);
    }
    return record_of(&ball, 0, 0);
}
