// The second step of a level of sort/top_first.cl. A work-group sums the counts of a segment, which tells where each
// digit goes. It then lists what the split will leave: a segment for each digit that is too long for a tile, and
// buckets for the others.
//
// Prelude: what sort/work_lists.cl asks for.
#include "sort/work_lists.cl"

#define ROWS_IN_FLIGHT (SUB_GROUP_SIZE < 32 ? 8 : 24)  // GPUs with narrow sub-groups have fewer registers.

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

// What one digit of a split adds to the lists: a segment, buckets, or nothing.
typedef struct {
    index_t first, size;
    bool is_in_spare;
    uchar passes;
} part;

// A number of entries in each list, or a place in each.
enum { SEGMENTS, CHUNKS, TILES, BUCKETS, LIST_COUNT };

INLINE bool needs_split(part of) { return of.size > TILE_SIZE && of.passes != 0; }

// Equal keys may be any number, and are cut into pieces. They need nothing more if they are on the right side.
INLINE uint buckets_in(part of) {
    if (needs_split(of) || (of.passes == 0 && !of.is_in_spare)) return 0;
    return (uint)((of.size + MAX_BUCKET_SIZE - 1) / MAX_BUCKET_SIZE);
}

// Takes places after those that the work-group has counted in `taken` so far.
INLINE void take_places(work_lists lists, part of, local uint* taken, uint* places) {
    const segment added = make_segment(lists, of.first, of.size, of.is_in_spare);
    const uint entries[LIST_COUNT] = {needs_split(of), needs_split(of) ? chunks_in(added) : 0,
                                      needs_split(of) ? tiles_in(of.size) : 0, buckets_in(of)};
    UNROLL
    for (uint list = 0; list < LIST_COUNT; ++list) places[list] = atomic_add(taken + list, entries[list]);
}

// Turns the work-group's counts into where its entries start, with one global atomic for each list.
INLINE void reserve_places(work_lists lists, uint level, local uint* taken) {
    global level_sizes* sizes = &lists.sizes->levels[level];
    const uint list = local_id();
    if (list >= LIST_COUNT) return;
    taken[list] = atomic_add(list == SEGMENTS ? &sizes->segments
                             : list == CHUNKS ? &sizes->chunks
                             : list == TILES  ? &sizes->tiles
                                              : &lists.sizes->buckets,
                             taken[list]);
}

INLINE void add_part(work_lists lists, uint level, part of, local const uint* starts, const uint* places) {
    NO_UNROLL
    for (uint i = 0; i < buckets_in(of); ++i) {
        const index_t done = (index_t)i * MAX_BUCKET_SIZE;
        lists.buckets[starts[BUCKETS] + places[BUCKETS] + i] =
            (bucket){of.first + done, (ushort)min(of.size - done, (index_t)MAX_BUCKET_SIZE), of.is_in_spare, of.passes};
    }
    if (!needs_split(of)) return;
    const uint number = starts[SEGMENTS] + places[SEGMENTS];
    segment added = make_segment(lists, of.first, of.size, of.is_in_spare);
    added.first_tile = starts[TILES] + places[TILES];
    *segment_at(lists, level, number) = added;
    NO_UNROLL
    for (uint i = 0; i < chunks_in(added); ++i)
        lists.chunks[starts[CHUNKS] + places[CHUNKS] + i] = (chunk_entry){number, i};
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

INLINE void plan_splits(local plan_storage* storage, work_lists lists, uint level, uint own_part) {
    group_votes votes = open_votes(&storage->votes);
    FOR_WORK_OF(own_part, number, lists.sizes->levels[level].segments) {
        const segment own = *segment_at(lists, level, number);
        const digit_grid grid = lists.plans[number].grid;
        global const cell_table* table = lists.tables + lists.plans[number].table;
        digit_runs runs;
        FOR_OWNED_DIGITS(i, digit) { runs.counts[i] = digit < grid.digits ? sum_over_chunks(lists, own, digit) : 0; }
        find_starts(&storage->scan, &runs);
        if (local_id() < LIST_COUNT) storage->taken[local_id()] = 0;
        bool has_all = false;
        FOR_DIGITS_OF(grid, i, digit) {
            row_of(lists, own.first_tile)[digit] = own.first + runs.starts[i];
            storage->starts[digit + 1] = runs.starts[i] + runs.counts[i];
            storage->pack_ends[digit] = 0;
            has_all |= runs.counts[i] == own.size;
        }
        const bool must_move = IS_ARGSORT && level == 0;
        const bool stays = group_or(&votes, !must_move && has_all) != 0;
        if (local_id() == 0) pack_digits(storage, grid.digits);
        if (local_id() == 0 && !stays) {
            lists.plans[number].moves = true;
            atomic_or(&lists.sizes->levels[level].moves, true);
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        part parts[OWNED_DIGITS];
        uint places[OWNED_DIGITS][LIST_COUNT];
        FOR_DIGITS_OF(grid, i, digit) {
            const uint end = storage->pack_ends[digit];
            parts[i].first = own.first + runs.starts[i];
            parts[i].size = end == 0 ? 0 : storage->starts[end] - runs.starts[i];
            parts[i].is_in_spare = stays ? own.is_in_spare : !own.is_in_spare;
            // Keys that were uneven in the segment are likely to have many ties in their bucket.
            parts[i].passes =
                parts[i].size > TILE_SIZE && is_one_key(grid, table, digit) ? 0 : FIRST_PASSES + grid.has_table;
            take_places(lists, parts[i], storage->taken, places[i]);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        reserve_places(lists, level + 1, storage->taken);
        barrier(CLK_LOCAL_MEM_FENCE);
        FOR_DIGITS_OF(grid, i, digit) { add_part(lists, level + 1, parts[i], storage->taken, places[i]); }
    }
}
