// Binary search for many items in one sorted range. All searches take the same steps and no branch, so a work-item runs
// several side by side, and waits for their loads together.
//
// Prelude: item_t; the functions `load`, which gives the item to search for at an index; `lies_beyond`, which says
// whether an item's place is beyond an index of the sorted range; and `store`, of an index and the place found.
#include "group/chunk.cl"
#include "language/captures.cl"

KERNEL void search(PARAMETERS(load), PARAMETERS(lies_beyond), PARAMETERS(store), index_t count, index_t chunk_size,
                   index_t sorted_size) {
    BIND(load);
    BIND(lies_beyond);
    BIND(store);
    for (chunk rest = own_chunk(chunk_size, count); item_index(rest.first, 0) < rest.end; rest.first += TILE_SIZE) {
        item_t items[ITEMS_PER_THREAD];
        index_t places[ITEMS_PER_THREAD];
        UNROLL
        for (uint k = 0; k < ITEMS_PER_THREAD; ++k) {
            const ulong i = item_index(rest.first, k);
            items[k] = kiln_load(load, i < rest.end ? i : item_index(rest.first, 0));
            places[k] = 0;
        }
        for (index_t candidates = sorted_size + 1; candidates > 1; candidates -= candidates / 2) {
            const index_t step = candidates / 2;
            UNROLL
            for (uint k = 0; k < ITEMS_PER_THREAD; ++k) {
                places[k] += step * kiln_lies_beyond(lies_beyond, items[k], places[k] + step - 1);
            }
        }
        UNROLL
        for (uint k = 0; k < ITEMS_PER_THREAD; ++k) {
            if (item_index(rest.first, k) < rest.end) kiln_store(store, item_index(rest.first, k), places[k]);
        }
    }
}
