// Generated from kernels/sort/tile.cl by cmake/embed_kernels.cmake. Edit that file, not this one.
#pragma once

#include <kiln/detail/codegen/kernel_file.hpp>
#include <kiln/detail/kernels/group/rank.hpp>
#include <kiln/detail/kernels/sort/columns.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file sort_tile{"sort/tile.cl", {&group_rank, &sort_columns}, R"opencl(// One radix pass over one tile: rank the keys, reorder them in local memory, and write each digit's run in one piece.
//
// The caller goes through tile_count, tile_rank and tile_scatter. Before the last, the owner of each digit says with
// tile_place where that digit's run goes. How it finds that out is all that the GPU sorts differ in.
//
// Prelude: ITEMS_PER_THREAD, and what sort/columns.cl asks for.
// includes group/rank.cl
// includes sort/columns.cl

#define TILE_SIZE (GROUP_SIZE * ITEMS_PER_THREAD)

typedef struct {
    union {
        sort_key_t keys[TILE_SIZE];
#if VALUE_WORDS == 1
        value_word_t values[TILE_SIZE];
#elif VALUE_WORDS > 1
        uint routes[TILE_SIZE];  // the digit in the high half, the place in the unsorted tile in the low half
#endif
    } staged;
    index_t displacements[RADIX];  // from a rank in the tile to a position in the output
    rank_storage rank;
} tile_storage;

typedef struct {
    index_t first;
    uint size, pass;
    sort_key_t keys[ITEMS_PER_THREAD];
    uint ranks[ITEMS_PER_THREAD];
    index_t digit_counts[OWNED_DIGITS], digit_starts[OWNED_DIGITS];
} tile_state;

// Where a work-item's items lie in the unsorted tile: in the order that ranking keeps.
INLINE uint item_place(uint item) { return (team_id() * ITEMS_PER_THREAD + item) * TEAM_SIZE + team_lane(); }

// The rank whose item a work-item writes out: neighbouring work-items write neighbouring items.
INLINE uint item_rank(uint item) { return item * GROUP_SIZE + local_id(); }

// Runs `statement` for each item i whose `where(i)` is inside the tile. A full tile gets a copy without the test, since
// a branch around each access to global memory keeps NVIDIA's compiler from overlapping them.
#define FOR_PRESENT_ITEMS(tile, where, statement)              \
    if ((tile)->size == TILE_SIZE) {                           \
        UNROLL                                                 \
        for (uint i = 0; i < ITEMS_PER_THREAD; ++i) statement; \
    } else {                                                   \
        UNROLL                                                 \
        for (uint i = 0; i < ITEMS_PER_THREAD; ++i) {          \
            if (where(i) < (tile)->size) statement;            \
        }                                                      \
    }

// Places past the end of a short tile count as the highest digit. They rank last, and are never written.
INLINE uint item_digit(const tile_state* tile, uint item) {
    return item_place(item) < tile->size ? digit_of(tile->keys[item], tile->pass) : RADIX - 1;
}

INLINE void tile_count(local tile_storage* storage, tile_state* tile, columns input, index_t count, index_t number,
                       uint pass) {
    tile->first = number * TILE_SIZE;
    tile->size = (uint)min((index_t)TILE_SIZE, count - tile->first);
    tile->pass = pass;
    global const sort_key_t* keys = input.keys + tile->first + item_place(0);
    const sort_key_t blank = {0};
    UNROLL
    for (uint i = 0; i < ITEMS_PER_THREAD; ++i) tile->keys[i] = blank;
    FOR_PRESENT_ITEMS(tile, item_place, tile->keys[i] = keys[i * TEAM_SIZE])
    rank_clear(&storage->rank);
    UNROLL
    for (uint i = 0; i < ITEMS_PER_THREAD; ++i) rank_count(&storage->rank, item_digit(tile, i));
    rank_scan(&storage->rank, tile->digit_counts, tile->digit_starts);
}

INLINE void tile_rank(local tile_storage* storage, tile_state* tile) {
    UNROLL_ACROSS_SYNC
    for (uint i = 0; i < ITEMS_PER_THREAD; ++i) {
        tile->ranks[i] = rank_next(&storage->rank, item_digit(tile, i));
        storage->staged.keys[tile->ranks[i]] = tile->keys[i];
    }
}

INLINE void tile_place(local tile_storage* storage, const tile_state* tile, uint owned, uint digit, index_t position) {
    storage->displacements[digit] = position - tile->digit_starts[owned];
}

// Returns where the key went.
INLINE index_t scatter_key(local const tile_storage* storage, const tile_state* tile, columns output, uint rank) {
    const sort_key_t key = storage->staged.keys[rank];
    const index_t position = storage->displacements[digit_of(key, tile->pass)] + rank;
    output.keys[position] = key;
    return position;
}

INLINE void tile_scatter(local tile_storage* storage, const tile_state* tile, columns input, columns output) {
    index_t positions[ITEMS_PER_THREAD] = {0};
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_PRESENT_ITEMS(tile, item_rank, positions[i] = scatter_key(storage, tile, output, item_rank(i)))
#if VALUE_WORDS == 0
    (void)input;
#elif VALUE_WORDS == 1
    // A value of one word takes the same way as its key.
    global const value_word_t* own = input.values + tile->first + item_place(0);
    value_word_t values[ITEMS_PER_THREAD] = {0};
    FOR_PRESENT_ITEMS(tile, item_place, values[i] = own[i * TEAM_SIZE])
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL
    for (uint i = 0; i < ITEMS_PER_THREAD; ++i) storage->staged.values[tile->ranks[i]] = values[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_PRESENT_ITEMS(tile, item_rank, output.values[positions[i]] = storage->staged.values[item_rank(i)])
#else
    // A longer value, of any size, goes from global to global memory, neighbouring work-items on neighbouring words.
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL
    for (uint i = 0; i < ITEMS_PER_THREAD; ++i) {
        storage->staged.routes[tile->ranks[i]] = item_digit(tile, i) << 16 | item_place(i);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (index_t word = local_id(); word < (index_t)tile->size * VALUE_WORDS; word += GROUP_SIZE) {
        const index_t rank = word / VALUE_WORDS, part = word % VALUE_WORDS;
        const uint route = storage->staged.routes[rank];
        const index_t from = tile->first + (route & 0xffff), to = storage->displacements[route >> 16] + rank;
        output.values[to * VALUE_WORDS + part] = input.values[from * VALUE_WORDS + part];
    }
#endif
}
)opencl"};

}  // namespace kiln::detail::kernels
