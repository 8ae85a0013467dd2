// Generated from kernels/sort/one_sweep.cl by cmake/embed_kernels.cmake. Edit that file, not this one.
#pragma once

#include <kiln/detail/codegen/kernel_file.hpp>
#include <kiln/detail/kernels/group/look_back.hpp>
#include <kiln/detail/kernels/sort/tile.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file sort_one_sweep{"sort/one_sweep.cl", {&group_look_back, &sort_tile}, R"opencl(// Least-significant-digit radix sort that reads and writes the data once for each digit (Adinets and Merrill,
// "Onesweep", 2022). One histogram up front counts the digits of all passes. In a pass, a tile finds where its runs go
// by looking back at the tiles before it.
//
// Prelude: what sort/tile.cl asks for.
// includes group/look_back.cl
// includes sort/tile.cl

typedef struct {
    index_t digit_counts[KEY_DIGITS][RADIX];
    index_t tickets[RADIX];  // one for each pass, padded to keep the states aligned
} sweep_header;

// The header is followed by a look-back state for each tile and digit.
INLINE global index_t* tile_states(global sweep_header* header) { return (global index_t*)(header + 1); }

KERNEL void clear(global index_t* words, index_t count) {
    for (index_t i = global_id(); i < count; i += global_size()) words[i] = 0;
}

// The local counters form a row for each digit and a column for each memory bank. Neighbouring work-items take the
// passes in rotated order and so hit different columns: there is no bank conflict, whatever the keys.
#define BANKS 32
#define COPIES (BANKS / KEY_DIGITS)
#define KEYS_IN_FLIGHT 16

INLINE void count_key(local uint (*counters)[BANKS], sort_key_t key) {
    const bits_t bits = ordered_bits(key);
    const uint copy = local_id() / KEY_DIGITS % COPIES;
    UNROLL
    for (uint i = 0; i < KEY_DIGITS; ++i) {
        const uint pass = (local_id() + i) % KEY_DIGITS;
        atomic_inc(&counters[byte_of(bits, pass)][copy * KEY_DIGITS + pass]);
    }
}

KERNEL void histogram(COLUMN_PARAMETERS(input), index_t count, global sweep_header* header) {
    BIND_COLUMNS(input);
    local uint counters[RADIX][BANKS];
    for (uint i = local_id(); i < RADIX * BANKS; i += GROUP_SIZE) counters[i / BANKS][i % BANKS] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    const index_t batches = count / (GROUP_SIZE * KEYS_IN_FLIGHT);
    for (index_t batch = group_id(); batch < batches; batch += group_count()) {
        global const sort_key_t* own = input.keys + batch * GROUP_SIZE * KEYS_IN_FLIGHT + local_id();
        sort_key_t keys[KEYS_IN_FLIGHT];
        UNROLL
        for (uint i = 0; i < KEYS_IN_FLIGHT; ++i) keys[i] = own[i * GROUP_SIZE];
        UNROLL
        for (uint i = 0; i < KEYS_IN_FLIGHT; ++i) count_key(counters, keys[i]);
    }
    for (index_t i = batches * GROUP_SIZE * KEYS_IN_FLIGHT + global_id(); i < count; i += global_size()) {
        count_key(counters, input.keys[i]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint i = local_id(); i < RADIX * KEY_DIGITS; i += GROUP_SIZE) {
        const uint digit = i / KEY_DIGITS, pass = i % KEY_DIGITS;
        index_t total = 0;
        UNROLL
        for (uint copy = 0; copy < COPIES; ++copy)
            total += counters[digit][(copy + digit) % COPIES * KEY_DIGITS + pass];
        if (total != 0) shared_add(&header->digit_counts[pass][digit], total);
    }
}

// Turns one pass's counts into the position of each digit's first key. A group for each pass.
KERNEL void find_starts(global sweep_header* header) {
    local group_sum_storage storage;
    index_t counts[OWNED_DIGITS], starts[OWNED_DIGITS];
    FOR_OWNED_DIGITS(i, digit) { counts[i] = header->digit_counts[group_id()][digit]; }
    sum_lower_digits(&storage, counts, starts);
    FOR_OWNED_DIGITS(i, digit) { header->digit_counts[group_id()][digit] = starts[i]; }
}

KERNEL void sweep(COLUMN_PARAMETERS(input), COLUMN_PARAMETERS(output), index_t count, uint pass,
                  global sweep_header* header) {
    BIND_COLUMNS(input);
    BIND_COLUMNS(output);
    local tile_storage storage;
    local index_t ticket;
    const index_t number = take_ticket(&ticket, &header->tickets[pass]);
    global index_t* states = tile_states(header);

    tile_state tile;
    tile_count(&storage, &tile, input, count, number, pass);
    FOR_OWNED_DIGITS(i, digit) {
        publish(&states[number * RADIX + digit], pass, number == 0 ? INCLUSIVE : AGGREGATE, tile.digit_counts[i]);
    }
    tile_rank(&storage, &tile);
    FOR_OWNED_DIGITS(i, digit) {
        const index_t start = header->digit_counts[pass][digit];
        const index_t earlier = number == 0 ? 0 : look_back(states + digit, RADIX, pass, number);
        publish(&states[number * RADIX + digit], pass, INCLUSIVE, earlier + tile.digit_counts[i]);
        tile_place(&storage, &tile, i, digit, start + earlier);
    }
    tile_scatter(&storage, &tile, input, output);
}
)opencl"};

}  // namespace kiln::detail::kernels
