// The second half of the radix sort for a CPU device, and the whole of a short one. Each thread sorts whole segments.
//
// A segment that fits the cells of sort/cpu_cells.cl tries those first. If its keys are too crowded for them, only the
// bits in which they differ are sorted. If the segment fits in the cache and three digits cover those bits, it is
// sorted from the least significant digit up. Otherwise it is split to the other side by its most significant digit,
// and each part is a segment again.
//
// Prelude: CACHED_ITEMS, the number of items that fit in the cache; and what sort/cpu_cells.cl and sort/cpu_ranks.cl
// ask for.
#include "sort/cpu_cells.cl"
#include "sort/cpu_ranks.cl"
#include "sort/cpu_work_list.cl"
#include "sort/cpu_workspace.cl"

#define MAX_LOW_PASSES 3
#define SPLIT_BITS 8
// A split leaves at most 2^SPLIT_BITS parts waiting, and uses up SPLIT_BITS bits of the key. A narrower split leaves
// fewer parts for each bit, so this bounds the stack.
#define MAX_WAITING (KEY_DIGITS << SPLIT_BITS)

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
    NO_UNROLL
    for (uint digit = 0; digit <= field.mask; ++digit) {
        const index_t start = digit == 0 ? 0 : offsets[digit - 1];
        const segment part = {whole.first + start, offsets[digit] - start, !whole.in_scratch};
        if (part.count != 0) parts[part_count++] = part;
    }
    return part_count;
}

NOT_INLINE void sort_segment(CAPTURES(key) key, columns all_data, columns all_scratch, segment whole, workspace own,
                             local uint* cell_memory, columns upcoming) {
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
        const key_range range = range_of(key, this_side.keys, next.count);
        const wide_bits_t span = range.high - range.low;
        if (span == 0) {
            if (next.in_scratch) copy_items(data, scratch, next.count);
            continue;
        }
        // A range of fewer keys than items would crowd the cells.
        if (next.count <= MAX_CELL_ITEMS && span >= next.count &&
            try_sort_in_cells(key, data, scratch, (uint)next.count, next.in_scratch, range, cell_memory, upcoming)) {
            continue;
        }

        // Keys on both sides of a round number differ in more bits than their distances from the lowest do.
        const bits_t varying = varying_bits(key, this_side.keys, next.count);
        const uint top = bit_width(span), bottom = bit_width(varying & (0 - varying)) - 1;
        const bits_t base = top < bit_width(varying) ? (bits_t)range.low : 0;
        // A digit with more counters than there are items costs more to scan than it saves.
        const uint size_bits = bit_width(next.count), digit_bits = min(size_bits, (uint)MAX_DIGIT_BITS);
        const uint passes = (top - bottom + digit_bits - 1) / digit_bits;
        if (next.count <= CACHED_ITEMS && passes <= MAX_LOW_PASSES) {
            const digit_field lowest = {key, base, bottom, (1U << (top - bottom + passes - 1) / passes) - 1};
            sort_from_low_digit(data, scratch, next, lowest, passes, own);
        } else {
            const uint width = min(min(size_bits - 3, (uint)SPLIT_BITS), top);
            const digit_field highest = {key, base, top - width, (1U << width) - 1};
            pending += split_segment(other_side, this_side, next, highest, waiting + pending);
        }
    }
}

// Each bucket goes to whichever thread is free, because their sizes depend on the keys. Without a work list, the whole
// input is the one bucket.
KERNEL void sort_buckets(JOB_PARAMETERS, uint bucket_bits, global work_list* work, global uchar* workspaces,
                         uint workspace_bytes, local uint* cell_memory) {
    BIND_JOB;
    const segment everything = {0, count, false};
    for (segment bucket = work == 0 ? everything : take_bucket(work, bucket_bits); bucket.count != 0;) {
        // A small bucket's successor is taken early, to be prefetched. That of a large one would wait too long.
        const bool is_small = bucket.count <= MAX_CELL_ITEMS;
        segment next = {0, 0, false};
        if (work != 0 && is_small) next = take_bucket(work, bucket_bits);
        sort_segment(key, job.data, job.spare, bucket, own_workspace(workspaces, workspace_bytes), cell_memory,
                     side_of(job, next.in_scratch, next.first));
        bucket = work == 0 || is_small ? next : take_bucket(work, bucket_bits);
    }
}
