// The passes of sort/merge_gpu.cl for a short input, whose time is mostly that of its launches. Here a pass is one
// launch, in which each work-group finds the two cuts of its tile by itself.
//
// It is then too late to tell the others if a bad comparator gives cuts that do not fit together, so they are made to
// fit. The tiles of a merge are the leaves of a binary tree, with a cut in each inner node. A work-group searches for
// all cuts on the path to its tile at once, and clamps each between those above it. Every group gets the same for a
// node, so no item is lost, and a strict weak order leaves nothing to clamp.
//
// Prelude: what sort/merge_gpu.cl asks for. A pass's number must be below half of GROUP_SIZE.
#include "sort/merge_gpu.cl"

#define MAX_DEPTH 32
#define MAX_SEARCH_BITS 5U  // A step of a search narrows its range by up to this many bits.

// The merge that holds a work-group's tile.
typedef struct {
    global const item_t* runs;
    uint a_size, b_size, tile;
} own_merge;

// Returns how many outputs come before the cut that halves the 2 << height tiles around the work-group's.
INLINE uint outputs_before(own_merge merge, uint height) {
    return min(((merge.tile >> height | 1) << height) * TILE_SIZE, merge.a_size + merge.b_size);
}

// Finds the cut at each height below `depth`, as merge/path.cl would, but tries many cuts in each round trip to memory.
INLINE void find_cuts_on_path(local uint* cuts, CAPTURES(less) less, own_merge merge, uint depth) {
    const uint bits = min(clz(depth - 1) - clz((uint)GROUP_SIZE) - 1, MAX_SEARCH_BITS);
    const uint height = local_id() >> bits, probe = local_id() - (height << bits);
    const bool searches = height < depth;
    const uint outputs = searches ? outputs_before(merge, height) : 0;
    if (searches && probe == 0) cuts[height] = outputs - min(outputs, merge.b_size);
    barrier(CLK_LOCAL_MEM_FENCE);
    NO_UNROLL
    for (uint range = merge.b_size; range != 0; range >>= bits) {
        const uint distance = probe * ((range >> bits) + 1), cut = searches ? cuts[height] + distance : 0;
        const bool is_reached = searches && probe != 0 && distance <= range && cut <= min(outputs, merge.a_size) &&
                                !kiln_less(less, merge.runs[merge.a_size + outputs - cut], merge.runs[cut - 1]);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (is_reached) atomic_max(&cuts[height], cut);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

// Returns how many items of each run come before the work-group's tile, and how many before the next.
INLINE uint4 clamp_cuts(local const uint* cuts, own_merge merge, uint depth) {
    uint2 begin = 0, end = (uint2)(merge.a_size, merge.b_size);
    NO_UNROLL
    for (uint height = depth; height-- != 0;) {
        const uint outputs = outputs_before(merge, height);
        const uint a = clamp(cuts[height], max(begin.x, outputs - min(outputs, end.y)), min(end.x, outputs - begin.y));
        const uint2 cut = (uint2)(a, outputs - a);
        const bool is_after = (merge.tile >> height & 1) != 0;
        begin = is_after ? cut : begin;
        end = is_after ? end : cut;
    }
    return (uint4)(begin, end);
}

KERNEL void cut_and_merge_tiles(PARAMETERS(less), global const item_t* input, index_t input_offset,
                                global item_t* output, index_t output_offset, COUNT_PARAMETERS, uint pass) {
    BIND(less);
    BIND_COUNT;
    local tile_storage storage;
    local uint cuts[MAX_DEPTH];
    local uint4 own_cuts;
    const index_t first = group_id() * TILE_SIZE;
    if (is_past_limit(first, count)) return;
    const run_pair pair = pair_around(group_id(), (index_t)1 << pass, TILE_SIZE, count);
    const own_merge merge = {input + input_offset + pair.first, (uint)pair.a_size, (uint)pair.b_size,
                             (uint)group_id() & ((2U << pass) - 1)};
    find_cuts_on_path(cuts, less, merge, pass + 1);
    if (local_id() == 0) own_cuts = clamp_cuts(cuts, merge, pass + 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint2 begin = own_cuts.lo, sizes = own_cuts.hi - begin;
    const tile_input tile = {merge.runs + begin.x, merge.runs + merge.a_size + begin.y, sizes.x, sizes.x + sizes.y};
    load_tile(&storage, tile);
    merge_staged(&storage, less, 0, tile.a_size, tile.size);
    store_tile(&storage, tile, output + output_offset + first);
}
