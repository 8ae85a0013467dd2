// A tile of keys in local memory, which is what a split and a tile sort reorder. The values stay where they are until
// the keys have their order. They then follow by the keys' origins, which are their offsets in the unsorted tile.
//
// The origins also show whether ranking by atomics was stable. Numbers without values need none, since equal ones have
// the same bits. Floating-point zeros and NaNs are the exception, and a tile that holds one is ranked exactly.
//
// Prelude: what group/rank.cl and sort/columns.cl ask for, and:
//     HAS_ORIGINS         1 unless the items are numbers without values
//     IS_ARGSORT          1 if the values are the keys' first indices, and the sorted keys are not wanted
//     KEY_IS_FLOAT        1 if they are floating-point numbers without values, and otherwise 0
//     RANK_BY_ATOMICS     1 to try ranking by atomics first, and otherwise 0
#include "group/rank.cl"
#include "group/vote.cl"
#include "sort/columns.cl"

#define FIRST_PASSES 2  // sort/tile_sort.cl usually starts with this many.

// A work-item of sort/tile_ties.cl looks at this many consecutive items, also past the end of the tile. An odd number
// avoids bank conflicts.
#define TIE_WINDOW (ITEMS_PER_THREAD < 3 ? 3 : ITEMS_PER_THREAD | 1)

typedef struct {
    union {
        sort_key_t keys[TILE_SIZE + TIE_WINDOW];
        uint tags[(TILE_SIZE * sizeof(sort_key_t) + 3) / 4];  // These are for sort/tile_passes.cl.
#if VALUE_WORDS == 1
        value_word_t values[TILE_SIZE];
#endif
    } staged;
    ushort origins[HAS_ORIGINS ? TILE_SIZE + TIE_WINDOW : 1];
    rank_storage rank;
    vote_storage votes;
} tile_storage;

// A work-item's part of a tile. The digits and the origins are packed, to leave the registers to the keys.
typedef struct {
    sort_key_t keys[ITEMS_PER_THREAD];
    uint origins[(ITEMS_PER_THREAD + 1) / 2];
    uint digits[(ITEMS_PER_THREAD + 3) / 4];
} held_items;

INLINE uint origin_at(const held_items* items, uint i) { return items->origins[i / 2] >> i % 2 * 16; }
INLINE uint digit_at(const held_items* items, uint i) { return byte_of_int(items->digits[i / 4], i % 4); }

// These two must be called in the order of the rounds.
INLINE void set_digit(held_items* items, uint i, uint digit) {
    items->digits[i / 4] = i % 4 == 0 ? digit : items->digits[i / 4] + (digit << i % 4 * 8);
}
INLINE void set_origin(held_items* items, uint i, uint origin) {
    items->origins[i / 2] = i % 2 == 0 ? origin : items->origins[i / 2] + (origin << 16);
}

// Returns whether the tile must be ranked exactly. This is also a barrier.
INLINE bool needs_exact_ranks(group_votes* votes, share own, const sort_key_t* keys) {
#if KEY_IS_FLOAT
    const sort_key_t infinity = (sort_key_t)(sizeof(sort_key_t) == 4 ? 0x7f800000 : 0x7ff0000000000000);
    bool has_zero_or_nan = false;
    WHERE_HELD(own, FOR_ROUNDS(i), i, has_zero_or_nan |= 2 * keys[i] - 1 >= 2 * infinity)
    return group_or(votes, has_zero_or_nan) != 0;
#else
    (void)votes, (void)own, (void)keys;
    barrier(CLK_LOCAL_MEM_FENCE);
    return false;
#endif
}

// Counts the digits of the batch from round `first` on, and keeps them.
INLINE void count_batch(local tile_storage* storage, share own, held_items* items, const uint* digits, uint first) {
    local uint* counters = own_counters(&storage->rank);
    WHERE_HELD(own, FOR_BATCH(i, first), i, rank_count(counters, digits[i]))
    FOR_BATCH(i, first) set_digit(items, i, digits[i]);
}

typedef struct {
    sort_key_t key;
    uint origin;
} staged_item;

INLINE staged_item item_at(local const tile_storage* storage, uint rank) {
    const staged_item item = {storage->staged.keys[rank], HAS_ORIGINS ? storage->origins[rank] : 0};
    return item;
}

INLINE void put_item(local tile_storage* storage, uint rank, staged_item item) {
    storage->staged.keys[rank] = item.key;
    if (HAS_ORIGINS) storage->origins[rank] = (ushort)item.origin;
}

INLINE void stage_item(local tile_storage* storage, const held_items* items, uint i, uint rank) {
    const staged_item item = {items->keys[i], origin_at(items, i)};
    put_item(storage, rank, item);
}

// Votes through local memory cost more than the collisions that they would save.
#define AVOIDS_COLLISIONS (SUB_GROUP_API != NO_SUB_GROUPS)

