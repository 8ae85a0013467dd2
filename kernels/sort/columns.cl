// The arrays that a radix sort moves, and the digits of a key. The keys and the values lie in separate arrays, which
// together are called columns. A sort moves them back and forth between the user's columns, `data`, and a second pair,
// `spare`.
//
// Prelude:
//     sort_key_t                   a key as it is stored
//     bits_t, KEY_DIGITS           an unsigned type, and how many of its low bytes order the keys
//     key(k)                       a function from a sort_key_t to its bits_t
//     value_word_t, VALUE_WORDS    the words of the value that follows each key; there are none for keys alone
#include "language/count.cl"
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

INLINE columns columns_from(columns base, index_t first) {
    const columns result = {base.keys + first, base.values + first * VALUE_WORDS};
    return result;
}

INLINE void move_value(columns to, size_t destination, columns from, size_t source) {
    for (size_t word = 0; word != VALUE_WORDS; ++word) {
        to.values[destination * VALUE_WORDS + word] = from.values[source * VALUE_WORDS + word];
    }
}

#define COPY_BATCH 8  // A work-item has this many loads in flight.
#define COPY_WITH_GROUP(type, to, from, size)                                              \
    {                                                                                      \
        index_t i = local_id();                                                            \
        NO_UNROLL                                                                          \
        for (; i + (COPY_BATCH - 1) * GROUP_SIZE < (size); i += COPY_BATCH * GROUP_SIZE) { \
            type batch[COPY_BATCH];                                                        \
            UNROLL                                                                         \
            for (uint j = 0; j < COPY_BATCH; ++j) batch[j] = ((from) + i)[j * GROUP_SIZE]; \
            UNROLL                                                                         \
            for (uint j = 0; j < COPY_BATCH; ++j) ((to) + i)[j * GROUP_SIZE] = batch[j];   \
        }                                                                                  \
        NO_UNROLL                                                                          \
        for (; i < (size); i += GROUP_SIZE) (to)[i] = (from)[i];                           \
    }

INLINE void copy_with_group(columns to, columns from, index_t size) {
    COPY_WITH_GROUP(sort_key_t, to.keys, from.keys, size)
#if VALUE_WORDS > 0
    COPY_WITH_GROUP(value_word_t, to.values, from.values, size * VALUE_WORDS)
#endif
}

INLINE uint byte_of(bits_t bits, uint pass) {
    return sizeof(bits) == 8 ? byte_of_long(bits, pass) : byte_of_int((uint)bits, pass);
}

// The parameters of a sort's kernels start with JOB_PARAMETERS, and BIND_JOB gathers those into `job`.
typedef struct {
    CAPTURES(key) key;
    columns data, spare;
    index_t count;
} sort_job;

#define JOB_PARAMETERS PARAMETERS(key), COLUMN_PARAMETERS(data), COLUMN_PARAMETERS(spare), COUNT_PARAMETERS
#define BIND_JOB         \
    BIND(key);           \
    BIND_COUNT;          \
    BIND_COLUMNS(data);  \
    BIND_COLUMNS(spare); \
    const sort_job job = {key, data, spare, count}

INLINE columns side_of(sort_job job, bool is_spare, index_t first) {
    const columns side = {is_spare ? job.spare.keys : job.data.keys, is_spare ? job.spare.values : job.data.values};
    return columns_from(side, first);
}
