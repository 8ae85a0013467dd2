// Reverses a range through local memory. A work-group reads a tile and its mirror image, and writes each where the
// other was. Local memory absorbs the difference in alignment between the two, so both are read and written in aligned
// packs whatever the offset, the length and the element size. Offsets and lengths count words.
//
// Prelude: what group/pack.cl and reverse/mirror.cl ask for.
#include "group/pack.cl"
#include "reverse/mirror.cl"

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
