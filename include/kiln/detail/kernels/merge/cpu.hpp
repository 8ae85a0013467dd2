// Generated from kernels/merge/cpu.cl by cmake/embed_kernels.cmake. Edit that file, not this one.
#pragma once

#include <kiln/detail/codegen/kernel_file.hpp>
#include <kiln/detail/kernels/merge/path.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file merge_cpu{"merge/cpu.cl", {&merge_path}, R"opencl(// Stable merge sort for a CPU device, where a work-group is one work-item on one core. Each sorts a chunk by itself.
// Each pass then doubles the sorted runs, with every core making one chunk of the output.
//
// Prelude: FIRST_RUN, the items sorted in registers, and what merge/path.cl asks for.
// includes merge/path.cl

// Each step of a merge waits for the one before, so this merges from both ends at once. Neither end can run out of a
// run within as many steps as the shorter one is long, and no step branches on the comparison.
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
    if (a_low > a_high || b_low > b_high) {  // both ends took the same item: start again, from one end only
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

// Leaves the sorted chunk in `output`, which is `data` or `scratch`; `spare` is the other.
KERNEL void sort_chunks(PARAMETERS(less), global const item_t* data, index_t data_offset, global item_t* output,
                        index_t output_offset, global item_t* spare, index_t spare_offset, index_t count,
                        index_t chunk_size) {
    BIND(less);
    const size_t first = group_id() * chunk_size, size = min(chunk_size, (index_t)(count - first));
    global item_t *from = output + output_offset + first, *to = spare + spare_offset + first, *swapped;
    for (size_t run = FIRST_RUN; run < size; run *= 2) swapped = from, from = to, to = swapped;

    for (size_t start = 0; start < size; start += FIRST_RUN) {
        const uint own_size = (uint)min((size_t)FIRST_RUN, size - start);
        item_t own[FIRST_RUN];
        UNROLL
        for (uint i = 0; i < FIRST_RUN; ++i) own[i] = data[data_offset + first + start + min(i, own_size - 1)];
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

}  // namespace kiln::detail::kernels
