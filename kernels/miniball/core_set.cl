// The core of a huge set: an even sample of it, and then the points that its chunks have put forward. A group streams
// it.
#include "group/partition.cl"
#include "miniball/job.cl"

#define HOLDS_POINTS 0
#define STREAMS_POINTS 1
#define FIRST_STREAMED 0
#define UNROLL_STREAM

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

// Where a point of the core is in the input.
INLINE index_t input_index(const point_set* set, index_t i) {
    return i < set->sample_size ? sample_index(set, i) : set->added_indices[i - set->sample_size];
}
