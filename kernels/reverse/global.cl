// Reverses a range directly in global memory. The work-item that moves an aligned pack also moves its mirror image. No
// two work-items touch the same word, so no barrier is needed. Offsets and lengths count words.
//
// Prelude: what group/pack.cl and reverse/mirror.cl ask for.
#include "group/pack.cl"
#include "reverse/mirror.cl"

// Each case is one shuffle instruction on a CPU, whose compiler would move the words of a loop one by one.
INLINE pack reverse_words(pack value) {
    if (PACK_WORDS == 16) value.bits = as_uint4(as_uchar16(value.bits).sfedcba9876543210);
    if (PACK_WORDS == 8) value.bits = as_uint4(as_ushort8(value.bits).s76543210);
    if (PACK_WORDS == 4) value.bits = value.bits.s3210;
    if (PACK_WORDS == 2) value.bits = value.bits.s2301;
    return value;
}

// Returns the words that belong at [start, start + PACK_WORDS) of the reversed range.
INLINE pack load_mirrored(global const word_t* buffer, index_t offset, index_t words, index_t start) {
#if ELEMENT_WORDS == 1
    return reverse_words(load_pack(buffer, offset + words - start - PACK_WORDS));
#else
    pack result;
    UNROLL
    for (uint i = 0; i < PACK_WORDS; ++i) result.words[i] = buffer[offset + mirror(start + i, words)];
    return result;
#endif
}

INLINE void store_mirrored(global word_t* buffer, index_t offset, index_t words, index_t start, pack value) {
#if ELEMENT_WORDS == 1
    store_pack(buffer, offset + words - start - PACK_WORDS, reverse_words(value));
#else
    UNROLL
    for (uint i = 0; i < PACK_WORDS; ++i) buffer[offset + mirror(start + i, words)] = value.words[i];
#endif
}

KERNEL void reverse(global word_t* data, index_t offset, index_t words) {
    const pack_layout front = lay_out_packs(offset, words / ELEMENT_WORDS / 2 * ELEMENT_WORDS);
    FOR_OWN_PACKS(front, number) {
        const index_t start = pack_start(front, number);
        const pack own = {load_wide(data + offset + start)};
        store_wide(data + offset + start, load_mirrored(data, offset, words, start).bits);
        store_mirrored(data, offset, words, start, own);
    }
    for (index_t edge = global_id(); edge < front.edges; edge += global_size()) {
        const index_t word = edge_word(front, edge);
        const word_t own = data[offset + word];
        data[offset + word] = data[offset + mirror(word, words)];
        data[offset + mirror(word, words)] = own;
    }
}

KERNEL void reverse_copy(global const word_t* input, index_t input_offset, global word_t* output, index_t output_offset,
                         index_t words) {
    const pack_layout layout = lay_out_packs(output_offset, words);
    FOR_OWN_PACKS(layout, number) {
        const index_t start = pack_start(layout, number);
        store_wide(output + output_offset + start, load_mirrored(input, input_offset, words, start).bits);
    }
    for (index_t edge = global_id(); edge < layout.edges; edge += global_size()) {
        const index_t word = edge_word(layout, edge);
        output[output_offset + word] = input[input_offset + mirror(word, words)];
    }
}
