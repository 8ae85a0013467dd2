// One stable pass of a counting sort, by one CPU thread. It counts the values of a bit field of the keys, turns the
// counts into offsets, and moves each item to the run of its digit.
//
// Prelude: MAX_DIGIT_BITS, the width of the widest field; KEY_IS_NUMBER, 1 if no function of the user's makes the key;
// and what sort/columns.cl asks for.
#include "port/prefetch.cl"
#include "sort/columns.cl"

#define BATCH 4
// A loop that works out keys is sure to vectorise only if they are plain numbers. The same goes for copying them.
#if KEY_IS_NUMBER
#define VECTORIZE_KEYS VECTORIZE
#else
#define VECTORIZE_KEYS NO_UNROLL
#endif
#define VALUE_BYTES (VALUE_WORDS * sizeof(value_word_t))

typedef struct {
    CAPTURES(key) key;
    bits_t base;  // This is taken from each key first.
    uint shift, mask;
} digit_field;

INLINE uint bit_width(ulong bits) { return 64 - (uint)clz(bits); }
INLINE uint field_of(sort_key_t key, digit_field field) {
    return (uint)((bits_t)(kiln_key(field.key, key) - field.base) >> field.shift) & field.mask;
}

INLINE void copy_keys(global sort_key_t* restrict to, global const sort_key_t* restrict from, size_t count) {
    VECTORIZE_KEYS
    for (size_t i = 0; i != count; ++i) to[i] = from[i];
}

INLINE void copy_words(global value_word_t* restrict to, global const value_word_t* restrict from, size_t count) {
    NO_UNROLL
    for (size_t i = 0; i != count; ++i) to[i] = from[i];
}

INLINE void copy_items(columns to, columns from, size_t count) {
    copy_keys(to.keys, from.keys, count);
    copy_words(to.values, from.values, count * VALUE_WORDS);
}

// Prefetches the bytes from `start` on, assuming that the line which holds the byte before `start` is in the cache.
INLINE void prefetch_continuation(global const void* start, size_t bytes) {
    NO_UNROLL
    for (size_t done = 0; done < bytes; done += CACHE_LINE) prefetch_for_later(start, done + CACHE_LINE - 1);
}

INLINE void prefetch_items(columns items, size_t count) {
    prefetch_continuation(items.keys, count * sizeof(sort_key_t));
    prefetch_continuation(items.values, count * VALUE_BYTES);
}

// An increment must wait for the previous one of the same counter, which is the usual case with skewed keys. A long
// input therefore alternates between two sets of counters.
INLINE void count_field(index_t* counts, global const sort_key_t* keys, size_t count, digit_field field) {
    for (size_t digit = 0; digit <= field.mask; ++digit) counts[digit] = 0;
    index_t second_set[1 << MAX_DIGIT_BITS];
    const size_t second_size = count / 32 > field.mask ? field.mask + 1 : 0;
    index_t* const sets[2] = {counts, second_size == 0 ? counts : second_set};
    for (size_t digit = 0; digit < second_size; ++digit) second_set[digit] = 0;
    size_t i = 0;
    NO_UNROLL
    for (; i + BATCH <= count; i += BATCH) {
        uint digits[BATCH];
        UNROLL
        for (uint j = 0; j < BATCH; ++j) digits[j] = field_of(keys[i + j], field);
        UNROLL
        for (uint j = 0; j < BATCH; ++j) sets[j % 2][digits[j]] += 1;
    }
    NO_UNROLL
    for (; i < count; ++i) ++counts[field_of(keys[i], field)];
    NO_UNROLL
    for (size_t digit = 0; digit < second_size; ++digit) counts[digit] += second_set[digit];
}

INLINE void counts_to_offsets(index_t* counts, digit_field field) {
    index_t offset = 0;
    UNROLL_PARTLY
    for (size_t digit = 0; digit <= field.mask; ++digit) {
        const index_t count = counts[digit];
        counts[digit] = offset;
        offset += count;
    }
}

// A strided view of items, which lie either in columns or with each key beside its value. Inlining makes the strides
// constants.
typedef struct {
    global uchar *keys, *values;
    size_t key_stride, value_stride;
} rows;

INLINE rows rows_of(columns items) {
    const rows result = {(global uchar*)items.keys, (global uchar*)items.values, sizeof(sort_key_t), VALUE_BYTES};
    return result;
}

INLINE columns row(rows items, size_t i) {
    const columns result = {(global sort_key_t*)(items.keys + i * items.key_stride),
                            (global value_word_t*)(items.values + i * items.value_stride)};
    return result;
}

// Output that is not in the cache has more runs than the hardware's prefetcher can follow, so each write prefetches the
// next line of its run.
INLINE void put_item(columns to, sort_key_t key, columns from, bool is_cached) {
    *to.keys = key;
    move_value(to, 0, from, 0);
    if (is_cached) return;
    prefetch_for_write(to.keys, CACHE_LINE);
    if (VALUE_WORDS != 0) prefetch_for_write(to.values, CACHE_LINE);
}

// Moves the items to their runs, and leaves each of `offsets` at the end of its run. A batch takes all its offsets
// before it writes, so that no counter is read after a write whose address is not yet known. That is up to twice as
// fast on skewed keys.
INLINE void distribute(rows to, rows from, size_t count, index_t* offsets, digit_field field, bool is_cached) {
    size_t i = 0;
    NO_UNROLL
    for (; i + BATCH <= count; i += BATCH) {
        sort_key_t keys[BATCH];
        index_t taken[BATCH];
        UNROLL
        for (uint j = 0; j < BATCH; ++j) keys[j] = *row(from, i + j).keys;
        UNROLL
        for (uint j = 0; j < BATCH; ++j) taken[j] = offsets[field_of(keys[j], field)]++;
        UNROLL
        for (uint j = 0; j < BATCH; ++j) put_item(row(to, taken[j]), keys[j], row(from, i + j), is_cached);
    }
    NO_UNROLL
    for (; i < count; ++i) {
        const sort_key_t key = *row(from, i).keys;
        put_item(row(to, offsets[field_of(key, field)]++), key, row(from, i), true);
    }
}
