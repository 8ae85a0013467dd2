// The sort of a small input, whose time is mostly that of its launches. A work-group takes a tile through all radix
// passes in local memory. If there are several tiles, a second launch merges them all at once: a key's rank in the
// output is the sum of its ranks in the tiles, which binary searches find.
//
// The passes reorder 16-bit indices, and the keys and values move only once, at the end. A round is one item for each
// work-item. A tile runs only the rounds that its size needs, so a small tile costs less than a full one.
//
// With RANK_BY_ATOMICS, the ranks first come from a plain atomic increment. That is stable only if the hardware serves
// the lanes in order, which nothing promises. If the indices then show that the sort was not stable, it starts again
// and ranks by matching digits.
//
// Prelude: ITEMS_PER_THREAD; RANK_BY_ATOMICS, which is 0 or 1; and what group/rank.cl and sort/columns.cl ask for.
#include "group/rank.cl"
#include "port/workarounds.cl"
#include "sort/columns.cl"

#define TILE_CAPACITY (GROUP_SIZE * ITEMS_PER_THREAD)
#define SEARCHES_IN_FLIGHT 8

typedef struct {
    union {
        sort_key_t keys[TILE_CAPACITY];
#if VALUE_WORDS > 0
        value_word_t words[TILE_CAPACITY];
#endif
    } staged;
    ushort order[TILE_CAPACITY];  // the index of the item at each rank
    rank_storage rank;
    uint varying_digits, is_out_of_order;
} tile_storage;

// Runs `statement` for each round. The rounds go in fours, so that four loads overlap, and `i` may therefore pass
// `rounds` by up to three.
#define FOR_ROUNDS(i, rounds, statement)                                                            \
    UNROLL                                                                                          \
    for (uint first_of_four = 0; first_of_four < ITEMS_PER_THREAD; first_of_four += 4) {            \
        if (first_of_four >= (rounds)) SKIP_THE_REST;                                               \
        UNROLL                                                                                      \
        for (uint i = first_of_four; i < first_of_four + 4 && i < ITEMS_PER_THREAD; ++i) statement; \
    }

INLINE void load_tile(local tile_storage* storage, CAPTURES(key) key, global const sort_key_t* input, uint size,
                      uint rounds) {
    if (local_id() == 0) storage->varying_digits = storage->is_out_of_order = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    const bits_t reference = kiln_key(key, input[0]);
    sort_key_t keys[ITEMS_PER_THREAD];
    bits_t varying = 0;
    FOR_ROUNDS(i, rounds, keys[i] = input[min(i * GROUP_SIZE + local_id(), size - 1)])
    FOR_ROUNDS(i, rounds, {
        storage->staged.keys[i * GROUP_SIZE + local_id()] = keys[i];
        storage->order[i * GROUP_SIZE + local_id()] = (ushort)(i * GROUP_SIZE + local_id());
        varying |= kiln_key(key, keys[i]) ^ reference;
    })
    atomic_or(&storage->varying_digits, nonzero_digits(varying));
    barrier(CLK_LOCAL_MEM_FENCE);
}

// Returns the index of the item at a rank, with its digit in the high half. The padding that fills the last round gets
// the highest digit, and so stays last.
INLINE uint item_and_digit(local const tile_storage* storage, CAPTURES(key) key, uint rank, uint size, uint pass) {
    const uint item = storage->order[rank];
    return (item < size ? byte_of(kiln_key(key, storage->staged.keys[item]), pass) : RADIX - 1) << 16 | item;
}

