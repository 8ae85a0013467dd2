// A stable radix sort from the top digit down, for any GPU (after Stehle and Jacobsen, "A Memory Bandwidth-Efficient
// Hybrid Radix Sort on GPUs", 2017). Two splits leave buckets that fit local memory, where all other bits cost one more
// read and write, however long the keys are. No work-group ever waits for another.
//
// A level splits all segments, in three launches: count_digits, plan_split and split_tiles. The host knows nothing of
// the keys, and enqueues as many levels as the worst ones need. Those that have no segment do nothing. Last,
// sort_buckets brings everything to its end in the user's arrays.
//
// Keys that are crowded at every scale, such as those with few bits set, need many levels. Where sort/one_sweep.cl can
// run, the first sample therefore decides whether to give up, and leave the keys to its launches.
//
// A tile finds where its keys of a digit go by adding up to three rows of counts. Each chunk has a row that counts the
// chunks before it, and each tile one that counts the tiles before it in its chunk. The first of either needs none. So
// the first chunk's row holds where each digit starts, and a segment has as many rows as tiles.
//
// Prelude: what sort/work_lists.cl asks for.
#include "sort/work_lists.cl"

#include "port/prefetch.cl"
#include "sort/last_resort.cl"
#include "sort/scatter.cl"
#include "sort/tile_sort.cl"

// The grid need not match the amount of work, which only the device knows.
#define FOR_OWN_WORK(number, amount) \
    NO_UNROLL                        \
    for (uint number = (uint)group_id(), end_of_work = (amount); number < end_of_work; number += (uint)group_count())

#define FOR_DIGITS_OF(of, i, digit) FOR_OWNED_DIGITS(i, digit) if (digit < (of).digits)

INLINE uint size_of_tile(segment of, uint tile) {
    return (uint)min(of.size - (index_t)tile * TILE_SIZE, (index_t)TILE_SIZE);
}

INLINE void copy_table(global cell_table* to, local const cell_table* from) {
    for (uint i = local_id(); i < CELLS / 4; i += GROUP_SIZE) to->packs[i] = from->packs[i];
}

// The first level has one segment, and needs no list to know it.
INLINE void start_lists(work_lists lists, segment whole, bool gives_up) {
    for (uint level = local_id(); level <= MAX_LEVELS; level += GROUP_SIZE) {
        const level_sizes sizes = {level == 0 && !gives_up, 0, level == 0 ? tiles_in(whole.size) : 0, false};
        lists.sizes->levels[level] = sizes;
    }
    if (local_id() != 0) return;
    lists.sizes->has_given_up = gives_up;
    lists.sizes->buckets = 0;
    *lists.segments = whole;
}

