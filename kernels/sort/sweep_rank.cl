// One pass of sort/one_sweep.cl over one tile. The work-group ranks the keys by their digit and reorders them in local
// memory, so that the keys of each digit form a run that can be written with coalesced stores.
//
// This does for byte digits what sort/scatter.cl does for any. It keeps no origins, so its tiles are half as long
// again, and it takes a sixth less time, which counts when every byte has a pass.
//
// A caller runs tile_count, tile_rank, and then tile_scatter from sort/sweep_scatter.cl. Before the last of these, the
// owner of each digit calls tile_set_destination to say where that digit's run goes.
//
// The keys are normally ranked by matching digits within a sub-group, which is always stable. With RANK_BY_ATOMICS,
// keys without values take their ranks from a plain atomic increment instead. That is stable only if the hardware
// serves the lanes in order, which nothing promises. So tile_scatter checks that the keys are in the order of all
// digits so far, as they are after a stable pass, and repairs the order if they are not. Keys that agree in those
// digits may have been swapped. That is harmless, because either a later pass tells them apart or they have the same
// bits. Zeros and NaNs can be equal with different bits, so a tile that holds one is ranked by matching.
//
// Prelude: what group/rank.cl and sort/columns.cl ask for, and:
//     RANK_BY_ATOMICS     1 to rank by atomics, and otherwise 0
//     KEY_IS_WORD         1 if sort_key_t is an integer and not a struct
//     KEY_IS_FLOAT        1 if the keys are floating-point numbers
#include "group/rank.cl"
#include "port/workarounds.cl"
#include "sort/sweep_pass.cl"

typedef struct {
    union {
        sort_key_t keys[TILE_SIZE];
#if VALUE_WORDS == 1
        value_word_t values[TILE_SIZE];
#endif
#if VALUE_WORDS > 0
        // A route has an item's digit in its high half, and its offset in the unsorted tile in its low half.
        uint routes[TILE_SIZE];
#endif
    } staged;
    index_t displacements[RADIX];  // what turns a rank in the tile into an index of the output
    rank_storage rank;
    // A partial tile is filled up with padding keys. They get consecutive ranks, starting at this one.
    uint first_padding;
    uint needs_matching, is_out_of_order;
    opaque_zero zero;
} tile_storage;

typedef struct {
    index_t first;
    uint size;
    sort_key_t keys[ITEMS_PER_THREAD];
    uint ranks[ITEMS_PER_THREAD];
    digit_runs runs;
} tile_state;

// Returns the offset of a work-item's item in the unsorted tile. The items are striped within each sub-group, which is
// the order that ranking keeps.
INLINE uint item_offset(uint item) {
    return (sub_group_index() * ITEMS_PER_THREAD + item) * SUB_GROUP_SIZE + sub_group_lane();
}

// A full tile has a loop without the test of bounds, because a branch around each load keeps NVIDIA's compiler from
// overlapping the loads.
INLINE void load_keys(tile_state* tile, global const sort_key_t* keys, sort_key_t padding) {
    if (tile->size == TILE_SIZE) {
        UNROLL
        for (uint i = 0; i < ITEMS_PER_THREAD; ++i) tile->keys[i] = keys[i * SUB_GROUP_SIZE];
    } else {
        const int left = (int)tile->size - (int)item_offset(0);
        UNROLL
        for (int i = 0; i < ITEMS_PER_THREAD; ++i)
            tile->keys[i] = i * SUB_GROUP_SIZE < left ? keys[i * SUB_GROUP_SIZE] : padding;
    }
}

#if RANK_BY_ATOMICS
#define MAX_ATOMIC_CONFLICTS 8  // If more lanes have the same digit, an atomic is slower than matching.

// Returns whether this work-item sees a reason to rank the tile by matching: a partial tile, a key that is zero or NaN,
// or many lanes with the same digit.
INLINE bool needs_matching(local sub_group_storage* lanes, const tile_state* tile, radix_pass pass) {
    (void)lanes, (void)pass;
    bool result = tile->size != TILE_SIZE;
#if KEY_IS_FLOAT
    UNROLL
    for (uint i = 0; i < ITEMS_PER_THREAD; ++i) result |= 2 * tile->keys[i] - 1 >= 2 * as_uint(INFINITY);
#endif
#if SUB_GROUP_API != NO_SUB_GROUPS
    result |= count_lanes(sub_group_match(lanes, digit_of(pass, tile->keys[0]))) > MAX_ATOMIC_CONFLICTS;
#endif
    return result;
}
#endif

