// The digits by which a sort from the top splits a segment. They are not bits of the key, but any rising function of
// it, chosen from a sample so that each digit gets about as many keys.
//
// The range of the sample is cut into equal cells, with one more at each end for the keys outside it. If the sample is
// spread evenly, each digit takes equally many cells. Otherwise a table gives each cell its digit. A cell with many
// keys then has a digit to itself, and the next split looks at that cell alone.
//
// Prelude: CELLS, a power of two from 512 to 4,096; and what sort/tile.cl asks for.
#include "group/extremes.cl"
#include "sort/tile.cl"

#define KEEPS_EARLIER_PASSES 0
#define GREATEST_BITS (~(bits_t)0 >> 8 * (sizeof(bits_t) - KEY_DIGITS))
#ifndef SAMPLES_PER_DIGIT
#define SAMPLES_PER_DIGIT 32
#endif
#ifndef SAMPLE_ROUNDS
#define SAMPLE_ROUNDS 16  // A work-item takes no more samples than this.
#endif
#ifndef SAMPLE_RUN
#define SAMPLE_RUN 4  // This many neighbours are sampled together, since they cost one access.
#endif

typedef struct {
    ulong base;  // where cell 0 would begin if it were like the others
    uint shift, last_cell;
    uint scale;  // the digits for each cell, times 2^16
    uint has_table;
} cell_grid;

typedef union {
    uchar digits[CELLS];
    uint4 packs[CELLS / 16];
} cell_table;

typedef struct {
    CAPTURES(key) key;
    cell_grid grid;
    local const cell_table* table;
} digit_map;

INLINE uint cell_of(cell_grid grid, bits_t bits) {
    return (uint)min((max(bits, (bits_t)grid.base) - (bits_t)grid.base) >> grid.shift, (bits_t)grid.last_cell);
}

INLINE uint even_digit(cell_grid grid, uint cell) { return cell * grid.scale >> 16; }

INLINE uint digit_of(digit_map map, sort_key_t key) {
    const uint cell = cell_of(map.grid, kiln_key(map.key, key));
    return map.grid.has_table ? map.table->digits[cell] : even_digit(map.grid, cell);
}

INLINE void find_digits(digit_map map, const sort_key_t* keys, uint* digits, uint first) {
    FOR_BATCH(i, first) digits[i] = cell_of(map.grid, kiln_key(map.key, keys[i]));
    if (map.grid.has_table) {
        FOR_BATCH(i, first) digits[i] = map.table->digits[digits[i]];
        keep_branch_apart();
    } else {
        FOR_BATCH(i, first) digits[i] = even_digit(map.grid, digits[i]);
    }
}

// Returns the first cell whose digit is at least this one.
INLINE uint first_cell_from(cell_grid grid, global const cell_table* table, uint digit) {
    uint low = 0, high = grid.last_cell + 1;
    while (low < high) {
        const uint middle = (low + high) / 2;
        const bool is_before = (grid.has_table ? table->digits[middle] : even_digit(grid, middle)) < digit;
        low = is_before ? middle + 1 : low;
        high = is_before ? high : middle;
    }
    return low;
}

// Returns whether all keys that can have this digit are equal.
INLINE bool is_one_key(cell_grid grid, global const cell_table* table, uint digit) {
    if (grid.shift != 0) return false;
    const uint first = first_cell_from(grid, table, digit), last = first_cell_from(grid, table, digit + 1) - 1;
    return (first == 0 ? 0 : grid.base + first) == (last == grid.last_cell ? GREATEST_BITS : grid.base + last);
}

// Cells start at multiples of their width, so that they follow the binary structure of floats and Morton codes.
INLINE cell_grid grid_around(extremes range) {
    cell_grid grid;
    grid.shift = sub_sat(bit_width(range.greatest - range.least), bit_width(CELLS - 1));
    for (;; ++grid.shift) {
        const bits_t first = sub_sat(range.least >> grid.shift, (bits_t)1);
        const bits_t last = min(add_sat(range.greatest >> grid.shift, (bits_t)1), GREATEST_BITS >> grid.shift);
        grid.base = first << grid.shift;
        grid.last_cell = (uint)(last - first);
        if (grid.last_cell < CELLS) return grid;
    }
}

