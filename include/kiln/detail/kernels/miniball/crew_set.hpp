// Generated from kernels/miniball/crew_set.cl by cmake/embed_kernels.cmake. Edit that file, not this one.
#pragma once

#include <kiln/detail/codegen/kernel_file.hpp>
#include <kiln/detail/kernels/group/crew.hpp>
#include <kiln/detail/kernels/miniball/point.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file miniball_crew_set{"miniball/crew_set.cl", {&group_crew, &miniball_point}, R"opencl(// What every set that a crew solves has in common. A file before this one defines point_set, with a member `crew`.
// includes group/crew.cl
// includes miniball/point.cl

INLINE farthest crew_farthest(local crew_storage* crew, farthest best) {
#if CREW_SIZE == 1
    (void)crew;
#elif REAL_BYTES == 4 && INDEX_BYTES == 4
    const ulong both = crew_max(crew, upsample(best.distance, ~best.index));
    best = (farthest){(uint)(both >> 32), ~(uint)both};
#else
    const real_bits distance = (real_bits)crew_max(crew, best.distance);
    best = (farthest){distance, ~(index_t)crew_max(crew, best.distance == distance ? ~best.index : 0)};
#endif
    return best;
}

INLINE index_t set_member(const point_set* set) { return (void)set, crew_member(); }
INLINE farthest set_farthest(const point_set* set, farthest best) { return crew_farthest(set->crew, best); }
INLINE bool set_any(const point_set* set, bool condition) { return crew_any(set->crew, condition); }
)opencl"};

}  // namespace kiln::detail::kernels
