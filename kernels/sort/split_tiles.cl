// The third step of a level of sort/top_first.cl. A work-group moves the items of a tile to where their digits go.
//
// Prelude: what sort/work_lists.cl asks for.
#include "port/prefetch.cl"
#include "sort/scatter.cl"
#include "sort/work_lists.cl"

#define SHORT_RUN_BYTES 120
#define RUNS_AT_ONCE 16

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

typedef struct {
    scatter_storage scatter;
    cell_table table;
} split_storage;

INLINE void split_own_tiles(local split_storage* storage, sort_job job, work_lists lists, uint level, uint own_part) {
    group_votes votes = open_votes(&storage->scatter.tile.votes);
    const level_sizes work = lists.sizes->levels[level];
    FOR_WORK_OF(own_part, number, work.moves ? work.tiles : 0) {
        const tile_entry own = lists.tiles[number];
        const split_plan plan = lists.plans[own.segment];
        const digit_map map = {job.key, plan.grid, &storage->table};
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
                prefetch_destination(side_of(job, !own.is_in_spare, positions[i]), job.count - positions[i],
                                     plan.grid.digits);
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint i = local_id(); plan.grid.has_table && i < CELLS / 4; i += GROUP_SIZE) {
            storage->table.packs[i] = lists.tables[plan.table].packs[i];
        }
        split_tile(&storage->scatter, &votes, map, &items, input, own.size, side_of(job, !own.is_in_spare, 0),
                   positions, IS_ARGSORT && level == 0, own.first);
    }
}
