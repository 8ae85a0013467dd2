// Generated from kernels/segments by cmake/embed_kernels.cmake. Edit those files, not this one.
#pragma once

#include <kiln/detail/kernels/group.hpp>
#include <kiln/detail/kernels/language.hpp>
#include <kiln/detail/kernels/port.hpp>
#include <kiln/detail/language/kernel_file.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file segments_carry{"segments/carry.cl", {&language_captures, &port_workarounds}, R"opencl(// The operator that group/total.cl asks for, in a scan that starts afresh with each segment (Blelloch's segmented
// scan).
//
// Prelude: item_t; flag_t, an unsigned integer as wide as its alignment; the function `fold`, of two items.
// includes language/captures.cl
// includes port/workarounds.cl

typedef struct {
    item_t total;  // It counts from the last start of a segment, if there is one.
    FLAG_WITHOUT_PADDING(flag_t) has_start;
} value_t;

typedef CAPTURES(fold) CAPTURES(combine);

INLINE value_t kiln_combine(CAPTURES(combine) combine, value_t a, value_t b) {
    if (!b.has_start) b.total = kiln_fold(combine, a.total, b.total);
    b.has_start |= a.has_start;
    return b;
}
)opencl"};

inline constexpr kernel_file segments_expand{"segments/expand.cl", {&language_captures, &port_compiler}, R"opencl(// Calls a function for each item of each segment. Only the device knows how many there are, so the grid is one that
// fills it, and each work-group takes an equal share of the items. A work-item searches for the segment of its next
// item from that of its last, in steps that double until one goes too far.
//
// Prelude: these functions:
//     segments()              returns the number of segments
//     offset(segment)         returns where one begins, which is where the one before it ends
//     visit(segment, rank)    is called for each item
// includes language/captures.cl
// includes port/compiler.cl

// Returns the item's segment, which lies from `first` to `last`.
INLINE ulong find_segment(CAPTURES(offset) offset, ulong item, ulong first, ulong last) {
    ulong low = first;
    while (low < last) {
        const ulong probe = low + min(low - first, (last - low) / 2);
        const bool is_too_early = kiln_offset(offset, probe + 1) <= item;
        low = is_too_early ? probe + 1 : low;
        last = is_too_early ? last : probe;
    }
    return low;
}

KERNEL void expand(PARAMETERS(segments), PARAMETERS(offset), PARAMETERS(visit)) {
    BIND(segments);
    BIND(offset);
    BIND(visit);
    const ulong count = kiln_segments(segments), first = kiln_offset(offset, 0),
                items = kiln_offset(offset, count) - first;
    const ulong share = (items / global_size() + 1) * GROUP_SIZE, end = min((group_id() + 1) * share, items);
    ulong segment = 0;
    for (ulong i = group_id() * share + local_id(); i < end; i += GROUP_SIZE) {
        segment = find_segment(offset, first + i, segment, count - 1);
        kiln_visit(visit, segment, first + i - kiln_offset(offset, segment));
    }
}
)opencl"};

inline constexpr kernel_file segments_part{"segments/part.cl", {&language_captures, &port_compiler}, R"opencl(// The parts into which a segmented reduction is cut. Merge path gives each part as many items and ends of segments,
// taken together, so neither a long segment nor many empty ones hold up a part (Merrill and Garland, "Merge-based
// Parallel Sparse Matrix-Vector Multiplication", 2016).
//
// A part stores the totals of the segments that lie wholly within it. Its head is its share of a segment that began
// earlier and ends in it, and its tail is its share of the segment that goes on after it. A scan joins those later.
//
// Prelude: item_t; and these functions:
//     load(i)                              returns an item
//     fold(a, b)                           combines two; it is associative
//     segments()                           returns the number of segments
//     offset(segment)                      returns where a segment begins, which is where the one before it ends
//     store(segment, total, is_empty)      receives a segment's total
// includes language/captures.cl
// includes port/compiler.cl

typedef struct {
    index_t segment, item;
} cut;

// A cut takes the segments whose ends lie no farther along the path than itself. Without segments, all parts are empty.
KERNEL void cut_parts(PARAMETERS(segments), PARAMETERS(offset), index_t part_size, index_t parts, global cut* cuts) {
    BIND(segments);
    BIND(offset);
    if (global_id() > parts) return;
    const ulong count = kiln_segments(segments), on_path = kiln_offset(offset, 0) + (ulong)global_id() * part_size;
    ulong low = 0;
    for (ulong high = count; low < high;) {
        const ulong probe = (low + high + 1) / 2;
        const bool is_taken = kiln_offset(offset, probe) + probe <= on_path;
        low = is_taken ? probe : low;
        high = is_taken ? high : probe - 1;
    }
    const cut own = {(index_t)low, count == 0 ? 0 : (index_t)min(on_path - low, kiln_offset(offset, count))};
    cuts[global_id()] = own;
}

typedef struct {
    CAPTURES(load) load;
    CAPTURES(fold) fold;
    CAPTURES(offset) offset;
    CAPTURES(store) store;
    cut first, end;
    global item_t *head, *tail;
} part;

#define PART_PARAMETERS                                                                                \
    PARAMETERS(load), PARAMETERS(fold), PARAMETERS(offset), PARAMETERS(store), global const cut *cuts, \
        global item_t *heads, global item_t *tails
#define BIND_PART                                                                \
    const part own = {INITIALIZER(load),                                         \
                      INITIALIZER(fold),                                         \
                      INITIALIZER(offset),                                       \
                      INITIALIZER(store),                                        \
                      {cuts[group_id()].segment, cuts[group_id()].item},         \
                      {cuts[group_id() + 1].segment, cuts[group_id() + 1].item}, \
                      heads + group_id(),                                        \
                      tails + group_id()}

// A part's share of a segment. It has one of each segment from first.segment up to and including end.segment.
typedef struct {
    index_t first, end;
    bool began_earlier;
} share;

INLINE share share_of(part own, index_t segment) {
    const index_t start = (index_t)kiln_offset(own.offset, segment);
    const index_t end = segment < own.end.segment ? (index_t)kiln_offset(own.offset, (ulong)segment + 1) : own.end.item;
    const share result = {max(start, own.first.item), end, start < own.first.item};
    return result;
}

INLINE void deliver(part own, index_t segment, share items, item_t total) {
    if (segment == own.end.segment) {
        *own.tail = total;
    } else if (items.began_earlier) {
        *own.head = total;
    } else {
        kiln_store(own.store, segment, total, items.first == items.end);
    }
}
)opencl"};

inline constexpr kernel_file segments_reduce_cpu{"segments/reduce_cpu.cl", {&segments_part}, R"opencl(// A segmented reduction for CPU devices, where a work-item walks through each part.
//
// Prelude: what segments/part.cl asks for.
// includes segments/part.cl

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
)opencl"};

inline constexpr kernel_file segments_reduce_gpu{"segments/reduce_gpu.cl", {&segments_carry, &group_scan, &segments_part}, R"opencl(// A segmented reduction for GPUs, where a part is a tile in local memory. Each work-item scans a row of it, and starts
// afresh wherever a segment does. A scan over the work-group then gives each row what it continues. The total of a
// segment is then found at its last item, so the segments can be dealt out to the work-items in their order.
//
// Prelude: an odd ITEMS_PER_THREAD, of at most 31; and what segments/part.cl and segments/carry.cl ask for.
// includes segments/carry.cl

// includes group/scan.cl
// includes segments/part.cl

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
)opencl"};

}  // namespace kiln::detail::kernels
