// Sorts one tile completely, in local memory. Radix passes sort it by the top 16 bits of the range that its keys span.
// That leaves few ties among a few thousand keys, however long they are, and sort/tile_ties.cl settles those. If there
// are too many, the sort starts again with more bits, or with all. A caller that knows nothing of the keys has
// sort/tile_passes.cl estimate the bits first.
//
// Prelude: what sort/tile_ties.cl asks for.
#include "sort/tile_passes.cl"
#include "sort/tile_ties.cl"

#define TOO_MANY_PASSES 6  // One sweep is then faster.

typedef struct {
    uint passes;  // how many to make, or 0 to estimate that
    bool may_estimate, may_give_up;
} tile_plan;

INLINE tile_plan plan_of(uint passes) { return (tile_plan){passes, false, false}; }
INLINE tile_plan plan_by_estimate(bool may_give_up) {
    return TAKES_SHORT_CUTS ? (tile_plan){0, true, may_give_up} : plan_of(FIRST_PASSES);
}
INLINE bool gives_up(tile_plan plan) { return TAKES_SHORT_CUTS && plan.may_give_up && plan.passes >= TOO_MANY_PASSES; }

typedef struct {
    tile_storage tile;
    extremes_storage extremes;
} sort_storage;

INLINE extremes extremes_of(CAPTURES(key) key, share own, const sort_key_t* keys) {
    extremes range = no_extremes();
    WHERE_HELD(own, FOR_ROUNDS(i), i, widen(&range, kiln_key(key, keys[i])))
    return range;
}

INLINE void count_top_bits(local tile_storage* tile, share own, held_items* items, top_bits top, uint shift,
                           uint mask) {
    FOR_BATCHES(first) {
        uint digits[ITEMS_PER_THREAD];
        FOR_BATCH(i, first) digits[i] = (uint)((kiln_key(top.key, items->keys[i]) - top.least) >> shift) & mask;
        count_batch(tile, own, items, digits, first);
    }
}

// Makes no more radix passes than planned, and returns the bits by which the staged keys are then sorted.
INLINE top_bits sort_by_top_bits(local sort_storage* storage, group_votes* votes, CAPTURES(key) key,
                                 global const sort_key_t* input, uint size, tile_plan* plan, bool is_exact) {
    local tile_storage* tile = &storage->tile;
    held_items items;
    share own = own_share(size);
    LOAD_ITEMS(sort_key_t, items.keys, own, input)
    FOR_ROUNDS(i) set_origin(&items, i, offset_of(own, i));
    clear_extremes(&storage->extremes);
    rank_clear(&tile->rank);
    is_exact |= needs_exact_ranks(votes, own, items.keys);
    const extremes range = group_extremes(&storage->extremes, extremes_of(key, own, items.keys));
    if (TAKES_SHORT_CUTS && plan->may_estimate && plan->passes == 0)
        plan->passes =
            estimate_passes(tile, votes, key, own, items.keys, range, plan->may_give_up ? TOO_MANY_PASSES : 8);

    // The digits share the bits evenly, since a narrow one would make the atomics collide.
    const uint width = bit_width((range.greatest - range.least) | 1);
    const uint passes = min(plan->passes, (width + 7) / 8);
    const uint digit_bits = min(8U, (width + passes - 1) / passes);
    const top_bits top = {key, range.least, EXCESS(width, passes * digit_bits)};
    if (gives_up(*plan)) return top;
    NO_UNROLL
    for (uint shift = top.shift;;) {
        own = own_share(size);
        FOR_ROUNDS(i) items.digits[i / 4] = 0;
        if (!own.is_empty) count_top_bits(tile, own, &items, top, shift, (1U << digit_bits) - 1);
        digit_runs runs;
        rank_scan(&tile->rank, &runs);
        stage_items(tile, own, &items, is_exact);
        barrier(CLK_LOCAL_MEM_FENCE);
        shift += digit_bits;
        if (shift >= width) return top;

        rank_clear(&tile->rank);
        FOR_ROUNDS(i) items.keys[i] = OWN_ITEM(tile->staged.keys, own, i);
        FOR_ROUNDS(i) set_origin(&items, i, HAS_ORIGINS ? OWN_ITEM(tile->origins, own, i) : 0);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

// Sorts `size` items from `input` into `output`, which may be the same arrays. In that case values of several words
// take a detour through `spare_values`. Returns false if it gives up.
INLINE bool sort_tile(local sort_storage* storage, group_votes* votes, CAPTURES(key) key, columns input, columns output,
                      global value_word_t* spare_values, uint size, tile_plan plan) {
    local tile_storage* tile = &storage->tile;
    NO_UNROLL
    for (bool is_exact = !RANK_BY_ATOMICS;;) {
        const top_bits top = sort_by_top_bits(storage, votes, key, input.keys, size, &plan, is_exact);
        if (gives_up(plan)) return false;
        const uint faults = settle_ties(tile, votes, top, size);
        if (faults == 0 || (is_exact && top.shift == 0)) break;
        if (!is_exact && (faults & MISRANKED || top.shift == 0)) {
            is_exact = true;
        } else {
            plan.passes = faults == MOSTLY_TIES || plan.passes >= 2 * FIRST_PASSES ? sizeof(bits_t) : plan.passes + 2;
        }
    }

    barrier(CLK_GLOBAL_MEM_FENCE);  // In place, all reads must come before any write.
    const share own = own_share(size);
#if VALUE_WORDS == 1
    value_word_t values[ITEMS_PER_THREAD];
    LOAD_ITEMS(value_word_t, values, own, input.values)
#endif
#if !IS_ARGSORT
    FOR_BATCHES(first) {
        sort_key_t keys[ITEMS_PER_THREAD];
        FOR_BATCH(i, first) keys[i] = OWN_ITEM(tile->staged.keys, own, i);
        WHERE_HELD(own, FOR_BATCH(i, first), i, OWN_ITEM(output.keys, own, i) = keys[i])
    }
#endif
    (void)spare_values;
#if VALUE_WORDS == 1
    barrier(CLK_LOCAL_MEM_FENCE);
    stage_values(tile, own, values);
    FOR_BATCHES(first) {
        FOR_BATCH(i, first) values[i] = sorted_value(tile, own, i);
        WHERE_HELD(own, FOR_BATCH(i, first), i, OWN_ITEM(output.values, own, i) = values[i])
    }
#elif VALUE_WORDS > 1
    if (input.values == output.values) {
        COPY_WITH_GROUP(value_word_t, spare_values, input.values, (index_t)size * VALUE_WORDS)
        input.values = spare_values;
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    GATHER_VALUES(tile, output.values, input.values, size, rank, rank)
#endif
    return true;
}
