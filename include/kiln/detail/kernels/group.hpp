// Generated from kernels/group by cmake/embed_kernels.cmake. Edit those files, not this one.
#pragma once

#include <kiln/detail/kernels/language.hpp>
#include <kiln/detail/kernels/port.hpp>
#include <kiln/detail/language/kernel_file.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file group_chunk{"group/chunk.cl", {&port_compiler}, R"opencl(// A chunk is a run of indices that one work-group walks through, a tile at a time. Within a tile, neighbouring
// work-items take neighbouring indices. On a CPU a group is one work-item, so there a tile is a few vectors.
//
// Indices are 64-bit, as traced functions take them. Nothing can then wrap, so those of a tile become one address and
// constant offsets.
// includes port/compiler.cl

#define TILE_SIZE (GROUP_SIZE * ITEMS_PER_THREAD)

typedef struct {
    ulong first, end;
} chunk;

INLINE chunk chunk_at(ulong first, ulong size, ulong end) {
    const chunk result = {first, min(first + size, end)};
    return result;
}

INLINE chunk own_chunk(index_t size, index_t count) { return chunk_at((ulong)group_id() * size, size, count); }

INLINE bool fills_tile(chunk run) { return run.first + TILE_SIZE <= run.end; }
INLINE uint size_of_tile(chunk tile) { return (uint)(tile.end - tile.first); }

// The same tile, in a form from which the compiler sees that it is full.
INLINE chunk full_tile(ulong first) {
    const chunk result = {first, first + TILE_SIZE};
    return result;
}

// The index of this work-item's k-th item, in the tile that begins at `first`.
INLINE ulong item_index(ulong first, uint k) { return first + local_id() + k * GROUP_SIZE; }
)opencl"};

inline constexpr kernel_file group_look_back{"group/look_back.cl", {&port_shared_word}, R"opencl(// Decoupled look-back (Merrill and Garland, "Single-pass Parallel Prefix Scan with Decoupled Look-back", 2016): a tile
// learns the total of all earlier tiles within one launch. It waits for them, so the device must keep running the
// groups that it has started, and tile numbers must come from a ticket.
//
// A tile's state is one word: a 2-bit flag above a count. The flags rotate with the pass, such that "inclusive" of one
// pass reads as "not ready" in the next. States are therefore zeroed once, however many passes use them.
// includes port/shared_word.cl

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
)opencl"};

inline constexpr kernel_file group_pack{"group/pack.cl", {&port_wide}, R"opencl(// Cuts a run of words into aligned 16-byte packs and the few words left over at its two edges.
//
// Prelude: word_t, of 1, 2, 4 or 8 bytes, and ITEMS_PER_THREAD, in packs. Positions count words from the start of the
// buffer.
// includes port/wide.cl

#define PACK_WORDS (16 / (uint)sizeof(word_t))

typedef union {
    uint4 bits;
    word_t words[PACK_WORDS];
} pack;

typedef struct {
    uint head;      // words before the first pack
    uint edges;     // words outside the packs, at both ends
    index_t packs;  // whole packs
} pack_layout;

INLINE pack_layout lay_out_packs(index_t first, index_t words) {
    pack_layout layout;
    layout.head = (uint)min(words, (index_t)((0 - first) % PACK_WORDS));
    layout.packs = (words - layout.head) / PACK_WORDS;
    layout.edges = (uint)(words - layout.packs * PACK_WORDS);
    return layout;
}

// Where a pack, or an edge word, lies within the run.
INLINE index_t pack_start(pack_layout layout, index_t number) { return layout.head + number * PACK_WORDS; }
INLINE index_t edge_word(pack_layout layout, index_t number) {
    return number < layout.head ? number : number + layout.packs * PACK_WORDS;
}

// The packs of one work-item: a single one on a GPU, and on a CPU a stretch long enough for its loop to be vectorised.
#define FOR_OWN_PACKS(layout, number)                                                                           \
    for (index_t number = global_id() * ITEMS_PER_THREAD, end = min(number + ITEMS_PER_THREAD, (layout).packs); \
         number < end; ++number)

INLINE bool allows_wide_access(index_t position) { return WIDE_ACCESS_IS_UNALIGNED || position % PACK_WORDS == 0; }

// These two take any position, and go word by word where the device cannot go wide.
INLINE pack load_pack(global const word_t* buffer, index_t position) {
    pack result;
    if (allows_wide_access(position)) {
        result.bits = load_wide(buffer + position);
    } else {
        UNROLL
        for (uint i = 0; i < PACK_WORDS; ++i) result.words[i] = (buffer + position)[i];
    }
    return result;
}

INLINE void store_pack(global word_t* buffer, index_t position, pack value) {
    if (allows_wide_access(position)) {
        store_wide(buffer + position, value.bits);
    } else {
        UNROLL
        for (uint i = 0; i < PACK_WORDS; ++i) (buffer + position)[i] = value.words[i];
    }
}
)opencl"};

