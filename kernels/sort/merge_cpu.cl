// A stable merge sort for a CPU device, where a work-group is one work-item on one core. Each core first sorts a chunk
// by itself. Each pass then doubles the length of the sorted runs, and every core makes one chunk of the pass's output.
//
// Prelude: what sort/merge_levels.cl asks for.
#include "sort/merge_levels.cl"

// Every core has a chunk, whatever a limit leaves of the count.
INLINE index_t size_of_chunks(index_t count) { return count / group_count() + 1; }

// Leaves the sorted chunk in `output`. One of `output` and `spare` is the same buffer as `data`, and the other is
// scratch.
KERNEL void sort_chunks(PARAMETERS(less), global const item_t* data, index_t data_offset, global item_t* output,
                        index_t output_offset, global item_t* spare, index_t spare_offset, COUNT_PARAMETERS) {
    BIND(less);
    BIND_COUNT;
    const index_t chunk_size = size_of_chunks(count), first = group_id() * chunk_size;
    if (first >= count) return;
    const size_t size = min(chunk_size, count - first);
    sort_long_chunk(less, data + data_offset + first, output + output_offset + first, spare + spare_offset + first,
                    size);
}

KERNEL void merge_chunks(PARAMETERS(less), global const item_t* input, index_t input_offset, global item_t* output,
                         index_t output_offset, COUNT_PARAMETERS, index_t run_chunks) {
    BIND(less);
    BIND_COUNT;
    const index_t chunk_size = size_of_chunks(count);
    if (group_id() * chunk_size >= count) return;
    const run_pair pair = pair_around(group_id(), run_chunks, chunk_size, count);
    global const item_t* runs = input + input_offset + pair.first;
    const index_t total = pair.a_size + pair.b_size, own_start = group_id() * chunk_size - pair.first;
    const index_t own_size = min(chunk_size, total - own_start);

    // There are only as many cuts as cores, so each core finds them all, and all agree on whether they fit.
    index_t a_begin = 0, a_end = 0;
    bool fits = true;
    for (index_t start = 0, cut = 0; start < total;) {
        const index_t size = min(chunk_size, total - start);
        const index_t next = global_merge_path(less, runs, pair.a_size, pair.b_size, start + size);
        fits &= next - cut <= size;
        if (start == own_start) a_begin = cut, a_end = next;
        cut = next;
        start += size;
    }
    if (!fits) a_begin = min(own_start, pair.a_size), a_end = min(own_start + own_size, pair.a_size);
    const merge_arrays own = {output + output_offset + pair.first + own_start, runs + a_begin,
                              runs + pair.a_size + (own_start - a_begin)};
    merge_halves(less, own, a_end - a_begin, own_size - (a_end - a_begin));
}
