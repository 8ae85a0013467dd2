// Reduces a chunk by one work-group, and then the chunks' totals. If the operator commutes, each work-item keeps
// running totals of its own, and the work-group combines them once at the end. Otherwise each tile is reduced in order.
// The grouping of the operands follows from the sizes alone, so floats give the same bits on every run.
//
// Prelude: COMMUTES, which is 1 if the values may be combined in any order; VALUE_BYTES, the size of one; and what
// reduce/tile.cl asks for.
#include "port/workarounds.cl"
#include "reduce/tile.cl"

#if COMMUTES && GROUP_SIZE > 1

INLINE total_t extend_by_tile(CAPTURES(load) load, CAPTURES(combine) combine, total_t own, chunk tile) {
    item_t items[ITEMS_PER_THREAD];
    load_tile(load, tile, items);
    value_t total = value_of(items[0]);
    UNROLL
    for (uint k = 1; k < ITEMS_PER_THREAD; ++k) {
        if (tile_has(tile, k * GROUP_SIZE + local_id())) total = kiln_combine(combine, total, value_of(items[k]));
    }
    return tile_has(tile, local_id()) ? extend(combine, own, total) : own;
}

INLINE value_t total_chunk(local tile_storage* storage, CAPTURES(load) load, CAPTURES(combine) combine, chunk rest) {
    const uint active_count = (uint)min(rest.end - rest.first, (ulong)GROUP_SIZE);
    total_t own = no_total();
    NO_UNROLL
    for (; fills_tile(rest); rest.first += TILE_SIZE) own = extend_by_tile(load, combine, own, full_tile(rest.first));
    if (rest.first < rest.end) own = extend_by_tile(load, combine, own, rest);
    return group_total(&storage->group, combine, own.value, active_count);
}

#elif COMMUTES && CAN_KEEP_RUNNING_TOTALS(VALUE_BYTES)

// Each position in the tile has a running total, in a lane of the CPU's vectors.
INLINE value_t total_chunk(local tile_storage* storage, CAPTURES(load) load, CAPTURES(combine) combine, chunk rest) {
    (void)storage;
    total_t own = no_total();
    if (fills_tile(rest)) {
        value_t totals[ITEMS_PER_THREAD];
        UNROLL
        for (uint k = 0; k < ITEMS_PER_THREAD; ++k) totals[k] = load_value(load, item_index(rest.first, k));
        NO_VECTORIZE
        for (rest.first += TILE_SIZE; fills_tile(rest); rest.first += TILE_SIZE) {
            UNROLL
            for (uint k = 0; k < ITEMS_PER_THREAD; ++k) {
                totals[k] = kiln_combine(combine, totals[k], load_value(load, item_index(rest.first, k)));
            }
        }
        UNROLL
        for (uint k = 0; k < ITEMS_PER_THREAD; ++k) own = extend(combine, own, totals[k]);
    }
    NO_UNROLL
    for (ulong i = item_index(rest.first, 0); i < rest.end; i += GROUP_SIZE) {
        own = extend(combine, own, load_value(load, i));
    }
    return own.value;
}

#elif GROUP_SIZE == 1

INLINE value_t total_chunk(local tile_storage* storage, CAPTURES(load) load, CAPTURES(combine) combine, chunk rest) {
    (void)storage;
    value_t total = load_value(load, rest.first);
    while (++rest.first < rest.end) total = kiln_combine(combine, total, load_value(load, rest.first));
    return total;
}

#else

INLINE value_t total_chunk(local tile_storage* storage, CAPTURES(load) load, CAPTURES(combine) combine, chunk rest) {
    total_t total = no_total();
    do {
        const chunk tile = chunk_at(rest.first, TILE_SIZE, rest.end);
        item_t items[ITEMS_PER_THREAD];
        load_tile(load, tile, items);
        total = extend(combine, total, total_tile(storage, combine, tile, items).all.value);
        rest.first = tile.end;
    } while (rest.first < rest.end);
    return total.value;
}

#endif

// Only a limit can leave a chunk empty. Its total then means nothing.
INLINE value_t total_own_chunk(local tile_storage* storage, CAPTURES(load) load, CAPTURES(combine) combine, chunk own) {
    return is_past_limit(own.first, own.end) ? no_total().value : total_chunk(storage, load, combine, own);
}

INLINE total_t total_of_chunks(local tile_storage* storage, CAPTURES(combine) combine, global const value_t* totals,
                               uint count) {
    const uint row_size = count / GROUP_SIZE + 1, first = local_id() * row_size;
    total_t own = no_total();
    for (uint i = first; i < min(first + row_size, count); ++i) own = extend(combine, own, totals[i]);
    if (GROUP_SIZE == 1) return own;
    return group_scan(&storage->group, combine, own.value, (count + row_size - 1) / row_size).all;
}
