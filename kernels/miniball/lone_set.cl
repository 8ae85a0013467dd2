// The rest of what miniball/passes.cl asks of a set, for one that a single work-item streams.
//
// Prelude: what miniball/numbers.cl asks for, with LANES of 1. An earlier file defines point_set and set_point.
#include "miniball/point.cl"

#define PARTITION_SIZE 1
#define KILN_HOLDS_POINTS 0
#define KILN_STREAMS_POINTS 1
#define first_streamed 0
#define KILN_UNROLL_STREAM

INLINE index_t set_lane(const point_set* set) { return (void)set, 0; }
INLINE farthest set_farthest(const point_set* set, farthest best) { return (void)set, best; }
INLINE bool set_any(const point_set* set, bool condition) { return (void)set, condition; }
