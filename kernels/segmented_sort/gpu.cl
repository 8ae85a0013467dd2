// A stable merge sort of many segments on a GPU. One launch sorts the short segments, and each tile of the long ones,
// in local memory. Each merge pass then doubles the length of the sorted runs in the long segments, with one launch
// that finds the cuts by merge path and one that merges the tiles. The host does not know the segments' lengths, so it
// enqueues the passes for the longest possible one, and a pass with nothing to do returns at once.
//
// Prelude: the functions `load`, from an index to an item, and `store`, of an index and an item; and what
// segmented_sort/plan.cl asks for.
#include "port/workarounds.cl"
#include "segmented_sort/plan.cl"

// One side of the double buffer: the items from `first` on, either in the user's ranges or in the spare buffer.
typedef struct {
    CAPTURES(load) load;
    CAPTURES(store) store;
    global item_t* spare;
    index_t first;
    bool is_spare;
} side;

#define SIDE_PARAMETERS PARAMETERS(load), PARAMETERS(store), global item_t* spare
#define BIND_SIDE \
    BIND(load);   \
    BIND(store);  \
    const side data = {load, store, spare, 0, false}

INLINE item_t read_item(side from, index_t i) {
    return from.is_spare ? from.spare[from.first + i] : kiln_load(from.load, from.first + i);
}

INLINE void write_item(side to, index_t i, item_t item) {
    if (to.is_spare)
        to.spare[to.first + i] = item;
    else
        kiln_store(to.store, to.first + i, item);
}

DEFINE_MERGE_PATH(side_merge_path, side, read_item, index_t)

// Returns the side on which a long segment lies when its runs have `run_tiles` tiles. The sides alternate so that the
// last pass ends in the user's ranges.
INLINE side side_of(side data, segment whole, index_t run_tiles) {
    data.is_spare = (ceil_log2(tiles_for(whole.size)) - ceil_log2(run_tiles)) % 2 != 0;
    data.first = whole.first;
    return data;
}

// Runs `statement` for each of this work-item's indices in the tile. The branch on the side stands outside the loop, so
// that the accesses can overlap.
#define FOR_TILE_INDICES(where, statement)                                                              \
    UNROLL                                                                                              \
    for (uint is_spare = 0; is_spare < 2; ++is_spare) {                                                 \
        if (where.is_spare != is_spare) continue;                                                       \
        UNROLL                                                                                          \
        for (uint i = 0, index = local_id(); i < ITEMS_PER_THREAD; ++i, index += GROUP_SIZE) statement; \
    }

// A batch fills one tile with pieces, which are short segments or one tile of a long one. Each piece has 2^size_class
// work-items, and their part of the tile.
typedef struct {
    tile_storage tile;
    segment pieces[GROUP_SIZE];
} batch_storage;

// Returns the item that an index of the tile stands for, as a segment of size 1, or of size 0 if there is no such item.
// Its `first` is safe to read in either case.
INLINE segment item_at(local const batch_storage* storage, uint size_class, uint index) {
    const uint number = index / ITEMS_PER_THREAD >> size_class;
    const uint within = index - (number * ITEMS_PER_THREAD << size_class);
    const segment piece = storage->pieces[number];
    const segment item = {piece.first + (within < piece.size ? within : 0), within < piece.size};
    return item;
}

INLINE void sort_batch(local batch_storage* storage, CAPTURES(less) less, side data, bool to_spare, uint size_class) {
    item_t fetched[ITEMS_PER_THREAD];
    FOR_TILE_INDICES(data, fetched[i] = read_item(data, item_at(storage, size_class, index).first))
    stage_fetched(&storage->tile, fetched);

    const uint own = local_id() >> size_class, longest = ITEMS_PER_THREAD << size_class;
    sort_staged(&storage->tile, less, own * longest, own * longest + (uint)storage->pieces[own].size, longest);
    if (storage->tile.has_bad_cuts)
        FOR_TILE_INDICES(data, storage->tile.items[index] = read_item(data, item_at(storage, size_class, index).first))
    barrier(CLK_GLOBAL_MEM_FENCE);  // In place, all reads must come before any write.

    side output = data;
    output.is_spare = to_spare;
    size_class = opaque_value(size_class);
    FOR_TILE_INDICES(output, {
        const segment item = item_at(storage, size_class, index);
        const item_t sorted = storage->tile.items[index];
        if (item.size != 0) write_item(output, item.first, sorted);
    })
}

INLINE index_t batches_of(work_plan plan, uint size_class) {
    const uint shift = CLASSES - 1 - size_class;
    return ((index_t)plan.header->short_counts[size_class] + (1U << shift) - 1) >> shift;
}

