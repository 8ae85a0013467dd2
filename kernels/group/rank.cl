// Stable ranking of a work-group's items by an 8-bit digit.
//
// Items are ordered by team, then by round, then by lane. Each team has a slot for each digit, which holds the rank of
// its next item with that digit. In a round, a lane adds to that the number of lower lanes that share its digit, its
// peers. Sub-groups find them by a vote on each bit. Other teams collect them in the slot's low half, which limits a
// group to 65,535 items.
//
// The calls go in this order: rank_clear, rank_count for each item, rank_scan, rank_next for each item.
#include "group/sum.cl"

#define RADIX 256
#define RANK_SHIFT (HAS_NATIVE_SUB_GROUPS ? 0 : SUB_GROUP_SIZE)

// Each digit has an owner, the work-item that does its bookkeeping. In a small group, each owns several in a row.
#define OWNED_DIGITS ((RADIX + GROUP_SIZE - 1) / GROUP_SIZE)
#define FOR_OWNED_DIGITS(i, digit)                                                      \
    UNROLL                                                                              \
    for (uint i = 0, digit = local_id() * OWNED_DIGITS; i < OWNED_DIGITS; ++i, ++digit) \
        if (OWNED_DIGITS * GROUP_SIZE == RADIX || digit < RADIX)

typedef struct {
    uint slots[SUB_GROUP_COUNT][RADIX];
    group_sum_storage sum;
} rank_storage;

// Turns the owners' count for each digit into the total of all lower digits.
INLINE void sum_lower_digits(local group_sum_storage* storage, const index_t* counts, index_t* starts) {
    index_t owned = 0;
    FOR_OWNED_DIGITS(i, digit) { owned += counts[i]; }
    index_t start = group_exclusive_sum(storage, owned);
    FOR_OWNED_DIGITS(i, digit) {
        starts[i] = start;
        start += counts[i];
    }
}

INLINE void rank_clear(local rank_storage* storage) {
    UNROLL
    for (uint i = 0; i < RADIX / SUB_GROUP_SIZE; ++i) ((local uint*)storage->slots)[i * GROUP_SIZE + local_id()] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE void rank_count(local rank_storage* storage, uint digit) {
    atomic_inc(&storage->slots[sub_group_index()][digit]);
}

// Gives the owner of each digit its number of items, and the rank of the first.
INLINE void rank_scan(local rank_storage* storage, index_t* counts, index_t* starts) {
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_OWNED_DIGITS(i, digit) {
        uint count = 0;
        UNROLL
        for (uint team = 0; team < SUB_GROUP_COUNT; ++team) count += storage->slots[team][digit];
        counts[i] = count;
    }
    sum_lower_digits(&storage->sum, counts, starts);
    FOR_OWNED_DIGITS(i, digit) {
        uint rank = (uint)starts[i];
        UNROLL
        for (uint team = 0; team < SUB_GROUP_COUNT; ++team) {
            const uint count = storage->slots[team][digit];
            storage->slots[team][digit] = rank << RANK_SHIFT;
            rank += count;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE uint rank_next(local rank_storage* storage, uint digit) {
    local uint* slot = &storage->slots[sub_group_index()][digit];
    const lane_mask own_bit = (lane_mask)1 << sub_group_lane();
#if HAS_NATIVE_SUB_GROUPS
    const lane_mask peers = native_match(digit);
    const uint state = *slot;
#else
    atomic_or(slot, own_bit);
    sub_group_sync();
    const uint state = *slot;
    const lane_mask peers = state;
#endif
    sub_group_sync();
    const uint rank = (state >> RANK_SHIFT) + (uint)popcount(peers & (own_bit - 1));
    const bool is_last_peer = (peers & (ALL_LANES - 2 * own_bit + 1)) == 0;
    if (is_last_peer) *slot = (rank + 1) << RANK_SHIFT;
    sub_group_sync();
    return rank;
}

// In the place of rank_next, at a fraction of its cost. Nothing is promised about the order within a team and digit.
INLINE uint rank_unordered(local rank_storage* storage, uint digit) {
    local uint* slot = &storage->slots[sub_group_index()][digit];
    return (RANK_SHIFT == 0 ? atomic_inc(slot) : atomic_add(slot, 1U << RANK_SHIFT)) >> RANK_SHIFT;
}
