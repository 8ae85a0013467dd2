// Maps keys to buckets of about equal size, in the keys' order, by a sample.
//
// The range of the sample is cut into equal parts. If those would be filled unevenly, as they are by floating-point
// numbers, the map follows the sample's cumulative distribution instead, in LINES straight lines. Keys beyond the range
// go to the buckets at its ends. A bad sample costs time, and never changes the result.
//
// Prelude: MAX_BUCKET_BITS, from 2 to 11; and what sort/cpu_range.cl asks for.
#include "sort/cpu_range.cl"

#define MAX_BUCKETS (1 << MAX_BUCKET_BITS)
#define LINE_BITS 12  // This gives each exponent of a double a line, even if the keys have both signs.
#define LINES (1 << LINE_BITS)
#define FRACTION_BITS (15 - MAX_BUCKET_BITS)  // A line's height is a bucket's number with this fraction.
#define SAMPLES_PER_BUCKET 4
#define LEAST_SAMPLES 512

typedef struct {
    CAPTURES(key) key;
    equal_parts parts;
    uint buckets;
    bool has_lines;
    bool is_one_key;    // The whole sample is one key, which then has a bucket to itself.
    const uint* lines;  // Each has the height at which it starts in its upper half, and its rise in the lower.
} bucket_map;

INLINE uint bucket_by_lines(bucket_map map, uint stretched_key) {
    const uint line = map.lines[stretched_key >> (32 - LINE_BITS)], along = stretched_key << LINE_BITS >> 16;
    return ((line & 0xffff0000) + (line & 0xffff) * along) >> (16 + FRACTION_BITS);
}

// Returns the number of pairs of samples that share a bucket, which is least if the buckets are even.
INLINE uint shared_pairs(bucket_map map, bool by_lines, const wide_bits_t* sample, uint samples) {
    uint sizes[MAX_BUCKETS], pairs = 0;
    for (uint i = 0; i < map.buckets; ++i) sizes[i] = 0;
    NO_UNROLL
    for (uint i = 0; i < samples; ++i) {
        const uint place = stretched(map.parts, sample[i]);
        pairs += sizes[by_lines ? bucket_by_lines(map, place) : part_of(map.parts, place)]++;
    }
    return pairs;
}

INLINE void draw_lines(bucket_map map, uint* lines, const wide_bits_t* sample, uint samples) {
    for (uint i = 0; i < LINES; ++i) lines[i] = 0;
    NO_UNROLL
    for (uint i = 0; i < samples; ++i) ++lines[stretched(map.parts, sample[i]) >> (32 - LINE_BITS)];
    const uint weight = ((map.buckets << (16 + FRACTION_BITS)) - 1) / samples;
    NO_UNROLL
    for (uint i = 0, total = 0; i < LINES; ++i) {
        const uint start = total >> 16;
        total += lines[i] * weight;
        lines[i] = start << 16 | ((total >> 16) - start);
    }
}

// The result depends on the keys alone, so every thread and launch gets the same. `buckets` is at least 4, and `lines`
// has room for LINES.
NOT_INLINE bucket_map map_buckets(CAPTURES(key) key, global const sort_key_t* keys, index_t count, uint buckets,
                                  uint* lines) {
    const uint samples = max(SAMPLES_PER_BUCKET * buckets, (uint)LEAST_SAMPLES);
    const ulong step = ((ulong)count << 16) / samples;
    wide_bits_t sample[SAMPLES_PER_BUCKET * MAX_BUCKETS + LEAST_SAMPLES];
    key_range range = {~(wide_bits_t)0, 0};
    NO_UNROLL
    for (uint i = 0; i < samples; ++i) {
        // One key comes from each step, from a place that no period of the input is likely to follow.
        const uint mixed = (i + 1) * 0x9e3779b9U, jitter = (mixed ^ mixed >> 15) * 0x85ebca6bU >> 24;
        sample[i] = kiln_key(key, keys[(i * step + jitter * (step >> 8)) >> 16]);
        range.low = min(range.low, sample[i]), range.high = max(range.high, sample[i]);
    }
    const bool is_one_key = range.low == range.high;
    range.low -= range.low != 0;
    range.high += range.high != ~(wide_bits_t)0;
    bucket_map map = {key, cut_range(range, buckets), buckets, false, is_one_key, lines};
    if (range.high - range.low < buckets) return map;

    // Lines take longer to follow, so they must do clearly better.
    const uint enough = shared_pairs(map, false, sample, samples) / 3 * 2;
    if (enough <= samples * (samples / buckets) / 2) return map;
    draw_lines(map, lines, sample, samples);
    map.has_lines = shared_pairs(map, true, sample, samples) < enough;
    return map;
}

// Finds the buckets of up to STRIP keys.
INLINE void find_buckets(bucket_map map, global const sort_key_t* keys, uint count, uint* restrict buckets) {
    VECTORIZE_KEYS
    for (size_t i = 0; i < count; ++i) {
        const wide_bits_t bits = kiln_key(map.key, keys[i]);
        const uint place = stretched(map.parts, clamp(bits, map.parts.range.low, map.parts.range.high));
        buckets[i] = map.has_lines ? place : part_of(map.parts, place);
    }
    if (!map.has_lines) return;
    VECTORIZE
    for (size_t i = 0; i < count; ++i) buckets[i] = bucket_by_lines(map, buckets[i]);
}
