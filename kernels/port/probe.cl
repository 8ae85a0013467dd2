// Tests a driver for three faults of Mesa's Rusticl that give wrong results without an error, and that no kernel can
// reliably work around. The version of a driver does not tell which fixes it has, so the host launches one work-group
// of this kernel once, and refuses the calls that a fault would break. Each test is plain OpenCL C 1.2.
//
// Prelude: GROUP_SIZE, of at least 2.
#include "port/compiler.cl"

// These are the bits of the result. The host must use the same numbers.
#define LIMITS_LOOPS 1
#define LOSES_LOADS_AFTER_LOOPS 2
#define LOSES_STORES_BEFORE_COPIES 4

// llvmpipe before Mesa 25 gives the work-items of one vector 65,535 iterations for all their loops together. After
// those, every loop ends after its first iteration.
INLINE bool limits_loops(void) {
    const uint iterations = 70000;
    volatile uint done = 0;
    for (uint i = 0; i < iterations; ++i) done += 1;
    return done != iterations;
}

// In llvmpipe of Mesa 22.3, a value that was loaded in a loop becomes 0 if a neighbouring work-item stays in the loop
// for longer. `numbers` holds 1, 2, 3, and so on.
INLINE bool loses_loads_after_loops(local const uint* numbers) {
    uint loaded;
    for (uint i = 0;; ++i) {
        loaded = numbers[i];
        if (i >= local_id()) break;
    }
    return loaded != local_id() + 1;
}

typedef struct {
    float values[1];
} probe_item;

// The compiler of Mesa 25.0 does not count the copy of a struct as a read. It removes a store to the struct if another
// store follows, although a copy stands between the two.
INLINE bool loses_stores_before_copies(void) {
    struct {
        uint unused;
        probe_item items[3];
    } copies;
    for (uint i = 0; i < 3; ++i) {
        probe_item item;
        item.values[0] = (float)(i + 1);
        copies.items[i] = item;
    }
    return copies.items[0].values[0] != 1 || copies.items[1].values[0] != 2;
}

KERNEL void find_driver_faults(global uint* faults) {
    local uint numbers[GROUP_SIZE], found;
    numbers[local_id()] = local_id() + 1;
    if (local_id() == 0) found = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (loses_loads_after_loops(numbers)) atomic_or(&found, LOSES_LOADS_AFTER_LOOPS);
    if (loses_stores_before_copies()) atomic_or(&found, LOSES_STORES_BEFORE_COPIES);
    // This test must be the last, because it may leave no iterations for the others.
    if (limits_loops()) atomic_or(&found, LIMITS_LOOPS);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (local_id() == 0) *faults = found;
}
