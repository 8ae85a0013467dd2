// Generated from kernels/group by cmake/embed_kernels.cmake. Edit those files, not this one.
#pragma once

#include <kiln/detail/kernels/language.hpp>
#include <kiln/detail/kernels/port.hpp>
#include <kiln/detail/language/kernel_file.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file group_chunk{"group/chunk.cl", {&port_compiler}, R"opencl(// A chunk is a range of consecutive indices that one work-group processes, a tile at a time. Within a tile the items
// are striped: neighbouring work-items take neighbouring indices, so that their accesses coalesce. On a CPU a
// work-group is one work-item, and a tile is a few vectors.
//
// The indices have 64 bits, as traced functions take them. They cannot wrap, so the compiler turns those of a tile into
// one address and constant offsets.
//
// Prelude: ITEMS_PER_THREAD, the number of a tile's items that each work-item takes.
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

// Returns the tile that begins at `first`, in a form from which the compiler can see that it is full.
INLINE chunk full_tile(ulong first) {
    const chunk result = {first, first + TILE_SIZE};
    return result;
}

// Returns the index of this work-item's k-th item in the tile that begins at `first`.
INLINE ulong item_index(ulong first, uint k) { return first + local_id() + k * GROUP_SIZE; }
)opencl"};

inline constexpr kernel_file group_look_back{"group/look_back.cl", {&port_shared_word}, R"opencl(// Decoupled look-back (Merrill and Garland, "Single-pass Parallel Prefix Scan with Decoupled Look-back", 2016), by
// which a tile learns the total of all earlier tiles within one launch. Each tile publishes its own count, the
// aggregate. It then adds up those of earlier tiles until it meets one that has published an inclusive prefix, and
// publishes its own. A tile waits for earlier ones, so the device must keep running the work-groups that it has
// started, and tile numbers must come from take_ticket.
//
// A tile's state is one word, with a 2-bit flag above a count. The flags rotate with the pass, so that "inclusive" in
// one pass reads as "not ready" in the next. The states are therefore zeroed only once, however many passes use them.
//
// Prelude: what port/shared_word.cl asks for.
// includes port/shared_word.cl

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
)opencl"};

