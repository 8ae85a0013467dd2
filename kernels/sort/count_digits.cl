// The first step of a level of sort/top_first.cl. A work-group chooses its segment's digits, and counts them in each
// tile of its chunk.
//
// Prelude: what sort/work_lists.cl asks for.
#include "port/prefetch.cl"
#include "sort/work_lists.cl"

INLINE uint size_of_tile(segment of, uint tile) {
    return (uint)min(of.size - (index_t)tile * TILE_SIZE, (index_t)TILE_SIZE);
}

INLINE void copy_table(global cell_table* to, local const cell_table* from) {
    for (uint i = local_id(); i < CELLS / 4; i += GROUP_SIZE) to->packs[i] = from->packs[i];
}

// The first level has one segment, and needs no list to know it. A limit may leave so few keys that they are a bucket.
INLINE void start_lists(work_lists lists, segment whole, bool gives_up) {
    const bool is_split = !gives_up && whole.size > TILE_SIZE;
    for (uint level = local_id(); level <= MAX_LEVELS; level += GROUP_SIZE) {
        const level_sizes sizes = {level == 0 && is_split, 0, level == 0 ? tiles_in(whole.size) : 0, false};
        lists.sizes->levels[level] = sizes;
    }
    if (local_id() != 0) return;
    lists.sizes->has_given_up = gives_up;
    lists.sizes->step_counters[0] = lists.sizes->step_counters[1] = 0;
    lists.sizes->buckets = whole.size != 0 && whole.size <= TILE_SIZE;
    *lists.buckets = (bucket){0, (ushort)whole.size, false, FIRST_PASSES};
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

// An argsort that gives up leaves its fallback a copy of the keys on the spare side, and their indices.
INLINE void hand_over(sort_job job, index_t first, index_t size) {
    COPY_WITH_GROUP(sort_key_t, job.spare.keys + first, job.data.keys + first, size)
    for (index_t i = local_id(); i < size; i += GROUP_SIZE) job.data.values[first + i] = (value_word_t)(first + i);
}

typedef struct {
    choice_storage choice;
    uint counters[RADIX];
} count_storage;

INLINE void count_chunks(local count_storage* storage, sort_job job, work_lists lists, uint level, uint part,
                         bool may_give_up, uint seed) {
    local uint* counters = storage->counters;
    const segment whole = make_segment(lists, 0, job.count, false);
    const bool is_short = IS_LIMITED && job.count <= TILE_SIZE;
    if (is_short && level == 0 && part == 0) start_lists(lists, whole, false);

    FOR_WORK_OF(part, number, is_short ? 0 : level == 0 ? chunks_in(whole) : lists.sizes->levels[level].chunks) {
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
        const digit_grid grid = choose_digits(&storage->choice, job.key, input, own.size, own.wish,
                                              own.size >= lists.table_spacing, may_give_up, seed);
        if (level == 0 && number == 0) start_lists(lists, whole, grid.is_lopsided);
        if (IS_ARGSORT && grid.is_lopsided) {
            const index_t first = (index_t)first_tile * TILE_SIZE;
            hand_over(job, first, (index_t)(end_tile - 1) * TILE_SIZE - first + size_of_tile(own, end_tile - 1));
        }
        const digit_map map = {job.key, grid, &storage->choice.table};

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
        if (chunk.number == 0 && grid.has_table) copy_table(lists.tables + plan.table, &storage->choice.table);
        if (chunk.number == 0 && local_id() == 0) lists.plans[chunk.segment] = plan;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
