// A chunk is a run of indices that one work-group walks through, a tile at a time. Within a tile, neighbouring
// work-items take neighbouring indices. On a CPU a group is one work-item, so there a tile is a few vectors.
//
// Indices are 64-bit, as traced functions take them. Nothing can then wrap, so those of a tile become one address and
// constant offsets.
#include "port/compiler.cl"

#define TILE_SIZE (GROUP_SIZE * ITEMS_PER_THREAD)

typedef struct {
    ulong first, end;
} chunk;

INLINE chunk chunk_at(ulong first, ulong size, ulong end) {
    const chunk result = {first, min(first + size, end)};
    return result;
}

INLINE chunk own_chunk(index_t size, index_t count) { return chunk_at((ulong)group_id() * size, size, count); }

INLINE bool fills_tile(chunk run) { return run.first + TILE_SIZE <= run.end; }
INLINE uint size_of_tile(chunk tile) { return (uint)(tile.end - tile.first); }

// The same tile, in a form from which the compiler sees that it is full.
INLINE chunk full_tile(ulong first) {
    const chunk result = {first, first + TILE_SIZE};
    return result;
}

// The index of this work-item's k-th item, in the tile that begins at `first`.
INLINE ulong item_index(ulong first, uint k) { return first + local_id() + k * GROUP_SIZE; }
