// Stable ranking of a work-group's items by an 8-bit digit, by the warp-level multi-split that Onesweep uses (Adinets
// and Merrill, 2022).
//
// Each work-item ranks one item in each round. The items are ordered by sub-group, then by round, then by lane. Each
// sub-group has a counter for each digit, which holds the rank of its next item with that digit. The lanes that have
// the same digit in a round are peers, and a lane's rank is the counter plus the number of its peers in lower lanes. A
// native sub-group finds the peers by a ballot on each bit. An emulated one collects them in the low half of the
// counter, which limits a work-group to 65,535 items.
//
// A caller runs rank_clear, then rank_count for each item, then rank_scan, and then rank_next for each item.
//
// Prelude: what port/sub_group.cl asks for.
#include "group/sum.cl"

#define RADIX 256
#define RANK_SHIFT (HAS_NATIVE_SUB_GROUPS ? 0 : SUB_GROUP_SIZE)

// Each digit has an owner, which is the work-item that keeps its totals. In a work-group of fewer than RADIX
// work-items, each owns several consecutive digits.
#define OWNED_DIGITS ((RADIX + GROUP_SIZE - 1) / GROUP_SIZE)
#define FOR_OWNED_DIGITS(i, digit)                                                      \
    UNROLL                                                                              \
    for (uint i = 0, digit = local_id() * OWNED_DIGITS; i < OWNED_DIGITS; ++i, ++digit) \
        if (OWNED_DIGITS * GROUP_SIZE == RADIX || digit < RADIX)

typedef struct {
    uint counters[SUB_GROUP_COUNT][RADIX];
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
    for (uint i = 0; i < RADIX / SUB_GROUP_SIZE; ++i) ((local uint*)storage->counters)[i * GROUP_SIZE + local_id()] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE void rank_count(local rank_storage* storage, uint digit) {
    atomic_inc(&storage->counters[sub_group_index()][digit]);
}

// Gives the owner of each digit the number of items with that digit, and the rank of the first of them.
INLINE void rank_scan(local rank_storage* storage, index_t* counts, index_t* starts) {
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_OWNED_DIGITS(i, digit) {
        uint count = 0;
        UNROLL
        for (uint sub_group = 0; sub_group < SUB_GROUP_COUNT; ++sub_group) count += storage->counters[sub_group][digit];
        counts[i] = count;
    }
    sum_lower_digits(&storage->sum, counts, starts);
    FOR_OWNED_DIGITS(i, digit) {
        uint rank = (uint)starts[i];
        UNROLL
        for (uint sub_group = 0; sub_group < SUB_GROUP_COUNT; ++sub_group) {
            const uint count = storage->counters[sub_group][digit];
            storage->counters[sub_group][digit] = rank << RANK_SHIFT;
            rank += count;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE uint rank_next(local rank_storage* storage, uint digit) {
    local uint* counter = &storage->counters[sub_group_index()][digit];
    const lane_mask own_bit = (lane_mask)1 << sub_group_lane();
#if HAS_NATIVE_SUB_GROUPS
    const lane_mask peers = native_match(digit);
    const uint state = *counter;
#else
    atomic_or(counter, own_bit);
    sub_group_sync();
    const uint state = *counter;
    const lane_mask peers = state;
#endif
    sub_group_sync();
    const uint rank = (state >> RANK_SHIFT) + (uint)popcount(peers & (own_bit - 1));
    const bool is_last_peer = (peers & (ALL_LANES - 2 * own_bit + 1)) == 0;
    if (is_last_peer) *counter = (rank + 1) << RANK_SHIFT;
    sub_group_sync();
    return rank;
}

// This can replace rank_next at a fraction of its cost. OpenCL does not say in which order the lanes of a sub-group get
// their turn at an atomic, so the caller must check that the result is stable.
INLINE uint rank_by_atomic(local rank_storage* storage, uint digit) {
    local uint* counter = &storage->counters[sub_group_index()][digit];
    return (RANK_SHIFT == 0 ? atomic_inc(counter) : atomic_add(counter, 1U << RANK_SHIFT)) >> RANK_SHIFT;
}
