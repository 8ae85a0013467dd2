// The set operations on any GPU, in two passes with a work-group for each part. The first launch sets `positions` to
// the number of items that each part keeps. A scan turns those into the parts' places in the output, and the second
// launch stores the items there.
//
// Prelude: what set/tile.cl asks for.
#include "set/tile.cl"

KERNEL void combine_parts(PART_PARAMETERS, PARAMETERS(store), uint is_storing, global index_t* positions) {
    BIND(less);
    BIND(store);
    BIND_RANGES;
    if (is_past_limit((ulong)group_id() * stride, (ulong)ranges.a_size + b_size)) return;
    local part_storage storage;
    own_steps own;
    walk_part(&storage, less, ranges, cuts + group_id(), kept_steps, &own);
    if (is_storing) pack_kept(&storage, &own);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (is_storing) store_packed(&storage, store, positions[group_id()], own.ranks.all);
    if (!is_storing && local_id() == 0) positions[group_id()] = own.ranks.all;
}
