// Chooses the digits of sort/digit_map.cl for a segment, from a sample of its keys.
//
// Prelude: CAN_GIVE_UP, which is 1 on a device that has a fallback; and what sort/digit_map.cl asks for.
#include "group/extremes.cl"
#include "sort/digit_map.cl"
#include "sort/sample.cl"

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
