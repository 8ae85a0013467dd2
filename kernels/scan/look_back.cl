// The tiles of a single pass, linked by the look-back of group/look_back.cl, widened to any operator. A tile's state is
// a word for each four bytes of its value, with a flag in each. A word takes each flag once, so words with equal flags
// belong together. The group's first warp looks back, each lane at one tile.
//
// Prelude: a 64-bit index_t; the function `prefetch`, of an index, and WIDEST_PREFETCH, the bytes of the largest
// element that it asks for; IS_IN_PLACE, 1 if a tile may store where an earlier one loaded, which fences then put
// first; and what group/scan.cl asks for. `states` starts with the ticket dispenser.
#include "group/chunk.cl"
#include "group/look_back.cl"
#include "group/scan.cl"
#include "port/prefetch.cl"

KERNEL void clear_states(global ulong* states, index_t count) {
    if (global_id() < count) states[global_id()] = 0;
}

// A tile cannot report before its items have come, and all later tiles wait for that. So each brings those of a tile
// that is about to start into the last-level cache.
#define TILES_AHEAD 64
INLINE void prefetch_later_tile(CAPTURES(prefetch) prefetch, ulong count) {
    const uint step = max(PREFETCH_BYTES / WIDEST_PREFETCH, 1);
    const chunk later = chunk_at((group_id() + TILES_AHEAD) * TILE_SIZE, TILE_SIZE, count);
    if (!fills_tile(later)) return;
    NO_UNROLL
    for (uint i = local_id() * step; i < TILE_SIZE; i += GROUP_SIZE * step) kiln_prefetch(prefetch, later.first + i);
}

INLINE global ulong* state_of(global ulong* states, ulong tile) { return states + 1 + tile * WORDS_IN_VALUE; }

INLINE void publish_value(global ulong* state, uint flag, value_t value) {
    const value_words parts = words_of(value);
    UNROLL
    for (uint i = 0; i < WORDS_IN_VALUE; ++i) shared_store(state + i, upsample(flag, parts.words[i]));
}

// Returns the flag.
INLINE uint await_value(global ulong* state, value_t* value) {
    for (;;) {
        value_words parts;
        uint flags = 0;  // a bit for each that was seen
        UNROLL
        for (uint i = 0; i < WORDS_IN_VALUE; ++i) {
            const ulong word = shared_load(state + i);
            parts.words[i] = (uint)word;
            flags |= 1U << (uint)(word >> 32);
        }
        *value = parts.value;
        if (flags == 1U << AGGREGATE) return AGGREGATE;
        if (flags == 1U << INCLUSIVE) return INCLUSIVE;
    }
}

// The total of the tiles before this one, which is not the first.
INLINE total_t look_back_at_values(CAPTURES(combine) combine, global ulong* states, ulong tile) {
    shared_pause();  // to look too early only slows down the tiles that are being waited for
    total_t total = no_total();
    uint inclusive;  // the lanes that saw such a total
    do {
        const ulong seen = tile - min(tile, (ulong)(WARP_SIZE - warp_lane()));
        value_t value;
        inclusive = warp_vote(await_value(state_of(states, seen), &value) == INCLUSIVE);
        value = warp_scan(combine, value, 31 - clz(inclusive | 1), true);
        total = join(combine, total_if(true, warp_read_value(value, WARP_SIZE - 1)), total);
        tile -= WARP_SIZE;
    } while (inclusive == 0);
    return total;
}

// Tells later tiles this one's total. By one work-item, as early as can be, and after a barrier that follows the loads.
INLINE void report_tile(global ulong* states, ulong tile, value_t own) {
    if (IS_IN_PLACE) shared_fence();
    if (tile != 0) publish_value(state_of(states, tile), AGGREGATE, own);
}

// Returns the total of `start` and the tiles before this one, and passes it on. By the first warp, after report_tile.
INLINE total_t link_tile(CAPTURES(combine) combine, global ulong* states, ulong tile, total_t start, value_t own) {
    if (tile != 0) start = look_back_at_values(combine, states, tile);
    if (IS_IN_PLACE) {
        warp_sync();  // so that what one lane saw holds for all
        shared_fence();
    }
    if (local_id() == 0) publish_value(state_of(states, tile), INCLUSIVE, extend(combine, start, own).value);
    return start;
}
