// Generated from kernels/scan/single_pass.cl by cmake/embed_kernels.cmake. Edit that file, not this one.
#pragma once

#include <kiln/detail/codegen/kernel_file.hpp>
#include <kiln/detail/kernels/group/look_back.hpp>
#include <kiln/detail/kernels/scan/tile.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file scan_single_pass{"scan/single_pass.cl", {&group_look_back, &scan_tile}, R"opencl(// Scan in one pass, by the look-back of group/look_back.cl, widened to any operator. A tile's state is a word for each
// four bytes of its value, with a flag in each. A word takes each flag once, so words with equal flags belong together.
// The whole group looks back, each work-item at one tile.
//
// Prelude: a 64-bit index_t; OVERWRITES_INPUT, 1 if an item may be stored where an earlier one was loaded from; and
// what scan/hooks.cl and reduce/tile.cl ask for. `states` starts with the ticket dispenser.
// includes group/look_back.cl
// includes scan/tile.cl

#define STATE_WORDS ((sizeof(value_t) + 3) / 4)

typedef union {
    uint words[STATE_WORDS];
    value_t value;
} value_words;

INLINE void publish_value(global ulong* states, ulong tile, uint flag, value_t value) {
    value_words parts = {{0}};
    parts.value = value;
    UNROLL
    for (uint i = 0; i < STATE_WORDS; ++i) {
        shared_store(states + tile * STATE_WORDS + i, upsample(flag, parts.words[i]));
    }
}

// Returns the flag.
INLINE uint await_value(global ulong* states, ulong tile, value_t* value) {
    for (;;) {
        value_words parts;
        uint flags = 0;  // a bit for each that was seen
        UNROLL
        for (uint i = 0; i < STATE_WORDS; ++i) {
            const ulong word = shared_load(states + tile * STATE_WORDS + i);
            parts.words[i] = (uint)word;
            flags |= 1U << (uint)(word >> 32);
        }
        *value = parts.value;
        if (flags == 1U << AGGREGATE) return AGGREGATE;
        if (flags == 1U << INCLUSIVE) return INCLUSIVE;
    }
}

// The total of the tiles before this one. Tile 0 finds its own.
INLINE value_t look_back_at_values(local group_scan_storage* storage, local uint* nearest, CAPTURES(combine) combine,
                                   global ulong* states, ulong tile) {
    total_t total = no_total();
    uint found;  // one more than the last work-item that saw an inclusive total, or 0
    do {
        if (local_id() == 0) *nearest = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        value_t value;
        if (await_value(states, tile - min(tile, (ulong)(GROUP_SIZE - local_id())), &value) == INCLUSIVE) {
            atomic_max(nearest, local_id() + 1);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        found = *nearest;
        total = join(combine, group_scan(storage, combine, value, max(found, 1U) - 1, GROUP_SIZE).all, total);
        tile -= GROUP_SIZE;
    } while (found == 0);
    return total.value;
}

KERNEL void clear_states(global ulong* states, index_t count) {
    if (global_id() < count) states[global_id()] = 0;
}

KERNEL void scan_tiles(HOOK_PARAMETERS, index_t count, global ulong* states) {
    BIND_HOOKS;
    local tile_storage storage;
    local index_t ticket;
    local uint nearest;
    const ulong number = take_ticket(&ticket, states++);
    const stripe tile = stripe_at(number * TILE_SIZE, TILE_SIZE, count);
    item_t items[ITEMS_PER_THREAD];
    load_tile(hooks.load, tile, items);
    const group_totals own = total_tile(&storage, hooks.combine, tile, items);

    // The fences put every earlier tile's loads before this one's stores.
    total_t before = number == 0 ? starting_total(hooks) : no_total();
    if (local_id() == 0) {
        if (OVERWRITES_INPUT) shared_fence();
        const value_t total = extend(hooks.combine, before, own.all.value).value;
        publish_value(states, number, number == 0 ? INCLUSIVE : AGGREGATE, total);
    }
    const value_t earlier = look_back_at_values(&storage.group, &nearest, hooks.combine, states, number);
    if (OVERWRITES_INPUT) {
        shared_fence();
        barrier(CLK_GLOBAL_MEM_FENCE);  // so that what one work-item saw holds for all
    }
    if (number != 0) before = total_if(true, earlier);
    if (local_id() == 0) {
        const value_t total = extend(hooks.combine, before, own.all.value).value;
        if (number != 0) publish_value(states, number, INCLUSIVE, total);
        if (tile.end == count) kiln_finish(hooks.finish, total);
    }
    store_tile(&storage, hooks, tile, items, before, own);
}
)opencl"};

}  // namespace kiln::detail::kernels
