// Generated from kernels/merge by cmake/embed_kernels.cmake. Edit those files, not this one.
#pragma once

#include <kiln/detail/kernels/language.hpp>
#include <kiln/detail/kernels/port.hpp>
#include <kiln/detail/language/kernel_file.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file merge_path{"merge/path.cl", {&language_count}, R"opencl(// Merge path (Odeh, Green, Mwassi, Shmueli and Birk, "Merge Path - Parallel Merging Made Simple", 2012). A binary
// search finds how many of the first `outputs` items of a stable merge come from its first run. That number is called a
// cut, and with cuts any number of work-items can share one merge.
//
// Whatever the comparator returns, a cut lies within the runs. However, only a strict weak order makes neighbouring
// cuts fit together. The callers check that they do, and otherwise move the items unmerged, so that none is lost.
//
// Prelude: item_t; the function `less`, of two items.
// includes language/count.cl

// Defines a function `name` that returns a cut. `item(runs, i)` reads the first run's items and then the second's.
#define DEFINE_MERGE_PATH(name, runs_type, item, size_type)                                                           \
    INLINE size_type name(CAPTURES(less) less, runs_type runs, size_type a_size, size_type b_size,                    \
                          size_type outputs) {                                                                        \
        size_type low = outputs - min(outputs, b_size), high = min(outputs, a_size);                                  \
        while (low < high) {                                                                                          \
            const size_type middle = low + (high - low) / 2;                                                          \
            const bool b_goes_first = kiln_less(less, item(runs, a_size + outputs - 1 - middle), item(runs, middle)); \
            low = b_goes_first ? low : middle + 1;                                                                    \
            high = b_goes_first ? middle : high;                                                                      \
        }                                                                                                             \
        return low;                                                                                                   \
    }

#define ARRAY_ITEM(array, i) (array)[i]
DEFINE_MERGE_PATH(local_merge_path, local const item_t*, ARRAY_ITEM, uint)
DEFINE_MERGE_PATH(global_merge_path, global const item_t*, ARRAY_ITEM, index_t)

// Two neighbouring sorted runs, which a merge pass joins. The members count items.
typedef struct {
    index_t first, a_size, b_size;
} run_pair;

// Returns the pair that holds tile `number`. Each run is `run_tiles` tiles long, which is a power of two.
INLINE run_pair pair_around(index_t number, index_t run_tiles, index_t tile_size, index_t count) {
    run_pair pair;
    pair.first = (number & ~(2 * run_tiles - 1)) * tile_size;
    pair.a_size = min(run_tiles * tile_size, count - pair.first);
    pair.b_size = min(run_tiles * tile_size, count - pair.first - pair.a_size);
    return pair;
}

// Sorts the first `size` of `capacity` private items by odd-even transposition. It swaps only neighbours, so it is
// stable.
#define SORT_PRIVATE(less, items, size, capacity)                          \
    for (uint rounds = 0; rounds < (capacity); rounds += 2) {              \
        UNROLL                                                             \
        for (uint parity = 0; parity < 2; ++parity) {                      \
            UNROLL                                                         \
            for (uint i = parity; i + 1 < (capacity); i += 2) {            \
                const item_t x = items[i], y = items[i + 1];               \
                const bool swap = i + 1 < (size) && kiln_less(less, y, x); \
                items[i] = swap ? y : x;                                   \
                items[i + 1] = swap ? x : y;                               \
            }                                                              \
        }                                                                  \
    }
)opencl"};

