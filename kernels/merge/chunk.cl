// A stable bottom-up merge sort by one CPU thread. It sorts short runs in registers, and then merges pairs of runs back
// and forth between two buffers.
//
// Prelude: FIRST_RUN, the length of the runs that are sorted in registers; and what merge/path.cl asks for.
#include "merge/path.cl"

// Each step of a merge depends on the one before, so this merges from both ends at once to overlap two chains. Neither
// end can exhaust a run in as many steps as the shorter run has items, so the steps need no test of bounds. No step
// branches on the comparison.
INLINE void merge_runs(CAPTURES(less) less, global item_t* output, global const item_t* a, size_t a_size,
                       global const item_t* b, size_t b_size) {
    size_t a_low = 0, b_low = 0, a_high = a_size, b_high = b_size;
    for (size_t steps = min(a_size, b_size); steps != 0; --steps) {
        const item_t low_x = a[a_low], low_y = b[b_low], high_x = a[a_high - 1], high_y = b[b_high - 1];
        const bool b_is_first = kiln_less(less, low_y, low_x), a_is_last = kiln_less(less, high_y, high_x);
        output[a_low + b_low] = b_is_first ? low_y : low_x;
        output[a_high + b_high - 1] = a_is_last ? high_x : high_y;
        a_low += !b_is_first;
        b_low += b_is_first;
        a_high -= a_is_last;
        b_high -= !a_is_last;
    }
    // If the comparator is no strict weak order, both ends may have taken the same item. The merge then starts again,
    // from one end only.
    if (a_low > a_high || b_low > b_high) {
        a_low = b_low = 0;
        a_high = a_size;
        b_high = b_size;
    }
    while (a_low < a_high && b_low < b_high) {
        const item_t x = a[a_low], y = b[b_low];
        const bool b_is_first = kiln_less(less, y, x);
        output[a_low + b_low] = b_is_first ? y : x;
        a_low += !b_is_first;
        b_low += b_is_first;
    }
    for (; a_low < a_high; ++a_low) output[a_low + b_low] = a[a_low];
    for (; b_low < b_high; ++b_low) output[a_low + b_low] = b[b_low];
}

// The input may be the output or the spare.
NOT_INLINE void sort_chunk(CAPTURES(less) less, global const item_t* input, global item_t* output, global item_t* spare,
                           size_t size) {
    global item_t *from = output, *to = spare, *swapped;
    for (size_t run = FIRST_RUN; run < size; run *= 2) swapped = from, from = to, to = swapped;

    for (size_t start = 0; start < size; start += FIRST_RUN) {
        const uint own_size = (uint)min((size_t)FIRST_RUN, size - start);
        item_t own[FIRST_RUN];
        UNROLL
        for (uint i = 0; i < FIRST_RUN; ++i) own[i] = input[start + min(i, own_size - 1)];
        SORT_PRIVATE(less, own, own_size, FIRST_RUN)
        UNROLL
        for (uint i = 0; i < FIRST_RUN; ++i) {
            if (i < own_size) from[start + i] = own[i];
        }
    }
    for (size_t run = FIRST_RUN; run < size; run *= 2) {
        for (size_t start = 0; start < size; start += 2 * run) {
            const size_t middle = min(start + run, size), end = min(middle + run, size);
            merge_runs(less, to + start, from + start, middle - start, from + middle, end - middle);
        }
        swapped = from, from = to, to = swapped;
    }
}
