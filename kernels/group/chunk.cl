// A chunk is a range of consecutive indices that one work-group processes, a tile at a time. Within a tile the items
// are striped: neighbouring work-items take neighbouring indices, so that their accesses coalesce. On a CPU a
// work-group is one work-item, and a tile is a few vectors.
//
// The indices have 64 bits, as traced functions take them. They cannot wrap, so the compiler turns those of a tile into
// one address and constant offsets.
//
// Prelude: ITEMS_PER_THREAD, the number of a tile's items that each work-item takes.
#include "language/count.cl"

#define TILE_SIZE (GROUP_SIZE * ITEMS_PER_THREAD)

typedef struct {
    ulong first, end;
} chunk;

INLINE chunk chunk_at(ulong first, ulong size, ulong end) {
    const chunk result = {first, min(first + size, end)};
    return result;
}

// A kernel takes its chunks as CHUNK_PARAMETERS, and has `count` and `chunk_size` after BIND_CHUNKS. A limited count is
// shared out anew, so that it still keeps the device busy.
#if IS_LIMITED
#define CHUNK_PARAMETERS COUNT_PARAMETERS, index_t most_chunks
#define BIND_CHUNKS \
    BIND_COUNT;     \
    const index_t chunk_size = (count / most_chunks / TILE_SIZE + 1) * TILE_SIZE
#else
#define CHUNK_PARAMETERS COUNT_PARAMETERS, index_t chunk_size
#define BIND_CHUNKS BIND_COUNT
#endif

INLINE chunk own_chunk(index_t size, index_t count) { return chunk_at((ulong)group_id() * size, size, count); }

INLINE bool fills_tile(chunk run) { return run.first + TILE_SIZE <= run.end; }
INLINE uint size_of_tile(chunk tile) { return (uint)(tile.end - tile.first); }

// The first test lets the compiler drop the second from the code for a full tile.
INLINE bool tile_has(chunk tile, uint offset) { return fills_tile(tile) || offset < size_of_tile(tile); }

// Returns the tile that begins at `first`, in a form from which the compiler can see that it is full.
INLINE chunk full_tile(ulong first) {
    const chunk result = {first, first + TILE_SIZE};
    return result;
}

// Returns the index of this work-item's k-th item in the tile that begins at `first`.
INLINE ulong item_index(ulong first, uint k) { return first + local_id() + k * GROUP_SIZE; }
