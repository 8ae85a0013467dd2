// Generated from kernels/miniball/agenda.cl by cmake/embed_kernels.cmake. Edit that file, not this one.
#pragma once

#include <kiln/detail/codegen/kernel_file.hpp>
#include <kiln/detail/kernels/miniball/job.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file miniball_agenda{"miniball/agenda.cl", {&miniball_job}, R"opencl(// The sets that are too large for a crew. A large one is listed, for a group to solve. A huge one is cut into chunks,
// for the whole device. Only the device knows the offsets, so it writes the agenda itself.
// includes miniball/job.cl

typedef struct {
    uint large_sets, chunks;
} agenda_counts;

typedef struct {
    index_t ball;
    uint first, count;  // the chunks of the same set; a count of 0 marks a chunk that is not in use
    uint missed[2];     // in a set's first chunk: the last even and odd round whose ball missed a point
} chunk;

#define AGENDA_PARAMETERS \
    global agenda_counts *counts, global index_t *large_sets, global chunk *chunks, uint chunk_capacity

// The launch before write_agenda does this. `counts` is null if there will be no agenda.
INLINE void clear_counts(global agenda_counts* counts) {
    if (counts != 0 && global_id() == 0) counts->large_sets = counts->chunks = 0;
}

// Before the first round there is no ball, which counts as a miss in round 0.
INLINE bool has_missed(global const chunk* first, uint round) { return first->missed[round % 2] == round; }
)opencl"};

}  // namespace kiln::detail::kernels
