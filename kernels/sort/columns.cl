// The arrays that a radix sort moves, and the digits of a key.
//
// Prelude: sort_key_t; bits_t, unsigned; the function `key`, which returns the bits_t whose low
// KEY_DIGITS bytes order the keys; value_word_t and VALUE_WORDS, the opaque value that follows each key (0 words for
// none).
#include "language/captures.cl"
#include "port/bytes.cl"

typedef struct {
    global sort_key_t* keys;
    global value_word_t* values;
} columns;

// A kernel takes each side of a sort as COLUMN_PARAMETERS(name), and opens it with BIND_COLUMNS(name).
#define COLUMN_PARAMETERS(name)                                                                    \
    global sort_key_t *name##_keys, index_t name##_key_offset, global value_word_t *name##_values, \
        index_t name##_value_offset
#define BIND_COLUMNS(name) \
    const columns name = {name##_keys + name##_key_offset, name##_values + name##_value_offset * VALUE_WORDS}

INLINE uint byte_of(bits_t bits, uint pass) {
    return sizeof(bits) == 8 ? byte_of_long(bits, pass) : byte_of_int((uint)bits, pass);
}

// A bit for each digit of `bits` that is not zero.
INLINE uint nonzero_digits(bits_t bits) {
    uint digits = 0;
    UNROLL
    for (uint pass = 0; pass < KEY_DIGITS; ++pass) digits |= (uint)(byte_of(bits, pass) != 0) << pass;
    return digits;
}

// What a sort's kernels start their parameters with. BIND_JOB gathers them into `job`.
typedef struct {
    CAPTURES(key) key;
    columns data, spare;
    index_t count;
} sort_job;

#define JOB_PARAMETERS PARAMETERS(key), COLUMN_PARAMETERS(data), COLUMN_PARAMETERS(spare), index_t count
#define BIND_JOB         \
    BIND(key);           \
    BIND_COLUMNS(data);  \
    BIND_COLUMNS(spare); \
    const sort_job job = {key, data, spare, count}
