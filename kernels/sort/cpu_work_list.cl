// The segments that the splits of a CPU's radix sort leave to later launches.
//
// Prelude: what port/compiler.cl asks for.
#include "port/compiler.cl"

// A segment has the same indices in the user's arrays and in the scratch, and its items are on one of those two sides.
typedef struct {
    index_t first, count;
    uint in_scratch;
} segment;

// Only the first thread writes the work list, except for `ticket`. Three lists of segments follow it in memory: the
// oversized ones of the even rounds, those of the odd rounds, and the buckets that are left to single threads.
typedef struct {
    index_t oversized_counts[2], bucket_count;
    uint ticket;
} work_list;

// A segment gets buckets in proportion to its size, and an oversized one gets at least four. A round therefore has at
// most 2^bucket_bits buckets, and a quarter as many segments.
INLINE uint max_oversized(uint bucket_bits) { return 1U << (bucket_bits - 2); }

INLINE global segment* oversized_list(global work_list* work, uint bucket_bits, uint round_number) {
    return (global segment*)(work + 1) + round_number % 2 * max_oversized(bucket_bits);
}

INLINE global segment* bucket_list(global work_list* work, uint bucket_bits) {
    return (global segment*)(work + 1) + 2 * max_oversized(bucket_bits);
}

// Returns an empty segment if no bucket is left. The last round's buckets may be the largest, so they go first.
INLINE segment take_bucket(global work_list* work, uint bucket_bits) {
    const uint taken = atomic_inc(&work->ticket);
    const segment none = {0, 0, false};
    return taken < work->bucket_count ? bucket_list(work, bucket_bits)[work->bucket_count - 1 - taken] : none;
}
