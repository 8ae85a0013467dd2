// The core set of a huge set, which one work-group streams. It consists of an evenly spaced sample of the points,
// followed by the points that the set's chunks have added in earlier rounds. miniball/huge.cl describes the method.
//
// Prelude: what group/partition.cl and miniball/job.cl ask for.
#include "group/partition.cl"
#include "miniball/job.cl"

#define KILN_HOLDS_POINTS 0
#define KILN_STREAMS_POINTS 1
#define first_streamed 0
#define KILN_UNROLL_STREAM

typedef struct {
    CAPTURES(points) points;
    local partition_storage* partition;
    span whole_set;
    index_t sample_size, size;
    global point* added_points;
    global index_t* added_indices;
} point_set;

INLINE index_t sample_index(const point_set* set, index_t i) {
    return set->whole_set.first + i * (set->whole_set.size / set->sample_size);
}

INLINE point set_point(const point_set* set, index_t i) {
    return i < set->sample_size ? read_point(set->points, sample_index(set, i))
                                : set->added_points[i - set->sample_size];
}

// Returns the index in the input of a point of the core set.
INLINE index_t input_index(const point_set* set, index_t i) {
    return i < set->sample_size ? sample_index(set, i) : set->added_indices[i - set->sample_size];
}
