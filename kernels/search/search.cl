// Binary search for many items in one sorted range. Every search takes the same number of steps and has no branch, so a
// work-item interleaves ITEMS_PER_THREAD of them and waits for their loads together.
//
// Prelude: item_t; what group/chunk.cl asks for; and these functions:
//     load(i)                     returns the i-th item to search for
//     lies_beyond(item, index)    returns whether the item belongs after that index of the sorted range
//     store(i, position)          receives the position that was found for the i-th item
#include "group/chunk.cl"

KERNEL void search(PARAMETERS(load), PARAMETERS(lies_beyond), PARAMETERS(store), CHUNK_PARAMETERS,
                   index_t sorted_size) {
    BIND_CHUNKS;
    BIND(load);
    BIND(lies_beyond);
    BIND(store);
    for (chunk rest = own_chunk(chunk_size, count); item_index(rest.first, 0) < rest.end; rest.first += TILE_SIZE) {
        item_t items[ITEMS_PER_THREAD];
        index_t positions[ITEMS_PER_THREAD];
        UNROLL
        for (uint k = 0; k < ITEMS_PER_THREAD; ++k) {
            const ulong i = item_index(rest.first, k);
            items[k] = kiln_load(load, i < rest.end ? i : item_index(rest.first, 0));
            positions[k] = 0;
        }
        for (index_t candidates = sorted_size + 1; candidates > 1; candidates -= candidates / 2) {
            const index_t step = candidates / 2;
            UNROLL
            for (uint k = 0; k < ITEMS_PER_THREAD; ++k) {
                positions[k] += step * kiln_lies_beyond(lies_beyond, items[k], positions[k] + step - 1);
            }
        }
        UNROLL
        for (uint k = 0; k < ITEMS_PER_THREAD; ++k) {
            if (item_index(rest.first, k) < rest.end) kiln_store(store, item_index(rest.first, k), positions[k]);
        }
    }
}
