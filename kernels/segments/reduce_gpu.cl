// A segmented reduction for GPUs, where a part is a tile in local memory. Each work-item scans a row of it, and starts
// afresh wherever a segment does. A scan over the work-group then gives each row what it continues. The total of a
// segment is then found at its last item, so the segments can be dealt out to the work-items in their order.
//
// Prelude: an odd ITEMS_PER_THREAD, of at most 31; and what segments/part.cl and segments/carry.cl ask for.
#include "segments/carry.cl"

#include "group/scan.cl"
#include "segments/part.cl"

#define TILE_SIZE (GROUP_SIZE * ITEMS_PER_THREAD)

typedef struct {
    item_t items[TILE_SIZE];
    item_t carries[GROUP_SIZE];  // For each row, this is the total of the earlier items in its first item's segment.
    uint starts[GROUP_SIZE];     // Each row has a bit for each item that begins a segment.
    group_scan_storage scan;
} tile_storage;

// A partial tile repeats its last item, as in reduce/tile.cl.
INLINE void stage_part(local tile_storage* storage, part own, uint size) {
    storage->starts[local_id()] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (size != 0) {
        item_t items[ITEMS_PER_THREAD];
        UNROLL
        for (uint k = 0; k < ITEMS_PER_THREAD; ++k) {
            items[k] = kiln_load(own.load, (ulong)own.first.item + min(k * GROUP_SIZE + local_id(), size - 1));
        }
        UNROLL_PARTLY
        for (index_t segment = own.first.segment + local_id(); segment < own.end.segment; segment += GROUP_SIZE) {
            const uint end = (uint)(kiln_offset(own.offset, (ulong)segment + 1) - own.first.item);
            atomic_or(&storage->starts[end / ITEMS_PER_THREAD], 1U << end % ITEMS_PER_THREAD);
        }
        UNROLL
        for (uint k = 0; k < ITEMS_PER_THREAD; ++k) storage->items[k * GROUP_SIZE + local_id()] = items[k];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE value_t scan_row(local tile_storage* storage, CAPTURES(fold) fold) {
    local item_t* row = storage->items + local_id() * ITEMS_PER_THREAD;
    const uint starts = storage->starts[local_id()];
    item_t total = row[0];
    UNROLL
    for (uint k = 1; k < ITEMS_PER_THREAD; ++k) {
        const item_t next = row[k];
        total = (starts >> k & 1) != 0 ? next : kiln_fold(fold, total, next);
        row[k] = total;
    }
    const value_t carry = {total, starts != 0};
    return carry;
}

INLINE item_t total_between(local const tile_storage* storage, CAPTURES(fold) fold, uint first, uint end) {
    const uint row = (end - 1) / ITEMS_PER_THREAD;
    const item_t in_row = storage->items[end - 1];
    return first < row * ITEMS_PER_THREAD ? kiln_fold(fold, storage->carries[row], in_row) : in_row;
}

KERNEL void reduce_parts(PART_PARAMETERS) {
    BIND_PART;
    local tile_storage storage;
    const uint size = (uint)(own.end.item - own.first.item), rows = (size + ITEMS_PER_THREAD - 1) / ITEMS_PER_THREAD;
    stage_part(&storage, own, size);
    value_t carry = no_total().value;
    if (local_id() < rows) carry = scan_row(&storage, own.fold);
    carry = group_scan(&storage.scan, own.fold, carry, rows).lower.value;
    storage.carries[local_id()] = carry.total;
    barrier(CLK_LOCAL_MEM_FENCE);

    UNROLL_PARTLY
    for (index_t segment = own.first.segment + local_id(); segment <= own.end.segment; segment += GROUP_SIZE) {
        const share items = share_of(own, segment);
        item_t total = {0};
        if (items.first < items.end) {
            total = total_between(&storage, own.fold, (uint)(items.first - own.first.item),
                                  (uint)(items.end - own.first.item));
        }
        deliver(own, segment, items, total);
    }
}
