// The way in which a kernel takes the number of its items. It lists COUNT_PARAMETERS among its parameters, and has the
// variable `count` after BIND_COUNT.
//
// Under kiln::on(queue).limit(), the count lies in device memory, and the host has sized the grid and the scratch for
// the most that it can be. A kernel must then expect a count of 0, and work-groups that have nothing to do.
//
// Prelude, for every program: IS_LIMITED, which is 0 or 1; and if it is 1, the function `limit`, which gives the count.
#include "language/captures.cl"
#include "port/compiler.cl"

#if IS_LIMITED
#define COUNT_PARAMETERS PARAMETERS(limit)
#define BIND_COUNT \
    BIND(limit);   \
    const index_t count = (index_t)kiln_limit(limit)
#else
#define COUNT_PARAMETERS index_t count
#define BIND_COUNT (void)count
#endif

// Returns whether a work-group whose items start at `first` has none.
INLINE bool is_past_limit(ulong first, ulong count) { return IS_LIMITED && first >= count; }

// Returns how many work-groups have items, if each takes `size`. The first counts even if it has none.
INLINE index_t groups_needed(ulong size, ulong count) { return (index_t)max((count + size - 1) / size, 1UL); }

// Does the same for a grid that the host has sized that way, which costs no division unless there is a limit.
INLINE index_t groups_in_use(ulong size, ulong count) {
    return IS_LIMITED ? groups_needed(size, count) : group_count();
}
