// Generated from kernels/reduce by cmake/embed_kernels.cmake. Edit those files, not this one.
#pragma once

#include <kiln/detail/kernels/group.hpp>
#include <kiln/detail/kernels/port.hpp>
#include <kiln/detail/language/kernel_file.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file reduce_tile{"reduce/tile.cl", {&group_chunk, &group_scan}, R"opencl(// Reduces a tile without reordering its operands. The items are loaded striped, with neighbouring work-items on
// neighbouring indices. Their values are then transposed through local memory, so that each work-item combines a row of
// consecutive ones, and a scan over the work-group combines the rows.
//
// Prelude: ITEMS_PER_THREAD, which is odd to avoid bank conflicts; TRANSPOSES, which is 0 in a program that only loads
// tiles; item_t, whose first bytes are a value_t; the function `load`, from an index to an item; and what
// group/total.cl asks for.
// includes group/chunk.cl
// includes group/scan.cl

typedef struct {
    value_t values[TRANSPOSES ? TILE_SIZE : 1];
    group_scan_storage group;
} tile_storage;

INLINE value_t value_of(item_t item) {
    const union {
        item_t item;
        value_t value;
    } both = {item};
    return both.value;
}

INLINE value_t load_value(CAPTURES(load) load, ulong i) { return value_of(kiln_load(load, i)); }
INLINE local value_t* own_row(local tile_storage* storage) { return storage->values + local_id() * ITEMS_PER_THREAD; }
INLINE uint rows_in(chunk tile) { return (size_of_tile(tile) + ITEMS_PER_THREAD - 1) / ITEMS_PER_THREAD; }
INLINE bool row_has(chunk tile, uint k) { return tile_has(tile, local_id() * ITEMS_PER_THREAD + k); }

// A partial tile repeats its last item, because a branch around each load would make it wait for the one before.
INLINE void load_tile(CAPTURES(load) load, chunk tile, item_t* items) {
    const uint own = local_id();
    if (fills_tile(tile)) {
        UNROLL
        for (uint k = 0; k < ITEMS_PER_THREAD; ++k) items[k] = kiln_load(load, tile.first + own + k * GROUP_SIZE);
    } else {
        UNROLL
        for (uint k = 0; k < ITEMS_PER_THREAD; ++k) {
            items[k] = kiln_load(load, tile.first + min(k * GROUP_SIZE + own, size_of_tile(tile) - 1));
        }
    }
}

// This leaves the values in the storage. When it returns, the whole work-group has loaded its items, so the tile may be
// overwritten in global memory.
INLINE group_totals total_tile(local tile_storage* storage, CAPTURES(combine) combine, chunk tile,
                               const item_t* items) {
    local value_t *column = storage->values + local_id(), *row = own_row(storage);
    UNROLL
    for (uint k = 0; k < ITEMS_PER_THREAD; ++k) column[k * GROUP_SIZE] = value_of(items[k]);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    value_t total = row[0];
    UNROLL
    for (uint k = 1; k < ITEMS_PER_THREAD; ++k) {
        const value_t next = row[k];
        if (row_has(tile, k)) total = kiln_combine(combine, total, next);
    }
    return group_scan(&storage->group, combine, total, rows_in(tile));
}
)opencl"};

inline constexpr kernel_file reduce_chunk{"reduce/chunk.cl", {&port_workarounds, &reduce_tile}, R"opencl(// Reduces a chunk by one work-group, and then the chunks' totals. If the operator commutes, each work-item keeps
// running totals of its own, and the work-group combines them once at the end. Otherwise each tile is reduced in order.
// The grouping of the operands follows from the sizes alone, so floats give the same bits on every run.
//
// Prelude: COMMUTES, which is 1 if the values may be combined in any order; VALUE_BYTES, the size of one; and what
// reduce/tile.cl asks for.
// includes port/workarounds.cl
// includes reduce/tile.cl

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
)opencl"};

