// The traced functions of a histogram, which adds a weight to a bin for each item.
//
// Prelude: item_t; sum_t, an unsigned integer or a floating type of 4 or 8 bytes; what group/chunk.cl asks for; and:
//     load(i)         returns an item
//     bin(i, item)    returns its bin, and is called once for each item. One beyond the bins leaves the item out.
//     weight(item)    returns a sum_t
#include "group/chunk.cl"
#include "language/captures.cl"

typedef struct {
    CAPTURES(load) load;
    CAPTURES(bin) bin;
    CAPTURES(weight) weight;
    global sum_t* sums;
    index_t bins;
} histogram;

#define HISTOGRAM_PARAMETERS                                                                                     \
    PARAMETERS(load), PARAMETERS(bin), PARAMETERS(weight), COUNT_PARAMETERS, global sum_t *sums, index_t offset, \
        index_t bins
#define BIND_HISTOGRAM \
    BIND_COUNT;        \
    const histogram job = {INITIALIZER(load), INITIALIZER(bin), INITIALIZER(weight), sums + offset, bins}
