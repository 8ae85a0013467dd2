// The arrays that a radix sort moves, and the digits of a key. The keys and the values lie in separate arrays, which
// together are called columns. A sort moves them back and forth between the user's columns, `data`, and a second pair,
// `spare`.
//
// Prelude:
//     sort_key_t                   a key as it is stored
//     bits_t, KEY_DIGITS           an unsigned type, and how many of its low bytes order the keys
//     key(k)                       a function from a sort_key_t to its bits_t
//     value_word_t, VALUE_WORDS    the words of the value that follows each key; there are none for keys alone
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

// Returns a bit for each digit of `bits` that is not zero.
INLINE uint nonzero_digits(bits_t bits) {
    uint digits = 0;
    UNROLL
    for (uint pass = 0; pass < KEY_DIGITS; ++pass) digits |= (uint)(byte_of(bits, pass) != 0) << pass;
    return digits;
}

// The parameters of a sort's kernels start with JOB_PARAMETERS, and BIND_JOB gathers those into `job`.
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
