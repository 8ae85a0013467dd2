// Where a word goes when its run is reversed. Elements are opaque: their words keep their order.
//
// Prelude: ELEMENT_WORDS.
#include "port/compiler.cl"

INLINE index_t mirror(index_t word, index_t words) {
    return words - (word / ELEMENT_WORDS + 1) * ELEMENT_WORDS + word % ELEMENT_WORDS;
}
