// The second half of a tile's scan on a GPU, after reduce/tile.cl has reduced it. Each work-item turns its row of
// values into prefixes within the tile. It then stores the items that it loaded, so neighbouring work-items write
// neighbouring indices.
//
// Prelude: ITEMS_PER_THREAD, of at most 32; IS_SELECTIVE, which is 1 if `is_stored` can return false; and what
// reduce/tile.cl and scan/hooks.cl ask for.
#include "port/workarounds.cl"
#include "reduce/tile.cl"
#include "scan/hooks.cl"

// Returns a bit for each of this work-item's items that is to be stored. Packing them frees the registers that held the
// answers.
INLINE uint stored_items(scan_hooks hooks, const item_t* items) {
    uint bits = 0;
    UNROLL
    for (uint k = 0; k < ITEMS_PER_THREAD; ++k) bits |= (kiln_is_stored(hooks.is_stored, items[k]) ? 1U : 0U) << k;
    return IS_SELECTIVE ? opaque_value(bits) : bits;
}

INLINE void scan_rows(local tile_storage* storage, scan_hooks hooks, chunk tile, total_t running) {
    local value_t* row = own_row(storage);
    UNROLL
    for (uint k = 0; k < ITEMS_PER_THREAD; ++k) {
        const value_t before = running.value, next = row[k];
        if (row_has(tile, k)) running = extend(hooks.combine, running, next);
        row[k] = IS_EXCLUSIVE ? before : running.value;
    }
}

// `before` is the total of everything before the tile. A barrier must come between scan_rows and this call.
INLINE void store_tile(local tile_storage* storage, scan_hooks hooks, chunk tile, const item_t* items, uint stored,
                       total_t before) {
    if (IS_EXCLUSIVE) before.is_set = true;
    const uint own = local_id();
    UNROLL
    for (uint k = 0; k < ITEMS_PER_THREAD; ++k) {
        const uint index = k * GROUP_SIZE + own;
        const total_t within = total_if(!IS_EXCLUSIVE || index != 0, storage->values[index]);
        if (tile_has(tile, index) && (stored >> k & 1) != 0) {
            kiln_store(hooks.store, tile.first + own + k * GROUP_SIZE, items[k],
                       join(hooks.combine, before, within).value);
        }
    }
}
