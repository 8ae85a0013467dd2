// Reduces a tile without reordering its operands. The items are loaded striped, with neighbouring work-items on
// neighbouring indices. Their values are then transposed through local memory, so that each work-item combines a row of
// consecutive ones, and a scan over the work-group combines the rows.
//
// Prelude: ITEMS_PER_THREAD, which is odd to avoid bank conflicts; TRANSPOSES, which is 0 in a program that only loads
// tiles; item_t, whose first bytes are a value_t; the function `load`, from an index to an item; and what
// group/total.cl asks for.
#include "group/chunk.cl"
#include "group/scan.cl"

typedef struct {
    value_t values[TRANSPOSES ? TILE_SIZE : 1];
    group_scan_storage group;
} tile_storage;

INLINE value_t value_of(item_t item) {
    const union {
        item_t item;
        value_t value;
    } both = {item};
    return both.value;
}

INLINE value_t load_value(CAPTURES(load) load, ulong i) { return value_of(kiln_load(load, i)); }
INLINE local value_t* own_row(local tile_storage* storage) { return storage->values + local_id() * ITEMS_PER_THREAD; }
INLINE uint rows_in(chunk tile) { return (size_of_tile(tile) + ITEMS_PER_THREAD - 1) / ITEMS_PER_THREAD; }
INLINE bool row_has(chunk tile, uint k) { return tile_has(tile, local_id() * ITEMS_PER_THREAD + k); }

// A partial tile repeats its last item, because a branch around each load would make it wait for the one before.
INLINE void load_tile(CAPTURES(load) load, chunk tile, item_t* items) {
    const uint own = local_id();
    if (fills_tile(tile)) {
        UNROLL
        for (uint k = 0; k < ITEMS_PER_THREAD; ++k) items[k] = kiln_load(load, tile.first + own + k * GROUP_SIZE);
    } else {
        UNROLL
        for (uint k = 0; k < ITEMS_PER_THREAD; ++k) {
            items[k] = kiln_load(load, tile.first + min(k * GROUP_SIZE + own, size_of_tile(tile) - 1));
        }
    }
}

// This leaves the values in the storage. When it returns, the whole work-group has loaded its items, so the tile may be
// overwritten in global memory.
INLINE group_totals total_tile(local tile_storage* storage, CAPTURES(combine) combine, chunk tile,
                               const item_t* items) {
    local value_t *column = storage->values + local_id(), *row = own_row(storage);
    UNROLL
    for (uint k = 0; k < ITEMS_PER_THREAD; ++k) column[k * GROUP_SIZE] = value_of(items[k]);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    value_t total = row[0];
    UNROLL
    for (uint k = 1; k < ITEMS_PER_THREAD; ++k) {
        const value_t next = row[k];
        if (row_has(tile, k)) total = kiln_combine(combine, total, next);
    }
    return group_scan(&storage->group, combine, total, rows_in(tile));
}
