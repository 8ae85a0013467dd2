// A tile as the radix sorts hold it in registers. Each sub-group has a share of consecutive items, and takes one for
// each lane in each round.
//
// A test of bounds around each item keeps a GPU from overlapping their accesses. So a full share has code of its own
// without those tests, and a share past the end of the tile is skipped as a whole.
//
// Prelude: ITEMS_PER_THREAD; and what port/lanes.cl asks for.
#include "port/lanes.cl"
#include "port/workarounds.cl"

#define TILE_SIZE (GROUP_SIZE * ITEMS_PER_THREAD)
#define SHARE_SIZE (SUB_GROUP_SIZE * ITEMS_PER_THREAD)

typedef struct {
    uint first;  // the offset in the tile of the work-item's first item
    uint size;   // that of the whole tile
    bool is_empty, is_full;
} share;

// The offset is opaque, or NVIDIA's compiler would keep those of all rounds in registers from one use to the next.
INLINE share own_share(uint size) {
    const uint start = sub_group_index() * SHARE_SIZE;
    const share own = {opaque_value(start + sub_group_lane()), size, TAKES_SHORT_CUTS && start >= size,
                       TAKES_SHORT_CUTS && start + SHARE_SIZE <= size};
    return own;
}

INLINE uint offset_of(share own, uint round) { return own.first + round * SUB_GROUP_SIZE; }
INLINE bool is_held(share own, uint round) {
    return (int)(round * SUB_GROUP_SIZE) < (int)(opaque_value(own.size) - own.first);
}

// The work-item's item of a round, in an array that is as long as the tile.
#define OWN_ITEM(array, own, round) ((array) + (own).first)[(round)*SUB_GROUP_SIZE]

#define FOR_ROUNDS(i) \
    UNROLL            \
    for (uint i = 0; i < ITEMS_PER_THREAD; ++i)

// A batch is as many rounds as it takes to hide the latency of local memory. More would only cost registers.
#define BATCH (SUB_GROUP_SIZE < 32 ? 4 : 8)
#define FOR_BATCHES(first) \
    UNROLL                 \
    for (uint first = 0; first < ITEMS_PER_THREAD; first += BATCH)
#define FOR_BATCH(i, first) \
    UNROLL                  \
    for (uint i = (first); i < (first) + BATCH && i < ITEMS_PER_THREAD; ++i)

// Runs `statement` in those rounds `i` of `loop` in which the work-item holds an item.
#define WHERE_HELD(own, loop, i, statement) \
    if ((own).is_full) {                    \
        loop statement;                     \
        keep_branch_apart();                \
    } else if (!(own).is_empty) {           \
        loop {                              \
            if (is_held(own, i)) statement; \
        }                                   \
    }

// Fills `items` from an array, with zeros past its end.
#define LOAD_ITEMS(type, items, own, array)                                        \
    if ((own).is_full) {                                                           \
        FOR_ROUNDS(i) items[i] = OWN_ITEM(array, own, i);                          \
        keep_branch_apart();                                                       \
    } else {                                                                       \
        const type zero = {0};                                                     \
        FOR_ROUNDS(i) items[i] = is_held(own, i) ? OWN_ITEM(array, own, i) : zero; \
    }