// The tiles of the long segments are the first batches. Those of the short segments follow, from the highest size class
// down.
KERNEL void sort_batches(PLAN_PARAMETERS, PARAMETERS(less), SIDE_PARAMETERS) {
    BIND_PLAN;
    BIND(less);
    BIND_SIDE;
    local batch_storage storage;
    const index_t long_batches = header->long_tile_count;
    index_t batches = long_batches;
    UNROLL
    for (uint size_class = 0; size_class < CLASSES; ++size_class) batches += batches_of(plan, size_class);
    if (header->has_bad_offsets) return;

    for (index_t batch = group_id(); batch < batches; batch += group_count()) {
        segment piece = {0, 0};
        uint size_class = CLASSES - 1;
        bool to_spare = false;
        if (batch < long_batches) {
            const long_tile tile = long_tiles[batch];
            piece.first = tile.whole.first + tile.number * TILE_SIZE;
            piece.size = min((index_t)TILE_SIZE, tile.whole.size - tile.number * TILE_SIZE);
            to_spare = side_of(data, tile.whole, 1).is_spare;
        } else {
            index_t number = batch - long_batches;
            while (number >= batches_of(plan, size_class)) number -= batches_of(plan, size_class--);
            const index_t first = number * (GROUP_SIZE >> size_class);
            const index_t last = min(first + (GROUP_SIZE >> size_class), (index_t)header->short_counts[size_class]) - 1;
            piece = short_list(plan, size_class)[min(first + local_id(), last)];
            if (first + local_id() > last) piece.size = 0;
        }
        storage.pieces[local_id()] = piece;
        barrier(CLK_LOCAL_MEM_FENCE);
        sort_batch(&storage, less, data, to_spare, size_class);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

INLINE index_t tiles_to_merge(work_plan plan, index_t run_tiles) {
    return plan.header->has_bad_offsets || plan.header->most_tiles <= run_tiles ? 0 : plan.header->long_tile_count;
}

// In a merge pass, a tile makes `size` items of the merge of `pair`, which follow `outputs` earlier ones.
typedef struct {
    run_pair pair;
    side runs;
    index_t outputs, size;
} merge_share;

INLINE merge_share share_of(side data, long_tile tile, index_t run_tiles) {
    merge_share share = {pair_around(tile.number, run_tiles, TILE_SIZE, tile.whole.size),
                         side_of(data, tile.whole, run_tiles), 0, 0};
    share.runs.first += share.pair.first;
    share.outputs = tile.number * TILE_SIZE - share.pair.first;
    share.size = min((index_t)TILE_SIZE, tile.whole.size - tile.number * TILE_SIZE);
    return share;
}

KERNEL void find_cuts(PLAN_PARAMETERS, PARAMETERS(less), SIDE_PARAMETERS, index_t run_tiles) {
    BIND_PLAN;
    BIND(less);
    BIND_SIDE;
    local index_t found[GROUP_SIZE];
    // Each tile has two work-items, which find the cuts at its two ends.
    const bool is_end = local_id() % 2 != 0;
    global long_tile* tile = long_tiles + global_id() / 2;
    const bool is_merged = global_id() / 2 < tiles_to_merge(plan, run_tiles) && tiles_for(tile->whole.size) > run_tiles;
    index_t size = 0;
    if (is_merged) {
        const long_tile own = {tile->whole, tile->number, 0, 0};
        const merge_share share = share_of(data, own, run_tiles);
        size = share.size;
        found[local_id()] =
            side_merge_path(less, share.runs, share.pair.a_size, share.pair.b_size, share.outputs + is_end * size);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (!is_merged || is_end) return;
    tile->a_begin = found[local_id()];
    tile->a_end = found[local_id() + 1];
    if (tile->a_end - tile->a_begin > size) atomic_or(&header->has_bad_cuts, 1);
}

INLINE void merge_tile(local tile_storage* storage, CAPTURES(less) less, merge_share share, index_t a_begin,
                       index_t a_end) {
    const uint a_size = (uint)(a_end - a_begin), size = (uint)share.size;
    const index_t b_shift = share.pair.a_size + share.outputs - a_end;
#define INPUT_AT(index) read_item(share.runs, ((index) < a_size ? a_begin : b_shift) + (index))
    item_t fetched[ITEMS_PER_THREAD];
    FOR_TILE_INDICES(share.runs, fetched[i] = INPUT_AT(min(index, size - 1)))
    stage_fetched(storage, fetched);
    merge_staged(storage, less, 0, a_size, size);
    if (storage->has_bad_cuts) {
        for (uint index = local_id(); index < size; index += GROUP_SIZE) storage->items[index] = INPUT_AT(index);
    }
    side output = share.runs;
    output.is_spare = !output.is_spare;
    FOR_TILE_INDICES(output, {
        const item_t merged = storage->items[index];
        if (index < size) write_item(output, share.outputs + index, merged);
    })
}

KERNEL void merge_tiles(PLAN_PARAMETERS, PARAMETERS(less), SIDE_PARAMETERS, index_t run_tiles) {
    BIND_PLAN;
    BIND(less);
    BIND_SIDE;
    local tile_storage storage;
    const index_t tiles = tiles_to_merge(plan, run_tiles);
    for (index_t i = group_id(); i < tiles; i += group_count()) {
        const long_tile tile = long_tiles[i];
        if (tiles_for(tile.whole.size) > run_tiles) {
            const merge_share share = share_of(data, tile, run_tiles);
            const index_t a_begin = header->has_bad_cuts ? min(share.outputs, share.pair.a_size) : tile.a_begin;
            const index_t a_end =
                header->has_bad_cuts ? min(share.outputs + share.size, share.pair.a_size) : tile.a_end;
            merge_tile(&storage, less, share, a_begin, a_end);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
