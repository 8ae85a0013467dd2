// One radix pass over one tile: rank the keys, reorder them in local memory, and write each digit's run in one piece.
//
// The caller goes through tile_count, tile_rank and tile_scatter, which is in sort/scatter.cl. Before the last, the
// owner of each digit says with tile_place where that digit's run goes. How it finds that out is all that the GPU sorts
// differ in.
//
// With RANK_BY_ATOMICS, keys alone take their ranks from a bare atomic. That is stable only by the hardware's habit, so
// tile_scatter checks what a stable pass would give, keys in the order of all digits so far, and mends it otherwise.
// Keys that agree in those digits may then have changed places, which is harmless: later passes tell them apart, or
// they are the same bits. Floats that are equal with different bits, zeros and NaNs, send their tile the exact way.
//
// Prelude: ITEMS_PER_THREAD; RANK_BY_ATOMICS; KEY_IS_WORD, whether sort_key_t is a number; KEY_IS_FLOAT; and
// what sort/columns.cl asks for.
#include "group/rank.cl"
#include "sort/pass.cl"

#define TILE_SIZE (GROUP_SIZE * ITEMS_PER_THREAD)
#define CROWD 8  // lanes on one digit, beyond which a bare atomic is slower than the exact way

typedef struct {
    union {
        sort_key_t keys[TILE_SIZE];
#if VALUE_WORDS == 1
        value_word_t values[TILE_SIZE];
#endif
#if VALUE_WORDS > 0
        uint routes[TILE_SIZE];  // the digit in the high half, the place in the unsorted tile in the low half
#endif
    } staged;
    index_t displacements[RADIX];  // from a rank in the tile to a position in the output
    rank_storage rank;
    uint first_blank;  // a short tile is filled up with blank keys. They get consecutive ranks, from this one.
    uint needs_care, is_out_of_order;
    uint zero;  // that the compiler cannot know to be one
} tile_storage;

typedef struct {
    index_t first;
    uint size;
    sort_key_t keys[ITEMS_PER_THREAD];
    uint ranks[ITEMS_PER_THREAD];
    index_t digit_counts[OWNED_DIGITS], digit_starts[OWNED_DIGITS];
} tile_state;

// Where a work-item's items lie in the unsorted tile: in the order that ranking keeps.
INLINE uint item_place(uint item) {
    return (sub_group_index() * ITEMS_PER_THREAD + item) * SUB_GROUP_SIZE + sub_group_lane();
}

// A full tile gets a copy without the test, since a branch around each access to global memory keeps NVIDIA's compiler
// from overlapping them.
INLINE void load_keys(tile_state* tile, global const sort_key_t* keys, sort_key_t blank) {
    if (tile->size == TILE_SIZE) {
        UNROLL
        for (uint i = 0; i < ITEMS_PER_THREAD; ++i) tile->keys[i] = keys[i * SUB_GROUP_SIZE];
    } else {
        const int left = (int)tile->size - (int)item_place(0);
        UNROLL
        for (int i = 0; i < ITEMS_PER_THREAD; ++i)
            tile->keys[i] = i * SUB_GROUP_SIZE < left ? keys[i * SUB_GROUP_SIZE] : blank;
    }
}

#if RANK_BY_ATOMICS
// Whether this work-item sees a reason to rank the tile the exact way.
INLINE bool needs_care(const tile_state* tile, radix_pass pass) {
    (void)pass;
    bool result = tile->size != TILE_SIZE;
#if KEY_IS_FLOAT
    UNROLL
    for (uint i = 0; i < ITEMS_PER_THREAD; ++i) result |= 2 * tile->keys[i] - 1 >= 2 * as_uint(INFINITY);
#endif
#if HAS_NATIVE_SUB_GROUPS
    result |= popcount(native_match(digit_of(pass, tile->keys[0]))) > CROWD;
#endif
    return result;
}
#endif

