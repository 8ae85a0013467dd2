// A set of points that a partition of a work-group solves. Each lane holds ITEMS_PER_THREAD of the points in registers,
// and streams any others from global memory.
//
// The held points are loaded through local memory, so that the work-group's reads are coalesced. A copy stays there for
// set_point, because registers cannot be indexed at run time.
//
// Prelude: ITEMS_PER_THREAD, which may be 0; STREAMS_POINTS, which may be 0 if no set has more than PARTITION_SIZE *
// ITEMS_PER_THREAD points; and what group/partition.cl and miniball/job.cl ask for.
#include "group/partition.cl"
#include "miniball/job.cl"

#define KILN_HOLDS_POINTS (ITEMS_PER_THREAD > 0)
#define KILN_STREAMS_POINTS STREAMS_POINTS
#define first_streamed (PARTITION_SIZE * ITEMS_PER_THREAD)
#define KILN_FOR_HELD(set, k) \
    UNROLL                    \
    for (uint k = 0; k < ITEMS_PER_THREAD; ++k)

// Unrolling keeps several loads in flight, but takes registers that held points, or a large basis, need.
#if KILN_HOLDS_POINTS || DIMENSION > 4
#define KILN_UNROLL_STREAM NO_UNROLL
#else
#define KILN_UNROLL_STREAM _Pragma("unroll 4")
#endif

typedef struct {
    partition_storage partition;
#if KILN_HOLDS_POINTS
    index_t firsts[PARTITIONS], lasts[PARTITIONS];
    // Neighbouring partitions lie an odd multiple of their size apart, so they read from different banks.
    scalar staged[DIMENSION][PARTITIONS][PARTITION_SIZE * (ITEMS_PER_THREAD | 1)];
#endif
} set_storage;

typedef struct {
    CAPTURES(points) points;
    local set_storage* storage;
    local partition_storage* partition;
    index_t first, size;
#if KILN_HOLDS_POINTS
    point held[ITEMS_PER_THREAD];
#endif
} point_set;

INLINE point streamed_point(const point_set* set, index_t i) { return read_point(set->points, set->first + i); }

#ifdef KILN_HAS_RADII
INLINE real set_radius(const point_set* set, index_t i) { return read_radius(set->points, set->first + i); }
#endif

#if KILN_HOLDS_POINTS

INLINE point staged_point(const point_set* set, uint i) {
    point result;
    KILN_FOR_AXES(axis) { result.at[axis] = set->storage->staged[axis][partition_id()][i]; }
    return result;
}

INLINE point set_point(const point_set* set, index_t i) {
    return STREAMS_POINTS && i >= first_streamed ? streamed_point(set, i) : staged_point(set, (uint)i);
}

INLINE void hold_points(point_set* set) {
    local set_storage* storage = set->storage;
    if (partition_lane() == 0) {
        storage->firsts[partition_id()] = set->first;
        storage->lasts[partition_id()] = set->size - 1;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    KILN_FOR_HELD(set, k) {
        const uint index = k * GROUP_SIZE + local_id(), partition = index / first_streamed, i = index % first_streamed;
        set->held[k] = read_point(set->points, storage->firsts[partition] + min((index_t)i, storage->lasts[partition]));
    }
    KILN_FOR_HELD(set, k) {
        const uint index = k * GROUP_SIZE + local_id(), partition = index / first_streamed, i = index % first_streamed;
        KILN_FOR_AXES(axis) { storage->staged[axis][partition][i] = set->held[k].at[axis]; }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    KILN_FOR_HELD(set, k) { set->held[k] = staged_point(set, k * PARTITION_SIZE + partition_lane()); }
}

#else

INLINE point set_point(const point_set* set, index_t i) { return streamed_point(set, i); }
INLINE void hold_points(point_set* set) { (void)set; }

#endif

// The whole work-group must call this together.
INLINE void open_set(point_set* set, local set_storage* storage, CAPTURES(points) points, span where) {
    set->points = points;
    set->storage = storage;
    set->partition = &storage->partition;
    set->first = where.first;
    set->size = where.size;
    hold_points(set);
}
