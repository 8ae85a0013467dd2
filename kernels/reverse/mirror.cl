// Finds where a word goes when a range of `words` words is reversed. The elements change their order, but the words
// within an element keep theirs.
//
// Prelude: ELEMENT_WORDS, the number of words in an element.
#include "port/compiler.cl"

INLINE index_t mirror(index_t word, index_t words) {
    return words - (word / ELEMENT_WORDS + 1) * ELEMENT_WORDS + word % ELEMENT_WORDS;
}
