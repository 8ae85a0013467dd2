// The digits by which a sort from the top splits a segment. They are not bits of the key, but any rising function of
// it, chosen from a sample so that each digit gets about as many keys.
//
// The range of the sample is cut into equal steps, with one more at each end for the keys outside it. If the sample is
// spread evenly, each digit takes equally many steps. Otherwise the steps are grouped into cells, and a table gives
// each cell a span of digits in proportion to its keys. A crowded cell has its digits to itself, so the next split
// looks at no more than that cell.
//
// Prelude: CELLS, a power of two from 256 to 1,024; and what sort/tile.cl asks for.
#include "sort/tile.cl"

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
