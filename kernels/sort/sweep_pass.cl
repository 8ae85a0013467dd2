// Decides what the launch for one digit of sort/one_sweep.cl has to do. The host knows nothing of the keys, and
// enqueues a pass for every digit. If that is an odd number, the first reads from a copy in `spare`.
//
// A digit in which all keys agree needs no pass, so its launch does nothing. If there is an odd number of those, the
// launch of the first copies the items, so that the last pass ends in the user's arrays.
//
// Prelude: what sort/columns.cl asks for.
#include "port/workarounds.cl"
#include "sort/columns.cl"

typedef struct {
    CAPTURES(key) key;
    columns input, output;
    index_t count;
    uint digit;
    uint number;  // the number of earlier passes that sort
    bool sorts, copies;
} radix_pass;

// `varying` has a bit for each digit in which some keys differ.
INLINE radix_pass plan_pass(sort_job job, uint passes, uint varying, uint digit) {
    const bool ends_in_data = varying == 0 || popcount(varying) % 2 == passes % 2;
    const uint own = 1U << digit, copying = ends_in_data ? 0 : ~varying & (varying + 1);
    const bool reads_data = popcount((varying | copying) & (own - 1)) % 2 == passes % 2;
    radix_pass pass;
    pass.key = job.key;
    pass.count = job.count;
    pass.digit = digit;
    pass.number = popcount(varying & (own - 1));
    pass.sorts = (varying & own) != 0;
    pass.copies = copying == own;
    pass.input.keys = reads_data ? job.data.keys : job.spare.keys;
    pass.input.values = reads_data ? job.data.values : job.spare.values;
    pass.output.keys = (global sort_key_t*)opaque_pointer(reads_data ? job.spare.keys : job.data.keys);
    pass.output.values = (global value_word_t*)opaque_pointer(reads_data ? job.spare.values : job.data.values);
    return pass;
}

INLINE uint digit_of(radix_pass pass, sort_key_t key) { return byte_of(kiln_key(pass.key, key), pass.digit); }