inline constexpr kernel_file merge_chunk{"merge/chunk.cl", {&merge_path}, R"opencl(// A stable bottom-up merge sort by one CPU thread. It sorts short runs in registers, and then merges pairs of runs back
// and forth between two buffers.
//
// Prelude: FIRST_RUN, the length of the runs that are sorted in registers; and what merge/path.cl asks for.
// includes merge/path.cl

// Each step of a merge depends on the one before, so this merges from both ends at once to overlap two chains. Neither
// end can exhaust a run in as many steps as the shorter run has items, so the steps need no test of bounds. No step
// branches on the comparison.
INLINE void merge_runs(CAPTURES(less) less, global item_t* output, global const item_t* a, size_t a_size,
                       global const item_t* b, size_t b_size) {
    size_t a_low = 0, b_low = 0, a_high = a_size, b_high = b_size;
    for (size_t steps = min(a_size, b_size); steps != 0; --steps) {
        const item_t low_x = a[a_low], low_y = b[b_low], high_x = a[a_high - 1], high_y = b[b_high - 1];
        const bool b_is_first = kiln_less(less, low_y, low_x), a_is_last = kiln_less(less, high_y, high_x);
        output[a_low + b_low] = b_is_first ? low_y : low_x;
        output[a_high + b_high - 1] = a_is_last ? high_x : high_y;
        a_low += !b_is_first;
        b_low += b_is_first;
        a_high -= a_is_last;
        b_high -= !a_is_last;
    }
    // If the comparator is no strict weak order, both ends may have taken the same item. The merge then starts again,
    // from one end only.
    if (a_low > a_high || b_low > b_high) {
        a_low = b_low = 0;
        a_high = a_size;
        b_high = b_size;
    }
    while (a_low < a_high && b_low < b_high) {
        const item_t x = a[a_low], y = b[b_low];
        const bool b_is_first = kiln_less(less, y, x);
        output[a_low + b_low] = b_is_first ? y : x;
        a_low += !b_is_first;
        b_low += b_is_first;
    }
    for (; a_low < a_high; ++a_low) output[a_low + b_low] = a[a_low];
    for (; b_low < b_high; ++b_low) output[a_low + b_low] = b[b_low];
}

// The input may be the output or the spare.
NOT_INLINE void sort_chunk(CAPTURES(less) less, global const item_t* input, global item_t* output, global item_t* spare,
                           size_t size) {
    global item_t *from = output, *to = spare, *swapped;
    for (size_t run = FIRST_RUN; run < size; run *= 2) swapped = from, from = to, to = swapped;

    for (size_t start = 0; start < size; start += FIRST_RUN) {
        const uint own_size = (uint)min((size_t)FIRST_RUN, size - start);
        item_t own[FIRST_RUN];
        UNROLL
        for (uint i = 0; i < FIRST_RUN; ++i) own[i] = input[start + min(i, own_size - 1)];
        SORT_PRIVATE(less, own, own_size, FIRST_RUN)
        UNROLL
        for (uint i = 0; i < FIRST_RUN; ++i) {
            if (i < own_size) from[start + i] = own[i];
        }
    }
    for (size_t run = FIRST_RUN; run < size; run *= 2) {
        for (size_t start = 0; start < size; start += 2 * run) {
            const size_t middle = min(start + run, size), end = min(middle + run, size);
            merge_runs(less, to + start, from + start, middle - start, from + middle, end - middle);
        }
        swapped = from, from = to, to = swapped;
    }
}
)opencl"};

inline constexpr kernel_file merge_two_ranges{"merge/two_ranges.cl", {&merge_path}, R"opencl(// Two sorted inputs that lie apart, and the merge path search that finds which parts of them make a given part of the
// output.
//
// Prelude: what merge/path.cl asks for.
// includes merge/path.cl

typedef struct {
    global const item_t *a, *b;
    index_t a_size, b_size;
} two_ranges;

#define RANGE_PARAMETERS \
    global const item_t *a, index_t a_offset, COUNT_PARAMETERS, global const item_t *b, index_t b_offset, index_t b_size
#define BIND_RANGES \
    BIND_COUNT;     \
    const two_ranges ranges = {a + a_offset, b + b_offset, count, b_size}

#define ITEM_OF_EITHER(ranges, i) (*((i) < (ranges).a_size ? (ranges).a + (i) : (ranges).b + ((i) - (ranges).a_size)))
DEFINE_MERGE_PATH(merge_path_of_two, two_ranges, ITEM_OF_EITHER, index_t)

// Returns how many of the first `outputs` items come from the first range.
INLINE index_t cut_ranges(CAPTURES(less) less, two_ranges ranges, index_t outputs) {
    return merge_path_of_two(less, ranges, ranges.a_size, ranges.b_size, min(outputs, ranges.a_size + ranges.b_size));
}

// Returns the inputs between two cuts, which make at most `size` outputs from `first` on. They lie within the ranges
// even if those are not sorted and the cuts do not fit together.
INLINE two_ranges between_cuts(two_ranges ranges, index_t first, index_t size, index_t cut, index_t next_cut) {
    size = min(size, ranges.a_size + ranges.b_size - first);
    const index_t from_a = clamp(next_cut, cut, cut + size) - cut;
    const two_ranges part = {ranges.a + cut, ranges.b + (first - cut), from_a, size - from_a};
    return part;
}
)opencl"};

