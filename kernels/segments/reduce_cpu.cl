// A segmented reduction for CPU devices, where a work-item walks through each part.
//
// Prelude: what segments/part.cl asks for.
#include "segments/part.cl"

KERNEL void reduce_parts(PART_PARAMETERS) {
    BIND_PART;
    for (index_t segment = own.first.segment; segment <= own.end.segment; ++segment) {
        const share items = share_of(own, segment);
        item_t total = {0};
        if (items.first < items.end) total = kiln_load(own.load, items.first);
        for (ulong i = (ulong)items.first + 1; i < items.end; ++i)
            total = kiln_fold(own.fold, total, kiln_load(own.load, i));
        deliver(own, segment, items, total);
    }
}
