// Stream compaction in one pass, and possibly in place. Each sub-group packs the kept items of its share of a tile into
// local memory, with one vote for each round. The tile then learns by look-back how many items were kept before it, and
// the sub-groups copy theirs out.
//
// Prelude: what scan/compact_hooks.cl and scan/prefix.cl ask for.
#include "scan/compact_hooks.cl"
#include "scan/prefix.cl"

#define SHARE_SIZE (SUB_GROUP_SIZE * ITEMS_PER_THREAD)
#define BATCH 18  // A work-item has this many loads in flight.

typedef struct {
    item_t kept[SUB_GROUP_COUNT][SHARE_SIZE];
    uint counts[SUB_GROUP_COUNT];
    value_t before;
    uint ticket;
    sub_group_storage lanes;
} compact_storage;

// Returns how many items of the sub-group's share were kept.
INLINE uint pack_share(local compact_storage* storage, compact_hooks hooks, chunk tile) {
    local item_t* kept = storage->kept[sub_group_index()];
    const uint first = sub_group_index() * SHARE_SIZE + sub_group_lane();
    uint count = 0;
    UNROLL
    for (uint done = 0; done < ITEMS_PER_THREAD; done += BATCH) {
        item_t items[BATCH];
        bool is_kept[BATCH];
        UNROLL
        for (uint k = 0; k < BATCH && done + k < ITEMS_PER_THREAD; ++k) {
            is_kept[k] = load_and_test(hooks, tile, first, (done + k) * SUB_GROUP_SIZE, &items[k]);
        }
        UNROLL
        for (uint k = 0; k < BATCH && done + k < ITEMS_PER_THREAD; ++k) {
            const lane_mask lanes = sub_group_vote(&storage->lanes, is_kept[k]);
            if (is_kept[k]) kept[count + count_lanes(lanes & lower_lanes())] = items[k];
            count += count_lanes(lanes);
        }
    }
    return count;
}

INLINE uint kept_by_first(local const compact_storage* storage, uint sub_groups) {
    uint sum = 0;
    UNROLL_PARTLY
    for (uint other = 0; other < sub_groups; ++other) sum += storage->counts[other];
    return sum;
}

// Only the first sub-group calls this.
INLINE void count_earlier_tiles(local compact_storage* storage, compact_hooks hooks, tile_chain chain, uint number,
                                bool is_last) {
    const value_t own = kept_by_first(storage, SUB_GROUP_COUNT);
    if (local_id() == 0) publish_aggregate(chain, number, own);
    const value_t before = resolve_prefix(&storage->lanes, ADDITION, chain, number, total_if(true, 0), own).value;
    if (local_id() != 0) return;
    storage->before = before;
    if (is_last) kiln_finish(hooks.finish, before + own);
}

KERNEL void compact_tiles(HOOK_PARAMETERS, COUNT_PARAMETERS, CHAIN_PARAMETERS) {
    BIND_HOOKS;
    BIND_COUNT;
    BIND_CHAIN;
    local compact_storage storage;
    if (is_past_limit((ulong)group_id() * TILE_SIZE, count)) {
        finish_if_first(hooks);
        return;
    }
    prefetch_later_tile((CAPTURES(prefetch))INITIALIZER(load), count);
    const uint number = take_ticket(&storage.ticket, ticket_counter, (uint)groups_in_use(TILE_SIZE, count));
    const chunk tile = chunk_at((ulong)number * TILE_SIZE, TILE_SIZE, count);
    const uint own =
        fills_tile(tile) ? pack_share(&storage, hooks, full_tile(tile.first)) : pack_share(&storage, hooks, tile);
    if (sub_group_lane() == 0) storage.counts[sub_group_index()] = own;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (sub_group_index() == 0) count_earlier_tiles(&storage, hooks, chain, number, tile.end == count);
    const uint lower = kept_by_first(&storage, sub_group_index());
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    // A share that stays where it is must not be written, since the next tile may still be reading its last item.
    const ulong position = (ulong)storage.before + lower;
    if (IS_IN_PLACE && position + own == tile.first + (sub_group_index() + 1) * SHARE_SIZE) return;
    UNROLL_PARTLY
    for (uint i = sub_group_lane(); i < own; i += SUB_GROUP_SIZE) {
        kiln_store(hooks.store, position + i, storage.kept[sub_group_index()][i]);
    }
}
