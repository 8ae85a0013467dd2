// A stable merge sort of a long chunk by one CPU thread.
//
// Each step of a merge waits for a load that depends on the step before. So two merges run side by side, each from
// both of its ends, which gives the processor four chains to overlap. Runs are merged as soon as both exist, while they
// are still in the cache.
//
// Prelude: what merge/chunk.cl asks for.
#include "merge/chunk.cl"
#include "merge/two_ranges.cl"

#define BLOCK_ITEMS 1024  // A block's halves are sorted level by level. It is a power of two.
#define HALF_BLOCK (BLOCK_ITEMS / 2)

typedef struct {
    global item_t* output;
    global const item_t *a, *b;
} merge_arrays;

INLINE merge_arrays pair_at(global item_t* to, global const item_t* from, size_t start, size_t a_size) {
    const merge_arrays pair = {to + start, from + start, from + start + a_size};
    return pair;
}

// Writes output number `done`, given how many of the outputs before it come from `b`. Returns that count for the next.
// A chain is then a single number, and four of them fit the registers.
INLINE size_t step_up(CAPTURES(less) less, merge_arrays pair, size_t done, size_t from_b) {
    const item_t x = pair.a[done - from_b], y = pair.b[from_b];
    const bool b_is_first = kiln_less(less, y, x);
    pair.output[done] = b_is_first ? y : x;
    return from_b + b_is_first;
}

// Writes output number `left - 1`, given how many of the first `left` come from `a`. Returns that count for the next.
INLINE size_t step_down(CAPTURES(less) less, merge_arrays pair, size_t left, size_t from_a) {
    const item_t x = pair.a[from_a - 1], y = pair.b[left - from_a - 1];
    const bool a_is_last = kiln_less(less, y, x);
    pair.output[left - 1] = a_is_last ? x : y;
    return from_a - a_is_last;
}

// Merges the runs of one length in both halves of a block. Returns false if the two ends of some merge did not meet,
// which only an inconsistent comparator brings about.
INLINE bool merge_level(CAPTURES(less) less, global item_t* to, global const item_t* from, size_t run) {
    size_t gaps = 0;
    NO_UNROLL
    for (size_t start = 0; start < HALF_BLOCK; start += 2 * run) {
        const merge_arrays first = pair_at(to, from, start, run), second = pair_at(to, from, start + HALF_BLOCK, run);
        size_t low[2] = {0, 0}, high[2] = {run, run};
        NO_UNROLL
        for (size_t step = 0; step != run; ++step) {
            low[0] = step_up(less, first, step, low[0]);
            low[1] = step_up(less, second, step, low[1]);
            high[0] = step_down(less, first, 2 * run - step, high[0]);
            high[1] = step_down(less, second, 2 * run - step, high[1]);
        }
        gaps |= (low[0] + high[0] - run) | (low[1] + high[1] - run);
    }
    return gaps == 0;
}

// Sorts each half of a block into `output`. The input may be the output or the spare.
INLINE void sort_halves(CAPTURES(less) less, global const item_t* input, global item_t* output, global item_t* spare) {
    global item_t *from = output, *to = spare, *swapped;
    for (size_t run = FIRST_RUN; run < HALF_BLOCK; run *= 2) swapped = from, from = to, to = swapped;
    NO_UNROLL
    for (size_t start = 0; start < BLOCK_ITEMS; start += FIRST_RUN) {
        item_t own[FIRST_RUN];
        UNROLL
        for (uint i = 0; i < FIRST_RUN; ++i) own[i] = input[start + i];
        SORT_PRIVATE(less, own, FIRST_RUN, FIRST_RUN)
        UNROLL
        for (uint i = 0; i < FIRST_RUN; ++i) from[start + i] = own[i];
    }
    NO_UNROLL
    for (size_t run = FIRST_RUN; run < HALF_BLOCK; run *= 2) {
        if (!merge_level(less, to, from, run)) {
            NO_VECTORIZE
            for (size_t i = 0; i < BLOCK_ITEMS; ++i) to[i] = from[i];
        }
        swapped = from, from = to, to = swapped;
    }
}