INLINE void count_tile_digits(local uint* counters, digit_map map, global const sort_key_t* input, uint size) {
    const share own = own_share(size);
    sort_key_t keys[ITEMS_PER_THREAD];
    LOAD_ITEMS(sort_key_t, keys, own, input)
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_BATCHES(first) {
        uint digits[ITEMS_PER_THREAD];
        find_digits(map, keys, digits, first);
        WHERE_HELD(own, FOR_BATCH(i, first), i, atomic_inc(&counters[digits[i]]))
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

KERNEL void count_digits(JOB_PARAMETERS, LIST_PARAMETERS, uint level, uint may_give_up, uint seed) {
    BIND_JOB;
    BIND_LISTS;
    local choice_storage storage;
    local uint counters[RADIX];
    const segment whole = make_segment(lists, 0, count, false);

    FOR_OWN_WORK(number, level == 0 ? chunks_in(whole) : lists.sizes->levels[level].chunks) {
        chunk_entry chunk = {0, number};
        segment own = whole;
        if (level != 0) {
            chunk = lists.chunks[number];
            own = *segment_at(lists, level, chunk.segment);
        }
        global const sort_key_t* input = side_of(job, own.is_in_spare, own.first).keys;
        const uint first_tile = chunk.number * own.chunk_tiles, chunks = chunks_in(own);
        const uint end_tile = min(first_tile + own.chunk_tiles, tiles_in(own.size));
        prefetch_bytes(input + (index_t)first_tile * TILE_SIZE, size_of_tile(own, first_tile) * sizeof(sort_key_t),
                       local_id(), GROUP_SIZE);
        FOR_OWNED_DIGITS(i, digit) { counters[digit] = 0; }
        const digit_grid grid =
            choose_digits(&storage, key, input, own.size, own.wish, own.size >= lists.table_spacing, may_give_up, seed);
        if (level == 0 && number == 0) start_lists(lists, whole, grid.is_lopsided);
        const digit_map map = {key, grid, &storage.table};

        NO_UNROLL
        for (uint tile = first_tile; tile < end_tile && !grid.is_lopsided; ++tile) {
            const index_t offset = (index_t)tile * TILE_SIZE;
            const uint chunk_row = own.first_tile + chunk.number;
            const uint next_row = own.first_tile + chunks + tile - chunk.number;
            const tile_entry entry = {own.first + offset,
                                      size_of_tile(own, tile),
                                      own.is_in_spare,
                                      chunk.segment,
                                      own.first_tile,
                                      chunk_row,
                                      tile == first_tile ? chunk_row : next_row - 1};
            if (local_id() == 0) lists.tiles[own.first_tile + tile] = entry;
            count_tile_digits(counters, map, input + offset, entry.size);
            global index_t* row = row_of(lists, tile + 1 < end_tile ? next_row : chunk_row);
            FOR_DIGITS_OF(grid, i, digit) { row[digit] = counters[digit]; }
        }
        const split_plan plan = {grid, (uint)(own.first / lists.table_spacing), false};
        if (chunk.number == 0 && grid.has_table) copy_table(lists.tables + plan.table, &storage.table);
        if (chunk.number == 0 && local_id() == 0) lists.plans[chunk.segment] = plan;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

#ifndef LAB_MORE
#define LAB_MORE 1
#endif
#ifndef SHORT_RUN_BYTES
#define SHORT_RUN_BYTES 120
#endif
#ifndef RUNS_AT_ONCE
#define RUNS_AT_ONCE 16
#endif
#define ROWS_IN_FLIGHT 24

// Replaces each chunk's count of a digit by that of the chunks before it, and returns the total.
INLINE index_t sum_over_chunks(work_lists lists, segment own, uint digit) {
    global index_t* column = row_of(lists, own.first_tile) + digit;
    const size_t stride = lists.most_digits;
    const uint chunks = chunks_in(own);
    index_t sum = 0;
    uint done = 0;
    NO_UNROLL
    for (; done + ROWS_IN_FLIGHT <= chunks; done += ROWS_IN_FLIGHT, column += ROWS_IN_FLIGHT * stride) {
        index_t counts[ROWS_IN_FLIGHT];
        UNROLL
        for (uint i = 0; i < ROWS_IN_FLIGHT; ++i) counts[i] = column[i * stride];
        UNROLL
        for (uint i = 0; i < ROWS_IN_FLIGHT; ++i) {
            column[i * stride] = sum;
            sum += counts[i];
        }
    }
    NO_UNROLL
    for (; done < chunks; done += 4, column += 4 * stride) {
        index_t counts[4];
        UNROLL
        for (uint i = 0; i < 4; ++i) counts[i] = done + i < chunks ? column[i * stride] : 0;
        UNROLL
        for (uint i = 0; i < 4; ++i) {
            if (done + i < chunks) column[i * stride] = sum;
            sum += counts[i];
        }
    }
    return sum;
}

typedef struct {
    index_t starts[RADIX + 1];
    ushort pack_ends[RADIX];  // For the first digit of a pack, this is the digit after its last, and otherwise 0.
    uint taken[LIST_COUNT];
    group_scan_storage scan;
    vote_storage votes;
} plan_storage;

// Packs neighbouring digits together for as long as they fit a tile.
INLINE void pack_digits(local plan_storage* storage, uint digits) {
    uint first = 0;
    index_t limit = TILE_SIZE;
    UNROLL_PARTLY
    for (uint digit = 1; digit < digits; ++digit) {
        const index_t start = storage->starts[digit], end = storage->starts[digit + 1];
        storage->pack_ends[first] = (ushort)digit;
        first = end > limit ? digit : first;
        limit = end > limit ? start + TILE_SIZE : limit;
    }
    storage->pack_ends[first] = (ushort)digits;
}

KERNEL void plan_split(LIST_PARAMETERS, uint level) {
    BIND_LISTS;
    local plan_storage storage;
    group_votes votes = open_votes(&storage.votes);
    FOR_OWN_WORK(number, lists.sizes->levels[level].segments) {
        const segment own = *segment_at(lists, level, number);
        const digit_grid grid = lists.plans[number].grid;
        global const cell_table* table = lists.tables + lists.plans[number].table;
        digit_runs runs;
        FOR_OWNED_DIGITS(i, digit) { runs.counts[i] = digit < grid.digits ? sum_over_chunks(lists, own, digit) : 0; }
        find_starts(&storage.scan, &runs);
        if (local_id() < LIST_COUNT) storage.taken[local_id()] = 0;
        bool has_all = false;
        FOR_DIGITS_OF(grid, i, digit) {
            row_of(lists, own.first_tile)[digit] = own.first + runs.starts[i];
            storage.starts[digit + 1] = runs.starts[i] + runs.counts[i];
            storage.pack_ends[digit] = 0;
            has_all |= runs.counts[i] == own.size;
        }
        const bool stays = group_or(&votes, has_all) != 0;
        if (local_id() == 0) pack_digits(&storage, grid.digits);
        if (local_id() == 0 && !stays) {
            lists.plans[number].moves = true;
            atomic_or(&lists.sizes->levels[level].moves, true);
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        part parts[OWNED_DIGITS];
        uint places[OWNED_DIGITS][LIST_COUNT];
        FOR_DIGITS_OF(grid, i, digit) {
            const uint end = storage.pack_ends[digit];
            parts[i].first = own.first + runs.starts[i];
            parts[i].size = end == 0 ? 0 : storage.starts[end] - runs.starts[i];
            parts[i].is_in_spare = stays ? own.is_in_spare : !own.is_in_spare;
            // Keys that were uneven in the segment are likely to have many ties in their bucket.
            parts[i].passes = parts[i].size > TILE_SIZE && is_one_key(grid, table, digit)
                                  ? 0
                                  : FIRST_PASSES + LAB_MORE * grid.has_table;
            take_places(lists, parts[i], storage.taken, places[i]);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        reserve_places(lists, level + 1, storage.taken);
        barrier(CLK_LOCAL_MEM_FENCE);
        FOR_DIGITS_OF(grid, i, digit) { add_part(lists, level + 1, parts[i], storage.taken, places[i]); }
    }
}

// A write that covers only part of a sector makes the cache fetch the rest from memory, and every run ends in such a
// sector. With short runs those scattered fetches are what limits a split. So the tiles take turns to fetch, in one
// piece, where the next few runs of a digit will go.
INLINE void prefetch_runs(global const void* first, uint item_bytes, index_t items_left, uint digits) {
    if (TILE_SIZE * item_bytes > SHORT_RUN_BYTES * digits) return;
    const uint items = (uint)min((index_t)(RUNS_AT_ONCE * TILE_SIZE / digits), items_left);
    prefetch_bytes(first, items * item_bytes, 0, 1);
}

INLINE void prefetch_destination(columns to, index_t items_left, uint digits) {
    prefetch_runs(to.keys, sizeof(sort_key_t), items_left, digits);
    if (VALUE_WORDS == 1) prefetch_runs(to.values, sizeof(value_word_t), items_left, digits);
}

KERNEL void split_tiles(JOB_PARAMETERS, LIST_PARAMETERS, uint level) {
    BIND_JOB;
    BIND_LISTS;
    local scatter_storage storage;
    local cell_table table;
    group_votes votes = open_votes(&storage.tile.votes);
    const level_sizes work = lists.sizes->levels[level];
    FOR_OWN_WORK(number, work.moves ? work.tiles : 0) {
        const tile_entry own = lists.tiles[number];
        const split_plan plan = lists.plans[own.segment];
        const digit_map map = {key, plan.grid, &table};
        const columns input = side_of(job, own.is_in_spare, own.first);
        const share own_items = own_share(own.size);
        held_items items;
        LOAD_ITEMS(sort_key_t, items.keys, own_items, input.keys)
        index_t positions[OWNED_DIGITS] = {0};
        FOR_DIGITS_OF(plan.grid, i, digit) {
            positions[i] = row_of(lists, own.segment_row)[digit];
            if (own.chunk_row != own.segment_row) positions[i] += row_of(lists, own.chunk_row)[digit];
            if (own.tile_row != own.chunk_row) positions[i] += row_of(lists, own.tile_row)[digit];
        }
        if (!plan.moves) continue;
        FOR_DIGITS_OF(plan.grid, i, digit) {
            if ((number + digit) % RUNS_AT_ONCE == 0) {
                prefetch_destination(side_of(job, !own.is_in_spare, positions[i]), count - positions[i],
                                     plan.grid.digits);
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint i = local_id(); plan.grid.has_table && i < CELLS / 4; i += GROUP_SIZE) {
            table.packs[i] = lists.tables[plan.table].packs[i];
        }
        split_tile(&storage, &votes, map, &items, input, own.size, side_of(job, !own.is_in_spare, 0), positions);
    }
}

KERNEL void sort_buckets(JOB_PARAMETERS, LIST_PARAMETERS, uint level) {
    BIND_JOB;
    BIND_LISTS;
    local sort_storage storage;
    group_votes votes = open_votes(&storage.tile.votes);
    FOR_OWN_WORK(number, lists.sizes->buckets) {
        const bucket own = lists.buckets[number];
        const columns input = side_of(job, own.is_in_spare, own.first), output = columns_from(job.data, own.first);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (own.passes == 0) {
            copy_with_group(output, input, own.size);
        } else {
            sort_tile(&storage, &votes, key, input, output, columns_from(job.spare, own.first).values, own.size,
                      own.passes);
        }
    }
    FOR_OWN_WORK(number, lists.sizes->levels[level].segments) {
        const segment left = *segment_at(lists, level, number);
        sort_slowly(key, columns_from(job.data, left.first), columns_from(job.spare, left.first), left.size,
                    left.is_in_spare);
    }
}
