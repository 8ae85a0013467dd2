// Generated from kernels/segmented_sort by cmake/embed_kernels.cmake. Edit those files, not this one.
#pragma once

#include <kiln/detail/kernels/merge.hpp>
#include <kiln/detail/kernels/port.hpp>
#include <kiln/detail/language/kernel_file.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file segmented_sort_cpu{"segmented_sort/cpu.cl", {&merge_chunk}, R"opencl(// A stable sort of many segments on a CPU device, where a work-group is one work-item on one core. One launch checks
// the offsets. In the next, each work-item merge-sorts the segments that start in its share of the items, unless any
// offset was bad.
//
// Prelude: the function `offsets`, from an index to a ulong; the function `refuse`, which is given a segment whose
// offsets are bad; and what merge/chunk.cl asks for.
// includes merge/chunk.cl

INLINE index_t share_start(index_t share, index_t count) {
    return share == group_count() ? count : count / group_count() * share;
}

KERNEL void check_offsets(PARAMETERS(offsets), PARAMETERS(refuse), index_t segments, index_t count,
                          global uint* faults) {
    BIND(offsets);
    BIND(refuse);
    const index_t end = share_start(group_id() + 1, segments);
    index_t i = share_start(group_id(), segments);
    while (i < end && kiln_offsets(offsets, i) <= kiln_offsets(offsets, i + 1) && kiln_offsets(offsets, i + 1) <= count)
        ++i;
    faults[group_id()] = i < end;
    if (i < end) kiln_refuse(refuse, i);
}

