// Generated from kernels/sort by cmake/embed_kernels.cmake. Edit those files, not this one.
#pragma once

#include <kiln/detail/kernels/group.hpp>
#include <kiln/detail/kernels/language.hpp>
#include <kiln/detail/kernels/merge.hpp>
#include <kiln/detail/kernels/port.hpp>
#include <kiln/detail/language/kernel_file.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file sort_columns{"sort/columns.cl", {&language_count, &port_bytes}, R"opencl(// The arrays that a radix sort moves, and the digits of a key. The keys and the values lie in separate arrays, which
// together are called columns. A sort moves them back and forth between the user's columns, `data`, and a second pair,
// `spare`.
//
// Prelude:
//     sort_key_t                   a key as it is stored
//     bits_t, KEY_DIGITS           an unsigned type, and how many of its low bytes order the keys
//     key(k)                       a function from a sort_key_t to its bits_t
//     value_word_t, VALUE_WORDS    the words of the value that follows each key; there are none for keys alone
// includes language/count.cl
// includes port/bytes.cl

typedef struct {
    global sort_key_t* keys;
    global value_word_t* values;
} columns;

// A kernel takes each side of a sort as COLUMN_PARAMETERS(name), and opens it with BIND_COLUMNS(name).
#define COLUMN_PARAMETERS(name)                                                                    \
    global sort_key_t *name##_keys, index_t name##_key_offset, global value_word_t *name##_values, \
        index_t name##_value_offset
#define BIND_COLUMNS(name) \
    const columns name = {name##_keys + name##_key_offset, name##_values + name##_value_offset * VALUE_WORDS}

INLINE columns columns_from(columns base, index_t first) {
    const columns result = {base.keys + first, base.values + first * VALUE_WORDS};
    return result;
}

INLINE void move_value(columns to, size_t destination, columns from, size_t source) {
    for (size_t word = 0; word != VALUE_WORDS; ++word) {
        to.values[destination * VALUE_WORDS + word] = from.values[source * VALUE_WORDS + word];
    }
}

#define COPY_BATCH 8  // A work-item has this many loads in flight.
#define COPY_WITH_GROUP(type, to, from, size)                                              \
    {                                                                                      \
        index_t i = local_id();                                                            \
        NO_UNROLL                                                                          \
        for (; i + (COPY_BATCH - 1) * GROUP_SIZE < (size); i += COPY_BATCH * GROUP_SIZE) { \
            type batch[COPY_BATCH];                                                        \
            UNROLL                                                                         \
            for (uint j = 0; j < COPY_BATCH; ++j) batch[j] = ((from) + i)[j * GROUP_SIZE]; \
            UNROLL                                                                         \
            for (uint j = 0; j < COPY_BATCH; ++j) ((to) + i)[j * GROUP_SIZE] = batch[j];   \
        }                                                                                  \
        NO_UNROLL                                                                          \
        for (; i < (size); i += GROUP_SIZE) (to)[i] = (from)[i];                           \
    }

INLINE void copy_with_group(columns to, columns from, index_t size) {
    COPY_WITH_GROUP(sort_key_t, to.keys, from.keys, size)
#if VALUE_WORDS > 0
    COPY_WITH_GROUP(value_word_t, to.values, from.values, size * VALUE_WORDS)
#endif
}

INLINE uint byte_of(bits_t bits, uint pass) {
    return sizeof(bits) == 8 ? byte_of_long(bits, pass) : byte_of_int((uint)bits, pass);
}

// The parameters of a sort's kernels start with JOB_PARAMETERS, and BIND_JOB gathers those into `job`.
typedef struct {
    CAPTURES(key) key;
    columns data, spare;
    index_t count;
} sort_job;

#define JOB_PARAMETERS PARAMETERS(key), COLUMN_PARAMETERS(data), COLUMN_PARAMETERS(spare), COUNT_PARAMETERS
#define BIND_JOB         \
    BIND(key);           \
    BIND_COUNT;          \
    BIND_COLUMNS(data);  \
    BIND_COLUMNS(spare); \
    const sort_job job = {key, data, spare, count}

INLINE columns side_of(sort_job job, bool is_spare, index_t first) {
    const columns side = {is_spare ? job.spare.keys : job.data.keys, is_spare ? job.spare.values : job.data.values};
    return columns_from(side, first);
}
)opencl"};

inline constexpr kernel_file sort_tile{"sort/tile.cl", {&group_rank, &group_vote, &sort_columns}, R"opencl(// A tile of keys in local memory, which is what a split and a tile sort reorder. The values stay where they are until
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
// includes group/rank.cl
// includes group/vote.cl
// includes sort/columns.cl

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
)opencl"};

inline constexpr kernel_file sort_digit_map{"sort/digit_map.cl", {&sort_tile}, R"opencl(// The digits by which a sort from the top splits a segment. They are not bits of the key, but any rising function of
// it, chosen from a sample so that each digit gets about as many keys.
//
// The range of the sample is cut into equal steps, with one more at each end for the keys outside it. If the sample is
// spread evenly, each digit takes equally many steps. Otherwise the steps are grouped into cells, and a table gives
// each cell a span of digits in proportion to its keys. A crowded cell has its digits to itself, so the next split
// looks at no more than that cell.
//
// Prelude: CELLS, a power of two from 256 to 1,024; and what sort/tile.cl asks for.
// includes sort/tile.cl

#define GREATEST_BITS (~(bits_t)0 >> 8 * (sizeof(bits_t) - KEY_DIGITS))
#define STEPS (256 * CELLS)

typedef struct {
    ulong base;  // where step 0 would begin if it were like the others
    uint last_step;
    uint scale;  // without a table, the digits for each step, times 2^24
    ushort digits;
    uchar shift;    // A step has 2^shift keys.
    uchar stretch;  // A cell has 256 >> stretch steps.
    ushort has_table;
    ushort is_lopsided;  // The keys are so crowded that the sort gives up.
} digit_grid;

// An entry has the position of its cell among the digits in its low half, and the cell's span in its high half. Both
// count 256ths of a digit.
typedef union {
    uint entries[CELLS];
    uint4 packs[CELLS / 4];
} cell_table;

typedef struct {
    CAPTURES(key) key;
    digit_grid grid;
    local const cell_table* table;
} digit_map;

INLINE uint step_of(digit_grid grid, bits_t bits) {
    return (uint)min((max(bits, (bits_t)grid.base) - (bits_t)grid.base) >> grid.shift, (bits_t)grid.last_step);
}

INLINE uint cell_of(digit_grid grid, uint step) { return step << grid.stretch >> 8; }
INLINE uint even_digit(digit_grid grid, uint step) { return step * grid.scale >> 24; }
INLINE uint digit_in_cell(digit_grid grid, uint step, uint entry) {
    return ((entry << 8) + (entry >> 16) * (step << grid.stretch & 255)) >> 16 & 255;
}

#define DIGIT_OF_STEP(grid, table, step) \
    ((grid).has_table ? digit_in_cell(grid, step, (table)->entries[cell_of(grid, step)]) : even_digit(grid, step))

INLINE uint digit_of(digit_map map, sort_key_t key) {
    const uint step = step_of(map.grid, kiln_key(map.key, key));
    return DIGIT_OF_STEP(map.grid, map.table, step);
}

INLINE void find_digits(digit_map map, const sort_key_t* keys, uint* digits, uint first) {
    FOR_BATCH(i, first) digits[i] = step_of(map.grid, kiln_key(map.key, keys[i]));
    if (map.grid.has_table) {
        FOR_BATCH(i, first)
        digits[i] = digit_in_cell(map.grid, digits[i], map.table->entries[cell_of(map.grid, digits[i])]);
        keep_branch_apart();
    } else {
        FOR_BATCH(i, first) digits[i] = even_digit(map.grid, digits[i]);
    }
}

// Returns the first step whose digit is at least this one.
INLINE uint first_step_from(digit_grid grid, global const cell_table* table, uint digit) {
    uint low = 0, high = grid.last_step + 1;
    while (low < high) {
        const uint middle = (low + high) / 2;
        const bool is_before = DIGIT_OF_STEP(grid, table, middle) < digit;
        low = is_before ? middle + 1 : low;
        high = is_before ? high : middle;
    }
    return low;
}

// Returns whether all keys that can have this digit are equal.
INLINE bool is_one_key(digit_grid grid, global const cell_table* table, uint digit) {
    if (grid.shift != 0) return false;
    const uint first = first_step_from(grid, table, digit), last = first_step_from(grid, table, digit + 1) - 1;
    return (first == 0 ? 0 : grid.base + first) == (last == grid.last_step ? GREATEST_BITS : grid.base + last);
}
)opencl"};

inline constexpr kernel_file sort_sample{"sort/sample.cl", {&port_compiler}, R"opencl(// Where the sorts take their samples. The keys are cut into equal strata, and each has a sample at a random place, so
// no pattern of the input can hide from them.
//
// Prelude: what port/compiler.cl asks for.
// includes port/compiler.cl

INLINE index_t sampled_index(uint stratum, uint strata, index_t size, uint seed) {
    uint random = (stratum + seed) * 0x9e3779b1;
    random = (random ^ random >> 15) * 0x85ebca77;
    const uint width = UINT_MAX / strata, fraction = stratum * width + mul_hi(random, width);
    return mul_hi((index_t)fraction << (8 * INDEX_BYTES - 32), size);
}
)opencl"};

