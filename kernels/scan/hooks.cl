// What every scan calls, as traced functions:
//
//     start()                    the value before the first, in an exclusive scan
//     load(i), combine(a, b)     see reduce/tile.cl and total.cl
//     is_stored(item)            whether to call the next
//     store(i, item, prefix)     the prefix ends before the item in an exclusive scan, and with it otherwise
//     finish(total)              once
//
// Prelude: those, and IS_EXCLUSIVE, 0 or 1.
#include "group/total.cl"

typedef struct {
    CAPTURES(start) start;
    CAPTURES(load) load;
    CAPTURES(combine) combine;
    CAPTURES(is_stored) is_stored;
    CAPTURES(store) store;
    CAPTURES(finish) finish;
} scan_hooks;

#define HOOK_PARAMETERS                                                                                 \
    PARAMETERS(start), PARAMETERS(load), PARAMETERS(combine), PARAMETERS(is_stored), PARAMETERS(store), \
        PARAMETERS(finish)
#define BIND_HOOKS                                                                              \
    const scan_hooks hooks = {INITIALIZER(start),     INITIALIZER(load),  INITIALIZER(combine), \
                              INITIALIZER(is_stored), INITIALIZER(store), INITIALIZER(finish)}

INLINE total_t starting_total(scan_hooks hooks) { return total_if(IS_EXCLUSIVE, kiln_start(hooks.start)); }
