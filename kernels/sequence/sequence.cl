// Writes init + i * step to element i, in aligned packs of 16 bytes.
//
// Prelude: word_t, the type of an element; number_t, the type to compute in; and what group/pack.cl asks for. For
// integers, number_t is unsigned and at least 32 bits wide, so that the arithmetic wraps. For floats, the product and
// the sum are each rounded, as they are on the host.
#include "group/pack.cl"

#pragma OPENCL FP_CONTRACT OFF

INLINE word_t element(number_t init, number_t step, index_t i) { return (word_t)(init + (number_t)i * step); }

KERNEL void sequence(global word_t* data, index_t offset, index_t count, number_t init, number_t step) {
    const pack_layout layout = lay_out_packs(offset, count);
#if GROUP_SIZE == 1
    // A CPU's compiler makes better vectors of a plain loop than of packs, whose indices it inserts one by one.
    const index_t first_pack = global_id() * ITEMS_PER_THREAD;
    const size_t end = pack_start(layout, min(first_pack + ITEMS_PER_THREAD, layout.packs));
    VECTORIZE
    for (size_t i = pack_start(layout, first_pack); i < end; ++i) (data + offset)[i] = element(init, step, (index_t)i);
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
