// A part of a set operation on a GPU. It lies in local memory, where each work-item finds its own cut and takes
// ITEMS_PER_THREAD steps from there. The kept items are packed before they are stored.
//
// Prelude: ITEMS_PER_THREAD, of at most 31; the function `store`, of a position and an item; and what set/path.cl,
// merge/transfer.cl and group/sum.cl ask for.
#include "group/sum.cl"
#include "merge/transfer.cl"
#include "set/path.cl"

typedef struct {
    tile_storage tile;
    group_scan_storage scan;
} part_storage;

typedef struct {
    item_t items[ITEMS_PER_THREAD];
    uint kept;  // It has a bit for each item.
    group_sums ranks;
} own_steps;

DEFINE_BALANCED_PATH(balance_tile, local const item_t*, ARRAY_ITEM, uint)

// Sets `own` to the item of each step, and returns a bit for each of those that is kept.
INLINE uint take_steps(local const item_t* items, CAPTURES(less) less, tile_input tile, uint kept_steps, item_t* own) {
    const uint start = min(local_id() * ITEMS_PER_THREAD, tile.size), b_size = tile.size - tile.a_size;
    const uint from_a = local_merge_path(less, items, tile.a_size, b_size, start);
    const cut first = balance_tile(less, items, tile.a_size, b_size, from_a, start - from_a);
    const uint end = tile.a_size + start + ITEMS_PER_THREAD;
    uint a = (uint)first.a, b = tile.a_size + (uint)first.b, kept = 0;
    UNROLL
    for (uint k = 0; k < ITEMS_PER_THREAD; ++k) {
        const item_t x = items[a], y = items[b];
        const bool has_a = a < tile.a_size, has_b = b < tile.size;
        const bool takes_a = has_a && !(has_b && kiln_less(less, y, x));
        const bool takes_b = has_b && !(takes_a && kiln_less(less, x, y));
        own[k] = takes_a ? x : y;
        if (a + b < end) kept |= (kept_steps >> (takes_a * TAKES_A + takes_b * TAKES_B) & 1) << k;
        a += takes_a;
        b += takes_b;
    }
    return kept;
}

INLINE void walk_part(local part_storage* storage, CAPTURES(less) less, two_ranges ranges, global const cut* cuts,
                      uint kept_steps, own_steps* own) {
    const two_ranges part = part_between(ranges, cuts, TILE_SIZE);
    const tile_input tile = {part.a, part.b, (uint)part.a_size, (uint)(part.a_size + part.b_size)};
    const tile_input stand_in = {ranges.b, ranges.b, 1, 1};  // A part can be empty, but the second range is not.
    load_tile(&storage->tile, tile.size != 0 ? tile : stand_in);
    own->kept = take_steps(storage->tile.items, less, tile, kept_steps, own->items);
    own->ranks = group_sum(&storage->scan, popcount(own->kept), GROUP_SIZE);
}

INLINE void pack_kept(local part_storage* storage, const own_steps* own) {
    uint rank = (uint)own->ranks.lower;
    UNROLL
    for (uint k = 0; k < ITEMS_PER_THREAD; ++k) {
        if ((own->kept >> k & 1) != 0) storage->tile.items[rank++] = own->items[k];
    }
}

INLINE void store_packed(local const part_storage* storage, CAPTURES(store) store, ulong position, uint size) {
    UNROLL_PARTLY
    for (uint i = local_id(); i < size; i += GROUP_SIZE) kiln_store(store, position + i, storage->tile.items[i]);
}