inline constexpr kernel_file reduce_reduce{"reduce/reduce.cl", {&port_workarounds, &reduce_chunk}, R"opencl(// Reduces a range in two launches. In the first, each work-group reduces a chunk, and in the second, one work-group
// reduces the chunks' totals. A range of a single chunk needs only the first.
//
// Prelude: the function `finish`, which receives the total; and what reduce/chunk.cl asks for.
// includes port/workarounds.cl
// includes reduce/chunk.cl

KERNEL void reduce_chunks(PARAMETERS(load), PARAMETERS(combine), PARAMETERS(finish), CHUNK_PARAMETERS,
                          global value_t* totals) {
    BIND_CHUNKS;
    BIND(load);
    BIND(combine);
    BIND(finish);
    local tile_storage storage;
    const value_t total = total_own_chunk(&storage, load, combine, own_chunk(chunk_size, count));
    end_barriers();
    if (local_id() != 0) return;
    if (group_count() == 1) {
        kiln_finish(finish, total);
    } else {
        totals[group_id()] = total;
    }
}

KERNEL void reduce_totals(PARAMETERS(combine), PARAMETERS(finish), CHUNK_PARAMETERS, global const value_t* totals) {
    BIND_CHUNKS;
    BIND(combine);
    BIND(finish);
    local tile_storage storage;
    const total_t total = total_of_chunks(&storage, combine, totals, (uint)groups_needed(chunk_size, count));
    if (local_id() == 0) kiln_finish(finish, total.value);
}
)opencl"};

inline constexpr kernel_file reduce_single_pass{"reduce/single_pass.cl", {&group_look_back, &port_workarounds, &reduce_chunk}, R"opencl(// Reduces a range in one launch. Each work-group reduces a chunk and publishes its total, as for a look-back. The last
// one waits for them all, and combines them in their order. It alone waits, so the others need no tickets.
//
// Prelude: the function `finish`, which receives the total; and what reduce/chunk.cl and group/look_back.cl ask for.
// includes group/look_back.cl
// includes port/workarounds.cl
// includes reduce/chunk.cl

#define TOTALS_IN_FLIGHT (8 / WORDS_IN_VALUE)

// Waits for the totals [first, end), and combines them.
INLINE total_t await_row(CAPTURES(combine) combine, tile_chain chain, uint first, uint end) {
    total_t total = no_total();
    while (first < end) {
        published seen[TOTALS_IN_FLIGHT];
        UNROLL
        for (uint i = 0; i < TOTALS_IN_FLIGHT; ++i) read_state(chain, min(first + i, end - 1), &seen[i]);
        bool is_ready = true;
        UNROLL
        for (uint i = 0; i < TOTALS_IN_FLIGHT; ++i) {
            is_ready &= first < end && seen[i].flag == AGGREGATE;
            if (is_ready) total = extend(combine, total, seen[i].value);
            first += is_ready;
        }
    }
    return total;
}

INLINE value_t await_totals(local tile_storage* storage, CAPTURES(combine) combine, tile_chain chain, uint count) {
    const uint row_size = (count - 1) / GROUP_SIZE + 1, first = local_id() * row_size;
    const total_t own = await_row(combine, chain, first, min(first + row_size, count));
    barrier(CLK_LOCAL_MEM_FENCE);
    return group_total(&storage->group, combine, own.value, (count - 1) / row_size + 1);
}

KERNEL void reduce_chunks(PARAMETERS(load), PARAMETERS(combine), PARAMETERS(finish), CHUNK_PARAMETERS,
                          CHAIN_PARAMETERS) {
    BIND(load);
    BIND(combine);
    BIND(finish);
    BIND_CHUNKS;
    BIND_CHAIN;
    local tile_storage storage;
    const uint number = (uint)group_id(), chunks = (uint)groups_in_use(chunk_size, count);
    if (is_past_limit(number, chunks)) return;
    value_t total = total_own_chunk(&storage, load, combine, own_chunk(chunk_size, count));
    if (chunks > 1 && local_id() == 0) publish(chain, number, AGGREGATE, total);
    if (number + 1 < chunks) return;
    if (chunks > 1) total = await_totals(&storage, combine, chain, chunks);
    end_barriers();
    if (local_id() == 0) kiln_finish(finish, total);
}
)opencl"};

}  // namespace kiln::detail::kernels