inline constexpr kernel_file sort_choose_digits{"sort/choose_digits.cl", {&group_extremes, &sort_digit_map, &sort_sample}, R"opencl(// Chooses the digits of sort/digit_map.cl for a segment, from a sample of its keys.
//
// Prelude: CAN_GIVE_UP, which is 1 on a device that has a fallback; and what sort/digit_map.cl asks for.
// includes group/extremes.cl
// includes sort/digit_map.cl
// includes sort/sample.cl

#define SAMPLE_ROUNDS 16  // A work-item takes no more samples than this.
#define SAMPLES_PER_DIGIT 32
#define SAMPLE_RUN 4  // This many neighbours are sampled together, since they cost one access.
#define TEST_BINS 64

// How many digits a segment should get. A table needs more, to leave room for the errors of the sample.
typedef struct {
    ushort if_even, with_table;
} digit_wish;

typedef struct {
    uint bins[TEST_BINS];
    cell_table table;  // At first, it counts the samples in each cell.
    extremes_storage extremes;
    group_scan_storage scan;
} choice_storage;

// Steps start at multiples of their width, so that they follow the binary structure of floats and Morton codes.
INLINE digit_grid grid_around(extremes range) {
    digit_grid grid;
    for (uint shift = EXCESS(bit_width(range.greatest - range.least), bit_width(STEPS - 1));; ++shift) {
        const bits_t first = EXCESS(range.least >> shift, (bits_t)1);
        const bits_t last = min(add_sat(range.greatest >> shift, (bits_t)1), GREATEST_BITS >> shift);
        grid.base = first << shift;
        grid.last_step = (uint)(last - first);
        grid.shift = (uchar)shift;
        if (grid.last_step < STEPS) break;
    }
    grid.stretch = (uchar)min(bit_width(STEPS - 1) - bit_width(grid.last_step), 8U);
    return grid;
}

INLINE uint scale_for(digit_grid grid, uint digits) {
    return min(((digits << 24) - 1) / (grid.last_step + 1), 1U << 24);
}

// This is a chi-squared test. By chance alone, the variance of the bins' counts equals their mean, and twice that
// passes.
INLINE bool is_even(local choice_storage* storage, uint samples) {
    value_t squares = 0;
    for (uint bin = local_id(); bin < TEST_BINS; bin += GROUP_SIZE) squares += storage->bins[bin] * storage->bins[bin];
    return group_sum(&storage->scan, squares, min(TEST_BINS, GROUP_SIZE)).all <=
           samples * samples / TEST_BINS + 2 * samples;
}

// Turns the cells' counts into their entries.
INLINE void fill_table(local choice_storage* storage, uint samples, uint digits) {
    const uint cells = (CELLS + GROUP_SIZE - 1) / GROUP_SIZE, scale = (digits << 20) / (samples + 1);
    const uint first = min(local_id() * cells, (uint)CELLS), end = min(first + cells, (uint)CELLS);
    local uint* entries = storage->table.entries;
    uint before = 0;
    for (uint cell = first; cell < end; ++cell) before += entries[cell];
    before = (uint)group_sum(&storage->scan, before, GROUP_SIZE).lower;
    for (uint cell = first; cell < end; ++cell) {
        uint start = before * scale >> 12;
        before += entries[cell];
        uint stop = before * scale >> 12;
        if (stop - start >= 2 * 256) start = (start + 256) & ~255U, stop = max((stop & ~255U) - 1, start);
        entries[cell] = start | (stop - start) << 16;
    }
}

INLINE void clear_bins(local choice_storage* storage) {
    for (uint bin = local_id(); bin < TEST_BINS; bin += GROUP_SIZE) storage->bins[bin] = 0;
}

// Returns whether one bin has a quarter of all that they hold. A barrier must come before this.
INLINE bool has_crowded_bin(local const choice_storage* storage) {
    uint most = 0, all = 0;
    for (uint bin = 0; bin < TEST_BINS; ++bin) most = max(most, storage->bins[bin]), all += storage->bins[bin];
    return 4 * most > all;
}

// Returns whether one digit gets a quarter of the sample. A few digits share each bin.
INLINE bool is_lopsided(local choice_storage* storage, digit_grid grid, const bits_t* sample, uint rounds) {
    clear_bins(storage);
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL
    for (uint i = 0; i < SAMPLE_ROUNDS; ++i) {
        const uint step = step_of(grid, sample[i]);
        const uint digit = digit_in_cell(grid, step, storage->table.entries[cell_of(grid, step)]);
        if (i < rounds) atomic_inc(&storage->bins[digit % TEST_BINS]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return has_crowded_bin(storage);
}

// Looks closer at the samples in the cells that span many digits, and returns whether those are crowded again. A single
// cluster is not, and costs only one more level.
INLINE bool is_crowded_within(local choice_storage* storage, digit_grid grid, const bits_t* sample, uint rounds) {
    uint in_crowd = 0;
    extremes range = no_extremes();
    UNROLL
    for (uint i = 0; i < SAMPLE_ROUNDS; ++i) {
        const uint span = storage->table.entries[cell_of(grid, step_of(grid, sample[i]))] >> 16;
        if (i < rounds && 8 * span > 256 * grid.digits) in_crowd |= 1U << i, widen(&range, sample[i]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    clear_extremes(&storage->extremes);
    clear_bins(storage);
    barrier(CLK_LOCAL_MEM_FENCE);
    range = group_extremes(&storage->extremes, range);
    const uint shift = EXCESS(bit_width(range.greatest - range.least), bit_width(CELLS - 1));
    UNROLL
    for (uint i = 0; i < SAMPLE_ROUNDS; ++i) {
        if (in_crowd >> i & 1) atomic_inc(&storage->bins[(uint)((sample[i] - range.least) >> shift) % TEST_BINS]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return has_crowded_bin(storage);
}

// The result depends on nothing but the arguments, so every work-group that shares a segment can choose by itself. A
// barrier must come before the first use of the table.
INLINE digit_grid choose_digits(local choice_storage* storage, CAPTURES(key) key, global const sort_key_t* keys,
                                index_t size, digit_wish wish, bool may_have_table, bool may_give_up, uint seed) {
    const uint rounds = min((SAMPLES_PER_DIGIT * wish.with_table + GROUP_SIZE - 1U) / GROUP_SIZE, (uint)SAMPLE_ROUNDS);
    const uint samples = rounds * GROUP_SIZE, first = opaque_value(local_id());
    bits_t sample[SAMPLE_ROUNDS];
    extremes range = no_extremes();
    UNROLL
    for (uint i = 0; i < SAMPLE_ROUNDS; ++i) {
        const uint n = i < rounds ? i * GROUP_SIZE + first : 0;
        const index_t run = sampled_index(n / SAMPLE_RUN, samples / SAMPLE_RUN, size - SAMPLE_RUN + 1, seed);
        sample[i] = kiln_key(key, keys[run + n % SAMPLE_RUN]);
        widen(&range, sample[i]);
    }
    clear_extremes(&storage->extremes);
    clear_bins(storage);
    for (uint i = local_id(); i < CELLS / 4; i += GROUP_SIZE) storage->table.packs[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    digit_grid grid = grid_around(group_extremes(&storage->extremes, range));
    grid.scale = scale_for(grid, TEST_BINS);
    UNROLL
    for (uint i = 0; i < SAMPLE_ROUNDS; ++i) {
        if (i >= rounds) SKIP_THE_REST;
        const uint step = step_of(grid, sample[i]);
        atomic_inc(&storage->bins[even_digit(grid, step)]);
        atomic_inc(&storage->table.entries[cell_of(grid, step)]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    // With no more steps than digits, each step gets its own.
    const bool is_narrow = grid.last_step < wish.with_table, is_uneven = !is_even(storage, samples);
    grid.has_table = is_uneven && !is_narrow && may_have_table;
    grid.digits = is_narrow ? (ushort)(grid.last_step + 1) : is_uneven ? wish.with_table : wish.if_even;
    grid.scale = is_narrow ? 1U << 24 : scale_for(grid, grid.digits);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (!TAKES_SHORT_CUTS || grid.has_table) fill_table(storage, samples, grid.digits);
    grid.is_lopsided = false;
    if (!CAN_GIVE_UP) return grid;
    if (!TAKES_SHORT_CUTS || (may_give_up && grid.has_table)) {
        grid.is_lopsided = is_lopsided(storage, grid, sample, rounds) && may_give_up && grid.has_table;
    }
    // One more level costs short keys as much as all their passes, but long keys far less.
    if (KEY_DIGITS <= 4) return grid;
    if (!TAKES_SHORT_CUTS || grid.is_lopsided) {
        grid.is_lopsided = is_crowded_within(storage, grid, sample, rounds) && grid.is_lopsided;
    }
    return grid;
}
)opencl"};

inline constexpr kernel_file sort_work_lists{"sort/work_lists.cl", {&sort_choose_digits}, R"opencl(// The lists through which the steps of sort/top_first.cl hand each other their work. The host sizes them for the
// worst case, in include/kiln/detail/sort/top_first.hpp.
//
// A segment is a range that is too long for a tile, and must be split. Its tiles are numbered on from those of the
// level's other segments, and a chunk is a run of them that one work-group counts. A bucket is a range that needs no
// more splitting. Either may lie on either side of the sort.
//
// Prelude: what sort/choose_digits.cl asks for.
// includes sort/choose_digits.cl

#define MAX_LEVELS 31
#define MAX_BUCKET_SIZE 0xff00

typedef struct {
    index_t first, size;
    uint first_tile, chunk_tiles;
    digit_wish wish;
    uint is_in_spare;
} segment;

// How a segment is split. If all its keys have one digit, there is nothing to move.
typedef struct {
    digit_grid grid;
    uint table, moves;
} split_plan;

// What a work-group needs to start on a tile, in one piece.
typedef struct __attribute__((aligned(16))) {
    index_t first;
    uint size, is_in_spare, segment;
    uint segment_row, chunk_row, tile_row;
} tile_entry;

typedef struct {
    uint segment, number;
} chunk_entry;

typedef struct {
    index_t first;
    ushort size;
    uchar is_in_spare;
    uchar passes;  // how many sort/tile_sort.cl should start with, or 0 if all keys are equal
} bucket;

typedef struct {
    uint segments, chunks, tiles;
    uint moves;  // whether any segment does
} level_sizes;

typedef struct {
    uint has_given_up;  // sort/one_sweep.cl reads this word.
    uint step_counters[2];
    level_sizes levels[MAX_LEVELS + 1];
    uint buckets;
} list_sizes;

typedef struct {
    global list_sizes* sizes;
    global segment* segments;  // The levels take turns with the even and the odd entries.
    global split_plan* plans;  // one for each segment of the present level
    global chunk_entry* chunks;
    global tile_entry* tiles;
    global index_t* counts;     // a row of most_digits for each tile
    global cell_table* tables;  // one for each table_spacing items, which a segment needs to have one
    global bucket* buckets;
    uint most_digits, most_chunk_tiles, table_spacing;
} work_lists;

// The lists share one buffer, since each buffer adds to the cost of a launch. The sizes come first, and the others at
// offsets that count 16 bytes.
#define LIST_PARAMETERS \
    global uint4 *list_memory, ulong8 list_offsets, uint most_digits, uint most_chunk_tiles, uint table_spacing
#define BIND_LISTS                                                                  \
    const work_lists lists = {(global list_sizes*)list_memory,                      \
                              (global segment*)(list_memory + list_offsets.s1),     \
                              (global split_plan*)(list_memory + list_offsets.s2),  \
                              (global chunk_entry*)(list_memory + list_offsets.s3), \
                              (global tile_entry*)(list_memory + list_offsets.s4),  \
                              (global index_t*)(list_memory + list_offsets.s5),     \
                              (global cell_table*)(list_memory + list_offsets.s6),  \
                              (global bucket*)(list_memory + list_offsets.s7),      \
                              most_digits,                                          \
                              most_chunk_tiles,                                     \
                              table_spacing}

INLINE global segment* segment_at(work_lists lists, uint level, uint number) {
    return lists.segments + 2 * (size_t)number + level % 2;
}
INLINE global index_t* row_of(work_lists lists, uint tile) { return lists.counts + (size_t)tile * lists.most_digits; }
INLINE uint tiles_in(index_t size) { return (uint)((size + TILE_SIZE - 1) / TILE_SIZE); }
INLINE uint chunks_in(segment of) { return (tiles_in(of.size) + of.chunk_tiles - 1) / of.chunk_tiles; }

// Fewer digits make longer runs, which are written faster. A segment therefore gets just enough, shared evenly among
// the splits that it needs, for the last to leave so many digits for each tile.
#define EVEN_DIGITS_PER_TILE 1.4F
#define TABLE_DIGITS_PER_TILE 4.0F

INLINE ushort digits_for(work_lists lists, index_t size, float digits_per_tile) {
    const float tiles = (float)size / TILE_SIZE, most = (float)lists.most_digits;
    const float splits = ceil(native_log2(1.3F * tiles) / native_log2(most));
    return (ushort)clamp(native_exp2(native_log2(digits_per_tile * tiles) / splits) + 1, min(32.0F, most), most);
}

// A segment that is too short to have a table gets all digits in its place.
INLINE digit_wish wish_for(work_lists lists, index_t size) {
    const digit_wish wish = {
        digits_for(lists, size, EVEN_DIGITS_PER_TILE),
        size < lists.table_spacing ? (ushort)lists.most_digits : digits_for(lists, size, TABLE_DIGITS_PER_TILE)};
    return wish;
}

// Each chunk costs a sample, so a segment has few, but enough to keep a long one from holding up its level.
INLINE segment make_segment(work_lists lists, index_t first, index_t size, bool is_in_spare) {
    const uint chunk_tiles = min(max((tiles_in(size) + 3) / 4, 4U), lists.most_chunk_tiles);
    const segment result = {first, size, 0, chunk_tiles, wish_for(lists, size), is_in_spare};
    return result;
}

// The grid need not match the amount of work, which only the device knows. That is shared out in as many parts as the
// grid has work-groups.
#define FOR_WORK_OF(part, number, amount) \
    NO_UNROLL                             \
    for (uint number = (part), end_of_work = (amount); number < end_of_work; number += (uint)group_count())

#define FOR_DIGITS_OF(of, i, digit) FOR_OWNED_DIGITS(i, digit) if (digit < (of).digits)
)opencl"};

inline constexpr kernel_file sort_count_digits{"sort/count_digits.cl", {&port_prefetch, &sort_work_lists}, R"opencl(// The first step of a level of sort/top_first.cl. A work-group chooses its segment's digits, and counts them in each
// tile of its chunk.
//
// Prelude: what sort/work_lists.cl asks for.
// includes port/prefetch.cl
// includes sort/work_lists.cl

INLINE uint size_of_tile(segment of, uint tile) {
    return (uint)min(of.size - (index_t)tile * TILE_SIZE, (index_t)TILE_SIZE);
}

INLINE void copy_table(global cell_table* to, local const cell_table* from) {
    for (uint i = local_id(); i < CELLS / 4; i += GROUP_SIZE) to->packs[i] = from->packs[i];
}

// The first level has one segment, and needs no list to know it. A limit may leave so few keys that they are a bucket.
INLINE void start_lists(work_lists lists, segment whole, bool gives_up) {
    const bool is_split = !gives_up && whole.size > TILE_SIZE;
    for (uint level = local_id(); level <= MAX_LEVELS; level += GROUP_SIZE) {
        const level_sizes sizes = {level == 0 && is_split, 0, level == 0 ? tiles_in(whole.size) : 0, false};
        lists.sizes->levels[level] = sizes;
    }
    if (local_id() != 0) return;
    lists.sizes->has_given_up = gives_up;
    lists.sizes->step_counters[0] = lists.sizes->step_counters[1] = 0;
    lists.sizes->buckets = whole.size != 0 && whole.size <= TILE_SIZE;
    *lists.buckets = (bucket){0, (ushort)whole.size, false, FIRST_PASSES};
    *lists.segments = whole;
}

INLINE void count_tile_digits(local uint* counters, digit_map map, global const sort_key_t* input, uint size) {
    const share own = own_share(size);
    sort_key_t keys[ITEMS_PER_THREAD];
    LOAD_ITEMS(sort_key_t, keys, own, input)
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_BATCHES(first) {
        uint digits[ITEMS_PER_THREAD];
        find_digits(map, keys, digits, first);
        WHERE_HELD(own, FOR_BATCH(i, first), i, atomic_inc(&counters[digits[i]]))
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

// An argsort that gives up leaves its fallback a copy of the keys on the spare side, and their indices.
INLINE void hand_over(sort_job job, index_t first, index_t size) {
    COPY_WITH_GROUP(sort_key_t, job.spare.keys + first, job.data.keys + first, size)
    for (index_t i = local_id(); i < size; i += GROUP_SIZE) job.data.values[first + i] = (value_word_t)(first + i);
}

typedef struct {
    choice_storage choice;
    uint counters[RADIX];
} count_storage;

INLINE void count_chunks(local count_storage* storage, sort_job job, work_lists lists, uint level, uint part,
                         bool may_give_up, uint seed) {
    local uint* counters = storage->counters;
    const segment whole = make_segment(lists, 0, job.count, false);
    const bool is_short = IS_LIMITED && job.count <= TILE_SIZE;
    if (is_short && level == 0 && part == 0) start_lists(lists, whole, false);

    FOR_WORK_OF(part, number, is_short ? 0 : level == 0 ? chunks_in(whole) : lists.sizes->levels[level].chunks) {
        chunk_entry chunk = {0, number};
        segment own = whole;
        if (level != 0) {
            chunk = lists.chunks[number];
            own = *segment_at(lists, level, chunk.segment);
        }
        global const sort_key_t* input = side_of(job, own.is_in_spare, own.first).keys;
        const uint first_tile = chunk.number * own.chunk_tiles, chunks = chunks_in(own);
        const uint end_tile = min(first_tile + own.chunk_tiles, tiles_in(own.size));
        prefetch_bytes(input + (index_t)first_tile * TILE_SIZE, size_of_tile(own, first_tile) * sizeof(sort_key_t),
                       local_id(), GROUP_SIZE);
        FOR_OWNED_DIGITS(i, digit) { counters[digit] = 0; }
        const digit_grid grid = choose_digits(&storage->choice, job.key, input, own.size, own.wish,
                                              own.size >= lists.table_spacing, may_give_up, seed);
        if (level == 0 && number == 0) start_lists(lists, whole, grid.is_lopsided);
        if (IS_ARGSORT && grid.is_lopsided) {
            const index_t first = (index_t)first_tile * TILE_SIZE;
            hand_over(job, first, (index_t)(end_tile - 1) * TILE_SIZE - first + size_of_tile(own, end_tile - 1));
        }
        const digit_map map = {job.key, grid, &storage->choice.table};

        NO_UNROLL
        for (uint tile = first_tile; tile < end_tile && !grid.is_lopsided; ++tile) {
            const index_t offset = (index_t)tile * TILE_SIZE;
            const uint chunk_row = own.first_tile + chunk.number;
            const uint next_row = own.first_tile + chunks + tile - chunk.number;
            const tile_entry entry = {own.first + offset,
                                      size_of_tile(own, tile),
                                      own.is_in_spare,
                                      chunk.segment,
                                      own.first_tile,
                                      chunk_row,
                                      tile == first_tile ? chunk_row : next_row - 1};
            if (local_id() == 0) lists.tiles[own.first_tile + tile] = entry;
            count_tile_digits(counters, map, input + offset, entry.size);
            global index_t* row = row_of(lists, tile + 1 < end_tile ? next_row : chunk_row);
            FOR_DIGITS_OF(grid, i, digit) { row[digit] = counters[digit]; }
        }
        const split_plan plan = {grid, (uint)(own.first / lists.table_spacing), false};
        if (chunk.number == 0 && grid.has_table) copy_table(lists.tables + plan.table, &storage->choice.table);
        if (chunk.number == 0 && local_id() == 0) lists.plans[chunk.segment] = plan;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
)opencl"};

inline constexpr kernel_file sort_cpu_pass{"sort/cpu_pass.cl", {&port_prefetch, &sort_columns}, R"opencl(// One stable pass of a counting sort, by one CPU thread. It counts the values of a bit field of the keys, turns the
// counts into offsets, and moves each item to the run of its digit.
//
// Prelude: MAX_DIGIT_BITS, the width of the widest field; KEY_IS_NUMBER, 1 if no function of the user's makes the key;
// and what sort/columns.cl asks for.
// includes port/prefetch.cl
// includes sort/columns.cl

#define BATCH 4
// A loop that works out keys is sure to vectorise only if they are plain numbers. The same goes for copying them.
#if KEY_IS_NUMBER
#define VECTORIZE_KEYS VECTORIZE
#else
#define VECTORIZE_KEYS NO_UNROLL
#endif
#define VALUE_BYTES (VALUE_WORDS * sizeof(value_word_t))

typedef struct {
    CAPTURES(key) key;
    bits_t base;  // This is taken from each key first.
    uint shift, mask;
} digit_field;

INLINE uint bit_width(ulong bits) { return 64 - (uint)clz(bits); }
INLINE uint field_of(sort_key_t key, digit_field field) {
    return (uint)((bits_t)(kiln_key(field.key, key) - field.base) >> field.shift) & field.mask;
}

INLINE void copy_keys(global sort_key_t* restrict to, global const sort_key_t* restrict from, size_t count) {
    VECTORIZE_KEYS
    for (size_t i = 0; i != count; ++i) to[i] = from[i];
}

INLINE void copy_words(global value_word_t* restrict to, global const value_word_t* restrict from, size_t count) {
    NO_UNROLL
    for (size_t i = 0; i != count; ++i) to[i] = from[i];
}

INLINE void copy_items(columns to, columns from, size_t count) {
    copy_keys(to.keys, from.keys, count);
    copy_words(to.values, from.values, count * VALUE_WORDS);
}

// Prefetches the bytes from `start` on, assuming that the line which holds the byte before `start` is in the cache.
INLINE void prefetch_continuation(global const void* start, size_t bytes) {
    NO_UNROLL
    for (size_t done = 0; done < bytes; done += CACHE_LINE) prefetch_for_later(start, done + CACHE_LINE - 1);
}

INLINE void prefetch_items(columns items, size_t count) {
    prefetch_continuation(items.keys, count * sizeof(sort_key_t));
    prefetch_continuation(items.values, count * VALUE_BYTES);
}

// An increment must wait for the previous one of the same counter, which is the usual case with skewed keys. A long
// input therefore alternates between two sets of counters.
INLINE void count_field(index_t* counts, global const sort_key_t* keys, size_t count, digit_field field) {
    for (size_t digit = 0; digit <= field.mask; ++digit) counts[digit] = 0;
    index_t second_set[1 << MAX_DIGIT_BITS];
    const size_t second_size = count / 32 > field.mask ? field.mask + 1 : 0;
    index_t* const sets[2] = {counts, second_size == 0 ? counts : second_set};
    for (size_t digit = 0; digit < second_size; ++digit) second_set[digit] = 0;
    size_t i = 0;
    NO_UNROLL
    for (; i + BATCH <= count; i += BATCH) {
        uint digits[BATCH];
        UNROLL
        for (uint j = 0; j < BATCH; ++j) digits[j] = field_of(keys[i + j], field);
        UNROLL
        for (uint j = 0; j < BATCH; ++j) sets[j % 2][digits[j]] += 1;
    }
    NO_UNROLL
    for (; i < count; ++i) ++counts[field_of(keys[i], field)];
    NO_UNROLL
    for (size_t digit = 0; digit < second_size; ++digit) counts[digit] += second_set[digit];
}

INLINE void counts_to_offsets(index_t* counts, digit_field field) {
    index_t offset = 0;
    UNROLL_PARTLY
    for (size_t digit = 0; digit <= field.mask; ++digit) {
        const index_t count = counts[digit];
        counts[digit] = offset;
        offset += count;
    }
}

// A strided view of items, which lie either in columns or with each key beside its value. Inlining makes the strides
// constants.
typedef struct {
    global uchar *keys, *values;
    size_t key_stride, value_stride;
} rows;

INLINE rows rows_of(columns items) {
    const rows result = {(global uchar*)items.keys, (global uchar*)items.values, sizeof(sort_key_t), VALUE_BYTES};
    return result;
}

INLINE columns row(rows items, size_t i) {
    const columns result = {(global sort_key_t*)(items.keys + i * items.key_stride),
                            (global value_word_t*)(items.values + i * items.value_stride)};
    return result;
}

// Output that is not in the cache has more runs than the hardware's prefetcher can follow, so each write prefetches the
// next line of its run.
INLINE void put_item(columns to, sort_key_t key, columns from, bool is_cached) {
    *to.keys = key;
    move_value(to, 0, from, 0);
    if (is_cached) return;
    prefetch_for_write(to.keys, CACHE_LINE);
    if (VALUE_WORDS != 0) prefetch_for_write(to.values, CACHE_LINE);
}

// Moves the items to their runs, and leaves each of `offsets` at the end of its run. A batch takes all its offsets
// before it writes, so that no counter is read after a write whose address is not yet known. That is up to twice as
// fast on skewed keys.
INLINE void distribute(rows to, rows from, size_t count, index_t* offsets, digit_field field, bool is_cached) {
    size_t i = 0;
    NO_UNROLL
    for (; i + BATCH <= count; i += BATCH) {
        sort_key_t keys[BATCH];
        index_t taken[BATCH];
        UNROLL
        for (uint j = 0; j < BATCH; ++j) keys[j] = *row(from, i + j).keys;
        UNROLL
        for (uint j = 0; j < BATCH; ++j) taken[j] = offsets[field_of(keys[j], field)]++;
        UNROLL
        for (uint j = 0; j < BATCH; ++j) put_item(row(to, taken[j]), keys[j], row(from, i + j), is_cached);
    }
    NO_UNROLL
    for (; i < count; ++i) {
        const sort_key_t key = *row(from, i).keys;
        put_item(row(to, offsets[field_of(key, field)]++), key, row(from, i), true);
    }
}
)opencl"};

inline constexpr kernel_file sort_cpu_range{"sort/cpu_range.cl", {&sort_cpu_pass}, R"opencl(// Stretches the range that some keys span over 32 bits, and cuts it into equal parts.
//
// Prelude: what sort/cpu_pass.cl asks for.
// includes sort/cpu_pass.cl

#if KEY_DIGITS > 4
typedef ulong wide_bits_t;
#else
typedef uint wide_bits_t;
#endif
#define WIDE_BITS (8 * (uint)sizeof(wide_bits_t))

// Keys are turned into digits this many at a time, in a loop of their own that the compiler can vectorise.
#define STRIP 128

// Some processors, and many virtual machines, run no load ahead of a store whose address is not yet known. So a loop
// loads the digits of a batch before it uses any, and `volatile` keeps the compiler from undoing that.
INLINE void load_batch(size_t* batch, const volatile uint* digits) {
    UNROLL
    for (uint j = 0; j < BATCH; ++j) batch[j] = digits[j];
}

INLINE bits_t varying_bits(CAPTURES(key) key, global const sort_key_t* keys, size_t count) {
    const bits_t first = kiln_key(key, keys[0]);
    bits_t varying = 0;
    VECTORIZE_KEYS
    for (size_t i = 0; i < count; ++i) varying |= kiln_key(key, keys[i]) ^ first;
    return varying;
}

typedef struct {
    wide_bits_t low, high;
} key_range;

INLINE key_range range_of(CAPTURES(key) key, global const sort_key_t* keys, size_t count) {
    key_range range = {~(wide_bits_t)0, 0};
    VECTORIZE_KEYS
    for (size_t i = 0; i < count; ++i) {
        const wide_bits_t bits = kiln_key(key, keys[i]);
        range.low = bits < range.low ? bits : range.low;
        range.high = bits > range.high ? bits : range.high;
    }
    return range;
}

typedef struct {
    key_range range;
    uint shift, scale;
} equal_parts;

// Returns a number that rises with the key, from 0 for the lowest to at least 2^31 for the highest.
INLINE uint stretched(equal_parts parts, wide_bits_t bits) {
    return (uint)((bits - parts.range.low) << parts.shift >> (WIDE_BITS - 32));
}

// The key's low bits are left out, so that the product fits the 32 bits that vectors multiply fastest.
INLINE uint part_of(equal_parts parts, uint stretched_key) { return (stretched_key >> 15) * parts.scale >> 17; }

// Returns a number that rises with the key within its part. The products wrap around, but their difference does not.
INLINE uint place_in_part(equal_parts parts, uint stretched_key) {
    return (stretched_key >> 1) * parts.scale - (part_of(parts, stretched_key) << 31);
}

// Cuts a range of more than one key into at most `count` parts, which is no more than 2^14.
INLINE equal_parts cut_range(key_range range, uint count) {
    equal_parts parts = {range, WIDE_BITS - bit_width(range.high - range.low), 0};
    parts.scale = (uint)(((ulong)count << 32) / ((ulong)stretched(parts, range.high) + 1));
    return parts;
}
)opencl"};

inline constexpr kernel_file sort_cpu_bucket_map{"sort/cpu_bucket_map.cl", {&sort_cpu_range}, R"opencl(// Maps keys to buckets of about equal size, in the keys' order, by a sample.
//
// The range of the sample is cut into equal parts. If those would be filled unevenly, as they are by floating-point
// numbers, the map follows the sample's cumulative distribution instead, in LINES straight lines. Keys beyond the range
// go to the buckets at its ends. A bad sample costs time, and never changes the result.
//
// Prelude: MAX_BUCKET_BITS, from 2 to 11; and what sort/cpu_range.cl asks for.
// includes sort/cpu_range.cl

#define MAX_BUCKETS (1 << MAX_BUCKET_BITS)
#define LINE_BITS 12  // This gives each exponent of a double a line, even if the keys have both signs.
#define LINES (1 << LINE_BITS)
#define FRACTION_BITS (15 - MAX_BUCKET_BITS)  // A line's height is a bucket's number with this fraction.
#define SAMPLES_PER_BUCKET 4
#define LEAST_SAMPLES 512

typedef struct {
    CAPTURES(key) key;
    equal_parts parts;
    uint buckets;
    bool has_lines;
    bool is_one_key;    // The whole sample is one key, which then has a bucket to itself.
    const uint* lines;  // Each has the height at which it starts in its upper half, and its rise in the lower.
} bucket_map;

INLINE uint bucket_by_lines(bucket_map map, uint stretched_key) {
    const uint line = map.lines[stretched_key >> (32 - LINE_BITS)], along = stretched_key << LINE_BITS >> 16;
    return ((line & 0xffff0000) + (line & 0xffff) * along) >> (16 + FRACTION_BITS);
}

// Returns the number of pairs of samples that share a bucket, which is least if the buckets are even.
INLINE uint shared_pairs(bucket_map map, bool by_lines, const wide_bits_t* sample, uint samples) {
    uint sizes[MAX_BUCKETS], pairs = 0;
    for (uint i = 0; i < map.buckets; ++i) sizes[i] = 0;
    NO_UNROLL
    for (uint i = 0; i < samples; ++i) {
        const uint place = stretched(map.parts, sample[i]);
        pairs += sizes[by_lines ? bucket_by_lines(map, place) : part_of(map.parts, place)]++;
    }
    return pairs;
}

INLINE void draw_lines(bucket_map map, uint* lines, const wide_bits_t* sample, uint samples) {
    for (uint i = 0; i < LINES; ++i) lines[i] = 0;
    NO_UNROLL
    for (uint i = 0; i < samples; ++i) ++lines[stretched(map.parts, sample[i]) >> (32 - LINE_BITS)];
    const uint weight = ((map.buckets << (16 + FRACTION_BITS)) - 1) / samples;
    NO_UNROLL
    for (uint i = 0, total = 0; i < LINES; ++i) {
        const uint start = total >> 16;
        total += lines[i] * weight;
        lines[i] = start << 16 | ((total >> 16) - start);
    }
}

// The result depends on the keys alone, so every thread and launch gets the same. `buckets` is at least 4, and `lines`
// has room for LINES.
NOT_INLINE bucket_map map_buckets(CAPTURES(key) key, global const sort_key_t* keys, index_t count, uint buckets,
                                  uint* lines) {
    const uint samples = max(SAMPLES_PER_BUCKET * buckets, (uint)LEAST_SAMPLES);
    const ulong step = ((ulong)count << 16) / samples;
    wide_bits_t sample[SAMPLES_PER_BUCKET * MAX_BUCKETS + LEAST_SAMPLES];
    key_range range = {~(wide_bits_t)0, 0};
    NO_UNROLL
    for (uint i = 0; i < samples; ++i) {
        // One key comes from each step, from a place that no period of the input is likely to follow.
        const uint mixed = (i + 1) * 0x9e3779b9U, jitter = (mixed ^ mixed >> 15) * 0x85ebca6bU >> 24;
        sample[i] = kiln_key(key, keys[(i * step + jitter * (step >> 8)) >> 16]);
        range.low = min(range.low, sample[i]), range.high = max(range.high, sample[i]);
    }
    const bool is_one_key = range.low == range.high;
    range.low -= range.low != 0;
    range.high += range.high != ~(wide_bits_t)0;
    bucket_map map = {key, cut_range(range, buckets), buckets, false, is_one_key, lines};
    if (range.high - range.low < buckets) return map;

    // Lines take longer to follow, so they must do clearly better.
    const uint enough = shared_pairs(map, false, sample, samples) / 3 * 2;
    if (enough <= samples * (samples / buckets) / 2) return map;
    draw_lines(map, lines, sample, samples);
    map.has_lines = shared_pairs(map, true, sample, samples) < enough;
    return map;
}

// Finds the buckets of up to STRIP keys.
INLINE void find_buckets(bucket_map map, global const sort_key_t* keys, uint count, uint* restrict buckets) {
    VECTORIZE_KEYS
    for (size_t i = 0; i < count; ++i) {
        const wide_bits_t bits = kiln_key(map.key, keys[i]);
        const uint place = stretched(map.parts, clamp(bits, map.parts.range.low, map.parts.range.high));
        buckets[i] = map.has_lines ? place : part_of(map.parts, place);
    }
    if (!map.has_lines) return;
    VECTORIZE
    for (size_t i = 0; i < count; ++i) buckets[i] = bucket_by_lines(map, buckets[i]);
}
)opencl"};

inline constexpr kernel_file sort_cpu_cells{"sort/cpu_cells.cl", {&sort_cpu_range}, R"opencl(// Sorts keys that are spread evenly over their range, in one pass and a sorting network, by one CPU thread.
//
// The range is cut into cells of about CELL_ITEMS keys. Each key's tag is dropped into its cell, without counting
// first. A cell is a column of a table, so a vector holds one row of neighbouring cells, and one run of a sorting
// network sorts them all. The few tags below the network's rows are inserted afterwards.
//
// A tag is 32 bits: the key's place in its cell, and then its index. So no two are equal, the sort is stable, and items
// of any size move only once. An integer of up to 32 bits that has no value is its own tag.
//
// Prelude: ROW_LENGTH, the table's width, at most 2^14; CELL_ROWS, the most keys that a cell holds, which is a power of
// two; KEY_IS_TAG, 1 for such integers; and what sort/cpu_range.cl asks for.
// includes sort/cpu_range.cl

#define LANES 8
#define NETWORK_ROWS 16
#define CELL_ITEMS 10  // At this mean, one key in 200 lies beyond the network's rows.
#define MAX_CELL_ITEMS ((ROW_LENGTH - LANES) * CELL_ITEMS)
#define TAG_RUN 256  // Sorted tags are turned into items once there are this many.

typedef struct {
    local uint *sizes, *tags;
    uint count, index_mask;
} cell_table;

// Returns false if a cell is full. Inlined, this loop would run out of registers. A batch reads its sizes before it
// writes, for the reason that `distribute` gives.
NOT_INLINE bool drop_tags(local uint* sizes, const uint* cells, const uint* tags, size_t count) {
    local uint* const first_row = sizes + ROW_LENGTH;
    size_t i = 0;
    NO_UNROLL
    for (; i != count / BATCH * BATCH; i += BATCH) {
        size_t own_cells[BATCH];
        load_batch(own_cells, cells + i);
        uint rows[BATCH], own_tags[BATCH], any_row = 0;
        UNROLL
        for (uint j = 0; j < BATCH; ++j) own_tags[j] = tags[i + j];
        UNROLL
        for (uint j = 0; j < BATCH; ++j) any_row |= rows[j] = sizes[own_cells[j]]++;
        if (any_row >= CELL_ROWS) return false;
        UNROLL
        for (uint j = 0; j < BATCH; ++j) first_row[(size_t)rows[j] * ROW_LENGTH + own_cells[j]] = own_tags[j];
    }
    NO_UNROLL
    for (; i < count; ++i) {
        const uint row = sizes[cells[i]]++;
        if (row >= CELL_ROWS) return false;
        first_row[row * ROW_LENGTH + cells[i]] = tags[i];
    }
    return true;
}

// Returns false if too many tags would have to be inserted. The lines of `to` are prefetched meanwhile.
INLINE bool fill_cells(CAPTURES(key) key, cell_table table, columns to, columns from, uint count, equal_parts parts) {
    NO_UNROLL
    for (uint cell = 0; cell < table.count; cell += LANES) vstore8((uint8)0, 0, table.sizes + cell);
    for (uint done = 0; done < count; done += STRIP) {
        const uint size = min(count - done, (uint)STRIP);
        global const sort_key_t* const keys = from.keys + done;
        uint cells[STRIP], tags[STRIP];
        VECTORIZE_KEYS
        for (uint i = 0; i < size; ++i) {
            const wide_bits_t bits = kiln_key(key, keys[i]);
            const uint place = stretched(parts, bits);
            cells[i] = part_of(parts, place);
            tags[i] = KEY_IS_TAG ? (uint)bits : (place_in_part(parts, place) & ~table.index_mask) | (done + i);
        }
        prefetch_items(columns_from(to, done), STRIP);
        if (!drop_tags(table.sizes, cells, tags, size)) return false;
    }
    uint beyond_network = 0;
    VECTORIZE
    for (size_t cell = 0; cell < table.count; ++cell)
        beyond_network += max(table.sizes[cell], (uint)NETWORK_ROWS) - NETWORK_ROWS;
    return beyond_network <= count / 16 + LANES;
}

INLINE void order_rows(uint8* low, uint8* high) {
    const uint8 a = *low, b = *high;
    *low = a < b ? a : b;
    *high = a < b ? b : a;
}

// These are Batcher's odd-even merges ("Sorting networks and their applications", 1968). Each merges the two sorted
// halves of as many rows as its name says, which lie `step` apart.
INLINE void merge_4(uint8* rows, uint step) {
    order_rows(rows, rows + 2 * step), order_rows(rows + step, rows + 3 * step);
    order_rows(rows + step, rows + 2 * step);
}

INLINE void merge_8(uint8* rows, uint step) {
    merge_4(rows, 2 * step), merge_4(rows + step, 2 * step);
    UNROLL
    for (uint i = 1; i < 7; i += 2) order_rows(rows + i * step, rows + (i + 1) * step);
}

INLINE void sort_columns(uint8* rows) {
    UNROLL
    for (uint i = 0; i < NETWORK_ROWS; i += 4) {
        order_rows(rows + i, rows + i + 1), order_rows(rows + i + 2, rows + i + 3);
        merge_4(rows + i, 1);
    }
    merge_8(rows, 1), merge_8(rows + 8, 1);
    merge_8(rows, 2), merge_8(rows + 1, 2);
    UNROLL
    for (uint i = 1; i < NETWORK_ROWS - 1; i += 2) order_rows(rows + i, rows + i + 1);
}

// Transposes eight rows, with the shuffles that processors have an instruction for.
INLINE void transpose(uint8* rows) {
    uint8 pairs[8], quads[8];
    UNROLL
    for (uint i = 0; i < 8; i += 2) {
        const uint16 both = (uint16)(rows[i], rows[i + 1]);
        pairs[i] = both.s08194c5d, pairs[i + 1] = both.s2a3b6e7f;
    }
    UNROLL
    for (uint i = 0; i < 4; ++i) {
        const uint16 both = (uint16)(pairs[i / 2 * 4 + i % 2], pairs[i / 2 * 4 + i % 2 + 2]);
        quads[2 * i] = both.s018945cd, quads[2 * i + 1] = both.s23ab67ef;
    }
    UNROLL
    for (uint i = 0; i < 4; ++i) {
        const uint16 both = (uint16)(quads[i], quads[i + 4]);
        rows[i] = both.s012389ab, rows[i + 4] = both.s4567cdef;
    }
}

// Writes the tags of LANES cells in order, and up to NETWORK_ROWS words beyond them. Returns the number of tags.
INLINE uint sort_cells(cell_table table, uint first, uint* sorted) {
    const int8 sizes = as_int8(vload8(0, table.sizes + first));
    uint8 rows[NETWORK_ROWS];
    UNROLL
    for (int row = 0; row < NETWORK_ROWS; ++row) {
        rows[row] = sizes > row ? vload8(0, table.tags + first + row * ROW_LENGTH) : (uint8)UINT_MAX;
    }
    sort_columns(rows);
    transpose(rows);
    transpose(rows + LANES);
    size_t total = 0;
    uint any_size = 0;
    UNROLL
    for (uint lane = 0; lane < LANES; ++lane) {
        vstore8(rows[lane], 0, sorted + total);
        vstore8(rows[LANES + lane], 1, sorted + total);
        total += table.sizes[first + lane];
        any_size |= table.sizes[first + lane] + NETWORK_ROWS - 1;
    }
    if (any_size < 2 * NETWORK_ROWS) return (uint)total;

    NO_UNROLL
    for (uint cell = first; cell < first + LANES; sorted += table.sizes[cell++]) {
        NO_UNROLL
        for (uint row = NETWORK_ROWS; row < table.sizes[cell]; ++row) {
            uint tag = table.tags[row * ROW_LENGTH + cell];
            NO_UNROLL
            for (uint i = 0; i < row; ++i) {
                const uint other = sorted[i];
                sorted[i] = min(tag, other);
                tag = max(tag, other);
            }
            sorted[row] = tag;
        }
    }
    return (uint)total;
}

// Keys that differ may still have the same place in their tags. Those are neighbours, and are put in order here.
INLINE void settle_ties(CAPTURES(key) key, uint* tags, uint count, global const sort_key_t* keys, uint index_mask) {
    uint least_difference = UINT_MAX;
    VECTORIZE
    for (size_t i = 1; i < count; ++i) least_difference = min(least_difference, tags[i - 1] ^ tags[i]);
    if (least_difference > index_mask) return;
    NO_UNROLL
    for (uint i = 1; i < count; ++i) {
        const uint tag = tags[i];
        uint hole = i;
        NO_UNROLL
        for (; hole != 0 && (tags[hole - 1] ^ tag) <= index_mask; --hole) {
            if (kiln_key(key, keys[tags[hole - 1] & index_mask]) <= kiln_key(key, keys[tag & index_mask])) break;
            tags[hole] = tags[hole - 1];
        }
        tags[hole] = tag;
    }
}

INLINE void write_items(CAPTURES(key) key, columns to, columns from, uint* tags, uint count, uint index_mask) {
#if KEY_IS_TAG
    (void)from, (void)index_mask;
    const uint flipped = kiln_key(key, 0);  // An integer's order only flips some of its bits.
    VECTORIZE
    for (size_t i = 0; i < count; ++i) to.keys[i] = (sort_key_t)(tags[i] ^ flipped);
#else
    settle_ties(key, tags, count, from.keys, index_mask);
    NO_VECTORIZE
    UNROLL_PARTLY
    for (size_t i = 0; i < count; ++i) {
        const uint origin = tags[i] & index_mask;
        to.keys[i] = from.keys[origin];
        move_value(to, i, from, origin);
    }
#endif
}

// Sorts up to MAX_CELL_ITEMS items into `data`, from there or from `scratch`. If their keys are too crowded, it returns
// false and has moved nothing. `memory` has 1 + CELL_ROWS rows. As many items from `upcoming` on are prefetched.
INLINE bool try_sort_in_cells(CAPTURES(key) key, columns data, columns scratch, uint count, bool in_scratch,
                              key_range range, local uint* memory, columns upcoming) {
    const uint cells = (count + CELL_ITEMS - 1) / CELL_ITEMS;
    const cell_table table = {memory, memory + ROW_LENGTH, cells, (1U << bit_width(count - 1)) - 1};
    if (!fill_cells(key, table, data, in_scratch ? scratch : data, count, cut_range(range, cells))) return false;
    if (!KEY_IS_TAG && !in_scratch) copy_items(scratch, data, count);

    uint sorted[TAG_RUN + LANES * CELL_ROWS + NETWORK_ROWS];
    for (uint first = 0, done = 0; first < cells;) {
        uint size = 0;
        NO_UNROLL
        for (; first < cells && size < TAG_RUN; first += LANES) size += sort_cells(table, first, sorted + size);
        prefetch_items(columns_from(upcoming, done), size);
        write_items(key, columns_from(data, done), scratch, sorted, size, table.index_mask);
        done += size;
    }
    return true;
}
)opencl"};

inline constexpr kernel_file sort_cpu_ranks{"sort/cpu_ranks.cl", {&sort_columns}, R"opencl(// Sorts a few items by comparing all pairs, in one CPU thread.
//
// Prelude: FEW_ITEMS, the most that it takes; and what sort/columns.cl asks for.
// includes sort/columns.cl

// Each item's rank is the number of items that go before it. There is no branch on the keys that could be mispredicted.
INLINE void sort_few(CAPTURES(key) key, columns to, columns from, uint count) {
    bits_t bits[FEW_ITEMS];
    NO_UNROLL
    for (uint i = 0; i < count; ++i) bits[i] = kiln_key(key, from.keys[i]);
    for (uint i = 0; i < count; ++i) {
        uint rank = 0;
        NO_UNROLL
        for (uint other = 0; other < count; ++other) {
            rank += (bits[other] < bits[i]) | ((bits[other] == bits[i]) & (other < i));
        }
        to.keys[rank] = from.keys[i];
        move_value(to, rank, from, i);
    }
}
)opencl"};

inline constexpr kernel_file sort_cpu_few{"sort/cpu_few.cl", {&sort_cpu_ranks}, R"opencl(// The whole sort of a few items on a CPU device. It is a program of its own, because it builds so much faster.
//
// Prelude: what sort/cpu_ranks.cl asks for.
// includes sort/cpu_ranks.cl

KERNEL void sort_few_items(JOB_PARAMETERS) {
    BIND_JOB;
    NO_UNROLL
    for (uint i = 0; i < count; ++i) {
        job.spare.keys[i] = job.data.keys[i];
        move_value(job.spare, i, job.data, i);
    }
    sort_few(key, job.data, job.spare, (uint)count);
}
)opencl"};

inline constexpr kernel_file sort_cpu_workspace{"sort/cpu_workspace.cl", {&sort_cpu_pass}, R"opencl(// A workspace is a small piece of scratch that one thread uses again and again, so that it stays in that core's cache.
// A sort by two digits passes through it, and a split keeps its write buffers there.
//
// Prelude: what sort/cpu_pass.cl asks for.
// includes sort/cpu_pass.cl

typedef struct {
    global uchar* start;  // aligned to a cache line
    size_t bytes;
} workspace;

typedef struct {
    sort_key_t key;
#if VALUE_WORDS != 0
    value_word_t value[VALUE_WORDS];
#endif
} record;

INLINE workspace own_workspace(global uchar* workspaces, uint bytes) {
    const workspace own = {workspaces + (size_t)group_id() * bytes, bytes};
    return own;
}

INLINE size_t two_digits_bytes(size_t count) { return count * sizeof(record); }

// Sorts by `low` and the digit above it, with one pass to the workspace and one back. `to` may be `from`. In the
// workspace, a key and its value share a cache line. The lines of `to` are prefetched while the keys are counted.
INLINE void sort_two_digits(columns to, columns from, size_t count, digit_field low, workspace own) {
    const digit_field high = {low.key, low.base, low.shift + bit_width(low.mask), low.mask};
    index_t low_offsets[1 << MAX_DIGIT_BITS], high_offsets[1 << MAX_DIGIT_BITS];
    for (size_t digit = 0; digit <= low.mask; ++digit) low_offsets[digit] = high_offsets[digit] = 0;
    size_t i = 0;
    NO_UNROLL
    for (; i + BATCH <= count; i += BATCH) {
        prefetch_items(columns_from(to, (index_t)i), BATCH);
        sort_key_t keys[BATCH];
        UNROLL
        for (uint j = 0; j < BATCH; ++j) keys[j] = from.keys[i + j];
        UNROLL
        for (uint j = 0; j < BATCH; ++j) ++low_offsets[field_of(keys[j], low)], ++high_offsets[field_of(keys[j], high)];
    }
    NO_UNROLL
    for (; i < count; ++i) ++low_offsets[field_of(from.keys[i], low)], ++high_offsets[field_of(from.keys[i], high)];
    counts_to_offsets(low_offsets, low);
    counts_to_offsets(high_offsets, high);

    const rows records = {own.start, own.start + sizeof(record) - VALUE_BYTES, sizeof(record), sizeof(record)};
    distribute(records, rows_of(from), count, low_offsets, low, true);
    distribute(rows_of(to), records, count, high_offsets, high, true);
}
)opencl"};

inline constexpr kernel_file sort_cpu_scatter{"sort/cpu_scatter.cl", {&port_stream, &sort_cpu_bucket_map, &sort_cpu_workspace}, R"opencl(// Moves one thread's items to their buckets, in their order.
//
// Output that does not fit the cache goes through write buffers (Wassenberg and Sanders, "Engineering a Multi-core
// Radix Sort", 2011). Items wait in a small buffer for their bucket, and leave as whole cache lines, which the
// processor need not read first. An item's slot in its buffer is its index in the output, modulo the buffer's length.
//
// Prelude: what sort/cpu_bucket_map.cl asks for.
// includes port/stream.cl
// includes sort/cpu_bucket_map.cl
// includes sort/cpu_workspace.cl

#define ITEM_BYTES (sizeof(sort_key_t) + VALUE_BYTES)
#define BUFFER_ITEMS \
    (ITEM_BYTES <= 4 ? 64U : ITEM_BYTES <= 8 ? 32U : ITEM_BYTES <= 16 ? 16U : ITEM_BYTES <= 32 ? 8U : 4U)

INLINE size_t write_buffer_bytes(bucket_map map) { return map.buckets * BUFFER_ITEMS * ITEM_BYTES; }

// This is for a bucket's first and last buffer, whose other slots stand for items of another bucket or thread.
INLINE void write_part(columns to, columns buffer, index_t first, index_t end) {
    NO_UNROLL
    for (index_t i = first; i < end; ++i) {
        to.keys[i] = buffer.keys[i % BUFFER_ITEMS];
        move_value(to, i, buffer, i % BUFFER_ITEMS);
    }
}

typedef struct {
    columns to, buffers;
    const index_t *starts, *offsets;  // of this thread's part of each bucket
} write_buffers;

NOT_INLINE void write_full_buffer(const write_buffers* all, size_t bucket) {
    const index_t end = all->offsets[bucket];
    const columns buffer = columns_from(all->buffers, bucket * BUFFER_ITEMS);
    if (end - all->starts[bucket] < BUFFER_ITEMS) {
        write_part(all->to, buffer, all->starts[bucket], end);
        return;
    }
    const columns lines = columns_from(all->to, end - BUFFER_ITEMS);
    if (!try_stream(lines.keys, buffer.keys, BUFFER_ITEMS * sizeof(sort_key_t)))
        copy_keys(lines.keys, buffer.keys, BUFFER_ITEMS);
    if (!try_stream(lines.values, buffer.values, BUFFER_ITEMS * VALUE_BYTES))
        copy_words(lines.values, buffer.values, BUFFER_ITEMS * VALUE_WORDS);
}

// This loop and the next would run out of registers if they were inlined.
NOT_INLINE void scatter_buffered(const write_buffers* all, index_t* offsets, columns from, size_t count,
                                 const uint* buckets) {
    const columns buffers = all->buffers;
    UNROLL_PARTLY
    for (size_t i = 0; i < count; ++i) {
        const size_t bucket = buckets[i], slot = offsets[bucket]++ % BUFFER_ITEMS;
        buffers.keys[bucket * BUFFER_ITEMS + slot] = from.keys[i];
        move_value(buffers, bucket * BUFFER_ITEMS + slot, from, i);
        if (slot == BUFFER_ITEMS - 1) write_full_buffer(all, bucket);
    }
}

// A batch takes all its offsets before it writes, for the reason that `distribute` gives.
NOT_INLINE void scatter_directly(columns to, index_t* offsets, columns from, size_t count, const uint* buckets) {
    size_t i = 0;
    NO_UNROLL
    for (; i != count / BATCH * BATCH; i += BATCH) {
        size_t taken[BATCH];
        sort_key_t keys[BATCH];
        load_batch(taken, buckets + i);
        UNROLL
        for (uint j = 0; j < BATCH; ++j) keys[j] = from.keys[i + j], taken[j] = offsets[taken[j]]++;
        UNROLL
        for (uint j = 0; j < BATCH; ++j)
            put_item(row(rows_of(to), taken[j]), keys[j], row(rows_of(from), i + j), false);
    }
    NO_UNROLL
    for (; i < count; ++i) put_item(columns_from(to, offsets[buckets[i]]++), from.keys[i], columns_from(from, i), true);
}

// `offsets` says where this thread's part of each bucket starts.
NOT_INLINE void scatter(columns to, columns from, index_t count, bucket_map map, index_t* offsets, bool is_buffered,
                        workspace own) {
    global sort_key_t* const buffered_keys = (global sort_key_t*)own.start;
    const columns buffers = {buffered_keys, (global value_word_t*)(buffered_keys + map.buckets * BUFFER_ITEMS)};
    index_t starts[MAX_BUCKETS];
    NO_UNROLL
    for (uint bucket = 0; bucket < map.buckets; ++bucket) starts[bucket] = offsets[bucket];
    const write_buffers all = {to, buffers, starts, offsets};
    for (index_t done = 0; done < count; done += STRIP) {
        const uint size = (uint)min(count - done, (index_t)STRIP);
        uint buckets[STRIP];
        prefetch_items(columns_from(from, done + 4 * STRIP), STRIP);
        find_buckets(map, from.keys + done, size, buckets);
        if (is_buffered) {
            scatter_buffered(&all, offsets, columns_from(from, done), size, buckets);
        } else {
            scatter_directly(to, offsets, columns_from(from, done), size, buckets);
        }
    }
    if (!is_buffered) return;
    for (uint bucket = 0; bucket < map.buckets; ++bucket) {
        const index_t end = offsets[bucket];
        write_part(to, columns_from(buffers, bucket * BUFFER_ITEMS), max(starts[bucket], end - end % BUFFER_ITEMS),
                   end);
    }
    finish_streams();
}
)opencl"};

inline constexpr kernel_file sort_cpu_work_list{"sort/cpu_work_list.cl", {&port_compiler}, R"opencl(// The segments that the splits of a CPU's radix sort leave to later launches.
//
// Prelude: what port/compiler.cl asks for.
// includes port/compiler.cl

// A segment has the same indices in the user's arrays and in the scratch, and its items are on one of those two sides.
typedef struct {
    index_t first, count;
    uint in_scratch;
} segment;

// Only the first thread writes the work list, except for `ticket`. Three lists of segments follow it in memory: the
// oversized ones of the even rounds, those of the odd rounds, and the buckets that are left to single threads.
typedef struct {
    index_t oversized_counts[2], bucket_count;
    uint ticket;
} work_list;

// A segment gets buckets in proportion to its size, and an oversized one gets at least four. A round therefore has at
// most 2^bucket_bits buckets, and a quarter as many segments.
INLINE uint max_oversized(uint bucket_bits) { return 1U << (bucket_bits - 2); }

INLINE global segment* oversized_list(global work_list* work, uint bucket_bits, uint round_number) {
    return (global segment*)(work + 1) + round_number % 2 * max_oversized(bucket_bits);
}

INLINE global segment* bucket_list(global work_list* work, uint bucket_bits) {
    return (global segment*)(work + 1) + 2 * max_oversized(bucket_bits);
}

// Returns an empty segment if no bucket is left. The last round's buckets may be the largest, so they go first.
INLINE segment take_bucket(global work_list* work, uint bucket_bits) {
    const uint taken = atomic_inc(&work->ticket);
    const segment none = {0, 0, false};
    return taken < work->bucket_count ? bucket_list(work, bucket_bits)[work->bucket_count - 1 - taken] : none;
}
)opencl"};

inline constexpr kernel_file sort_cpu_segment{"sort/cpu_segment.cl", {&sort_cpu_cells, &sort_cpu_ranks, &sort_cpu_work_list, &sort_cpu_workspace}, R"opencl(// The second half of the radix sort for a CPU device, and the whole of a short one. Each thread sorts whole segments.
//
// A segment that fits the cells of sort/cpu_cells.cl tries those first. If its keys are too crowded for them, only the
// bits in which they differ are sorted. If the segment fits in the cache and three digits cover those bits, it is
// sorted from the least significant digit up. Otherwise it is split to the other side by its most significant digit,
// and each part is a segment again.
//
// Prelude: CACHED_ITEMS, the number of items that fit in the cache; and what sort/cpu_cells.cl and sort/cpu_ranks.cl
// ask for.
// includes sort/cpu_cells.cl
// includes sort/cpu_ranks.cl
// includes sort/cpu_work_list.cl
// includes sort/cpu_workspace.cl

#define MAX_LOW_PASSES 3
#define SPLIT_BITS 8
// A split leaves at most 2^SPLIT_BITS parts waiting, and uses up SPLIT_BITS bits of the key. A narrower split leaves
// fewer parts for each bit, so this bounds the stack.
#define MAX_WAITING (KEY_DIGITS << SPLIT_BITS)

// Sorts by `passes` digits, from `field` up, and leaves the items in `data`. If the workspace has no room for them,
// they are first copied to the other side. That brings both sides into the cache, and lets any number of passes end in
// the user's arrays.
INLINE void sort_from_low_digit(columns data, columns scratch, segment items, digit_field field, uint passes,
                                workspace own) {
    const columns this_side = items.in_scratch ? scratch : data, other_side = items.in_scratch ? data : scratch;
    if (passes >= 2 && two_digits_bytes(items.count) <= own.bytes) {
        sort_two_digits(passes % 2 == 0 ? data : scratch, this_side, items.count, field, own);
        field.shift += 2 * bit_width(field.mask);
        passes -= 2;
    } else {
        copy_items(other_side, this_side, items.count);
    }
    index_t offsets[1 << MAX_DIGIT_BITS];
    for (; passes != 0; --passes, field.shift += bit_width(field.mask)) {
        const columns from = passes % 2 == 1 ? scratch : data, to = passes % 2 == 1 ? data : scratch;
        count_field(offsets, from.keys, items.count, field);
        counts_to_offsets(offsets, field);
        distribute(rows_of(to), rows_of(from), items.count, offsets, field, true);
    }
}

// Moves a segment to the other side in the order of `field`. Writes its parts to `parts`, and returns their number.
INLINE uint split_segment(columns to, columns from, segment whole, digit_field field, segment* parts) {
    index_t offsets[1 << SPLIT_BITS];
    count_field(offsets, from.keys, whole.count, field);
    counts_to_offsets(offsets, field);
    distribute(rows_of(to), rows_of(from), whole.count, offsets, field, false);
    uint part_count = 0;
    NO_UNROLL
    for (uint digit = 0; digit <= field.mask; ++digit) {
        const index_t start = digit == 0 ? 0 : offsets[digit - 1];
        const segment part = {whole.first + start, offsets[digit] - start, !whole.in_scratch};
        if (part.count != 0) parts[part_count++] = part;
    }
    return part_count;
}

NOT_INLINE void sort_segment(CAPTURES(key) key, columns all_data, columns all_scratch, segment whole, workspace own,
                             local uint* cell_memory, columns upcoming) {
    segment waiting[MAX_WAITING];
    waiting[0] = whole;
    for (uint pending = 1; pending != 0;) {
        const segment next = waiting[--pending];
        const columns data = columns_from(all_data, next.first), scratch = columns_from(all_scratch, next.first);
        if (next.count <= FEW_ITEMS) {
            if (!next.in_scratch) copy_items(scratch, data, next.count);
            sort_few(key, data, scratch, (uint)next.count);
            continue;
        }
        const columns this_side = next.in_scratch ? scratch : data, other_side = next.in_scratch ? data : scratch;
        const key_range range = range_of(key, this_side.keys, next.count);
        const wide_bits_t span = range.high - range.low;
        if (span == 0) {
            if (next.in_scratch) copy_items(data, scratch, next.count);
            continue;
        }
        // A range of fewer keys than items would crowd the cells.
        if (next.count <= MAX_CELL_ITEMS && span >= next.count &&
            try_sort_in_cells(key, data, scratch, (uint)next.count, next.in_scratch, range, cell_memory, upcoming)) {
            continue;
        }

        // Keys on both sides of a round number differ in more bits than their distances from the lowest do.
        const bits_t varying = varying_bits(key, this_side.keys, next.count);
        const uint top = bit_width(span), bottom = bit_width(varying & (0 - varying)) - 1;
        const bits_t base = top < bit_width(varying) ? (bits_t)range.low : 0;
        // A digit with more counters than there are items costs more to scan than it saves.
        const uint size_bits = bit_width(next.count), digit_bits = min(size_bits, (uint)MAX_DIGIT_BITS);
        const uint passes = (top - bottom + digit_bits - 1) / digit_bits;
        if (next.count <= CACHED_ITEMS && passes <= MAX_LOW_PASSES) {
            const digit_field lowest = {key, base, bottom, (1U << (top - bottom + passes - 1) / passes) - 1};
            sort_from_low_digit(data, scratch, next, lowest, passes, own);
        } else {
            const uint width = min(min(size_bits - 3, (uint)SPLIT_BITS), top);
            const digit_field highest = {key, base, top - width, (1U << width) - 1};
            pending += split_segment(other_side, this_side, next, highest, waiting + pending);
        }
    }
}

// Each bucket goes to whichever thread is free, because their sizes depend on the keys. Without a work list, the whole
// input is the one bucket.
KERNEL void sort_buckets(JOB_PARAMETERS, uint bucket_bits, global work_list* work, global uchar* workspaces,
                         uint workspace_bytes, local uint* cell_memory) {
    BIND_JOB;
    const segment everything = {0, count, false};
    for (segment bucket = work == 0 ? everything : take_bucket(work, bucket_bits); bucket.count != 0;) {
        // A small bucket's successor is taken early, to be prefetched. That of a large one would wait too long.
        const bool is_small = bucket.count <= MAX_CELL_ITEMS;
        segment next = {0, 0, false};
        if (work != 0 && is_small) next = take_bucket(work, bucket_bits);
        sort_segment(key, job.data, job.spare, bucket, own_workspace(workspaces, workspace_bytes), cell_memory,
                     side_of(job, next.in_scratch, next.first));
        bucket = work == 0 || is_small ? next : take_bucket(work, bucket_bits);
    }
}
)opencl"};

inline constexpr kernel_file sort_cpu_split{"sort/cpu_split.cl", {&sort_cpu_scatter, &sort_cpu_work_list}, R"opencl(// The first half of the radix sort for a CPU device, where a work-group is one work-item on one core.
//
// In a round, the threads together split a segment into buckets that fit a core's cache. A round takes two launches:
// count_buckets counts the keys, and fill_buckets moves them. The first round splits the whole input, and most inputs
// need no other. A bucket that is oversized, meaning too large for one thread's share, is split in the next round.
// sort/cpu_segment.cl then sorts each bucket.
//
// Prelude: CACHED_ITEMS, as in sort/cpu_segment.cl; and what sort/cpu_scatter.cl asks for.
// includes sort/cpu_scatter.cl
// includes sort/cpu_work_list.cl

typedef struct {
    index_t count;  // the size of the whole input
    uint bucket_bits, number;
    global work_list* work;
    global index_t* counts;  // for each thread, a cell for each bucket of each segment
} split_round;

#define ROUND_PARAMETERS                                                                                               \
    PARAMETERS(key), COLUMN_PARAMETERS(from), COUNT_PARAMETERS, uint bucket_bits, uint number, global work_list *work, \
        global index_t *all_counts
#define BIND_ROUND(name) \
    BIND(key);           \
    BIND_COUNT;          \
    BIND_COLUMNS(from);  \
    const split_round name = {count, bucket_bits, number, work, all_counts}

INLINE uint oversized_count(split_round this_round) {
    return this_round.number == 0 ? this_round.count != 0
                                  : (uint)this_round.work->oversized_counts[this_round.number % 2];
}

INLINE segment oversized_segment(split_round this_round, uint i) {
    const segment everything = {0, this_round.count, false};
    return this_round.number == 0 ? everything
                                  : oversized_list(this_round.work, this_round.bucket_bits, this_round.number)[i];
}

INLINE global index_t* counts_of(split_round this_round, index_t thread) {
    return this_round.counts + (thread << this_round.bucket_bits);
}

INLINE segment own_chunk(segment whole) {
    const index_t share = whole.count / group_count(), skipped = group_id() * share;
    const bool is_last = group_id() + 1 == group_count();
    const segment chunk = {whole.first + skipped, is_last ? whole.count - skipped : share, whole.in_scratch};
    return chunk;
}

// Each thread works the map out for itself, which takes less time than another launch would.
INLINE bucket_map map_segment(CAPTURES(key) key, split_round this_round, columns from, segment whole, uint* lines) {
    const uint buckets = (uint)(((ulong)whole.count << this_round.bucket_bits) / this_round.count);
    return map_buckets(key, from.keys + whole.first, whole.count, buckets, lines);
}

// An increment must wait for the previous one of the same counter, so neighbours use different sets.
NOT_INLINE void count_chunk(bucket_map map, global const sort_key_t* keys, index_t count, global index_t* result) {
    index_t counts[2][MAX_BUCKETS];
    for (uint bucket = 0; bucket < map.buckets; ++bucket) counts[0][bucket] = counts[1][bucket] = 0;
    for (index_t done = 0; done < count; done += STRIP, keys += STRIP) {
        const uint size = (uint)min(count - done, (index_t)STRIP);
        uint buckets[STRIP];
        prefetch_continuation(keys + 4 * STRIP, STRIP * sizeof(sort_key_t));
        const bool is_one_key = map.is_one_key && varying_bits(map.key, keys, size) == 0;
        find_buckets(map, keys, is_one_key ? 1 : size, buckets);
        if (is_one_key) {
            counts[0][buckets[0]] += size;
            continue;
        }
        size_t i = 0;
        NO_UNROLL
        for (; i != size / BATCH * BATCH; i += BATCH) {
            size_t batch[BATCH];
            load_batch(batch, buckets + i);
            UNROLL
            for (uint j = 0; j < BATCH; ++j) ++counts[j % 2][batch[j]];
        }
        NO_UNROLL
        for (; i < size; ++i) ++counts[0][buckets[i]];
    }
    NO_UNROLL
    for (uint bucket = 0; bucket < map.buckets; ++bucket) result[bucket] = counts[0][bucket] + counts[1][bucket];
}

KERNEL void count_buckets(ROUND_PARAMETERS) {
    BIND_ROUND(this_round);
    for (uint i = 0, cell = 0; i < oversized_count(this_round); ++i) {
        const segment whole = oversized_segment(this_round, i), chunk = own_chunk(whole);
        uint lines[LINES];
        const bucket_map map = map_segment(key, this_round, from, whole, lines);
        count_chunk(map, from.keys + chunk.first, chunk.count, counts_of(this_round, group_id()) + cell);
        cell += map.buckets;
    }
}

INLINE void schedule(split_round this_round, segment bucket, index_t max_bucket_items) {
    const uint next = this_round.number + 1;
    if (bucket.count > max_bucket_items) {
        oversized_list(this_round.work, this_round.bucket_bits, next)[this_round.work->oversized_counts[next % 2]++] =
            bucket;
    } else if (bucket.count != 0) {
        bucket_list(this_round.work, this_round.bucket_bits)[this_round.work->bucket_count++] = bucket;
    }
}

// Moves the items to their buckets. A bucket of more than `max_bucket_items` is left to the next round.
KERNEL void fill_buckets(ROUND_PARAMETERS, COLUMN_PARAMETERS(to), index_t max_bucket_items, global uchar* workspaces,
                         uint workspace_bytes) {
    BIND_ROUND(this_round);
    BIND_COLUMNS(to);
    if (group_id() == 0) {
        work->oversized_counts[(number + 1) % 2] = 0;
        if (number == 0) work->bucket_count = work->ticket = 0;
    }
    for (uint i = 0, cell = 0; i < oversized_count(this_round); ++i) {
        const segment whole = oversized_segment(this_round, i), chunk = own_chunk(whole);
        uint lines[LINES];
        const bucket_map map = map_segment(key, this_round, from, whole, lines);
        index_t offsets[MAX_BUCKETS], largest = 0;
        segment bucket = {whole.first, 0, !whole.in_scratch};
        for (uint digit = 0; digit < map.buckets; ++digit, ++cell) {
            bucket.first += bucket.count;
            bucket.count = 0;
            NO_UNROLL
            for (index_t thread = 0; thread < group_count(); ++thread) {
                if (thread == group_id()) offsets[digit] = bucket.first + bucket.count;
                bucket.count += counts_of(this_round, thread)[cell];
            }
            largest = max(largest, bucket.count);
            const bool is_sorted = map.is_one_key && bucket.count == whole.count;
            if (group_id() == 0 && !is_sorted) schedule(this_round, bucket, max_bucket_items);
        }
        const columns own_items = columns_from(from, chunk.first);
        if (map.is_one_key && largest == whole.count) {
            if (whole.in_scratch) copy_items(columns_from(to, chunk.first), own_items, chunk.count);
            continue;
        }
        // Write buffers do not pay if the output stays in the caches, or if a few buckets take most of it.
        const bool is_buffered =
            whole.count / 4 > CACHED_ITEMS && largest < whole.count / 32 && write_buffer_bytes(map) <= workspace_bytes;
        scatter(to, own_items, chunk.count, map, offsets, is_buffered, own_workspace(workspaces, workspace_bytes));
    }
}
)opencl"};

inline constexpr kernel_file sort_tile_passes{"sort/tile_passes.cl", {&group_extremes, &sort_tile}, R"opencl(// Estimates how many radix passes sort/tile_sort.cl needs to leave few ties. Two are enough for keys that are spread
// evenly, but floats and Morton codes crowd into a few of the values of their top bits.
//
// Some of the keys are probes. Each exchanges a tag with a slot of a hash table, and so meets the last that came there.
// A key's top bits decide the slot and the high half of the tag, and all its bits the low half. The table is never
// cleared, but lies where the keys will be staged, so that no later sort of them finds it. A salt keeps other old tags
// from matching, and a wrong estimate only costs time.
//
// Prelude: what sort/tile.cl asks for.
// includes group/extremes.cl
// includes sort/tile.cl

#define ROUNDS_PER_PROBE 5
#define PROBED_ROUNDS ((ITEMS_PER_THREAD + ROUNDS_PER_PROBE - 1) / ROUNDS_PER_PROBE)

// Long keys often come in short runs that share a high word, as a mesh's edges do, and those are cheap to sort. So
// their probes form several classes by lane, and meet only their own.
#define CLASSES (KEY_DIGITS > 4 ? 8 : 1)
#define RARE (CLASSES > 1 ? 100 : 20)  // Ties are rare if they are one in so many probes.

INLINE uint hash_of(bits_t bits) { return ((uint)bits ^ (uint)((ulong)bits >> 32) * 0x85ebca77) * 0x9e3779b1; }

// How many probes met another that differs only below `shift`, and how many met an equal one.
typedef struct {
    uint ties, equals;
} meetings;

// This is also a barrier.
INLINE meetings count_meetings(local tile_storage* storage, group_votes* votes, CAPTURES(key) key, share own,
                               const sort_key_t* keys, bits_t least, uint shift) {
    const uint salt = (CLASSES * shift + own.first % CLASSES + hash_of(least)) * 0x2c1b3c6d;
    const uint slots = own.size * (uint)sizeof(sort_key_t) / 4;
    uint counts = 0;
    UNROLL
    for (uint i = 0; i < ITEMS_PER_THREAD; i += ROUNDS_PER_PROBE) {
        const bits_t bits = kiln_key(key, keys[i]) - least;
        const uint top = hash_of(bits >> shift) + salt, tag = top << 16 | hash_of(bits) >> 16;
        if (!is_held(own, i)) continue;
        const uint difference = tag ^ atomic_xchg(&storage->staged.tags[mul_hi(top, slots)], tag);
        counts += difference == 0 ? 1 << 16 : difference <= 0xffff;
    }
    counts = group_add(votes, counts);
    return (meetings){counts & 0xffff, counts >> 16};
}

// Returns no more than `most`.
INLINE uint estimate_passes(local tile_storage* storage, group_votes* votes, CAPTURES(key) key, share own,
                            const sort_key_t* keys, extremes range, uint most) {
    const uint width = bit_width(range.greatest - range.least);
    const uint probes = own.size * PROBED_ROUNDS / ITEMS_PER_THREAD;
    uint passes = FIRST_PASSES;
    NO_UNROLL
    for (uint before = 0; passes < most && 8 * passes < width && probes >= 32; ++passes) {
        const meetings met = count_meetings(storage, votes, key, own, keys, range.least, width - 8 * passes);
        // A single key among the copies of a frequent one defeats the insertion sort, and the probes would miss it.
        const bool has_other_keys = met.ties != 0 || met.equals < probes - probes / 8;
        const bool may_hide_ties = passes < 2 * FIRST_PASSES && met.equals > probes / 16 && has_other_keys;
        // An insertion sort beats one more pass if the ties are rare, and several if they come in small groups.
        if (!may_hide_ties && met.ties <= probes / (passes == FIRST_PASSES ? RARE : 64)) break;
        if (KEY_DIGITS <= 4) return KEY_DIGITS;  // The last pass costs less than another estimate and its ties.
        const bool has_small_groups = passes == FIRST_PASSES + 1 && 4 * met.ties > 3 * before && before <= probes / 6;
        if (!may_hide_ties && has_small_groups) return FIRST_PASSES;
        before = met.ties;
    }
    return passes;
}
)opencl"};

inline constexpr kernel_file sort_tile_ties{"sort/tile_ties.cl", {&sort_tile}, R"opencl(// Completes the order of a tile that is sorted by the top bits of its keys, and so proves it. Keys that agree in those
// bits are ties, and lie side by side. Where there are few, an insertion sort costs far less than a pass for each of
// the other bytes.
//
// Each work-item sorts a window of consecutive items. The windows then shift by half of their width, back and forth,
// until nothing crosses a border any more.
//
// Prelude: what sort/tile.cl asks for.
// includes sort/tile.cl

#define MAX_WINDOW_SHIFTS 6

#if TIE_WINDOW < 31
typedef uint window_mask;
#else
typedef ulong window_mask;
#endif

// What a work-item may find. An order has no fault if it is right.
enum { OUT_OF_ORDER = 1, TOO_MANY_TIES = 2, MISRANKED = 4, MOSTLY_TIES = 8 };

// The tile is sorted by (bits - least) >> shift.
typedef struct {
    CAPTURES(key) key;
    bits_t least;
    uint shift;
} top_bits;

INLINE bool goes_before(top_bits top, staged_item a, staged_item b) {
    const bits_t a_bits = kiln_key(top.key, a.key), b_bits = kiln_key(top.key, b.key);
    return (a_bits < b_bits) | ((a_bits == b_bits) & (a.origin < b.origin));
}

// Equal keys are not called ties, since stable passes have put them in order.
INLINE bool are_ties(top_bits top, staged_item a, staged_item b) {
    const bits_t a_bits = kiln_key(top.key, a.key), b_bits = kiln_key(top.key, b.key);
    return a_bits != b_bits && (a_bits - top.least) >> top.shift == (b_bits - top.least) >> top.shift;
}

// Sets bit i of `descents` if item i of the work-item's window goes before the item that it follows. The bit after the
// window's last is for its border with the next.
INLINE uint find_descents(local const tile_storage* storage, top_bits top, uint size, window_mask* descents) {
    const uint first = opaque_value(local_id() * TIE_WINDOW);
    *descents = 0;
    if (first >= size) return 0;
    const staged_item head = item_at(storage, first);
    staged_item previous = head;
    UNROLL
    for (uint i = 1; i <= TIE_WINDOW; ++i) {
        const staged_item next = item_at(storage, first + i);  // The tile has room for this.
        *descents |= (window_mask)goes_before(top, next, previous) << i;
        previous = next;
    }
    const bool is_inside = first + TIE_WINDOW < size;
    if (!is_inside) *descents &= ((window_mask)1 << (size - first)) - 1;
    if (*descents == 0) return 0;
    return is_inside && TIE_WINDOW > 4 && are_ties(top, head, previous) ? TOO_MANY_TIES : OUT_OF_ORDER;
}

// Sorts the window from `first` on by insertion, given the offsets at which it may descend. Returns the faults that it
// has mended.
INLINE uint sort_window(local tile_storage* storage, top_bits top, uint size, uint first, window_mask descents) {
    uint faults = 0;
    const uint length = min((uint)TIE_WINDOW, EXCESS(size, first));
    NO_UNROLL
    while ((descents &= ((window_mask)1 << length) - 1) != 0) {
        const window_mask lowest = descents & -descents;
        const uint rank = first + (uint)popcount(lowest - 1);
        const staged_item item = item_at(storage, rank);
        uint hole = rank;
        NO_UNROLL
        for (; hole > first; --hole) {
            const staged_item passed = item_at(storage, hole - 1);
            if (!goes_before(top, item, passed)) break;
            faults |= are_ties(top, item, passed) ? OUT_OF_ORDER : MISRANKED;
            put_item(storage, hole, passed);
        }
        descents ^= lowest;
        if (hole == rank) continue;
        put_item(storage, hole, item);
        descents |= 2 * lowest;  // The next item now follows a greater one than before.
    }
    return faults;
}

// Returns the faults that are left. A barrier must come before this, and it ends with one.
INLINE uint settle_ties(local tile_storage* storage, group_votes* votes, top_bits top, uint size) {
    window_mask descents;
    const uint found = find_descents(storage, top, size, &descents);
    const uint counts = group_add(votes, found == TOO_MANY_TIES ? 1 << 16 : found == OUT_OF_ORDER), tied = counts >> 16;
    uint faults = 4 * tied * TIE_WINDOW > size ? MOSTLY_TIES
                  : tied != 0                  ? TOO_MANY_TIES
                  : counts != 0                ? OUT_OF_ORDER
                                               : 0;
    NO_UNROLL
    for (uint shifts = 0; faults == OUT_OF_ORDER && shifts <= MAX_WINDOW_SHIFTS; ++shifts) {
        const uint offset = shifts % 2 * (TIE_WINDOW / 2 + 1);
        faults = sort_window(storage, top, size, local_id() * TIE_WINDOW + offset, descents);
        faults = group_or(votes, shifts == 0 ? faults | OUT_OF_ORDER : faults);  // At first, no border is looked at.
        // The next window can descend only at the present one's border.
        descents = (window_mask)1 << (offset == 0 ? TIE_WINDOW / 2 : offset);
    }
    return faults;
}
)opencl"};

inline constexpr kernel_file sort_tile_sort{"sort/tile_sort.cl", {&sort_tile_passes, &sort_tile_ties}, R"opencl(// Sorts one tile completely, in local memory. Radix passes sort it by the top 16 bits of the range that its keys span.
// That leaves few ties among a few thousand keys, however long they are, and sort/tile_ties.cl settles those. If there
// are too many, the sort starts again with more bits, or with all. A caller that knows nothing of the keys has
// sort/tile_passes.cl estimate the bits first.
//
// Prelude: what sort/tile_ties.cl asks for.
// includes sort/tile_passes.cl
// includes sort/tile_ties.cl

#define TOO_MANY_PASSES 6  // One sweep is then faster.

typedef struct {
    uint passes;  // how many to make, or 0 to estimate that
    bool may_estimate, may_give_up;
} tile_plan;

INLINE tile_plan plan_of(uint passes) { return (tile_plan){passes, false, false}; }
INLINE tile_plan plan_by_estimate(bool may_give_up) {
    return TAKES_SHORT_CUTS ? (tile_plan){0, true, may_give_up} : plan_of(FIRST_PASSES);
}
INLINE bool gives_up(tile_plan plan) { return TAKES_SHORT_CUTS && plan.may_give_up && plan.passes >= TOO_MANY_PASSES; }

typedef struct {
    tile_storage tile;
    extremes_storage extremes;
} sort_storage;

INLINE extremes extremes_of(CAPTURES(key) key, share own, const sort_key_t* keys) {
    extremes range = no_extremes();
    WHERE_HELD(own, FOR_ROUNDS(i), i, widen(&range, kiln_key(key, keys[i])))
    return range;
}

INLINE void count_top_bits(local tile_storage* tile, share own, held_items* items, top_bits top, uint shift,
                           uint mask) {
    FOR_BATCHES(first) {
        uint digits[ITEMS_PER_THREAD];
        FOR_BATCH(i, first) digits[i] = (uint)((kiln_key(top.key, items->keys[i]) - top.least) >> shift) & mask;
        count_batch(tile, own, items, digits, first);
    }
}

// Makes no more radix passes than planned, and returns the bits by which the staged keys are then sorted.
INLINE top_bits sort_by_top_bits(local sort_storage* storage, group_votes* votes, CAPTURES(key) key,
                                 global const sort_key_t* input, uint size, tile_plan* plan, bool is_exact) {
    local tile_storage* tile = &storage->tile;
    held_items items;
    share own = own_share(size);
    LOAD_ITEMS(sort_key_t, items.keys, own, input)
    FOR_ROUNDS(i) set_origin(&items, i, offset_of(own, i));
    clear_extremes(&storage->extremes);
    rank_clear(&tile->rank);
    is_exact |= needs_exact_ranks(votes, own, items.keys);
    const extremes range = group_extremes(&storage->extremes, extremes_of(key, own, items.keys));
    if (TAKES_SHORT_CUTS && plan->may_estimate && plan->passes == 0)
        plan->passes =
            estimate_passes(tile, votes, key, own, items.keys, range, plan->may_give_up ? TOO_MANY_PASSES : 8);

    // The digits share the bits evenly, since a narrow one would make the atomics collide.
    const uint width = bit_width((range.greatest - range.least) | 1);
    const uint passes = min(plan->passes, (width + 7) / 8);
    const uint digit_bits = min(8U, (width + passes - 1) / passes);
    const top_bits top = {key, range.least, EXCESS(width, passes * digit_bits)};
    if (gives_up(*plan)) return top;
    NO_UNROLL
    for (uint shift = top.shift;;) {
        own = own_share(size);
        FOR_ROUNDS(i) items.digits[i / 4] = 0;
        if (!own.is_empty) count_top_bits(tile, own, &items, top, shift, (1U << digit_bits) - 1);
        digit_runs runs;
        rank_scan(&tile->rank, &runs);
        stage_items(tile, own, &items, is_exact);
        barrier(CLK_LOCAL_MEM_FENCE);
        shift += digit_bits;
        if (shift >= width) return top;

        rank_clear(&tile->rank);
        FOR_ROUNDS(i) items.keys[i] = OWN_ITEM(tile->staged.keys, own, i);
        FOR_ROUNDS(i) set_origin(&items, i, HAS_ORIGINS ? OWN_ITEM(tile->origins, own, i) : 0);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

// Sorts `size` items from `input` into `output`, which may be the same arrays. In that case values of several words
// take a detour through `spare_values`. Returns false if it gives up.
INLINE bool sort_tile(local sort_storage* storage, group_votes* votes, CAPTURES(key) key, columns input, columns output,
                      global value_word_t* spare_values, uint size, tile_plan plan) {
    local tile_storage* tile = &storage->tile;
    NO_UNROLL
    for (bool is_exact = !RANK_BY_ATOMICS;;) {
        const top_bits top = sort_by_top_bits(storage, votes, key, input.keys, size, &plan, is_exact);
        if (gives_up(plan)) return false;
        const uint faults = settle_ties(tile, votes, top, size);
        if (faults == 0 || (is_exact && top.shift == 0)) break;
        if (!is_exact && (faults & MISRANKED || top.shift == 0)) {
            is_exact = true;
        } else {
            plan.passes = faults == MOSTLY_TIES || plan.passes >= 2 * FIRST_PASSES ? sizeof(bits_t) : plan.passes + 2;
        }
    }

    barrier(CLK_GLOBAL_MEM_FENCE);  // In place, all reads must come before any write.
    const share own = own_share(size);
#if VALUE_WORDS == 1
    value_word_t values[ITEMS_PER_THREAD];
    LOAD_ITEMS(value_word_t, values, own, input.values)
#endif
#if !IS_ARGSORT
    FOR_BATCHES(first) {
        sort_key_t keys[ITEMS_PER_THREAD];
        FOR_BATCH(i, first) keys[i] = OWN_ITEM(tile->staged.keys, own, i);
        WHERE_HELD(own, FOR_BATCH(i, first), i, OWN_ITEM(output.keys, own, i) = keys[i])
    }
#endif
    (void)spare_values;
#if VALUE_WORDS == 1
    barrier(CLK_LOCAL_MEM_FENCE);
    stage_values(tile, own, values);
    FOR_BATCHES(first) {
        FOR_BATCH(i, first) values[i] = sorted_value(tile, own, i);
        WHERE_HELD(own, FOR_BATCH(i, first), i, OWN_ITEM(output.values, own, i) = values[i])
    }
#elif VALUE_WORDS > 1
    if (input.values == output.values) {
        COPY_WITH_GROUP(value_word_t, spare_values, input.values, (index_t)size * VALUE_WORDS)
        input.values = spare_values;
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    GATHER_VALUES(tile, output.values, input.values, size, rank, rank)
#endif
    return true;
}
)opencl"};

inline constexpr kernel_file sort_few_tiles{"sort/few_tiles.cl", {&sort_tile_sort}, R"opencl(// The sort of a small input, whose time is mostly that of its launches. A work-group sorts each tile in local memory.
// If there are several tiles, a second launch merges them all at once: a key's rank in the output is the sum of its
// ranks in the tiles, which binary searches find.
//
// Prelude: what sort/tile_sort.cl asks for.
// includes sort/tile_sort.cl

#define SEARCHES_IN_FLIGHT 8

// A single tile is sorted in place, and several into `spare`.
KERNEL void sort_tiles(JOB_PARAMETERS, uint tile_size) {
    BIND_JOB;
    local sort_storage storage;
    const index_t first = group_id() * tile_size;
    if (is_past_limit(first, count)) return;
    group_votes votes = open_votes(&storage.tile.votes);
    if (KEY_IS_FLOAT) barrier(CLK_LOCAL_MEM_FENCE);
    sort_tile(&storage, &votes, key, side_of(job, false, first), side_of(job, group_count() > 1, first),
              job.spare.values, (uint)min((index_t)tile_size, count - first), plan_by_estimate(false));
}

// Returns whether `spare` has an item at `other` that goes before the one at `own`, whose key has these bits.
INLINE bool is_passed(sort_job job, uint other, uint own, bits_t bits) {
    const bits_t others = kiln_key(job.key, job.spare.keys[min(other, (uint)job.count - 1)]);
    return (other < job.count) & ((others < bits) | ((others == bits) & (other < own)));
}

// Merges the tiles from `spare` into `data`, with a work-item for each item. The tile size is a power of two.
KERNEL void merge_tiles(JOB_PARAMETERS, uint tile_size) {
    BIND_JOB;
    const uint own = (uint)global_id();
    if (own >= count) return;
    const sort_key_t own_key = job.spare.keys[own];
    const bits_t bits = kiln_key(key, own_key);

    index_t rank = 0;
    for (uint first = 0; first < count; first += SEARCHES_IN_FLIGHT * tile_size) {
        uint found[SEARCHES_IN_FLIGHT];
        UNROLL
        for (uint i = 0; i < SEARCHES_IN_FLIGHT; ++i) found[i] = first + i * tile_size;
        for (uint step = tile_size / 2; step != 0; step /= 2) {
            UNROLL
            for (uint i = 0; i < SEARCHES_IN_FLIGHT; ++i)
                found[i] += is_passed(job, found[i] + step - 1, own, bits) ? step : 0;
        }
        UNROLL
        for (uint i = 0; i < SEARCHES_IN_FLIGHT; ++i)
            rank += (found[i] & (tile_size - 1)) + is_passed(job, found[i], own, bits);
    }

    job.data.keys[rank] = own_key;
    move_value(job.data, rank, job.spare, own);
}
)opencl"};

inline constexpr kernel_file sort_last_resort{"sort/last_resort.cl", {&port_workarounds, &sort_columns}, R"opencl(// One work-group sorts a range of any length by merging, in global memory. Each item finds its place in the merge of
// two runs by a binary search. This is slow, and is there only so that the result never depends on the luck of a
// sample.
//
// Prelude: what sort/columns.cl asks for.
// includes port/workarounds.cl
// includes sort/columns.cl

INLINE void merge_runs(CAPTURES(key) key, columns from, columns to, index_t size, index_t run) {
    NO_UNROLL
    for (index_t own = local_id(); own < size; own += GROUP_SIZE) {
        const index_t other = (own & ~(run - 1)) ^ run;
        const sort_key_t own_key = from.keys[own];
        const bits_t bits = kiln_key(key, own_key);
        index_t passed = 0, most = min(run, EXCESS(size, other));
        while (passed < most) {
            const index_t middle = passed + (most - passed) / 2;
            const bits_t others = kiln_key(key, from.keys[other + middle]);
            const bool is_before = others < bits || (others == bits && other < own);
            passed = is_before ? middle + 1 : passed;
            most = is_before ? most : middle;
        }
        to.keys[(own & ~run) + passed] = own_key;
        move_value(to, (own & ~run) + passed, from, own);
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
}

// The result ends in `data`. A pass whose runs are longer than the range just copies it.
INLINE void sort_slowly(CAPTURES(key) key, columns data, columns spare, index_t size, bool is_in_spare) {
    NO_UNROLL
    for (index_t run = 1; run < size || is_in_spare; is_in_spare = !is_in_spare) {
        const columns from = {is_in_spare ? spare.keys : data.keys, is_in_spare ? spare.values : data.values};
        const columns to = {is_in_spare ? data.keys : spare.keys, is_in_spare ? data.values : spare.values};
        merge_runs(key, from, to, size, run);
        run = run < size ? add_sat(run, run) : run;
    }
}
)opencl"};

inline constexpr kernel_file sort_merge_levels{"sort/merge_levels.cl", {&merge_chunk, &merge_two_ranges}, R"opencl(// A stable merge sort of a long chunk by one CPU thread.
//
// Each step of a merge waits for a load that depends on the step before. So two merges run side by side, each from
// both of its ends, which gives the processor four chains to overlap. Runs are merged as soon as both exist, while they
// are still in the cache.
//
// Prelude: what merge/chunk.cl asks for.
// includes merge/chunk.cl
// includes merge/two_ranges.cl

#define BLOCK_ITEMS 1024  // A block's halves are sorted level by level. It is a power of two.
#define HALF_BLOCK (BLOCK_ITEMS / 2)

typedef struct {
    global item_t* output;
    global const item_t *a, *b;
} merge_arrays;

INLINE merge_arrays pair_at(global item_t* to, global const item_t* from, size_t start, size_t a_size) {
    const merge_arrays pair = {to + start, from + start, from + start + a_size};
    return pair;
}

// Writes output number `done`, given how many of the outputs before it come from `b`. Returns that count for the next.
// A chain is then a single number, and four of them fit the registers.
INLINE size_t step_up(CAPTURES(less) less, merge_arrays pair, size_t done, size_t from_b) {
    const item_t x = pair.a[done - from_b], y = pair.b[from_b];
    const bool b_is_first = kiln_less(less, y, x);
    pair.output[done] = b_is_first ? y : x;
    return from_b + b_is_first;
}

// Writes output number `left - 1`, given how many of the first `left` come from `a`. Returns that count for the next.
INLINE size_t step_down(CAPTURES(less) less, merge_arrays pair, size_t left, size_t from_a) {
    const item_t x = pair.a[from_a - 1], y = pair.b[left - from_a - 1];
    const bool a_is_last = kiln_less(less, y, x);
    pair.output[left - 1] = a_is_last ? x : y;
    return from_a - a_is_last;
}

// Merges the runs of one length in both halves of a block. Returns false if the two ends of some merge did not meet,
// which only an inconsistent comparator brings about.
INLINE bool merge_level(CAPTURES(less) less, global item_t* to, global const item_t* from, size_t run) {
    size_t gaps = 0;
    NO_UNROLL
    for (size_t start = 0; start < HALF_BLOCK; start += 2 * run) {
        const merge_arrays first = pair_at(to, from, start, run), second = pair_at(to, from, start + HALF_BLOCK, run);
        size_t low[2] = {0, 0}, high[2] = {run, run};
        NO_UNROLL
        for (size_t step = 0; step != run; ++step) {
            low[0] = step_up(less, first, step, low[0]);
            low[1] = step_up(less, second, step, low[1]);
            high[0] = step_down(less, first, 2 * run - step, high[0]);
            high[1] = step_down(less, second, 2 * run - step, high[1]);
        }
        gaps |= (low[0] + high[0] - run) | (low[1] + high[1] - run);
    }
    return gaps == 0;
}

// Sorts each half of a block into `output`. The input may be the output or the spare.
INLINE void sort_halves(CAPTURES(less) less, global const item_t* input, global item_t* output, global item_t* spare) {
    global item_t *from = output, *to = spare, *swapped;
    for (size_t run = FIRST_RUN; run < HALF_BLOCK; run *= 2) swapped = from, from = to, to = swapped;
    NO_UNROLL
    for (size_t start = 0; start < BLOCK_ITEMS; start += FIRST_RUN) {
        item_t own[FIRST_RUN];
        UNROLL
        for (uint i = 0; i < FIRST_RUN; ++i) own[i] = input[start + i];
        SORT_PRIVATE(less, own, FIRST_RUN, FIRST_RUN)
        UNROLL
        for (uint i = 0; i < FIRST_RUN; ++i) from[start + i] = own[i];
    }
    NO_UNROLL
    for (size_t run = FIRST_RUN; run < HALF_BLOCK; run *= 2) {
        if (!merge_level(less, to, from, run)) {
            NO_VECTORIZE
            for (size_t i = 0; i < BLOCK_ITEMS; ++i) to[i] = from[i];
        }
        swapped = from, from = to, to = swapped;
    }
}

// Cuts a merge in the middle, and runs its halves side by side until one of them might exhaust a run.
NOT_INLINE void merge_halves(CAPTURES(less) less, merge_arrays pair, size_t a_size, size_t b_size) {
    const size_t total = a_size + b_size, middle = total / 2;
    const two_ranges runs = {pair.a, pair.b, (index_t)a_size, (index_t)b_size};
    const size_t a_cut = merge_path_of_two(less, runs, runs.a_size, runs.b_size, (index_t)middle);
    const size_t b_cut = middle - a_cut, steps = min(min(a_cut, b_cut), min(a_size - a_cut, b_size - b_cut));
    // Each chain has both its indices here. Clang would derive the one from the other with a register for each sum.
    size_t a_lows[2] = {0, a_cut}, b_lows[2] = {0, b_cut}, a_highs[2] = {a_cut, a_size}, b_highs[2] = {b_cut, b_size};
    NO_UNROLL
    for (size_t left = steps; left != 0; --left) {
        UNROLL
        for (uint k = 0; k < 2; ++k) {
            const item_t low_x = pair.a[a_lows[k]], low_y = pair.b[b_lows[k]];
            const bool b_is_first = kiln_less(less, low_y, low_x);
            pair.output[a_lows[k] + b_lows[k]] = b_is_first ? low_y : low_x;
            a_lows[k] += !b_is_first, b_lows[k] += b_is_first;
            const item_t high_x = pair.a[a_highs[k] - 1], high_y = pair.b[b_highs[k] - 1];
            const bool a_is_last = kiln_less(less, high_y, high_x);
            pair.output[a_highs[k] + b_highs[k] - 1] = a_is_last ? high_x : high_y;
            a_highs[k] -= a_is_last, b_highs[k] -= !a_is_last;
        }
    }
    NO_UNROLL
    for (uint k = 0; k < 2; ++k) {
        const size_t start = k == 0 ? 0 : middle, end = k == 0 ? middle : total;
        size_t a_low = k == 0 ? a_lows[0] : a_lows[1], b_low = k == 0 ? b_lows[0] : b_lows[1];
        size_t a_high = k == 0 ? a_highs[0] : a_highs[1], b_high = k == 0 ? b_highs[0] : b_highs[1];
        if (a_low > a_high || b_low > b_high) {  // Both ends have taken the same item, so this half starts again.
            a_low = k == 0 ? 0 : a_cut, a_high = k == 0 ? a_cut : a_size;
            b_low = start - a_low, b_high = end - a_high;
        }
        merge_runs(less, pair.output + a_low + b_low, pair.a + a_low, a_high - a_low, pair.b + b_low, b_high - b_low);
    }
}

// The input may be the output or the spare.
NOT_INLINE void sort_long_chunk(CAPTURES(less) less, global const item_t* input, global item_t* output,
                                global item_t* spare, size_t size) {
    global item_t* swapped;
    for (size_t run = HALF_BLOCK; run < size; run *= 2) swapped = output, output = spare, spare = swapped;
    for (size_t start = 0; start < size; start += BLOCK_ITEMS) {
        const size_t end = min(start + BLOCK_ITEMS, size);
        global item_t *from = output, *to = spare;
        if (end - start == BLOCK_ITEMS) {
            sort_halves(less, input + start, from + start, to + start);
        } else {
            NO_UNROLL
            for (size_t i = start; i < end; i += HALF_BLOCK)
                sort_chunk(less, input + i, from + i, to + i, min(end - i, (size_t)HALF_BLOCK));
        }
        for (size_t run = HALF_BLOCK; run < size && ((end & (2 * run - 1)) == 0 || end == size); run *= 2) {
            const size_t first = (end - 1) & ~(2 * run - 1), a_size = min(run, end - first);
            merge_halves(less, pair_at(to, from, first, a_size), a_size, end - first - a_size);
            swapped = from, from = to, to = swapped;
        }
    }
}
)opencl"};

inline constexpr kernel_file sort_merge_cpu{"sort/merge_cpu.cl", {&sort_merge_levels}, R"opencl(// A stable merge sort for a CPU device, where a work-group is one work-item on one core. Each core first sorts a chunk
// by itself. Each pass then doubles the length of the sorted runs, and every core makes one chunk of the pass's output.
//
// Prelude: what sort/merge_levels.cl asks for.
// includes sort/merge_levels.cl

// Every core has a chunk, whatever a limit leaves of the count.
INLINE index_t size_of_chunks(index_t count) { return count / group_count() + 1; }

// Leaves the sorted chunk in `output`. One of `output` and `spare` is the same buffer as `data`, and the other is
// scratch.
KERNEL void sort_chunks(PARAMETERS(less), global const item_t* data, index_t data_offset, global item_t* output,
                        index_t output_offset, global item_t* spare, index_t spare_offset, COUNT_PARAMETERS) {
    BIND(less);
    BIND_COUNT;
    const index_t chunk_size = size_of_chunks(count), first = group_id() * chunk_size;
    if (first >= count) return;
    const size_t size = min(chunk_size, count - first);
    sort_long_chunk(less, data + data_offset + first, output + output_offset + first, spare + spare_offset + first,
                    size);
}

KERNEL void merge_chunks(PARAMETERS(less), global const item_t* input, index_t input_offset, global item_t* output,
                         index_t output_offset, COUNT_PARAMETERS, index_t run_chunks) {
    BIND(less);
    BIND_COUNT;
    const index_t chunk_size = size_of_chunks(count);
    if (group_id() * chunk_size >= count) return;
    const run_pair pair = pair_around(group_id(), run_chunks, chunk_size, count);
    global const item_t* runs = input + input_offset + pair.first;
    const index_t total = pair.a_size + pair.b_size, own_start = group_id() * chunk_size - pair.first;
    const index_t own_size = min(chunk_size, total - own_start);

    // There are only as many cuts as cores, so each core finds them all, and all agree on whether they fit.
    index_t a_begin = 0, a_end = 0;
    bool fits = true;
    for (index_t start = 0, cut = 0; start < total;) {
        const index_t size = min(chunk_size, total - start);
        const index_t next = global_merge_path(less, runs, pair.a_size, pair.b_size, start + size);
        fits &= next - cut <= size;
        if (start == own_start) a_begin = cut, a_end = next;
        cut = next;
        start += size;
    }
    if (!fits) a_begin = min(own_start, pair.a_size), a_end = min(own_start + own_size, pair.a_size);
    const merge_arrays own = {output + output_offset + pair.first + own_start, runs + a_begin,
                              runs + pair.a_size + (own_start - a_begin)};
    merge_halves(less, own, a_end - a_begin, own_size - (a_end - a_begin));
}
)opencl"};

inline constexpr kernel_file sort_merge_cpu_short{"sort/merge_cpu_short.cl", {&merge_chunk}, R"opencl(// The merge sort of a short input on a CPU device, by one thread. It is a program of its own, because it builds faster.
//
// Prelude: what merge/chunk.cl asks for.
// includes merge/chunk.cl

KERNEL void sort_short(PARAMETERS(less), global item_t* data, index_t data_offset, global item_t* spare,
                       COUNT_PARAMETERS) {
    BIND(less);
    BIND_COUNT;
    sort_chunk(less, data + data_offset, data + data_offset, spare, count);
}
)opencl"};

inline constexpr kernel_file sort_merge_cut{"sort/merge_cut.cl", {&language_captures, &port_compiler}, R"opencl(// One merge path search, as in merge/path.cl, by one work-item in a range of any kind. It finds how many of the first
// `outputs` elements of a stable merge come from the run at `first`. The second run follows the first directly.
//
// Prelude: the function `precedes`, which compares the elements at two indices.
// includes language/captures.cl
// includes port/compiler.cl

KERNEL void find_cut(PARAMETERS(precedes), index_t first, index_t a_size, index_t b_size, index_t outputs,
                     global ulong* cut) {
    BIND(precedes);
    index_t low = outputs - min(outputs, b_size), high = min(outputs, a_size);
    while (low < high) {
        const index_t middle = low + (high - low) / 2;
        if (kiln_precedes(precedes, first + a_size + (outputs - 1 - middle), first + middle)) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    *cut = low;
}
)opencl"};

inline constexpr kernel_file sort_merge_gpu{"sort/merge_gpu.cl", {&merge_transfer}, R"opencl(// A stable merge sort for GPUs. A work-group sorts each tile in local memory. Each pass then doubles the length of the
// sorted runs: one launch finds by merge path where the tiles of the output cut the runs, and the next merges each tile
// in local memory.
//
// The buffer `cuts` starts with a flag, and then has an index for each tile and one more. The flag is set if some cuts
// did not fit together, which means that the comparator is no strict weak order.
//
// Prelude: what merge/tile.cl asks for.
// includes merge/transfer.cl

// The output may be the input. This also resets the flag of the cuts, if it is given those.
KERNEL void sort_tiles(PARAMETERS(less), global const item_t* input, index_t input_offset, global item_t* output,
                       index_t output_offset, COUNT_PARAMETERS, global uint* flag) {
    BIND(less);
    BIND_COUNT;
    local tile_storage storage;
    if (global_id() == 0 && flag != 0) *flag = 0;
    const index_t first = group_id() * TILE_SIZE;
    if (is_past_limit(first, count)) return;
    const uint size = (uint)min((index_t)TILE_SIZE, count - first);
    const tile_input tile = {input + input_offset + first, input + input_offset + first, 0, size};
    load_tile(&storage, tile);
    sort_staged(&storage, less, 0, size, size);
    barrier(CLK_GLOBAL_MEM_FENCE);  // In place, all reads of the tile must come before any write.
    store_tile(&storage, tile, output + output_offset + first);
}

// Each work-item finds the cut of one tile. The work-groups overlap by one tile, so that each cut can be checked
// against the next.
KERNEL void find_cuts(PARAMETERS(less), global const item_t* input, index_t input_offset, COUNT_PARAMETERS,
                      index_t run_tiles, global index_t* cuts) {
    BIND(less);
    BIND_COUNT;
    local index_t found[GROUP_SIZE];
    const index_t tiles = groups_needed(TILE_SIZE, count), number = min(global_id() - group_id(), tiles - 1);
    const run_pair pair = pair_around(number, run_tiles, TILE_SIZE, count);
    const index_t cut = global_merge_path(less, input + input_offset + pair.first, pair.a_size, pair.b_size,
                                          number * TILE_SIZE - pair.first);
    found[local_id()] = cut;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (local_id() + 1 == GROUP_SIZE || global_id() - group_id() >= tiles) return;
    cuts[1 + number] = cut;
    const bool has_next = (number + 1) * TILE_SIZE - pair.first < pair.a_size + pair.b_size;
    if (has_next && found[local_id() + 1] - cut > TILE_SIZE) atomic_or((global uint*)cuts, 1);
}

KERNEL void merge_tiles(PARAMETERS(less), global const item_t* input, index_t input_offset, global item_t* output,
                        index_t output_offset, COUNT_PARAMETERS, index_t run_tiles, global const index_t* cuts) {
    BIND(less);
    BIND_COUNT;
    local tile_storage storage;
    if (is_past_limit(group_id() * TILE_SIZE, count)) return;
    const run_pair pair = pair_around(group_id(), run_tiles, TILE_SIZE, count);
    const index_t first = group_id() * TILE_SIZE, outputs = first - pair.first;
    const uint size = (uint)min((index_t)TILE_SIZE, count - first);
    const bool is_last = outputs + size == pair.a_size + pair.b_size, has_bad_cuts = *(global const uint*)cuts != 0;
    const index_t found_begin = cuts[group_id() + 1], found_end = cuts[group_id() + 2];
    const index_t a_begin = has_bad_cuts ? min(outputs, pair.a_size) : found_begin;
    const index_t a_end = has_bad_cuts || is_last ? min(outputs + size, pair.a_size) : found_end;

    global const item_t* runs = input + input_offset + pair.first;
    const tile_input tile = {runs + a_begin, runs + pair.a_size + (outputs - a_begin), (uint)(a_end - a_begin), size};
    load_tile(&storage, tile);
    merge_staged(&storage, less, 0, tile.a_size, size);
    store_tile(&storage, tile, output + output_offset + first);
}
)opencl"};

inline constexpr kernel_file sort_merge_short{"sort/merge_short.cl", {&sort_merge_gpu}, R"opencl(// The passes of sort/merge_gpu.cl for a short input, whose time is mostly that of its launches. Here a pass is one
// launch, in which each work-group finds the two cuts of its tile by itself.
//
// It is then too late to tell the others if a bad comparator gives cuts that do not fit together, so they are made to
// fit. The tiles of a merge are the leaves of a binary tree, with a cut in each inner node. A work-group searches for
// all cuts on the path to its tile at once, and clamps each between those above it. Every group gets the same for a
// node, so no item is lost, and a strict weak order leaves nothing to clamp.
//
// Prelude: what sort/merge_gpu.cl asks for. A pass's number must be below half of GROUP_SIZE.
// includes sort/merge_gpu.cl

#define MAX_DEPTH 32
#define MAX_SEARCH_BITS 5U  // A step of a search narrows its range by up to this many bits.

// The merge that holds a work-group's tile.
typedef struct {
    global const item_t* runs;
    uint a_size, b_size, tile;
} own_merge;

// Returns how many outputs come before the cut that halves the 2 << height tiles around the work-group's.
INLINE uint outputs_before(own_merge merge, uint height) {
    return min(((merge.tile >> height | 1) << height) * TILE_SIZE, merge.a_size + merge.b_size);
}

// Finds the cut at each height below `depth`, as merge/path.cl would, but tries many cuts in each round trip to memory.
INLINE void find_cuts_on_path(local uint* cuts, CAPTURES(less) less, own_merge merge, uint depth) {
    const uint bits = min(clz(depth - 1) - clz((uint)GROUP_SIZE) - 1, MAX_SEARCH_BITS);
    const uint height = local_id() >> bits, probe = local_id() - (height << bits);
    const bool searches = height < depth;
    const uint outputs = searches ? outputs_before(merge, height) : 0;
    if (searches && probe == 0) cuts[height] = outputs - min(outputs, merge.b_size);
    barrier(CLK_LOCAL_MEM_FENCE);
    NO_UNROLL
    for (uint range = merge.b_size; range != 0; range >>= bits) {
        const uint distance = probe * ((range >> bits) + 1), cut = searches ? cuts[height] + distance : 0;
        const bool is_reached = searches && probe != 0 && distance <= range && cut <= min(outputs, merge.a_size) &&
                                !kiln_less(less, merge.runs[merge.a_size + outputs - cut], merge.runs[cut - 1]);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (is_reached) atomic_max(&cuts[height], cut);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

// Returns how many items of each run come before the work-group's tile, and how many before the next.
INLINE uint4 clamp_cuts(local const uint* cuts, own_merge merge, uint depth) {
    uint2 begin = 0, end = (uint2)(merge.a_size, merge.b_size);
    NO_UNROLL
    for (uint height = depth; height-- != 0;) {
        const uint outputs = outputs_before(merge, height);
        const uint a = clamp(cuts[height], max(begin.x, outputs - min(outputs, end.y)), min(end.x, outputs - begin.y));
        const uint2 cut = (uint2)(a, outputs - a);
        const bool is_after = (merge.tile >> height & 1) != 0;
        begin = is_after ? cut : begin;
        end = is_after ? end : cut;
    }
    return (uint4)(begin, end);
}

KERNEL void cut_and_merge_tiles(PARAMETERS(less), global const item_t* input, index_t input_offset,
                                global item_t* output, index_t output_offset, COUNT_PARAMETERS, uint pass) {
    BIND(less);
    BIND_COUNT;
    local tile_storage storage;
    local uint cuts[MAX_DEPTH];
    local uint4 own_cuts;
    const index_t first = group_id() * TILE_SIZE;
    if (is_past_limit(first, count)) return;
    const run_pair pair = pair_around(group_id(), (index_t)1 << pass, TILE_SIZE, count);
    const own_merge merge = {input + input_offset + pair.first, (uint)pair.a_size, (uint)pair.b_size,
                             (uint)group_id() & ((2U << pass) - 1)};
    find_cuts_on_path(cuts, less, merge, pass + 1);
    if (local_id() == 0) own_cuts = clamp_cuts(cuts, merge, pass + 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint2 begin = own_cuts.lo, sizes = own_cuts.hi - begin;
    const tile_input tile = {merge.runs + begin.x, merge.runs + merge.a_size + begin.y, sizes.x, sizes.x + sizes.y};
    load_tile(&storage, tile);
    merge_staged(&storage, less, 0, tile.a_size, tile.size);
    store_tile(&storage, tile, output + output_offset + first);
}
)opencl"};

inline constexpr kernel_file sort_sweep_pass{"sort/sweep_pass.cl", {&port_workarounds, &sort_columns}, R"opencl(// Decides what the launch for one digit of sort/one_sweep.cl has to do. The host knows nothing of the keys, and
// enqueues a pass for every digit. If that is an odd number, the first reads from a copy in `spare`.
//
// A digit in which all keys agree needs no pass, so its launch does nothing. If there is an odd number of those, the
// launch of the first copies the items, so that the last pass ends in the user's arrays.
//
// Prelude: what sort/columns.cl asks for.
// includes port/workarounds.cl
// includes sort/columns.cl

typedef struct {
    CAPTURES(key) key;
    columns input, output;
    index_t count;
    uint digit;
    uint number;  // the number of earlier passes that sort
    bool sorts, copies;
} radix_pass;

// `varying` has a bit for each digit in which some keys differ.
INLINE radix_pass plan_pass(sort_job job, uint passes, uint varying, uint digit) {
    const bool ends_in_data = varying == 0 || popcount(varying) % 2 == passes % 2;
    const uint own = 1U << digit, copying = ends_in_data ? 0 : ~varying & (varying + 1);
    const bool reads_data = popcount((varying | copying) & (own - 1)) % 2 == passes % 2;
    radix_pass pass;
    pass.key = job.key;
    pass.count = job.count;
    pass.digit = digit;
    pass.number = popcount(varying & (own - 1));
    pass.sorts = (varying & own) != 0;
    pass.copies = copying == own;
    pass.input.keys = reads_data ? job.data.keys : job.spare.keys;
    pass.input.values = reads_data ? job.data.values : job.spare.values;
    pass.output.keys = (global sort_key_t*)opaque_pointer(reads_data ? job.spare.keys : job.data.keys);
    pass.output.values = (global value_word_t*)opaque_pointer(reads_data ? job.spare.values : job.data.values);
    return pass;
}

INLINE uint digit_of(radix_pass pass, sort_key_t key) { return byte_of(kiln_key(pass.key, key), pass.digit); }
)opencl"};

inline constexpr kernel_file sort_sweep_rank{"sort/sweep_rank.cl", {&group_rank, &port_workarounds, &sort_sweep_pass}, R"opencl(// One pass of sort/one_sweep.cl over one tile. The work-group ranks the keys by their digit and reorders them in local
// memory, so that the keys of each digit form a run that can be written with coalesced stores.
//
// This does for byte digits what sort/scatter.cl does for any. It keeps no origins, so its tiles are half as long
// again, and it takes a sixth less time, which counts when every byte has a pass.
//
// A caller runs tile_count, tile_rank, and then tile_scatter from sort/sweep_scatter.cl. Before the last of these, the
// owner of each digit calls tile_set_destination to say where that digit's run goes.
//
// The keys are normally ranked by matching digits within a sub-group, which is always stable. With RANK_BY_ATOMICS,
// keys without values take their ranks from a plain atomic increment instead. That is stable only if the hardware
// serves the lanes in order, which nothing promises. So tile_scatter checks that the keys are in the order of all
// digits so far, as they are after a stable pass, and repairs the order if they are not. Keys that agree in those
// digits may have been swapped. That is harmless, because either a later pass tells them apart or they have the same
// bits. Zeros and NaNs can be equal with different bits, so a tile that holds one is ranked by matching.
//
// Prelude: what group/rank.cl and sort/columns.cl ask for, and:
//     RANK_BY_ATOMICS     1 to rank by atomics, and otherwise 0
//     KEY_IS_WORD         1 if sort_key_t is an integer and not a struct
//     KEY_IS_FLOAT        1 if the keys are floating-point numbers
// includes group/rank.cl
// includes port/workarounds.cl
// includes sort/sweep_pass.cl

typedef struct {
    union {
        sort_key_t keys[TILE_SIZE];
#if VALUE_WORDS == 1
        value_word_t values[TILE_SIZE];
#endif
#if VALUE_WORDS > 0
        // A route has an item's digit in its high half, and its offset in the unsorted tile in its low half.
        uint routes[TILE_SIZE];
#endif
    } staged;
    index_t displacements[RADIX];  // what turns a rank in the tile into an index of the output
    rank_storage rank;
    // A partial tile is filled up with padding keys. They get consecutive ranks, starting at this one.
    uint first_padding;
    uint needs_matching, is_out_of_order;
    opaque_zero zero;
} tile_storage;

typedef struct {
    index_t first;
    uint size;
    sort_key_t keys[ITEMS_PER_THREAD];
    uint ranks[ITEMS_PER_THREAD];
    digit_runs runs;
} tile_state;

// Returns the offset of a work-item's item in the unsorted tile. The items are striped within each sub-group, which is
// the order that ranking keeps.
INLINE uint item_offset(uint item) {
    return (sub_group_index() * ITEMS_PER_THREAD + item) * SUB_GROUP_SIZE + sub_group_lane();
}

// A full tile has a loop without the test of bounds, because a branch around each load keeps NVIDIA's compiler from
// overlapping the loads.
INLINE void load_keys(tile_state* tile, global const sort_key_t* keys, sort_key_t padding) {
    if (tile->size == TILE_SIZE) {
        UNROLL
        for (uint i = 0; i < ITEMS_PER_THREAD; ++i) tile->keys[i] = keys[i * SUB_GROUP_SIZE];
    } else {
        const int left = (int)tile->size - (int)item_offset(0);
        UNROLL
        for (int i = 0; i < ITEMS_PER_THREAD; ++i)
            tile->keys[i] = i * SUB_GROUP_SIZE < left ? keys[i * SUB_GROUP_SIZE] : padding;
    }
}

#if RANK_BY_ATOMICS
#define MAX_ATOMIC_CONFLICTS 8  // If more lanes have the same digit, an atomic is slower than matching.

// Returns whether this work-item sees a reason to rank the tile by matching: a partial tile, a key that is zero or NaN,
// or many lanes with the same digit.
INLINE bool needs_matching(local sub_group_storage* lanes, const tile_state* tile, radix_pass pass) {
    (void)lanes, (void)pass;
    bool result = tile->size != TILE_SIZE;
#if KEY_IS_FLOAT
    UNROLL
    for (uint i = 0; i < ITEMS_PER_THREAD; ++i) result |= 2 * tile->keys[i] - 1 >= 2 * as_uint(INFINITY);
#endif
#if SUB_GROUP_API != NO_SUB_GROUPS
    result |= count_lanes(sub_group_match(lanes, digit_of(pass, tile->keys[0]))) > MAX_ATOMIC_CONFLICTS;
#endif
    return result;
}
#endif

INLINE void tile_count(local tile_storage* storage, tile_state* tile, radix_pass pass, index_t number) {
    local uint* counters = own_counters(&storage->rank);
    tile->first = number * TILE_SIZE;
    tile->size = (uint)min((index_t)TILE_SIZE, pass.count - tile->first);
    const sort_key_t padding = {0};
    load_keys(tile, pass.input.keys + tile->first + item_offset(0), padding);
    if (local_id() == 0) storage->needs_matching = storage->zero = 0;
    rank_clear(&storage->rank);
    barrier(CLK_LOCAL_MEM_FENCE);
#if RANK_BY_ATOMICS
    if (local_id() == 0) storage->is_out_of_order = 0;
    if (needs_matching(&storage->rank.scan.lanes, tile, pass)) atomic_or(&storage->needs_matching, 1);
#endif
    UNROLL
    for (uint i = 0; i < ITEMS_PER_THREAD; ++i) rank_count(counters, digit_of(pass, tile->keys[i]));
    rank_scan(&storage->rank, &tile->runs);
    FOR_OWNED_DIGITS(i, digit) {
        if (digit == digit_of(pass, padding)) {
            tile->runs.counts[i] -= TILE_SIZE - tile->size;
            storage->first_padding = (uint)(tile->runs.starts[i] + tile->runs.counts[i]);
        }
    }
}

#if RANK_BY_ATOMICS
// Matching is the rare case here, and unrolled in full it would take a third of the build time, so it goes in batches.
// Registers cannot be indexed at run time, so the keys move down after each batch.
#define RANKED_AT_ONCE (ITEMS_PER_THREAD < 10 ? ITEMS_PER_THREAD : 10)
INLINE void stage_by_matching(local tile_storage* storage, tile_state* tile, radix_pass pass) {
    local uint* counters = own_counters(&storage->rank);
    NO_UNROLL
    for (uint done = 0; done < ITEMS_PER_THREAD; done += RANKED_AT_ONCE) {
        UNROLL
        for (uint i = 0; i < RANKED_AT_ONCE; ++i) {
            if (i == ITEMS_PER_THREAD % RANKED_AT_ONCE && done + i == ITEMS_PER_THREAD) return;
            storage->staged.keys[rank_by_matching(&storage->rank, counters, digit_of(pass, tile->keys[i]), ALL_LANES)] =
                tile->keys[i];
        }
        UNROLL
        for (uint i = RANKED_AT_ONCE; i < ITEMS_PER_THREAD; ++i) tile->keys[i - RANKED_AT_ONCE] = tile->keys[i];
    }
}
#else
INLINE void stage_by_matching(local tile_storage* storage, tile_state* tile, radix_pass pass) {
    local uint* counters = own_counters(&storage->rank);
    UNROLL
    for (uint i = 0; i < ITEMS_PER_THREAD; ++i) {
        tile->ranks[i] = rank_by_matching(&storage->rank, counters, digit_of(pass, tile->keys[i]), ALL_LANES);
        storage->staged.keys[tile->ranks[i]] = tile->keys[i];
    }
}
#endif

INLINE void tile_rank(local tile_storage* storage, tile_state* tile, radix_pass pass) {
    // The digits are computed again here. To keep them from tile_count would double the registers.
    pass.digit += read_opaque_zero(&storage->zero);
#if KEY_IS_WORD
    const sort_key_t zero = (sort_key_t)read_opaque_zero(&storage->zero);
    UNROLL
    for (uint i = 0; i < ITEMS_PER_THREAD; ++i) tile->keys[i] ^= zero;
#endif
    if (RANK_BY_ATOMICS && !storage->needs_matching) {
        // The two ways to rank must not share their digits either.
        pass.digit += reread_opaque_zero(&storage->zero);
        local uint* counters = own_counters(&storage->rank);
        UNROLL
        for (uint i = 0; i < ITEMS_PER_THREAD; ++i) {
            storage->staged.keys[rank_by_atomic(counters, digit_of(pass, tile->keys[i]))] = tile->keys[i];
        }
    } else {
        stage_by_matching(storage, tile, pass);
    }
}

INLINE void tile_set_destination(local tile_storage* storage, const tile_state* tile, uint owned, uint digit,
                                 index_t position) {
    storage->displacements[digit] = position - tile->runs.starts[owned];
}
)opencl"};

inline constexpr kernel_file sort_sweep_scatter{"sort/sweep_scatter.cl", {&sort_sweep_rank}, R"opencl(// The end of a radix pass over one tile. It writes the staged keys to the output, with neighbouring work-items on
// neighbouring ranks, and moves the values in the same way. The code for a full tile is unrolled, and all other cases
// take plain loops.
//
// Prelude: what sort/sweep_rank.cl asks for.
// includes sort/sweep_rank.cl

// Returns the index at which the key was written.
INLINE index_t scatter_key(local const tile_storage* storage, radix_pass pass, sort_key_t key, uint rank) {
    const index_t position = storage->displacements[digit_of(pass, key)] + rank;
    pass.output.keys[position] = key;
    return position;
}

// Returns the rank of the `item`-th key of the sorted tile, skipping the ranks of the padding.
INLINE uint rank_of_item(local const tile_storage* storage, const tile_state* tile, uint item) {
    return item < storage->first_padding ? item : item + TILE_SIZE - tile->size;
}

INLINE void scatter_any_keys(local const tile_storage* storage, const tile_state* tile, radix_pass pass) {
    UNROLL_PARTLY
    for (uint item = local_id(); item < tile->size; item += GROUP_SIZE) {
        const uint rank = rank_of_item(storage, tile, item);
        scatter_key(storage, pass, storage->staged.keys[rank], rank);
    }
}

INLINE void scatter_full_keys(local const tile_storage* storage, radix_pass pass, index_t* positions) {
    local const sort_key_t* own = storage->staged.keys + local_id();
    UNROLL
    for (uint i = 0; i < ITEMS_PER_THREAD; ++i)
        positions[i] = scatter_key(storage, pass, own[i * GROUP_SIZE], i * GROUP_SIZE + local_id());
}

#if RANK_BY_ATOMICS

// Returns whether the digits up to that of this pass put `a` before `b`.
INLINE bool goes_before(radix_pass pass, sort_key_t a, sort_key_t b) {
    const uint later_bits = 8 * (sizeof(bits_t) - 1 - pass.digit);
    return (bits_t)(kiln_key(pass.key, a) << later_bits) < (bits_t)(kiln_key(pass.key, b) << later_bits);
}

// The owner of each digit repairs its run by an insertion sort. No key has far to go, because it can be out of order
// only among the keys of its own sub-group.
INLINE void repair_runs(local tile_storage* storage, const tile_state* tile, radix_pass pass) {
    FOR_OWNED_DIGITS(i, digit) {
        local sort_key_t* run = storage->staged.keys + tile->runs.starts[i];
        NO_UNROLL
        for (uint next = 1; next < tile->runs.counts[i]; ++next) {
            const sort_key_t key = run[next];
            uint hole = next;
            NO_UNROLL
            for (; hole > 0 && goes_before(pass, key, run[hole - 1]); --hole) run[hole] = run[hole - 1];
            run[hole] = key;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

// Writes a full tile that may have been ranked by atomics, and checks its order. Returns whether the keys had to be
// repaired, in which case the caller must write them again.
INLINE bool scatter_by_atomics(local tile_storage* storage, const tile_state* tile, radix_pass pass) {
    local const sort_key_t* own = storage->staged.keys + local_id();
    bool is_out_of_order = false;
    UNROLL
    for (int i = 0; i < TILE_SIZE; i += GROUP_SIZE) {
        const sort_key_t key = own[i], before = own[i == 0 && local_id() == 0 ? 0 : i - 1];
        scatter_key(storage, pass, key, i + local_id());
        is_out_of_order |= goes_before(pass, key, before);
    }
    if (is_out_of_order) atomic_or(&storage->is_out_of_order, 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (!storage->is_out_of_order) return false;
    repair_runs(storage, tile, pass);
    return true;
}

#endif
#if VALUE_WORDS == 1

// A value of one word passes through local memory, as its key did.
INLINE void scatter_full_pairs(local tile_storage* storage, const tile_state* tile, radix_pass pass) {
    global const value_word_t* input = pass.input.values + tile->first + item_offset(0);
    index_t positions[ITEMS_PER_THREAD];
    value_word_t values[ITEMS_PER_THREAD];
    scatter_full_keys(storage, pass, positions);
    UNROLL
    for (uint i = 0; i < ITEMS_PER_THREAD; ++i) values[i] = input[i * SUB_GROUP_SIZE];
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL
    for (uint i = 0; i < ITEMS_PER_THREAD; ++i) storage->staged.values[tile->ranks[i]] = values[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    local const value_word_t* own = storage->staged.values + local_id();
    UNROLL
    for (uint i = 0; i < ITEMS_PER_THREAD; ++i) pass.output.values[positions[i]] = own[i * GROUP_SIZE];
}

#endif
#if VALUE_WORDS > 0

// Values of any size are copied directly from the input to the output, with neighbouring work-items on neighbouring
// words.
INLINE void scatter_any_values(local tile_storage* storage, const tile_state* tile, radix_pass pass) {
    const uint first_offset = opaque_value(item_offset(0));
    uint routes[ITEMS_PER_THREAD];
    UNROLL
    for (uint i = 0; i < ITEMS_PER_THREAD; ++i) {
        routes[i] = digit_of(pass, storage->staged.keys[tile->ranks[i]]) << 16 | (first_offset + i * SUB_GROUP_SIZE);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL
    for (uint i = 0; i < ITEMS_PER_THREAD; ++i) storage->staged.routes[tile->ranks[i]] = routes[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (index_t word = local_id(); word < (index_t)tile->size * VALUE_WORDS; word += 4 * GROUP_SIZE) {
        value_word_t words[4];
        index_t destinations[4];
        UNROLL
        for (uint i = 0; i < 4; ++i) {
            const index_t own = min(word + i * GROUP_SIZE, (index_t)tile->size * VALUE_WORDS - 1),
                          part = own % VALUE_WORDS;
            const uint rank = rank_of_item(storage, tile, (uint)(own / VALUE_WORDS)),
                       route = storage->staged.routes[rank];
            words[i] = pass.input.values[(tile->first + (route & 0xffff)) * VALUE_WORDS + part];
            destinations[i] = (storage->displacements[route >> 16] + rank) * VALUE_WORDS + part;
        }
        UNROLL
        for (uint i = 0; i < 4; ++i) {
            if (word + i * GROUP_SIZE < (index_t)tile->size * VALUE_WORDS)
                pass.output.values[destinations[i]] = words[i];
        }
    }
}

#endif

INLINE void tile_scatter(local tile_storage* storage, const tile_state* tile, radix_pass pass) {
    barrier(CLK_LOCAL_MEM_FENCE);
    const bool is_full = tile->size == TILE_SIZE;
#if RANK_BY_ATOMICS
    if (!is_full || scatter_by_atomics(storage, tile, pass)) scatter_any_keys(storage, tile, pass);
#else
#if VALUE_WORDS == 1
    if (is_full) {
        scatter_full_pairs(storage, tile, pass);
        return;
    }
#endif
    index_t positions[ITEMS_PER_THREAD];
    if (is_full)
        scatter_full_keys(storage, pass, positions);
    else
        scatter_any_keys(storage, tile, pass);
#if VALUE_WORDS > 0
    scatter_any_values(storage, tile, pass);
#endif
#endif
}
)opencl"};

inline constexpr kernel_file sort_one_sweep{"sort/one_sweep.cl", {&sort_sweep_scatter, &group_look_back, &group_steps, &port_prefetch}, R"opencl(// A least-significant-digit radix sort that reads and writes the data once for each digit (Adinets and Merrill,
// "Onesweep: A Faster Least Significant Digit Radix Sort for GPUs", 2022). One histogram at the start counts the digits
// of all passes. In a pass, a tile finds where its runs go by decoupled look-back at the tiles before it, with a chain
// for each digit. It beats sort/top_first.cl on short keys.
//
// The steps are the clearing of the states, the histogram and the passes. Each is a launch, or else all are one, which
// costs the least when this is the fallback of another sort and turns out not to be wanted.
//
// Prelude: IS_ONE_LAUNCH, which is 0 or 1; and what sort/sweep_rank.cl and group/look_back.cl ask for, with 32 bits for
// value_t and for shared words.
// includes sort/sweep_scatter.cl

// includes group/look_back.cl
// includes group/steps.cl
// includes port/prefetch.cl

typedef struct {
    uint digit_counts[KEY_DIGITS][RADIX];
    uint ticket, varying_digits;
    uint padding[RADIX - 2];  // It keeps the states aligned.
} sweep_header;

// The header is followed by a look-back state for each tile and digit.
INLINE tile_chain chain_of(global sweep_header* header, uint pass, uint digit) {
    const tile_chain chain = {(global uint*)(header + 1) + digit, RADIX, pass + 1};
    return chain;
}

INLINE uint tiles_in(index_t count) { return (uint)((count + TILE_SIZE - 1) / TILE_SIZE); }

// The work of the first two steps is shared out in as many parts as the grid has work-groups.
INLINE void clear_states(global sweep_header* header, uint tiles, uint part) {
    global uint4* packs = (global uint4*)header;
    const index_t end = sizeof(sweep_header) / sizeof(uint4) + (index_t)tiles * (RADIX / 4);
    NO_UNROLL
    for (index_t i = part * GROUP_SIZE + local_id(); i < end; i += global_size()) packs[i] = 0;
}

// The local counters have a row for each digit and a column for each memory bank. Neighbouring work-items take the
// passes in rotated order and so use different columns. There is therefore no bank conflict, whatever the keys are.
#define BANKS 32
#define COPIES (BANKS / KEY_DIGITS)
#define KEYS_IN_FLIGHT 16

typedef struct {
    uint counters[RADIX][BANKS];
    uint varying;
} histogram_storage;

INLINE void count_key(local uint (*counters)[BANKS], bits_t bits) {
    const uint copy = local_id() / KEY_DIGITS % COPIES;
    UNROLL
    for (uint i = 0; i < KEY_DIGITS; ++i) {
        const uint pass = (local_id() + i) % KEY_DIGITS;
        atomic_inc(&counters[byte_of(bits, pass)][copy * KEY_DIGITS + pass]);
    }
}

INLINE void copy_batch_to_spare(sort_job job, index_t first, const sort_key_t* keys) {
    const columns to = columns_from(job.spare, first);
    UNROLL
    for (uint i = 0; i < KEYS_IN_FLIGHT; ++i) (to.keys + local_id())[i * GROUP_SIZE] = keys[i];
#if VALUE_WORDS > 0
    const columns from = columns_from(job.data, first);
    COPY_WITH_GROUP(value_word_t, to.values, from.values, GROUP_SIZE * KEYS_IN_FLIGHT * VALUE_WORDS)
#endif
}

// This also makes the copy from which an odd number of passes start.
INLINE void count_all_digits(local histogram_storage* storage, sort_job job, global sweep_header* header, uint passes,
                             uint part) {
    const CAPTURES(key) key = job.key;
    const index_t count = job.count;
    local uint(*counters)[BANKS] = storage->counters;
    if (local_id() == 0) storage->varying = 0;
    for (uint i = local_id(); i < RADIX * BANKS; i += GROUP_SIZE) counters[i / BANKS][i % BANKS] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    const index_t batches = count / (GROUP_SIZE * KEYS_IN_FLIGHT);
    NO_UNROLL
    for (index_t batch = part; batch < batches; batch += group_count()) {
        global const sort_key_t* own = job.data.keys + batch * GROUP_SIZE * KEYS_IN_FLIGHT + local_id();
        sort_key_t keys[KEYS_IN_FLIGHT];
        UNROLL
        for (uint i = 0; i < KEYS_IN_FLIGHT; ++i) keys[i] = own[i * GROUP_SIZE];
        UNROLL
        for (uint i = 0; i < KEYS_IN_FLIGHT; ++i) count_key(counters, kiln_key(key, keys[i]));
        if (passes % 2 != 0) copy_batch_to_spare(job, batch * GROUP_SIZE * KEYS_IN_FLIGHT, keys);
    }
    NO_UNROLL
    for (index_t i = batches * GROUP_SIZE * KEYS_IN_FLIGHT + part * GROUP_SIZE + local_id(); i < count;
         i += global_size()) {
        count_key(counters, kiln_key(key, job.data.keys[i]));
        if (passes % 2 != 0) job.spare.keys[i] = job.data.keys[i], move_value(job.spare, i, job.data, i);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const bits_t first = kiln_key(key, job.data.keys[0]);
    uint varying = 0;
    NO_UNROLL
    for (uint i = local_id(); i < RADIX * KEY_DIGITS; i += GROUP_SIZE) {
        const uint digit = i / KEY_DIGITS, pass = i % KEY_DIGITS;
        uint total = 0;
        UNROLL
        for (uint copy = 0; copy < COPIES; ++copy)
            total += counters[digit][(copy + digit) % COPIES * KEY_DIGITS + pass];
        if (total == 0) continue;
        atomic_add(&header->digit_counts[pass][digit], total);
        if (digit != byte_of(first, pass)) varying |= 1U << pass;
    }
    if (varying != 0) atomic_or(&storage->varying, varying);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (local_id() == 0) atomic_or(&header->varying_digits, storage->varying);
}

// Brings the values of this tile into the last-level cache, and the keys of a tile that is about to start.
INLINE void prefetch_input(radix_pass pass, index_t number) {
    if (number + COMPUTE_UNITS >= pass.count / TILE_SIZE) return;
    if (VALUE_WORDS == 1)
        prefetch_bytes(pass.input.values + number * TILE_SIZE, TILE_SIZE * sizeof(value_word_t), local_id(),
                       GROUP_SIZE);
    prefetch_bytes(pass.input.keys + (number + COMPUTE_UNITS) * TILE_SIZE, TILE_SIZE * sizeof(sort_key_t), local_id(),
                   GROUP_SIZE);
}

INLINE void sweep_tile(local tile_storage* storage, radix_pass pass, uint number, global sweep_header* header) {
    // The first tile has no tile to look back at. It starts each digit after all the keys with lower digits.
    digit_runs all = {{0}, {0}};
    if (!TAKES_SHORT_CUTS || number == 0) {
        FOR_OWNED_DIGITS(i, digit) { all.counts[i] = number == 0 ? header->digit_counts[pass.digit][digit] : 0; }
        find_starts(&storage->rank.scan, &all);
    }

    tile_state tile;
    prefetch_input(pass, number);
    tile_count(storage, &tile, pass, number);
    FOR_OWNED_DIGITS(i, digit) {
        publish(chain_of(header, pass.number, digit), number, number == 0 ? INCLUSIVE : AGGREGATE,
                all.starts[i] + tile.runs.counts[i]);
    }
    tile_rank(storage, &tile, pass);
    FOR_OWNED_DIGITS(i, digit) {
        const tile_chain chain = chain_of(header, pass.number, digit);
        const uint start = number == 0 ? all.starts[i] : look_back_alone(ADDITION, chain, number);
        publish(chain, number, INCLUSIVE, start + tile.runs.counts[i]);
        tile_set_destination(storage, &tile, i, digit, start);
    }
    tile_scatter(storage, &tile, pass);
}

INLINE void sweep_or_copy(local tile_storage* storage, radix_pass pass, uint number, global sweep_header* header) {
    const index_t first = (index_t)number * TILE_SIZE, size = min(pass.count - first, (index_t)TILE_SIZE);
    if (pass.copies) copy_with_group(columns_from(pass.output, first), columns_from(pass.input, first), size);
    if (pass.sorts) sweep_tile(storage, pass, number, header);
    end_barriers();
}

// A fallback is wanted if the other sort has written `request` to `verdict`. Without that, the sort is always wanted.
#define REQUEST_PARAMETERS global const uint *verdict, uint request
#define IS_WANTED (count != 0 && (verdict == 0 || *verdict == request))

#if IS_ONE_LAUNCH

KERNEL void sort(JOB_PARAMETERS, global sweep_header* header, REQUEST_PARAMETERS, uint passes,
                 global step_counters* counters) {
    BIND_JOB;
    local union {
        tile_storage tile;
        histogram_storage histogram;
    } storage;
    local uint slot;
    if (!IS_WANTED) return;
    const uint parts = (uint)group_count(), tiles = tiles_in(count);
    step_runner steps = start_steps(counters, 2 * parts + passes * tiles);
    uint ticket = next_part(&slot, &steps);
    for (; ticket < parts; ticket = next_part(&slot, &steps)) {
        enter_step(&steps, 0);
        clear_states(header, tiles, ticket);
    }
    for (; ticket < 2 * parts; ticket = next_part(&slot, &steps)) {
        enter_step(&steps, parts);
        count_all_digits(&storage.histogram, job, header, passes, ticket - parts);
    }
    for (uint varying_digits = 0; ticket < steps.tickets; ticket = next_part(&slot, &steps)) {
        const uint digit = (ticket - 2 * parts) / tiles, number = (ticket - 2 * parts) % tiles;
        if (enter_step(&steps, ticket - number)) varying_digits = header->varying_digits;
        sweep_or_copy(&storage.tile, plan_pass(job, passes, varying_digits, digit), number, header);
    }
}

#else

// If the sort is not wanted, this leaves a header in which no digit varies.
KERNEL void clear(JOB_PARAMETERS, global sweep_header* header, REQUEST_PARAMETERS) {
    BIND_JOB;
    clear_states(header, IS_WANTED ? tiles_in(job.count) : 0, (uint)group_id());
}

KERNEL void histogram(JOB_PARAMETERS, global sweep_header* header, REQUEST_PARAMETERS, uint passes) {
    BIND_JOB;
    local histogram_storage storage;
    if (IS_WANTED) count_all_digits(&storage, job, header, passes, (uint)group_id());
}

KERNEL void sweep(JOB_PARAMETERS, global sweep_header* header, uint passes, uint digit) {
    BIND_JOB;
    local tile_storage storage;
    local uint ticket;
    const radix_pass pass = plan_pass(job, passes, header->varying_digits, digit);
    if ((TAKES_SHORT_CUTS && !pass.sorts && !pass.copies) || is_past_limit(group_id(), tiles_in(count))) return;
    sweep_or_copy(&storage, pass, take_ticket(&ticket, &header->ticket, (uint)groups_in_use(TILE_SIZE, count)), header);
}

#endif
)opencl"};

inline constexpr kernel_file sort_plan_split{"sort/plan_split.cl", {&sort_work_lists}, R"opencl(// The second step of a level of sort/top_first.cl. A work-group sums the counts of a segment, which tells where each
// digit goes. It then lists what the split will leave: a segment for each digit that is too long for a tile, and
// buckets for the others.
//
// Prelude: what sort/work_lists.cl asks for.
// includes sort/work_lists.cl

#define ROWS_IN_FLIGHT (SUB_GROUP_SIZE < 32 ? 8 : 24)  // GPUs with narrow sub-groups have fewer registers.

// Replaces each chunk's count of a digit by that of the chunks before it, and returns the total.
INLINE index_t sum_over_chunks(work_lists lists, segment own, uint digit) {
    global index_t* column = row_of(lists, own.first_tile) + digit;
    const size_t stride = lists.most_digits;
    const uint chunks = chunks_in(own);
    index_t sum = 0;
    uint done = 0;
    NO_UNROLL
    for (; done + ROWS_IN_FLIGHT <= chunks; done += ROWS_IN_FLIGHT, column += ROWS_IN_FLIGHT * stride) {
        index_t counts[ROWS_IN_FLIGHT];
        UNROLL
        for (uint i = 0; i < ROWS_IN_FLIGHT; ++i) counts[i] = column[i * stride];
        UNROLL
        for (uint i = 0; i < ROWS_IN_FLIGHT; ++i) {
            column[i * stride] = sum;
            sum += counts[i];
        }
    }
    NO_UNROLL
    for (; done < chunks; done += 4, column += 4 * stride) {
        index_t counts[4];
        UNROLL
        for (uint i = 0; i < 4; ++i) counts[i] = done + i < chunks ? column[i * stride] : 0;
        UNROLL
        for (uint i = 0; i < 4; ++i) {
            if (done + i < chunks) column[i * stride] = sum;
            sum += counts[i];
        }
    }
    return sum;
}

// What one digit of a split adds to the lists: a segment, buckets, or nothing.
typedef struct {
    index_t first, size;
    bool is_in_spare;
    uchar passes;
} part;

// A number of entries in each list, or a place in each.
enum { SEGMENTS, CHUNKS, TILES, BUCKETS, LIST_COUNT };

INLINE bool needs_split(part of) { return of.size > TILE_SIZE && of.passes != 0; }

// Equal keys may be any number, and are cut into pieces. They need nothing more if they are on the right side.
INLINE uint buckets_in(part of) {
    if (needs_split(of) || (of.passes == 0 && !of.is_in_spare)) return 0;
    return (uint)((of.size + MAX_BUCKET_SIZE - 1) / MAX_BUCKET_SIZE);
}

// Takes places after those that the work-group has counted in `taken` so far.
INLINE void take_places(work_lists lists, part of, local uint* taken, uint* places) {
    const segment added = make_segment(lists, of.first, of.size, of.is_in_spare);
    const uint entries[LIST_COUNT] = {needs_split(of), needs_split(of) ? chunks_in(added) : 0,
                                      needs_split(of) ? tiles_in(of.size) : 0, buckets_in(of)};
    UNROLL
    for (uint list = 0; list < LIST_COUNT; ++list) places[list] = atomic_add(taken + list, entries[list]);
}

// Turns the work-group's counts into where its entries start, with one global atomic for each list.
INLINE void reserve_places(work_lists lists, uint level, local uint* taken) {
    global level_sizes* sizes = &lists.sizes->levels[level];
    const uint list = local_id();
    if (list >= LIST_COUNT) return;
    taken[list] = atomic_add(list == SEGMENTS ? &sizes->segments
                             : list == CHUNKS ? &sizes->chunks
                             : list == TILES  ? &sizes->tiles
                                              : &lists.sizes->buckets,
                             taken[list]);
}

INLINE void add_part(work_lists lists, uint level, part of, local const uint* starts, const uint* places) {
    NO_UNROLL
    for (uint i = 0; i < buckets_in(of); ++i) {
        const index_t done = (index_t)i * MAX_BUCKET_SIZE;
        lists.buckets[starts[BUCKETS] + places[BUCKETS] + i] =
            (bucket){of.first + done, (ushort)min(of.size - done, (index_t)MAX_BUCKET_SIZE), of.is_in_spare, of.passes};
    }
    if (!needs_split(of)) return;
    const uint number = starts[SEGMENTS] + places[SEGMENTS];
    segment added = make_segment(lists, of.first, of.size, of.is_in_spare);
    added.first_tile = starts[TILES] + places[TILES];
    *segment_at(lists, level, number) = added;
    NO_UNROLL
    for (uint i = 0; i < chunks_in(added); ++i)
        lists.chunks[starts[CHUNKS] + places[CHUNKS] + i] = (chunk_entry){number, i};
}

typedef struct {
    index_t starts[RADIX + 1];
    ushort pack_ends[RADIX];  // For the first digit of a pack, this is the digit after its last, and otherwise 0.
    uint taken[LIST_COUNT];
    group_scan_storage scan;
    vote_storage votes;
} plan_storage;

// Packs neighbouring digits together for as long as they fit a tile.
INLINE void pack_digits(local plan_storage* storage, uint digits) {
    uint first = 0;
    index_t limit = TILE_SIZE;
    UNROLL_PARTLY
    for (uint digit = 1; digit < digits; ++digit) {
        const index_t start = storage->starts[digit], end = storage->starts[digit + 1];
        storage->pack_ends[first] = (ushort)digit;
        first = end > limit ? digit : first;
        limit = end > limit ? start + TILE_SIZE : limit;
    }
    storage->pack_ends[first] = (ushort)digits;
}

INLINE void plan_splits(local plan_storage* storage, work_lists lists, uint level, uint own_part) {
    group_votes votes = open_votes(&storage->votes);
    FOR_WORK_OF(own_part, number, lists.sizes->levels[level].segments) {
        const segment own = *segment_at(lists, level, number);
        const digit_grid grid = lists.plans[number].grid;
        global const cell_table* table = lists.tables + lists.plans[number].table;
        digit_runs runs;
        FOR_OWNED_DIGITS(i, digit) { runs.counts[i] = digit < grid.digits ? sum_over_chunks(lists, own, digit) : 0; }
        find_starts(&storage->scan, &runs);
        if (local_id() < LIST_COUNT) storage->taken[local_id()] = 0;
        bool has_all = false;
        FOR_DIGITS_OF(grid, i, digit) {
            row_of(lists, own.first_tile)[digit] = own.first + runs.starts[i];
            storage->starts[digit + 1] = runs.starts[i] + runs.counts[i];
            storage->pack_ends[digit] = 0;
            has_all |= runs.counts[i] == own.size;
        }
        const bool must_move = IS_ARGSORT && level == 0;
        const bool stays = group_or(&votes, !must_move && has_all) != 0;
        if (local_id() == 0) pack_digits(storage, grid.digits);
        if (local_id() == 0 && !stays) {
            lists.plans[number].moves = true;
            atomic_or(&lists.sizes->levels[level].moves, true);
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        part parts[OWNED_DIGITS];
        uint places[OWNED_DIGITS][LIST_COUNT];
        FOR_DIGITS_OF(grid, i, digit) {
            const uint end = storage->pack_ends[digit];
            parts[i].first = own.first + runs.starts[i];
            parts[i].size = end == 0 ? 0 : storage->starts[end] - runs.starts[i];
            parts[i].is_in_spare = stays ? own.is_in_spare : !own.is_in_spare;
            // Keys that were uneven in the segment are likely to have many ties in their bucket.
            parts[i].passes =
                parts[i].size > TILE_SIZE && is_one_key(grid, table, digit) ? 0 : FIRST_PASSES + grid.has_table;
            take_places(lists, parts[i], storage->taken, places[i]);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        reserve_places(lists, level + 1, storage->taken);
        barrier(CLK_LOCAL_MEM_FENCE);
        FOR_DIGITS_OF(grid, i, digit) { add_part(lists, level + 1, parts[i], storage->taken, places[i]); }
    }
}
)opencl"};

inline constexpr kernel_file sort_scatter{"sort/scatter.cl", {&sort_digit_map}, R"opencl(// Splits one tile. The work-group ranks the keys by their digit and reorders them in local memory, so that the keys of
// each digit form a run that can be written with coalesced stores.
//
// Prelude: what sort/digit_map.cl asks for.
// includes sort/digit_map.cl

#define CHECKS_RANKS (HAS_ORIGINS && RANK_BY_ATOMICS)

typedef struct {
    tile_storage tile;
    index_t displacements[RADIX];  // what turns a rank in the tile into an index of the output
} scatter_storage;

// Stages the items in the order of their digits, and gives each digit's owner its run. Whatever the map reads from
// local memory may be written just before this call.
INLINE void order_by_digit(local tile_storage* storage, group_votes* votes, digit_map map, held_items* items, uint size,
                           digit_runs* runs) {
    share own = own_share(size);
    rank_clear(&storage->rank);
    bool is_exact = needs_exact_ranks(votes, own, items->keys);
    if (!RANK_BY_ATOMICS && HAS_ORIGINS) is_exact = true;
    FOR_BATCHES(first) {
        uint digits[ITEMS_PER_THREAD];
        find_digits(map, items->keys, digits, first);
        count_batch(storage, own, items, digits, first);
    }
    rank_scan(&storage->rank, runs);
    own = own_share(size);
    FOR_ROUNDS(i) set_origin(items, i, offset_of(own, i));
    stage_items(storage, own, items, is_exact);
}

INLINE void scatter_keys(local const scatter_storage* storage, digit_map map, share own, global sort_key_t* output,
                         index_t* positions) {
    FOR_BATCHES(first) {
        sort_key_t keys[ITEMS_PER_THREAD];
        uint digits[ITEMS_PER_THREAD];
        FOR_BATCH(i, first) keys[i] = OWN_ITEM(storage->tile.staged.keys, own, i);
        find_digits(map, keys, digits, first);
        FOR_BATCH(i, first) positions[i] = storage->displacements[digits[i]] + offset_of(own, i);
        WHERE_HELD(own, FOR_BATCH(i, first), i, output[positions[i]] = keys[i])
    }
}

#if CHECKS_RANKS

// Returns the work-item's part of the number of items that have passed the one before them in their run. The origins
// may descend where a run starts, so the digits' owners take those places off again.
INLINE uint count_misranked(local const ushort* origins, const digit_runs* runs, uint size) {
    const uint first = opaque_value(local_id() * TIE_WINDOW);
    uint descents = 0;
    if (first + TIE_WINDOW < size) {
        UNROLL
        for (uint i = 0; i < TIE_WINDOW; ++i) descents += (origins + first)[i + 1] < (origins + first)[i];
    } else {
        NO_UNROLL
        for (uint rank = first + 1; rank < size; ++rank) descents += origins[rank] < origins[rank - 1];
    }
    FOR_OWNED_DIGITS(i, digit) {
        const uint start = (uint)runs->starts[i];
        descents -= runs->counts[i] != 0 && origins[start] < origins[EXCESS(start, 1U)];
    }
    return descents;
}

// The owner of each digit repairs its run by an insertion sort, and the keys are written again. No item has far to go,
// because it can be out of order only among those of its own share.
INLINE void repair_runs(local scatter_storage* storage, const digit_runs* runs, digit_map map,
                        global sort_key_t* output, uint size) {
    local tile_storage* tile = &storage->tile;
    FOR_OWNED_DIGITS(i, digit) {
        const uint start = (uint)runs->starts[i], end = min(start + (uint)runs->counts[i], size);
        NO_UNROLL
        for (uint next = start + 1; next < end; ++next) {
            const staged_item item = item_at(tile, next);
            uint hole = next;
            NO_UNROLL
            for (; hole > start && item.origin < tile->origins[hole - 1]; --hole)
                put_item(tile, hole, item_at(tile, hole - 1));
            put_item(tile, hole, item);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    NO_UNROLL
    for (uint rank = local_id(); rank < size; rank += GROUP_SIZE) {
        const sort_key_t key = tile->staged.keys[rank];
        output[storage->displacements[digit_of(map, key)] + rank] = key;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

#endif

// `items` holds the keys of `input`. The owner of each digit gives the index in `output` at which its run goes. If it
// `makes_indices`, the values are not read, but count up from `first_index`.
INLINE void split_tile(local scatter_storage* storage, group_votes* votes, digit_map map, held_items* items,
                       columns input, uint size, columns output, const index_t* destinations, bool makes_indices,
                       index_t first_index) {
    digit_runs runs;
    order_by_digit(&storage->tile, votes, map, items, size, &runs);
    FOR_OWNED_DIGITS(i, digit) { storage->displacements[digit] = destinations[i] - runs.starts[i]; }
    barrier(CLK_LOCAL_MEM_FENCE);

    const share own = own_share(size);
    index_t positions[ITEMS_PER_THREAD];
#if CHECKS_RANKS
    const uint misranked = count_misranked(storage->tile.origins, &runs, size);
#endif
    scatter_keys(storage, map, own, output.keys, positions);
    (void)input, (void)makes_indices, (void)first_index;
#if VALUE_WORDS == 1
    value_word_t values[ITEMS_PER_THREAD];
    if (makes_indices) {
        FOR_ROUNDS(i) values[i] = (value_word_t)(first_index + offset_of(own, i));
    } else {
        LOAD_ITEMS(value_word_t, values, own, input.values)
    }
#endif
#if CHECKS_RANKS
    const bool is_unstable = group_add(votes, misranked) != 0;
    if (is_unstable || !TAKES_SHORT_CUTS) repair_runs(storage, &runs, map, output.keys, is_unstable ? size : 0);
#elif VALUE_WORDS == 1
    barrier(CLK_LOCAL_MEM_FENCE);
#endif

#if VALUE_WORDS == 1
    stage_values(&storage->tile, own, values);
    FOR_BATCHES(first) {
        FOR_BATCH(i, first) values[i] = sorted_value(&storage->tile, own, i);
        WHERE_HELD(own, FOR_BATCH(i, first), i, output.values[opaque_index(positions[i])] = values[i])
    }
#elif VALUE_WORDS > 1
    GATHER_VALUES(&storage->tile, output.values, input.values, size, rank,
                  storage->displacements[digit_of(map, storage->tile.staged.keys[rank])] + rank)
#endif
}
)opencl"};

inline constexpr kernel_file sort_split_tiles{"sort/split_tiles.cl", {&port_prefetch, &sort_scatter, &sort_work_lists}, R"opencl(// The third step of a level of sort/top_first.cl. A work-group moves the items of a tile to where their digits go.
//
// Prelude: what sort/work_lists.cl asks for.
// includes port/prefetch.cl
// includes sort/scatter.cl
// includes sort/work_lists.cl

#define SHORT_RUN_BYTES 120
#define RUNS_AT_ONCE 16

// A write that covers only part of a sector makes the cache fetch the rest from memory, and every run ends in such a
// sector. With short runs those scattered fetches are what limits a split. So the tiles take turns to fetch, in one
// piece, where the next few runs of a digit will go.
INLINE void prefetch_runs(global const void* first, uint item_bytes, index_t items_left, uint digits) {
    if (TILE_SIZE * item_bytes > SHORT_RUN_BYTES * digits) return;
    const uint items = (uint)min((index_t)(RUNS_AT_ONCE * TILE_SIZE / digits), items_left);
    prefetch_bytes(first, items * item_bytes, 0, 1);
}

INLINE void prefetch_destination(columns to, index_t items_left, uint digits) {
    prefetch_runs(to.keys, sizeof(sort_key_t), items_left, digits);
    if (VALUE_WORDS == 1) prefetch_runs(to.values, sizeof(value_word_t), items_left, digits);
}

typedef struct {
    scatter_storage scatter;
    cell_table table;
} split_storage;

INLINE void split_own_tiles(local split_storage* storage, sort_job job, work_lists lists, uint level, uint own_part) {
    group_votes votes = open_votes(&storage->scatter.tile.votes);
    const level_sizes work = lists.sizes->levels[level];
    FOR_WORK_OF(own_part, number, work.moves ? work.tiles : 0) {
        const tile_entry own = lists.tiles[number];
        const split_plan plan = lists.plans[own.segment];
        const digit_map map = {job.key, plan.grid, &storage->table};
        const columns input = side_of(job, own.is_in_spare, own.first);
        const share own_items = own_share(own.size);
        held_items items;
        LOAD_ITEMS(sort_key_t, items.keys, own_items, input.keys)
        index_t positions[OWNED_DIGITS] = {0};
        FOR_DIGITS_OF(plan.grid, i, digit) {
            positions[i] = row_of(lists, own.segment_row)[digit];
            if (own.chunk_row != own.segment_row) positions[i] += row_of(lists, own.chunk_row)[digit];
            if (own.tile_row != own.chunk_row) positions[i] += row_of(lists, own.tile_row)[digit];
        }
        if (!plan.moves) continue;
        FOR_DIGITS_OF(plan.grid, i, digit) {
            if ((number + digit) % RUNS_AT_ONCE == 0) {
                prefetch_destination(side_of(job, !own.is_in_spare, positions[i]), job.count - positions[i],
                                     plan.grid.digits);
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint i = local_id(); plan.grid.has_table && i < CELLS / 4; i += GROUP_SIZE) {
            storage->table.packs[i] = lists.tables[plan.table].packs[i];
        }
        split_tile(&storage->scatter, &votes, map, &items, input, own.size, side_of(job, !own.is_in_spare, 0),
                   positions, IS_ARGSORT && level == 0, own.first);
    }
}
)opencl"};

inline constexpr kernel_file sort_splitters{"sort/splitters.cl", {&sort_sample, &sort_tile_sort}, R"opencl(// A sample sort in two launches, for an input of fewer than GROUP_SIZE tiles, whose time would otherwise be that of its
// many launches. The first sorts each tile into `spare`, and beside them a random sample. Evenly spaced keys of the
// sample are the splitters. In the second launch, a work-group cuts every tile at two neighbouring splitters, brings
// the pieces together where they belong, and sorts them there. Each work-item looks after one tile.
//
// Long keys that are crowded at every scale would cost both launches a pass for each byte. A tile that meets those may
// give up, by writing the sort's seed to `verdict`, and sort/one_sweep.cl then sorts the untouched input.
//
// Prelude: MAY_GIVE_UP, which is 0 or 1; and what sort/tile_sort.cl asks for, with values of at most one word.
// includes sort/sample.cl
// includes sort/tile_sort.cl

#define SAMPLE_PARAMETERS global sort_key_t *sample_keys, global value_word_t *sample_values, uint sample_size
#define VERDICT_PARAMETERS global uint *verdict, uint seed

// There are twice as many buckets as would just fit, so that few overflow.
INLINE uint bucket_count(uint count, uint tile_size) { return (uint)groups_in_use(tile_size, 2 * count); }

// The middle work-group takes the sample, which is the longest task. Those at the ends are the first to share a compute
// unit. The sample's values are never read.
KERNEL void sort_tiles_and_sample(JOB_PARAMETERS, SAMPLE_PARAMETERS, uint tile_size, VERDICT_PARAMETERS) {
    BIND_JOB;
    local sort_storage storage;
    const index_t middle = group_count() / 2, first = (group_id() - (group_id() > middle)) * tile_size;
    const bool is_sample = group_id() == middle;
    if (is_past_limit(is_sample ? 0 : first, count)) return;
    group_votes votes = open_votes(&storage.tile.votes);
    if (is_sample) {
        sort_key_t keys[ITEMS_PER_THREAD];
        FOR_ROUNDS(i) {
            const uint stratum = min(i * GROUP_SIZE + local_id(), sample_size - 1);
            keys[i] = job.data.keys[sampled_index(stratum, sample_size, count, seed)];
        }
        FOR_ROUNDS(i) sample_keys[i * GROUP_SIZE + local_id()] = keys[i];
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    columns input = side_of(job, false, first), output = side_of(job, true, first);
    input.keys = is_sample ? sample_keys : input.keys;
    output.keys = is_sample ? sample_keys : output.keys;
    input.values = is_sample ? sample_values : input.values;
    output.values = is_sample ? sample_values : output.values;
    const uint size = is_sample ? sample_size : (uint)min((index_t)tile_size, count - first);
    const bool is_sorted = sort_tile(&storage, &votes, key, input, output, 0, size, plan_by_estimate(MAY_GIVE_UP));
    if (MAY_GIVE_UP && !is_sorted && local_id() == 0) atomic_xchg(verdict, seed);
}

// A work-item's tile, which is empty if there are fewer tiles than work-items.
typedef struct {
    CAPTURES(key) key;
    global const sort_key_t* keys;
    uint first, size;
} sorted_tile;

// A place in the output, and how many items of the work-item's tile go before it.
typedef struct {
    uint rank, own;
} cut;

// Counts the tile's keys that are less than bits[0], and those less than bits[1]. Where `takes_equal` says so, a count
// includes the equal ones. The two searches overlap their round trips to memory.
INLINE uint2 count_below(sorted_tile tile, const bits_t* bits, const bool* takes_equal) {
    uint counts[2] = {0, 0};
    NO_UNROLL
    for (uint step = (1U << bit_width(tile.size)) / 2; step != 0; step /= 2) {
        UNROLL
        for (uint i = 0; i < 2; ++i) {
            const uint next = min(counts[i] + step, tile.size);
            const bits_t found = kiln_key(tile.key, tile.keys[tile.first + next - 1]);
            counts[i] = (found < bits[i]) | (takes_equal[i] & (found == bits[i])) ? next : counts[i];
        }
    }
    return (uint2)(counts[0], counts[1]);
}

INLINE group_sums sum_over_tiles(local sort_storage* storage, uint number) {
    barrier(CLK_LOCAL_MEM_FENCE);
    return group_sum(&storage->tile.rank.scan, number, GROUP_SIZE);
}

// The keys that equal a splitter. A cut among them takes those of the earlier tiles first, which keeps the sort stable.
typedef struct {
    cut start;
    uint own;  // how many are in the work-item's tile
    group_sums sums;
} equal_keys;

INLINE equal_keys sum_equals(local sort_storage* storage, uint lower, uint upper) {
    const cut start = {sum_over_tiles(storage, lower).all, lower};
    return (equal_keys){start, upper - lower, sum_over_tiles(storage, upper - lower)};
}

INLINE cut cut_after(equal_keys equals, uint taken) {
    taken = min(taken, equals.sums.all);
    return (cut){equals.start.rank + taken, equals.start.own + min(EXCESS(taken, equals.sums.lower), equals.own)};
}

// Finds the cuts before and after the work-group's bucket, and returns whether all keys between them are equal.
//
// A splitter that is frequent in the sample is worth a second search. It divides its equals as it divides those in the
// sample, which the last work-item searches in place of a tile. Any other splitter cuts before its equals.
INLINE bool cut_out_bucket(local sort_storage* storage, sorted_tile tile, sorted_tile sample, uint buckets, cut* cuts) {
    bits_t splitters[2];
    bool is_frequent[2];
    uint at[2];
    UNROLL
    for (uint i = 0; i < 2; ++i) {
        at[i] = clamp(((uint)group_id() + i) * sample.size / buckets, 1U, sample.size - 2);
        global const sort_key_t* found = sample.keys + at[i];
        splitters[i] = kiln_key(tile.key, *found);
        const bits_t before = kiln_key(tile.key, found[-1]), after = kiln_key(tile.key, found[1]);
        is_frequent[i] = splitters[i] == before || splitters[i] == after;
    }

    const bool has_sample = local_id() == GROUP_SIZE - 1, is_one_key = splitters[0] == splitters[1];
    sorted_tile searched = tile;
    if (has_sample) searched.keys = sample.keys, searched.first = 0, searched.size = sample.size;
    const bool first_search[2] = {false, is_one_key}, second_search[2] = {true, true};
    uint2 lower = count_below(searched, splitters, first_search), upper = lower;
    if (is_one_key) {
        upper = lower.yy, lower = lower.xx;
    } else if (is_frequent[0] || is_frequent[1]) {
        upper = count_below(searched, splitters, second_search);
    }

    local uint* fractions = storage->tile.rank.counters.words[0];  // They count in 2^-32.
    UNROLL
    for (uint i = 0; i < 2; ++i) {
        const uint bucket = (uint)group_id() + i;
        uint2 run = i == 0 ? (uint2)(lower.x, upper.x) : (uint2)(lower.y, upper.y);
        if (has_sample) fractions[i] = is_frequent[i] ? ((at[i] - run.x) << 16) / (run.y - run.x) << 16 : 0;
        if (!is_frequent[i]) run.y = run.x;
        if (has_sample || bucket == 0 || bucket == buckets) run = bucket == 0 ? 0 : tile.size;
        const equal_keys equals = sum_equals(storage, run.x, run.y);
        cuts[i] = cut_after(equals, mul_hi(fractions[i], equals.sums.all));
    }
    return is_one_key && group_id() != 0 && group_id() + 1 != buckets;
}

// The pieces of the tiles between two cuts, laid end to end. They borrow the counters' memory.
typedef struct {
    local uint *starts, *sources;
} piece_list;

INLINE piece_list list_pieces(local sort_storage* storage, sorted_tile tile, cut from, cut to) {
    local uint* words = storage->tile.rank.counters.words[0];
    const piece_list pieces = {words, words + GROUP_SIZE};
    const uint start = sum_over_tiles(storage, to.own - from.own).lower;
    pieces.starts[local_id()] = start;
    pieces.sources[local_id()] = tile.first + from.own;
    barrier(CLK_LOCAL_MEM_FENCE);
    return pieces;
}

// Returns the index in `spare` of an item of the pieces.
INLINE uint source_of(piece_list pieces, uint item) {
    uint piece = 0;
    UNROLL
    for (uint step = GROUP_SIZE / 2; step != 0; step /= 2) piece += pieces.starts[piece + step] <= item ? step : 0;
    return pieces.sources[piece] + item - pieces.starts[piece];
}

#define ITEMS_IN_FLIGHT 4

INLINE void gather_pieces(piece_list pieces, columns from, columns to, uint size) {
    NO_UNROLL
    for (uint first = local_id(); first < size; first += ITEMS_IN_FLIGHT * GROUP_SIZE) {
        sort_key_t keys[ITEMS_IN_FLIGHT];
        value_word_t values[ITEMS_IN_FLIGHT];
        UNROLL
        for (uint i = 0; i < ITEMS_IN_FLIGHT; ++i) {
            const uint source = source_of(pieces, min(first + i * GROUP_SIZE, size - 1));
            keys[i] = from.keys[source];
            if (VALUE_WORDS == 1) values[i] = from.values[source];
        }
        UNROLL
        for (uint i = 0; i < ITEMS_IN_FLIGHT; ++i) {
            if (first + i * GROUP_SIZE >= size) continue;
            to.keys[first + i * GROUP_SIZE] = keys[i];
            if (VALUE_WORDS == 1) to.values[first + i * GROUP_SIZE] = values[i];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

KERNEL void sort_between_splitters(JOB_PARAMETERS, SAMPLE_PARAMETERS, uint tile_size, VERDICT_PARAMETERS) {
    BIND_JOB;
    (void)sample_values;
    local sort_storage storage;
    const uint buckets = bucket_count((uint)count, tile_size);
    if (MAY_GIVE_UP && *verdict == seed) return;
    if (is_past_limit(0, count) || is_past_limit(group_id(), buckets)) return;
    group_votes votes = open_votes(&storage.tile.votes);
    const uint first = local_id() * tile_size;
    const sorted_tile tile = {key, job.spare.keys, first, min(tile_size, EXCESS((uint)count, first))};
    const sorted_tile sample = {key, sample_keys, 0, sample_size};
    cut cuts[2];
    const bool is_sorted = cut_out_bucket(&storage, tile, sample, buckets, cuts) && TAKES_SHORT_CUTS;

    // Now and then a bucket is too long for a tile. It is then cut at one of its own keys, until a part is short
    // enough.
    NO_UNROLL
    for (cut from = cuts[0], to = cuts[1]; from.rank < cuts[1].rank;) {
        const piece_list pieces = list_pieces(&storage, tile, from, to);
        const uint size = to.rank - from.rank;
        if (size > TILE_SIZE) {
            const bits_t pivot = kiln_key(key, job.spare.keys[source_of(pieces, size / 2)]);
            const bits_t both[2] = {pivot, pivot};
            const bool takes_equal[2] = {false, true};
            const uint2 run = count_below(tile, both, takes_equal);
            const equal_keys equals = sum_equals(&storage, run.x, run.y);
            to = cut_after(equals, EXCESS(from.rank + TILE_SIZE, equals.start.rank));
            continue;
        }
        const columns part = columns_from(job.data, from.rank);
        gather_pieces(pieces, job.spare, part, size);
        if (!is_sorted) sort_tile(&storage, &votes, key, part, part, 0, size, plan_by_estimate(false));
        from = to;
        to = cuts[1];
    }
}
)opencl"};

inline constexpr kernel_file sort_three_sides{"sort/three_sides.cl", {&group_chunk, &group_sum}, R"opencl(// Moves items to three sides of an output, in no fixed order, on any GPU. A work-group sorts a tile by side in local
// memory, and reserves room on each side with one atomic addition, so it waits for no other.
//
// Prelude: item_t; a value_t of 32 bits; tiles of fewer than 2^16 items; what group/chunk.cl and group/sum.cl ask for;
// and these functions:
//     load(i)                  returns an item
//     side(item)               returns 0, 1 or 2
//     start(side)              returns where a side begins in the output
//     store(position, item)
// includes group/chunk.cl
// includes group/sum.cl

typedef struct {
    item_t items[TILE_SIZE];
    uint shifts[3];  // These lead from an item's place in the tile to its position in the output.
    group_scan_storage scan;
} sides_storage;

// One word counts the items of the first two sides, in its halves. The others are on the third.
INLINE uint tally_of(uint side) { return side == 2 ? 0 : 1U << 16 * side; }

KERNEL void move_to_sides(PARAMETERS(load), PARAMETERS(side), PARAMETERS(start), PARAMETERS(store), COUNT_PARAMETERS,
                          global uint* filled, index_t filled_offset) {
    BIND(load);
    BIND(side);
    BIND(start);
    BIND(store);
    BIND_COUNT;
    if (is_past_limit((ulong)group_id() * TILE_SIZE, count)) return;
    local sides_storage storage;
    const chunk tile = chunk_at((ulong)group_id() * TILE_SIZE, TILE_SIZE, count);
    const uint size = size_of_tile(tile);

    item_t items[ITEMS_PER_THREAD];
    uint tallies[ITEMS_PER_THREAD], tally = 0;
    UNROLL
    for (uint k = 0; k < ITEMS_PER_THREAD; ++k)
        items[k] = kiln_load(load, tile.first + min(k * GROUP_SIZE + local_id(), size - 1));
    UNROLL
    for (uint k = 0; k < ITEMS_PER_THREAD; ++k) {
        tallies[k] = k * GROUP_SIZE + local_id() < size ? tally_of(kiln_side(side, items[k])) : 0;
        tally += tallies[k];
    }
    const group_sums sums = group_sum(&storage.scan, tally, GROUP_SIZE);
    const uint second = sums.all & 0xffff, third = second + (sums.all >> 16);
    UNROLL_PARTLY
    for (uint each = local_id(); each < 3; each += GROUP_SIZE) {
        const uint first = each == 0   ? 0
                           : each == 1 ? second
                                       : third,
                   end = each == 0   ? second
                         : each == 1 ? third
                                     : size;
        const uint reserved = end == first ? 0 : atomic_add(filled + filled_offset + each, end - first);
        storage.shifts[each] = (uint)kiln_start(start, each) + reserved - first;
    }

    // The lower work-items have this many items in all, which is fewer in a partial tile.
    const uint lower_items = size / GROUP_SIZE * local_id() + min(size % GROUP_SIZE, local_id());
    uint next = sums.lower + (second << 16),
         next_of_third = third + lower_items - (sums.lower & 0xffff) - (sums.lower >> 16);
    UNROLL
    for (uint k = 0; k < ITEMS_PER_THREAD; ++k) {
        const uint place = tallies[k] == 0 ? next_of_third++ : tallies[k] == 1 ? next & 0xffff : next >> 16;
        next += tallies[k];
        if (k * GROUP_SIZE + local_id() < size) storage.items[place] = items[k];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL
    for (uint k = 0; k < ITEMS_PER_THREAD; ++k) {
        const uint place = k * GROUP_SIZE + local_id();
        if (place < size)
            kiln_store(store, storage.shifts[(place >= second) + (place >= third)] + place, storage.items[place]);
    }
}
)opencl"};

inline constexpr kernel_file sort_top_first{"sort/top_first.cl", {&group_steps, &sort_count_digits, &sort_last_resort, &sort_plan_split, &sort_split_tiles, &sort_tile_sort}, R"opencl(// A stable radix sort from the top digit down, for any GPU (after Stehle and Jacobsen, "A Memory Bandwidth-Efficient
// Hybrid Radix Sort on GPUs", 2017). Two splits leave buckets that fit local memory, where all other bits cost one more
// read and write, however long the keys are. No work-group needs to wait for another.
//
// A level splits all segments, in three steps: count_digits, plan_split and split_tiles. The host knows nothing of the
// keys, and enqueues as many levels as the worst ones need. Those that have no segment do nothing. Each step is a
// launch, but where work-groups may wait for each other, all levels beyond the usual ones share one. Last, sort_buckets
// brings everything to its end in the user's arrays.
//
// Keys that are crowded at every scale, such as those with few bits set, need many levels. Where sort/one_sweep.cl can
// run, the first sample therefore decides whether to give up, and leave the keys to that.
//
// An argsort's first level gets the user's keys in place of `data`'s. It always moves them, and makes their indices as
// it does.
//
// A tile finds where its keys of a digit go by adding up to three rows of counts. Each chunk has a row that counts the
// chunks before it, and each tile one that counts the tiles before it in its chunk. The first of either needs none. So
// the first chunk's row holds where each digit starts, and a segment has as many rows as tiles.
//
// Prelude: JOINS_STEPS, which is 1 if steps can share a launch; and what sort/work_lists.cl and group/steps.cl ask for.
// includes group/steps.cl
// includes sort/count_digits.cl
// includes sort/last_resort.cl
// includes sort/plan_split.cl
// includes sort/split_tiles.cl
// includes sort/tile_sort.cl

KERNEL void count_digits(JOB_PARAMETERS, LIST_PARAMETERS, uint level, uint may_give_up, uint seed) {
    BIND_JOB;
    BIND_LISTS;
    local count_storage storage;
    count_chunks(&storage, job, lists, level, (uint)group_id(), may_give_up, seed + level);
}

KERNEL void plan_split(LIST_PARAMETERS, uint level) {
    BIND_LISTS;
    local plan_storage storage;
    plan_splits(&storage, lists, level, (uint)group_id());
}

KERNEL void split_tiles(JOB_PARAMETERS, LIST_PARAMETERS, uint level) {
    BIND_JOB;
    BIND_LISTS;
    local split_storage storage;
    split_own_tiles(&storage, job, lists, level, (uint)group_id());
}

#if JOINS_STEPS

// Runs all steps of the levels from `first` up to `end`. The usual levels would take a twentieth longer this way.
KERNEL void split_the_rest(JOB_PARAMETERS, LIST_PARAMETERS, uint first, uint end, uint seed) {
    BIND_JOB;
    BIND_LISTS;
    local union {
        count_storage count;
        plan_storage plan;
        split_storage split;
    } storage;
    local uint slot;
    if (lists.sizes->levels[first].segments == 0) return;
    const uint parts = (uint)group_count();
    step_runner steps = start_steps((global step_counters*)lists.sizes->step_counters, 3 * (end - first) * parts);
    for (uint ticket; (ticket = next_part(&slot, &steps)) < steps.tickets;) {
        const uint step = ticket / parts % 3, level = first + ticket / parts / 3, own_part = ticket % parts;
        enter_step(&steps, ticket - own_part);
        // Each work-group draws one part of an empty level's first step, so none goes on to wait for the others.
        if (lists.sizes->levels[level].segments == 0) return;
        if (step == 0) {
            count_chunks(&storage.count, job, lists, level, own_part, false, seed + level);
        } else if (step == 1) {
            plan_splits(&storage.plan, lists, level, own_part);
        } else {
            split_own_tiles(&storage.split, job, lists, level, own_part);
        }
    }
}

#endif

// `level` is the one after the last. Any segment that it has is left over, which takes very bad luck with the samples.
KERNEL void sort_buckets(JOB_PARAMETERS, LIST_PARAMETERS, uint level) {
    BIND_JOB;
    BIND_LISTS;
    local sort_storage storage;
    group_votes votes = open_votes(&storage.tile.votes);
    FOR_WORK_OF((uint)group_id(), number, lists.sizes->buckets) {
        const bucket own = lists.buckets[number];
        const columns input = side_of(job, own.is_in_spare, own.first), output = columns_from(job.data, own.first);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (own.passes == 0) {
            copy_with_group(output, input, own.size);
        } else {
            sort_tile(&storage, &votes, key, input, output, columns_from(job.spare, own.first).values, own.size,
                      plan_of(own.passes));
        }
    }
    FOR_WORK_OF((uint)group_id(), number, lists.sizes->levels[level].segments) {
        const segment left = *segment_at(lists, level, number);
        sort_slowly(key, columns_from(job.data, left.first), columns_from(job.spare, left.first), left.size,
                    left.is_in_spare);
    }
}
)opencl"};

}  // namespace kiln::detail::kernels
