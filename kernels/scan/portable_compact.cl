// Stream compaction for any GPU. One launch counts the kept items of each chunk, and the next copies them. No
// work-group waits for another, and no votes are needed: a tile's flags pass through local memory, where one work-item
// turns each row of 32 into a mask. An item's rank is then that of its row, plus the bits below its own.
//
// Prelude: what scan/compact_hooks.cl asks for, with at most 32 items for each work-item.
#include "scan/compact_hooks.cl"

#define ROW_SIZE 32
#define ROWS ((TILE_SIZE + ROW_SIZE - 1) / ROW_SIZE)

typedef struct {
    union {
        uchar bytes[ROWS * ROW_SIZE];
        uint4 packs[ROWS][2];
    } flags;
    item_t kept[TILE_SIZE];
    uint2 rows[ROWS];  // a mask, and the rank of the row's first kept item
    group_scan_storage scan;
} compact_storage;

// Returns a bit for each of the work-item's items that is kept.
INLINE uint load_and_test_tile(compact_hooks hooks, chunk tile, item_t* items) {
    uint kept = 0;
    UNROLL
    for (uint k = 0; k < ITEMS_PER_THREAD; ++k) {
        kept |= (uint)load_and_test(hooks, tile, local_id(), k * GROUP_SIZE, &items[k]) << k;
    }
    return kept;
}

INLINE uint test_tile(compact_hooks hooks, chunk rest, item_t* items) {
    return fills_tile(rest) ? load_and_test_tile(hooks, full_tile(rest.first), items)
                            : load_and_test_tile(hooks, rest, items);
}

// The chunks are taken from the last to the first, which leaves in the cache what the next launch reads first.
KERNEL void reduce_chunks(HOOK_PARAMETERS, CHUNK_PARAMETERS, global value_t* totals) {
    BIND_HOOKS;
    BIND_CHUNKS;
    local group_scan_storage storage;
    value_t kept = 0;
    const index_t number = group_count() - 1 - group_id();
    if (is_past_limit((ulong)number * chunk_size, count)) return;
    for (chunk rest = chunk_at((ulong)number * chunk_size, chunk_size, count); rest.first < rest.end;
         rest.first += TILE_SIZE) {
        item_t items[ITEMS_PER_THREAD];
        kept += popcount(test_tile(hooks, rest, items));
    }
    kept = group_sum(&storage, kept, GROUP_SIZE).all;
    if (local_id() == 0) totals[number] = kept;
}

// The product gathers the low bits of a word's four bytes at its top.
INLINE uint mask_of_flags(uint4 flags) {
    const uint4 nibbles = flags * 0x10204080 >> 28;
    return nibbles.x | nibbles.y << 4 | nibbles.z << 8 | nibbles.w << 12;
}

// Fills in the rows, and returns the number of kept items.
INLINE uint rank_rows(local compact_storage* storage, uint kept) {
    UNROLL
    for (uint k = 0; k < ITEMS_PER_THREAD; ++k) storage->flags.bytes[k * GROUP_SIZE + local_id()] = kept >> k & 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    local const uint4* packs = storage->flags.packs[min(local_id(), ROWS - 1U)];
    const uint mask = mask_of_flags(packs[0]) | mask_of_flags(packs[1]) << 16;
    const group_sums sums = group_sum(&storage->scan, popcount(mask), ROWS);
    if (local_id() < ROWS) storage->rows[local_id()] = (uint2)(mask, (uint)sums.lower);
    barrier(CLK_LOCAL_MEM_FENCE);
    return (uint)sums.all;
}

KERNEL void scan_chunks(HOOK_PARAMETERS, CHUNK_PARAMETERS, global const value_t* totals) {
    BIND_HOOKS;
    BIND_CHUNKS;
    local compact_storage storage;
    if (is_past_limit((ulong)group_id() * chunk_size, count)) {
        finish_if_first(hooks);
        return;
    }
    for (uint i = TILE_SIZE + local_id(); i < ROWS * ROW_SIZE; i += GROUP_SIZE) storage.flags.bytes[i] = 0;
    value_t position = 0;
    for (index_t other = local_id(); other < group_id(); other += GROUP_SIZE) position += totals[other];
    position = group_sum(&storage.scan, position, GROUP_SIZE).all;

    chunk rest = own_chunk(chunk_size, count);
    for (; rest.first < rest.end; rest.first += TILE_SIZE) {
        item_t items[ITEMS_PER_THREAD];
        const uint kept = test_tile(hooks, rest, items), kept_count = rank_rows(&storage, kept);
        UNROLL
        for (uint k = 0; k < ITEMS_PER_THREAD; ++k) {
            const uint index = k * GROUP_SIZE + local_id();
            const uint2 row = storage.rows[index / ROW_SIZE];
            const uint rank = row.y + popcount(row.x & ((1U << index % ROW_SIZE) - 1));
            if (kept >> k & 1) storage.kept[rank] = items[k];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLL_PARTLY
        for (uint i = local_id(); i < kept_count; i += GROUP_SIZE)
            kiln_store(hooks.store, position + i, storage.kept[i]);
        position += kept_count;
    }
    if (rest.end == count && local_id() == 0) kiln_finish(hooks.finish, position);
}
