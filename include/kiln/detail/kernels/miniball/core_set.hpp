// Generated from kernels/miniball/core_set.cl by cmake/embed_kernels.cmake. Edit that file, not this one.
#pragma once

#include <kiln/detail/codegen/kernel_file.hpp>
#include <kiln/detail/kernels/group/crew.hpp>
#include <kiln/detail/kernels/miniball/job.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file miniball_core_set{"miniball/core_set.cl", {&group_crew, &miniball_job}, R"opencl(// The core of a huge set: an even sample of it, and then the points that its chunks have put forward. A group streams
// it.
// includes group/crew.cl
// includes miniball/job.cl

#define HOLDS_POINTS 0
#define STREAMS_POINTS 1
#define FIRST_STREAMED 0
#define UNROLL_STREAM

typedef struct {
    CAPTURES(points) points;
    local crew_storage* crew;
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
)opencl"};

}  // namespace kiln::detail::kernels
