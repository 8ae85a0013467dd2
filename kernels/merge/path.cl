// Merge path (Odeh, Green, Mwassi, Shmueli and Birk, "Merge Path - Parallel Merging Made Simple", 2012). A binary
// search finds how many of the first `outputs` items of a stable merge come from its first run. That number is called a
// cut, and with cuts any number of work-items can share one merge.
//
// Whatever the comparator returns, a cut lies within the runs. However, only a strict weak order makes neighbouring
// cuts fit together. The callers check that they do, and otherwise move the items unmerged, so that none is lost.
//
// Prelude: item_t; the function `less`, of two items.
#include "language/count.cl"

// Defines a function `name` that returns a cut. `item(runs, i)` reads the first run's items and then the second's.
#define DEFINE_MERGE_PATH(name, runs_type, item, size_type)                                                           \
    INLINE size_type name(CAPTURES(less) less, runs_type runs, size_type a_size, size_type b_size,                    \
                          size_type outputs) {                                                                        \
        size_type low = outputs - min(outputs, b_size), high = min(outputs, a_size);                                  \
        while (low < high) {                                                                                          \
            const size_type middle = low + (high - low) / 2;                                                          \
            const bool b_goes_first = kiln_less(less, item(runs, a_size + outputs - 1 - middle), item(runs, middle)); \
            low = b_goes_first ? low : middle + 1;                                                                    \
            high = b_goes_first ? middle : high;                                                                      \
        }                                                                                                             \
        return low;                                                                                                   \
    }

#define ARRAY_ITEM(array, i) (array)[i]
DEFINE_MERGE_PATH(local_merge_path, local const item_t*, ARRAY_ITEM, uint)
DEFINE_MERGE_PATH(global_merge_path, global const item_t*, ARRAY_ITEM, index_t)

// Two neighbouring sorted runs, which a merge pass joins. The members count items.
typedef struct {
    index_t first, a_size, b_size;
} run_pair;

// Returns the pair that holds tile `number`. Each run is `run_tiles` tiles long, which is a power of two.
INLINE run_pair pair_around(index_t number, index_t run_tiles, index_t tile_size, index_t count) {
    run_pair pair;
    pair.first = (number & ~(2 * run_tiles - 1)) * tile_size;
    pair.a_size = min(run_tiles * tile_size, count - pair.first);
    pair.b_size = min(run_tiles * tile_size, count - pair.first - pair.a_size);
    return pair;
}

// Sorts the first `size` of `capacity` private items by odd-even transposition. It swaps only neighbours, so it is
// stable.
#define SORT_PRIVATE(less, items, size, capacity)                          \
    for (uint rounds = 0; rounds < (capacity); rounds += 2) {              \
        UNROLL                                                             \
        for (uint parity = 0; parity < 2; ++parity) {                      \
            UNROLL                                                         \
            for (uint i = parity; i + 1 < (capacity); i += 2) {            \
                const item_t x = items[i], y = items[i + 1];               \
                const bool swap = i + 1 < (size) && kiln_less(less, y, x); \
                items[i] = swap ? y : x;                                   \
                items[i + 1] = swap ? x : y;                               \
            }                                                              \
        }                                                                  \
    }
