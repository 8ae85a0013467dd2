// The core of a huge set: the few points that its chunks have put forward, which a group streams from scratch memory.
#include "group/crew.cl"
#include "miniball/point.cl"

#define HOLDS_POINTS 0
#define STREAMS_POINTS 1
#define FIRST_STREAMED 0
#define UNROLL_STREAM UNROLL_LOADS

typedef struct {
    global const point* points;
    local crew_storage* crew;
    index_t size;
} point_set;

INLINE point set_point(const point_set* set, index_t i) { return set->points[i]; }