inline constexpr kernel_file merge_cpu{"merge/cpu.cl", {&merge_chunk, &merge_two_ranges}, R"opencl(// Merges two ranges on a CPU device. Each work-item makes one chunk of the output, and finds its part of the two inputs
// by a merge path search at either end of the chunk.
//
// Prelude: what merge/chunk.cl asks for.
// includes merge/chunk.cl
// includes merge/two_ranges.cl

KERNEL void merge_chunks(PARAMETERS(less), RANGE_PARAMETERS, global item_t* output, index_t output_offset) {
    BIND(less);
    BIND_RANGES;
    const index_t total = count + b_size, chunk_size = total / group_count() + 1, first = group_id() * chunk_size;
    if (first >= total) return;
    const index_t size = min(chunk_size, total - first);
    const two_ranges own =
        between_cuts(ranges, first, size, cut_ranges(less, ranges, first), cut_ranges(less, ranges, first + size));
    merge_runs(less, output + output_offset + first, own.a, own.a_size, own.b, own.b_size);
}
)opencl"};

inline constexpr kernel_file merge_tile{"merge/tile.cl", {&merge_path}, R"opencl(// Merges and sorts a tile in local memory. Each work-item finds its cut by merge path, and then merges ITEMS_PER_THREAD
// consecutive items of the output serially. If the cuts do not fit together, `has_bad_cuts` is set, and the caller must
// not use the tile.
//
// Prelude: ITEMS_PER_THREAD, which is odd to avoid bank conflicts; and what merge/path.cl asks for.
// includes merge/path.cl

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
)opencl"};

inline constexpr kernel_file merge_transfer{"merge/transfer.cl", {&merge_tile, &port_workarounds}, R"opencl(// Loads the two runs of a tile from global into local memory, and stores the merged tile. If the tile's cuts did not
// fit together, the input is stored unmerged instead.
//
// Prelude: what merge/tile.cl asks for.
// includes merge/tile.cl
// includes port/workarounds.cl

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
)opencl"};

inline constexpr kernel_file merge_gpu{"merge/gpu.cl", {&merge_transfer, &merge_two_ranges}, R"opencl(// Merges two ranges on a GPU. One launch finds by merge path where the tiles of the output cut the inputs, and the next
// merges each tile in local memory. The buffer `cuts` has an index for each tile, and one for the end.
//
// Prelude: what merge/tile.cl asks for.
// includes merge/transfer.cl
// includes merge/two_ranges.cl

KERNEL void find_cuts(PARAMETERS(less), RANGE_PARAMETERS, index_t tiles, global index_t* cuts) {
    BIND(less);
    BIND_RANGES;
    if (global_id() <= tiles) cuts[global_id()] = cut_ranges(less, ranges, global_id() * TILE_SIZE);
}

KERNEL void merge_tiles(PARAMETERS(less), RANGE_PARAMETERS, global item_t* output, index_t output_offset,
                        global const index_t* cuts) {
    BIND(less);
    BIND_RANGES;
    local tile_storage storage;
    const index_t first = group_id() * TILE_SIZE;
    if (is_past_limit(first, count + b_size)) return;
    const two_ranges own = between_cuts(ranges, first, TILE_SIZE, cuts[group_id()], cuts[group_id() + 1]);
    const tile_input tile = {own.a, own.b, (uint)own.a_size, (uint)(own.a_size + own.b_size)};
    load_tile(&storage, tile);
    merge_staged(&storage, less, 0, tile.a_size, tile.size);
    store_tile(&storage, tile, output + output_offset + first);
}
)opencl"};

}  // namespace kiln::detail::kernels
