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
// Each read of a state is a round trip to the last-level cache, so several are made at once.
//
// Prelude: COMPUTE_UNITS, the device's; and what group/scan.cl and port/shared_word.cl ask for.
#include "group/scan.cl"
#include "group/ticket.cl"
#include "port/shared_word.cl"

enum { AGGREGATE, INCLUSIVE, NOT_READY };

#define TAG_SHIFT (SHARED_WORD_BYTES == 8 ? 32 : 30)
#define TAG_MASK (SHARED_WORD_BYTES == 8 ? UINT_MAX : 3)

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

// Returns the work-group's tile number. Tickets hand the tiles out in the order in which the work-groups start,
// whatever their ids, so every earlier tile has started too. The first `tiles` work-groups must call this.
INLINE uint take_ticket(local uint* ticket, global uint* counter, uint tiles) {
    return TAKES_SHORT_CUTS && starts_at_once() ? (uint)group_id() : draw_ticket(ticket, counter, tiles);
}

INLINE global shared_word* state_of(tile_chain chain, uint tile) { return chain.states + (size_t)tile * chain.stride; }

INLINE void publish(tile_chain chain, uint tile, uint flag, value_t value) {
    const value_words parts = words_of(value);
    UNROLL
    for (uint i = 0; i < WORDS_IN_VALUE; ++i) {
        shared_store(state_of(chain, tile) + i, (shared_word)(2 * chain.epoch + flag) << TAG_SHIFT | parts.words[i]);
    }
}

typedef struct {
    value_t value;
    uint flag;  // It is above INCLUSIVE until the tile has published a whole value.
} published;

INLINE void read_state(tile_chain chain, uint tile, published* state) {
    value_words parts;
    UNROLL
    for (uint i = 0; i < WORDS_IN_VALUE; ++i) {
        const shared_word word = shared_load(state_of(chain, tile) + i);
        const uint flag = ((uint)(word >> TAG_SHIFT) - 2 * chain.epoch) & TAG_MASK;
        parts.words[i] = (uint)(word & (((shared_word)1 << TAG_SHIFT) - 1));
        state->flag = i == 0 || flag == state->flag ? flag : NOT_READY;
    }
    state->value = parts.value;
}

// Returns the total of the tiles before this one, to a whole sub-group. Each lane looks at one tile, and tile 0 stands
// in for any that would lie before it. Tile 0 must publish an inclusive prefix instead of calling this.
INLINE value_t look_back(local sub_group_storage* lanes, CAPTURES(combine) combine, tile_chain chain, uint tile) {
    if (!starts_at_once()) shared_pause();  // Looking too early only slows down the tiles that are being waited for.
    total_t total = no_total();
    for (lane_mask inclusive = 0; inclusive == 0; tile -= SUB_GROUP_SIZE) {
        published seen;
        do read_state(chain, EXCESS(tile, SUB_GROUP_SIZE - sub_group_lane()), &seen);
        while (seen.flag > INCLUSIVE);
        inclusive = sub_group_vote(lanes, seen.flag == INCLUSIVE);
        const value_t window = scan_lanes(lanes, combine, seen.value, highest_lane(inclusive | 1), true);
        total = join(combine, total_if(true, read_lane(lanes, window, SUB_GROUP_SIZE - 1)), total);
    }
    return total.value;
}

#define LOOK_BACK_WINDOW 3

// Does the same for a work-item that has a chain of counts to itself.
INLINE value_t look_back_alone(CAPTURES(combine) combine, tile_chain chain, uint tile) {
    for (value_t sum = {0};;) {
        published window[LOOK_BACK_WINDOW];
        UNROLL
        for (uint i = 0; i < LOOK_BACK_WINDOW; ++i) read_state(chain, tile > i ? tile - 1 - i : 0, &window[i]);
        UNROLL
        for (uint i = 0; i < LOOK_BACK_WINDOW; ++i) {
            if (window[i].flag > INCLUSIVE) break;
            sum = kiln_combine(combine, window[i].value, sum);
            if (window[i].flag == INCLUSIVE) return sum;
            --tile;
        }
    }
}