INLINE void tile_count(local tile_storage* storage, tile_state* tile, radix_pass pass, index_t number) {
    tile->first = number * TILE_SIZE;
    tile->size = (uint)min((index_t)TILE_SIZE, pass.count - tile->first);
    const sort_key_t blank = {0};
    load_keys(tile, pass.input.keys + tile->first + item_place(0), blank);
    if (local_id() == 0) storage->needs_care = storage->zero = 0;
    rank_clear(&storage->rank);
#if RANK_BY_ATOMICS
    if (local_id() == 0) storage->is_out_of_order = 0;
    if (needs_care(tile, pass)) atomic_or(&storage->needs_care, 1);
#endif
    UNROLL
    for (uint i = 0; i < ITEMS_PER_THREAD; ++i) rank_count(&storage->rank, digit_of(pass, tile->keys[i]));
    rank_scan(&storage->rank, tile->digit_counts, tile->digit_starts);
    FOR_OWNED_DIGITS(i, digit) {
        if (digit == digit_of(pass, blank)) {
            tile->digit_counts[i] -= TILE_SIZE - tile->size;
            storage->first_blank = (uint)(tile->digit_starts[i] + tile->digit_counts[i]);
        }
    }
}

#if RANK_BY_ATOMICS
// The rarer way here, and unrolled in full it would be a third of the build's time. Registers cannot be indexed, so the
// keys move down after each batch.
#define RANKED_AT_ONCE (ITEMS_PER_THREAD < 10 ? ITEMS_PER_THREAD : 10)
INLINE void rank_exactly(local tile_storage* storage, tile_state* tile, radix_pass pass) {
    NO_UNROLL
    for (uint done = 0; done < ITEMS_PER_THREAD; done += RANKED_AT_ONCE) {
        UNROLL
        for (uint i = 0; i < RANKED_AT_ONCE; ++i) {
            if (i == ITEMS_PER_THREAD % RANKED_AT_ONCE && done + i == ITEMS_PER_THREAD) return;
            storage->staged.keys[rank_next(&storage->rank, digit_of(pass, tile->keys[i]))] = tile->keys[i];
        }
        UNROLL
        for (uint i = RANKED_AT_ONCE; i < ITEMS_PER_THREAD; ++i) tile->keys[i - RANKED_AT_ONCE] = tile->keys[i];
    }
}
#else
INLINE void rank_exactly(local tile_storage* storage, tile_state* tile, radix_pass pass) {
    UNROLL
    for (uint i = 0; i < ITEMS_PER_THREAD; ++i) {
        tile->ranks[i] = rank_next(&storage->rank, digit_of(pass, tile->keys[i]));
        storage->staged.keys[tile->ranks[i]] = tile->keys[i];
    }
}
#endif

INLINE void tile_rank(local tile_storage* storage, tile_state* tile, radix_pass pass) {
    // Left to itself, NVIDIA's compiler keeps each key's digit from tile_count, which doubles the registers.
    pass.digit += storage->zero;
#if KEY_IS_WORD
    const sort_key_t zero = (sort_key_t)storage->zero;
    UNROLL
    for (uint i = 0; i < ITEMS_PER_THREAD; ++i) tile->keys[i] ^= zero;
#endif
    if (RANK_BY_ATOMICS && !storage->needs_care) {
        pass.digit += *(local volatile uint*)&storage->zero;  // nor may the two ways share their digits
        UNROLL
        for (uint i = 0; i < ITEMS_PER_THREAD; ++i) {
            storage->staged.keys[rank_unordered(&storage->rank, digit_of(pass, tile->keys[i]))] = tile->keys[i];
        }
    } else {
        rank_exactly(storage, tile, pass);
    }
}

INLINE void tile_place(local tile_storage* storage, const tile_state* tile, uint owned, uint digit, index_t position) {
    storage->displacements[digit] = position - tile->digit_starts[owned];
}
