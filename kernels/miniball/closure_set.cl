// A set of points that a traced function gives, one at each call, for kiln::enclose. miniball/lone_set.cl
// defines the rest of what miniball/passes.cl asks of a set.
//
// Prelude: the types `environment` and given_point, whose bytes start with a point's; the function
// `give_point(const environment*, uint)`; and what miniball/numbers.cl asks for, with LANES of 1.
#include "miniball/point.cl"

typedef struct {
    const environment* outer;
    index_t size;
} point_set;

INLINE point set_point(const point_set* set, index_t i) {
    const union {
        given_point given;
        point coordinates;
    } both = {give_point(set->outer, (uint)i)};
    return both.coordinates;
}