// Matching, frequent digits and partial shares are the rare cases, and unrolled in full they would take a third of the
// build time. Registers cannot be indexed at run time, so the items move down after each batch.
INLINE void stage_in_a_loop(local tile_storage* storage, share own, held_items* items, bool by_matching) {
    local uint* counters = own_counters(&storage->rank);
    NO_UNROLL
    for (uint done = 0; done < ITEMS_PER_THREAD; done += BATCH) {
        uint ranks[BATCH];
        const uint end = min(own.size, own.first - sub_group_lane() + SHARE_SIZE);
        const share batch = {offset_of(own, done), end, false, false};
        if (AVOIDS_COLLISIONS && batch.first - sub_group_lane() >= end) break;
        if (by_matching) {
            FOR_BATCH(i, 0) {
                ranks[i] = 0;
                if (i < ITEMS_PER_THREAD % BATCH || done + i < ITEMS_PER_THREAD) {
                    ranks[i] = rank_by_matching(&storage->rank, counters, digit_at(items, i), held_lanes(batch, i));
                }
            }
        } else if (AVOIDS_COLLISIONS) {
            frequent_digit frequent = take_frequent(&storage->rank, counters, digit_at(items, 0));
            FOR_BATCH(i, 0) {
                ranks[i] =
                    rank_beside_frequent(&storage->rank, counters, &frequent, digit_at(items, i), is_held(batch, i));
            }
            put_back_frequent(counters, frequent);
        } else {
            FOR_BATCH(i, 0) ranks[i] = is_held(batch, i) ? rank_by_atomic(counters, digit_at(items, i)) : 0;
        }
        FOR_BATCH(i, 0) {
            if (is_held(batch, i)) stage_item(storage, items, i, ranks[i]);
        }
        UNROLL
        for (uint i = BATCH; i < ITEMS_PER_THREAD; ++i) {
            items->keys[i - BATCH] = items->keys[i];
            items->digits[(i - BATCH) / 4] = items->digits[i / 4];
            items->origins[(i - BATCH) / 2] = items->origins[i / 2];
        }
    }
}

INLINE void stage_full_share(local tile_storage* storage, const held_items* items) {
    local uint* counters = own_counters(&storage->rank);
    FOR_BATCHES(first) {
        uint ranks[ITEMS_PER_THREAD];
        FOR_BATCH(i, first) ranks[i] = rank_by_atomic(counters, digit_at(items, i));
        FOR_BATCH(i, first) stage_item(storage, items, i, ranks[i]);
    }
}

// Guesses from the first round of each batch.
INLINE bool has_frequent_digit(local tile_storage* storage, const held_items* items) {
    if (!AVOIDS_COLLISIONS) return false;
    bool has_seen_peer = false;
    FOR_BATCHES(first) has_seen_peer |= next_lane_is_peer(&storage->rank, digit_at(items, first));
    return has_many_peers(&storage->rank, has_seen_peer);
}

// Puts the items in the order of their digits, after rank_scan. The whole work-group must agree on `is_exact`.
INLINE void stage_items(local tile_storage* storage, share own, held_items* items, bool is_exact) {
    if (SUB_GROUPS_ARE_INDEPENDENT && own.is_empty) return;
    if (is_exact) {
        stage_in_a_loop(storage, own, items, true);
    } else if (!own.is_full || has_frequent_digit(storage, items)) {
        stage_in_a_loop(storage, own, items, false);
    } else {
        stage_full_share(storage, items);
    }
}

#if VALUE_WORDS == 1

// Values of one word take the keys' place in local memory. A barrier must separate this from the last use of the keys.
INLINE void stage_values(local tile_storage* storage, share own, const value_word_t* values) {
    if (!own.is_empty) {
        FOR_ROUNDS(i) OWN_ITEM(storage->staged.values, own, i) = values[i];
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

// Past the end of the tile, the origins are whatever an earlier one has left.
INLINE value_word_t sorted_value(local const tile_storage* storage, share own, uint round) {
    return storage->staged.values[min((uint)OWN_ITEM(storage->origins, own, round), TILE_SIZE - 1U)];
}

#elif VALUE_WORDS > 1

// Longer values are copied directly, with neighbouring work-items on neighbouring words. `destination` is an expression
// that gives the index in `to` of the item at `rank`.
#define WORDS_IN_FLIGHT 4
#define GATHER_VALUES(storage, to, from, size, rank, destination)                                               \
    for (index_t next = local_id(); next < (index_t)(size)*VALUE_WORDS; next += WORDS_IN_FLIGHT * GROUP_SIZE) { \
        value_word_t words[WORDS_IN_FLIGHT];                                                                    \
        index_t targets[WORDS_IN_FLIGHT];                                                                       \
        UNROLL                                                                                                  \
        for (uint i = 0; i < WORDS_IN_FLIGHT; ++i) {                                                            \
            const index_t word = min(next + i * GROUP_SIZE, (index_t)(size)*VALUE_WORDS - 1);                   \
            const uint rank = (uint)(word / VALUE_WORDS);                                                       \
            words[i] = (from)[(index_t)(storage)->origins[rank] * VALUE_WORDS + word % VALUE_WORDS];            \
            targets[i] = (index_t)(destination)*VALUE_WORDS + word % VALUE_WORDS;                               \
        }                                                                                                       \
        UNROLL                                                                                                  \
        for (uint i = 0; i < WORDS_IN_FLIGHT; ++i) {                                                            \
            if (next + i * GROUP_SIZE < (index_t)(size)*VALUE_WORDS) (to)[targets[i]] = words[i];               \
        }                                                                                                       \
    }

#endif
