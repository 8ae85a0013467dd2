// The lists through which the steps of sort/top_first.cl hand each other their work. The host sizes them for the
// worst case, in include/kiln/detail/sort/top_first.hpp.
//
// A segment is a range that is too long for a tile, and must be split. Its tiles are numbered on from those of the
// level's other segments, and a chunk is a run of them that one work-group counts. A bucket is a range that needs no
// more splitting. Either may lie on either side of the sort.
//
// Prelude: what sort/choose_digits.cl asks for.
#include "sort/choose_digits.cl"

#define MAX_LEVELS 31
#define MAX_BUCKET_SIZE 0xff00

typedef struct {
    index_t first, size;
    uint first_tile, chunk_tiles;
    digit_wish wish;
    uint is_in_spare;
} segment;

// How a segment is split. If all its keys have one digit, there is nothing to move.
typedef struct {
    digit_grid grid;
    uint table, moves;
} split_plan;

// What a work-group needs to start on a tile, in one piece.
typedef struct __attribute__((aligned(16))) {
    index_t first;
    uint size, is_in_spare, segment;
    uint segment_row, chunk_row, tile_row;
} tile_entry;

typedef struct {
    uint segment, number;
} chunk_entry;

typedef struct {
    index_t first;
    ushort size;
    uchar is_in_spare;
    uchar passes;  // how many sort/tile_sort.cl should start with, or 0 if all keys are equal
} bucket;

typedef struct {
    uint segments, chunks, tiles;
    uint moves;  // whether any segment does
} level_sizes;

typedef struct {
    uint has_given_up;  // sort/one_sweep.cl reads this word.
    uint step_counters[2];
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

// The lists share one buffer, since each buffer adds to the cost of a launch. The sizes come first, and the others at
// offsets that count 16 bytes.
#define LIST_PARAMETERS \
    global uint4 *list_memory, ulong8 list_offsets, uint most_digits, uint most_chunk_tiles, uint table_spacing
#define BIND_LISTS                                                                  \
    const work_lists lists = {(global list_sizes*)list_memory,                      \
                              (global segment*)(list_memory + list_offsets.s1),     \
                              (global split_plan*)(list_memory + list_offsets.s2),  \
                              (global chunk_entry*)(list_memory + list_offsets.s3), \
                              (global tile_entry*)(list_memory + list_offsets.s4),  \
                              (global index_t*)(list_memory + list_offsets.s5),     \
                              (global cell_table*)(list_memory + list_offsets.s6),  \
                              (global bucket*)(list_memory + list_offsets.s7),      \
                              most_digits,                                          \
                              most_chunk_tiles,                                     \
                              table_spacing}

INLINE global segment* segment_at(work_lists lists, uint level, uint number) {
    return lists.segments + 2 * (size_t)number + level % 2;
}
INLINE global index_t* row_of(work_lists lists, uint tile) { return lists.counts + (size_t)tile * lists.most_digits; }
INLINE uint tiles_in(index_t size) { return (uint)((size + TILE_SIZE - 1) / TILE_SIZE); }
INLINE uint chunks_in(segment of) { return (tiles_in(of.size) + of.chunk_tiles - 1) / of.chunk_tiles; }

// Fewer digits make longer runs, which are written faster. A segment therefore gets just enough, shared evenly among
// the splits that it needs, for the last to leave so many digits for each tile.
#define EVEN_DIGITS_PER_TILE 1.4F
#define TABLE_DIGITS_PER_TILE 4.0F

INLINE ushort digits_for(work_lists lists, index_t size, float digits_per_tile) {
    const float tiles = (float)size / TILE_SIZE, most = (float)lists.most_digits;
    const float splits = ceil(native_log2(1.3F * tiles) / native_log2(most));
    return (ushort)clamp(native_exp2(native_log2(digits_per_tile * tiles) / splits) + 1, min(32.0F, most), most);
}

// A segment that is too short to have a table gets all digits in its place.
INLINE digit_wish wish_for(work_lists lists, index_t size) {
    const digit_wish wish = {
        digits_for(lists, size, EVEN_DIGITS_PER_TILE),
        size < lists.table_spacing ? (ushort)lists.most_digits : digits_for(lists, size, TABLE_DIGITS_PER_TILE)};
    return wish;
}

// Each chunk costs a sample, so a segment has few, but enough to keep a long one from holding up its level.
INLINE segment make_segment(work_lists lists, index_t first, index_t size, bool is_in_spare) {
    const uint chunk_tiles = min(max((tiles_in(size) + 3) / 4, 4U), lists.most_chunk_tiles);
    const segment result = {first, size, 0, chunk_tiles, wish_for(lists, size), is_in_spare};
    return result;
}

// The grid need not match the amount of work, which only the device knows. That is shared out in as many parts as the
// grid has work-groups.
#define FOR_WORK_OF(part, number, amount) \
    NO_UNROLL                             \
    for (uint number = (part), end_of_work = (amount); number < end_of_work; number += (uint)group_count())

#define FOR_DIGITS_OF(of, i, digit) FOR_OWNED_DIGITS(i, digit) if (digit < (of).digits)
