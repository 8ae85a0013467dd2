// What the ports of port/sub_group.cl have in common: the numbering of lanes, and masks with a bit for each.
//
// Prelude: SUB_GROUP_SIZE, a power of two up to 64 that divides GROUP_SIZE; SUB_GROUP_API, one of the numbers in
// port/compiler.cl.
#include "port/compiler.cl"

#define SUB_GROUP_COUNT (GROUP_SIZE / SUB_GROUP_SIZE)

// Whether one sub-group may make a call of port/sub_group.cl while the others do something else.
#define SUB_GROUPS_ARE_INDEPENDENT (SUB_GROUP_API != NO_SUB_GROUPS || SUB_GROUP_SIZE == 1)

#if SUB_GROUP_SIZE > 32
typedef ulong lane_mask;
#else
typedef uint lane_mask;
#endif

#define MASK_BITS (8 * (uint)sizeof(lane_mask))
#define ALL_LANES (~(lane_mask)0 >> (MASK_BITS - SUB_GROUP_SIZE))

// Only the local-memory port keeps anything here.
typedef struct {
    uint words[SUB_GROUPS_ARE_INDEPENDENT ? 1 : GROUP_SIZE];
} sub_group_storage;

INLINE uint sub_group_index(void) { return local_id() / SUB_GROUP_SIZE; }
INLINE uint sub_group_lane(void) { return local_id() % SUB_GROUP_SIZE; }

INLINE lane_mask lower_lanes(void) { return ((lane_mask)1 << sub_group_lane()) - 1; }
INLINE uint count_lanes(lane_mask lanes) { return (uint)popcount(lanes); }
INLINE uint highest_lane(lane_mask lanes) { return MASK_BITS - 1 - (uint)clz(lanes); }
