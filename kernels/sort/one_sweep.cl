// A least-significant-digit radix sort that reads and writes the data once for each digit (Adinets and Merrill,
// "Onesweep: A Faster Least Significant Digit Radix Sort for GPUs", 2022). One histogram at the start counts the digits
// of all passes. In a pass, a tile finds where its runs go by decoupled look-back at the tiles before it, with a chain
// for each digit. It beats sort/top_first.cl on short keys.
//
// The steps are the clearing of the states, the histogram and the passes. Each is a launch, or else all are one, which
// costs the least when this is the fallback of another sort and turns out not to be wanted.
//
// Prelude: IS_ONE_LAUNCH, which is 0 or 1; and what sort/sweep_rank.cl and group/look_back.cl ask for, with 32 bits for
// value_t and for shared words.
#include "sort/sweep_scatter.cl"

#include "group/look_back.cl"
#include "group/steps.cl"
#include "port/prefetch.cl"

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