// Returns the index of the n-th sample. The keys are cut into equal strata, and each has a run of samples at a random
// place, so no pattern of the input can hide from them.
INLINE index_t sampled_index(uint n, uint strata, index_t size, uint seed) {
    uint random = (n / SAMPLE_RUN + seed) * 0x9e3779b1;
    random = (random ^ random >> 15) * 0x85ebca77;
    const uint width = UINT_MAX / strata, fraction = n / SAMPLE_RUN * width + mul_hi(random, width);
    return min(mul_hi((index_t)fraction << (8 * INDEX_BYTES - 32), size) + n % SAMPLE_RUN, size - 1);
}

typedef struct {
    union {
        uint by_digit[RADIX];
        uint by_cell[CELLS / 2];  // Each word counts two cells.
    } counts;
    cell_table table;
    extremes_storage extremes;
    group_scan_storage scan;
} map_storage;

// Returns whether even digits share out the sample no worse than a table made from it would share out the keys. By
// chance alone, the variance of the counts equals their mean.
INLINE bool is_even_enough(local map_storage* storage, uint samples, uint digits) {
    value_t squares = 0;
    FOR_OWNED_DIGITS(i, digit) { squares += storage->counts.by_digit[digit] * storage->counts.by_digit[digit]; }
    squares = group_sum(&storage->scan, squares, OWNERS).all;
    return squares <= samples * samples / digits + 2 * samples;
}

// Gives each cell the digit in whose share of the sample its middle lies.
INLINE void fill_table(local map_storage* storage, uint samples, uint digits) {
    const uint words = (CELLS / 2 + GROUP_SIZE - 1) / GROUP_SIZE, scale = (digits << 15) / (samples + 1);
    const uint first = min(local_id() * words, CELLS / 2U), end = min(first + words, CELLS / 2U);
    uint counts = 0;
    for (uint word = first; word < end; ++word) counts += storage->counts.by_cell[word];
    uint before = (uint)group_sum(&storage->scan, (counts & 0xffff) + (counts >> 16), GROUP_SIZE).lower;
    for (uint cell = 2 * first; cell < 2 * end; ++cell) {
        const uint count = storage->counts.by_cell[cell / 2] >> 16 * (cell % 2) & 0xffff;
        storage->table.digits[cell] = (uchar)((2 * before + count) * scale >> 16);
        before += count;
    }
}

// Chooses up to `digits` digits for these keys. The result depends on nothing but the arguments, so every work-group
// that shares a segment can choose them by itself. A barrier must come before the first use of the table.
INLINE cell_grid choose_digits(local map_storage* storage, CAPTURES(key) key, global const sort_key_t* keys,
                               index_t size, uint digits, bool may_have_table, uint seed) {
    const uint rounds = min((SAMPLES_PER_DIGIT * digits + GROUP_SIZE - 1) / GROUP_SIZE, (uint)SAMPLE_ROUNDS);
    const uint samples = rounds * GROUP_SIZE, first = opaque_value(local_id());
    bits_t sample[SAMPLE_ROUNDS];
    extremes range = no_extremes();
    UNROLL
    for (uint i = 0; i < SAMPLE_ROUNDS; ++i) {
        const uint n = i < rounds ? i * GROUP_SIZE + first : 0;
        sample[i] = kiln_key(key, keys[sampled_index(n, samples / SAMPLE_RUN, size, seed)]);
        widen(&range, sample[i]);
    }
    clear_extremes(&storage->extremes);
    FOR_OWNED_DIGITS(i, digit) { storage->counts.by_digit[digit] = 0; }
    barrier(CLK_LOCAL_MEM_FENCE);

    cell_grid grid = grid_around(group_extremes(&storage->extremes, range));
    grid.scale = min((digits << 16) / (grid.last_cell + 1), 1U << 16);
    uint cells[SAMPLE_ROUNDS];
    UNROLL
    for (uint i = 0; i < SAMPLE_ROUNDS; ++i) {
        cells[i] = cell_of(grid, sample[i]);
        if (i < rounds) atomic_inc(&storage->counts.by_digit[even_digit(grid, cells[i])]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    grid.has_table = !is_even_enough(storage, samples, digits) && may_have_table && grid.last_cell >= digits;
#ifdef LAB_TABLE
    grid.has_table = may_have_table;
#endif
    if (!grid.has_table) return grid;

    for (uint word = local_id(); word < CELLS / 2; word += GROUP_SIZE) storage->counts.by_cell[word] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL
    for (uint i = 0; i < SAMPLE_ROUNDS; ++i) {
        if (i < rounds) atomic_add(&storage->counts.by_cell[cells[i] / 2], 1U << 16 * (cells[i] % 2));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    fill_table(storage, samples, digits);
    return grid;
}
