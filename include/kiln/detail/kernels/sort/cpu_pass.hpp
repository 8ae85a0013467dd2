// Generated from kernels/sort/cpu_pass.cl by cmake/embed_kernels.cmake. Edit that file, not this one.
#pragma once

#include <kiln/detail/codegen/kernel_file.hpp>
#include <kiln/detail/kernels/port/prefetch.hpp>
#include <kiln/detail/kernels/sort/columns.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file sort_cpu_pass{"sort/cpu_pass.cl", {&port_prefetch, &sort_columns}, R"opencl(// One stable counting pass by one CPU thread: count a field of each key, then move each item to its digit's run.
//
// Prelude: what sort/columns.cl asks for.
// includes port/prefetch.cl
// includes sort/columns.cl

#define MAX_DIGIT_BITS 11  // the counters of one digit fit the first-level cache
#define BATCH 4
#define VALUE_BYTES (VALUE_WORDS * sizeof(value_word_t))

typedef struct {
    CAPTURES(key) key;
    uint shift, mask;
} digit_field;

INLINE uint bit_width(ulong bits) { return 64 - (uint)clz(bits); }
INLINE uint field_of(sort_key_t key, digit_field field) {
    return (uint)(kiln_key(field.key, key) >> field.shift) & field.mask;
}

// The highest `width` bits, or all there are, up to the top bit of `varying`.
INLINE digit_field top_field(CAPTURES(key) key, bits_t varying, uint width) {
    const uint top = bit_width(varying);
    width = min(width, top);
    const digit_field field = {key, top == 0 ? 0 : top - width, (1U << width) - 1};
    return field;
}

INLINE columns columns_from(columns base, index_t first) {
    const columns result = {base.keys + first, base.values + first * VALUE_WORDS};
    return result;
}

INLINE void move_value(columns to, size_t place, columns from, size_t source) {
    for (size_t word = 0; word != VALUE_WORDS; ++word) {
        to.values[place * VALUE_WORDS + word] = from.values[source * VALUE_WORDS + word];
    }
}

INLINE void copy_keys(global sort_key_t* restrict to, global const sort_key_t* restrict from, size_t count) {
    for (size_t i = 0; i != count; ++i) to[i] = from[i];
}

INLINE void copy_words(global value_word_t* restrict to, global const value_word_t* restrict from, size_t count) {
    for (size_t i = 0; i != count; ++i) to[i] = from[i];
}

INLINE void copy_items(columns to, columns from, size_t count) {
    copy_keys(to.keys, from.keys, count);
    copy_words(to.values, from.values, count * VALUE_WORDS);
}

INLINE bits_t varying_bits(CAPTURES(key) key, global const sort_key_t* keys, size_t count, bits_t reference) {
    bits_t varying = 0;
    for (size_t i = 0; i < count; ++i) varying |= kiln_key(key, keys[i]) ^ reference;
    return varying;
}

// An increment waits for the last one of the same counter, which skewed keys make the rule. So a long input goes to two
// sets of counters by turns.
INLINE void count_field(index_t* counts, global const sort_key_t* keys, size_t count, digit_field field) {
    for (size_t digit = 0; digit <= field.mask; ++digit) counts[digit] = 0;
    index_t second_set[1 << MAX_DIGIT_BITS];
    const size_t second_size = count / 32 > field.mask ? field.mask + 1 : 0;
    index_t* const sets[2] = {counts, second_size == 0 ? counts : second_set};
    for (size_t digit = 0; digit < second_size; ++digit) second_set[digit] = 0;
    size_t i = 0;
    for (; i + BATCH <= count; i += BATCH) {
        uint digits[BATCH];
        UNROLL
        for (uint j = 0; j < BATCH; ++j) digits[j] = field_of(keys[i + j], field);
        UNROLL
        for (uint j = 0; j < BATCH; ++j) sets[j % 2][digits[j]] += 1;
    }
    for (; i < count; ++i) ++counts[field_of(keys[i], field)];
    for (size_t digit = 0; digit < second_size; ++digit) counts[digit] += second_set[digit];
}

INLINE void counts_to_places(index_t* counts, digit_field field) {
    index_t place = 0;
#pragma unroll 4
    for (size_t digit = 0; digit <= field.mask; ++digit) {
        const index_t count = counts[digit];
        counts[digit] = place;
        place += count;
    }
}

// Columns, or keys and values side by side. Inlining makes the strides constants.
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

// Output that is not in cache has more runs than the hardware prefetches for, so each write then asks for its run's
// next line.
INLINE void put_item(columns to, sort_key_t key, columns from, bool is_cached) {
    *to.keys = key;
    move_value(to, 0, from, 0);
    if (is_cached) return;
    prefetch_for_write(to.keys, CACHE_LINE);
    if (VALUE_WORDS != 0) prefetch_for_write(to.values, CACHE_LINE);
}

// Leaves each of `places` at the end of its digit's run. A batch takes all its places before it writes, so that no
// counter is read behind a write whose address is not yet known. That is up to twice as fast on skewed keys.
INLINE void distribute(rows to, rows from, size_t count, index_t* places, digit_field field, bool is_cached) {
    size_t i = 0;
    for (; i + BATCH <= count; i += BATCH) {
        sort_key_t keys[BATCH];
        index_t taken[BATCH];
        UNROLL
        for (uint j = 0; j < BATCH; ++j) keys[j] = *row(from, i + j).keys;
        UNROLL
        for (uint j = 0; j < BATCH; ++j) taken[j] = places[field_of(keys[j], field)]++;
        UNROLL
        for (uint j = 0; j < BATCH; ++j) put_item(row(to, taken[j]), keys[j], row(from, i + j), is_cached);
    }
    for (; i < count; ++i) {
        const sort_key_t key = *row(from, i).keys;
        put_item(row(to, places[field_of(key, field)]++), key, row(from, i), true);
    }
}
)opencl"};

}  // namespace kiln::detail::kernels
