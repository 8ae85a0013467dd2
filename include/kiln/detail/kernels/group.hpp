// Generated from kernels/group by cmake/embed_kernels.cmake. Edit those files, not this one.
#pragma once

#include <kiln/detail/kernels/language.hpp>
#include <kiln/detail/kernels/port.hpp>
#include <kiln/detail/language/kernel_file.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file group_addition{"group/addition.cl", {&language_captures, &port_compiler}, R"opencl(// Addition, as the operator that group/total.cl asks for, in a program whose scans only count.
//
// Prelude: value_t, an unsigned integer.
// includes language/captures.cl
// includes port/compiler.cl

typedef value_t flag_t;
typedef uchar CAPTURES(combine);

#define ADDITION ((CAPTURES(combine))0)

INLINE value_t kiln_combine(CAPTURES(combine) combine, value_t a, value_t b) { return (void)combine, a + b; }
)opencl"};

inline constexpr kernel_file group_chunk{"group/chunk.cl", {&language_count}, R"opencl(// A chunk is a range of consecutive indices that one work-group processes, a tile at a time. Within a tile the items
// are striped: neighbouring work-items take neighbouring indices, so that their accesses coalesce. On a CPU a
// work-group is one work-item, and a tile is a few vectors.
//
// The indices have 64 bits, as traced functions take them. They cannot wrap, so the compiler turns those of a tile into
// one address and constant offsets.
//
// Prelude: ITEMS_PER_THREAD, the number of a tile's items that each work-item takes.
// includes language/count.cl

#define TILE_SIZE (GROUP_SIZE * ITEMS_PER_THREAD)

typedef struct {
    ulong first, end;
} chunk;

INLINE chunk chunk_at(ulong first, ulong size, ulong end) {
    const chunk result = {first, min(first + size, end)};
    return result;
}

// A kernel takes its chunks as CHUNK_PARAMETERS, and has `count` and `chunk_size` after BIND_CHUNKS. A limited count is
// shared out anew, so that it still keeps the device busy.
#if IS_LIMITED
#define CHUNK_PARAMETERS COUNT_PARAMETERS, index_t most_chunks
#define BIND_CHUNKS \
    BIND_COUNT;     \
    const index_t chunk_size = (count / most_chunks / TILE_SIZE + 1) * TILE_SIZE
#else
#define CHUNK_PARAMETERS COUNT_PARAMETERS, index_t chunk_size
#define BIND_CHUNKS BIND_COUNT
#endif

INLINE chunk own_chunk(index_t size, index_t count) { return chunk_at((ulong)group_id() * size, size, count); }

INLINE bool fills_tile(chunk run) { return run.first + TILE_SIZE <= run.end; }
INLINE uint size_of_tile(chunk tile) { return (uint)(tile.end - tile.first); }

// The first test lets the compiler drop the second from the code for a full tile.
INLINE bool tile_has(chunk tile, uint offset) { return fills_tile(tile) || offset < size_of_tile(tile); }

// Returns the tile that begins at `first`, in a form from which the compiler can see that it is full.
INLINE chunk full_tile(ulong first) {
    const chunk result = {first, first + TILE_SIZE};
    return result;
}

// Returns the index of this work-item's k-th item in the tile that begins at `first`.
INLINE ulong item_index(ulong first, uint k) { return first + local_id() + k * GROUP_SIZE; }
)opencl"};

