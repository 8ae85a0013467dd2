// Splits one tile. The work-group ranks the keys by their digit and reorders them in local memory, so that the keys of
// each digit form a run that can be written with coalesced stores.
//
// Prelude: what sort/digit_map.cl asks for.
#include "sort/digit_map.cl"

#define CHECKS_RANKS (HAS_ORIGINS && RANK_BY_ATOMICS)

typedef struct {
    tile_storage tile;
    index_t displacements[RADIX];  // what turns a rank in the tile into an index of the output
} scatter_storage;

// Stages the items in the order of their digits, and gives each digit's owner its run. Whatever the map reads from
// local memory may be written just before this call.
INLINE void order_by_digit(local tile_storage* storage, group_votes* votes, digit_map map, held_items* items, uint size,
                           digit_runs* runs) {
    share own = own_share(size);
    rank_clear(&storage->rank);
    bool is_exact = needs_exact_ranks(votes, own, items->keys);
    if (!RANK_BY_ATOMICS && HAS_ORIGINS) is_exact = true;
    FOR_BATCHES(first) {
        uint digits[ITEMS_PER_THREAD];
        find_digits(map, items->keys, digits, first);
        count_batch(storage, own, items, digits, first);
    }
    rank_scan(&storage->rank, runs);
    own = own_share(size);
    FOR_ROUNDS(i) set_origin(items, i, offset_of(own, i));
    stage_items(storage, own, items, is_exact);
}

INLINE void scatter_keys(local const scatter_storage* storage, digit_map map, share own, global sort_key_t* output,
                         index_t* positions) {
    FOR_BATCHES(first) {
        sort_key_t keys[ITEMS_PER_THREAD];
        uint digits[ITEMS_PER_THREAD];
        FOR_BATCH(i, first) keys[i] = OWN_ITEM(storage->tile.staged.keys, own, i);
        find_digits(map, keys, digits, first);
        FOR_BATCH(i, first) positions[i] = storage->displacements[digits[i]] + offset_of(own, i);
        WHERE_HELD(own, FOR_BATCH(i, first), i, output[positions[i]] = keys[i])
    }
}

#if CHECKS_RANKS

// Returns the work-item's part of the number of items that have passed the one before them in their run. The origins
// may descend where a run starts, so the digits' owners take those places off again.
INLINE uint count_misranked(local const ushort* origins, const digit_runs* runs, uint size) {
    const uint first = opaque_value(local_id() * TIE_WINDOW);
    uint descents = 0;
    if (first + TIE_WINDOW < size) {
        UNROLL
        for (uint i = 0; i < TIE_WINDOW; ++i) descents += (origins + first)[i + 1] < (origins + first)[i];
    } else {
        NO_UNROLL
        for (uint rank = first + 1; rank < size; ++rank) descents += origins[rank] < origins[rank - 1];
    }
    FOR_OWNED_DIGITS(i, digit) {
        const uint start = (uint)runs->starts[i];
        descents -= runs->counts[i] != 0 && origins[start] < origins[EXCESS(start, 1U)];
    }
    return descents;
}

// The owner of each digit repairs its run by an insertion sort, and the keys are written again. No item has far to go,
// because it can be out of order only among those of its own share.
INLINE void repair_runs(local scatter_storage* storage, const digit_runs* runs, digit_map map,
                        global sort_key_t* output, uint size) {
    local tile_storage* tile = &storage->tile;
    FOR_OWNED_DIGITS(i, digit) {
        const uint start = (uint)runs->starts[i], end = min(start + (uint)runs->counts[i], size);
        NO_UNROLL
        for (uint next = start + 1; next < end; ++next) {
            const staged_item item = item_at(tile, next);
            uint hole = next;
            NO_UNROLL
            for (; hole > start && item.origin < tile->origins[hole - 1]; --hole)
                put_item(tile, hole, item_at(tile, hole - 1));
            put_item(tile, hole, item);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    NO_UNROLL
    for (uint rank = local_id(); rank < size; rank += GROUP_SIZE) {
        const sort_key_t key = tile->staged.keys[rank];
        output[storage->displacements[digit_of(map, key)] + rank] = key;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

#endif

// `items` holds the keys of `input`. The owner of each digit gives the index in `output` at which its run goes. If it
// `makes_indices`, the values are not read, but count up from `first_index`.
INLINE void split_tile(local scatter_storage* storage, group_votes* votes, digit_map map, held_items* items,
                       columns input, uint size, columns output, const index_t* destinations, bool makes_indices,
                       index_t first_index) {
    digit_runs runs;
    order_by_digit(&storage->tile, votes, map, items, size, &runs);
    FOR_OWNED_DIGITS(i, digit) { storage->displacements[digit] = destinations[i] - runs.starts[i]; }
    barrier(CLK_LOCAL_MEM_FENCE);

    const share own = own_share(size);
    index_t positions[ITEMS_PER_THREAD];
#if CHECKS_RANKS
    const uint misranked = count_misranked(storage->tile.origins, &runs, size);
#endif
    scatter_keys(storage, map, own, output.keys, positions);
    (void)input, (void)makes_indices, (void)first_index;
#if VALUE_WORDS == 1
    value_word_t values[ITEMS_PER_THREAD];
    if (makes_indices) {
        FOR_ROUNDS(i) values[i] = (value_word_t)(first_index + offset_of(own, i));
    } else {
        LOAD_ITEMS(value_word_t, values, own, input.values)
    }
#endif
#if CHECKS_RANKS
    const bool is_unstable = group_add(votes, misranked) != 0;
    if (is_unstable || !TAKES_SHORT_CUTS) repair_runs(storage, &runs, map, output.keys, is_unstable ? size : 0);
#elif VALUE_WORDS == 1
    barrier(CLK_LOCAL_MEM_FENCE);
#endif

#if VALUE_WORDS == 1
    stage_values(&storage->tile, own, values);
    FOR_BATCHES(first) {
        FOR_BATCH(i, first) values[i] = sorted_value(&storage->tile, own, i);
        WHERE_HELD(own, FOR_BATCH(i, first), i, output.values[opaque_index(positions[i])] = values[i])
    }
#elif VALUE_WORDS > 1
    GATHER_VALUES(&storage->tile, output.values, input.values, size, rank,
                  storage->displacements[digit_of(map, storage->tile.staged.keys[rank])] + rank)
#endif
}
