// Generated from kernels/sort/single_tile.cl by cmake/embed_kernels.cmake. Edit that file, not this one.
#pragma once

#include <kiln/detail/codegen/kernel_file.hpp>
#include <kiln/detail/kernels/group/rank.hpp>
#include <kiln/detail/kernels/sort/columns.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file sort_single_tile{"sort/single_tile.cl", {&group_rank, &sort_columns}, R"opencl(// Radix sort of one tile by one work-group, in one launch and with no scratch. The passes reorder 16-bit places in
// local memory; keys and values move once, at the end. The work follows the count, not the tile's capacity.
//
// Prelude: ITEMS_PER_THREAD, and what sort/columns.cl asks for.
// includes group/rank.cl
// includes sort/columns.cl

#define TILE_SIZE (GROUP_SIZE * ITEMS_PER_THREAD)

typedef struct {
    union {
        sort_key_t keys[TILE_SIZE];
#if VALUE_WORDS > 0
        value_word_t words[TILE_SIZE];
#endif
    } staged;
    ushort order[2][TILE_SIZE];  // which item stands at each rank, before and after a pass
    rank_storage rank;
} single_tile_storage;

// The items that fill up the last round count as the highest digit, and so stay last.
INLINE uint item_digit(local const single_tile_storage* storage, uint item, uint count, uint pass) {
    return item < count ? digit_of(storage->staged.keys[item], pass) : RADIX - 1;
}

KERNEL void sort_tile(COLUMN_PARAMETERS(data), uint count) {
    BIND_COLUMNS(data);
    local single_tile_storage storage;
    const uint rounds = (count + GROUP_SIZE - 1) / GROUP_SIZE;
    const uint first_place = team_id() * rounds * TEAM_SIZE + team_lane();
    for (uint i = local_id(); i < rounds * GROUP_SIZE; i += GROUP_SIZE) {
        if (i < count) storage.staged.keys[i] = data.keys[i];
        storage.order[0][i] = (ushort)i;
    }

    for (uint pass = 0; pass < KEY_DIGITS; ++pass) {
        local const ushort* own_items = storage.order[pass % 2] + first_place;
        rank_clear(&storage.rank);
        for (uint i = 0; i < rounds; ++i) {
            rank_count(&storage.rank, item_digit(&storage, own_items[i * TEAM_SIZE], count, pass));
        }
        index_t digit_counts[OWNED_DIGITS], digit_starts[OWNED_DIGITS];
        rank_scan(&storage.rank, digit_counts, digit_starts);
        for (uint i = 0; i < rounds; ++i) {
            const ushort item = own_items[i * TEAM_SIZE];
            storage.order[(pass + 1) % 2][rank_next(&storage.rank, item_digit(&storage, item, count, pass))] = item;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    local const ushort* order = storage.order[KEY_DIGITS % 2];
    for (uint i = local_id(); i < count; i += GROUP_SIZE) data.keys[i] = storage.staged.keys[order[i]];
#if VALUE_WORDS > 0
    for (uint part = 0; part < VALUE_WORDS; ++part) {
        global value_word_t* words = data.values + part;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (index_t i = local_id(); i < count; i += GROUP_SIZE) storage.staged.words[i] = words[i * VALUE_WORDS];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (index_t i = local_id(); i < count; i += GROUP_SIZE)
            words[i * VALUE_WORDS] = storage.staged.words[order[i]];
    }
#endif
}
)opencl"};

}  // namespace kiln::detail::kernels
