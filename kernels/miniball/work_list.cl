// The work list holds the sets that are too large for the kernel for small sets. A large set is listed for one
// work-group to solve. A huge set is cut into chunks, which the whole device shares. Only the device knows the offsets,
// so it writes the list itself.
//
// Prelude: what miniball/job.cl asks for.
#include "miniball/job.cl"

typedef struct {
    uint large_sets, chunks;
} work_list_counts;

typedef struct {
    index_t ball;
    // These give the chunks of the same set. A count of 0 marks a chunk that is not in use.
    uint first, count;
    // A set's first chunk records the last even round and the last odd round whose ball missed a point.
    uint missed[2];
} set_chunk;

#define WORK_LIST_PARAMETERS \
    global work_list_counts *counts, global index_t *large_sets, global set_chunk *chunks, uint chunk_capacity

// The launch before write_work_list calls this. `counts` is null if there will be no work list.
INLINE void clear_counts(global work_list_counts* counts) {
    if (counts != 0 && global_id() == 0) counts->large_sets = counts->chunks = 0;
}

// Before the first round there is no ball, which counts as a miss in round 0.
INLINE bool has_missed(global const set_chunk* first, uint round) { return first->missed[round % 2] == round; }
