// Generated from kernels/sort/cpu_segment.cl by cmake/embed_kernels.cmake. Edit that file, not this one.
#pragma once

#include <kiln/detail/codegen/kernel_file.hpp>
#include <kiln/detail/kernels/port/prefetch.hpp>
#include <kiln/detail/kernels/sort/columns.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file sort_cpu_segment{"sort/cpu_segment.cl", {&port_prefetch, &sort_columns}, R"opencl(// Stable radix sort of one segment by one CPU thread.
//
// A segment has the same place in the user's arrays and in the scratch. It is first copied, so that both hold it: that
// streams both into cache, and lets any number of passes end on the user's side. Only the bits in which its keys differ
// are sorted on. If it fits in cache and three digits cover those bits, it is finished from the lowest digit up.
// Otherwise it is split on its highest digit, and each part is a segment again.
//
// Prelude: CACHED_ITEMS, and what sort/columns.cl asks for.
// includes port/prefetch.cl
// includes sort/columns.cl

#define FEW_ITEMS 32       // up to here, comparing all pairs beats counting
#define MAX_DIGIT_BITS 11  // the counters of one digit fit the first-level cache
#define MAX_LOW_PASSES 3
#define SPLIT_BITS 8
// A split leaves at most 2^SPLIT_BITS parts waiting, and uses up SPLIT_BITS bits of the key. Narrower ones leave fewer.
#define MAX_WAITING (KEY_DIGITS << SPLIT_BITS)

typedef struct {
    uint shift, mask;
} digit_field;

typedef struct {
    index_t first, count;
    bool in_scratch;
} segment;

INLINE uint bit_width(ulong bits) { return 64 - (uint)clz(bits); }
INLINE uint field_of(sort_key_t key, digit_field field) {
    return (uint)(ordered_bits(key) >> field.shift) & field.mask;
}

// The highest `width` bits, or all there are, up to the top bit of `varying`.
INLINE digit_field top_field(bits_t varying, uint width) {
    const uint top = bit_width(varying);
    width = min(width, top);
    const digit_field field = {top == 0 ? 0 : top - width, (1U << width) - 1};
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

INLINE void copy_items(columns to, columns from, size_t count) {
    for (size_t i = 0; i < count; ++i) to.keys[i] = from.keys[i];
    for (size_t i = 0; i != count * VALUE_WORDS; ++i) to.values[i] = from.values[i];
}

INLINE bits_t varying_bits(global const sort_key_t* keys, size_t count, bits_t reference) {
    bits_t varying = 0;
    for (size_t i = 0; i < count; ++i) varying |= ordered_bits(keys[i]) ^ reference;
    return varying;
}

INLINE void count_field(index_t* counts, global const sort_key_t* keys, size_t count, digit_field field) {
    for (uint digit = 0; digit <= field.mask; ++digit) counts[digit] = 0;
#pragma unroll 4
    for (size_t i = 0; i < count; ++i) ++counts[field_of(keys[i], field)];
}

INLINE void counts_to_places(index_t* counts, digit_field field) {
    index_t place = 0;
    for (uint digit = 0; digit <= field.mask; ++digit) {
        const index_t count = counts[digit];
        counts[digit] = place;
        place += count;
    }
}

// Leaves each of `places` at the end of its digit's run. Output that is not in cache has more runs than the hardware
// prefetches for, so each write then asks for its run's next line.
INLINE void distribute(columns to, columns from, size_t count, index_t* places, digit_field field, bool is_cached) {
#pragma unroll 4
    for (size_t i = 0; i < count; ++i) {
        const sort_key_t key = from.keys[i];
        const index_t place = places[field_of(key, field)]++;
        to.keys[place] = key;
        move_value(to, place, from, i);
        if (is_cached) continue;
        prefetch_for_write(to.keys + place, CACHE_LINE);
        if (VALUE_WORDS != 0) prefetch_for_write(to.values + place * VALUE_WORDS, CACHE_LINE);
    }
}

// Each item's place is the number of items that go before it. There is no branch on the keys to mispredict.
INLINE void sort_few(columns to, columns from, uint count) {
    bits_t bits[FEW_ITEMS];
    for (uint i = 0; i < count; ++i) bits[i] = ordered_bits(from.keys[i]);
    for (uint i = 0; i < count; ++i) {
        uint place = 0;
        for (uint other = 0; other < count; ++other) {
            place += (bits[other] < bits[i]) | ((bits[other] == bits[i]) & (other < i));
        }
        to.keys[place] = from.keys[i];
        move_value(to, place, from, i);
    }
}

// Sorts on `bits` bits from `shift` up. Both sides hold the items on entry.
INLINE void sort_from_low_digit(columns data, columns scratch, index_t count, uint shift, uint bits, uint passes) {
    const uint width = (bits + passes - 1) / passes;
    index_t places[1 << MAX_DIGIT_BITS];
    for (uint pass = 0; pass < passes; ++pass) {
        const digit_field field = {shift + pass * width, (1U << width) - 1};
        const bool to_data = (passes - pass) % 2 == 1;
        const columns from = to_data ? scratch : data, to = to_data ? data : scratch;
        count_field(places, from.keys, count, field);
        counts_to_places(places, field);
        distribute(to, from, count, places, field, true);
    }
}

// Moves a segment to the scratch in the order of `field`, and writes its parts to `parts`. Returns how many.
INLINE uint split_segment(columns data, columns scratch, segment whole, digit_field field, segment* parts) {
    index_t places[1 << SPLIT_BITS];
    count_field(places, data.keys, whole.count, field);
    counts_to_places(places, field);
    distribute(scratch, data, whole.count, places, field, false);
    uint part_count = 0;
    for (uint digit = 0; digit <= field.mask; ++digit) {
        const index_t start = digit == 0 ? 0 : places[digit - 1];
        const segment part = {whole.first + start, places[digit] - start, true};
        if (part.count != 0) parts[part_count++] = part;
    }
    return part_count;
}

INLINE void sort_segment(columns all_data, columns all_scratch, segment whole) {
    segment waiting[MAX_WAITING];
    waiting[0] = whole;
    for (uint pending = 1; pending != 0;) {
        const segment next = waiting[--pending];
        const columns data = columns_from(all_data, next.first), scratch = columns_from(all_scratch, next.first);
        if (next.count <= FEW_ITEMS) {
            if (!next.in_scratch) copy_items(scratch, data, next.count);
            sort_few(data, scratch, (uint)next.count);
            continue;
        }
        copy_items(next.in_scratch ? data : scratch, next.in_scratch ? scratch : data, next.count);
        const bits_t varying = varying_bits(data.keys, next.count, ordered_bits(data.keys[0]));
        if (varying == 0) continue;

        // A digit with more counters than there are items costs more to scan than it saves.
        const uint size_bits = bit_width(next.count), digit_bits = min(size_bits, (uint)MAX_DIGIT_BITS);
        const uint shift = bit_width(varying & (0 - varying)) - 1, bits = bit_width(varying) - shift;
        const uint passes = (bits + digit_bits - 1) / digit_bits;
        if (bits <= SPLIT_BITS || (next.count <= CACHED_ITEMS && passes <= MAX_LOW_PASSES)) {
            sort_from_low_digit(data, scratch, next.count, shift, bits, passes);
        } else {
            const digit_field field = top_field(varying, min(size_bits - 3, (uint)SPLIT_BITS));
            pending += split_segment(data, scratch, next, field, waiting + pending);
        }
    }
}
)opencl"};

}  // namespace kiln::detail::kernels