inline constexpr kernel_file group_partition{"group/partition.cl", {&port_warp}, R"opencl(// A partition is PARTITION_SIZE consecutive work-items that share one problem: a single one, several, or the whole
// group. Partitions that share a warp or a barrier must make these calls together, and partition_any is how they stay
// in step.
//
// Prelude: PARTITION_SIZE. It and GROUP_SIZE are powers of two.
// includes port/warp.cl

#define PARTITIONS (GROUP_SIZE / PARTITION_SIZE)
#define PARTITION_FAN_IN 8

typedef struct {
    ulong values[PARTITION_SIZE > WARP_SIZE ? GROUP_SIZE : 1];
} partition_storage;

INLINE uint partition_id(void) { return local_id() / PARTITION_SIZE; }
INLINE uint partition_member(void) { return local_id() % PARTITION_SIZE; }

// The greatest value in each run of `width` work-items: first within the warps, then through local memory.
INLINE ulong max_of_run(local partition_storage* storage, ulong value, uint width) {
    UNROLL
    for (uint distance = 1; distance < WARP_SIZE; distance *= 2) {
        if (distance < width) value = max(value, warp_swap(value, distance));
    }
#if PARTITION_SIZE > WARP_SIZE
    for (uint stride = WARP_SIZE; stride < width; stride *= PARTITION_FAN_IN) {
        storage->values[local_id()] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLL
        for (uint other = 1; other < PARTITION_FAN_IN; ++other) {
            if (other * stride < width) value = max(value, storage->values[local_id() ^ (other * stride)]);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
#else
    (void)storage;
#endif
    return value;
}

INLINE ulong partition_max(local partition_storage* storage, ulong value) {
    return max_of_run(storage, value, PARTITION_SIZE);
}

// Whether the condition, on which each partition agrees, holds in any partition that must keep in step with this one.
INLINE bool partition_any(local partition_storage* storage, bool condition) {
#if PARTITION_SIZE == 1 || PARTITIONS == 1
    return (void)storage, condition;
#elif PARTITION_SIZE <= WARP_SIZE
    return (void)storage, warp_any(condition);
#else
    return max_of_run(storage, condition, GROUP_SIZE) != 0;
#endif
}
)opencl"};

inline constexpr kernel_file group_sum{"group/sum.cl", {&port_sub_group}, R"opencl(// Prefix sum over a work-group: within each team, then over the teams.
// includes port/sub_group.cl

typedef struct {
    index_t sub_group_totals[SUB_GROUP_COUNT];
    sub_group_sum_storage team;
} group_sum_storage;

// The sum of the values of all lower work-items. A barrier must separate two uses of one storage.
INLINE index_t group_exclusive_sum(local group_sum_storage* storage, index_t value) {
    index_t sum = sub_group_inclusive_sum(&storage->team, value);
    if (sub_group_lane() == SUB_GROUP_SIZE - 1) storage->sub_group_totals[sub_group_index()] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL
    for (uint team = 0; team + 1 < SUB_GROUP_COUNT; ++team) {
        if (team < sub_group_index()) sum += storage->sub_group_totals[team];
    }
    return sum - value;
}
)opencl"};

inline constexpr kernel_file group_rank{"group/rank.cl", {&group_sum}, R"opencl(// Stable ranking of a work-group's items by an 8-bit digit.
//
// Items are ordered by team, then by round, then by lane. Each team has a slot for each digit, which holds the rank of
// its next item with that digit. In a round, a lane adds to that the number of lower lanes that share its digit, its
// peers. Sub-groups find them by a vote on each bit. Other teams collect them in the slot's low half, which limits a
// group to 65,535 items.
//
// The calls go in this order: rank_clear, rank_count for each item, rank_scan, rank_next for each item.
// includes group/sum.cl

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
)opencl"};

inline constexpr kernel_file group_total{"group/total.cl", {&language_captures, &port_compiler}, R"opencl(// Totals under an operator that is associative, but need not commute or have an identity.
//
// Prelude: value_t; flag_t, an integer of its alignment; the function `combine`, of two values.
// includes language/captures.cl
// includes port/compiler.cl

// The total of a run of values, which may be empty.
typedef struct {
    value_t value;
    flag_t is_set;  // leaves no padding, with which Mesa 22 copies a struct wrongly
} total_t;

INLINE total_t total_if(bool is_set, value_t value) {
    const total_t total = {value, is_set};
    return total;
}

INLINE total_t no_total(void) {
    const value_t unused = {0};
    return total_if(false, unused);
}

INLINE total_t extend(CAPTURES(combine) combine, total_t total, value_t next) {
    if (total.is_set) next = kiln_combine(combine, total.value, next);
    return total_if(true, next);
}

INLINE total_t join(CAPTURES(combine) combine, total_t first, total_t second) {
    if (second.is_set) first = extend(combine, first, second.value);
    return first;
}
)opencl"};

inline constexpr kernel_file group_scan{"group/scan.cl", {&group_total, &port_warp}, R"opencl(// Scans over a warp and over a work-group, for values of any size: Hillis and Steele's. Between warps, the reach grows
// fourfold at each barrier.
//
// Prelude: what group/total.cl asks for.
// includes group/total.cl
// includes port/warp.cl

#define WORDS_IN_VALUE ((sizeof(value_t) + 3) / 4)

typedef union {
    uint words[WORDS_IN_VALUE];
    value_t value;
} value_words;

INLINE value_words words_of(value_t value) {
    value_words parts = {{0}};
    parts.value = value;
    return parts;
}

INLINE value_t warp_read_value(value_t value, uint lane) {
    value_words parts = words_of(value);
    UNROLL
    for (uint i = 0; i < WORDS_IN_VALUE; ++i) parts.words[i] = warp_read(parts.words[i], lane);
    return parts.value;
}

// The total of the lanes from `first` to this one. Only lanes from `first` on have a value, and those with `has_value`.
INLINE value_t warp_scan(CAPTURES(combine) combine, value_t value, uint first, bool has_value) {
    UNROLL
    for (uint reach = 1; reach < WARP_SIZE; reach *= 2) {
        const value_t earlier = warp_read_value(value, warp_lane() - reach);
        if (has_value && first + reach <= warp_lane()) value = kiln_combine(combine, earlier, value);
    }
    return value;
}

typedef struct {
    value_t sides[2][GROUP_SIZE];
} group_scan_storage;

typedef struct {
    total_t lower;  // of the work-items before this one
    total_t all;
} group_totals;

// Only the first `users` work-items have a value. A barrier must separate two uses of one storage.
INLINE group_totals group_scan(local group_scan_storage* storage, CAPTURES(combine) combine, value_t value,
                               uint users) {
    const uint own = local_id(), last_of_warp = own | (WARP_SIZE - 1);
    uint side = 0;
    value = warp_scan(combine, value, 0, own < users);
    storage->sides[side][own] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL
    for (uint reach = WARP_SIZE; reach < GROUP_SIZE; reach *= 4) {
        UNROLL
        for (uint back = reach; back < min(4 * reach, (uint)GROUP_SIZE); back += reach) {
            const value_t earlier = storage->sides[side][last_of_warp - min(back, last_of_warp)];
            if (back <= own && own < users) value = kiln_combine(combine, earlier, value);
        }
        side ^= 1;
        storage->sides[side][own] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    const group_totals totals = {total_if(0 < own && own < users, storage->sides[side][max(own, 1U) - 1]),
                                 total_if(0 < users, storage->sides[side][max(users, 1U) - 1])};
    return totals;
}
)opencl"};

}  // namespace kiln::detail::kernels
