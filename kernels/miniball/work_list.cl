// The sets that are too large for a partition. A large one is listed, for a group to solve. A huge one is cut into
// chunks, for the whole device. Only the device knows the offsets, so it writes the work list itself.
#include "miniball/job.cl"

typedef struct {
    uint large_sets, chunks;
} work_list_counts;

typedef struct {
    index_t ball;
    uint first, count;  // the chunks of the same set; a count of 0 marks a chunk that is not in use
    uint missed[2];     // in a set's first chunk: the last even and odd round whose ball missed a point
} chunk;

#define WORK_LIST_PARAMETERS \
    global work_list_counts *counts, global index_t *large_sets, global chunk *chunks, uint chunk_capacity

// The launch before write_work_list does this. `counts` is null if there will be no work list.
INLINE void clear_counts(global work_list_counts* counts) {
    if (counts != 0 && global_id() == 0) counts->large_sets = counts->chunks = 0;
}

// Before the first round there is no ball, which counts as a miss in round 0.
INLINE bool has_missed(global const chunk* first, uint round) { return first->missed[round % 2] == round; }
