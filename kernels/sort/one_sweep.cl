// A least-significant-digit radix sort that reads and writes the data once for each digit (Adinets and Merrill,
// "Onesweep: A Faster Least Significant Digit Radix Sort for GPUs", 2022). One histogram at the start counts the digits
// of all passes. In a pass, a tile finds where its runs go by decoupled look-back at the tiles before it.
//
// Prelude: what sort/tile.cl and group/look_back.cl ask for.
#include "group/look_back.cl"
#include "port/prefetch.cl"
#include "sort/scatter.cl"

typedef struct {
    index_t digit_counts[KEY_DIGITS][RADIX];
    index_t tickets[RADIX - 1];  // a tile counter for each pass, padded to keep the states aligned
    uint varying_digits;
} sweep_header;

// The header is followed by a look-back state for each tile and digit.
INLINE global index_t* tile_states(global sweep_header* header) { return (global index_t*)(header + 1); }

KERNEL void clear(global index_t* words, index_t count) {
    NO_UNROLL
    for (index_t i = global_id(); i < count; i += global_size()) words[i] = 0;
}

// The local counters have a row for each digit and a column for each memory bank. Neighbouring work-items take the
// passes in rotated order and so use different columns. There is therefore no bank conflict, whatever the keys are.
#define BANKS 32
#define COPIES (BANKS / KEY_DIGITS)
#define KEYS_IN_FLIGHT 16

INLINE void count_key(local uint (*counters)[BANKS], bits_t bits) {
    const uint copy = local_id() / KEY_DIGITS % COPIES;
    UNROLL
    for (uint i = 0; i < KEY_DIGITS; ++i) {
        const uint pass = (local_id() + i) % KEY_DIGITS;
        atomic_inc(&counters[byte_of(bits, pass)][copy * KEY_DIGITS + pass]);
    }
}

KERNEL void histogram(JOB_PARAMETERS, global sweep_header* header) {
    BIND_JOB;
    local uint counters[RADIX][BANKS], group_varying;
    if (local_id() == 0) group_varying = 0;
    for (uint i = local_id(); i < RADIX * BANKS; i += GROUP_SIZE) counters[i / BANKS][i % BANKS] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    const index_t batches = count / (GROUP_SIZE * KEYS_IN_FLIGHT);
    NO_UNROLL
    for (index_t batch = group_id(); batch < batches; batch += group_count()) {
        global const sort_key_t* own = job.data.keys + batch * GROUP_SIZE * KEYS_IN_FLIGHT + local_id();
        sort_key_t keys[KEYS_IN_FLIGHT];
        UNROLL
        for (uint i = 0; i < KEYS_IN_FLIGHT; ++i) keys[i] = own[i * GROUP_SIZE];
        UNROLL
        for (uint i = 0; i < KEYS_IN_FLIGHT; ++i) count_key(counters, kiln_key(key, keys[i]));
    }
    NO_UNROLL
    for (index_t i = batches * GROUP_SIZE * KEYS_IN_FLIGHT + global_id(); i < count; i += global_size()) {
        count_key(counters, kiln_key(key, job.data.keys[i]));
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const bits_t first = kiln_key(key, job.data.keys[0]);
    uint varying = 0;
    NO_UNROLL
    for (uint i = local_id(); i < RADIX * KEY_DIGITS; i += GROUP_SIZE) {
        const uint digit = i / KEY_DIGITS, pass = i % KEY_DIGITS;
        index_t total = 0;
        UNROLL
        for (uint copy = 0; copy < COPIES; ++copy)
            total += counters[digit][(copy + digit) % COPIES * KEY_DIGITS + pass];
        if (total == 0) continue;
        shared_add(&header->digit_counts[pass][digit], total);
        if (digit != byte_of(first, pass)) varying |= 1U << pass;
    }
    if (varying != 0) atomic_or(&group_varying, varying);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (local_id() == 0) atomic_or(&header->varying_digits, group_varying);
}

// Brings the keys of a tile that is about to start into the last-level cache.
#define TILES_AHEAD 128
INLINE void prefetch_later_tile(radix_pass pass, index_t number) {
    if (number + TILES_AHEAD >= pass.count / TILE_SIZE) return;
    prefetch_with_group(pass.input.keys + (number + TILES_AHEAD) * TILE_SIZE, TILE_SIZE * sizeof(sort_key_t));
}

INLINE void sweep_tile(local tile_storage* storage, radix_pass pass, index_t number, global sweep_header* header) {
    // The first tile has no tile to look back at. It starts each digit after all the keys with lower digits.
    index_t starts[OWNED_DIGITS] = {0};
    if (number == 0) {
        index_t totals[OWNED_DIGITS];
        FOR_OWNED_DIGITS(i, digit) { totals[i] = header->digit_counts[pass.digit][digit]; }
        sum_lower_digits(&storage->rank.sum, totals, starts);
    }

    global index_t* states = tile_states(header);
    tile_state tile;
    prefetch_later_tile(pass, number);
    tile_count(storage, &tile, pass, number);
    FOR_OWNED_DIGITS(i, digit) {
        publish(&states[number * RADIX + digit], pass.number, number == 0 ? INCLUSIVE : AGGREGATE,
                starts[i] + tile.digit_counts[i]);
    }
    tile_rank(storage, &tile, pass);
    FOR_OWNED_DIGITS(i, digit) {
        const index_t start = number == 0 ? starts[i] : look_back(states + digit, RADIX, pass.number, number);
        publish(&states[number * RADIX + digit], pass.number, INCLUSIVE, start + tile.digit_counts[i]);
        tile_set_destination(storage, &tile, i, digit, start);
    }
    tile_scatter(storage, &tile, pass);
}

KERNEL void sweep(JOB_PARAMETERS, uint digit, global sweep_header* header) {
    BIND_JOB;
    local tile_storage storage;
    local index_t ticket;
    const radix_pass pass = plan_pass(job, header->varying_digits, digit);
    const index_t number = take_ticket(&ticket, &header->tickets[digit]);
    if (pass.copies) copy_items(pass, number * TILE_SIZE, min((index_t)TILE_SIZE, count - number * TILE_SIZE));
    if (pass.sorts) sweep_tile(&storage, pass, number, header);
}
