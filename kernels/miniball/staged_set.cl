// A partition's set. Each member holds ITEMS_PER_THREAD of its points in registers, and streams any more.
//
// The held points come by way of local memory, so that the group reads global memory in order. They stay there for
// set_point, since registers cannot be indexed.
//
// Prelude: STREAMS_POINTS, which may be 0 if no set has more than PARTITION_SIZE * ITEMS_PER_THREAD points.
#include "group/partition.cl"
#include "miniball/job.cl"

#define HOLDS_POINTS (ITEMS_PER_THREAD > 0)
#define FIRST_STREAMED (PARTITION_SIZE * ITEMS_PER_THREAD)
#define FOR_HELD(set, k) \
    UNROLL               \
    for (uint k = 0; k < ITEMS_PER_THREAD; ++k)

// Unrolling keeps several loads in flight, but takes registers that held points, or a large basis, need.
#if HOLDS_POINTS || DIMENSION > 4
#define UNROLL_STREAM ROLLED
#else
#define UNROLL_STREAM _Pragma("unroll 4")
#endif

typedef struct {
    partition_storage partition;
#if HOLDS_POINTS
    index_t firsts[PARTITIONS], lasts[PARTITIONS];
    // An odd multiple of the partition's size apart, neighbouring partitions read from different banks.
    scalar staged[DIMENSION][PARTITIONS][PARTITION_SIZE * (ITEMS_PER_THREAD | 1)];
#endif
} set_storage;

typedef struct {
    CAPTURES(points) points;
    local set_storage* storage;
    local partition_storage* partition;
    index_t first, size;
#if HOLDS_POINTS
    point held[ITEMS_PER_THREAD];
#endif
} point_set;

INLINE point streamed_point(const point_set* set, index_t i) { return read_point(set->points, set->first + i); }

#if HOLDS_POINTS

INLINE point staged_point(const point_set* set, uint i) {
    point result;
    FOR_AXES(axis) { result.at[axis] = set->storage->staged[axis][partition_id()][i]; }
    return result;
}

INLINE point set_point(const point_set* set, index_t i) {
    return STREAMS_POINTS && i >= FIRST_STREAMED ? streamed_point(set, i) : staged_point(set, (uint)i);
}

INLINE void hold_points(point_set* set) {
    local set_storage* storage = set->storage;
    if (partition_member() == 0) {
        storage->firsts[partition_id()] = set->first;
        storage->lasts[partition_id()] = set->size - 1;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_HELD(set, k) {
        const uint place = k * GROUP_SIZE + local_id(), partition = place / FIRST_STREAMED, i = place % FIRST_STREAMED;
        set->held[k] = read_point(set->points, storage->firsts[partition] + min((index_t)i, storage->lasts[partition]));
    }
    FOR_HELD(set, k) {
        const uint place = k * GROUP_SIZE + local_id(), partition = place / FIRST_STREAMED, i = place % FIRST_STREAMED;
        FOR_AXES(axis) { storage->staged[axis][partition][i] = set->held[k].at[axis]; }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_HELD(set, k) { set->held[k] = staged_point(set, k * PARTITION_SIZE + partition_member()); }
}

#else

INLINE point set_point(const point_set* set, index_t i) { return streamed_point(set, i); }
INLINE void hold_points(point_set* set) { (void)set; }

#endif

// The whole group must call this together.
INLINE void open_set(point_set* set, local set_storage* storage, CAPTURES(points) points, span where) {
    set->points = points;
    set->storage = storage;
    set->partition = &storage->partition;
    set->first = where.first;
    set->size = where.size;
    hold_points(set);
}
