// The set operations in one pass. Each part learns by look-back how many items were kept before it.
//
// Prelude: the function `finish`, which receives the number of kept items; PARTS_AHEAD, how far ahead a work-group
// prefetches; and what set/tile.cl and group/look_back.cl ask for.
#include "set/tile.cl"

#include "group/look_back.cl"
#include "port/prefetch.cl"

typedef struct {
    value_t position;
    uint ticket;
    sub_group_storage lanes;
} chain_storage;

// All later parts wait for a part's count, so its items should be in the cache when it starts.
INLINE void prefetch_part(two_ranges ranges, global const cut* cuts) {
    const two_ranges part = part_between(ranges, cuts, TILE_SIZE);
    prefetch_bytes(part.a, (uint)part.a_size * sizeof(item_t), local_id(), GROUP_SIZE);
    prefetch_bytes(part.b, (uint)part.b_size * sizeof(item_t), local_id(), GROUP_SIZE);
}

KERNEL void combine_parts(PART_PARAMETERS, PARAMETERS(store), PARAMETERS(finish), CHAIN_PARAMETERS) {
    BIND(less);
    BIND(store);
    BIND(finish);
    BIND_RANGES;
    BIND_CHAIN;
    const ulong size = (ulong)ranges.a_size + b_size;
    if (is_past_limit((ulong)group_id() * stride, size)) return;
    local part_storage storage;
    local chain_storage link;
    const uint parts = (uint)groups_in_use(TILE_SIZE - 1, size);
    const uint number = take_ticket(&link.ticket, ticket_counter, parts);
    if (PARTS_AHEAD != 0 && number + PARTS_AHEAD < parts) prefetch_part(ranges, cuts + number + PARTS_AHEAD);
    own_steps own;
    walk_part(&storage, less, ranges, cuts + number, kept_steps, &own);
    if (local_id() == 0 && number != 0) publish(chain, number, AGGREGATE, own.ranks.all);
    pack_kept(&storage, &own);
    if (sub_group_index() == 0) {
        const value_t before = number == 0 ? 0 : look_back(&link.lanes, ADDITION, chain, number);
        if (local_id() == 0) {
            publish(chain, number, INCLUSIVE, before + own.ranks.all);
            link.position = before;
            if (number + 1 == parts) kiln_finish(finish, before + own.ranks.all);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    store_packed(&storage, store, link.position, (uint)own.ranks.all);
}
