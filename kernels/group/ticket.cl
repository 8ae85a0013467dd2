// Work-groups draw tickets from a counter in global memory, and so get numbers in the order in which they run.
//
// Prelude: what port/compiler.cl asks for.
#include "port/workarounds.cl"

// Returns the next of `draws` tickets, and sets the counter back to 0 with the last. This is also a barrier.
INLINE uint draw_ticket(local uint* ticket, global uint* counter, uint draws) {
    if (local_id() == 0) {
        *ticket = atomic_inc(counter);
        if (*ticket == draws - 1) atomic_xchg(counter, 0);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return *ticket;
}
