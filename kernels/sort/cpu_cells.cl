// Sorts keys that are spread evenly over their range, in one pass and a sorting network, by one CPU thread.
//
// The range is cut into cells of about CELL_ITEMS keys. Each key's tag is dropped into its cell, without counting
// first. A cell is a column of a table, so a vector holds one row of neighbouring cells, and one run of a sorting
// network sorts them all. The few tags below the network's rows are inserted afterwards.
//
// A tag is 32 bits: the key's place in its cell, and then its index. So no two are equal, the sort is stable, and items
// of any size move only once. An integer of up to 32 bits that has no value is its own tag.
//
// Prelude: ROW_LENGTH, the table's width, at most 2^14; CELL_ROWS, the most keys that a cell holds, which is a power of
// two; KEY_IS_TAG, 1 for such integers; and what sort/cpu_range.cl asks for.
#include "sort/cpu_range.cl"

#define LANES 8
#define NETWORK_ROWS 16
#define CELL_ITEMS 10  // At this mean, one key in 200 lies beyond the network's rows.
#define MAX_CELL_ITEMS ((ROW_LENGTH - LANES) * CELL_ITEMS)
#define TAG_RUN 256  // Sorted tags are turned into items once there are this many.

typedef struct {
    local uint *sizes, *tags;
    uint count, index_mask;
} cell_table;

// Returns false if a cell is full. Inlined, this loop would run out of registers. A batch reads its sizes before it
// writes, for the reason that `distribute` gives.
NOT_INLINE bool drop_tags(local uint* sizes, const uint* cells, const uint* tags, size_t count) {
    local uint* const first_row = sizes + ROW_LENGTH;
    size_t i = 0;
    NO_UNROLL
    for (; i != count / BATCH * BATCH; i += BATCH) {
        size_t own_cells[BATCH];
        load_batch(own_cells, cells + i);
        uint rows[BATCH], own_tags[BATCH], any_row = 0;
        UNROLL
        for (uint j = 0; j < BATCH; ++j) own_tags[j] = tags[i + j];
        UNROLL
        for (uint j = 0; j < BATCH; ++j) any_row |= rows[j] = sizes[own_cells[j]]++;
        if (any_row >= CELL_ROWS) return false;
        UNROLL
        for (uint j = 0; j < BATCH; ++j) first_row[(size_t)rows[j] * ROW_LENGTH + own_cells[j]] = own_tags[j];
    }
    NO_UNROLL
    for (; i < count; ++i) {
        const uint row = sizes[cells[i]]++;
        if (row >= CELL_ROWS) return false;
        first_row[row * ROW_LENGTH + cells[i]] = tags[i];
    }
    return true;
}

// Returns false if too many tags would have to be inserted. The lines of `to` are prefetched meanwhile.
INLINE bool fill_cells(CAPTURES(key) key, cell_table table, columns to, columns from, uint count, equal_parts parts) {
    NO_UNROLL
    for (uint cell = 0; cell < table.count; cell += LANES) vstore8((uint8)0, 0, table.sizes + cell);
    for (uint done = 0; done < count; done += STRIP) {
        const uint size = min(count - done, (uint)STRIP);
        global const sort_key_t* const keys = from.keys + done;
        uint cells[STRIP], tags[STRIP];
        VECTORIZE_KEYS
        for (uint i = 0; i < size; ++i) {
            const wide_bits_t bits = kiln_key(key, keys[i]);
            const uint place = stretched(parts, bits);
            cells[i] = part_of(parts, place);
            tags[i] = KEY_IS_TAG ? (uint)bits : (place_in_part(parts, place) & ~table.index_mask) | (done + i);
        }
        prefetch_items(columns_from(to, done), STRIP);
        if (!drop_tags(table.sizes, cells, tags, size)) return false;
    }
    uint beyond_network = 0;
    VECTORIZE
    for (size_t cell = 0; cell < table.count; ++cell)
        beyond_network += max(table.sizes[cell], (uint)NETWORK_ROWS) - NETWORK_ROWS;
    return beyond_network <= count / 16 + LANES;
}

INLINE void order_rows(uint8* low, uint8* high) {
    const uint8 a = *low, b = *high;
    *low = a < b ? a : b;
    *high = a < b ? b : a;
}

// These are Batcher's odd-even merges ("Sorting networks and their applications", 1968). Each merges the two sorted
// halves of as many rows as its name says, which lie `step` apart.
INLINE void merge_4(uint8* rows, uint step) {
    order_rows(rows, rows + 2 * step), order_rows(rows + step, rows + 3 * step);
    order_rows(rows + step, rows + 2 * step);
}

INLINE void merge_8(uint8* rows, uint step) {
    merge_4(rows, 2 * step), merge_4(rows + step, 2 * step);
    UNROLL
    for (uint i = 1; i < 7; i += 2) order_rows(rows + i * step, rows + (i + 1) * step);
}

INLINE void sort_columns(uint8* rows) {
    UNROLL
    for (uint i = 0; i < NETWORK_ROWS; i += 4) {
        order_rows(rows + i, rows + i + 1), order_rows(rows + i + 2, rows + i + 3);
        merge_4(rows + i, 1);
    }
    merge_8(rows, 1), merge_8(rows + 8, 1);
    merge_8(rows, 2), merge_8(rows + 1, 2);
    UNROLL
    for (uint i = 1; i < NETWORK_ROWS - 1; i += 2) order_rows(rows + i, rows + i + 1);
}

