// Merges two ranges on a CPU device. Each work-item makes one chunk of the output, and finds its part of the two inputs
// by a merge path search at either end of the chunk.
//
// Prelude: what merge/chunk.cl asks for.
#include "merge/chunk.cl"
#include "merge/two_ranges.cl"

KERNEL void merge_chunks(PARAMETERS(less), RANGE_PARAMETERS, global item_t* output, index_t output_offset) {
    BIND(less);
    BIND_RANGES;
    const index_t total = count + b_size, chunk_size = total / group_count() + 1, first = group_id() * chunk_size;
    if (first >= total) return;
    const index_t size = min(chunk_size, total - first);
    const two_ranges own =
        between_cuts(ranges, first, size, cut_ranges(less, ranges, first), cut_ranges(less, ranges, first + size));
    merge_runs(less, output + output_offset + first, own.a, own.a_size, own.b, own.b_size);
}
