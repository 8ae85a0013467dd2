// Where the sorts take their samples. The keys are cut into equal strata, and each has a sample at a random place, so
// no pattern of the input can hide from them.
//
// Prelude: what port/compiler.cl asks for.
#include "port/compiler.cl"

INLINE index_t sampled_index(uint stratum, uint strata, index_t size, uint seed) {
    uint random = (stratum + seed) * 0x9e3779b1;
    random = (random ^ random >> 15) * 0x85ebca77;
    const uint width = UINT_MAX / strata, fraction = stratum * width + mul_hi(random, width);
    return mul_hi((index_t)fraction << (8 * INDEX_BYTES - 32), size);
}
