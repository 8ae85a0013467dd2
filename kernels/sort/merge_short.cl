// The passes of sort/merge_gpu.cl for a short input, whose time is mostly that of its launches. Here a pass is one
// launch, in which each work-group finds the two cuts of its tile by itself.
//
// It is then too late to tell the others if the cuts do not fit together. So the number of the first such pass is noted
// in `bad_pass`. Later passes do nothing, and a last launch brings back that pass's input, so that no item is lost.
//
// Prelude: what sort/merge_gpu.cl asks for, with a GROUP_SIZE of at least 4.
#include "sort/merge_gpu.cl"

#define PROBES (GROUP_SIZE < 128 ? GROUP_SIZE / 2 : 64)  // A search tries this many cuts at once.
#define MAX_SEARCH_STEPS 32

typedef struct {
    uint passed[MAX_SEARCH_STEPS][2];
    uint first_bad_pass;
} search_storage;

// Finds the cuts for two numbers of outputs, as merge/path.cl would, in a few round trips to memory.
INLINE uint2 find_two_cuts(local search_storage* storage, CAPTURES(less) less, global const item_t* runs, uint a_size,
                           uint b_size, uint2 outputs) {
    for (uint i = local_id(); i < 2 * MAX_SEARCH_STEPS; i += GROUP_SIZE) storage->passed[i / 2][i % 2] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint search = local_id() / PROBES;
    uint2 low = outputs - min(outputs, (uint2)b_size), high = min(outputs, (uint2)a_size);
    for (uint step = 0; any(low < high); ++step) {
        const uint2 stride = (high - low) / PROBES + 1;
        const uint2 middles = low + (local_id() % PROBES + 1) * stride - 1;
        const uint middle = search == 0 ? middles.x : middles.y, own_outputs = search == 0 ? outputs.x : outputs.y;
        if (search < 2 && middle < (search == 0 ? high.x : high.y) &&
            !kiln_less(less, runs[a_size + own_outputs - 1 - middle], runs[middle])) {
            atomic_inc(&storage->passed[step][search]);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        const uint2 passed = (uint2)(storage->passed[step][0], storage->passed[step][1]);
        low += passed * stride;
        high = min(high, low + stride - 1);
    }
    return low;
}

KERNEL void cut_and_merge_tiles(PARAMETERS(less), global const item_t* input, index_t input_offset,
                                global item_t* output, index_t output_offset, COUNT_PARAMETERS, uint pass,
                                global uint* bad_pass) {
    BIND(less);
    BIND_COUNT;
    local tile_storage storage;
    local search_storage search;
    if (is_past_limit(group_id() * TILE_SIZE, count)) return;
    if (local_id() == 0) search.first_bad_pass = atomic_or(bad_pass, 0);
    const run_pair pair = pair_around(group_id(), (index_t)1 << pass, TILE_SIZE, count);
    const index_t first = group_id() * TILE_SIZE;
    const uint outputs = (uint)(first - pair.first), size = (uint)min((index_t)TILE_SIZE, count - first);
    global const item_t* runs = input + input_offset + pair.first;
    const uint2 cuts =
        find_two_cuts(&search, less, runs, (uint)pair.a_size, (uint)pair.b_size, (uint2)(outputs, outputs + size));
    const bool cuts_fit = cuts.y - cuts.x <= size;
    if (!cuts_fit && local_id() == 0) atomic_min(bad_pass, pass);

    const uint a_size = cuts_fit ? cuts.y - cuts.x : 0;
    const tile_input tile = {runs + cuts.x, cuts_fit ? runs + pair.a_size + (outputs - cuts.x) : runs, a_size, size};
    load_tile(&storage, tile);
    merge_staged(&storage, less, 0, tile.a_size, size);
    if (search.first_bad_pass >= pass) store_tile(&storage, tile, output + output_offset + first);
}

// The last of the passes reads from `spare`.
KERNEL void undo_bad_pass(global item_t* data, index_t offset, global const item_t* spare, COUNT_PARAMETERS,
                          uint passes, global const uint* bad_pass) {
    BIND_COUNT;
    if (*bad_pass >= passes || (passes - *bad_pass) % 2 == 0) return;
    for (index_t i = global_id(); i < count; i += global_size()) data[offset + i] = spare[i];
}
