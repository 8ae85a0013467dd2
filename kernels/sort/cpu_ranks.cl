// Sorts a few items by comparing all pairs, in one CPU thread.
//
// Prelude: FEW_ITEMS, the most that it takes; and what sort/columns.cl asks for.
#include "sort/columns.cl"

// Each item's rank is the number of items that go before it. There is no branch on the keys that could be mispredicted.
INLINE void sort_few(CAPTURES(key) key, columns to, columns from, uint count) {
    bits_t bits[FEW_ITEMS];
    NO_UNROLL
    for (uint i = 0; i < count; ++i) bits[i] = kiln_key(key, from.keys[i]);
    for (uint i = 0; i < count; ++i) {
        uint rank = 0;
        NO_UNROLL
        for (uint other = 0; other < count; ++other) {
            rank += (bits[other] < bits[i]) | ((bits[other] == bits[i]) & (other < i));
        }
        to.keys[rank] = from.keys[i];
        move_value(to, rank, from, i);
    }
}
