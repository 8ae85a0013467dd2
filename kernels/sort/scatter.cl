// One pass of a radix sort over one tile. The work-group ranks the keys by their digit and reorders them in local
// memory, so that the keys of each digit form a run that can be written with coalesced stores.
//
// A caller runs load_tile, count_tile, stage_tile and scatter_tile. Before the last of these, the owner of each digit
// calls set_destination to say where that digit's run goes. The sorts differ only in how they find that out.
//
// Prelude: what sort/tile.cl asks for. An earlier file defines digit_map, digit_of(map, key), find_digits for a batch,
// and KEEPS_EARLIER_PASSES, which is 1 if even numbers without values must keep their order, as digits_so_far shows it.
#include "sort/tile.cl"

#define NEEDS_STABLE_RANKS (HAS_ORIGINS || KEEPS_EARLIER_PASSES)
#define CHECKS_RANKS (NEEDS_STABLE_RANKS && RANK_BY_ATOMICS)

typedef struct {
    tile_storage tile;
    opaque_zero zero;
    index_t displacements[RADIX];  // what turns a rank in the tile into an index of the output
} scatter_storage;

typedef struct {
    columns input;
    share own;
    bool is_exact;
    held_items items;
    digit_runs runs;
} tile_pass;

INLINE void load_tile(tile_pass* tile, uint size) {
    tile->own = own_share(size);
    LOAD_ITEMS(sort_key_t, tile->items.keys, tile->own, tile->input.keys)
}

// Whatever the map reads from local memory may be written just before this call.
INLINE void count_tile(local scatter_storage* storage, group_votes* votes, tile_pass* tile, digit_map map) {
    rank_clear(&storage->tile.rank);
    if (local_id() == 0) storage->zero = 0;
    tile->is_exact = needs_exact_ranks(votes, tile->own, tile->items.keys) || (NEEDS_STABLE_RANKS && !RANK_BY_ATOMICS);
    FOR_BATCHES(first) {
        uint digits[ITEMS_PER_THREAD];
        find_digits(map, tile->items.keys, digits, first);
        count_batch(&storage->tile, tile->own, &tile->items, digits, first);
    }
    rank_scan(&storage->tile.rank, &tile->runs);
}

INLINE void stage_tile(local scatter_storage* storage, tile_pass* tile, digit_map map) {
#ifdef DIGITS_ARE_BYTES
    tile->items.map = map;
    tile->items.map.digit += read_opaque_zero(&storage->zero);
#endif
    (void)map;
    const share own = own_share(tile->own.size);
    FOR_ROUNDS(i) set_origin(&tile->items, i, offset_of(own, i));
    stage_items(&storage->tile, own, &tile->items, tile->is_exact);
}

INLINE void set_destination(local scatter_storage* storage, const tile_pass* tile, uint owned, uint digit,
                            index_t position) {
    storage->displacements[digit] = position - (index_t)tile->runs.starts[owned];
}

// Returns the work-item's part of the number of items that have passed the one before them in their run. The origins
// may descend where a run starts, so the digits' owners take those places off again.
INLINE uint count_misranked(local const tile_storage* storage, const tile_pass* tile) {
    uint descents = 0;
    if (!HAS_ORIGINS || !CHECKS_RANKS) return descents;
    local const ushort* origins = storage->origins;
    const uint first = opaque_value(local_id() * TIE_WINDOW);
    if (first + TIE_WINDOW < tile->own.size) {
        UNROLL
        for (uint i = 0; i < TIE_WINDOW; ++i) descents += (origins + first)[i + 1] < (origins + first)[i];
    } else {
        NO_UNROLL
        for (uint rank = first + 1; rank < tile->own.size; ++rank) descents += origins[rank] < origins[rank - 1];
    }
    FOR_OWNED_DIGITS(i, digit) {
        const uint start = (uint)tile->runs.starts[i];
        descents -= tile->runs.counts[i] != 0 && origins[start] < origins[sub_sat(start, 1U)];
    }
    return descents;
}