// Cuts a merge in the middle, and runs its halves side by side until one of them might exhaust a run.
NOT_INLINE void merge_halves(CAPTURES(less) less, merge_arrays pair, size_t a_size, size_t b_size) {
    const size_t total = a_size + b_size, middle = total / 2;
    const two_ranges runs = {pair.a, pair.b, (index_t)a_size, (index_t)b_size};
    const size_t a_cut = merge_path_of_two(less, runs, runs.a_size, runs.b_size, (index_t)middle);
    const size_t b_cut = middle - a_cut, steps = min(min(a_cut, b_cut), min(a_size - a_cut, b_size - b_cut));
    // Each chain has both its indices here. Clang would derive the one from the other with a register for each sum.
    size_t a_lows[2] = {0, a_cut}, b_lows[2] = {0, b_cut}, a_highs[2] = {a_cut, a_size}, b_highs[2] = {b_cut, b_size};
    NO_UNROLL
    for (size_t left = steps; left != 0; --left) {
        UNROLL
        for (uint k = 0; k < 2; ++k) {
            const item_t low_x = pair.a[a_lows[k]], low_y = pair.b[b_lows[k]];
            const bool b_is_first = kiln_less(less, low_y, low_x);
            pair.output[a_lows[k] + b_lows[k]] = b_is_first ? low_y : low_x;
            a_lows[k] += !b_is_first, b_lows[k] += b_is_first;
            const item_t high_x = pair.a[a_highs[k] - 1], high_y = pair.b[b_highs[k] - 1];
            const bool a_is_last = kiln_less(less, high_y, high_x);
            pair.output[a_highs[k] + b_highs[k] - 1] = a_is_last ? high_x : high_y;
            a_highs[k] -= a_is_last, b_highs[k] -= !a_is_last;
        }
    }
    NO_UNROLL
    for (uint k = 0; k < 2; ++k) {
        const size_t start = k == 0 ? 0 : middle, end = k == 0 ? middle : total;
        size_t a_low = k == 0 ? a_lows[0] : a_lows[1], b_low = k == 0 ? b_lows[0] : b_lows[1];
        size_t a_high = k == 0 ? a_highs[0] : a_highs[1], b_high = k == 0 ? b_highs[0] : b_highs[1];
        if (a_low > a_high || b_low > b_high) {  // Both ends have taken the same item, so this half starts again.
            a_low = k == 0 ? 0 : a_cut, a_high = k == 0 ? a_cut : a_size;
            b_low = start - a_low, b_high = end - a_high;
        }
        merge_runs(less, pair.output + a_low + b_low, pair.a + a_low, a_high - a_low, pair.b + b_low, b_high - b_low);
    }
}

// The input may be the output or the spare.
NOT_INLINE void sort_long_chunk(CAPTURES(less) less, global const item_t* input, global item_t* output,
                                global item_t* spare, size_t size) {
    global item_t* swapped;
    for (size_t run = HALF_BLOCK; run < size; run *= 2) swapped = output, output = spare, spare = swapped;
    for (size_t start = 0; start < size; start += BLOCK_ITEMS) {
        const size_t end = min(start + BLOCK_ITEMS, size);
        global item_t *from = output, *to = spare;
        if (end - start == BLOCK_ITEMS) {
            sort_halves(less, input + start, from + start, to + start);
        } else {
            NO_UNROLL
            for (size_t i = start; i < end; i += HALF_BLOCK)
                sort_chunk(less, input + i, from + i, to + i, min(end - i, (size_t)HALF_BLOCK));
        }
        for (size_t run = HALF_BLOCK; run < size && ((end & (2 * run - 1)) == 0 || end == size); run *= 2) {
            const size_t first = (end - 1) & ~(2 * run - 1), a_size = min(run, end - first);
            merge_halves(less, pair_at(to, from, first, a_size), a_size, end - first - a_size);
            swapped = from, from = to, to = swapped;
        }
    }
}
