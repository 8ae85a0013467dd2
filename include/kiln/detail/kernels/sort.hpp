// Generated from kernels/sort by cmake/embed_kernels.cmake. Edit those files, not this one.
#pragma once

#include <kiln/detail/kernels/group.hpp>
#include <kiln/detail/kernels/language.hpp>
#include <kiln/detail/kernels/merge.hpp>
#include <kiln/detail/kernels/port.hpp>
#include <kiln/detail/language/kernel_file.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file sort_columns{"sort/columns.cl", {&language_captures, &port_bytes}, R"opencl(// The arrays that a radix sort moves, and the digits of a key.
//
// Prelude: sort_key_t; bits_t, unsigned; the function `key`, which returns the bits_t whose low
// KEY_DIGITS bytes order the keys; value_word_t and VALUE_WORDS, the opaque value that follows each key (0 words for
// none).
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
)opencl"};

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

inline constexpr kernel_file sort_cpu_workspace{"sort/cpu_workspace.cl", {&sort_cpu_pass}, R"opencl(// A workspace is a small piece of scratch that one thread uses again and again, so that it stays in that core's cache.
// Two kinds of pass go through it, and each says how many bytes it needs.
//
// Prelude: what sort/cpu_pass.cl asks for.
// includes sort/cpu_pass.cl

#define ITEM_BYTES (sizeof(sort_key_t) + VALUE_BYTES)
#define STAGE_ITEMS (ITEM_BYTES <= 8 ? 32U : ITEM_BYTES <= 16 ? 16U : ITEM_BYTES <= 32 ? 8U : 4U)

typedef struct {
    global uchar* start;  // on a cache line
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

// The line that holds the byte before `start` is taken to be in cache.
INLINE void prefetch_continuation(global const void* start, size_t bytes) {
    for (size_t done = 0; done < bytes; done += CACHE_LINE) prefetch_for_write(start, done + CACHE_LINE - 1);
}

INLINE void prefetch_items(columns items, size_t count) {
    prefetch_continuation(items.keys, count * sizeof(sort_key_t));
    prefetch_continuation(items.values, count * VALUE_BYTES);
}

INLINE size_t staging_bytes(digit_field field) { return (field.mask + 1) * STAGE_ITEMS * ITEM_BYTES; }

// Software write-combining, for output that goes to more places in memory than the processor keeps track of. Items wait
// in a stage for their digit, and go out a few lines at a time.
INLINE void distribute_in_stages(columns to, columns from, size_t count, index_t* places, digit_field field,
                                 workspace own) {
    global sort_key_t* const staged_keys = (global sort_key_t*)own.start;
    const columns stages = {staged_keys, (global value_word_t*)(staged_keys + (field.mask + 1) * STAGE_ITEMS)};
    uint ends[1 << MAX_DIGIT_BITS];
    for (uint digit = 0; digit <= field.mask; ++digit) ends[digit] = digit * STAGE_ITEMS;
#pragma unroll 4
    for (size_t i = 0; i < count; ++i) {
        const sort_key_t key = from.keys[i];
        const uint digit = field_of(key, field), slot = ends[digit]++;
        stages.keys[slot] = key;
        move_value(stages, slot, from, i);
        if ((slot + 1) % STAGE_ITEMS == 0) {
            ends[digit] = digit * STAGE_ITEMS;
            copy_items(columns_from(to, places[digit]), columns_from(stages, digit * STAGE_ITEMS), STAGE_ITEMS);
            places[digit] += STAGE_ITEMS;
            prefetch_items(columns_from(to, places[digit]), STAGE_ITEMS);
        }
    }
    for (uint digit = 0; digit <= field.mask; ++digit) {
        const columns stage = columns_from(stages, digit * STAGE_ITEMS);
        copy_items(columns_from(to, places[digit]), stage, ends[digit] % STAGE_ITEMS);
    }
}

INLINE size_t two_digits_bytes(size_t count) { return count * sizeof(record); }

// Sorts on `low` and the digit above it, in a pass to the workspace and one back. `to` may be `from`. On the workspace
// a key and its value share a line, and the count hides the wait for the lines of `to`.
INLINE void sort_two_digits(columns to, columns from, size_t count, digit_field low, workspace own) {
    const digit_field high = {low.key, low.shift + bit_width(low.mask), low.mask};
    index_t low_places[1 << MAX_DIGIT_BITS], high_places[1 << MAX_DIGIT_BITS];
    for (size_t digit = 0; digit <= low.mask; ++digit) low_places[digit] = high_places[digit] = 0;
    size_t i = 0;
    for (; i + BATCH <= count; i += BATCH) {
        prefetch_items(columns_from(to, (index_t)i), BATCH);
        sort_key_t keys[BATCH];
        UNROLL
        for (uint j = 0; j < BATCH; ++j) keys[j] = from.keys[i + j];
        UNROLL
        for (uint j = 0; j < BATCH; ++j) ++low_places[field_of(keys[j], low)], ++high_places[field_of(keys[j], high)];
    }
    for (; i < count; ++i) ++low_places[field_of(from.keys[i], low)], ++high_places[field_of(from.keys[i], high)];
    counts_to_places(low_places, low);
    counts_to_places(high_places, high);

    const rows records = {own.start, own.start + sizeof(record) - VALUE_BYTES, sizeof(record), sizeof(record)};
    distribute(records, rows_of(from), count, low_places, low, true);
    distribute(rows_of(to), records, count, high_places, high, true);
}
)opencl"};

inline constexpr kernel_file sort_cpu_segment{"sort/cpu_segment.cl", {&sort_cpu_workspace}, R"opencl(// Stable radix sort of one segment by one CPU thread.
//
// A segment has the same place in the user's arrays and in the scratch. Only the bits in which its keys differ are
// sorted on. If it fits in cache and three digits cover those bits, it is finished from the lowest digit up. Otherwise
// it is split to the other side on its highest digit, and each part is a segment again.
//
// Prelude: CACHED_ITEMS, and what sort/cpu_workspace.cl asks for.
// includes sort/cpu_workspace.cl

#define FEW_ITEMS 32  // up to here, comparing all pairs beats counting
#define MAX_LOW_PASSES 3
#define SPLIT_BITS 8
// A split leaves at most 2^SPLIT_BITS parts waiting, and uses up SPLIT_BITS bits of the key. Narrower ones leave fewer.
#define MAX_WAITING (KEY_DIGITS << SPLIT_BITS)

typedef struct {
    index_t first, count;
    uint in_scratch;
} segment;

// Each item's place is the number of items that go before it. There is no branch on the keys to mispredict.
INLINE void sort_few(CAPTURES(key) key, columns to, columns from, uint count) {
    bits_t bits[FEW_ITEMS];
    for (uint i = 0; i < count; ++i) bits[i] = kiln_key(key, from.keys[i]);
    for (uint i = 0; i < count; ++i) {
        uint place = 0;
        for (uint other = 0; other < count; ++other) {
            place += (bits[other] < bits[i]) | ((bits[other] == bits[i]) & (other < i));
        }
        to.keys[place] = from.keys[i];
        move_value(to, place, from, i);
    }
}

// Sorts on `passes` digits, from `field` up, and leaves the items in the data. Without room on the workspace they are
// first copied, which streams both sides into cache and lets any number of passes end on the user's side.
INLINE void sort_from_low_digit(columns data, columns scratch, segment items, digit_field field, uint passes,
                                workspace own) {
    const columns here = items.in_scratch ? scratch : data, there = items.in_scratch ? data : scratch;
    if (passes >= 2 && two_digits_bytes(items.count) <= own.bytes) {
        sort_two_digits(passes % 2 == 0 ? data : scratch, here, items.count, field, own);
        field.shift += 2 * bit_width(field.mask);
        passes -= 2;
    } else {
        copy_items(there, here, items.count);
    }
    index_t places[1 << MAX_DIGIT_BITS];
    for (; passes != 0; --passes, field.shift += bit_width(field.mask)) {
        const columns from = passes % 2 == 1 ? scratch : data, to = passes % 2 == 1 ? data : scratch;
        count_field(places, from.keys, items.count, field);
        counts_to_places(places, field);
        distribute(rows_of(to), rows_of(from), items.count, places, field, true);
    }
}

// Moves a segment to the other side in the order of `field`, and writes its parts to `parts`. Returns how many.
INLINE uint split_segment(columns to, columns from, segment whole, digit_field field, segment* parts) {
    index_t places[1 << SPLIT_BITS];
    count_field(places, from.keys, whole.count, field);
    counts_to_places(places, field);
    distribute(rows_of(to), rows_of(from), whole.count, places, field, false);
    uint part_count = 0;
    for (uint digit = 0; digit <= field.mask; ++digit) {
        const index_t start = digit == 0 ? 0 : places[digit - 1];
        const segment part = {whole.first + start, places[digit] - start, !whole.in_scratch};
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
        const columns here = next.in_scratch ? scratch : data, there = next.in_scratch ? data : scratch;
        const bits_t varying = varying_bits(key, here.keys, next.count, kiln_key(key, here.keys[0]));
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
            pending += split_segment(there, here, next, field, waiting + pending);
        }
    }
}
)opencl"};

