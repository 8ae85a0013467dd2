// Decides what the launch for one digit of sort/one_sweep.cl has to do. The host knows nothing of the keys, and
// enqueues a launch for every digit, of which there is an even number.
//
// A digit in which all keys agree needs no pass, so its launch does nothing. If that leaves an odd number of passes,
// the launch of the first such digit copies the items, so that the last pass ends in the user's arrays.
//
// Prelude: what group/share.cl and sort/columns.cl ask for.
#include "group/share.cl"
#include "sort/columns.cl"

typedef struct {
    CAPTURES(key) key;
    uint digit;
} digit_map;

typedef struct {
    columns input, output;
    uint number;  // the number of earlier passes that sort
    bool sorts, copies;
} radix_pass;

// `varying` has a bit for each digit in which some keys differ.
INLINE radix_pass plan_pass(sort_job job, uint varying, uint digit) {
    const uint own = 1U << digit, copying = popcount(varying) % 2 == 0 ? 0 : ~varying & (varying + 1);
    const bool reads_data = popcount((varying | copying) & (own - 1)) % 2 == 0;
    radix_pass pass;
    pass.number = popcount(varying & (own - 1));
    pass.sorts = (varying & own) != 0;
    pass.copies = copying == own;
    pass.input.keys = reads_data ? job.data.keys : job.spare.keys;
    pass.input.values = reads_data ? job.data.values : job.spare.values;
    pass.output.keys = (global sort_key_t*)opaque_pointer(reads_data ? job.spare.keys : job.data.keys);
    pass.output.values = (global value_word_t*)opaque_pointer(reads_data ? job.spare.values : job.data.values);
    return pass;
}

INLINE uint digit_of(digit_map map, sort_key_t key) { return byte_of(kiln_key(map.key, key), map.digit); }

INLINE void find_digits(digit_map map, const sort_key_t* keys, uint* digits, uint first) {
    FOR_BATCH(i, first) digits[i] = digit_of(map, keys[i]);
}

#define DIGITS_ARE_BYTES
#define KEEPS_EARLIER_PASSES 1

// A stable pass leaves the keys in this order.
INLINE bits_t digits_so_far(digit_map map, sort_key_t key) {
    return (bits_t)kiln_key(map.key, key) << 8 * (sizeof(bits_t) - 1 - map.digit);
}
