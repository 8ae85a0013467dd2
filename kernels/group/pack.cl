// Vectorised access to a range of words. The range is cut into aligned packs of 16 bytes, each of which takes one load
// or store, and the few edge words that are left over at its two ends. Positions count words from the start of the
// buffer.
//
// Prelude: word_t, of 1, 2, 4 or 8 bytes; ITEMS_PER_THREAD, the number of packs for each work-item.
#include "port/wide.cl"

#define PACK_WORDS (16 / (uint)sizeof(word_t))

typedef union {
    uint4 bits;
    word_t words[PACK_WORDS];
} pack;

typedef struct {
    uint head;      // words before the first pack
    uint edges;     // words outside the packs, at both ends
    index_t packs;  // whole packs
} pack_layout;

INLINE pack_layout lay_out_packs(index_t first, index_t words) {
    pack_layout layout;
    layout.head = (uint)min(words, (index_t)((0 - first) % PACK_WORDS));
    layout.packs = (words - layout.head) / PACK_WORDS;
    layout.edges = (uint)(words - layout.packs * PACK_WORDS);
    return layout;
}

// These return the offset of a pack, or of an edge word, within the range.
INLINE index_t pack_start(pack_layout layout, index_t number) { return layout.head + number * PACK_WORDS; }
INLINE index_t edge_word(pack_layout layout, index_t number) {
    return number < layout.head ? number : number + layout.packs * PACK_WORDS;
}

// Loops over the packs of this work-item. On a GPU it has one, and on a CPU enough for the loop to be vectorised.
#define FOR_OWN_PACKS(layout, number)                                                                           \
    for (index_t number = global_id() * ITEMS_PER_THREAD, end = min(number + ITEMS_PER_THREAD, (layout).packs); \
         number < end; ++number)

INLINE bool allows_wide_access(index_t position) { return WIDE_ACCESS_IS_UNALIGNED || position % PACK_WORDS == 0; }

// These two take any position. They move one word at a time where the device needs an alignment that is missing.
INLINE pack load_pack(global const word_t* buffer, index_t position) {
    pack result;
    if (allows_wide_access(position)) {
        result.bits = load_wide(buffer + position);
    } else {
        UNROLL
        for (uint i = 0; i < PACK_WORDS; ++i) result.words[i] = (buffer + position)[i];
    }
    return result;
}

INLINE void store_pack(global word_t* buffer, index_t position, pack value) {
    if (allows_wide_access(position)) {
        store_wide(buffer + position, value.bits);
    } else {
        UNROLL
        for (uint i = 0; i < PACK_WORDS; ++i) (buffer + position)[i] = value.words[i];
    }
}
