// The traced functions of a stream compaction, which keeps the items that pass a test.
//
// Prelude: item_t; value_t, an unsigned integer that can count the items; what group/chunk.cl asks for; and:
//     load(i)                  returns an item
//     keeps(i, item)           returns whether to keep it
//     store(position, item)    writes a kept item; with IS_IN_PLACE, position i is where item i was loaded from
//     finish(count)            receives the number of kept items
#include "group/chunk.cl"
#include "group/sum.cl"

typedef struct {
    CAPTURES(load) load;
    CAPTURES(keeps) keeps;
    CAPTURES(store) store;
    CAPTURES(finish) finish;
} compact_hooks;

#define HOOK_PARAMETERS PARAMETERS(load), PARAMETERS(keeps), PARAMETERS(store), PARAMETERS(finish)
#define BIND_HOOKS \
    const compact_hooks hooks = {INITIALIZER(load), INITIALIZER(keeps), INITIALIZER(store), INITIALIZER(finish)}

// Loads the item at `first + offset` in a tile, and returns whether to keep it. A partial tile repeats its last item,
// as in reduce/tile.cl. The two parts of the position are added last, so that a constant one becomes part of the
// address.
INLINE bool load_and_test(compact_hooks hooks, chunk tile, uint first, uint offset, item_t* item) {
    const bool exists = tile_has(tile, first + offset);
    const ulong i = exists ? tile.first + first + offset : tile.end - 1;
    *item = kiln_load(hooks.load, i);
    return kiln_keeps(hooks.keeps, i, *item) != 0 && exists;
}

// This is for a work-group that a limit has left no items. If that is the first, there are none at all.
INLINE void finish_if_first(compact_hooks hooks) {
    if (global_id() == 0) kiln_finish(hooks.finish, 0);
}
