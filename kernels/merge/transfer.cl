// Loads the two runs of a tile from global into local memory, and stores the merged tile. If the tile's cuts did not
// fit together, the input is stored unmerged instead.
//
// Prelude: what merge/tile.cl asks for.
#include "merge/tile.cl"
#include "port/workarounds.cl"

// A tile's input has `size` items. The first `a_size` are at `a`, and the others at `b`.
typedef struct {
    global const item_t *a, *b;
    uint a_size, size;
} tile_input;

INLINE item_t input_item(tile_input input, uint index) {
    return *(index < input.a_size ? input.a + index : input.b + (index - input.a_size));
}

INLINE void load_tile(local tile_storage* storage, tile_input input) {
    item_t fetched[ITEMS_PER_THREAD];
    UNROLL
    for (uint i = 0; i < ITEMS_PER_THREAD; ++i) {
        fetched[i] = input_item(input, min(i * GROUP_SIZE + local_id(), input.size - 1));
    }
    stage_fetched(storage, fetched);
}

INLINE void store_tile(local const tile_storage* storage, tile_input input, global item_t* output) {
    if (storage->has_bad_cuts) {
        for (uint i = local_id(); i < input.size; i += GROUP_SIZE) output[i] = input_item(input, i);
    } else if (input.size == TILE_SIZE) {
        UNROLL
        for (uint i = 0; i < TILE_SIZE; i += GROUP_SIZE)
            COPY_BETWEEN_ADDRESS_SPACES(item_t, (output + local_id())[i], storage->items[i + local_id()])
    } else {
        for (uint i = local_id(); i < input.size; i += GROUP_SIZE)
            COPY_BETWEEN_ADDRESS_SPACES(item_t, output[i], storage->items[i])
    }
}
