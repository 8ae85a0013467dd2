// The first half of the radix sort for a CPU device, where a work-group is one work-item on one core.
//
// In a round, the threads together split a segment into buckets that fit a core's cache. A round takes two launches:
// count_buckets counts the keys, and fill_buckets moves them. The first round splits the whole input, and most inputs
// need no other. A bucket that is oversized, meaning too large for one thread's share, is split in the next round.
// sort/cpu_segment.cl then sorts each bucket.
//
// Prelude: CACHED_ITEMS, as in sort/cpu_segment.cl; and what sort/cpu_scatter.cl asks for.
#include "sort/cpu_scatter.cl"
#include "sort/cpu_work_list.cl"

typedef struct {
    index_t count;  // the size of the whole input
    uint bucket_bits, number;
    global work_list* work;
    global index_t* counts;  // for each thread, a cell for each bucket of each segment
} split_round;

#define ROUND_PARAMETERS                                                                                               \
    PARAMETERS(key), COLUMN_PARAMETERS(from), COUNT_PARAMETERS, uint bucket_bits, uint number, global work_list *work, \
        global index_t *all_counts
#define BIND_ROUND(name) \
    BIND(key);           \
    BIND_COUNT;          \
    BIND_COLUMNS(from);  \
    const split_round name = {count, bucket_bits, number, work, all_counts}

INLINE uint oversized_count(split_round this_round) {
    return this_round.number == 0 ? this_round.count != 0
                                  : (uint)this_round.work->oversized_counts[this_round.number % 2];
}

INLINE segment oversized_segment(split_round this_round, uint i) {
    const segment everything = {0, this_round.count, false};
    return this_round.number == 0 ? everything
                                  : oversized_list(this_round.work, this_round.bucket_bits, this_round.number)[i];
}

INLINE global index_t* counts_of(split_round this_round, index_t thread) {
    return this_round.counts + (thread << this_round.bucket_bits);
}

INLINE segment own_chunk(segment whole) {
    const index_t share = whole.count / group_count(), skipped = group_id() * share;
    const bool is_last = group_id() + 1 == group_count();
    const segment chunk = {whole.first + skipped, is_last ? whole.count - skipped : share, whole.in_scratch};
    return chunk;
}

// Each thread works the map out for itself, which takes less time than another launch would.
INLINE bucket_map map_segment(CAPTURES(key) key, split_round this_round, columns from, segment whole, uint* lines) {
    const uint buckets = (uint)(((ulong)whole.count << this_round.bucket_bits) / this_round.count);
    return map_buckets(key, from.keys + whole.first, whole.count, buckets, lines);
}

// An increment must wait for the previous one of the same counter, so neighbours use different sets.
NOT_INLINE void count_chunk(bucket_map map, global const sort_key_t* keys, index_t count, global index_t* result) {
    index_t counts[2][MAX_BUCKETS];
    for (uint bucket = 0; bucket < map.buckets; ++bucket) counts[0][bucket] = counts[1][bucket] = 0;
    for (index_t done = 0; done < count; done += STRIP, keys += STRIP) {
        const uint size = (uint)min(count - done, (index_t)STRIP);
        uint buckets[STRIP];
        prefetch_continuation(keys + 4 * STRIP, STRIP * sizeof(sort_key_t));
        const bool is_one_key = map.is_one_key && varying_bits(map.key, keys, size) == 0;
        find_buckets(map, keys, is_one_key ? 1 : size, buckets);
        if (is_one_key) {
            counts[0][buckets[0]] += size;
            continue;
        }
        size_t i = 0;
        NO_UNROLL
        for (; i != size / BATCH * BATCH; i += BATCH) {
            size_t batch[BATCH];
            load_batch(batch, buckets + i);
            UNROLL
            for (uint j = 0; j < BATCH; ++j) ++counts[j % 2][batch[j]];
        }
        NO_UNROLL
        for (; i < size; ++i) ++counts[0][buckets[i]];
    }
    NO_UNROLL
    for (uint bucket = 0; bucket < map.buckets; ++bucket) result[bucket] = counts[0][bucket] + counts[1][bucket];
}

KERNEL void count_buckets(ROUND_PARAMETERS) {
    BIND_ROUND(this_round);
    for (uint i = 0, cell = 0; i < oversized_count(this_round); ++i) {
        const segment whole = oversized_segment(this_round, i), chunk = own_chunk(whole);
        uint lines[LINES];
        const bucket_map map = map_segment(key, this_round, from, whole, lines);
        count_chunk(map, from.keys + chunk.first, chunk.count, counts_of(this_round, group_id()) + cell);
        cell += map.buckets;
    }
}

INLINE void schedule(split_round this_round, segment bucket, index_t max_bucket_items) {
    const uint next = this_round.number + 1;
    if (bucket.count > max_bucket_items) {
        oversized_list(this_round.work, this_round.bucket_bits, next)[this_round.work->oversized_counts[next % 2]++] =
            bucket;
    } else if (bucket.count != 0) {
        bucket_list(this_round.work, this_round.bucket_bits)[this_round.work->bucket_count++] = bucket;
    }
}

// Moves the items to their buckets. A bucket of more than `max_bucket_items` is left to the next round.
KERNEL void fill_buckets(ROUND_PARAMETERS, COLUMN_PARAMETERS(to), index_t max_bucket_items, global uchar* workspaces,
                         uint workspace_bytes) {
    BIND_ROUND(this_round);
    BIND_COLUMNS(to);
    if (group_id() == 0) {
        work->oversized_counts[(number + 1) % 2] = 0;
        if (number == 0) work->bucket_count = work->ticket = 0;
    }
    for (uint i = 0, cell = 0; i < oversized_count(this_round); ++i) {
        const segment whole = oversized_segment(this_round, i), chunk = own_chunk(whole);
        uint lines[LINES];
        const bucket_map map = map_segment(key, this_round, from, whole, lines);
        index_t offsets[MAX_BUCKETS], largest = 0;
        segment bucket = {whole.first, 0, !whole.in_scratch};
        for (uint digit = 0; digit < map.buckets; ++digit, ++cell) {
            bucket.first += bucket.count;
            bucket.count = 0;
            NO_UNROLL
            for (index_t thread = 0; thread < group_count(); ++thread) {
                if (thread == group_id()) offsets[digit] = bucket.first + bucket.count;
                bucket.count += counts_of(this_round, thread)[cell];
            }
            largest = max(largest, bucket.count);
            const bool is_sorted = map.is_one_key && bucket.count == whole.count;
            if (group_id() == 0 && !is_sorted) schedule(this_round, bucket, max_bucket_items);
        }
        const columns own_items = columns_from(from, chunk.first);
        if (map.is_one_key && largest == whole.count) {
            if (whole.in_scratch) copy_items(columns_from(to, chunk.first), own_items, chunk.count);
            continue;
        }
        // Write buffers do not pay if the output stays in the caches, or if a few buckets take most of it.
        const bool is_buffered =
            whole.count / 4 > CACHED_ITEMS && largest < whole.count / 32 && write_buffer_bytes(map) <= workspace_bytes;
        scatter(to, own_items, chunk.count, map, offsets, is_buffered, own_workspace(workspaces, workspace_bytes));
    }
}
