// One merge path search, as in merge/path.cl, by one work-item in a range of any kind. It finds how many of the first
// `outputs` elements of a stable merge come from the run at `first`. The second run follows the first directly.
//
// Prelude: the function `precedes`, which compares the elements at two indices.
#include "language/captures.cl"
#include "port/compiler.cl"

KERNEL void find_cut(PARAMETERS(precedes), index_t first, index_t a_size, index_t b_size, index_t outputs,
                     global ulong* cut) {
    BIND(precedes);
    index_t low = outputs - min(outputs, b_size), high = min(outputs, a_size);
    while (low < high) {
        const index_t middle = low + (high - low) / 2;
        if (kiln_precedes(precedes, first + a_size + (outputs - 1 - middle), first + middle)) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    *cut = low;
}
