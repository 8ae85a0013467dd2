// Stable radix sort of one segment by one CPU thread.
//
// A segment has the same place in the user's arrays and in the scratch. Only the bits in which its keys differ are
// sorted on. If it fits in cache and three digits cover those bits, it is finished from the lowest digit up. Otherwise
// it is split to the other side on its highest digit, and each part is a segment again.
//
// Prelude: CACHED_ITEMS, and what sort/cpu_workspace.cl asks for.
#include "sort/cpu_workspace.cl"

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
