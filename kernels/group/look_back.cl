// Decoupled look-back (Merrill and Garland, "Single-pass Parallel Prefix Scan with Decoupled Look-back", 2016), by
// which a tile learns the total of all earlier tiles within one launch. Each tile publishes its own total, the
// aggregate. It then combines those of earlier tiles until it meets one that has published an inclusive prefix, and
// publishes its own. A tile waits for earlier ones, so the device must keep running the work-groups that it has
// started, and tile numbers must come from take_ticket.
//
// A tile's state has a word for each four bytes of its value, with a tag in every word. A word takes each tag only
// once, so words with equal tags belong to the same value, and no fence is needed between them. The tags include the
// launch's epoch, so what earlier launches left behind reads as "not ready", and needs no clearing.
//
// Words of 32 bits halve the traffic, for counts below 2^30. Their tags hold only the epoch's lowest bit, so every
// launch must leave an inclusive prefix in every state, and the first must have epoch 1 and find zeros.
//
// Prelude: what group/scan.cl and port/shared_word.cl ask for, and:
//     LOOK_BACK_LANES     1 if each work-item has a chain of its own, or SUB_GROUP_SIZE if a sub-group shares one
//     LOOK_BACK_WINDOW    how many states a lane reads at once, since each read is a round trip to the last-level cache
//     COMPUTE_UNITS       the device's
#include "group/scan.cl"
#include "port/shared_word.cl"

enum { AGGREGATE, INCLUSIVE };

#define TAG_SHIFT (SHARED_WORD_BYTES == 8 ? 32 : 30)

typedef struct {
    global shared_word* states;
    uint stride;  // the number of words from one tile's state to the next
    uint epoch;   // from 1 to 2^31 - 1, and not used before on these states
} tile_chain;

// A kernel with one chain takes it as CHAIN_PARAMETERS, and opens it with BIND_CHAIN. The first word is for
// take_ticket.
#define CHAIN_PARAMETERS global uint *ticket_counter, uint epoch
#define BIND_CHAIN const tile_chain chain = {(global shared_word*)ticket_counter + 1, WORDS_IN_VALUE, epoch}

// Every unit holds at least 1,024 work-items, so a grid that has no more than that starts as a whole.
INLINE bool starts_at_once(void) { return group_count() <= COMPUTE_UNITS * (PORT_NVIDIA ? 1024 / GROUP_SIZE : 1); }

// Returns the next of `draws` tickets, and sets the counter back to 0 with the last. This is also a barrier.
INLINE uint draw_ticket(local uint* ticket, global uint* counter, uint draws) {
    if (local_id() == 0) {
        *ticket = atomic_inc(counter);
        if (*ticket == draws - 1) atomic_xchg(counter, 0);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return *ticket;
}

// Returns the work-group's tile number. Tickets hand the tiles out in the order in which the work-groups start,
// whatever their ids, so every earlier tile has started too.
INLINE uint take_ticket(local uint* ticket, global uint* counter) {
    return TAKES_SHORT_CUTS && starts_at_once() ? (uint)group_id() : draw_ticket(ticket, counter, (uint)group_count());
}

INLINE global shared_word* state_of(tile_chain chain, uint tile) { return chain.states + (size_t)tile * chain.stride; }

INLINE void publish(tile_chain chain, uint tile, uint flag, value_t value) {
    const value_words parts = words_of(value);
    UNROLL
    for (uint i = 0; i < WORDS_IN_VALUE; ++i) {
        shared_store(state_of(chain, tile) + i, (shared_word)(2 * chain.epoch + flag) << TAG_SHIFT | parts.words[i]);
    }
}

// The total of some consecutive tiles.
typedef struct {
    value_t value;
    FLAG_WITHOUT_PADDING(flag_t) is_inclusive;
} chain_total;

// Returns whether the tile has published a whole value.
INLINE bool read_state(tile_chain chain, uint tile, chain_total* state) {
    value_words parts;
    uint tags[WORDS_IN_VALUE];
    bool is_ready = true;
    UNROLL
    for (uint i = 0; i < WORDS_IN_VALUE; ++i) {
        const shared_word word = shared_load(state_of(chain, tile) + i) ^ (shared_word)(2 * chain.epoch) << TAG_SHIFT;
        parts.words[i] = (uint)(word & (((shared_word)1 << TAG_SHIFT) - 1));
        tags[i] = (uint)(word >> TAG_SHIFT);
        is_ready &= tags[i] == tags[0];
    }
    state->value = parts.value;
    state->is_inclusive = tags[0] == INCLUSIVE;
    return is_ready & (tags[0] <= INCLUSIVE);
}

// Waits for the LOOK_BACK_WINDOW tiles before `end`, and returns their total from the last inclusive one on. Tile 0
// stands in for any that would lie before it.
INLINE chain_total await_window(CAPTURES(combine) combine, tile_chain chain, uint end) {
    chain_total window[LOOK_BACK_WINDOW];
    for (bool is_ready = false; !is_ready;) {
        is_ready = true;
        UNROLL
        for (uint i = 0; i < LOOK_BACK_WINDOW; ++i) {
            is_ready &= read_state(chain, EXCESS(end, LOOK_BACK_WINDOW - i), &window[i]);
        }
    }
    chain_total total = window[0];
    UNROLL
    for (uint i = 1; i < LOOK_BACK_WINDOW; ++i) {
        total.value = window[i].is_inclusive ? window[i].value : kiln_combine(combine, total.value, window[i].value);
        total.is_inclusive |= window[i].is_inclusive;
    }
    return total;
}

// Returns the total of the tiles before this one. Tile 0 must publish an inclusive prefix instead of calling this.
INLINE value_t look_back(local sub_group_storage* lanes, CAPTURES(combine) combine, tile_chain chain, uint tile) {
    if (!starts_at_once()) shared_pause();  // Looking too early only slows down the tiles that are being waited for.
    const uint later_lanes = LOOK_BACK_LANES - 1 - local_id() % LOOK_BACK_LANES;
#ifdef LAB_PROGRESS
    for (value_t sum = 0;;) {
        chain_total window[LOOK_BACK_WINDOW];
        bool ready[LOOK_BACK_WINDOW];
        UNROLL
        for (uint i = 0; i < LOOK_BACK_WINDOW; ++i)
            ready[i] = read_state(chain, tile > i ? tile - 1 - i : 0, &window[i]);
        UNROLL
        for (uint i = 0; i < LOOK_BACK_WINDOW; ++i) {
            if (!ready[i]) break;
            sum += window[i].value;
            if (window[i].is_inclusive) return sum;
            --tile;
        }
    }
#endif
    total_t total = no_total();
    for (bool is_complete = false; !is_complete; tile -= LOOK_BACK_LANES * LOOK_BACK_WINDOW) {
        chain_total seen = await_window(combine, chain, EXCESS(tile, later_lanes * LOOK_BACK_WINDOW));
#if LOOK_BACK_LANES > 1
        const lane_mask inclusive = sub_group_vote(lanes, seen.is_inclusive);
        seen.value = scan_lanes(lanes, combine, seen.value, highest_lane(inclusive | 1), true);
        seen.value = read_lane(lanes, seen.value, SUB_GROUP_SIZE - 1);
        is_complete = inclusive != 0;
#else
        (void)lanes;
        is_complete = seen.is_inclusive;
#endif
        total = join(combine, total_if(true, seen.value), total);
    }
    return total.value;
}
