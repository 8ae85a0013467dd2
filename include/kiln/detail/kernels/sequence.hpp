// Generated from kernels/sequence by cmake/embed_kernels.cmake. Edit those files, not this one.
#pragma once

#include <kiln/detail/kernels/group.hpp>
#include <kiln/detail/kernels/port.hpp>
#include <kiln/detail/language/kernel_file.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file sequence_sequence{"sequence/sequence.cl", {&group_pack, &port_stream}, R"opencl(// Writes init + i * step to element i, in aligned packs of 16 bytes.
//
// Prelude: word_t, the type of an element; number_t, the type to compute in; and what group/pack.cl asks for. For
// integers, number_t is unsigned and at least 32 bits wide, so that the arithmetic wraps. For floats, the product and
// the sum are each rounded, as they are on the host.
// includes group/pack.cl
// includes port/stream.cl

#pragma OPENCL FP_CONTRACT OFF

INLINE word_t element(number_t init, number_t step, index_t i) { return (word_t)(init + (number_t)i * step); }

#if GROUP_SIZE == 1

#define LEAST_STREAMED_BYTES (32U << 20)  // More would not stay in a CPU's caches anyway.
#define RUN_LINES 4
#define RUN_WORDS (RUN_LINES * CACHE_LINE / sizeof(word_t))

// Writes the elements from `first` on past the caches, and returns where it has stopped, which is shortly before `end`.
INLINE size_t stream_elements(global word_t* data, size_t first, size_t end, number_t init, number_t step) {
    NO_UNROLL
    for (; first < end && (size_t)(data + first) % CACHE_LINE != 0; ++first)
        data[first] = element(init, step, (index_t)first);
    for (; first + RUN_WORDS <= end; first += RUN_WORDS) {
        union {
            word_t words[RUN_WORDS];
            uint16 lines[RUN_LINES];
        } run;
        VECTORIZE
        for (uint i = 0; i < RUN_WORDS; ++i) run.words[i] = element(init, step, (index_t)first + i);
        UNROLL
        for (uint i = 0; i < RUN_LINES; ++i) STREAM_LINE((global uint16*)(data + first) + i, run.lines[i]);
    }
    finish_streams();
    return first;
}

#endif

KERNEL void sequence(global word_t* data, index_t offset, index_t count, number_t init, number_t step) {
    const pack_layout layout = lay_out_packs(offset, count);
#if GROUP_SIZE == 1
    const index_t first_pack = global_id() * ITEMS_PER_THREAD;
    size_t first = pack_start(layout, first_pack);
    const size_t end = pack_start(layout, min(first_pack + ITEMS_PER_THREAD, layout.packs));
    if (CAN_STREAM && count > LEAST_STREAMED_BYTES / sizeof(word_t))
        first = stream_elements(data + offset, first, end, init, step);
    // A CPU's compiler makes better vectors of a plain loop than of packs, whose indices it inserts one by one.
    VECTORIZE
    for (size_t i = first; i < end; ++i) (data + offset)[i] = element(init, step, (index_t)i);
#else
    FOR_OWN_PACKS(layout, number) {
        const index_t start = pack_start(layout, number);
        pack result;
        UNROLL
        for (uint i = 0; i < PACK_WORDS; ++i) result.words[i] = element(init, step, start + i);
        store_wide(data + offset + start, result.bits);
    }
#endif
    for (index_t edge = global_id(); edge < layout.edges; edge += global_size()) {
        data[offset + edge_word(layout, edge)] = element(init, step, edge_word(layout, edge));
    }
}
)opencl"};

}  // namespace kiln::detail::kernels
