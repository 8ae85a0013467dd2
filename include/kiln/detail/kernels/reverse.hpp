// Generated from kernels/reverse by cmake/embed_kernels.cmake. Edit those files, not this one.
#pragma once

#include <kiln/detail/kernels/group.hpp>
#include <kiln/detail/kernels/port.hpp>
#include <kiln/detail/language/kernel_file.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file reverse_mirror{"reverse/mirror.cl", {&port_compiler}, R"opencl(// Finds where a word goes when a range of `words` words is reversed. The elements change their order, but the words
// within an element keep theirs.
//
// Prelude: ELEMENT_WORDS, the number of words in an element.
// includes port/compiler.cl

INLINE index_t mirror(index_t word, index_t words) {
    return words - (word / ELEMENT_WORDS + 1) * ELEMENT_WORDS + word % ELEMENT_WORDS;
}
)opencl"};

inline constexpr kernel_file reverse_global{"reverse/global.cl", {&group_pack, &reverse_mirror}, R"opencl(// Reverses a range directly in global memory. The work-item that moves an aligned pack also moves its mirror image. No
// two work-items touch the same word, so no barrier is needed. Offsets and lengths count words.
//
// Prelude: what group/pack.cl and reverse/mirror.cl ask for.
// includes group/pack.cl
// includes reverse/mirror.cl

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
)opencl"};

inline constexpr kernel_file reverse_local_tile{"reverse/local_tile.cl", {&group_pack, &reverse_mirror}, R"opencl(// Reverses a range through local memory. A work-group reads a tile and its mirror image, and writes each where the
// other was. Local memory absorbs the difference in alignment between the two, so both are read and written in aligned
// packs whatever the offset, the length and the element size. Offsets and lengths count words.
//
// Prelude: what group/pack.cl and reverse/mirror.cl ask for.
// includes group/pack.cl
// includes reverse/mirror.cl

#define TILE_PACKS (GROUP_SIZE * ITEMS_PER_THREAD)
#define TILE_WORDS (TILE_PACKS * PACK_WORDS / ELEMENT_WORDS * ELEMENT_WORDS)

// A tile keeps the alignment that it had in global memory: its first word is words[first % PACK_WORDS].
typedef union {
    uint4 packs[TILE_PACKS + 1];
    word_t words[(TILE_PACKS + 1) * PACK_WORDS];
} staged_tile;

// This is separate from stage_tile, so that the loads of both tiles are in flight before the first is waited for.
INLINE void fetch_packs(uint4* packs, global const word_t* buffer, index_t first, uint words) {
    const pack_layout layout = lay_out_packs(first, words);
    UNROLL
    for (uint i = 0; i < ITEMS_PER_THREAD; ++i) {
        const uint number = i * GROUP_SIZE + local_id();
        packs[i] = number < layout.packs ? load_wide(buffer + first + pack_start(layout, number)) : (uint4)0;
    }
}

INLINE void stage_tile(local staged_tile* tile, const uint4* packs, global const word_t* buffer, index_t first,
                       uint words) {
    const pack_layout layout = lay_out_packs(first, words);
    const uint skew = first % PACK_WORDS;
    for (uint edge = local_id(); edge < layout.edges; edge += GROUP_SIZE) {
        tile->words[skew + edge_word(layout, edge)] = buffer[first + edge_word(layout, edge)];
    }
    UNROLL
    for (uint i = 0; i < ITEMS_PER_THREAD; ++i) {
        const uint number = i * GROUP_SIZE + local_id();
        if (number < layout.packs) tile->packs[number + (skew != 0)] = packs[i];
    }
}

INLINE void write_reversed(global word_t* buffer, index_t first, uint words, local const staged_tile* tile,
                           index_t staged_from) {
    const pack_layout layout = lay_out_packs(first, words);
    local const word_t* staged = tile->words + staged_from % PACK_WORDS;
    UNROLL
    for (uint i = 0; i < ITEMS_PER_THREAD; ++i) {
        const uint number = i * GROUP_SIZE + local_id();
        if (number < layout.packs) {
            const index_t start = pack_start(layout, number);
            pack result;
            UNROLL
            for (uint word = 0; word < PACK_WORDS; ++word) result.words[word] = staged[mirror(start + word, words)];
            store_wide(buffer + first + start, result.bits);
        }
    }
    for (uint edge = local_id(); edge < layout.edges; edge += GROUP_SIZE) {
        buffer[first + edge_word(layout, edge)] = staged[mirror(edge_word(layout, edge), words)];
    }
}

KERNEL void reverse(global word_t* data, index_t offset, index_t words) {
    local staged_tile front_tile, back_tile;
    const index_t start = group_id() * TILE_WORDS;
    const uint size = (uint)min((index_t)TILE_WORDS, words / ELEMENT_WORDS / 2 * ELEMENT_WORDS - start);
    const index_t front = offset + start, back = offset + words - start - size;

    uint4 front_packs[ITEMS_PER_THREAD], back_packs[ITEMS_PER_THREAD];
    fetch_packs(front_packs, data, front, size);
    fetch_packs(back_packs, data, back, size);
    stage_tile(&front_tile, front_packs, data, front, size);
    stage_tile(&back_tile, back_packs, data, back, size);
    // No global fence is needed, because each word is overwritten by the work-item that read it.
    barrier(CLK_LOCAL_MEM_FENCE);
    write_reversed(data, front, size, &back_tile, back);
    write_reversed(data, back, size, &front_tile, front);
}

KERNEL void reverse_copy(global const word_t* input, index_t input_offset, global word_t* output, index_t output_offset,
                         index_t words) {
    local staged_tile tile;
    const index_t start = group_id() * TILE_WORDS;
    const uint size = (uint)min((index_t)TILE_WORDS, words - start);
    const index_t source = input_offset + words - start - size;

    uint4 packs[ITEMS_PER_THREAD];
    fetch_packs(packs, input, source, size);
    stage_tile(&tile, packs, input, source, size);
    barrier(CLK_LOCAL_MEM_FENCE);
    write_reversed(output, output_offset + start, size, &tile, source);
}
)opencl"};

}  // namespace kiln::detail::kernels
