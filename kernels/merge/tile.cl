// Merges and sorts a tile in local memory. Each work-item finds its cut by merge path, and then merges ITEMS_PER_THREAD
// consecutive items of the output serially. If the cuts do not fit together, `has_bad_cuts` is set, and the caller must
// not use the tile.
//
// Prelude: ITEMS_PER_THREAD, which is odd to avoid bank conflicts; and what merge/path.cl asks for.
#include "merge/path.cl"

#define TILE_SIZE (GROUP_SIZE * ITEMS_PER_THREAD)

typedef struct {
    // A merge reads a few items past its end, but does not use them.
    item_t items[TILE_SIZE + ITEMS_PER_THREAD + 1];
    uint cuts[GROUP_SIZE];
    uint has_bad_cuts;
} tile_storage;

// Writes items to the tile that were fetched striped, with neighbouring work-items on neighbouring indices.
INLINE void stage_fetched(local tile_storage* storage, const item_t* fetched) {
    if (local_id() == 0) storage->has_bad_cuts = 0;
    UNROLL
    for (uint i = 0; i < ITEMS_PER_THREAD; ++i) storage->items[i * GROUP_SIZE + local_id()] = fetched[i];
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE void stage_own(local tile_storage* storage, const item_t* own) {
    UNROLL
    for (uint i = 0; i < ITEMS_PER_THREAD; ++i) storage->items[local_id() * ITEMS_PER_THREAD + i] = own[i];
    barrier(CLK_LOCAL_MEM_FENCE);
}

// Merges the staged runs [first, middle) and [middle, end). Each work-item makes its own part of the output.
INLINE void merge_staged(local tile_storage* storage, CAPTURES(less) less, uint first, uint middle, uint end) {
    const uint start = min(local_id() * ITEMS_PER_THREAD, end);
    uint a = first + local_merge_path(less, storage->items + first, middle - first, end - middle, start - first);
    uint b = middle + start - a;
    storage->cuts[local_id()] = a;

    item_t own[ITEMS_PER_THREAD], x = storage->items[a], y = storage->items[b];
    UNROLL
    for (uint i = 0; i < ITEMS_PER_THREAD; ++i) {
        const bool takes_b = b < end && (a >= middle || kiln_less(less, y, x));
        own[i] = takes_b ? y : x;
        a += !takes_b;
        b += takes_b;
        const item_t next = storage->items[takes_b ? b : a];
        x = takes_b ? x : next;
        y = takes_b ? next : y;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (start + ITEMS_PER_THREAD < end && storage->cuts[local_id() + 1] != a) atomic_or(&storage->has_bad_cuts, 1);
    stage_own(storage, own);
}

// Sorts the staged items [first, end), which include this work-item's items if it has any. The work-group may sort
// several such ranges at once. Each starts at a multiple of ITEMS_PER_THREAD, and none has more than `longest` items.
INLINE void sort_staged(local tile_storage* storage, CAPTURES(less) less, uint first, uint end, uint longest) {
    const uint start = local_id() * ITEMS_PER_THREAD, thread_in_range = local_id() - first / ITEMS_PER_THREAD;
    item_t own[ITEMS_PER_THREAD];
    UNROLL
    for (uint i = 0; i < ITEMS_PER_THREAD; ++i) own[i] = storage->items[start + i];
    SORT_PRIVATE(less, own, end - min(start, end), ITEMS_PER_THREAD)
    stage_own(storage, own);

    for (uint run_threads = 1; run_threads * ITEMS_PER_THREAD < longest; run_threads *= 2) {
        const uint run = run_threads * ITEMS_PER_THREAD;
        const uint pair = first + (thread_in_range & ~(2 * run_threads - 1)) * ITEMS_PER_THREAD;
        merge_staged(storage, less, min(pair, end), min(pair + run, end), min(pair + 2 * run, end));
    }
}
