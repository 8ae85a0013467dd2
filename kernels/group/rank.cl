// Stable ranking of a tile's items by an 8-bit digit, by the warp-level multi-split that Onesweep uses (Adinets and
// Merrill, 2022).
//
// Each sub-group has a counter for each digit, which holds the rank of the next item of its share with that digit. The
// lanes that have the same digit in a round are peers, and a lane's rank is the counter plus the number of its peers in
// lower lanes. To rank exactly, the peers find each other by matching.
//
// A bare atomic increment takes a fraction of that time, and is stable too if the hardware serves the lanes in order.
// Nothing promises that, so a caller that ranks by atomics must check the result, unless the order does not matter.
// Peers collide in an atomic, so where one digit is frequent, its lanes can find their ranks by a vote instead.
//
// A caller runs rank_clear, a barrier, rank_count for each item, rank_scan, and then ranks each item in one of those
// ways.
//
// Prelude: what group/share.cl and group/sum.cl ask for.
#include "group/share.cl"
#include "group/sum.cl"

#define RADIX 256

// Each digit has an owner, which is the work-item that keeps its totals. In a work-group of fewer than RADIX
// work-items, each owns several consecutive digits.
#define OWNED_DIGITS ((RADIX + GROUP_SIZE - 1) / GROUP_SIZE)
#define OWNERS ((RADIX + OWNED_DIGITS - 1) / OWNED_DIGITS)
#define FOR_OWNED_DIGITS(i, digit)                                                      \
    UNROLL                                                                              \
    for (uint i = 0, digit = local_id() * OWNED_DIGITS; i < OWNED_DIGITS; ++i, ++digit) \
        if (OWNED_DIGITS * GROUP_SIZE == RADIX || digit < RADIX)

typedef struct {
    union {
        uint words[SUB_GROUP_COUNT][RADIX];
        uint4 packs[SUB_GROUP_COUNT * RADIX / 4];
    } counters;
    group_scan_storage scan;
} rank_storage;

// The number of items with each of a work-item's own digits, and the number of those with lower digits.
typedef struct {
    value_t counts[OWNED_DIGITS], starts[OWNED_DIGITS];
} digit_runs;

INLINE void find_starts(local group_scan_storage* storage, digit_runs* runs) {
    value_t owned = 0;
    FOR_OWNED_DIGITS(i, digit) { owned += runs->counts[i]; }
    value_t start = group_sum(storage, owned, OWNERS).lower;
    FOR_OWNED_DIGITS(i, digit) {
        runs->starts[i] = start;
        start += runs->counts[i];
    }
}

INLINE void rank_clear(local rank_storage* storage) {
    UNROLL
    for (uint i = 0; i < RADIX / 4 / SUB_GROUP_SIZE; ++i) storage->counters.packs[i * GROUP_SIZE + local_id()] = 0;
}

INLINE local uint* own_counters(local rank_storage* storage) { return storage->counters.words[sub_group_index()]; }

INLINE void rank_count(local uint* counters, uint digit) { atomic_inc(counters + digit); }

// Gives the owner of each digit its run in the sorted tile.
INLINE void rank_scan(local rank_storage* storage, digit_runs* runs) {
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_OWNED_DIGITS(i, digit) {
        uint count = 0;
        UNROLL
        for (uint other = 0; other < SUB_GROUP_COUNT; ++other) count += storage->counters.words[other][digit];
        runs->counts[i] = count;
    }
    find_starts(&storage->scan, runs);
    FOR_OWNED_DIGITS(i, digit) {
        uint counts[SUB_GROUP_COUNT], rank = (uint)runs->starts[i];
        UNROLL
        for (uint other = 0; other < SUB_GROUP_COUNT; ++other) counts[other] = storage->counters.words[other][digit];
        UNROLL
        for (uint other = 0; other < SUB_GROUP_COUNT; ++other) {
            storage->counters.words[other][digit] = rank;
            rank += counts[other];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE uint rank_by_atomic(local uint* counters, uint digit) { return atomic_inc(counters + digit); }

// All lanes make this call, and `held` has a bit for those that have an item.
INLINE uint rank_by_matching(local rank_storage* storage, local uint* counters, uint digit, lane_mask held) {
    const lane_mask peers = sub_group_match(&storage->scan.lanes, digit) & held;
    const uint rank = counters[digit] + count_lanes(peers & lower_lanes());
    sub_group_sync();
    if (peers >> sub_group_lane() == 1) counters[digit] = rank + 1;  // This is the last of the peers.
    sub_group_sync();
    return rank;
}

INLINE lane_mask held_lanes(share own, uint round) {
    const uint left = EXCESS(own.size, offset_of(own, round) - sub_group_lane());
    return left >= SUB_GROUP_SIZE ? ALL_LANES : ((lane_mask)1 << left) - 1;
}

INLINE bool next_lane_is_peer(local rank_storage* storage, uint digit) {
    return digit == sub_group_read(&storage->scan.lanes, digit, sub_group_lane() + 1);
}

// Returns whether so many lanes have seen a peer beside them that bare atomics would be slow.
INLINE bool has_many_peers(local rank_storage* storage, bool has_seen_peer) {
    return 8 * count_lanes(sub_group_vote(&storage->scan.lanes, has_seen_peer)) > 3 * SUB_GROUP_SIZE;
}

// A digit whose counter is kept in a register for some rounds.
typedef struct {
    uint digit, next_rank;
} frequent_digit;

// Takes a digit that two neighbouring lanes have in this round, if there is one.
INLINE frequent_digit take_frequent(local rank_storage* storage, local const uint* counters, uint digit) {
    local sub_group_storage* lanes = &storage->scan.lanes;
    digit = sub_group_read(lanes, digit, highest_lane(sub_group_vote(lanes, next_lane_is_peer(storage, digit)) | 1));
    return (frequent_digit){digit, counters[digit]};
}

// All lanes make this call.
INLINE uint rank_beside_frequent(local rank_storage* storage, local uint* counters, frequent_digit* frequent,
                                 uint digit, bool has_item) {
    const bool is_frequent = has_item & (digit == frequent->digit);
    const lane_mask peers = sub_group_vote(&storage->scan.lanes, is_frequent);
    uint rank = frequent->next_rank + count_lanes(peers & lower_lanes());
    frequent->next_rank += count_lanes(peers);
    if (has_item & !is_frequent) rank = rank_by_atomic(counters, digit);
    return rank;
}

INLINE void put_back_frequent(local uint* counters, frequent_digit frequent) {
    sub_group_sync();
    if (sub_group_lane() == 0) counters[frequent.digit] = frequent.next_rank;
    sub_group_sync();
}