// Transposes eight rows, with the shuffles that processors have an instruction for.
INLINE void transpose(uint8* rows) {
    uint8 pairs[8], quads[8];
    UNROLL
    for (uint i = 0; i < 8; i += 2) {
        const uint16 both = (uint16)(rows[i], rows[i + 1]);
        pairs[i] = both.s08194c5d, pairs[i + 1] = both.s2a3b6e7f;
    }
    UNROLL
    for (uint i = 0; i < 4; ++i) {
        const uint16 both = (uint16)(pairs[i / 2 * 4 + i % 2], pairs[i / 2 * 4 + i % 2 + 2]);
        quads[2 * i] = both.s018945cd, quads[2 * i + 1] = both.s23ab67ef;
    }
    UNROLL
    for (uint i = 0; i < 4; ++i) {
        const uint16 both = (uint16)(quads[i], quads[i + 4]);
        rows[i] = both.s012389ab, rows[i + 4] = both.s4567cdef;
    }
}

// Writes the tags of LANES cells in order, and up to NETWORK_ROWS words beyond them. Returns the number of tags.
INLINE uint sort_cells(cell_table table, uint first, uint* sorted) {
    const int8 sizes = as_int8(vload8(0, table.sizes + first));
    uint8 rows[NETWORK_ROWS];
    UNROLL
    for (int row = 0; row < NETWORK_ROWS; ++row) {
        rows[row] = sizes > row ? vload8(0, table.tags + first + row * ROW_LENGTH) : (uint8)UINT_MAX;
    }
    sort_columns(rows);
    transpose(rows);
    transpose(rows + LANES);
    size_t total = 0;
    uint any_size = 0;
    UNROLL
    for (uint lane = 0; lane < LANES; ++lane) {
        vstore8(rows[lane], 0, sorted + total);
        vstore8(rows[LANES + lane], 1, sorted + total);
        total += table.sizes[first + lane];
        any_size |= table.sizes[first + lane] + NETWORK_ROWS - 1;
    }
    if (any_size < 2 * NETWORK_ROWS) return (uint)total;

    NO_UNROLL
    for (uint cell = first; cell < first + LANES; sorted += table.sizes[cell++]) {
        NO_UNROLL
        for (uint row = NETWORK_ROWS; row < table.sizes[cell]; ++row) {
            uint tag = table.tags[row * ROW_LENGTH + cell];
            NO_UNROLL
            for (uint i = 0; i < row; ++i) {
                const uint other = sorted[i];
                sorted[i] = min(tag, other);
                tag = max(tag, other);
            }
            sorted[row] = tag;
        }
    }
    return (uint)total;
}

// Keys that differ may still have the same place in their tags. Those are neighbours, and are put in order here.
INLINE void settle_ties(CAPTURES(key) key, uint* tags, uint count, global const sort_key_t* keys, uint index_mask) {
    uint least_difference = UINT_MAX;
    VECTORIZE
    for (size_t i = 1; i < count; ++i) least_difference = min(least_difference, tags[i - 1] ^ tags[i]);
    if (least_difference > index_mask) return;
    NO_UNROLL
    for (uint i = 1; i < count; ++i) {
        const uint tag = tags[i];
        uint hole = i;
        NO_UNROLL
        for (; hole != 0 && (tags[hole - 1] ^ tag) <= index_mask; --hole) {
            if (kiln_key(key, keys[tags[hole - 1] & index_mask]) <= kiln_key(key, keys[tag & index_mask])) break;
            tags[hole] = tags[hole - 1];
        }
        tags[hole] = tag;
    }
}

INLINE void write_items(CAPTURES(key) key, columns to, columns from, uint* tags, uint count, uint index_mask) {
#if KEY_IS_TAG
    (void)from, (void)index_mask;
    const uint flipped = kiln_key(key, 0);  // An integer's order only flips some of its bits.
    VECTORIZE
    for (size_t i = 0; i < count; ++i) to.keys[i] = (sort_key_t)(tags[i] ^ flipped);
#else
    settle_ties(key, tags, count, from.keys, index_mask);
    NO_VECTORIZE
    UNROLL_PARTLY
    for (size_t i = 0; i < count; ++i) {
        const uint origin = tags[i] & index_mask;
        to.keys[i] = from.keys[origin];
        move_value(to, i, from, origin);
    }
#endif
}

// Sorts up to MAX_CELL_ITEMS items into `data`, from there or from `scratch`. If their keys are too crowded, it returns
// false and has moved nothing. `memory` has 1 + CELL_ROWS rows. As many items from `upcoming` on are prefetched.
INLINE bool try_sort_in_cells(CAPTURES(key) key, columns data, columns scratch, uint count, bool in_scratch,
                              key_range range, local uint* memory, columns upcoming) {
    const uint cells = (count + CELL_ITEMS - 1) / CELL_ITEMS;
    const cell_table table = {memory, memory + ROW_LENGTH, cells, (1U << bit_width(count - 1)) - 1};
    if (!fill_cells(key, table, data, in_scratch ? scratch : data, count, cut_range(range, cells))) return false;
    if (!KEY_IS_TAG && !in_scratch) copy_items(scratch, data, count);

    uint sorted[TAG_RUN + LANES * CELL_ROWS + NETWORK_ROWS];
    for (uint first = 0, done = 0; first < cells;) {
        uint size = 0;
        NO_UNROLL
        for (; first < cells && size < TAG_RUN; first += LANES) size += sort_cells(table, first, sorted + size);
        prefetch_items(columns_from(upcoming, done), size);
        write_items(key, columns_from(data, done), scratch, sorted, size, table.index_mask);
        done += size;
    }
    return true;
}
