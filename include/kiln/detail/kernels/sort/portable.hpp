// Generated from kernels/sort/portable.cl by cmake/embed_kernels.cmake. Edit that file, not this one.
#pragma once

#include <kiln/detail/codegen/kernel_file.hpp>
#include <kiln/detail/kernels/sort/tile.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file sort_portable{"sort/portable.cl", {&sort_tile}, R"opencl(// Least-significant-digit radix sort by reduce-then-scan, for GPUs that promise no progress between work-groups.
// Each group has a stripe of consecutive tiles. A pass takes three launches: count each stripe's digits, sum the
// counts along the stripes, and move the keys. No group ever waits for another.
//
// Prelude: what sort/tile.cl asks for.
// `table` has a row for each digit, with a cell for each stripe and a last one for the digit's total.
// includes sort/tile.cl

#define COUNTER_COPIES 4  // spreads the atomics of a frequent digit
#define KEYS_IN_FLIGHT 8

KERNEL void count_digits(COLUMN_PARAMETERS(input), index_t count, index_t stripe_tiles, uint pass,
                         global index_t* table) {
    BIND_COLUMNS(input);
    local uint counters[RADIX][COUNTER_COPIES];
    for (uint i = local_id(); i < RADIX * COUNTER_COPIES; i += GROUP_SIZE) ((local uint*)counters)[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    const index_t first = group_id() * stripe_tiles * TILE_SIZE;
    const index_t end = first + min(stripe_tiles * TILE_SIZE, count - first);
    const uint copy = local_id() % COUNTER_COPIES;
    index_t next = first + local_id();
    for (; next + (KEYS_IN_FLIGHT - 1) * GROUP_SIZE < end; next += KEYS_IN_FLIGHT * GROUP_SIZE) {
        sort_key_t keys[KEYS_IN_FLIGHT];
        UNROLL
        for (uint i = 0; i < KEYS_IN_FLIGHT; ++i) keys[i] = (input.keys + next)[i * GROUP_SIZE];
        UNROLL
        for (uint i = 0; i < KEYS_IN_FLIGHT; ++i) atomic_inc(&counters[digit_of(keys[i], pass)][copy]);
    }
    for (; next < end; next += GROUP_SIZE) atomic_inc(&counters[digit_of(input.keys[next], pass)][copy]);
    barrier(CLK_LOCAL_MEM_FENCE);

    FOR_OWNED_DIGITS(i, digit) {
        index_t total = 0;
        UNROLL
        for (uint part = 0; part < COUNTER_COPIES; ++part) total += counters[digit][part];
        table[digit * (group_count() + 1) + group_id()] = total;
    }
}

// Replaces each count by the sum of those before it in its row. A group for each digit.
KERNEL void sum_rows(global index_t* table, uint stripes) {
    local group_sum_storage storage;
    global index_t* row = table + group_id() * (stripes + 1);
    const uint share = (stripes + GROUP_SIZE - 1) / GROUP_SIZE;
    const uint first = min(local_id() * share, stripes), end = min(first + share, stripes);
    index_t own = 0;
    for (uint i = first; i < end; ++i) own += row[i];
    index_t sum = group_exclusive_sum(&storage, own);
    for (uint i = first; i < end; ++i) {
        const index_t cell = row[i];
        row[i] = sum;
        sum += cell;
    }
    if (local_id() == GROUP_SIZE - 1) row[stripes] = sum;
}

KERNEL void move_keys(COLUMN_PARAMETERS(input), COLUMN_PARAMETERS(output), index_t count, index_t stripe_tiles,
                      uint pass, global const index_t* table) {
    BIND_COLUMNS(input);
    BIND_COLUMNS(output);
    local tile_storage storage;
    const index_t row_size = group_count() + 1;
    index_t totals[OWNED_DIGITS], positions[OWNED_DIGITS];
    FOR_OWNED_DIGITS(i, digit) { totals[i] = table[digit * row_size + group_count()]; }
    sum_lower_digits(&storage.rank.sum, totals, positions);
    FOR_OWNED_DIGITS(i, digit) { positions[i] += table[digit * row_size + group_id()]; }

    const index_t first = group_id() * stripe_tiles;
    const index_t end = min(first + stripe_tiles, (count + TILE_SIZE - 1) / TILE_SIZE);
    for (index_t number = first; number < end; ++number) {
        tile_state tile;
        tile_count(&storage, &tile, input, count, number, pass);
        FOR_OWNED_DIGITS(i, digit) {
            tile_place(&storage, &tile, i, digit, positions[i]);
            positions[i] += tile.digit_counts[i];
        }
        tile_rank(&storage, &tile);
        tile_scatter(&storage, &tile, input, output);
    }
}
)opencl"};

}  // namespace kiln::detail::kernels
