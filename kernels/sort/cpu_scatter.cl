// Moves one thread's items to their buckets, in their order.
//
// Output that does not fit the cache goes through write buffers (Wassenberg and Sanders, "Engineering a Multi-core
// Radix Sort", 2011). Items wait in a small buffer for their bucket, and leave as whole cache lines, which the
// processor need not read first. An item's slot in its buffer is its index in the output, modulo the buffer's length.
//
// Prelude: what sort/cpu_bucket_map.cl asks for.
#include "port/stream.cl"
#include "sort/cpu_bucket_map.cl"
#include "sort/cpu_workspace.cl"

#define ITEM_BYTES (sizeof(sort_key_t) + VALUE_BYTES)
#define BUFFER_ITEMS \
    (ITEM_BYTES <= 4 ? 64U : ITEM_BYTES <= 8 ? 32U : ITEM_BYTES <= 16 ? 16U : ITEM_BYTES <= 32 ? 8U : 4U)

INLINE size_t write_buffer_bytes(bucket_map map) { return map.buckets * BUFFER_ITEMS * ITEM_BYTES; }

// This is for a bucket's first and last buffer, whose other slots stand for items of another bucket or thread.
INLINE void write_part(columns to, columns buffer, index_t first, index_t end) {
    NO_UNROLL
    for (index_t i = first; i < end; ++i) {
        to.keys[i] = buffer.keys[i % BUFFER_ITEMS];
        move_value(to, i, buffer, i % BUFFER_ITEMS);
    }
}

typedef struct {
    columns to, buffers;
    const index_t *starts, *offsets;  // of this thread's part of each bucket
} write_buffers;

NOT_INLINE void write_full_buffer(const write_buffers* all, size_t bucket) {
    const index_t end = all->offsets[bucket];
    const columns buffer = columns_from(all->buffers, bucket * BUFFER_ITEMS);
    if (end - all->starts[bucket] < BUFFER_ITEMS) {
        write_part(all->to, buffer, all->starts[bucket], end);
        return;
    }
    const columns lines = columns_from(all->to, end - BUFFER_ITEMS);
    if (!try_stream(lines.keys, buffer.keys, BUFFER_ITEMS * sizeof(sort_key_t)))
        copy_keys(lines.keys, buffer.keys, BUFFER_ITEMS);
    if (!try_stream(lines.values, buffer.values, BUFFER_ITEMS * VALUE_BYTES))
        copy_words(lines.values, buffer.values, BUFFER_ITEMS * VALUE_WORDS);
}

// This loop and the next would run out of registers if they were inlined.
NOT_INLINE void scatter_buffered(const write_buffers* all, index_t* offsets, columns from, size_t count,
                                 const uint* buckets) {
    const columns buffers = all->buffers;
    UNROLL_PARTLY
    for (size_t i = 0; i < count; ++i) {
        const size_t bucket = buckets[i], slot = offsets[bucket]++ % BUFFER_ITEMS;
        buffers.keys[bucket * BUFFER_ITEMS + slot] = from.keys[i];
        move_value(buffers, bucket * BUFFER_ITEMS + slot, from, i);
        if (slot == BUFFER_ITEMS - 1) write_full_buffer(all, bucket);
    }
}

// A batch takes all its offsets before it writes, for the reason that `distribute` gives.
NOT_INLINE void scatter_directly(columns to, index_t* offsets, columns from, size_t count, const uint* buckets) {
    size_t i = 0;
    NO_UNROLL
    for (; i != count / BATCH * BATCH; i += BATCH) {
        size_t taken[BATCH];
        sort_key_t keys[BATCH];
        load_batch(taken, buckets + i);
        UNROLL
        for (uint j = 0; j < BATCH; ++j) keys[j] = from.keys[i + j], taken[j] = offsets[taken[j]]++;
        UNROLL
        for (uint j = 0; j < BATCH; ++j)
            put_item(row(rows_of(to), taken[j]), keys[j], row(rows_of(from), i + j), false);
    }
    NO_UNROLL
    for (; i < count; ++i) put_item(columns_from(to, offsets[buckets[i]]++), from.keys[i], columns_from(from, i), true);
}

// `offsets` says where this thread's part of each bucket starts.
NOT_INLINE void scatter(columns to, columns from, index_t count, bucket_map map, index_t* offsets, bool is_buffered,
                        workspace own) {
    global sort_key_t* const buffered_keys = (global sort_key_t*)own.start;
    const columns buffers = {buffered_keys, (global value_word_t*)(buffered_keys + map.buckets * BUFFER_ITEMS)};
    index_t starts[MAX_BUCKETS];
    NO_UNROLL
    for (uint bucket = 0; bucket < map.buckets; ++bucket) starts[bucket] = offsets[bucket];
    const write_buffers all = {to, buffers, starts, offsets};
    for (index_t done = 0; done < count; done += STRIP) {
        const uint size = (uint)min(count - done, (index_t)STRIP);
        uint buckets[STRIP];
        prefetch_items(columns_from(from, done + 4 * STRIP), STRIP);
        find_buckets(map, from.keys + done, size, buckets);
        if (is_buffered) {
            scatter_buffered(&all, offsets, columns_from(from, done), size, buckets);
        } else {
            scatter_directly(to, offsets, columns_from(from, done), size, buckets);
        }
    }
    if (!is_buffered) return;
    for (uint bucket = 0; bucket < map.buckets; ++bucket) {
        const index_t end = offsets[bucket];
        write_part(to, columns_from(buffers, bucket * BUFFER_ITEMS), max(starts[bucket], end - end % BUFFER_ITEMS),
                   end);
    }
    finish_streams();
}
