// The lists through which the launches of sort/top_first.cl hand each other their work. The host sizes them for the
// worst case, in include/kiln/detail/sort/top_first.hpp.
//
// A segment is a range that is too long for a tile, and must be split. Its tiles are numbered on from those of the
// level's other segments, and a chunk is a run of them that one work-group counts. A bucket is a range that needs no
// more splitting. Either may lie on either side of the sort.
//
// Prelude: what sort/digit_map.cl asks for.
#include "sort/digit_map.cl"

#define MAX_LEVELS 31
#define MAX_BUCKET_SIZE 0xff00

typedef struct {
    index_t first, size;
    uint first_tile, chunk_tiles, digits;
    uint is_in_spare;
} segment;

// How a segment is split. If all its keys have one digit, there is nothing to move.
typedef struct {
    cell_grid grid;
    uint table, moves;
} split_plan;

// What a work-group needs to start on a tile, in one piece.
typedef struct __attribute__((aligned(16))) {
    index_t first;
    ushort size, digits;
    uint is_in_spare, segment;
    uint segment_row, chunk_row, tile_row;
} tile_entry;

typedef struct {
    uint segment, number;
} chunk_entry;

typedef struct {
    index_t first;
    ushort size;
    uchar is_in_spare, is_sorted;
} bucket;

typedef struct {
    uint segments, chunks, tiles;
    uint moves;  // whether any segment does
} level_sizes;

typedef struct {
    level_sizes levels[MAX_LEVELS + 1];
    uint buckets;
} list_sizes;

typedef struct {
    global list_sizes* sizes;
    global segment* segments;  // The levels take turns with the even and the odd entries.
    global split_plan* plans;  // one for each segment of the present level
    global chunk_entry* chunks;
    global tile_entry* tiles;
    global index_t* counts;     // a row of most_digits for each tile
    global cell_table* tables;  // one for each table_spacing items, which a segment needs to have one
    global bucket* buckets;
    uint most_digits, most_chunk_tiles, table_spacing;
} work_lists;

#define LIST_PARAMETERS                                                                                       \
    global list_sizes *sizes, global segment *segments, global split_plan *plans, global chunk_entry *chunks, \
        global tile_entry *tiles, global index_t *counts, global cell_table *tables, global bucket *buckets,  \
        uint most_digits, uint most_chunk_tiles, uint table_spacing
#define BIND_LISTS                                                                                   \
    const work_lists lists = {sizes,  segments, plans,       chunks,           tiles,        counts, \
                              tables, buckets,  most_digits, most_chunk_tiles, table_spacing}

INLINE global segment* segment_at(work_lists lists, uint level, uint number) {
    return lists.segments + 2 * (size_t)number + level % 2;
}
INLINE global index_t* row_of(work_lists lists, uint tile) { return lists.counts + (size_t)tile * lists.most_digits; }
INLINE uint tiles_in(index_t size) { return (uint)((size + TILE_SIZE - 1) / TILE_SIZE); }
INLINE uint chunks_in(segment of) { return (tiles_in(of.size) + of.chunk_tiles - 1) / of.chunk_tiles; }

// Fewer digits make longer runs, which are written faster. A segment therefore gets just enough, shared evenly among
// the splits that it needs, for the last to leave several digits for each tile. Those are then packed into full
// buckets.
#ifndef DIGITS_PER_TILE
#define DIGITS_PER_TILE 4.4F
#endif
INLINE uint digits_for(work_lists lists, index_t size) {
    if (size < lists.table_spacing) return lists.most_digits;  // They must make up for the table.
    const float tiles = (float)size / TILE_SIZE, most = (float)lists.most_digits;
    const float splits = ceil(native_log2(1.3F * tiles) / native_log2(most));
    return (uint)clamp(native_exp2(native_log2(DIGITS_PER_TILE * tiles) / splits) + 1, min(32.0F, most), most);
}

// Each chunk costs a sample, so a segment has few, but enough to keep a long one from holding up its level.
INLINE segment make_segment(work_lists lists, index_t first, index_t size, bool is_in_spare) {
    const uint chunk_tiles = min(max((tiles_in(size) + 3) / 4, 4U), lists.most_chunk_tiles);
    const segment result = {first, size, 0, chunk_tiles, digits_for(lists, size), is_in_spare};
    return result;
}

// What one digit of a split adds to the lists: a segment, buckets, or nothing.
typedef struct {
    index_t first, size;
    bool is_in_spare, is_sorted;
} part;

// A number of entries in each list, or a place in each.
enum { SEGMENTS, CHUNKS, TILES, BUCKETS, LIST_COUNT };

INLINE bool needs_split(part of) { return of.size > TILE_SIZE && !of.is_sorted; }

// Equal keys may be any number, and are cut into pieces. They need nothing more if they are on the right side.
INLINE uint buckets_in(part of) {
    if (needs_split(of) || (of.is_sorted && !of.is_in_spare)) return 0;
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
        lists.buckets[starts[BUCKETS] + places[BUCKETS] + i] = (bucket){
            of.first + done, (ushort)min(of.size - done, (index_t)MAX_BUCKET_SIZE), of.is_in_spare, of.is_sorted};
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