inline constexpr kernel_file group_pack{"group/pack.cl", {&port_wide}, R"opencl(// Vectorised access to a range of words. The range is cut into aligned packs of 16 bytes, each of which takes one load
// or store, and the few edge words that are left over at its two ends. Positions count words from the start of the
// buffer.
//
// Prelude: word_t, of 1, 2, 4 or 8 bytes; ITEMS_PER_THREAD, the number of packs for each work-item.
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

// These return the offset of a pack, or of an edge word, within the range.
INLINE index_t pack_start(pack_layout layout, index_t number) { return layout.head + number * PACK_WORDS; }
INLINE index_t edge_word(pack_layout layout, index_t number) {
    return number < layout.head ? number : number + layout.packs * PACK_WORDS;
}

// Loops over the packs of this work-item. On a GPU it has one, and on a CPU enough for the loop to be vectorised.
#define FOR_OWN_PACKS(layout, number)                                                                           \
    for (index_t number = global_id() * ITEMS_PER_THREAD, end = min(number + ITEMS_PER_THREAD, (layout).packs); \
         number < end; ++number)

INLINE bool allows_wide_access(index_t position) { return WIDE_ACCESS_IS_UNALIGNED || position % PACK_WORDS == 0; }

// These two take any position. They move one word at a time where the device needs an alignment that is missing.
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

inline constexpr kernel_file group_partition{"group/partition.cl", {&port_warp}, R"opencl(// A partition of a work-group is PARTITION_SIZE consecutive work-items that share one problem, like a tiled_partition
// in CUDA. It may be one work-item, several, or the whole work-group. Partitions that share a warp or a barrier must
// make these calls together, so a loop around them must end on partition_any.
//
// Prelude: PARTITION_SIZE. It and GROUP_SIZE are powers of two.
// includes port/warp.cl

#define PARTITIONS (GROUP_SIZE / PARTITION_SIZE)
#define PARTITION_FAN_IN 8

typedef struct {
    ulong values[PARTITION_SIZE > WARP_SIZE ? GROUP_SIZE : 1];
} partition_storage;

INLINE uint partition_id(void) { return local_id() / PARTITION_SIZE; }
INLINE uint partition_lane(void) { return local_id() % PARTITION_SIZE; }

// Returns the greatest value among each `width` consecutive work-items, to all of them. They exchange values by
// shuffles within a warp, and through local memory between warps.
INLINE ulong butterfly_max(local partition_storage* storage, ulong value, uint width) {
    UNROLL
    for (uint distance = 1; distance < WARP_SIZE; distance *= 2) {
        if (distance < width) value = max(value, warp_shuffle_xor(value, distance));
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
    return butterfly_max(storage, value, PARTITION_SIZE);
}

// Returns whether the condition holds in any partition that must keep in step with this one. The work-items of one
// partition must agree on it.
INLINE bool partition_any(local partition_storage* storage, bool condition) {
#if PARTITION_SIZE == 1 || PARTITIONS == 1
    return (void)storage, condition;
#elif PARTITION_SIZE <= WARP_SIZE
    return (void)storage, warp_any(condition);
#else
    return butterfly_max(storage, condition, GROUP_SIZE) != 0;
#endif
}
)opencl"};

inline constexpr kernel_file group_sum{"group/sum.cl", {&port_sub_group}, R"opencl(// An exclusive prefix sum of indices over a work-group. Each sub-group scans its own values, and each work-item then
// adds the totals of the sub-groups before its own.
//
// Prelude: what port/sub_group.cl asks for.
// includes port/sub_group.cl

typedef struct {
    index_t sub_group_totals[SUB_GROUP_COUNT];
    sub_group_sum_storage within_sub_group;
} group_sum_storage;

// Returns the sum of the values of all lower work-items. A barrier must separate two uses of one storage.
INLINE index_t group_exclusive_sum(local group_sum_storage* storage, index_t value) {
    index_t sum = sub_group_inclusive_sum(&storage->within_sub_group, value);
    if (sub_group_lane() == SUB_GROUP_SIZE - 1) storage->sub_group_totals[sub_group_index()] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL
    for (uint sub_group = 0; sub_group + 1 < SUB_GROUP_COUNT; ++sub_group) {
        if (sub_group < sub_group_index()) sum += storage->sub_group_totals[sub_group];
    }
    return sum - value;
}
)opencl"};

inline constexpr kernel_file group_rank{"group/rank.cl", {&group_sum}, R"opencl(// Stable ranking of a work-group's items by an 8-bit digit, by the warp-level multi-split that Onesweep uses (Adinets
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
// includes group/sum.cl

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
)opencl"};

inline constexpr kernel_file group_total{"group/total.cl", {&language_captures, &port_workarounds}, R"opencl(// Totals under an operator that is associative, but need not commute or have an identity. In place of an identity, a
// total carries a flag that says whether it holds a value yet.
//
// Prelude: value_t; flag_t, an unsigned integer as wide as the alignment of value_t; the function `combine`, of two
// values.
// includes language/captures.cl
// includes port/workarounds.cl

// The total of a sequence of values, which may be empty.
typedef struct {
    value_t value;
    FLAG_WITHOUT_PADDING(flag_t) is_set;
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

inline constexpr kernel_file group_scan{"group/scan.cl", {&group_total, &port_warp}, R"opencl(// Inclusive scans over a warp and over a work-group, for values of any size, by the method of Hillis and Steele ("Data
// Parallel Algorithms", 1986). Within a warp, the distance doubles with each shuffle. Between warps the values pass
// through two alternating buffers in local memory, and the distance grows fourfold at each barrier.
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

// Returns the total of the lanes from `first` up to this one. The operator is applied only in lanes from `first` on for
// which `has_value` holds.
INLINE value_t warp_scan(CAPTURES(combine) combine, value_t value, uint first, bool has_value) {
    UNROLL
    for (uint distance = 1; distance < WARP_SIZE; distance *= 2) {
        const value_t earlier = warp_read_value(value, warp_lane() - distance);
        if (has_value && first + distance <= warp_lane()) value = kiln_combine(combine, earlier, value);
    }
    return value;
}

typedef struct {
    value_t buffers[2][GROUP_SIZE];
} group_scan_storage;

typedef struct {
    total_t lower;  // the total of the work-items before this one
    total_t all;
} group_totals;

// Only the first `active_count` work-items have a value. A barrier must separate two uses of one storage.
INLINE group_totals group_scan(local group_scan_storage* storage, CAPTURES(combine) combine, value_t value,
                               uint active_count) {
    const uint own = local_id(), last_of_warp = own | (WARP_SIZE - 1);
    uint current = 0;
    value = warp_scan(combine, value, 0, own < active_count);
    storage->buffers[current][own] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL
    for (uint distance = WARP_SIZE; distance < GROUP_SIZE; distance *= 4) {
        UNROLL
        for (uint back = distance; back < min(4 * distance, (uint)GROUP_SIZE); back += distance) {
            const value_t earlier = storage->buffers[current][last_of_warp - min(back, last_of_warp)];
            if (back <= own && own < active_count) value = kiln_combine(combine, earlier, value);
        }
        current ^= 1;
        storage->buffers[current][own] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    const group_totals totals = {total_if(0 < own && own < active_count, storage->buffers[current][max(own, 1U) - 1]),
                                 total_if(0 < active_count, storage->buffers[current][max(active_count, 1U) - 1])};
    return totals;
}
)opencl"};

}  // namespace kiln::detail::kernels
