// The decoupled look-back of group/look_back.cl, for any operator and values of any size. A tile's state has a 64-bit
// word for each four bytes of its value, with a flag in every word. A word takes each flag only once, so words with
// equal flags belong to the same value, and no fence is needed between them. The first warp of a work-group looks back,
// with each lane at one tile. The buffer `states` starts with the counter for take_ticket.
//
// Prelude: what group/chunk.cl and group/scan.cl ask for, with a 64-bit index_t, and:
//     prefetch(i)        a function that prefetches what the load of an index will read
//     WIDEST_PREFETCH    the size in bytes of the largest element that it prefetches
//     IS_IN_PLACE        1 if a tile may store where an earlier one loads; fences then put the loads first
#include "group/chunk.cl"
#include "group/look_back.cl"
#include "group/scan.cl"
#include "port/prefetch.cl"

KERNEL void clear_states(global ulong* states, index_t count) {
    if (global_id() < count) states[global_id()] = 0;
}

// A tile cannot publish its total before its items have arrived, and all later tiles wait for that. Each tile therefore
// prefetches the items of a tile that is about to start into the last-level cache.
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

// Spins until a tile has published a whole value, and returns its flag.
INLINE uint await_value(global ulong* state, value_t* value) {
    for (;;) {
        value_words parts;
        uint flags = 0;  // This has a bit for each flag that was seen.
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

// Returns the total of the tiles before this one, which must not be the first.
INLINE total_t look_back_at_values(CAPTURES(combine) combine, global ulong* states, ulong tile) {
    // Looking too early only slows down the tiles that are being waited for.
    shared_pause();
    total_t total = no_total();
    uint inclusive;  // This has a bit for each lane that saw an inclusive prefix.
    do {
        const ulong seen = tile - min(tile, (ulong)(WARP_SIZE - warp_lane()));
        value_t value;
        inclusive = warp_ballot(await_value(state_of(states, seen), &value) == INCLUSIVE);
        value = warp_scan(combine, value, 31 - clz(inclusive | 1), true);
        total = join(combine, total_if(true, warp_read_value(value, WARP_SIZE - 1)), total);
        tile -= WARP_SIZE;
    } while (inclusive == 0);
    return total;
}

// Publishes this tile's own total. One work-item calls it as early as possible, but after a barrier that follows the
// tile's loads.
INLINE void publish_aggregate(global ulong* states, ulong tile, value_t own) {
    if (IS_IN_PLACE) shared_fence();
    if (tile != 0) publish_value(state_of(states, tile), AGGREGATE, own);
}

// Returns the total of `start` and the tiles before this one, and publishes this tile's inclusive prefix. The first
// warp calls it, after publish_aggregate.
INLINE total_t resolve_prefix(CAPTURES(combine) combine, global ulong* states, ulong tile, total_t start, value_t own) {
    if (tile != 0) start = look_back_at_values(combine, states, tile);
    if (IS_IN_PLACE) {
        warp_sync();  // What one lane has seen must hold for all lanes.
        shared_fence();
    }
    if (local_id() == 0) publish_value(state_of(states, tile), INCLUSIVE, extend(combine, start, own).value);
    return start;
}
