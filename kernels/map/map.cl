// Computes store(i, load(i)) for each index. A work-item loads all its items of a tile before it stores any. The output
// may be the input, so the compiler could not otherwise have several loads in flight.
//
// Prelude: item_t; the functions `load`, of an index, and `store`, of an index and an item; and what group/chunk.cl
// asks for.
#include "group/chunk.cl"

KERNEL void map(PARAMETERS(load), PARAMETERS(store), CHUNK_PARAMETERS) {
    BIND_CHUNKS;
    BIND(load);
    BIND(store);
    chunk rest = own_chunk(chunk_size, count);
    NO_VECTORIZE
    for (; fills_tile(rest); rest.first += TILE_SIZE) {
        item_t items[ITEMS_PER_THREAD];
        UNROLL
        for (uint k = 0; k < ITEMS_PER_THREAD; ++k) items[k] = kiln_load(load, item_index(rest.first, k));
        UNROLL
        for (uint k = 0; k < ITEMS_PER_THREAD; ++k) kiln_store(store, item_index(rest.first, k), items[k]);
    }
    NO_UNROLL
    for (ulong i = item_index(rest.first, 0); i < rest.end; i += GROUP_SIZE) kiln_store(store, i, kiln_load(load, i));
}
