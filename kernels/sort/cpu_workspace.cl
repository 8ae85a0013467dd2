// A workspace is a small piece of scratch that one thread uses again and again, so that it stays in that core's cache.
// Two kinds of pass use it: a scatter through write buffers, and a sort by two digits. Each has a function that says
// how many bytes it needs.
//
// Prelude: what sort/cpu_pass.cl asks for.
#include "sort/cpu_pass.cl"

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