INLINE void sort_on_digit(local tile_storage* storage, CAPTURES(key) key, uint size, uint rounds, uint pass,
                          bool ranks_by_atomics) {
    const uint first = sub_group_index() * rounds * SUB_GROUP_SIZE + sub_group_lane();
    uint own[ITEMS_PER_THREAD];
    FOR_ROUNDS(i, rounds,
               own[i] = item_and_digit(storage, key, first + min(i, rounds - 1) * SUB_GROUP_SIZE, size, pass))
    rank_clear(&storage->rank);
    FOR_ROUNDS(i, rounds, if (i < rounds) rank_count(&storage->rank, own[i] >> 16))
    index_t digit_counts[OWNED_DIGITS], digit_starts[OWNED_DIGITS];
    rank_scan(&storage->rank, digit_counts, digit_starts);
    if (ranks_by_atomics) {
        uint ranks[ITEMS_PER_THREAD];
        FOR_ROUNDS(i, rounds, if (i < rounds) ranks[i] = rank_by_atomic(&storage->rank, own[i] >> 16))
        FOR_ROUNDS(i, rounds, if (i < rounds) storage->order[ranks[i]] = (ushort)own[i])
    } else {
        UNROLL
        for (uint i = 0; i < ITEMS_PER_THREAD; ++i) {
            if (i >= rounds) SKIP_THE_REST;
            storage->order[rank_next(&storage->rank, own[i] >> 16)] = (ushort)own[i];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE bool is_stably_sorted(local tile_storage* storage, CAPTURES(key) key, uint size) {
    bool is_in_order = true;
    UNROLL_PARTLY
    for (uint rank = local_id() + 1; rank < size; rank += GROUP_SIZE) {
        const uint a = storage->order[rank - 1], b = storage->order[rank];
        const bits_t a_bits = kiln_key(key, storage->staged.keys[a]), b_bits = kiln_key(key, storage->staged.keys[b]);
        is_in_order &= (a < size) & (b < size) & ((a_bits < b_bits) | ((a_bits == b_bits) & (a < b)));
    }
    if (!is_in_order) atomic_or(&storage->is_out_of_order, 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    return !storage->is_out_of_order;
}

INLINE void find_order(local tile_storage* storage, CAPTURES(key) key, uint size, uint rounds) {
    for (bool ranks_by_atomics = RANK_BY_ATOMICS;; ranks_by_atomics = false) {
        for (uint digits = storage->varying_digits; digits != 0; digits &= digits - 1) {
            sort_on_digit(storage, key, size, rounds, popcount(~digits & (digits - 1)), ranks_by_atomics);
        }
        if (!ranks_by_atomics || is_stably_sorted(storage, key, size)) return;
        for (uint i = local_id(); i < rounds * GROUP_SIZE; i += GROUP_SIZE) storage->order[i] = (ushort)i;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

// Sorts each tile from `data` into `spare`, which may be the same arrays.
KERNEL void sort_tiles(JOB_PARAMETERS, uint tile_size) {
    BIND_JOB;
    local tile_storage storage;
    const index_t first = group_id() * tile_size;
    const uint size = (uint)min((index_t)tile_size, count - first), rounds = (size + GROUP_SIZE - 1) / GROUP_SIZE;
    load_tile(&storage, key, job.data.keys + first, size, rounds);
    find_order(&storage, key, size, rounds);

    barrier(CLK_GLOBAL_MEM_FENCE);  // In place, all reads must come before any write.
    UNROLL_PARTLY
    for (uint i = local_id(); i < size; i += GROUP_SIZE) {
        COPY_BETWEEN_ADDRESS_SPACES(sort_key_t, job.spare.keys[first + i], storage.staged.keys[storage.order[i]])
    }
#if VALUE_WORDS > 0
    for (uint part = 0; part < VALUE_WORDS; ++part) {
        global const value_word_t* from = job.data.values + first * VALUE_WORDS + part;
        global value_word_t* to = job.spare.values + first * VALUE_WORDS + part;
        value_word_t words[ITEMS_PER_THREAD];
        FOR_ROUNDS(i, rounds, words[i] = from[(index_t)min(i * GROUP_SIZE + local_id(), size - 1) * VALUE_WORDS])
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        FOR_ROUNDS(i, rounds, storage.staged.words[i * GROUP_SIZE + local_id()] = words[i])
        barrier(CLK_LOCAL_MEM_FENCE);
        for (index_t i = local_id(); i < size; i += GROUP_SIZE)
            to[i * VALUE_WORDS] = storage.staged.words[storage.order[i]];
    }
#endif
}

// Returns whether `spare` has an item at `other` that goes before the one at `own`, whose key has these bits.
INLINE bool goes_before(sort_job job, uint other, uint own, bits_t bits) {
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
                found[i] += goes_before(job, found[i] + step - 1, own, bits) ? step : 0;
        }
        UNROLL
        for (uint i = 0; i < SEARCHES_IN_FLIGHT; ++i)
            rank += (found[i] & (tile_size - 1)) + goes_before(job, found[i], own, bits);
    }

    job.data.keys[rank] = own_key;
    for (uint part = 0; part != VALUE_WORDS; ++part) {
        job.data.values[rank * VALUE_WORDS + part] = job.spare.values[(index_t)own * VALUE_WORDS + part];
    }
}
