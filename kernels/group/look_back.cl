// Decoupled look-back (Merrill and Garland, "Single-pass Parallel Prefix Scan with Decoupled Look-back", 2016): a tile
// learns the total of all earlier tiles within one launch. It waits for them, so the device must keep running the
// groups that it has started, and tile numbers must come from a ticket.
//
// A tile's state is one word: a 2-bit flag above a count. The flags rotate with the pass, such that "inclusive" of one
// pass reads as "not ready" in the next. States are therefore zeroed once, however many passes use them.
#include "port/shared_word.cl"

#define FLAG_SHIFT (8 * INDEX_BYTES - 2)
#define LOOK_BACK_WINDOW 3  // states read at once, since each read is a round trip to the last-level cache

enum { NOT_READY, AGGREGATE, INCLUSIVE };

// The group's tile number. Tiles are handed out in the order in which groups start, whatever their ids.
INLINE index_t take_ticket(local index_t* ticket, global index_t* dispenser) {
    if (local_id() == 0) *ticket = shared_add(dispenser, 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    return *ticket;
}

INLINE void publish(global index_t* state, uint pass, uint flag, index_t count) {
    shared_store(state, (index_t)(2 * pass + flag) << FLAG_SHIFT | count);
}

// The sum over tiles [0, tile), whose states lie `stride` apart. Tile 0 must publish an inclusive count at once.
INLINE index_t look_back(global index_t* states, uint stride, uint pass, index_t tile) {
    index_t sum = 0;
    for (;;) {
        index_t window[LOOK_BACK_WINDOW];
        UNROLL
        for (uint i = 0; i < LOOK_BACK_WINDOW; ++i) {
            window[i] = shared_load(states + (tile > i ? tile - 1 - i : 0) * stride);
        }
        UNROLL
        for (uint i = 0; i < LOOK_BACK_WINDOW; ++i) {
            const uint flag = ((uint)(window[i] >> FLAG_SHIFT) - 2 * pass) % 4;
            if (flag == NOT_READY) break;
            sum += window[i] << 2 >> 2;
            if (flag == INCLUSIVE) return sum;
            --tile;
        }
    }
}
