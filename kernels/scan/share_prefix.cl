// The step of a single-pass scan in which a tile's first sub-group looks back, and tells the others.
//
// Prelude: what scan/hooks.cl and scan/prefix.cl ask for.
#include "scan/hooks.cl"
#include "scan/prefix.cl"

// Returns the total of everything before the tile, whose own total is `own`. This is also a barrier.
INLINE total_t share_prefix(local value_t* shared, local sub_group_storage* lanes, scan_hooks hooks, tile_chain chain,
                            uint number, value_t own, bool is_last) {
    if (sub_group_index() == 0) {
        const total_t before = resolve_prefix(lanes, hooks.combine, chain, number, starting_total(hooks), own);
        if (local_id() == 0) *shared = before.value;
        if (local_id() == 0 && is_last) kiln_finish(hooks.finish, extend(hooks.combine, before, own).value);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return total_if(IS_EXCLUSIVE || number != 0, *shared);
}
