// Stream compaction: keeps the items that pass a test, in one pass, and possibly in place. Each warp packs the kept
// items of its share of a tile into local memory, with one ballot for each WARP_SIZE items. The tile then learns by
// look-back how many items were kept before it, and the warps copy theirs out.
//
// Prelude: item_t; what scan/look_back.cl asks for, with a count as value_t; and these functions:
//     load(i)                  returns an item
//     keeps(i, item)           returns whether to keep it
//     store(position, item)    writes a kept item; with IS_IN_PLACE, position i is where item i was loaded from
//     finish(count)            receives the number of kept items
#include "scan/look_back.cl"

#define SHARE_SIZE (WARP_SIZE * ITEMS_PER_THREAD)
#define BATCH 12  // A work-item has this many loads in flight.

typedef struct {
    CAPTURES(load) load;
    CAPTURES(keeps) keeps;
    CAPTURES(combine) combine;
    CAPTURES(store) store;
    CAPTURES(finish) finish;
} compact_hooks;

typedef struct {
    item_t kept[WARPS][SHARE_SIZE];
    uint counts[WARPS];
    value_t before;
    index_t ticket;
} compact_storage;

// Returns how many items of the warp's share were kept. A partial tile repeats its last item, as in reduce/tile.cl.
INLINE uint pack_share(local item_t* kept, compact_hooks hooks, chunk tile) {
    const uint first = warp_id() * SHARE_SIZE + warp_lane(), lower_lanes = (1U << warp_lane()) - 1;
    uint count = 0;
    UNROLL
    for (uint done = 0; done < ITEMS_PER_THREAD; done += BATCH) {
        item_t items[BATCH];
        bool is_kept[BATCH];
        UNROLL
        for (uint k = 0; k < min((uint)BATCH, ITEMS_PER_THREAD - done); ++k) {
            const uint offset = (done + k) * WARP_SIZE;
            const bool exists = fills_tile(tile) || first + offset < size_of_tile(tile);
            const ulong i = exists ? tile.first + first + offset : tile.end - 1;
            items[k] = kiln_load(hooks.load, i);
            is_kept[k] = kiln_keeps(hooks.keeps, i, items[k]) != 0 && exists;
        }
        UNROLL
        for (uint k = 0; k < min((uint)BATCH, ITEMS_PER_THREAD - done); ++k) {
            const uint lanes = warp_ballot(is_kept[k]);
            if (is_kept[k]) kept[count + popcount(lanes & lower_lanes)] = items[k];
            count += popcount(lanes);
        }
    }
    return count;
}

INLINE uint kept_by_first(local const compact_storage* storage, uint warps) {
    uint sum = 0;
    UNROLL_PARTLY
    for (uint warp = 0; warp < warps; ++warp) sum += storage->counts[warp];
    return sum;
}

// Only the first warp calls this.
INLINE void count_earlier_tiles(local compact_storage* storage, compact_hooks hooks, global ulong* states, ulong number,
                                bool is_last) {
    const value_t own = kept_by_first(storage, WARPS);
    if (local_id() == 0) publish_aggregate(states, number, own);
    const value_t before = resolve_prefix(hooks.combine, states, number, total_if(true, 0), own).value;
    if (local_id() != 0) return;
    storage->before = before;
    if (is_last) kiln_finish(hooks.finish, before + own);
}

KERNEL void compact_tiles(PARAMETERS(load), PARAMETERS(keeps), PARAMETERS(combine), PARAMETERS(store),
                          PARAMETERS(finish), index_t count, global ulong* states) {
    const compact_hooks hooks = {INITIALIZER(load), INITIALIZER(keeps), INITIALIZER(combine), INITIALIZER(store),
                                 INITIALIZER(finish)};
    local compact_storage storage;
    prefetch_later_tile((CAPTURES(prefetch))INITIALIZER(load), count);
    const ulong number = take_ticket(&storage.ticket, states);
    const chunk tile = chunk_at(number * TILE_SIZE, TILE_SIZE, count);
    local item_t* kept = storage.kept[warp_id()];
    const uint own = fills_tile(tile) ? pack_share(kept, hooks, full_tile(tile.first)) : pack_share(kept, hooks, tile);
    if (warp_lane() == 0) storage.counts[warp_id()] = own;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (warp_id() == 0) count_earlier_tiles(&storage, hooks, states, number, tile.end == count);
    const uint lower = kept_by_first(&storage, warp_id());
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    // A share that stays where it is must not be written, since the next tile may still be reading its last item.
    const ulong position = (ulong)storage.before + lower;
    if (IS_IN_PLACE && position + own == tile.first + (warp_id() + 1) * SHARE_SIZE) return;
    UNROLL_PARTLY
    for (uint i = warp_lane(); i < own; i += WARP_SIZE) kiln_store(hooks.store, position + i, kept[i]);
}
