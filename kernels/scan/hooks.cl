// The traced functions through which every scan reads its input and writes its output. Selection, partition and the
// algorithms by key are scans with other hooks.
//
// Prelude: IS_EXCLUSIVE, which is 0 or 1; what group/total.cl asks for; and these functions:
//     start()                   returns the initial value of an exclusive scan
//     load(i)                   returns an item, whose first bytes are the value to scan
//     is_stored(item)           returns whether to call `store` for the item
//     store(i, item, prefix)    receives a prefix, which includes the item unless the scan is exclusive
//     finish(total)             is called once, with the total of all values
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

// This is for a work-group that a limit has left no items. If that is the first, there are none at all.
INLINE void finish_if_first(scan_hooks hooks) {
    if (global_id() == 0) kiln_finish(hooks.finish, kiln_start(hooks.start));
}