INLINE void tile_count(local tile_storage* storage, tile_state* tile, radix_pass pass, index_t number) {
    local uint* counters = own_counters(&storage->rank);
    tile->first = number * TILE_SIZE;
    tile->size = (uint)min((index_t)TILE_SIZE, pass.count - tile->first);
    const sort_key_t padding = {0};
    load_keys(tile, pass.input.keys + tile->first + item_offset(0), padding);
    if (local_id() == 0) storage->needs_matching = storage->zero = 0;
    rank_clear(&storage->rank);
    barrier(CLK_LOCAL_MEM_FENCE);
#if RANK_BY_ATOMICS
    if (local_id() == 0) storage->is_out_of_order = 0;
    if (needs_matching(&storage->rank.scan.lanes, tile, pass)) atomic_or(&storage->needs_matching, 1);
#endif
    UNROLL
    for (uint i = 0; i < ITEMS_PER_THREAD; ++i) rank_count(counters, digit_of(pass, tile->keys[i]));
    rank_scan(&storage->rank, &tile->runs);
    FOR_OWNED_DIGITS(i, digit) {
        if (digit == digit_of(pass, padding)) {
            tile->runs.counts[i] -= TILE_SIZE - tile->size;
            storage->first_padding = (uint)(tile->runs.starts[i] + tile->runs.counts[i]);
        }
    }
}

#if RANK_BY_ATOMICS
// Matching is the rare case here, and unrolled in full it would take a third of the build time, so it goes in batches.
// Registers cannot be indexed at run time, so the keys move down after each batch.
#define RANKED_AT_ONCE (ITEMS_PER_THREAD < 10 ? ITEMS_PER_THREAD : 10)
INLINE void stage_by_matching(local tile_storage* storage, tile_state* tile, radix_pass pass) {
    local uint* counters = own_counters(&storage->rank);
    NO_UNROLL
    for (uint done = 0; done < ITEMS_PER_THREAD; done += RANKED_AT_ONCE) {
        UNROLL
        for (uint i = 0; i < RANKED_AT_ONCE; ++i) {
            if (i == ITEMS_PER_THREAD % RANKED_AT_ONCE && done + i == ITEMS_PER_THREAD) return;
            storage->staged.keys[rank_by_matching(&storage->rank, counters, digit_of(pass, tile->keys[i]), ALL_LANES)] =
                tile->keys[i];
        }
        UNROLL
        for (uint i = RANKED_AT_ONCE; i < ITEMS_PER_THREAD; ++i) tile->keys[i - RANKED_AT_ONCE] = tile->keys[i];
    }
}
#else
INLINE void stage_by_matching(local tile_storage* storage, tile_state* tile, radix_pass pass) {
    local uint* counters = own_counters(&storage->rank);
    UNROLL
    for (uint i = 0; i < ITEMS_PER_THREAD; ++i) {
        tile->ranks[i] = rank_by_matching(&storage->rank, counters, digit_of(pass, tile->keys[i]), ALL_LANES);
        storage->staged.keys[tile->ranks[i]] = tile->keys[i];
    }
}
#endif

INLINE void tile_rank(local tile_storage* storage, tile_state* tile, radix_pass pass) {
    // The digits are computed again here. To keep them from tile_count would double the registers.
    pass.digit += read_opaque_zero(&storage->zero);
#if KEY_IS_WORD
    const sort_key_t zero = (sort_key_t)read_opaque_zero(&storage->zero);
    UNROLL
    for (uint i = 0; i < ITEMS_PER_THREAD; ++i) tile->keys[i] ^= zero;
#endif
    if (RANK_BY_ATOMICS && !storage->needs_matching) {
        // The two ways to rank must not share their digits either.
        pass.digit += reread_opaque_zero(&storage->zero);
        local uint* counters = own_counters(&storage->rank);
        UNROLL
        for (uint i = 0; i < ITEMS_PER_THREAD; ++i) {
            storage->staged.keys[rank_by_atomic(counters, digit_of(pass, tile->keys[i]))] = tile->keys[i];
        }
    } else {
        stage_by_matching(storage, tile, pass);
    }
}

INLINE void tile_set_destination(local tile_storage* storage, const tile_state* tile, uint owned, uint digit,
                                 index_t position) {
    storage->displacements[digit] = position - tile->runs.starts[owned];
}
