// The least and the greatest number of a work-group, by local atomics. OpenCL 1.2 has those only for 32 bits, so longer
// numbers settle their high words first.
//
// Prelude: bits_t, an unsigned integer of 4 or 8 bytes.
#include "port/compiler.cl"

#define WORDS_IN_BITS ((int)sizeof(bits_t) / 4)

typedef struct {
    uint least[WORDS_IN_BITS], greatest[WORDS_IN_BITS];
} extremes_storage;

typedef struct {
    bits_t least, greatest;
} extremes;

// A barrier must follow this, and another must separate it from the last use of the storage.
INLINE void clear_extremes(local extremes_storage* storage) {
    if (local_id() >= WORDS_IN_BITS) return;
    storage->least[local_id()] = UINT_MAX;
    storage->greatest[local_id()] = 0;
}

INLINE extremes no_extremes(void) {
    const extremes none = {~(bits_t)0, 0};
    return none;
}

INLINE void widen(extremes* range, bits_t number) {
    range->least = min(range->least, number);
    range->greatest = max(range->greatest, number);
}

INLINE extremes group_extremes(local extremes_storage* storage, extremes own) {
    extremes all = {0, 0};
    bool may_be_least = true, may_be_greatest = true;
    UNROLL
    for (int word = WORDS_IN_BITS - 1; word >= 0; --word) {
        const uint low = (uint)(own.least >> 32 * word), high = (uint)(own.greatest >> 32 * word);
        if (may_be_least) atomic_min(&storage->least[word], low);
        if (may_be_greatest) atomic_max(&storage->greatest[word], high);
        barrier(CLK_LOCAL_MEM_FENCE);
        may_be_least = low == storage->least[word];
        may_be_greatest = high == storage->greatest[word];
        all.least |= (bits_t)storage->least[word] << 32 * word;
        all.greatest |= (bits_t)storage->greatest[word] << 32 * word;
    }
    return all;
}

INLINE uint bit_width(bits_t bits) { return 8 * (uint)sizeof(bits_t) - (uint)clz(bits); }
