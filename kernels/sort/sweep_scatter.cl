// The end of a radix pass over one tile. It writes the staged keys to the output, with neighbouring work-items on
// neighbouring ranks, and moves the values in the same way. The code for a full tile is unrolled, and all other cases
// take plain loops.
//
// Prelude: what sort/sweep_rank.cl asks for.
#include "sort/sweep_rank.cl"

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
