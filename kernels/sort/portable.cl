// A least-significant-digit radix sort by reduce-then-scan, for GPUs that promise no progress between work-groups. Each
// work-group has a chunk of consecutive tiles. A pass takes three launches, which count each chunk's digits, scan the
// counts along the chunks, and move the keys. No work-group ever waits for another.
//
// The buffer `table` has a row for each of the RADIX values of a digit, with a cell for each chunk and a last cell for
// the total. The first pass adds a row for each digit of the key, which counts the chunks in which that digit differs
// from the first key's.
//
// Prelude: what sort/tile.cl asks for.
#include "sort/scatter.cl"

#define COUNTER_COPIES 4  // Several copies spread the atomics on a frequent digit.
#define KEYS_IN_FLIGHT 8

INLINE global index_t* table_row(global index_t* table, uint row) { return table + row * (group_count() + 1); }

INLINE uint varying_digits(global index_t* table) {
    uint varying = 0;
    UNROLL
    for (uint digit = 0; digit < KEY_DIGITS; ++digit) {
        varying |= (uint)(table_row(table, RADIX + digit)[group_count()] != 0) << digit;
    }
    return varying;
}

// Counts a key, and returns the bits in which it differs from `reference`.
INLINE bits_t count_key(local uint (*counters)[COUNTER_COPIES], radix_pass pass, sort_key_t key, bits_t reference) {
    atomic_inc(&counters[digit_of(pass, key)][local_id() % COUNTER_COPIES]);
    return kiln_key(pass.key, key) ^ reference;
}

KERNEL void count_digits(JOB_PARAMETERS, index_t chunk_tiles, uint pass_digit, global index_t* table) {
    BIND_JOB;
    local uint counters[RADIX][COUNTER_COPIES], group_varying;
    const radix_pass pass = plan_pass(job, pass_digit == 0 ? 1 : varying_digits(table), pass_digit);
    if (!pass.sorts) return;
    for (uint i = local_id(); i < RADIX * COUNTER_COPIES; i += GROUP_SIZE) ((local uint*)counters)[i] = 0;
    if (local_id() == 0) group_varying = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    const index_t first = group_id() * chunk_tiles * TILE_SIZE;
    const index_t end = first + min(chunk_tiles * TILE_SIZE, count - first);
    const bits_t reference = kiln_key(key, pass.input.keys[0]);
    bits_t varying = 0;
    index_t next = first + local_id();
    for (; next + (KEYS_IN_FLIGHT - 1) * GROUP_SIZE < end; next += KEYS_IN_FLIGHT * GROUP_SIZE) {
        sort_key_t keys[KEYS_IN_FLIGHT];
        UNROLL
        for (uint i = 0; i < KEYS_IN_FLIGHT; ++i) keys[i] = (pass.input.keys + next)[i * GROUP_SIZE];
        UNROLL
        for (uint i = 0; i < KEYS_IN_FLIGHT; ++i) varying |= count_key(counters, pass, keys[i], reference);
    }
    for (; next < end; next += GROUP_SIZE) varying |= count_key(counters, pass, pass.input.keys[next], reference);
    atomic_or(&group_varying, nonzero_digits(varying));
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint digit = local_id(); pass_digit == 0 && digit < KEY_DIGITS; digit += GROUP_SIZE) {
        table_row(table, RADIX + digit)[group_id()] = group_varying >> digit & 1;
    }
    FOR_OWNED_DIGITS(i, digit) {
        index_t total = 0;
        UNROLL
        for (uint part = 0; part < COUNTER_COPIES; ++part) total += counters[digit][part];
        table_row(table, digit)[group_id()] = total;
    }
}

// Replaces each count by the sum of those before it in its row. Each row has one work-group.
KERNEL void sum_rows(global index_t* table, uint chunks) {
    local group_sum_storage storage;
    global index_t* row = table + group_id() * (chunks + 1);
    const uint share = (chunks + GROUP_SIZE - 1) / GROUP_SIZE;
    const uint first = min(local_id() * share, chunks), end = min(first + share, chunks);
    index_t own = 0;
    for (uint i = first; i < end; ++i) own += row[i];
    index_t sum = group_exclusive_sum(&storage, own);
    for (uint i = first; i < end; ++i) {
        const index_t cell = row[i];
        row[i] = sum;
        sum += cell;
    }
    if (local_id() == GROUP_SIZE - 1) row[chunks] = sum;
}

KERNEL void move_keys(JOB_PARAMETERS, index_t chunk_tiles, uint pass_digit, global index_t* table) {
    BIND_JOB;
    local tile_storage storage;
    const radix_pass pass = plan_pass(job, varying_digits(table), pass_digit);
    const index_t first = group_id() * chunk_tiles;
    if (pass.copies) copy_items(pass, first * TILE_SIZE, min(chunk_tiles * TILE_SIZE, count - first * TILE_SIZE));
    if (!pass.sorts) return;

    index_t totals[OWNED_DIGITS], positions[OWNED_DIGITS];
    FOR_OWNED_DIGITS(i, digit) { totals[i] = table_row(table, digit)[group_count()]; }
    sum_lower_digits(&storage.rank.sum, totals, positions);
    FOR_OWNED_DIGITS(i, digit) { positions[i] += table_row(table, digit)[group_id()]; }

    const index_t end = min(first + chunk_tiles, (count + TILE_SIZE - 1) / TILE_SIZE);
    for (index_t number = first; number < end; ++number) {
        tile_state tile;
        tile_count(&storage, &tile, pass, number);
        FOR_OWNED_DIGITS(i, digit) {
            tile_set_destination(&storage, &tile, i, digit, positions[i]);
            positions[i] += tile.digit_counts[i];
        }
        tile_rank(&storage, &tile, pass);
        tile_scatter(&storage, &tile, pass);
    }
}
