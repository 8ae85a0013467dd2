// The solver as a function of a set that one work-item has to itself.
//
// Prelude: what miniball/lone_set.cl asks for.
#include "miniball/lone_set.cl"
#include "miniball/record.cl"

INLINE ball_record enclose_set(point_set* set) {
    ball_result ball = {0};
    if (set->size == 0) {
        set_no_ball(&ball, true, BALL_EMPTY);
    } else {
        smallest_ball(&ball, set);
    }
    return record_of(&ball, 0, 0);
}