inline constexpr kernel_file group_extremes{"group/extremes.cl", {&port_compiler}, R"opencl(// The least and the greatest number of a work-group, by local atomics. OpenCL 1.2 has those only for 32 bits, so longer
// numbers settle their high words first.
//
// Prelude: bits_t, an unsigned integer of 4 or 8 bytes.
// includes port/compiler.cl

#define WORDS_IN_BITS ((int)sizeof(bits_t) / 4)

typedef struct {
    uint least[WORDS_IN_BITS], greatest[WORDS_IN_BITS];
} extremes_storage;

typedef struct {
    bits_t least, greatest;
} extremes;

// A barrier must follow this, and another must separate it from the last use of the storage.
INLINE void clear_extremes(local extremes_storage* storage) {
    if (local_id() >= WORDS_IN_BITS) return;
    storage->least[local_id()] = UINT_MAX;
    storage->greatest[local_id()] = 0;
}

INLINE extremes no_extremes(void) {
    const extremes none = {~(bits_t)0, 0};
    return none;
}

INLINE void widen(extremes* range, bits_t number) {
    range->least = min(range->least, number);
    range->greatest = max(range->greatest, number);
}

INLINE extremes group_extremes(local extremes_storage* storage, extremes own) {
    extremes all = {0, 0};
    bool may_be_least = true, may_be_greatest = true;
    UNROLL
    for (int word = WORDS_IN_BITS - 1; word >= 0; --word) {
        const uint low = (uint)(own.least >> 32 * word), high = (uint)(own.greatest >> 32 * word);
        if (may_be_least) atomic_min(&storage->least[word], low);
        if (may_be_greatest) atomic_max(&storage->greatest[word], high);
        barrier(CLK_LOCAL_MEM_FENCE);
        may_be_least = low == storage->least[word];
        may_be_greatest = high == storage->greatest[word];
        all.least |= (bits_t)storage->least[word] << 32 * word;
        all.greatest |= (bits_t)storage->greatest[word] << 32 * word;
    }
    return all;
}

INLINE uint bit_width(bits_t bits) { return 8 * (uint)sizeof(bits_t) - (uint)clz(bits); }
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

inline constexpr kernel_file group_scan{"group/scan.cl", {&group_total, &port_sub_group}, R"opencl(// Inclusive scans over a sub-group and over a work-group, for values of any size. Within a sub-group the distance
// doubles with each shuffle (Hillis and Steele, "Data Parallel Algorithms", 1986). Each work-item then adds the totals
// of the sub-groups before its own.
//
// Prelude: what group/total.cl and port/sub_group.cl ask for.
// includes group/total.cl
// includes port/sub_group.cl

#define WORDS_IN_VALUE ((uint)(sizeof(value_t) + 3) / 4)

typedef union {
    uint words[WORDS_IN_VALUE];
    value_t value;
} value_words;

INLINE value_words words_of(value_t value) {
    value_words parts = {{0}};
    parts.value = value;
    return parts;
}

INLINE value_t read_lane(local sub_group_storage* lanes, value_t value, uint lane) {
    value_words parts = words_of(value);
    UNROLL
    for (uint i = 0; i < WORDS_IN_VALUE; ++i) parts.words[i] = sub_group_read(lanes, parts.words[i], lane);
    return parts.value;
}

// Returns the total of the lanes from `first` up to this one. The operator is applied only in lanes from `first` on for
// which `has_value` holds.
INLINE value_t scan_lanes(local sub_group_storage* lanes, CAPTURES(combine) combine, value_t value, uint first,
                          bool has_value) {
    UNROLL
    for (uint distance = 1; distance < SUB_GROUP_SIZE; distance *= 2) {
        const value_t earlier = read_lane(lanes, value, sub_group_lane() - distance);
        if (has_value && first + distance <= sub_group_lane()) value = kiln_combine(combine, earlier, value);
    }
    return value;
}

typedef struct {
    value_t sub_group_totals[SUB_GROUP_COUNT];
    sub_group_storage lanes;
} group_scan_storage;

typedef struct {
    total_t lower;  // the total of the work-items before this one
    total_t all;
} group_totals;

INLINE value_t total_of_sub_groups(local const group_scan_storage* storage, CAPTURES(combine) combine, uint count) {
    value_t total = storage->sub_group_totals[0];
    UNROLL
    for (uint other = 1; other < SUB_GROUP_COUNT; ++other) {
        const value_t next = storage->sub_group_totals[other];
        if (other < count) total = kiln_combine(combine, total, next);
    }
    return total;
}

// Leaves each sub-group's total in the storage, and returns that of the lower lanes. This is also a barrier.
INLINE value_t scan_sub_groups(local group_scan_storage* storage, CAPTURES(combine) combine, value_t value,
                               uint active_count) {
    value_t lower = value;
    if (!SUB_GROUPS_ARE_INDEPENDENT || sub_group_index() * SUB_GROUP_SIZE < active_count) {
        value = scan_lanes(&storage->lanes, combine, value, 0, local_id() < active_count);
        lower = read_lane(&storage->lanes, value, sub_group_lane() - 1);
        if (local_id() == min(local_id() | (SUB_GROUP_SIZE - 1), active_count - 1)) {
            storage->sub_group_totals[sub_group_index()] = value;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return lower;
}

// Returns the total of the first `active_count` work-items, which is not 0, to the first of them.
INLINE value_t group_total(local group_scan_storage* storage, CAPTURES(combine) combine, value_t value,
                           uint active_count) {
    scan_sub_groups(storage, combine, value, active_count);
    if (local_id() == 0) value = total_of_sub_groups(storage, combine, (active_count - 1) / SUB_GROUP_SIZE + 1);
    return value;
}

// Only the first `active_count` work-items have a value. A barrier must separate two uses of one storage.
INLINE group_totals group_scan(local group_scan_storage* storage, CAPTURES(combine) combine, value_t value,
                               uint active_count) {
    const value_t lower_in_sub_group = scan_sub_groups(storage, combine, value, active_count);
    group_totals totals = {no_total(), no_total()};
    if (active_count == 0) return totals;
    totals.all = total_if(true, total_of_sub_groups(storage, combine, (active_count - 1) / SUB_GROUP_SIZE + 1));
    if (local_id() >= active_count) return totals;
    if (sub_group_index() != 0) totals.lower = total_if(true, total_of_sub_groups(storage, combine, sub_group_index()));
    if (sub_group_lane() != 0) totals.lower = extend(combine, totals.lower, lower_in_sub_group);
    return totals;
}
)opencl"};

inline constexpr kernel_file group_ticket{"group/ticket.cl", {&port_workarounds}, R"opencl(// Work-groups draw tickets from a counter in global memory, and so get numbers in the order in which they run.
//
// Prelude: what port/compiler.cl asks for.
// includes port/workarounds.cl

// Returns the next of `draws` tickets, and sets the counter back to 0 with the last. This is also a barrier.
INLINE uint draw_ticket(local uint* ticket, global uint* counter, uint draws) {
    if (local_id() == 0) {
        *ticket = atomic_inc(counter);
        if (*ticket == draws - 1) atomic_xchg(counter, 0);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return *ticket;
}
)opencl"};

inline constexpr kernel_file group_look_back{"group/look_back.cl", {&group_scan, &group_ticket, &port_shared_word}, R"opencl(// Decoupled look-back (Merrill and Garland, "Single-pass Parallel Prefix Scan with Decoupled Look-back", 2016), by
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
// includes group/scan.cl
// includes group/ticket.cl
// includes port/shared_word.cl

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

inline constexpr kernel_file group_partition{"group/partition.cl", {&port_sub_group}, R"opencl(// A partition of a work-group is PARTITION_SIZE consecutive work-items that share one problem, like a tiled_partition
// in CUDA. It may be one work-item, several, or the whole work-group. Partitions that share a sub-group or a barrier
// must make these calls together, so a loop around them must end on partition_any.
//
// Prelude: PARTITION_SIZE, which like GROUP_SIZE is a power of two; and what port/sub_group.cl asks for, with
// independent sub-groups.
// includes port/sub_group.cl

#define PARTITIONS (GROUP_SIZE / PARTITION_SIZE)
#define PARTITION_FAN_IN 8

typedef struct {
    ulong values[PARTITION_SIZE > SUB_GROUP_SIZE ? GROUP_SIZE : 1];
    sub_group_storage lanes;
} partition_storage;

INLINE uint partition_id(void) { return local_id() / PARTITION_SIZE; }
INLINE uint partition_lane(void) { return local_id() % PARTITION_SIZE; }

// Returns the greatest value among each `width` consecutive work-items, to all of them. They exchange values by
// shuffles within a sub-group, and through local memory between sub-groups.
INLINE ulong butterfly_max(local partition_storage* storage, ulong value, uint width) {
    UNROLL
    for (uint distance = 1; distance < SUB_GROUP_SIZE; distance *= 2) {
        if (distance >= width) continue;
        const uint other = sub_group_lane() ^ distance;
        value = max(value, upsample(sub_group_read(&storage->lanes, (uint)(value >> 32), other),
                                    sub_group_read(&storage->lanes, (uint)value, other)));
    }
#if PARTITION_SIZE > SUB_GROUP_SIZE
    for (uint stride = SUB_GROUP_SIZE; stride < width; stride *= PARTITION_FAN_IN) {
        storage->values[local_id()] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLL
        for (uint other = 1; other < PARTITION_FAN_IN; ++other) {
            if (other * stride < width) value = max(value, storage->values[local_id() ^ (other * stride)]);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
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
#elif PARTITION_SIZE <= SUB_GROUP_SIZE
    return sub_group_vote(&storage->lanes, condition) != 0;
#else
    return butterfly_max(storage, condition, GROUP_SIZE) != 0;
#endif
}
)opencl"};

inline constexpr kernel_file group_share{"group/share.cl", {&port_lanes, &port_workarounds}, R"opencl(// A tile as the radix sorts hold it in registers. Each sub-group has a share of consecutive items, and takes one for
// each lane in each round.
//
// A test of bounds around each item keeps a GPU from overlapping their accesses. So a full share has code of its own
// without those tests, and a share past the end of the tile is skipped as a whole.
//
// Prelude: ITEMS_PER_THREAD; and what port/lanes.cl asks for.
// includes port/lanes.cl
// includes port/workarounds.cl

#define TILE_SIZE (GROUP_SIZE * ITEMS_PER_THREAD)
#define SHARE_SIZE (SUB_GROUP_SIZE * ITEMS_PER_THREAD)

typedef struct {
    uint first;  // the offset in the tile of the work-item's first item
    uint size;   // that of the whole tile
    bool is_empty, is_full;
} share;

// The offset is opaque, or NVIDIA's compiler would keep those of all rounds in registers from one use to the next.
INLINE share own_share(uint size) {
    const uint start = sub_group_index() * SHARE_SIZE;
    const share own = {opaque_value(start + sub_group_lane()), size, TAKES_SHORT_CUTS && start >= size,
                       TAKES_SHORT_CUTS && start + SHARE_SIZE <= size};
    return own;
}

INLINE uint offset_of(share own, uint round) { return own.first + round * SUB_GROUP_SIZE; }
INLINE bool is_held(share own, uint round) {
    return (int)(round * SUB_GROUP_SIZE) < (int)(opaque_value(own.size) - own.first);
}

// The work-item's item of a round, in an array that is as long as the tile.
#define OWN_ITEM(array, own, round) ((array) + (own).first)[(round)*SUB_GROUP_SIZE]

#define FOR_ROUNDS(i) \
    UNROLL            \
    for (uint i = 0; i < ITEMS_PER_THREAD; ++i)

// A batch is as many rounds as it takes to hide the latency of local memory. More would only cost registers.
#define BATCH (SUB_GROUP_SIZE < 32 ? 4 : 8)
#define FOR_BATCHES(first) \
    UNROLL                 \
    for (uint first = 0; first < ITEMS_PER_THREAD; first += BATCH)
#define FOR_BATCH(i, first) \
    UNROLL                  \
    for (uint i = (first); i < (first) + BATCH && i < ITEMS_PER_THREAD; ++i)

// Runs `statement` in those rounds `i` of `loop` in which the work-item holds an item.
#define WHERE_HELD(own, loop, i, statement) \
    if ((own).is_full) {                    \
        loop statement;                     \
        keep_branch_apart();                \
    } else if (!(own).is_empty) {           \
        loop {                              \
            if (is_held(own, i)) statement; \
        }                                   \
    }

// Fills `items` from an array, with zeros past its end.
#define LOAD_ITEMS(type, items, own, array)                                        \
    if ((own).is_full) {                                                           \
        FOR_ROUNDS(i) items[i] = OWN_ITEM(array, own, i);                          \
        keep_branch_apart();                                                       \
    } else {                                                                       \
        const type zero = {0};                                                     \
        FOR_ROUNDS(i) items[i] = is_held(own, i) ? OWN_ITEM(array, own, i) : zero; \
    }
)opencl"};

inline constexpr kernel_file group_sum{"group/sum.cl", {&group_addition, &group_scan}, R"opencl(// The scan of group/scan.cl, for counts.
//
// Prelude: what group/addition.cl and port/sub_group.cl ask for.
// includes group/addition.cl
// includes group/scan.cl

typedef struct {
    value_t lower, all;
} group_sums;

INLINE group_sums group_sum(local group_scan_storage* storage, value_t value, uint active_count) {
    const group_totals totals = group_scan(storage, ADDITION, value, active_count);
    const group_sums sums = {totals.lower.value, totals.all.value};  // An empty total holds 0.
    return sums;
}
)opencl"};

inline constexpr kernel_file group_rank{"group/rank.cl", {&group_share, &group_sum}, R"opencl(// Stable ranking of a tile's items by an 8-bit digit, by the warp-level multi-split that Onesweep uses (Adinets and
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
// includes group/share.cl
// includes group/sum.cl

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
)opencl"};

inline constexpr kernel_file group_steps{"group/steps.cl", {&group_ticket, &port_shared_word}, R"opencl(// Runs several steps in one launch, where each would otherwise need its own. This is for steps that are seldom needed,
// since a launch costs the host about 5 microseconds even if it has nothing to do.
//
// The parts of all steps are numbered in a row, and work-groups draw those numbers as tickets. Before a group starts on
// a part, it waits until all parts of the earlier steps are done. Those have been drawn, so their groups are running.
// The device must keep running the groups that it has started, but it need not hold them all at once.
//
// Prelude: what port/shared_word.cl asks for, with words of 32 bits.
// includes group/ticket.cl
// includes port/shared_word.cl

// These must start at 0, and are left at 0 if all tickets are drawn.
typedef struct {
    uint drawn, done;
} step_counters;

typedef struct {
    global step_counters* counters;
    uint tickets;     // those of all steps
    uint step_start;  // the first ticket of the step that the work-group is in
    uint unreported;  // the parts of that step which it has done
} step_runner;

INLINE step_runner start_steps(global step_counters* counters, uint tickets) {
    const step_runner runner = {counters, tickets, 0, 0};
    return runner;
}

// One work-item calls this, after a barrier. Only the end of a step needs the fence, so parts are reported together.
INLINE void report_parts(step_runner runner) {
    if (runner.unreported == 0) return;
    kiln_fence();
    if (atomic_add(&runner.counters->done, runner.unreported) + runner.unreported == runner.tickets)
        atomic_xchg(&runner.counters->done, 0);
}

// Returns the work-group's next ticket, or one of at least runner->tickets if none is left. This is also a barrier.
INLINE uint next_part(local uint* slot, step_runner* runner) {
    const uint ticket = draw_ticket(slot, &runner->counters->drawn, runner->tickets + (uint)group_count());
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (ticket >= runner->tickets && local_id() == 0) report_parts(*runner);
    return ticket;
}

// Call this before each part, with the first ticket of its step. All that earlier steps wrote can then be read.
// Returns whether this is the work-group's first part of the step.
INLINE bool enter_step(step_runner* runner, uint step_start) {
    const bool is_new = step_start != runner->step_start;
    if (is_new && local_id() == 0) {
        report_parts(*runner);
        while (shared_load(&runner->counters->done) < step_start) {
        }
        kiln_fence();
    }
    if (!TAKES_SHORT_CUTS || is_new) barrier(CLK_GLOBAL_MEM_FENCE);
    runner->unreported = is_new ? 1 : runner->unreported + 1;
    runner->step_start = step_start;
    return is_new;
}
)opencl"};

inline constexpr kernel_file group_vote{"group/vote.cl", {&port_compiler}, R"opencl(// Votes of a whole work-group, at one barrier each. They take turns with three words, so that one can be cleared while
// the last is still being read and the next is already being written.
//
// Prelude: what port/compiler.cl asks for.
// includes port/compiler.cl

typedef struct {
    uint words[3];
} vote_storage;

typedef struct {
    local vote_storage* storage;
    uint turn;
} group_votes;

// A barrier must come before the first vote.
INLINE group_votes open_votes(local vote_storage* storage) {
    if (local_id() == 0) storage->words[0] = 0;
    const group_votes votes = {storage, 0};
    return votes;
}

INLINE local uint* next_vote(group_votes* votes) {
    local uint* word = &votes->storage->words[votes->turn];
    votes->turn = votes->turn == 2 ? 0 : votes->turn + 1;
    if (local_id() == 0) votes->storage->words[votes->turn] = 0;
    return word;
}

// Each of these two is also a barrier for local memory.
INLINE uint group_or(group_votes* votes, uint bits) {
    local uint* word = next_vote(votes);
    if (bits != 0) atomic_or(word, bits);
    barrier(CLK_LOCAL_MEM_FENCE);
    return *word;
}

INLINE uint group_add(group_votes* votes, uint number) {
    local uint* word = next_vote(votes);
    if (number != 0) atomic_add(word, number);
    barrier(CLK_LOCAL_MEM_FENCE);
    return *word;
}
)opencl"};

}  // namespace kiln::detail::kernels
