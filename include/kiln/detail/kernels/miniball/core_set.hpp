// Generated from kernels/miniball/core_set.cl by cmake/embed_kernels.cmake. Edit that file, not this one.
#pragma once

#include <kiln/detail/codegen/kernel_file.hpp>
#include <kiln/detail/kernels/group/crew.hpp>
#include <kiln/detail/kernels/miniball/point.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file miniball_core_set{"miniball/core_set.cl", {&group_crew, &miniball_point}, R"opencl(// The core of a huge set: the few points that its chunks have put forward, which a group streams from scratch memory.
// includes group/crew.cl
// includes miniball/point.cl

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
)opencl"};

}  // namespace kiln::detail::kernels