// Without origins, the keys themselves must show that a pass has kept the order of the earlier ones.
INLINE bool is_out_of_order(local const tile_storage* storage, digit_map map, share own, uint round, sort_key_t key) {
#if CHECKS_RANKS && !HAS_ORIGINS
    const sort_key_t before = OWN_ITEM(storage->staged.keys - (round != 0 || own.first != 0), own, round);
    return digits_so_far(map, key) < digits_so_far(map, before);
#else
    return (void)storage, (void)map, (void)own, (void)round, (void)key, false;
#endif
}

// Returns whether a key was out of order.
INLINE bool scatter_keys(local const scatter_storage* storage, digit_map map, share own, global sort_key_t* output,
                         index_t* positions) {
    bool has_disorder = false;
    FOR_BATCHES(first) {
        sort_key_t keys[ITEMS_PER_THREAD];
        uint digits[ITEMS_PER_THREAD];
        FOR_BATCH(i, first) keys[i] = OWN_ITEM(storage->tile.staged.keys, own, i);
        find_digits(map, keys, digits, first);
        FOR_BATCH(i, first) positions[i] = storage->displacements[digits[i]] + offset_of(own, i);
        WHERE_HELD(own, FOR_BATCH(i, first), i, {
            output[positions[i]] = keys[i];
            has_disorder |= is_out_of_order(&storage->tile, map, own, i, keys[i]);
        })
    }
    return has_disorder;
}

INLINE bool belongs_before(digit_map map, staged_item a, staged_item b) {
#if KEEPS_EARLIER_PASSES && !HAS_ORIGINS
    return digits_so_far(map, a.key) < digits_so_far(map, b.key);
#else
    return (void)map, a.origin < b.origin;
#endif
}

// The owner of each digit repairs its run by an insertion sort, and the keys are written again. No item has far to go,
// because it can be out of order only among those of its own share.
INLINE void repair_runs(local scatter_storage* storage, const tile_pass* tile, digit_map map, global sort_key_t* output,
                        bool is_needed) {
    FOR_OWNED_DIGITS(i, digit) {
        const uint start = (uint)tile->runs.starts[i];
        NO_UNROLL
        for (uint next = start + 1; is_needed && next < start + tile->runs.counts[i]; ++next) {
            const staged_item item = item_at(&storage->tile, next);
            uint hole = next;
            NO_UNROLL
            for (; hole > start && belongs_before(map, item, item_at(&storage->tile, hole - 1)); --hole) {
                put_item(&storage->tile, hole, item_at(&storage->tile, hole - 1));
            }
            put_item(&storage->tile, hole, item);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    NO_UNROLL
    for (uint rank = local_id(); is_needed && rank < tile->own.size; rank += GROUP_SIZE) {
        const sort_key_t key = storage->tile.staged.keys[rank];
        output[storage->displacements[digit_of(map, key)] + rank] = key;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE void scatter_tile(local scatter_storage* storage, group_votes* votes, const tile_pass* tile, digit_map map,
                         columns output) {
    barrier(CLK_LOCAL_MEM_FENCE);
    const share own = own_share(tile->own.size);
    index_t positions[ITEMS_PER_THREAD];
    const uint misranked =
        count_misranked(&storage->tile, tile) + scatter_keys(storage, map, own, output.keys, positions);
#if VALUE_WORDS == 1
    value_word_t values[ITEMS_PER_THREAD];
    LOAD_ITEMS(value_word_t, values, own, tile->input.values)
#endif
#if CHECKS_RANKS
    const bool is_unstable = group_add(votes, misranked) != 0;
    if (is_unstable || !TAKES_SHORT_CUTS) repair_runs(storage, tile, map, output.keys, is_unstable);
#else
    (void)votes, (void)misranked;
    if (VALUE_WORDS == 1) barrier(CLK_LOCAL_MEM_FENCE);
#endif
#if VALUE_WORDS == 1
    stage_values(&storage->tile, own, values);
    FOR_BATCHES(first) {
        FOR_BATCH(i, first) values[i] = sorted_value(&storage->tile, own, i);
        WHERE_HELD(own, FOR_BATCH(i, first), i, output.values[opaque_index(positions[i])] = values[i])
    }
#elif VALUE_WORDS > 1
    GATHER_VALUES(&storage->tile, output.values, tile->input.values, own.size, rank,
                  storage->displacements[digit_of(map, storage->tile.staged.keys[rank])] + rank)
#endif
}
