// What a launch for one digit has to do. The host enqueues an even number of them, knowing nothing of the keys.
//
// A digit in which all keys agree needs no pass. If that leaves an odd number, the first such digit's launch copies, so
// that the last move ends in the data.
#include "sort/columns.cl"

typedef struct {
    CAPTURES(key) key;
    columns input, output;
    index_t count;
    uint digit;
    uint number;  // of the passes before it that sort
    bool sorts, copies;
} radix_pass;

// `varying` has a bit for each digit in which some keys differ.
INLINE radix_pass plan_pass(sort_job job, uint varying, uint digit) {
    const uint own = 1U << digit, copying = popcount(varying) % 2 == 0 ? 0 : ~varying & (varying + 1);
    const bool is_outward = popcount((varying | copying) & (own - 1)) % 2 == 0;
    radix_pass pass;
    pass.key = job.key;
    pass.count = job.count;
    pass.digit = digit;
    pass.number = popcount(varying & (own - 1));
    pass.sorts = (varying & own) != 0;
    pass.copies = copying == own;
    pass.input.keys = is_outward ? job.data.keys : job.spare.keys;
    pass.input.values = is_outward ? job.data.values : job.spare.values;
    pass.output.keys = (global sort_key_t*)disguised_pointer(is_outward ? job.spare.keys : job.data.keys);
    pass.output.values = (global value_word_t*)disguised_pointer(is_outward ? job.spare.values : job.data.values);
    return pass;
}

INLINE uint digit_of(radix_pass pass, sort_key_t key) { return byte_of(kiln_key(pass.key, key), pass.digit); }

#define COPY_BATCH 8  // loads in flight
#define COPY_WITH_GROUP(type, to, from, size)                                              \
    {                                                                                      \
        index_t i = local_id();                                                            \
        NO_UNROLL                                                                          \
        for (; i + (COPY_BATCH - 1) * GROUP_SIZE < (size); i += COPY_BATCH * GROUP_SIZE) { \
            type batch[COPY_BATCH];                                                        \
            UNROLL                                                                         \
            for (uint j = 0; j < COPY_BATCH; ++j) batch[j] = (from + i)[j * GROUP_SIZE];   \
            UNROLL                                                                         \
            for (uint j = 0; j < COPY_BATCH; ++j) (to + i)[j * GROUP_SIZE] = batch[j];     \
        }                                                                                  \
        NO_UNROLL                                                                          \
        for (; i < (size); i += GROUP_SIZE) (to)[i] = (from)[i];                           \
    }

// Copies the items [first, first + size), by one group.
INLINE void copy_items(radix_pass pass, index_t first, index_t size) {
    COPY_WITH_GROUP(sort_key_t, pass.output.keys + first, pass.input.keys + first, size)
#if VALUE_WORDS > 0
    const index_t word = first * VALUE_WORDS;
    COPY_WITH_GROUP(value_word_t, pass.output.values + word, pass.input.values + word, size * VALUE_WORDS)
#endif
}
