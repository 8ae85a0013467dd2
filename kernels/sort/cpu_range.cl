// Stretches the range that some keys span over 32 bits, and cuts it into equal parts.
//
// Prelude: what sort/cpu_pass.cl asks for.
#include "sort/cpu_pass.cl"

#if KEY_DIGITS > 4
typedef ulong wide_bits_t;
#else
typedef uint wide_bits_t;
#endif
#define WIDE_BITS (8 * (uint)sizeof(wide_bits_t))

// Keys are turned into digits this many at a time, in a loop of their own that the compiler can vectorise.
#define STRIP 128

// Some processors, and many virtual machines, run no load ahead of a store whose address is not yet known. So a loop
// loads the digits of a batch before it uses any, and `volatile` keeps the compiler from undoing that.
INLINE void load_batch(size_t* batch, const volatile uint* digits) {
    UNROLL
    for (uint j = 0; j < BATCH; ++j) batch[j] = digits[j];
}

INLINE bits_t varying_bits(CAPTURES(key) key, global const sort_key_t* keys, size_t count) {
    const bits_t first = kiln_key(key, keys[0]);
    bits_t varying = 0;
    VECTORIZE_KEYS
    for (size_t i = 0; i < count; ++i) varying |= kiln_key(key, keys[i]) ^ first;
    return varying;
}

typedef struct {
    wide_bits_t low, high;
} key_range;

INLINE key_range range_of(CAPTURES(key) key, global const sort_key_t* keys, size_t count) {
    key_range range = {~(wide_bits_t)0, 0};
    VECTORIZE_KEYS
    for (size_t i = 0; i < count; ++i) {
        const wide_bits_t bits = kiln_key(key, keys[i]);
        range.low = bits < range.low ? bits : range.low;
        range.high = bits > range.high ? bits : range.high;
    }
    return range;
}

typedef struct {
    key_range range;
    uint shift, scale;
} equal_parts;

// Returns a number that rises with the key, from 0 for the lowest to at least 2^31 for the highest.
INLINE uint stretched(equal_parts parts, wide_bits_t bits) {
    return (uint)((bits - parts.range.low) << parts.shift >> (WIDE_BITS - 32));
}

// The key's low bits are left out, so that the product fits the 32 bits that vectors multiply fastest.
INLINE uint part_of(equal_parts parts, uint stretched_key) { return (stretched_key >> 15) * parts.scale >> 17; }

// Returns a number that rises with the key within its part. The products wrap around, but their difference does not.
INLINE uint place_in_part(equal_parts parts, uint stretched_key) {
    return (stretched_key >> 1) * parts.scale - (part_of(parts, stretched_key) << 31);
}

// Cuts a range of more than one key into at most `count` parts, which is no more than 2^14.
INLINE equal_parts cut_range(key_range range, uint count) {
    equal_parts parts = {range, WIDE_BITS - bit_width(range.high - range.low), 0};
    parts.scale = (uint)(((ulong)count << 32) / ((ulong)stretched(parts, range.high) + 1));
    return parts;
}