inline constexpr kernel_file sort_cpu{"sort/cpu.cl", {&sort_cpu_segment}, R"opencl(// Radix sort for a CPU device, where a work-group is one work-item on one core.
//
// In a round, the threads split a segment together, on the highest bits in which its keys differ. The first round
// splits the whole input, and for most inputs that is all. A bucket that is crowded, which is to say too much for one
// thread's share, is split in the next round. At the end each bucket is sorted by one thread, in its cache.
//
// Prelude: MAX_BUCKET_BITS, from 2 to MAX_DIGIT_BITS, and what sort/cpu_segment.cl asks for.
// includes sort/cpu_segment.cl

#define MAX_BUCKETS (1 << MAX_BUCKET_BITS)

// A segment gets buckets in proportion to its size, and a crowded one at least four. So a round has at most
// 2^bucket_bits buckets, and a quarter as many segments.
INLINE uint most_crowded(uint bucket_bits) { return 1U << (bucket_bits - 2); }

// Written by the first thread alone, but for the ticket. Three lists of segments follow it: the crowded ones of the
// even rounds, those of the odd rounds, and the buckets that are left to single threads.
typedef struct {
    index_t crowded_counts[2], bucket_count;
    uint ticket;
} work_list;

INLINE global segment* crowded_list(global work_list* work, uint bucket_bits, uint round_number) {
    return (global segment*)(work + 1) + round_number % 2 * most_crowded(bucket_bits);
}

INLINE global segment* bucket_list(global work_list* work, uint bucket_bits) {
    return (global segment*)(work + 1) + 2 * most_crowded(bucket_bits);
}

typedef struct {
    CAPTURES(key) key;
    index_t count;  // of the whole input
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

INLINE uint crowded_count(split_round now) {
    return now.number == 0 ? 1 : (uint)now.work->crowded_counts[now.number % 2];
}

INLINE segment crowded_segment(split_round now, uint i) {
    const segment everything = {0, now.count, false};
    return now.number == 0 ? everything : crowded_list(now.work, now.bucket_bits, now.number)[i];
}

INLINE global index_t* counts_of(split_round now, index_t thread) { return now.counts + (thread << now.bucket_bits); }

INLINE segment own_chunk(segment whole) {
    const index_t share = whole.count / group_count(), skipped = group_id() * share;
    const bool is_last = group_id() + 1 == group_count();
    const segment chunk = {whole.first + skipped, is_last ? whole.count - skipped : share, whole.in_scratch};
    return chunk;
}

// Its mask is 0 if the segment's keys are all equal.
INLINE digit_field bucket_field(split_round now, uint i) {
    bits_t varying = 0;
    for (index_t thread = 0; thread < group_count(); ++thread) varying |= now.varying[i * group_count() + thread];
    return top_field(now.key, varying,
                     bit_width(((ulong)crowded_segment(now, i).count << now.bucket_bits) / now.count) - 1);
}

// Only the highest bit that varies is wanted, so the search ends once that is the key's highest.
KERNEL void survey(ROUND_PARAMETERS) {
    BIND_ROUND(now);
    for (uint i = 0; i < crowded_count(now); ++i) {
        const segment whole = crowded_segment(now, i), chunk = own_chunk(whole);
        const bits_t reference = kiln_key(key, from.keys[whole.first]);
        bits_t varying = 0;
        for (index_t done = 0; done < chunk.count && bit_width(varying) < 8 * KEY_DIGITS; done += 4096) {
            varying |=
                varying_bits(key, from.keys + chunk.first + done, min(chunk.count - done, (index_t)4096), reference);
        }
        now.varying[i * group_count() + group_id()] = varying;
    }
}

KERNEL void count_buckets(ROUND_PARAMETERS) {
    BIND_ROUND(now);
    for (uint i = 0, cell = 0; i < crowded_count(now); ++i) {
        const segment chunk = own_chunk(crowded_segment(now, i));
        const digit_field field = bucket_field(now, i);
        if (field.mask == 0) continue;
        index_t counts[MAX_BUCKETS];
        count_field(counts, from.keys + chunk.first, chunk.count, field);
        for (uint bucket = 0; bucket <= field.mask; ++bucket) counts_of(now, group_id())[cell++] = counts[bucket];
    }
}

INLINE void schedule(split_round now, segment bucket, index_t crowded_items) {
    const uint next = now.number + 1;
    if (bucket.count > crowded_items) {
        crowded_list(now.work, now.bucket_bits, next)[now.work->crowded_counts[next % 2]++] = bucket;
    } else if (bucket.count != 0) {
        bucket_list(now.work, now.bucket_bits)[now.work->bucket_count++] = bucket;
    }
}

// A bucket of more than `crowded_items` is left to the next round.
KERNEL void fill_buckets(ROUND_PARAMETERS, COLUMN_PARAMETERS(to), index_t crowded_items, global uchar* workspaces,
                         uint workspace_bytes) {
    BIND_ROUND(now);
    BIND_COLUMNS(to);
    if (group_id() == 0) {
        work->crowded_counts[(number + 1) % 2] = 0;
        if (number == 0) work->bucket_count = work->ticket = 0;
    }
    for (uint i = 0, cell = 0; i < crowded_count(now); ++i) {
        const segment whole = crowded_segment(now, i), chunk = own_chunk(whole);
        const digit_field field = bucket_field(now, i);
        const columns own_items = columns_from(from, chunk.first);
        if (field.mask == 0) {
            if (whole.in_scratch) copy_items(columns_from(to, chunk.first), own_items, chunk.count);
            continue;
        }
        const bool finishes = field.shift == 0 && whole.in_scratch;  // its buckets hold equal keys, in the data
        index_t places[MAX_BUCKETS], largest = 0;
        segment bucket = {whole.first, 0, !whole.in_scratch};
        for (uint digit = 0; digit <= field.mask; ++digit, ++cell) {
            bucket.first += bucket.count;
            bucket.count = 0;
            for (index_t thread = 0; thread < group_count(); ++thread) {
                if (thread == group_id()) places[digit] = bucket.first + bucket.count;
                bucket.count += counts_of(now, thread)[cell];
            }
            largest = max(largest, bucket.count);
            if (group_id() == 0 && !finishes) schedule(now, bucket, crowded_items);
        }
        // Where few buckets take most of the items, their ends stay in cache anyway.
        if (largest < whole.count / 64 && staging_bytes(field) <= workspace_bytes) {
            distribute_in_stages(to, own_items, chunk.count, places, field, own_workspace(workspaces, workspace_bytes));
        } else {
            distribute(rows_of(to), rows_of(own_items), chunk.count, places, field, false);
        }
    }
}

// Buckets go to whichever thread is free, since their sizes follow the keys. The last round's may be the largest, so
// they go first.
KERNEL void sort_buckets(JOB_PARAMETERS, uint bucket_bits, global work_list* work, global uchar* workspaces,
                         uint workspace_bytes) {
    BIND_JOB;
    for (uint taken = atomic_inc(&work->ticket); taken < work->bucket_count; taken = atomic_inc(&work->ticket)) {
        const segment bucket = bucket_list(work, bucket_bits)[work->bucket_count - 1 - taken];
        sort_segment(key, job.data, job.spare, bucket, own_workspace(workspaces, workspace_bytes));
    }
}

// The whole sort in one launch, for inputs that are over before a second thread could wake.
KERNEL void sort_alone(JOB_PARAMETERS) {
    BIND_JOB;
    const segment whole = {0, count, false};
    const workspace none = {0, 0};
    sort_segment(key, job.data, job.spare, whole, none);
}
)opencl"};

inline constexpr kernel_file sort_few_tiles{"sort/few_tiles.cl", {&group_rank, &sort_columns}, R"opencl(// Sort of a small input, whose time is that of its launches. A work-group takes a tile through all radix passes in
// local memory. If there are several, a second launch merges them all at once: a key's rank is the sum of its ranks in
// each.
//
// The passes reorder 16-bit places; keys and values move once, at the end. The work follows a tile's size, not its
// capacity.
//
// With RANK_BY_ATOMICS, ranks first come from a bare atomic, which is stable only by the hardware's habit. If the
// places then show that the sort was not, it starts again the exact way.
//
// Prelude: ITEMS_PER_THREAD, RANK_BY_ATOMICS, and what sort/columns.cl asks for.
// includes group/rank.cl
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
    ushort order[TILE_CAPACITY];  // which item stands at each rank
    rank_storage rank;
    uint varying_digits, is_out_of_order;
} tile_storage;

// Rounds go in fours, so that the loads of each four overlap.
#define FOR_ROUNDS(i, rounds, statement)                                          \
    UNROLL                                                                        \
    for (uint four = 0; four < ITEMS_PER_THREAD; four += 4) {                     \
        if (four >= (rounds)) SKIP_THE_REST;                                      \
        UNROLL                                                                    \
        for (uint i = four; i < four + 4 && i < ITEMS_PER_THREAD; ++i) statement; \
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

// The item at a rank, with its digit in the high half. Those that fill up the last round have the highest digit, and
// so stay last.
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
        FOR_ROUNDS(i, rounds, if (i < rounds) ranks[i] = rank_unordered(&storage->rank, own[i] >> 16))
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

// From the data to the spare, which may be the same.
KERNEL void sort_tiles(JOB_PARAMETERS, uint tile_size) {
    BIND_JOB;
    local tile_storage storage;
    const index_t first = group_id() * tile_size;
    const uint size = (uint)min((index_t)tile_size, count - first), rounds = (size + GROUP_SIZE - 1) / GROUP_SIZE;
    load_tile(&storage, key, job.data.keys + first, size, rounds);
    find_order(&storage, key, size, rounds);

    barrier(CLK_GLOBAL_MEM_FENCE);  // in place, all must have read before any writes
    UNROLL_PARTLY
    for (uint i = local_id(); i < size; i += GROUP_SIZE) {
        // Through a variable, since Mesa 22 copies a struct wrongly from one address space to another.
        const sort_key_t next = storage.staged.keys[storage.order[i]];
        job.spare.keys[first + i] = next;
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

// Whether the spare has an item at `other` that goes before the one at `own`, whose key has these bits.
INLINE bool goes_before(sort_job job, uint other, uint own, bits_t bits) {
    const bits_t others = kiln_key(job.key, job.spare.keys[min(other, (uint)job.count - 1)]);
    return (other < job.count) & ((others < bits) | ((others == bits) & (other < own)));
}

// From the spare to the data, with a work-item for each item. The tile size is a power of two.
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

inline constexpr kernel_file sort_merge_cpu{"sort/merge_cpu.cl", {&merge_chunk}, R"opencl(// Stable merge sort for a CPU device, where a work-group is one work-item on one core. Each sorts a chunk by itself.
// Each pass then doubles the sorted runs, with every core making one chunk of the output.
//
// Prelude: what merge/chunk.cl asks for.
// includes merge/chunk.cl

// Leaves the sorted chunk in `output`, which is `data` or `scratch`; `spare` is the other.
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

inline constexpr kernel_file sort_merge_cut{"sort/merge_cut.cl", {&language_captures, &port_compiler}, R"opencl(// One merge path search (see merge/path.cl) in a range of any kind, by one work-item: how many of the first `outputs`
// elements of a stable merge come from the run at `first`. The second run follows it.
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

inline constexpr kernel_file sort_merge_gpu{"sort/merge_gpu.cl", {&merge_transfer}, R"opencl(// Stable merge sort for GPUs. A work-group sorts each tile in local memory. Each pass then doubles the sorted runs: one
// launch finds where the output's tiles cut the runs, and the next merges each tile in local memory.
//
// Prelude: what merge/tile.cl asks for.
// `cuts` has an index for each tile, and then a flag: whether some cuts have not fitted together.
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
    barrier(CLK_GLOBAL_MEM_FENCE);  // in place, all must have read the tile before any writes it
    store_tile(&storage, tile, output + output_offset + first);
}

// A work-item for each tile. Groups overlap by one, so that each cut can be held against the next.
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
    const bool is_last = outputs + size == pair.a_size + pair.b_size, is_broken = cuts[group_count()] != 0;
    const index_t found_begin = cuts[group_id()], found_end = cuts[group_id() + 1];
    const index_t a_begin = is_broken ? min(outputs, pair.a_size) : found_begin;
    const index_t a_end = is_broken || is_last ? min(outputs + size, pair.a_size) : found_end;

    global const item_t* runs = input + input_offset + pair.first;
    const tile_input tile = {runs + a_begin, runs + pair.a_size + (outputs - a_begin), (uint)(a_end - a_begin), size};
    load_tile(&storage, tile);
    merge_staged(&storage, less, 0, tile.a_size, size);
    store_tile(&storage, tile, output + output_offset + first);
}
)opencl"};

inline constexpr kernel_file sort_pass{"sort/pass.cl", {&sort_columns}, R"opencl(// What a launch for one digit has to do. The host enqueues an even number of them, knowing nothing of the keys.
//
// A digit in which all keys agree needs no pass. If that leaves an odd number, the first such digit's launch copies, so
// that the last move ends in the data.
// includes sort/columns.cl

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
)opencl"};

inline constexpr kernel_file sort_tile{"sort/tile.cl", {&group_rank, &sort_pass}, R"opencl(// One radix pass over one tile: rank the keys, reorder them in local memory, and write each digit's run in one piece.
//
// The caller goes through tile_count, tile_rank and tile_scatter, which is in sort/scatter.cl. Before the last, the
// owner of each digit says with tile_place where that digit's run goes. How it finds that out is all that the GPU sorts
// differ in.
//
// With RANK_BY_ATOMICS, keys alone take their ranks from a bare atomic. That is stable only by the hardware's habit, so
// tile_scatter checks what a stable pass would give, keys in the order of all digits so far, and mends it otherwise.
// Keys that agree in those digits may then have changed places, which is harmless: later passes tell them apart, or
// they are the same bits. Floats that are equal with different bits, zeros and NaNs, send their tile the exact way.
//
// Prelude: ITEMS_PER_THREAD; RANK_BY_ATOMICS; KEY_IS_WORD, whether sort_key_t is a number; KEY_IS_FLOAT; and
// what sort/columns.cl asks for.
// includes group/rank.cl
// includes sort/pass.cl

#define TILE_SIZE (GROUP_SIZE * ITEMS_PER_THREAD)
#define CROWD 8  // lanes on one digit, beyond which a bare atomic is slower than the exact way

typedef struct {
    union {
        sort_key_t keys[TILE_SIZE];
#if VALUE_WORDS == 1
        value_word_t values[TILE_SIZE];
#endif
#if VALUE_WORDS > 0
        uint routes[TILE_SIZE];  // the digit in the high half, the place in the unsorted tile in the low half
#endif
    } staged;
    index_t displacements[RADIX];  // from a rank in the tile to a position in the output
    rank_storage rank;
    uint first_blank;  // a short tile is filled up with blank keys. They get consecutive ranks, from this one.
    uint needs_care, is_out_of_order;
    uint zero;  // that the compiler cannot know to be one
} tile_storage;

typedef struct {
    index_t first;
    uint size;
    sort_key_t keys[ITEMS_PER_THREAD];
    uint ranks[ITEMS_PER_THREAD];
    index_t digit_counts[OWNED_DIGITS], digit_starts[OWNED_DIGITS];
} tile_state;

// Where a work-item's items lie in the unsorted tile: in the order that ranking keeps.
INLINE uint item_place(uint item) {
    return (sub_group_index() * ITEMS_PER_THREAD + item) * SUB_GROUP_SIZE + sub_group_lane();
}

// A full tile gets a copy without the test, since a branch around each access to global memory keeps NVIDIA's compiler
// from overlapping them.
INLINE void load_keys(tile_state* tile, global const sort_key_t* keys, sort_key_t blank) {
    if (tile->size == TILE_SIZE) {
        UNROLL
        for (uint i = 0; i < ITEMS_PER_THREAD; ++i) tile->keys[i] = keys[i * SUB_GROUP_SIZE];
    } else {
        const int left = (int)tile->size - (int)item_place(0);
        UNROLL
        for (int i = 0; i < ITEMS_PER_THREAD; ++i)
            tile->keys[i] = i * SUB_GROUP_SIZE < left ? keys[i * SUB_GROUP_SIZE] : blank;
    }
}

#if RANK_BY_ATOMICS
// Whether this work-item sees a reason to rank the tile the exact way.
INLINE bool needs_care(const tile_state* tile, radix_pass pass) {
    (void)pass;
    bool result = tile->size != TILE_SIZE;
#if KEY_IS_FLOAT
    UNROLL
    for (uint i = 0; i < ITEMS_PER_THREAD; ++i) result |= 2 * tile->keys[i] - 1 >= 2 * as_uint(INFINITY);
#endif
#if HAS_NATIVE_SUB_GROUPS
    result |= popcount(native_match(digit_of(pass, tile->keys[0]))) > CROWD;
#endif
    return result;
}
#endif

INLINE void tile_count(local tile_storage* storage, tile_state* tile, radix_pass pass, index_t number) {
    tile->first = number * TILE_SIZE;
    tile->size = (uint)min((index_t)TILE_SIZE, pass.count - tile->first);
    const sort_key_t blank = {0};
    load_keys(tile, pass.input.keys + tile->first + item_place(0), blank);
    if (local_id() == 0) storage->needs_care = storage->zero = 0;
    rank_clear(&storage->rank);
#if RANK_BY_ATOMICS
    if (local_id() == 0) storage->is_out_of_order = 0;
    if (needs_care(tile, pass)) atomic_or(&storage->needs_care, 1);
#endif
    UNROLL
    for (uint i = 0; i < ITEMS_PER_THREAD; ++i) rank_count(&storage->rank, digit_of(pass, tile->keys[i]));
    rank_scan(&storage->rank, tile->digit_counts, tile->digit_starts);
    FOR_OWNED_DIGITS(i, digit) {
        if (digit == digit_of(pass, blank)) {
            tile->digit_counts[i] -= TILE_SIZE - tile->size;
            storage->first_blank = (uint)(tile->digit_starts[i] + tile->digit_counts[i]);
        }
    }
}

#if RANK_BY_ATOMICS
// The rarer way here, and unrolled in full it would be a third of the build's time. Registers cannot be indexed, so the
// keys move down after each batch.
#define RANKED_AT_ONCE (ITEMS_PER_THREAD < 10 ? ITEMS_PER_THREAD : 10)
INLINE void rank_exactly(local tile_storage* storage, tile_state* tile, radix_pass pass) {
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
INLINE void rank_exactly(local tile_storage* storage, tile_state* tile, radix_pass pass) {
    UNROLL
    for (uint i = 0; i < ITEMS_PER_THREAD; ++i) {
        tile->ranks[i] = rank_next(&storage->rank, digit_of(pass, tile->keys[i]));
        storage->staged.keys[tile->ranks[i]] = tile->keys[i];
    }
}
#endif

INLINE void tile_rank(local tile_storage* storage, tile_state* tile, radix_pass pass) {
    // Left to itself, NVIDIA's compiler keeps each key's digit from tile_count, which doubles the registers.
    pass.digit += storage->zero;
#if KEY_IS_WORD
    const sort_key_t zero = (sort_key_t)storage->zero;
    UNROLL
    for (uint i = 0; i < ITEMS_PER_THREAD; ++i) tile->keys[i] ^= zero;
#endif
    if (RANK_BY_ATOMICS && !storage->needs_care) {
        pass.digit += *(local volatile uint*)&storage->zero;  // nor may the two ways share their digits
        UNROLL
        for (uint i = 0; i < ITEMS_PER_THREAD; ++i) {
            storage->staged.keys[rank_unordered(&storage->rank, digit_of(pass, tile->keys[i]))] = tile->keys[i];
        }
    } else {
        rank_exactly(storage, tile, pass);
    }
}

INLINE void tile_place(local tile_storage* storage, const tile_state* tile, uint owned, uint digit, index_t position) {
    storage->displacements[digit] = position - tile->digit_starts[owned];
}
)opencl"};

inline constexpr kernel_file sort_scatter{"sort/scatter.cl", {&sort_tile}, R"opencl(// The end of a radix pass over one tile: writes out the staged keys, neighbouring work-items on neighbouring ranks, and
// takes the values along. A full tile is unrolled, and all else takes plain loops.
// includes sort/tile.cl

// Returns where the key went.
INLINE index_t scatter_key(local const tile_storage* storage, radix_pass pass, sort_key_t key, uint rank) {
    const index_t position = storage->displacements[digit_of(pass, key)] + rank;
    pass.output.keys[position] = key;
    return position;
}

// The rank of a tile's item number `item`, counted past the blanks.
INLINE uint rank_of_item(local const tile_storage* storage, const tile_state* tile, uint item) {
    return item < storage->first_blank ? item : item + TILE_SIZE - tile->size;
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

// Whether the digits so far put `a` before `b`.
INLINE bool goes_before(radix_pass pass, sort_key_t a, sort_key_t b) {
    const uint later_bits = 8 * (sizeof(bits_t) - 1 - pass.digit);
    return (bits_t)(kiln_key(pass.key, a) << later_bits) < (bits_t)(kiln_key(pass.key, b) << later_bits);
}

// Each owner mends its runs by insertion. No key has far to go: at most past those of its team.
INLINE void repair_runs(local tile_storage* storage, const tile_state* tile, radix_pass pass) {
    FOR_OWNED_DIGITS(i, digit) {
        local sort_key_t* run = storage->staged.keys + tile->digit_starts[i];
        NO_UNROLL
        for (uint next = 1; next < tile->digit_counts[i]; ++next) {
            const sort_key_t key = run[next];
            uint place = next;
            NO_UNROLL
            for (; place > 0 && goes_before(pass, key, run[place - 1]); --place) run[place] = run[place - 1];
            run[place] = key;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

// Returns whether the keys had to be mended, and so must be written again.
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

// A value of one word takes the same way as its key.
INLINE void scatter_full_pairs(local tile_storage* storage, const tile_state* tile, radix_pass pass) {
    global const value_word_t* input = pass.input.values + tile->first + item_place(0);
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

// Values of any size go from global to global memory, neighbouring work-items on neighbouring words.
INLINE void scatter_any_values(local tile_storage* storage, const tile_state* tile, radix_pass pass) {
    const uint first_place = disguised(item_place(0));
    uint routes[ITEMS_PER_THREAD];
    UNROLL
    for (uint i = 0; i < ITEMS_PER_THREAD; ++i) {
        routes[i] = digit_of(pass, storage->staged.keys[tile->ranks[i]]) << 16 | (first_place + i * SUB_GROUP_SIZE);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL
    for (uint i = 0; i < ITEMS_PER_THREAD; ++i) storage->staged.routes[tile->ranks[i]] = routes[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (index_t word = local_id(); word < (index_t)tile->size * VALUE_WORDS; word += 4 * GROUP_SIZE) {
        value_word_t words[4];
        index_t places[4];
        UNROLL
        for (uint i = 0; i < 4; ++i) {
            const index_t own = min(word + i * GROUP_SIZE, (index_t)tile->size * VALUE_WORDS - 1),
                          part = own % VALUE_WORDS;
            const uint rank = rank_of_item(storage, tile, (uint)(own / VALUE_WORDS)),
                       route = storage->staged.routes[rank];
            words[i] = pass.input.values[(tile->first + (route & 0xffff)) * VALUE_WORDS + part];
            places[i] = (storage->displacements[route >> 16] + rank) * VALUE_WORDS + part;
        }
        UNROLL
        for (uint i = 0; i < 4; ++i) {
            if (word + i * GROUP_SIZE < (index_t)tile->size * VALUE_WORDS) pass.output.values[places[i]] = words[i];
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

inline constexpr kernel_file sort_one_sweep{"sort/one_sweep.cl", {&group_look_back, &port_prefetch, &sort_scatter}, R"opencl(// Least-significant-digit radix sort that reads and writes the data once for each digit (Adinets and Merrill,
// "Onesweep", 2022). One histogram up front counts the digits of all passes. In a pass, a tile finds where its runs go
// by looking back at the tiles before it.
//
// Prelude: what sort/tile.cl asks for.
// includes group/look_back.cl
// includes port/prefetch.cl
// includes sort/scatter.cl

typedef struct {
    index_t digit_counts[KEY_DIGITS][RADIX];
    index_t tickets[RADIX - 1];  // one for each pass, padded to keep the states aligned
    uint varying_digits;
} sweep_header;

// The header is followed by a look-back state for each tile and digit.
INLINE global index_t* tile_states(global sweep_header* header) { return (global index_t*)(header + 1); }

KERNEL void clear(global index_t* words, index_t count) {
    NO_UNROLL
    for (index_t i = global_id(); i < count; i += global_size()) words[i] = 0;
}

// The local counters form a row for each digit and a column for each memory bank. Neighbouring work-items take the
// passes in rotated order and so hit different columns: there is no bank conflict, whatever the keys.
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
    // The first tile has none to look back at. It starts each digit off behind all lower ones.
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
        tile_place(storage, &tile, i, digit, start);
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

inline constexpr kernel_file sort_portable{"sort/portable.cl", {&sort_scatter}, R"opencl(// Least-significant-digit radix sort by reduce-then-scan, for GPUs that promise no progress between work-groups.
// Each group has a chunk of consecutive tiles. A pass takes three launches: count each chunk's digits, sum the
// counts along the chunks, and move the keys. No group ever waits for another.
//
// Prelude: what sort/tile.cl asks for.
// `table` has a row for each digit, with a cell for each chunk and a last one for the digit's total. The first
// pass adds a row for each digit of the key, which counts the chunks in which it differs from the first key's.
// includes sort/scatter.cl

#define COUNTER_COPIES 4  // spreads the atomics of a frequent digit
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

// Returns the bits in which the key differs from `reference`.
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

// Replaces each count by the sum of those before it in its row. A group for each row.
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
            tile_place(&storage, &tile, i, digit, positions[i]);
            positions[i] += tile.digit_counts[i];
        }
        tile_rank(&storage, &tile, pass);
        tile_scatter(&storage, &tile, pass);
    }
}
)opencl"};

}  // namespace kiln::detail::kernels