INLINE index_t first_segment_from(CAPTURES(offsets) offsets, index_t segments, index_t item) {
    index_t low = 0, high = segments;
    while (low < high) {
        const index_t middle = low + (high - low) / 2;
        if (kiln_offsets(offsets, middle) < item)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

KERNEL void sort_segments(PARAMETERS(less), PARAMETERS(offsets), index_t segments, global item_t* data,
                          index_t data_offset, global item_t* spare, global const uint* faults) {
    BIND(less);
    BIND(offsets);
    for (index_t share = 0; share < group_count(); ++share) {
        if (faults[share]) return;
    }
    const index_t used = (index_t)kiln_offsets(offsets, segments);
    const index_t own_first = share_start(group_id(), used), own_end = share_start(group_id() + 1, used);
    const index_t begin = first_segment_from(offsets, segments, own_first),
                  end = first_segment_from(offsets, segments, own_end);
    // All of this work-item's segments use the same part of the spare buffer, which therefore stays in the cache.
    global item_t* own_spare = spare + kiln_offsets(offsets, begin);
    for (index_t segment = begin; segment < end; ++segment) {
        const size_t first = kiln_offsets(offsets, segment), size = kiln_offsets(offsets, segment + 1) - first;
        if (size > 1) sort_chunk(less, data + data_offset + first, data + data_offset + first, own_spare, size);
    }
}
)opencl"};

inline constexpr kernel_file segmented_sort_plan{"segmented_sort/plan.cl", {&merge_tile}, R"opencl(// Bins the segments of a segmented sort by size, on the device, so that the host need not read the offsets.
//
// A segment that fits in a tile is short. A short segment of size class c needs up to 2^c work-items, so a work-group
// can sort a batch of such segments at once. A long segment is listed tile by tile.
//
// Prelude: the function `offsets`, from an index to a ulong; the function `refuse`, which is given a segment whose
// offsets are bad; CLASSES, which is log2(GROUP_SIZE) + 1; and what merge/tile.cl asks for.
// includes merge/tile.cl

typedef struct {
    index_t first, size;
} segment;

typedef struct {
    segment whole;
    index_t number;          // the tile's number within the segment
    index_t a_begin, a_end;  // the tile's part of the first run, in a merge pass
} long_tile;

// The counts have 32 bits whatever the index type, because 64-bit atomics are optional. The host keeps the lists short
// enough for that.
typedef struct {
    uint short_counts[CLASSES], long_tile_count;
    uint most_tiles, has_bad_offsets, has_bad_cuts;
} plan_header;

typedef struct {
    global plan_header* header;
    global segment* short_segments;
    global long_tile* long_tiles;
    index_t segments, count;
} work_plan;

#define PLAN_PARAMETERS                                                                                         \
    global plan_header *header, global segment *short_segments, global long_tile *long_tiles, index_t segments, \
        index_t count
#define BIND_PLAN const work_plan plan = {header, short_segments, long_tiles, segments, count}

INLINE index_t tiles_for(index_t size) { return (size + TILE_SIZE - 1) / TILE_SIZE; }
INLINE uint ceil_log2(index_t number) { return 8 * INDEX_BYTES - (uint)clz(number - 1); }

// Valid offsets cannot fill the lists beyond these capacities. The host, in include/kiln/detail/segmented_sort, must
// allocate the same.
INLINE index_t long_capacity(work_plan plan) { return 2 * (plan.count / TILE_SIZE) + 1; }
INLINE index_t short_capacity(work_plan plan, uint size_class) {
    return min(plan.segments, plan.count / (size_class == 0 ? 2 : ITEMS_PER_THREAD << (size_class - 1)));
}

INLINE global segment* short_list(work_plan plan, uint size_class) {
    index_t start = 0;
    UNROLL
    for (uint lower = 0; lower + 1 < CLASSES; ++lower) start += lower < size_class ? short_capacity(plan, lower) : 0;
    return plan.short_segments + start;
}

KERNEL void clear_plan(global plan_header* header) {
    const plan_header empty = {{0}, 0, 0, 0, 0};
    if (local_id() == 0) *header = empty;
}

INLINE void list_tiles(work_plan plan, segment whole) {
    const index_t tiles = tiles_for(whole.size), first = atomic_add(&plan.header->long_tile_count, (uint)tiles);
    atomic_max(&plan.header->most_tiles, (uint)tiles);
    if (first > long_capacity(plan) || tiles > long_capacity(plan) - first) return;
    for (index_t number = 0; number < tiles; ++number) {
        plan.long_tiles[first + number].whole = whole;
        plan.long_tiles[first + number].number = number;
    }
}

// Each work-item lists one segment. A work-group claims the room for all its short segments of a class with one atomic.
KERNEL void make_plan(PLAN_PARAMETERS, PARAMETERS(offsets), PARAMETERS(refuse)) {
    BIND_PLAN;
    BIND(offsets);
    BIND(refuse);
    local uint counts[CLASSES];
    local index_t starts[CLASSES];
    if (local_id() < CLASSES) counts[local_id()] = 0;
    const ulong first = kiln_offsets(offsets, min(global_id(), segments));
    const ulong end = kiln_offsets(offsets, min(global_id() + 1, segments));
    const bool is_bad = first > end || end > count;
    const segment own = {(index_t)first, is_bad ? 0 : (index_t)(end - first)};
    if (is_bad) atomic_or(&header->has_bad_offsets, 1);
    if (is_bad && global_id() < segments) kiln_refuse(refuse, global_id());
    if (own.size > TILE_SIZE) list_tiles(plan, own);
    barrier(CLK_LOCAL_MEM_FENCE);

    const bool is_short = own.size > 1 && own.size <= TILE_SIZE;
    const uint size_class = is_short ? ceil_log2((own.size + ITEMS_PER_THREAD - 1) / ITEMS_PER_THREAD) : 0;
    const uint rank = is_short ? atomic_inc(&counts[size_class]) : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (local_id() < CLASSES && counts[local_id()] != 0) {
        starts[local_id()] = atomic_add(&header->short_counts[local_id()], counts[local_id()]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (is_short && starts[size_class] + rank < short_capacity(plan, size_class)) {
        short_list(plan, size_class)[starts[size_class] + rank] = own;
    }
}
)opencl"};

inline constexpr kernel_file segmented_sort_gpu{"segmented_sort/gpu.cl", {&port_workarounds, &segmented_sort_plan}, R"opencl(// A stable merge sort of many segments on a GPU. One launch sorts the short segments, and each tile of the long ones,
// in local memory. Each merge pass then doubles the length of the sorted runs in the long segments, with one launch
// that finds the cuts by merge path and one that merges the tiles. The host does not know the segments' lengths, so it
// enqueues the passes for the longest possible one, and a pass with nothing to do returns at once.
//
// Prelude: the functions `load`, from an index to an item, and `store`, of an index and an item; and what
// segmented_sort/plan.cl asks for.
// includes port/workarounds.cl
// includes segmented_sort/plan.cl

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
)opencl"};

}  // namespace kiln::detail::kernels
