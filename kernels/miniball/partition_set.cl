// The part of miniball/passes.cl's interface that is the same for every set that a partition of a work-group solves.
// The lanes agree on the farthest point by a maximum over the partition, in which the lowest index wins a tie.
//
// Prelude: what group/partition.cl asks for. An earlier file defines point_set, with a member `partition`.
#include "group/partition.cl"
#include "miniball/point.cl"

INLINE farthest partition_farthest(local partition_storage* partition, farthest best) {
#if PARTITION_SIZE == 1
    (void)partition;
#elif REAL_BYTES == 4 && INDEX_BYTES == 4
    const ulong both = partition_max(partition, upsample(best.distance, ~best.index));
    best = (farthest){(uint)(both >> 32), ~(uint)both};
#else
    const real_bits distance = (real_bits)partition_max(partition, best.distance);
    best = (farthest){distance, ~(index_t)partition_max(partition, best.distance == distance ? ~best.index : 0)};
#endif
    return best;
}

INLINE index_t set_lane(const point_set* set) { return (void)set, partition_lane(); }
INLINE farthest set_farthest(const point_set* set, farthest best) { return partition_farthest(set->partition, best); }
INLINE bool set_any(const point_set* set, bool condition) { return partition_any(set->partition, condition); }
