// Generated from kernels/sort by cmake/embed_kernels.cmake. Edit those files, not this one.
#pragma once

#include <kiln/detail/kernels/group.hpp>
#include <kiln/detail/kernels/language.hpp>
#include <kiln/detail/kernels/merge.hpp>
#include <kiln/detail/kernels/port.hpp>
#include <kiln/detail/language/kernel_file.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file sort_columns{"sort/columns.cl", {&language_captures, &port_bytes}, R"opencl(// The arrays that a radix sort moves, and the digits of a key. The keys and the values lie in separate arrays, which
// together are called columns. A sort moves them back and forth between the user's columns, `data`, and a second pair,
// `spare`.
//
// Prelude:
//     sort_key_t                   a key as it is stored
//     bits_t, KEY_DIGITS           an unsigned type, and how many of its low bytes order the keys
//     key(k)                       a function from a sort_key_t to its bits_t
//     value_word_t, VALUE_WORDS    the words of the value that follows each key; there are none for keys alone
// includes language/captures.cl
// includes port/bytes.cl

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
)opencl"};

inline constexpr kernel_file sort_cpu_pass{"sort/cpu_pass.cl", {&port_prefetch, &sort_columns}, R"opencl(// One stable pass of a counting sort, by one CPU thread. It counts the values of a bit field of the keys, turns the
// counts into offsets, and moves each item to the run of its digit.
//
// Prelude: what sort/columns.cl asks for.
// includes port/prefetch.cl
// includes sort/columns.cl

#define MAX_DIGIT_BITS 11  // The counters of such a digit fit in the first-level cache.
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

// Returns the field of `width` bits that ends at the top bit of `varying`. It is narrower if there are not that many
// bits.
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

INLINE void move_value(columns to, size_t destination, columns from, size_t source) {
    for (size_t word = 0; word != VALUE_WORDS; ++word) {
        to.values[destination * VALUE_WORDS + word] = from.values[source * VALUE_WORDS + word];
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

// An increment must wait for the previous one of the same counter, which is the usual case with skewed keys. A long
// input therefore alternates between two sets of counters.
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

INLINE void counts_to_offsets(index_t* counts, digit_field field) {
    index_t offset = 0;
#pragma unroll 4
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
    for (; i < count; ++i) {
        const sort_key_t key = *row(from, i).keys;
        put_item(row(to, offsets[field_of(key, field)]++), key, row(from, i), true);
    }
}
)opencl"};

inline constexpr kernel_file sort_cpu_workspace{"sort/cpu_workspace.cl", {&sort_cpu_pass}, R"opencl(// A workspace is a small piece of scratch that one thread uses again and again, so that it stays in that core's cache.
// Two kinds of pass use it: a scatter through write buffers, and a sort by two digits. Each has a function that says
// how many bytes it needs.
//
// Prelude: what sort/cpu_pass.cl asks for.
// includes sort/cpu_pass.cl

#define ITEM_BYTES (sizeof(sort_key_t) + VALUE_BYTES)
#define BUFFER_ITEMS (ITEM_BYTES <= 8 ? 32U : ITEM_BYTES <= 16 ? 16U : ITEM_BYTES <= 32 ? 8U : 4U)

typedef struct {
    global uchar* start;  // aligned to a cache line
    size_t bytes;
} workspace;

typedef struct {
    sort_key_t key;
#if VALUE_WORDS != 0
    value_word_t value[VALUE_WORDS];
#endif
} record;

INLINE workspace own_workspace(global uchar* workspaces, uint bytes) {
    const workspace own = {workspaces + (size_t)group_id() * bytes, bytes};
    return own;
}

// Prefetches the bytes from `start` on, assuming that the line which holds the byte before `start` is in the cache.
INLINE void prefetch_continuation(global const void* start, size_t bytes) {
    for (size_t done = 0; done < bytes; done += CACHE_LINE) prefetch_for_write(start, done + CACHE_LINE - 1);
}

INLINE void prefetch_items(columns items, size_t count) {
    prefetch_continuation(items.keys, count * sizeof(sort_key_t));
    prefetch_continuation(items.values, count * VALUE_BYTES);
}

INLINE size_t write_buffer_bytes(digit_field field) { return (field.mask + 1) * BUFFER_ITEMS * ITEM_BYTES; }

// Software write-combining, for output that goes to more runs than the processor can keep track of. Items wait in a
// small buffer for their digit, and are written a few cache lines at a time.
INLINE void distribute_buffered(columns to, columns from, size_t count, index_t* offsets, digit_field field,
                                workspace own) {
    global sort_key_t* const buffered_keys = (global sort_key_t*)own.start;
    const columns buffers = {buffered_keys, (global value_word_t*)(buffered_keys + (field.mask + 1) * BUFFER_ITEMS)};
    uint ends[1 << MAX_DIGIT_BITS];
    for (uint digit = 0; digit <= field.mask; ++digit) ends[digit] = digit * BUFFER_ITEMS;
#pragma unroll 4
    for (size_t i = 0; i < count; ++i) {
        const sort_key_t key = from.keys[i];
        const uint digit = field_of(key, field), slot = ends[digit]++;
        buffers.keys[slot] = key;
        move_value(buffers, slot, from, i);
        if ((slot + 1) % BUFFER_ITEMS == 0) {
            ends[digit] = digit * BUFFER_ITEMS;
            copy_items(columns_from(to, offsets[digit]), columns_from(buffers, digit * BUFFER_ITEMS), BUFFER_ITEMS);
            offsets[digit] += BUFFER_ITEMS;
            prefetch_items(columns_from(to, offsets[digit]), BUFFER_ITEMS);
        }
    }
    for (uint digit = 0; digit <= field.mask; ++digit) {
        const columns buffer = columns_from(buffers, digit * BUFFER_ITEMS);
        copy_items(columns_from(to, offsets[digit]), buffer, ends[digit] % BUFFER_ITEMS);
    }
}

INLINE size_t two_digits_bytes(size_t count) { return count * sizeof(record); }

// Sorts by `low` and the digit above it, with one pass to the workspace and one back. `to` may be `from`. In the
// workspace, a key and its value share a cache line. The lines of `to` are prefetched while the keys are counted.
INLINE void sort_two_digits(columns to, columns from, size_t count, digit_field low, workspace own) {
    const digit_field high = {low.key, low.shift + bit_width(low.mask), low.mask};
    index_t low_offsets[1 << MAX_DIGIT_BITS], high_offsets[1 << MAX_DIGIT_BITS];
    for (size_t digit = 0; digit <= low.mask; ++digit) low_offsets[digit] = high_offsets[digit] = 0;
    size_t i = 0;
    for (; i + BATCH <= count; i += BATCH) {
        prefetch_items(columns_from(to, (index_t)i), BATCH);
        sort_key_t keys[BATCH];
        UNROLL
        for (uint j = 0; j < BATCH; ++j) keys[j] = from.keys[i + j];
        UNROLL
        for (uint j = 0; j < BATCH; ++j) ++low_offsets[field_of(keys[j], low)], ++high_offsets[field_of(keys[j], high)];
    }
    for (; i < count; ++i) ++low_offsets[field_of(from.keys[i], low)], ++high_offsets[field_of(from.keys[i], high)];
    counts_to_offsets(low_offsets, low);
    counts_to_offsets(high_offsets, high);

    const rows records = {own.start, own.start + sizeof(record) - VALUE_BYTES, sizeof(record), sizeof(record)};
    distribute(records, rows_of(from), count, low_offsets, low, true);
    distribute(rows_of(to), records, count, high_offsets, high, true);
}
)opencl"};

inline constexpr kernel_file sort_cpu_segment{"sort/cpu_segment.cl", {&sort_cpu_workspace}, R"opencl(// A stable radix sort of one segment by one CPU thread.
//
// A segment has the same indices in the user's arrays and in the scratch, and its items are on one of those two sides.
// Only the bits in which its keys differ are sorted. If the segment fits in the cache and three digits cover those
// bits, it is sorted from the least significant digit up. Otherwise it is split to the other side by its most
// significant digit, and each part is a segment again.
//
// Prelude: CACHED_ITEMS, the number of items that fit in the cache; and what sort/cpu_workspace.cl asks for.
// includes sort/cpu_workspace.cl

#define FEW_ITEMS 32  // Up to this size, comparing all pairs is faster than counting.
#define MAX_LOW_PASSES 3
#define SPLIT_BITS 8
// A split leaves at most 2^SPLIT_BITS parts waiting, and uses up SPLIT_BITS bits of the key. A narrower split leaves
// fewer parts for each bit, so this bounds the stack.
#define MAX_WAITING (KEY_DIGITS << SPLIT_BITS)

typedef struct {
    index_t first, count;
    uint in_scratch;
} segment;

// Each item's rank is the number of items that go before it. There is no branch on the keys that could be mispredicted.
INLINE void sort_few(CAPTURES(key) key, columns to, columns from, uint count) {
    bits_t bits[FEW_ITEMS];
    for (uint i = 0; i < count; ++i) bits[i] = kiln_key(key, from.keys[i]);
    for (uint i = 0; i < count; ++i) {
        uint rank = 0;
        for (uint other = 0; other < count; ++other) {
            rank += (bits[other] < bits[i]) | ((bits[other] == bits[i]) & (other < i));
        }
        to.keys[rank] = from.keys[i];
        move_value(to, rank, from, i);
    }
}

// Sorts by `passes` digits, from `field` up, and leaves the items in `data`. If the workspace has no room for them,
// they are first copied to the other side. That brings both sides into the cache, and lets any number of passes end in
// the user's arrays.
INLINE void sort_from_low_digit(columns data, columns scratch, segment items, digit_field field, uint passes,
                                workspace own) {
    const columns this_side = items.in_scratch ? scratch : data, other_side = items.in_scratch ? data : scratch;
    if (passes >= 2 && two_digits_bytes(items.count) <= own.bytes) {
        sort_two_digits(passes % 2 == 0 ? data : scratch, this_side, items.count, field, own);
        field.shift += 2 * bit_width(field.mask);
        passes -= 2;
    } else {
        copy_items(other_side, this_side, items.count);
    }
    index_t offsets[1 << MAX_DIGIT_BITS];
    for (; passes != 0; --passes, field.shift += bit_width(field.mask)) {
        const columns from = passes % 2 == 1 ? scratch : data, to = passes % 2 == 1 ? data : scratch;
        count_field(offsets, from.keys, items.count, field);
        counts_to_offsets(offsets, field);
        distribute(rows_of(to), rows_of(from), items.count, offsets, field, true);
    }
}

// Moves a segment to the other side in the order of `field`. Writes its parts to `parts`, and returns their number.
INLINE uint split_segment(columns to, columns from, segment whole, digit_field field, segment* parts) {
    index_t offsets[1 << SPLIT_BITS];
    count_field(offsets, from.keys, whole.count, field);
    counts_to_offsets(offsets, field);
    distribute(rows_of(to), rows_of(from), whole.count, offsets, field, false);
    uint part_count = 0;
    for (uint digit = 0; digit <= field.mask; ++digit) {
        const index_t start = digit == 0 ? 0 : offsets[digit - 1];
        const segment part = {whole.first + start, offsets[digit] - start, !whole.in_scratch};
        if (part.count != 0) parts[part_count++] = part;
    }
    return part_count;
}

INLINE void sort_segment(CAPTURES(key) key, columns all_data, columns all_scratch, segment whole, workspace own) {
    segment waiting[MAX_WAITING];
    waiting[0] = whole;
    for (uint pending = 1; pending != 0;) {
        const segment next = waiting[--pending];
        const columns data = columns_from(all_data, next.first), scratch = columns_from(all_scratch, next.first);
        if (next.count <= FEW_ITEMS) {
            if (!next.in_scratch) copy_items(scratch, data, next.count);
            sort_few(key, data, scratch, (uint)next.count);
            continue;
        }
        const columns this_side = next.in_scratch ? scratch : data, other_side = next.in_scratch ? data : scratch;
        const bits_t varying = varying_bits(key, this_side.keys, next.count, kiln_key(key, this_side.keys[0]));
        if (varying == 0) {
            if (next.in_scratch) copy_items(data, scratch, next.count);
            continue;
        }

        // A digit with more counters than there are items costs more to scan than it saves.
        const uint size_bits = bit_width(next.count), digit_bits = min(size_bits, (uint)MAX_DIGIT_BITS);
        const uint shift = bit_width(varying & (0 - varying)) - 1, bits = bit_width(varying) - shift;
        const uint passes = (bits + digit_bits - 1) / digit_bits;
        if (next.count <= CACHED_ITEMS && passes <= MAX_LOW_PASSES) {
            const digit_field lowest = {key, shift, (1U << (bits + passes - 1) / passes) - 1};
            sort_from_low_digit(data, scratch, next, lowest, passes, own);
        } else {
            const digit_field field = top_field(key, varying, min(size_bits - 3, (uint)SPLIT_BITS));
            pending += split_segment(other_side, this_side, next, field, waiting + pending);
        }
    }
}
)opencl"};

inline constexpr kernel_file sort_cpu{"sort/cpu.cl", {&sort_cpu_segment}, R"opencl(// A radix sort for a CPU device, where a work-group is one work-item on one core. It starts from the most significant
// digit.
//
// In a round, the threads together split a segment into buckets, by the highest bits in which its keys differ. A round
// takes three launches: survey finds those bits, count_buckets counts the keys, and fill_buckets moves them. The first
// round splits the whole input, and most inputs need no other. A bucket that is oversized, meaning too large for one
// thread's share, is split in the next round. At the end, each bucket is sorted by one thread within its cache.
//
// Prelude: MAX_BUCKET_BITS, from 2 to MAX_DIGIT_BITS; and what sort/cpu_segment.cl asks for.
// includes sort/cpu_segment.cl

#define MAX_BUCKETS (1 << MAX_BUCKET_BITS)

// A segment gets buckets in proportion to its size, and an oversized one gets at least four. A round therefore has at
// most 2^bucket_bits buckets, and a quarter as many segments.
INLINE uint max_oversized(uint bucket_bits) { return 1U << (bucket_bits - 2); }

// Only the first thread writes the work list, except for `ticket`. Three lists of segments follow it in memory: the
// oversized ones of the even rounds, those of the odd rounds, and the buckets that are left to single threads.
typedef struct {
    index_t oversized_counts[2], bucket_count;
    uint ticket;
} work_list;

INLINE global segment* oversized_list(global work_list* work, uint bucket_bits, uint round_number) {
    return (global segment*)(work + 1) + round_number % 2 * max_oversized(bucket_bits);
}

INLINE global segment* bucket_list(global work_list* work, uint bucket_bits) {
    return (global segment*)(work + 1) + 2 * max_oversized(bucket_bits);
}

typedef struct {
    CAPTURES(key) key;
    index_t count;  // the size of the whole input
    uint bucket_bits, number;
    global work_list* work;
    global bits_t* varying;  // for each segment, a cell for each thread
    global index_t* counts;  // for each thread, a cell for each bucket of each segment
} split_round;

#define ROUND_PARAMETERS                                                                                            \
    PARAMETERS(key), COLUMN_PARAMETERS(from), index_t count, uint bucket_bits, uint number, global work_list *work, \
        global bits_t *all_varying, global index_t *all_counts
#define BIND_ROUND(name) \
    BIND(key);           \
    BIND_COLUMNS(from);  \
    const split_round name = {key, count, bucket_bits, number, work, all_varying, all_counts}

INLINE uint oversized_count(split_round this_round) {
    return this_round.number == 0 ? 1 : (uint)this_round.work->oversized_counts[this_round.number % 2];
}

INLINE segment oversized_segment(split_round this_round, uint i) {
    const segment everything = {0, this_round.count, false};
    return this_round.number == 0 ? everything
                                  : oversized_list(this_round.work, this_round.bucket_bits, this_round.number)[i];
}

INLINE global index_t* counts_of(split_round this_round, index_t thread) {
    return this_round.counts + (thread << this_round.bucket_bits);
}

INLINE segment own_chunk(segment whole) {
    const index_t share = whole.count / group_count(), skipped = group_id() * share;
    const bool is_last = group_id() + 1 == group_count();
    const segment chunk = {whole.first + skipped, is_last ? whole.count - skipped : share, whole.in_scratch};
    return chunk;
}

// Returns the bits by which a segment is split. The field's mask is 0 if the segment's keys are all equal.
INLINE digit_field bucket_field(split_round this_round, uint i) {
    bits_t varying = 0;
    for (index_t thread = 0; thread < group_count(); ++thread)
        varying |= this_round.varying[i * group_count() + thread];
    return top_field(
        this_round.key, varying,
        bit_width(((ulong)oversized_segment(this_round, i).count << this_round.bucket_bits) / this_round.count) - 1);
}

// Finds the bits in which each segment's keys differ. Only the highest such bit is wanted, so the search ends early
// once the key's top bit is among them.
KERNEL void survey(ROUND_PARAMETERS) {
    BIND_ROUND(this_round);
    for (uint i = 0; i < oversized_count(this_round); ++i) {
        const segment whole = oversized_segment(this_round, i), chunk = own_chunk(whole);
        const bits_t reference = kiln_key(key, from.keys[whole.first]);
        bits_t varying = 0;
        for (index_t done = 0; done < chunk.count && bit_width(varying) < 8 * KEY_DIGITS; done += 4096) {
            varying |=
                varying_bits(key, from.keys + chunk.first + done, min(chunk.count - done, (index_t)4096), reference);
        }
        this_round.varying[i * group_count() + group_id()] = varying;
    }
}

KERNEL void count_buckets(ROUND_PARAMETERS) {
    BIND_ROUND(this_round);
    for (uint i = 0, cell = 0; i < oversized_count(this_round); ++i) {
        const segment chunk = own_chunk(oversized_segment(this_round, i));
        const digit_field field = bucket_field(this_round, i);
        if (field.mask == 0) continue;
        index_t counts[MAX_BUCKETS];
        count_field(counts, from.keys + chunk.first, chunk.count, field);
        for (uint bucket = 0; bucket <= field.mask; ++bucket)
            counts_of(this_round, group_id())[cell++] = counts[bucket];
    }
}

INLINE void schedule(split_round this_round, segment bucket, index_t max_bucket_items) {
    const uint next = this_round.number + 1;
    if (bucket.count > max_bucket_items) {
        oversized_list(this_round.work, this_round.bucket_bits, next)[this_round.work->oversized_counts[next % 2]++] =
            bucket;
    } else if (bucket.count != 0) {
        bucket_list(this_round.work, this_round.bucket_bits)[this_round.work->bucket_count++] = bucket;
    }
}

// Moves the items to their buckets. A bucket of more than `max_bucket_items` is left to the next round.
KERNEL void fill_buckets(ROUND_PARAMETERS, COLUMN_PARAMETERS(to), index_t max_bucket_items, global uchar* workspaces,
                         uint workspace_bytes) {
    BIND_ROUND(this_round);
    BIND_COLUMNS(to);
    if (group_id() == 0) {
        work->oversized_counts[(number + 1) % 2] = 0;
        if (number == 0) work->bucket_count = work->ticket = 0;
    }
    for (uint i = 0, cell = 0; i < oversized_count(this_round); ++i) {
        const segment whole = oversized_segment(this_round, i), chunk = own_chunk(whole);
        const digit_field field = bucket_field(this_round, i);
        const columns own_items = columns_from(from, chunk.first);
        if (field.mask == 0) {
            if (whole.in_scratch) copy_items(columns_from(to, chunk.first), own_items, chunk.count);
            continue;
        }
        // After a split on the lowest bits into the user's arrays, each bucket holds equal keys and needs no more work.
        const bool finishes = field.shift == 0 && whole.in_scratch;
        index_t offsets[MAX_BUCKETS], largest = 0;
        segment bucket = {whole.first, 0, !whole.in_scratch};
        for (uint digit = 0; digit <= field.mask; ++digit, ++cell) {
            bucket.first += bucket.count;
            bucket.count = 0;
            for (index_t thread = 0; thread < group_count(); ++thread) {
                if (thread == group_id()) offsets[digit] = bucket.first + bucket.count;
                bucket.count += counts_of(this_round, thread)[cell];
            }
            largest = max(largest, bucket.count);
            if (group_id() == 0 && !finishes) schedule(this_round, bucket, max_bucket_items);
        }
        // If a few buckets take most of the items, their ends stay in the cache without write buffers.
        if (largest < whole.count / 64 && write_buffer_bytes(field) <= workspace_bytes) {
            distribute_buffered(to, own_items, chunk.count, offsets, field, own_workspace(workspaces, workspace_bytes));
        } else {
            distribute(rows_of(to), rows_of(own_items), chunk.count, offsets, field, false);
        }
    }
}

// Each bucket goes to whichever thread is free, because their sizes depend on the keys. The last round's buckets may be
// the largest, so they go first.
KERNEL void sort_buckets(JOB_PARAMETERS, uint bucket_bits, global work_list* work, global uchar* workspaces,
                         uint workspace_bytes) {
    BIND_JOB;
    for (uint taken = atomic_inc(&work->ticket); taken < work->bucket_count; taken = atomic_inc(&work->ticket)) {
        const segment bucket = bucket_list(work, bucket_bits)[work->bucket_count - 1 - taken];
        sort_segment(key, job.data, job.spare, bucket, own_workspace(workspaces, workspace_bytes));
    }
}

// Does the whole sort in one launch of one thread, for inputs that are sorted before a second thread could wake.
KERNEL void sort_alone(JOB_PARAMETERS) {
    BIND_JOB;
    const segment whole = {0, count, false};
    const workspace none = {0, 0};
    sort_segment(key, job.data, job.spare, whole, none);
}
)opencl"};

inline constexpr kernel_file sort_few_tiles{"sort/few_tiles.cl", {&group_rank, &port_workarounds, &sort_columns}, R"opencl(// The sort of a small input, whose time is mostly that of its launches. A work-group takes a tile through all radix
// passes in local memory. If there are several tiles, a second launch merges them all at once: a key's rank in the
// output is the sum of its ranks in the tiles, which binary searches find.
//
// The passes reorder 16-bit indices, and the keys and values move only once, at the end. A round is one item for each
// work-item. A tile runs only the rounds that its size needs, so a small tile costs less than a full one.
//
// With RANK_BY_ATOMICS, the ranks first come from a plain atomic increment. That is stable only if the hardware serves
// the lanes in order, which nothing promises. If the indices then show that the sort was not stable, it starts again
// and ranks by matching digits.
//
// Prelude: ITEMS_PER_THREAD; RANK_BY_ATOMICS, which is 0 or 1; and what group/rank.cl and sort/columns.cl ask for.
// includes group/rank.cl
// includes port/workarounds.cl
// includes sort/columns.cl

#define TILE_CAPACITY (GROUP_SIZE * ITEMS_PER_THREAD)
#define SEARCHES_IN_FLIGHT 8

typedef struct {
    union {
        sort_key_t keys[TILE_CAPACITY];
#if VALUE_WORDS > 0
        value_word_t words[TILE_CAPACITY];
#endif
    } staged;
    ushort order[TILE_CAPACITY];  // the index of the item at each rank
    rank_storage rank;
    uint varying_digits, is_out_of_order;
} tile_storage;

// Runs `statement` for each round. The rounds go in fours, so that four loads overlap, and `i` may therefore pass
// `rounds` by up to three.
#define FOR_ROUNDS(i, rounds, statement)                                                            \
    UNROLL                                                                                          \
    for (uint first_of_four = 0; first_of_four < ITEMS_PER_THREAD; first_of_four += 4) {            \
        if (first_of_four >= (rounds)) SKIP_THE_REST;                                               \
        UNROLL                                                                                      \
        for (uint i = first_of_four; i < first_of_four + 4 && i < ITEMS_PER_THREAD; ++i) statement; \
    }

INLINE void load_tile(local tile_storage* storage, CAPTURES(key) key, global const sort_key_t* input, uint size,
                      uint rounds) {
    if (local_id() == 0) storage->varying_digits = storage->is_out_of_order = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    const bits_t reference = kiln_key(key, input[0]);
    sort_key_t keys[ITEMS_PER_THREAD];
    bits_t varying = 0;
    FOR_ROUNDS(i, rounds, keys[i] = input[min(i * GROUP_SIZE + local_id(), size - 1)])
    FOR_ROUNDS(i, rounds, {
        storage->staged.keys[i * GROUP_SIZE + local_id()] = keys[i];
        storage->order[i * GROUP_SIZE + local_id()] = (ushort)(i * GROUP_SIZE + local_id());
        varying |= kiln_key(key, keys[i]) ^ reference;
    })
    atomic_or(&storage->varying_digits, nonzero_digits(varying));
    barrier(CLK_LOCAL_MEM_FENCE);
}

// Returns the index of the item at a rank, with its digit in the high half. The padding that fills the last round gets
// the highest digit, and so stays last.
INLINE uint item_and_digit(local const tile_storage* storage, CAPTURES(key) key, uint rank, uint size, uint pass) {
    const uint item = storage->order[rank];
    return (item < size ? byte_of(kiln_key(key, storage->staged.keys[item]), pass) : RADIX - 1) << 16 | item;
}

INLINE void sort_on_digit(local tile_storage* storage, CAPTURES(key) key, uint size, uint rounds, uint pass,
                          bool ranks_by_atomics) {
    const uint first = sub_group_index() * rounds * SUB_GROUP_SIZE + sub_group_lane();
    uint own[ITEMS_PER_THREAD];
    FOR_ROUNDS(i, rounds,
               own[i] = item_and_digit(storage, key, first + min(i, rounds - 1) * SUB_GROUP_SIZE, size, pass))
    rank_clear(&storage->rank);
    FOR_ROUNDS(i, rounds, if (i < rounds) rank_count(&storage->rank, own[i] >> 16))
    index_t digit_counts[OWNED_DIGITS], digit_starts[OWNED_DIGITS];
    rank_scan(&storage->rank, digit_counts, digit_starts);
    if (ranks_by_atomics) {
        uint ranks[ITEMS_PER_THREAD];
        FOR_ROUNDS(i, rounds, if (i < rounds) ranks[i] = rank_by_atomic(&storage->rank, own[i] >> 16))
        FOR_ROUNDS(i, rounds, if (i < rounds) storage->order[ranks[i]] = (ushort)own[i])
    } else {
        UNROLL
        for (uint i = 0; i < ITEMS_PER_THREAD; ++i) {
            if (i >= rounds) SKIP_THE_REST;
            storage->order[rank_next(&storage->rank, own[i] >> 16)] = (ushort)own[i];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE bool is_stably_sorted(local tile_storage* storage, CAPTURES(key) key, uint size) {
    bool is_in_order = true;
    UNROLL_PARTLY
    for (uint rank = local_id() + 1; rank < size; rank += GROUP_SIZE) {
        const uint a = storage->order[rank - 1], b = storage->order[rank];
        const bits_t a_bits = kiln_key(key, storage->staged.keys[a]), b_bits = kiln_key(key, storage->staged.keys[b]);
        is_in_order &= (a < size) & (b < size) & ((a_bits < b_bits) | ((a_bits == b_bits) & (a < b)));
    }
    if (!is_in_order) atomic_or(&storage->is_out_of_order, 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    return !storage->is_out_of_order;
}

INLINE void find_order(local tile_storage* storage, CAPTURES(key) key, uint size, uint rounds) {
    for (bool ranks_by_atomics = RANK_BY_ATOMICS;; ranks_by_atomics = false) {
        for (uint digits = storage->varying_digits; digits != 0; digits &= digits - 1) {
            sort_on_digit(storage, key, size, rounds, popcount(~digits & (digits - 1)), ranks_by_atomics);
        }
        if (!ranks_by_atomics || is_stably_sorted(storage, key, size)) return;
        for (uint i = local_id(); i < rounds * GROUP_SIZE; i += GROUP_SIZE) storage->order[i] = (ushort)i;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

// Sorts each tile from `data` into `spare`, which may be the same arrays.
KERNEL void sort_tiles(JOB_PARAMETERS, uint tile_size) {
    BIND_JOB;
    local tile_storage storage;
    const index_t first = group_id() * tile_size;
    const uint size = (uint)min((index_t)tile_size, count - first), rounds = (size + GROUP_SIZE - 1) / GROUP_SIZE;
    load_tile(&storage, key, job.data.keys + first, size, rounds);
    find_order(&storage, key, size, rounds);

    barrier(CLK_GLOBAL_MEM_FENCE);  // In place, all reads must come before any write.
    UNROLL_PARTLY
    for (uint i = local_id(); i < size; i += GROUP_SIZE) {
        COPY_BETWEEN_ADDRESS_SPACES(sort_key_t, job.spare.keys[first + i], storage.staged.keys[storage.order[i]])
    }
#if VALUE_WORDS > 0
    for (uint part = 0; part < VALUE_WORDS; ++part) {
        global const value_word_t* from = job.data.values + first * VALUE_WORDS + part;
        global value_word_t* to = job.spare.values + first * VALUE_WORDS + part;
        value_word_t words[ITEMS_PER_THREAD];
        FOR_ROUNDS(i, rounds, words[i] = from[(index_t)min(i * GROUP_SIZE + local_id(), size - 1) * VALUE_WORDS])
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        FOR_ROUNDS(i, rounds, storage.staged.words[i * GROUP_SIZE + local_id()] = words[i])
        barrier(CLK_LOCAL_MEM_FENCE);
        for (index_t i = local_id(); i < size; i += GROUP_SIZE)
            to[i * VALUE_WORDS] = storage.staged.words[storage.order[i]];
    }
#endif
}

// Returns whether `spare` has an item at `other` that goes before the one at `own`, whose key has these bits.
INLINE bool goes_before(sort_job job, uint other, uint own, bits_t bits) {
    const bits_t others = kiln_key(job.key, job.spare.keys[min(other, (uint)job.count - 1)]);
    return (other < job.count) & ((others < bits) | ((others == bits) & (other < own)));
}

// Merges the tiles from `spare` into `data`, with a work-item for each item. The tile size is a power of two.
KERNEL void merge_tiles(JOB_PARAMETERS, uint tile_size) {
    BIND_JOB;
    const uint own = (uint)global_id();
    if (own >= count) return;
    const sort_key_t own_key = job.spare.keys[own];
    const bits_t bits = kiln_key(key, own_key);

    index_t rank = 0;
    for (uint first = 0; first < count; first += SEARCHES_IN_FLIGHT * tile_size) {
        uint found[SEARCHES_IN_FLIGHT];
        UNROLL
        for (uint i = 0; i < SEARCHES_IN_FLIGHT; ++i) found[i] = first + i * tile_size;
        for (uint step = tile_size / 2; step != 0; step /= 2) {
            UNROLL
            for (uint i = 0; i < SEARCHES_IN_FLIGHT; ++i)
                found[i] += goes_before(job, found[i] + step - 1, own, bits) ? step : 0;
        }
        UNROLL
        for (uint i = 0; i < SEARCHES_IN_FLIGHT; ++i)
            rank += (found[i] & (tile_size - 1)) + goes_before(job, found[i], own, bits);
    }

    job.data.keys[rank] = own_key;
    for (uint part = 0; part != VALUE_WORDS; ++part) {
        job.data.values[rank * VALUE_WORDS + part] = job.spare.values[(index_t)own * VALUE_WORDS + part];
    }
}
)opencl"};

inline constexpr kernel_file sort_merge_cpu{"sort/merge_cpu.cl", {&merge_chunk}, R"opencl(// A stable merge sort for a CPU device, where a work-group is one work-item on one core. Each core first sorts a chunk
// by itself. Each pass then doubles the length of the sorted runs, and every core makes one chunk of the pass's output.
//
// Prelude: what merge/chunk.cl asks for.
// includes merge/chunk.cl

// Leaves the sorted chunk in `output`. One of `output` and `spare` is the same buffer as `data`, and the other is
// scratch.
KERNEL void sort_chunks(PARAMETERS(less), global const item_t* data, index_t data_offset, global item_t* output,
                        index_t output_offset, global item_t* spare, index_t spare_offset, index_t count,
                        index_t chunk_size) {
    BIND(less);
    const size_t first = group_id() * chunk_size, size = min(chunk_size, (index_t)(count - first));
    sort_chunk(less, data + data_offset + first, output + output_offset + first, spare + spare_offset + first, size);
}

KERNEL void merge_chunks(PARAMETERS(less), global const item_t* input, index_t input_offset, global item_t* output,
                         index_t output_offset, index_t count, index_t chunk_size, index_t run_chunks) {
    BIND(less);
    const run_pair pair = pair_around(group_id(), run_chunks, chunk_size, count);
    global const item_t* runs = input + input_offset + pair.first;
    const index_t total = pair.a_size + pair.b_size, own_start = group_id() * chunk_size - pair.first;
    const index_t own_size = min(chunk_size, total - own_start);

    // There are only as many cuts as cores, so each core finds them all, and all agree on whether they fit.
    index_t a_begin = 0, a_end = 0;
    bool fits = true;
    for (index_t start = 0, cut = 0; start < total;) {
        const index_t size = min(chunk_size, total - start);
        const index_t next = global_merge_path(less, runs, pair.a_size, pair.b_size, start + size);
        fits &= next - cut <= size;
        if (start == own_start) a_begin = cut, a_end = next;
        cut = next;
        start += size;
    }
    if (!fits) a_begin = min(own_start, pair.a_size), a_end = min(own_start + own_size, pair.a_size);
    merge_runs(less, output + output_offset + pair.first + own_start, runs + a_begin, a_end - a_begin,
               runs + pair.a_size + (own_start - a_begin), own_size - (a_end - a_begin));
}
)opencl"};

inline constexpr kernel_file sort_merge_cut{"sort/merge_cut.cl", {&language_captures, &port_compiler}, R"opencl(// One merge path search, as in merge/path.cl, by one work-item in a range of any kind. It finds how many of the first
// `outputs` elements of a stable merge come from the run at `first`. The second run follows the first directly.
//
// Prelude: the function `precedes`, which compares the elements at two indices.
// includes language/captures.cl
// includes port/compiler.cl

KERNEL void find_cut(PARAMETERS(precedes), index_t first, index_t a_size, index_t b_size, index_t outputs,
                     global ulong* cut) {
    BIND(precedes);
    index_t low = outputs - min(outputs, b_size), high = min(outputs, a_size);
    while (low < high) {
        const index_t middle = low + (high - low) / 2;
        if (kiln_precedes(precedes, first + a_size + (outputs - 1 - middle), first + middle)) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    *cut = low;
}
)opencl"};

inline constexpr kernel_file sort_merge_gpu{"sort/merge_gpu.cl", {&merge_transfer}, R"opencl(// A stable merge sort for GPUs. A work-group sorts each tile in local memory. Each pass then doubles the length of the
// sorted runs: one launch finds by merge path where the tiles of the output cut the runs, and the next merges each tile
// in local memory.
//
// The buffer `cuts` has an index for each tile, followed by a flag. The flag is set if some cuts did not fit together,
// which means that the comparator is no strict weak order.
//
// Prelude: what merge/tile.cl asks for.
// includes merge/transfer.cl

INLINE index_t tile_count(index_t count) { return (count + TILE_SIZE - 1) / TILE_SIZE; }

// The output may be the input. `cuts` may be null if there is only one tile.
KERNEL void sort_tiles(PARAMETERS(less), global const item_t* input, index_t input_offset, global item_t* output,
                       index_t output_offset, index_t count, global index_t* cuts) {
    BIND(less);
    local tile_storage storage;
    if (global_id() == GROUP_SIZE) cuts[group_count()] = 0;
    const index_t first = group_id() * TILE_SIZE;
    const uint size = (uint)min((index_t)TILE_SIZE, count - first);
    const tile_input tile = {input + input_offset + first, input + input_offset + first, 0, size};
    load_tile(&storage, tile);
    sort_staged(&storage, less, 0, size, size);
    barrier(CLK_GLOBAL_MEM_FENCE);  // In place, all reads of the tile must come before any write.
    store_tile(&storage, tile, output + output_offset + first);
}

// Each work-item finds the cut of one tile. The work-groups overlap by one tile, so that each cut can be checked
// against the next.
KERNEL void find_cuts(PARAMETERS(less), global const item_t* input, index_t input_offset, index_t count,
                      index_t run_tiles, global index_t* cuts) {
    BIND(less);
    local index_t found[GROUP_SIZE];
    const index_t tiles = tile_count(count), number = min(global_id() - group_id(), tiles - 1);
    const run_pair pair = pair_around(number, run_tiles, TILE_SIZE, count);
    const index_t cut = global_merge_path(less, input + input_offset + pair.first, pair.a_size, pair.b_size,
                                          number * TILE_SIZE - pair.first);
    found[local_id()] = cut;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (local_id() + 1 == GROUP_SIZE || global_id() - group_id() >= tiles) return;
    cuts[number] = cut;
    const bool has_next = (number + 1) * TILE_SIZE - pair.first < pair.a_size + pair.b_size;
    if (has_next && found[local_id() + 1] - cut > TILE_SIZE) atomic_or((global uint*)(cuts + tiles), 1);
}

KERNEL void merge_tiles(PARAMETERS(less), global const item_t* input, index_t input_offset, global item_t* output,
                        index_t output_offset, index_t count, index_t run_tiles, global const index_t* cuts) {
    BIND(less);
    local tile_storage storage;
    const run_pair pair = pair_around(group_id(), run_tiles, TILE_SIZE, count);
    const index_t first = group_id() * TILE_SIZE, outputs = first - pair.first;
    const uint size = (uint)min((index_t)TILE_SIZE, count - first);
    const bool is_last = outputs + size == pair.a_size + pair.b_size, has_bad_cuts = cuts[group_count()] != 0;
    const index_t found_begin = cuts[group_id()], found_end = cuts[group_id() + 1];
    const index_t a_begin = has_bad_cuts ? min(outputs, pair.a_size) : found_begin;
    const index_t a_end = has_bad_cuts || is_last ? min(outputs + size, pair.a_size) : found_end;

    global const item_t* runs = input + input_offset + pair.first;
    const tile_input tile = {runs + a_begin, runs + pair.a_size + (outputs - a_begin), (uint)(a_end - a_begin), size};
    load_tile(&storage, tile);
    merge_staged(&storage, less, 0, tile.a_size, size);
    store_tile(&storage, tile, output + output_offset + first);
}
)opencl"};

inline constexpr kernel_file sort_pass{"sort/pass.cl", {&port_workarounds, &sort_columns}, R"opencl(// Decides what the launch for one digit of a GPU radix sort has to do. The host knows nothing of the keys, and enqueues
// a launch for every digit, of which there is an even number.
//
// A digit in which all keys agree needs no pass, so its launch does nothing. If that leaves an odd number of passes,
// the launch of the first such digit copies the items, so that the last pass ends in the user's arrays.
//
// Prelude: what sort/columns.cl asks for.
// includes port/workarounds.cl
// includes sort/columns.cl

typedef struct {
    CAPTURES(key) key;
    columns input, output;
    index_t count;
    uint digit;
    uint number;  // the number of earlier passes that sort
    bool sorts, copies;
} radix_pass;

// `varying` has a bit for each digit in which some keys differ.
INLINE radix_pass plan_pass(sort_job job, uint varying, uint digit) {
    const uint own = 1U << digit, copying = popcount(varying) % 2 == 0 ? 0 : ~varying & (varying + 1);
    const bool reads_data = popcount((varying | copying) & (own - 1)) % 2 == 0;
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

#define COPY_BATCH 8  // A work-item has this many loads in flight.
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

// One work-group copies the items [first, first + size).
INLINE void copy_items(radix_pass pass, index_t first, index_t size) {
    COPY_WITH_GROUP(sort_key_t, pass.output.keys + first, pass.input.keys + first, size)
#if VALUE_WORDS > 0
    const index_t word = first * VALUE_WORDS;
    COPY_WITH_GROUP(value_word_t, pass.output.values + word, pass.input.values + word, size * VALUE_WORDS)
#endif
}
)opencl"};

inline constexpr kernel_file sort_tile{"sort/tile.cl", {&group_rank, &port_workarounds, &sort_pass}, R"opencl(// One pass of a radix sort over one tile. The work-group ranks the keys by their digit and reorders them in local
// memory, so that the keys of each digit form a run that can be written with coalesced stores.
//
// A caller runs tile_count, tile_rank, and then tile_scatter from sort/scatter.cl. Before the last of these, the owner
// of each digit calls tile_set_destination to say where that digit's run goes. The GPU sorts differ only in how they
// find that out.
//
// The keys are normally ranked by matching digits within a sub-group, which is always stable. With RANK_BY_ATOMICS,
// keys without values take their ranks from a plain atomic increment instead. That is stable only if the hardware
// serves the lanes in order, which nothing promises. So tile_scatter checks that the keys are in the order of all
// digits so far, as they are after a stable pass, and repairs the order if they are not. Keys that agree in those
// digits may have been swapped. That is harmless, because either a later pass tells them apart or they have the same
// bits. Zeros and NaNs can be equal with different bits, so a tile that holds one is ranked by matching.
//
// Prelude: what group/rank.cl and sort/columns.cl ask for, and:
//     ITEMS_PER_THREAD    the number of keys that each work-item holds
//     RANK_BY_ATOMICS     1 to rank by atomics, and otherwise 0
//     KEY_IS_WORD         1 if sort_key_t is an integer and not a struct
//     KEY_IS_FLOAT        1 if the keys are floating-point numbers
// includes group/rank.cl
// includes port/workarounds.cl
// includes sort/pass.cl

#define TILE_SIZE (GROUP_SIZE * ITEMS_PER_THREAD)
// If more lanes than this have the same digit, an atomic is slower than matching.
#define MAX_ATOMIC_CONFLICTS 8

typedef struct {
    union {
        sort_key_t keys[TILE_SIZE];
#if VALUE_WORDS == 1
        value_word_t values[TILE_SIZE];
#endif
#if VALUE_WORDS > 0
        // A route has an item's digit in its high half, and its offset in the unsorted tile in its low half.
        uint routes[TILE_SIZE];
#endif
    } staged;
    index_t displacements[RADIX];  // what turns a rank in the tile into an index of the output
    rank_storage rank;
    // A partial tile is filled up with padding keys. They get consecutive ranks, starting at this one.
    uint first_padding;
    uint needs_matching, is_out_of_order;
    opaque_zero zero;
} tile_storage;

typedef struct {
    index_t first;
    uint size;
    sort_key_t keys[ITEMS_PER_THREAD];
    uint ranks[ITEMS_PER_THREAD];
    index_t digit_counts[OWNED_DIGITS], digit_starts[OWNED_DIGITS];
} tile_state;

// Returns the offset of a work-item's item in the unsorted tile. The items are striped within each sub-group, which is
// the order that ranking keeps.
INLINE uint item_offset(uint item) {
    return (sub_group_index() * ITEMS_PER_THREAD + item) * SUB_GROUP_SIZE + sub_group_lane();
}

// A full tile has a loop without the test of bounds, because a branch around each load keeps NVIDIA's compiler from
// overlapping the loads.
INLINE void load_keys(tile_state* tile, global const sort_key_t* keys, sort_key_t padding) {
    if (tile->size == TILE_SIZE) {
        UNROLL
        for (uint i = 0; i < ITEMS_PER_THREAD; ++i) tile->keys[i] = keys[i * SUB_GROUP_SIZE];
    } else {
        const int left = (int)tile->size - (int)item_offset(0);
        UNROLL
        for (int i = 0; i < ITEMS_PER_THREAD; ++i)
            tile->keys[i] = i * SUB_GROUP_SIZE < left ? keys[i * SUB_GROUP_SIZE] : padding;
    }
}

#if RANK_BY_ATOMICS
// Returns whether this work-item sees a reason to rank the tile by matching: a partial tile, a key that is zero or NaN,
// or many lanes with the same digit.
INLINE bool needs_matching(const tile_state* tile, radix_pass pass) {
    (void)pass;
    bool result = tile->size != TILE_SIZE;
#if KEY_IS_FLOAT
    UNROLL
    for (uint i = 0; i < ITEMS_PER_THREAD; ++i) result |= 2 * tile->keys[i] - 1 >= 2 * as_uint(INFINITY);
#endif
#if HAS_NATIVE_SUB_GROUPS
    result |= popcount(native_match(digit_of(pass, tile->keys[0]))) > MAX_ATOMIC_CONFLICTS;
#endif
    return result;
}
#endif

INLINE void tile_count(local tile_storage* storage, tile_state* tile, radix_pass pass, index_t number) {
    tile->first = number * TILE_SIZE;
    tile->size = (uint)min((index_t)TILE_SIZE, pass.count - tile->first);
    const sort_key_t padding = {0};
    load_keys(tile, pass.input.keys + tile->first + item_offset(0), padding);
    if (local_id() == 0) storage->needs_matching = storage->zero = 0;
    rank_clear(&storage->rank);
#if RANK_BY_ATOMICS
    if (local_id() == 0) storage->is_out_of_order = 0;
    if (needs_matching(tile, pass)) atomic_or(&storage->needs_matching, 1);
#endif
    UNROLL
    for (uint i = 0; i < ITEMS_PER_THREAD; ++i) rank_count(&storage->rank, digit_of(pass, tile->keys[i]));
    rank_scan(&storage->rank, tile->digit_counts, tile->digit_starts);
    FOR_OWNED_DIGITS(i, digit) {
        if (digit == digit_of(pass, padding)) {
            tile->digit_counts[i] -= TILE_SIZE - tile->size;
            storage->first_padding = (uint)(tile->digit_starts[i] + tile->digit_counts[i]);
        }
    }
}

#if RANK_BY_ATOMICS
// Matching is the rare case here, and unrolled in full it would take a third of the build time, so it goes in batches.
// Registers cannot be indexed at run time, so the keys move down after each batch.
#define RANKED_AT_ONCE (ITEMS_PER_THREAD < 10 ? ITEMS_PER_THREAD : 10)
INLINE void rank_by_matching(local tile_storage* storage, tile_state* tile, radix_pass pass) {
    NO_UNROLL
    for (uint done = 0; done < ITEMS_PER_THREAD; done += RANKED_AT_ONCE) {
        UNROLL
        for (uint i = 0; i < RANKED_AT_ONCE; ++i) {
            if (i == ITEMS_PER_THREAD % RANKED_AT_ONCE && done + i == ITEMS_PER_THREAD) return;
            storage->staged.keys[rank_next(&storage->rank, digit_of(pass, tile->keys[i]))] = tile->keys[i];
        }
        UNROLL
        for (uint i = RANKED_AT_ONCE; i < ITEMS_PER_THREAD; ++i) tile->keys[i - RANKED_AT_ONCE] = tile->keys[i];
    }
}
#else
INLINE void rank_by_matching(local tile_storage* storage, tile_state* tile, radix_pass pass) {
    UNROLL
    for (uint i = 0; i < ITEMS_PER_THREAD; ++i) {
        tile->ranks[i] = rank_next(&storage->rank, digit_of(pass, tile->keys[i]));
        storage->staged.keys[tile->ranks[i]] = tile->keys[i];
    }
}
#endif

INLINE void tile_rank(local tile_storage* storage, tile_state* tile, radix_pass pass) {
    // The digits are computed again here. To keep them from tile_count would double the registers.
    pass.digit += read_opaque_zero(&storage->zero);
#if KEY_IS_WORD
    const sort_key_t zero = (sort_key_t)read_opaque_zero(&storage->zero);
    UNROLL
    for (uint i = 0; i < ITEMS_PER_THREAD; ++i) tile->keys[i] ^= zero;
#endif
    if (RANK_BY_ATOMICS && !storage->needs_matching) {
        // The two ways to rank must not share their digits either.
        pass.digit += reread_opaque_zero(&storage->zero);
        UNROLL
        for (uint i = 0; i < ITEMS_PER_THREAD; ++i) {
            storage->staged.keys[rank_by_atomic(&storage->rank, digit_of(pass, tile->keys[i]))] = tile->keys[i];
        }
    } else {
        rank_by_matching(storage, tile, pass);
    }
}

INLINE void tile_set_destination(local tile_storage* storage, const tile_state* tile, uint owned, uint digit,
                                 index_t position) {
    storage->displacements[digit] = position - tile->digit_starts[owned];
}
)opencl"};

inline constexpr kernel_file sort_scatter{"sort/scatter.cl", {&sort_tile}, R"opencl(// The end of a radix pass over one tile. It writes the staged keys to the output, with neighbouring work-items on
// neighbouring ranks, and moves the values in the same way. The code for a full tile is unrolled, and all other cases
// take plain loops.
//
// Prelude: what sort/tile.cl asks for.
// includes sort/tile.cl

// Returns the index at which the key was written.
INLINE index_t scatter_key(local const tile_storage* storage, radix_pass pass, sort_key_t key, uint rank) {
    const index_t position = storage->displacements[digit_of(pass, key)] + rank;
    pass.output.keys[position] = key;
    return position;
}

// Returns the rank of the `item`-th key of the sorted tile, skipping the ranks of the padding.
INLINE uint rank_of_item(local const tile_storage* storage, const tile_state* tile, uint item) {
    return item < storage->first_padding ? item : item + TILE_SIZE - tile->size;
}

INLINE void scatter_any_keys(local const tile_storage* storage, const tile_state* tile, radix_pass pass) {
    UNROLL_PARTLY
    for (uint item = local_id(); item < tile->size; item += GROUP_SIZE) {
        const uint rank = rank_of_item(storage, tile, item);
        scatter_key(storage, pass, storage->staged.keys[rank], rank);
    }
}

INLINE void scatter_full_keys(local const tile_storage* storage, radix_pass pass, index_t* positions) {
    local const sort_key_t* own = storage->staged.keys + local_id();
    UNROLL
    for (uint i = 0; i < ITEMS_PER_THREAD; ++i)
        positions[i] = scatter_key(storage, pass, own[i * GROUP_SIZE], i * GROUP_SIZE + local_id());
}

#if RANK_BY_ATOMICS

// Returns whether the digits up to that of this pass put `a` before `b`.
INLINE bool goes_before(radix_pass pass, sort_key_t a, sort_key_t b) {
    const uint later_bits = 8 * (sizeof(bits_t) - 1 - pass.digit);
    return (bits_t)(kiln_key(pass.key, a) << later_bits) < (bits_t)(kiln_key(pass.key, b) << later_bits);
}

// The owner of each digit repairs its run by an insertion sort. No key has far to go, because it can be out of order
// only among the keys of its own sub-group.
INLINE void repair_runs(local tile_storage* storage, const tile_state* tile, radix_pass pass) {
    FOR_OWNED_DIGITS(i, digit) {
        local sort_key_t* run = storage->staged.keys + tile->digit_starts[i];
        NO_UNROLL
        for (uint next = 1; next < tile->digit_counts[i]; ++next) {
            const sort_key_t key = run[next];
            uint hole = next;
            NO_UNROLL
            for (; hole > 0 && goes_before(pass, key, run[hole - 1]); --hole) run[hole] = run[hole - 1];
            run[hole] = key;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

// Writes a full tile that may have been ranked by atomics, and checks its order. Returns whether the keys had to be
// repaired, in which case the caller must write them again.
INLINE bool scatter_by_atomics(local tile_storage* storage, const tile_state* tile, radix_pass pass) {
    local const sort_key_t* own = storage->staged.keys + local_id();
    bool is_out_of_order = false;
    UNROLL
    for (int i = 0; i < TILE_SIZE; i += GROUP_SIZE) {
        const sort_key_t key = own[i], before = own[i == 0 && local_id() == 0 ? 0 : i - 1];
        scatter_key(storage, pass, key, i + local_id());
        is_out_of_order |= goes_before(pass, key, before);
    }
    if (is_out_of_order) atomic_or(&storage->is_out_of_order, 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (!storage->is_out_of_order) return false;
    repair_runs(storage, tile, pass);
    return true;
}

#endif
#if VALUE_WORDS == 1

// A value of one word passes through local memory, as its key did.
INLINE void scatter_full_pairs(local tile_storage* storage, const tile_state* tile, radix_pass pass) {
    global const value_word_t* input = pass.input.values + tile->first + item_offset(0);
    index_t positions[ITEMS_PER_THREAD];
    value_word_t values[ITEMS_PER_THREAD];
    scatter_full_keys(storage, pass, positions);
    UNROLL
    for (uint i = 0; i < ITEMS_PER_THREAD; ++i) values[i] = input[i * SUB_GROUP_SIZE];
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL
    for (uint i = 0; i < ITEMS_PER_THREAD; ++i) storage->staged.values[tile->ranks[i]] = values[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    local const value_word_t* own = storage->staged.values + local_id();
    UNROLL
    for (uint i = 0; i < ITEMS_PER_THREAD; ++i) pass.output.values[positions[i]] = own[i * GROUP_SIZE];
}

#endif
#if VALUE_WORDS > 0

// Values of any size are copied directly from the input to the output, with neighbouring work-items on neighbouring
// words.
INLINE void scatter_any_values(local tile_storage* storage, const tile_state* tile, radix_pass pass) {
    const uint first_offset = opaque_value(item_offset(0));
    uint routes[ITEMS_PER_THREAD];
    UNROLL
    for (uint i = 0; i < ITEMS_PER_THREAD; ++i) {
        routes[i] = digit_of(pass, storage->staged.keys[tile->ranks[i]]) << 16 | (first_offset + i * SUB_GROUP_SIZE);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL
    for (uint i = 0; i < ITEMS_PER_THREAD; ++i) storage->staged.routes[tile->ranks[i]] = routes[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (index_t word = local_id(); word < (index_t)tile->size * VALUE_WORDS; word += 4 * GROUP_SIZE) {
        value_word_t words[4];
        index_t destinations[4];
        UNROLL
        for (uint i = 0; i < 4; ++i) {
            const index_t own = min(word + i * GROUP_SIZE, (index_t)tile->size * VALUE_WORDS - 1),
                          part = own % VALUE_WORDS;
            const uint rank = rank_of_item(storage, tile, (uint)(own / VALUE_WORDS)),
                       route = storage->staged.routes[rank];
            words[i] = pass.input.values[(tile->first + (route & 0xffff)) * VALUE_WORDS + part];
            destinations[i] = (storage->displacements[route >> 16] + rank) * VALUE_WORDS + part;
        }
        UNROLL
        for (uint i = 0; i < 4; ++i) {
            if (word + i * GROUP_SIZE < (index_t)tile->size * VALUE_WORDS)
                pass.output.values[destinations[i]] = words[i];
        }
    }
}

#endif

INLINE void tile_scatter(local tile_storage* storage, const tile_state* tile, radix_pass pass) {
    barrier(CLK_LOCAL_MEM_FENCE);
    const bool is_full = tile->size == TILE_SIZE;
#if RANK_BY_ATOMICS
    if (!is_full || scatter_by_atomics(storage, tile, pass)) scatter_any_keys(storage, tile, pass);
#else
#if VALUE_WORDS == 1
    if (is_full) {
        scatter_full_pairs(storage, tile, pass);
        return;
    }
#endif
    index_t positions[ITEMS_PER_THREAD];
    if (is_full)
        scatter_full_keys(storage, pass, positions);
    else
        scatter_any_keys(storage, tile, pass);
#if VALUE_WORDS > 0
    scatter_any_values(storage, tile, pass);
#endif
#endif
}
)opencl"};

inline constexpr kernel_file sort_one_sweep{"sort/one_sweep.cl", {&group_look_back, &port_prefetch, &sort_scatter}, R"opencl(// A least-significant-digit radix sort that reads and writes the data once for each digit (Adinets and Merrill,
// "Onesweep: A Faster Least Significant Digit Radix Sort for GPUs", 2022). One histogram at the start counts the digits
// of all passes. In a pass, a tile finds where its runs go by decoupled look-back at the tiles before it.
//
// Prelude: what sort/tile.cl and group/look_back.cl ask for.
// includes group/look_back.cl
// includes port/prefetch.cl
// includes sort/scatter.cl

typedef struct {
    index_t digit_counts[KEY_DIGITS][RADIX];
    index_t tickets[RADIX - 1];  // a tile counter for each pass, padded to keep the states aligned
    uint varying_digits;
} sweep_header;

// The header is followed by a look-back state for each tile and digit.
INLINE global index_t* tile_states(global sweep_header* header) { return (global index_t*)(header + 1); }

KERNEL void clear(global index_t* words, index_t count) {
    NO_UNROLL
    for (index_t i = global_id(); i < count; i += global_size()) words[i] = 0;
}

// The local counters have a row for each digit and a column for each memory bank. Neighbouring work-items take the
// passes in rotated order and so use different columns. There is therefore no bank conflict, whatever the keys are.
#define BANKS 32
#define COPIES (BANKS / KEY_DIGITS)
#define KEYS_IN_FLIGHT 16

INLINE void count_key(local uint (*counters)[BANKS], bits_t bits) {
    const uint copy = local_id() / KEY_DIGITS % COPIES;
    UNROLL
    for (uint i = 0; i < KEY_DIGITS; ++i) {
        const uint pass = (local_id() + i) % KEY_DIGITS;
        atomic_inc(&counters[byte_of(bits, pass)][copy * KEY_DIGITS + pass]);
    }
}

KERNEL void histogram(JOB_PARAMETERS, global sweep_header* header) {
    BIND_JOB;
    local uint counters[RADIX][BANKS], group_varying;
    if (local_id() == 0) group_varying = 0;
    for (uint i = local_id(); i < RADIX * BANKS; i += GROUP_SIZE) counters[i / BANKS][i % BANKS] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    const index_t batches = count / (GROUP_SIZE * KEYS_IN_FLIGHT);
    NO_UNROLL
    for (index_t batch = group_id(); batch < batches; batch += group_count()) {
        global const sort_key_t* own = job.data.keys + batch * GROUP_SIZE * KEYS_IN_FLIGHT + local_id();
        sort_key_t keys[KEYS_IN_FLIGHT];
        UNROLL
        for (uint i = 0; i < KEYS_IN_FLIGHT; ++i) keys[i] = own[i * GROUP_SIZE];
        UNROLL
        for (uint i = 0; i < KEYS_IN_FLIGHT; ++i) count_key(counters, kiln_key(key, keys[i]));
    }
    NO_UNROLL
    for (index_t i = batches * GROUP_SIZE * KEYS_IN_FLIGHT + global_id(); i < count; i += global_size()) {
        count_key(counters, kiln_key(key, job.data.keys[i]));
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const bits_t first = kiln_key(key, job.data.keys[0]);
    uint varying = 0;
    NO_UNROLL
    for (uint i = local_id(); i < RADIX * KEY_DIGITS; i += GROUP_SIZE) {
        const uint digit = i / KEY_DIGITS, pass = i % KEY_DIGITS;
        index_t total = 0;
        UNROLL
        for (uint copy = 0; copy < COPIES; ++copy)
            total += counters[digit][(copy + digit) % COPIES * KEY_DIGITS + pass];
        if (total == 0) continue;
        shared_add(&header->digit_counts[pass][digit], total);
        if (digit != byte_of(first, pass)) varying |= 1U << pass;
    }
    if (varying != 0) atomic_or(&group_varying, varying);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (local_id() == 0) atomic_or(&header->varying_digits, group_varying);
}

// Brings the keys of a tile that is about to start into the last-level cache.
#define TILES_AHEAD 128
INLINE void prefetch_later_tile(radix_pass pass, index_t number) {
    if (number + TILES_AHEAD >= pass.count / TILE_SIZE) return;
    prefetch_with_group(pass.input.keys + (number + TILES_AHEAD) * TILE_SIZE, TILE_SIZE * sizeof(sort_key_t));
}

INLINE void sweep_tile(local tile_storage* storage, radix_pass pass, index_t number, global sweep_header* header) {
    // The first tile has no tile to look back at. It starts each digit after all the keys with lower digits.
    index_t starts[OWNED_DIGITS] = {0};
    if (number == 0) {
        index_t totals[OWNED_DIGITS];
        FOR_OWNED_DIGITS(i, digit) { totals[i] = header->digit_counts[pass.digit][digit]; }
        sum_lower_digits(&storage->rank.sum, totals, starts);
    }

    global index_t* states = tile_states(header);
    tile_state tile;
    prefetch_later_tile(pass, number);
    tile_count(storage, &tile, pass, number);
    FOR_OWNED_DIGITS(i, digit) {
        publish(&states[number * RADIX + digit], pass.number, number == 0 ? INCLUSIVE : AGGREGATE,
                starts[i] + tile.digit_counts[i]);
    }
    tile_rank(storage, &tile, pass);
    FOR_OWNED_DIGITS(i, digit) {
        const index_t start = number == 0 ? starts[i] : look_back(states + digit, RADIX, pass.number, number);
        publish(&states[number * RADIX + digit], pass.number, INCLUSIVE, start + tile.digit_counts[i]);
        tile_set_destination(storage, &tile, i, digit, start);
    }
    tile_scatter(storage, &tile, pass);
}

KERNEL void sweep(JOB_PARAMETERS, uint digit, global sweep_header* header) {
    BIND_JOB;
    local tile_storage storage;
    local index_t ticket;
    const radix_pass pass = plan_pass(job, header->varying_digits, digit);
    const index_t number = take_ticket(&ticket, &header->tickets[digit]);
    if (pass.copies) copy_items(pass, number * TILE_SIZE, min((index_t)TILE_SIZE, count - number * TILE_SIZE));
    if (pass.sorts) sweep_tile(&storage, pass, number, header);
}
)opencl"};

inline constexpr kernel_file sort_portable{"sort/portable.cl", {&sort_scatter}, R"opencl(// A least-significant-digit radix sort by reduce-then-scan, for GPUs that promise no progress between work-groups. Each
// work-group has a chunk of consecutive tiles. A pass takes three launches, which count each chunk's digits, scan the
// counts along the chunks, and move the keys. No work-group ever waits for another.
//
// The buffer `table` has a row for each of the RADIX values of a digit, with a cell for each chunk and a last cell for
// the total. The first pass adds a row for each digit of the key, which counts the chunks in which that digit differs
// from the first key's.
//
// Prelude: what sort/tile.cl asks for.
// includes sort/scatter.cl

#define COUNTER_COPIES 4  // Several copies spread the atomics on a frequent digit.
#define KEYS_IN_FLIGHT 8

INLINE global index_t* table_row(global index_t* table, uint row) { return table + row * (group_count() + 1); }

INLINE uint varying_digits(global index_t* table) {
    uint varying = 0;
    UNROLL
    for (uint digit = 0; digit < KEY_DIGITS; ++digit) {
        varying |= (uint)(table_row(table, RADIX + digit)[group_count()] != 0) << digit;
    }
    return varying;
}

// Counts a key, and returns the bits in which it differs from `reference`.
INLINE bits_t count_key(local uint (*counters)[COUNTER_COPIES], radix_pass pass, sort_key_t key, bits_t reference) {
    atomic_inc(&counters[digit_of(pass, key)][local_id() % COUNTER_COPIES]);
    return kiln_key(pass.key, key) ^ reference;
}

KERNEL void count_digits(JOB_PARAMETERS, index_t chunk_tiles, uint pass_digit, global index_t* table) {
    BIND_JOB;
    local uint counters[RADIX][COUNTER_COPIES], group_varying;
    const radix_pass pass = plan_pass(job, pass_digit == 0 ? 1 : varying_digits(table), pass_digit);
    if (!pass.sorts) return;
    for (uint i = local_id(); i < RADIX * COUNTER_COPIES; i += GROUP_SIZE) ((local uint*)counters)[i] = 0;
    if (local_id() == 0) group_varying = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    const index_t first = group_id() * chunk_tiles * TILE_SIZE;
    const index_t end = first + min(chunk_tiles * TILE_SIZE, count - first);
    const bits_t reference = kiln_key(key, pass.input.keys[0]);
    bits_t varying = 0;
    index_t next = first + local_id();
    for (; next + (KEYS_IN_FLIGHT - 1) * GROUP_SIZE < end; next += KEYS_IN_FLIGHT * GROUP_SIZE) {
        sort_key_t keys[KEYS_IN_FLIGHT];
        UNROLL
        for (uint i = 0; i < KEYS_IN_FLIGHT; ++i) keys[i] = (pass.input.keys + next)[i * GROUP_SIZE];
        UNROLL
        for (uint i = 0; i < KEYS_IN_FLIGHT; ++i) varying |= count_key(counters, pass, keys[i], reference);
    }
    for (; next < end; next += GROUP_SIZE) varying |= count_key(counters, pass, pass.input.keys[next], reference);
    atomic_or(&group_varying, nonzero_digits(varying));
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint digit = local_id(); pass_digit == 0 && digit < KEY_DIGITS; digit += GROUP_SIZE) {
        table_row(table, RADIX + digit)[group_id()] = group_varying >> digit & 1;
    }
    FOR_OWNED_DIGITS(i, digit) {
        index_t total = 0;
        UNROLL
        for (uint part = 0; part < COUNTER_COPIES; ++part) total += counters[digit][part];
        table_row(table, digit)[group_id()] = total;
    }
}

// Replaces each count by the sum of those before it in its row. Each row has one work-group.
KERNEL void sum_rows(global index_t* table, uint chunks) {
    local group_sum_storage storage;
    global index_t* row = table + group_id() * (chunks + 1);
    const uint share = (chunks + GROUP_SIZE - 1) / GROUP_SIZE;
    const uint first = min(local_id() * share, chunks), end = min(first + share, chunks);
    index_t own = 0;
    for (uint i = first; i < end; ++i) own += row[i];
    index_t sum = group_exclusive_sum(&storage, own);
    for (uint i = first; i < end; ++i) {
        const index_t cell = row[i];
        row[i] = sum;
        sum += cell;
    }
    if (local_id() == GROUP_SIZE - 1) row[chunks] = sum;
}

KERNEL void move_keys(JOB_PARAMETERS, index_t chunk_tiles, uint pass_digit, global index_t* table) {
    BIND_JOB;
    local tile_storage storage;
    const radix_pass pass = plan_pass(job, varying_digits(table), pass_digit);
    const index_t first = group_id() * chunk_tiles;
    if (pass.copies) copy_items(pass, first * TILE_SIZE, min(chunk_tiles * TILE_SIZE, count - first * TILE_SIZE));
    if (!pass.sorts) return;

    index_t totals[OWNED_DIGITS], positions[OWNED_DIGITS];
    FOR_OWNED_DIGITS(i, digit) { totals[i] = table_row(table, digit)[group_count()]; }
    sum_lower_digits(&storage.rank.sum, totals, positions);
    FOR_OWNED_DIGITS(i, digit) { positions[i] += table_row(table, digit)[group_id()]; }

    const index_t end = min(first + chunk_tiles, (count + TILE_SIZE - 1) / TILE_SIZE);
    for (index_t number = first; number < end; ++number) {
        tile_state tile;
        tile_count(&storage, &tile, pass, number);
        FOR_OWNED_DIGITS(i, digit) {
            tile_set_destination(&storage, &tile, i, digit, positions[i]);
            positions[i] += tile.digit_counts[i];
        }
        tile_rank(&storage, &tile, pass);
        tile_scatter(&storage, &tile, pass);
    }
}
)opencl"};

}  // namespace kiln::detail::kernels
