// Software write-combining, for output that goes to more places in memory than the processor keeps track of. Items wait
// in a small stage for their bucket, which stays in cache, and go out a few lines at a time.
//
// Prelude: STAGE_ITEMS, and what sort/cpu_pass.cl asks for.
#include "sort/cpu_pass.cl"

// The line that holds the byte before `start` is taken to be in cache.
INLINE void prefetch_continuation(global const void* start, size_t bytes) {
    for (size_t done = 0; done < bytes; done += CACHE_LINE) prefetch_for_write(start, done + CACHE_LINE - 1);
}

INLINE void flush_stage(columns to, columns stage) {
    copy_items(to, stage, STAGE_ITEMS);
    const columns next = columns_from(to, STAGE_ITEMS);
    prefetch_continuation(next.keys, STAGE_ITEMS * sizeof(sort_key_t));
    prefetch_continuation(next.values, STAGE_ITEMS * VALUE_WORDS * sizeof(value_word_t));
}

// Moves the items as distribute does. `stages` has room for STAGE_ITEMS items of each digit.
INLINE void distribute_in_stages(columns to, columns from, size_t count, index_t* places, digit_field field,
                                 columns stages) {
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
            flush_stage(columns_from(to, places[digit]), columns_from(stages, digit * STAGE_ITEMS));
            places[digit] += STAGE_ITEMS;
        }
    }
    for (uint digit = 0; digit <= field.mask; ++digit) {
        copy_items(columns_from(to, places[digit]), columns_from(stages, digit * STAGE_ITEMS),
                   ends[digit] % STAGE_ITEMS);
    }
}
