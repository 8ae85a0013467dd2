// The merge sort of a short input on a CPU device, by one thread. It is a program of its own, because it builds faster.
//
// Prelude: what merge/chunk.cl asks for.
#include "merge/chunk.cl"

KERNEL void sort_short(PARAMETERS(less), global item_t* data, index_t data_offset, global item_t* spare,
                       COUNT_PARAMETERS) {
    BIND(less);
    BIND_COUNT;
    sort_chunk(less, data + data_offset, data + data_offset, spare, count);
}
