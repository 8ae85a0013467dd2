// Moves items to three sides of an output, in no fixed order, on any GPU. A work-group sorts a tile by side in local
// memory, and reserves room on each side with one atomic addition, so it waits for no other.
//
// Prelude: item_t; a value_t of 32 bits; tiles of fewer than 2^16 items; what group/chunk.cl and group/sum.cl ask for;
// and these functions:
//     load(i)                  returns an item
//     side(item)               returns 0, 1 or 2
//     start(side)              returns where a side begins in the output
//     store(position, item)
#include "group/chunk.cl"
#include "group/sum.cl"

typedef struct {
    item_t items[TILE_SIZE];
    uint shifts[3];  // These lead from an item's place in the tile to its position in the output.
    group_scan_storage scan;
} sides_storage;

// One word counts the items of the first two sides, in its halves. The others are on the third.
INLINE uint tally_of(uint side) { return side == 2 ? 0 : 1U << 16 * side; }

KERNEL void move_to_sides(PARAMETERS(load), PARAMETERS(side), PARAMETERS(start), PARAMETERS(store), COUNT_PARAMETERS,
                          global uint* filled, index_t filled_offset) {
    BIND(load);
    BIND(side);
    BIND(start);
    BIND(store);
    BIND_COUNT;
    if (is_past_limit((ulong)group_id() * TILE_SIZE, count)) return;
    local sides_storage storage;
    const chunk tile = chunk_at((ulong)group_id() * TILE_SIZE, TILE_SIZE, count);
    const uint size = size_of_tile(tile);

    item_t items[ITEMS_PER_THREAD];
    uint tallies[ITEMS_PER_THREAD], tally = 0;
    UNROLL
    for (uint k = 0; k < ITEMS_PER_THREAD; ++k)
        items[k] = kiln_load(load, tile.first + min(k * GROUP_SIZE + local_id(), size - 1));
    UNROLL
    for (uint k = 0; k < ITEMS_PER_THREAD; ++k) {
        tallies[k] = k * GROUP_SIZE + local_id() < size ? tally_of(kiln_side(side, items[k])) : 0;
        tally += tallies[k];
    }
    const group_sums sums = group_sum(&storage.scan, tally, GROUP_SIZE);
    const uint second = sums.all & 0xffff, third = second + (sums.all >> 16);
    UNROLL_PARTLY
    for (uint each = local_id(); each < 3; each += GROUP_SIZE) {
        const uint first = each == 0   ? 0
                           : each == 1 ? second
                                       : third,
                   end = each == 0   ? second
                         : each == 1 ? third
                                     : size;
        const uint reserved = end == first ? 0 : atomic_add(filled + filled_offset + each, end - first);
        storage.shifts[each] = (uint)kiln_start(start, each) + reserved - first;
    }

    // The lower work-items have this many items in all, which is fewer in a partial tile.
    const uint lower_items = size / GROUP_SIZE * local_id() + min(size % GROUP_SIZE, local_id());
    uint next = sums.lower + (second << 16),
         next_of_third = third + lower_items - (sums.lower & 0xffff) - (sums.lower >> 16);
    UNROLL
    for (uint k = 0; k < ITEMS_PER_THREAD; ++k) {
        const uint place = tallies[k] == 0 ? next_of_third++ : tallies[k] == 1 ? next & 0xffff : next >> 16;
        next += tallies[k];
        if (k * GROUP_SIZE + local_id() < size) storage.items[place] = items[k];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL
    for (uint k = 0; k < ITEMS_PER_THREAD; ++k) {
        const uint place = k * GROUP_SIZE + local_id();
        if (place < size)
            kiln_store(store, storage.shifts[(place >= second) + (place >= third)] + place, storage.items[place]);
    }
}
