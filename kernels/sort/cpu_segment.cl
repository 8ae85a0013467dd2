// A stable radix sort of one segment by one CPU thread.
//
// A segment has the same indices in the user's arrays and in the scratch, and its items are on one of those two sides.
// Only the bits in which its keys differ are sorted. If the segment fits in the cache and three digits cover those
// bits, it is sorted from the least significant digit up. Otherwise it is split to the other side by its most
// significant digit, and each part is a segment again.
//
// Prelude: CACHED_ITEMS, the number of items that fit in the cache; and what sort/cpu_workspace.cl asks for.
#include "sort/cpu_workspace.cl"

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
