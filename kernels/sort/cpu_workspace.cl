// A workspace is a small piece of scratch that one thread uses again and again, so that it stays in that core's cache.
// Two kinds of pass go through it, and each says how many bytes it needs.
//
// Prelude: what sort/cpu_pass.cl asks for.
#include "sort/cpu_pass.cl"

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
