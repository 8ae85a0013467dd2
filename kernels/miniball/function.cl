// The solver as a function for a user's own kernel. kiln::miniball_source gives the function and its result their
// public names, and puts a prefix before all other names.
//
// Prelude: what miniball/private_set.cl asks for.
#include "miniball/private_set.cl"
// This must follow the set.
#include "miniball/lone_ball.cl"

INLINE ball_record enclose_points(const scalar* coordinates, uint point_count) {
    point_set set = {coordinates, point_count};
    return enclose_set(&set);
}
