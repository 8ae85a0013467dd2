// A workspace is a small piece of scratch that one thread uses again and again, so that it stays in that core's cache.
// A sort by two digits passes through it, and a split keeps its write buffers there.
//
// Prelude: what sort/cpu_pass.cl asks for.
#include "sort/cpu_pass.cl"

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

INLINE size_t two_digits_bytes(size_t count) { return count * sizeof(record); }

// Sorts by `low` and the digit above it, with one pass to the workspace and one back. `to` may be `from`. In the
// workspace, a key and its value share a cache line. The lines of `to` are prefetched while the keys are counted.
INLINE void sort_two_digits(columns to, columns from, size_t count, digit_field low, workspace own) {
    const digit_field high = {low.key, low.base, low.shift + bit_width(low.mask), low.mask};
    index_t low_offsets[1 << MAX_DIGIT_BITS], high_offsets[1 << MAX_DIGIT_BITS];
    for (size_t digit = 0; digit <= low.mask; ++digit) low_offsets[digit] = high_offsets[digit] = 0;
    size_t i = 0;
    NO_UNROLL
    for (; i + BATCH <= count; i += BATCH) {
        prefetch_items(columns_from(to, (index_t)i), BATCH);
        sort_key_t keys[BATCH];
        UNROLL
        for (uint j = 0; j < BATCH; ++j) keys[j] = from.keys[i + j];
        UNROLL
        for (uint j = 0; j < BATCH; ++j) ++low_offsets[field_of(keys[j], low)], ++high_offsets[field_of(keys[j], high)];
    }
    NO_UNROLL
    for (; i < count; ++i) ++low_offsets[field_of(from.keys[i], low)], ++high_offsets[field_of(from.keys[i], high)];
    counts_to_offsets(low_offsets, low);
    counts_to_offsets(high_offsets, high);

    const rows records = {own.start, own.start + sizeof(record) - VALUE_BYTES, sizeof(record), sizeof(record)};
    distribute(records, rows_of(from), count, low_offsets, low, true);
    distribute(rows_of(to), records, count, high_offsets, high, true);
}
