// Bins the segments of a segmented sort by size, on the device, so that the host need not read the offsets.
//
// A segment that fits in a tile is short. A short segment of size class c needs up to 2^c work-items, so a work-group
// can sort a batch of such segments at once. A long segment is listed tile by tile.
//
// Prelude: the function `offsets`, from an index to a ulong; the function `refuse`, which is given a segment whose
// offsets are bad; CLASSES, which is log2(GROUP_SIZE) + 1; and what merge/tile.cl asks for.
#include "merge/tile.cl"

typedef struct {
    index_t first, size;
} segment;

typedef struct {
    segment whole;
    index_t number;          // the tile's number within the segment
    index_t a_begin, a_end;  // the tile's part of the first run, in a merge pass
} long_tile;

// The counts have 32 bits whatever the index type, because 64-bit atomics are optional. The host keeps the lists short
// enough for that.
typedef struct {
    uint short_counts[CLASSES], long_tile_count;
    uint most_tiles, has_bad_offsets, has_bad_cuts;
} plan_header;

typedef struct {
    global plan_header* header;
    global segment* short_segments;
    global long_tile* long_tiles;
    index_t segments, count;
} work_plan;

#define PLAN_PARAMETERS                                                                                         \
    global plan_header *header, global segment *short_segments, global long_tile *long_tiles, index_t segments, \
        index_t count
#define BIND_PLAN const work_plan plan = {header, short_segments, long_tiles, segments, count}

INLINE index_t tiles_for(index_t size) { return (size + TILE_SIZE - 1) / TILE_SIZE; }
INLINE uint ceil_log2(index_t number) { return 8 * INDEX_BYTES - (uint)clz(number - 1); }

// Valid offsets cannot fill the lists beyond these capacities. The host, in include/kiln/detail/segmented_sort, must
// allocate the same.
INLINE index_t long_capacity(work_plan plan) { return 2 * (plan.count / TILE_SIZE) + 1; }
INLINE index_t short_capacity(work_plan plan, uint size_class) {
    return min(plan.segments, plan.count / (size_class == 0 ? 2 : ITEMS_PER_THREAD << (size_class - 1)));
}

INLINE global segment* short_list(work_plan plan, uint size_class) {
    index_t start = 0;
    UNROLL
    for (uint lower = 0; lower + 1 < CLASSES; ++lower) start += lower < size_class ? short_capacity(plan, lower) : 0;
    return plan.short_segments + start;
}

KERNEL void clear_plan(global plan_header* header) {
    const plan_header empty = {{0}, 0, 0, 0, 0};
    if (local_id() == 0) *header = empty;
}

INLINE void list_tiles(work_plan plan, segment whole) {
    const index_t tiles = tiles_for(whole.size), first = atomic_add(&plan.header->long_tile_count, (uint)tiles);
    atomic_max(&plan.header->most_tiles, (uint)tiles);
    if (first > long_capacity(plan) || tiles > long_capacity(plan) - first) return;
    for (index_t number = 0; number < tiles; ++number) {
        plan.long_tiles[first + number].whole = whole;
        plan.long_tiles[first + number].number = number;
    }
}

// Each work-item lists one segment. A work-group claims the room for all its short segments of a class with one atomic.
KERNEL void make_plan(PLAN_PARAMETERS, PARAMETERS(offsets), PARAMETERS(refuse)) {
    BIND_PLAN;
    BIND(offsets);
    BIND(refuse);
    local uint counts[CLASSES];
    local index_t starts[CLASSES];
    if (local_id() < CLASSES) counts[local_id()] = 0;
    const ulong first = kiln_offsets(offsets, min(global_id(), segments));
    const ulong end = kiln_offsets(offsets, min(global_id() + 1, segments));
    const bool is_bad = first > end || end > count;
    const segment own = {(index_t)first, is_bad ? 0 : (index_t)(end - first)};
    if (is_bad) atomic_or(&header->has_bad_offsets, 1);
    if (is_bad && global_id() < segments) kiln_refuse(refuse, global_id());
    if (own.size > TILE_SIZE) list_tiles(plan, own);
    barrier(CLK_LOCAL_MEM_FENCE);

    const bool is_short = own.size > 1 && own.size <= TILE_SIZE;
    const uint size_class = is_short ? ceil_log2((own.size + ITEMS_PER_THREAD - 1) / ITEMS_PER_THREAD) : 0;
    const uint rank = is_short ? atomic_inc(&counts[size_class]) : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (local_id() < CLASSES && counts[local_id()] != 0) {
        starts[local_id()] = atomic_add(&header->short_counts[local_id()], counts[local_id()]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (is_short && starts[size_class] + rank < short_capacity(plan, size_class)) {
        short_list(plan, size_class)[starts[size_class] + rank] = own;
    }
}
