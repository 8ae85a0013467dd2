// Decoupled look-back (Merrill and Garland, "Single-pass Parallel Prefix Scan with Decoupled Look-back", 2016), by
// which a tile learns the total of all earlier tiles within one launch. Each tile publishes its own count, the
// aggregate. It then adds up those of earlier tiles until it meets one that has published an inclusive prefix, and
// publishes its own. A tile waits for earlier ones, so the device must keep running the work-groups that it has
// started, and tile numbers must come from take_ticket.
//
// A tile's state is one word, with a 2-bit flag above a count. The flags rotate with the pass, so that "inclusive" in
// one pass reads as "not ready" in the next. The states are therefore zeroed only once, however many passes use them.
//
// Prelude: what port/shared_word.cl asks for.
#include "port/shared_word.cl"

#define FLAG_SHIFT (8 * INDEX_BYTES - 2)
// This many states are read at once, because each read is a round trip to the last-level cache.
#define LOOK_BACK_WINDOW 3

enum { NOT_READY, AGGREGATE, INCLUSIVE };

// Returns the work-group's tile number. An atomic counter hands the tiles out in the order in which the work-groups
// start, whatever their ids, so every earlier tile has started too.
INLINE index_t take_ticket(local index_t* ticket, global index_t* counter) {
    if (local_id() == 0) *ticket = shared_add(counter, 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    return *ticket;
}

INLINE void publish(global index_t* state, uint pass, uint flag, index_t count) {
    shared_store(state, (index_t)(2 * pass + flag) << FLAG_SHIFT | count);
}

// Returns the sum over the tiles [0, tile), whose states lie `stride` words apart. Tile 0 must publish an inclusive
// count without looking back.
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
