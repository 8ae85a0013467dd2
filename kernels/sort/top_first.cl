// A stable radix sort from the top digit down, for any GPU (after Stehle and Jacobsen, "A Memory Bandwidth-Efficient
// Hybrid Radix Sort on GPUs", 2017). Two splits leave buckets that fit local memory, where all other bits cost one more
// read and write, however long the keys are. No work-group ever waits for another.
//
// A level splits all segments, in three launches: count_digits, plan_split and split_tiles. The host knows nothing of
// the keys, and enqueues as many levels as the worst ones need. Those that have no segment do nothing. Last,
// sort_buckets brings everything to its end in the user's arrays.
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
    for (uint i = local_id(); i < CELLS / 16; i += GROUP_SIZE) to->packs[i] = from->packs[i];
}

// The first level has one segment, and needs no list to know it.
INLINE void start_lists(work_lists lists, segment whole) {
    for (uint level = local_id(); level <= MAX_LEVELS; level += GROUP_SIZE) {
        const level_sizes sizes = {level == 0, 0, level == 0 ? tiles_in(whole.size) : 0, false};
        lists.sizes->levels[level] = sizes;
    }
    if (local_id() != 0) return;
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

KERNEL void count_digits(JOB_PARAMETERS, LIST_PARAMETERS, uint level, uint seed) {
    BIND_JOB;
    BIND_LISTS;
    local map_storage storage;
    local uint counters[RADIX];
    const segment whole = make_segment(lists, 0, count, false);
    if (level == 0 && group_id() == 0) start_lists(lists, whole);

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
        const cell_grid grid =
            choose_digits(&storage, key, input, own.size, own.digits, own.size >= lists.table_spacing, seed);
        const digit_map map = {key, grid, &storage.table};

        NO_UNROLL
        for (uint tile = first_tile; tile < end_tile; ++tile) {
            const index_t offset = (index_t)tile * TILE_SIZE;
            const uint chunk_row = own.first_tile + chunk.number;
            const uint next_row = own.first_tile + chunks + tile - chunk.number;
            const tile_entry entry = {own.first + offset, (ushort)size_of_tile(own, tile),
                                      (ushort)own.digits, own.is_in_spare,
                                      chunk.segment,      own.first_tile,
                                      chunk_row,          tile == first_tile ? chunk_row : next_row - 1};
            if (local_id() == 0) lists.tiles[own.first_tile + tile] = entry;
            count_tile_digits(counters, map, input + offset, entry.size);
            global index_t* row = row_of(lists, tile + 1 < end_tile ? next_row : chunk_row);
            FOR_DIGITS_OF(own, i, digit) { row[digit] = counters[digit]; }
        }
        const split_plan plan = {grid, (uint)(own.first / lists.table_spacing), false};
        if (chunk.number == 0 && grid.has_table) copy_table(lists.tables + plan.table, &storage.table);
        if (chunk.number == 0 && local_id() == 0) lists.plans[chunk.segment] = plan;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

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
        const cell_grid grid = lists.plans[number].grid;
        global const cell_table* table = lists.tables + lists.plans[number].table;
        digit_runs runs;
        FOR_OWNED_DIGITS(i, digit) { runs.counts[i] = digit < own.digits ? sum_over_chunks(lists, own, digit) : 0; }
        find_starts(&storage.scan, &runs);
        if (local_id() < LIST_COUNT) storage.taken[local_id()] = 0;
        bool has_all = false;
        FOR_DIGITS_OF(own, i, digit) {
            row_of(lists, own.first_tile)[digit] = own.first + runs.starts[i];
            storage.starts[digit + 1] = runs.starts[i] + runs.counts[i];
            storage.pack_ends[digit] = 0;
            has_all |= runs.counts[i] == own.size;
        }
        const bool stays = group_or(&votes, has_all) != 0;
        if (local_id() == 0) pack_digits(&storage, own.digits);
        if (local_id() == 0 && !stays) {
            lists.plans[number].moves = true;
            atomic_or(&lists.sizes->levels[level].moves, true);
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        part parts[OWNED_DIGITS];
        uint places[OWNED_DIGITS][LIST_COUNT];
        FOR_DIGITS_OF(own, i, digit) {
            const uint end = storage.pack_ends[digit];
            parts[i].first = own.first + runs.starts[i];
            parts[i].size = end == 0 ? 0 : storage.starts[end] - runs.starts[i];
            parts[i].is_in_spare = stays ? own.is_in_spare : !own.is_in_spare;
            parts[i].is_sorted = parts[i].size > TILE_SIZE && is_one_key(grid, table, digit);
            take_places(lists, parts[i], storage.taken, places[i]);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        reserve_places(lists, level + 1, storage.taken);
        barrier(CLK_LOCAL_MEM_FENCE);
        FOR_DIGITS_OF(own, i, digit) { add_part(lists, level + 1, parts[i], storage.taken, places[i]); }
    }
}

#ifndef TILES_AHEAD
#define TILES_AHEAD 0
#endif

// The last sub-group, which has the least else to do, brings what a later work-group will read into the last-level
// cache. Only the first round of a grid goes through the work in order.
INLINE bool prefetches(uint number, uint end) {
    return TILES_AHEAD > 0 && sub_group_index() == SUB_GROUP_COUNT - 1 &&
           number + TILES_AHEAD < min(end, (uint)group_count());
}

INLINE void prefetch_items(columns items, uint size) {
    prefetch_bytes(items.keys, size * sizeof(sort_key_t), sub_group_lane(), SUB_GROUP_SIZE);
    if (VALUE_WORDS == 1) prefetch_bytes(items.values, size * sizeof(value_word_t), sub_group_lane(), SUB_GROUP_SIZE);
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
        if (prefetches(number, work.tiles)) {
            const tile_entry later = lists.tiles[number + TILES_AHEAD];
            prefetch_items(side_of(job, later.is_in_spare, later.first), later.size);
        }
        const split_plan plan = lists.plans[own.segment];
        const digit_map map = {key, plan.grid, &table};
        tile_pass tile;
        tile.input = side_of(job, own.is_in_spare, own.first);
        load_tile(&tile, own.size);
        index_t positions[OWNED_DIGITS] = {0};
        FOR_DIGITS_OF(own, i, digit) {
            positions[i] = row_of(lists, own.segment_row)[digit];
            if (own.chunk_row != own.segment_row) positions[i] += row_of(lists, own.chunk_row)[digit];
            if (own.tile_row != own.chunk_row) positions[i] += row_of(lists, own.tile_row)[digit];
        }
        if (!plan.moves) continue;
#ifdef LAB_DEST
        // Each digit's destination for the next tiles is fetched in one piece.
        const uint ahead = LAB_DEST + (LAB_EVERY - 1 - (number + local_id()) % LAB_EVERY);
        if ((number + local_id()) % LAB_EVERY == 0 && number + LAB_DEST < work.tiles) {
            const tile_entry later = lists.tiles[number + LAB_DEST];
            const uint digit = local_id();
            if (digit < later.digits) {
                index_t at = row_of(lists, later.segment_row)[digit];
                if (later.chunk_row != later.segment_row) at += row_of(lists, later.chunk_row)[digit];
                if (later.tile_row != later.chunk_row) at += row_of(lists, later.tile_row)[digit];
                const uint length = LAB_EVERY * TILE_SIZE / later.digits;
                const columns to = side_of(job, !later.is_in_spare, at);
                if (at + length < count) {
                    if (LAB_KEYS) prefetch_range(to.keys, length * sizeof(sort_key_t));
                    if (VALUE_WORDS == 1) prefetch_range(to.values, length * sizeof(value_word_t));
                }
            }
        }
#endif
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint i = local_id(); plan.grid.has_table && i < CELLS / 16; i += GROUP_SIZE) {
            table.packs[i] = lists.tables[plan.table].packs[i];
        }
        count_tile(&storage, &votes, &tile, map);
        stage_tile(&storage, &tile, map);
        FOR_OWNED_DIGITS(i, digit) { set_destination(&storage, &tile, i, digit, positions[i]); }
        scatter_tile(&storage, &votes, &tile, map, side_of(job, !own.is_in_spare, 0));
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
        if (prefetches(number, end_of_work)) {
            const bucket later = lists.buckets[number + TILES_AHEAD];
            if (!later.is_sorted) prefetch_items(side_of(job, later.is_in_spare, later.first), later.size);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (own.is_sorted) {
            copy_with_group(output, input, own.size);
        } else {
            sort_tile(&storage, &votes, key, input, output, columns_from(job.spare, own.first).values, own.size);
        }
    }
    FOR_OWN_WORK(number, lists.sizes->levels[level].segments) {
        const segment left = *segment_at(lists, level, number);
        sort_slowly(key, columns_from(job.data, left.first), columns_from(job.spare, left.first), left.size,
                    left.is_in_spare);
    }
}
