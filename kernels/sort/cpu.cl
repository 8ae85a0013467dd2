// A radix sort for a CPU device, where a work-group is one work-item on one core. It starts from the most significant
// digit.
//
// In a round, the threads together split a segment into buckets, by the highest bits in which its keys differ. A round
// takes three launches: survey finds those bits, count_buckets counts the keys, and fill_buckets moves them. The first
// round splits the whole input, and most inputs need no other. A bucket that is oversized, meaning too large for one
// thread's share, is split in the next round. At the end, each bucket is sorted by one thread within its cache.
//
// Prelude: MAX_BUCKET_BITS, from 2 to MAX_DIGIT_BITS; and what sort/cpu_segment.cl asks for.
#include "sort/cpu_segment.cl"

#define MAX_BUCKETS (1 << MAX_BUCKET_BITS)

// A segment gets buckets in proportion to its size, and an oversized one gets at least four. A round therefore has at
// most 2^bucket_bits buckets, and a quarter as many segments.
INLINE uint max_oversized(uint bucket_bits) { return 1U << (bucket_bits - 2); }

// Only the first thread writes the work list, except for `ticket`. Three lists of segments follow it in memory: the
// oversized ones of the even rounds, those of the odd rounds, and the buckets that are left to single threads.
typedef struct {
    index_t oversized_counts[2], bucket_count;
    uint ticket;
} work_list;

INLINE global segment* oversized_list(global work_list* work, uint bucket_bits, uint round_number) {
    return (global segment*)(work + 1) + round_number % 2 * max_oversized(bucket_bits);
}

INLINE global segment* bucket_list(global work_list* work, uint bucket_bits) {
    return (global segment*)(work + 1) + 2 * max_oversized(bucket_bits);
}

typedef struct {
    CAPTURES(key) key;
    index_t count;  // the size of the whole input
    uint bucket_bits, number;
    global work_list* work;
    global bits_t* varying;  // for each segment, a cell for each thread
    global index_t* counts;  // for each thread, a cell for each bucket of each segment
} split_round;

#define ROUND_PARAMETERS                                                                                               \
    PARAMETERS(key), COLUMN_PARAMETERS(from), COUNT_PARAMETERS, uint bucket_bits, uint number, global work_list *work, \
        global bits_t *all_varying, global index_t *all_counts
#define BIND_ROUND(name) \
    BIND(key);           \
    BIND_COUNT;          \
    BIND_COLUMNS(from);  \
    const split_round name = {key, count, bucket_bits, number, work, all_varying, all_counts}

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

// Returns the bits by which a segment is split. The field's mask is 0 if the segment's keys are all equal.
INLINE digit_field bucket_field(split_round this_round, uint i) {
    bits_t varying = 0;
    for (index_t thread = 0; thread < group_count(); ++thread)
        varying |= this_round.varying[i * group_count() + thread];
    return top_field(
        this_round.key, varying,
        bit_width(((ulong)oversized_segment(this_round, i).count << this_round.bucket_bits) / this_round.count) - 1);
}

// Finds the bits in which each segment's keys differ. Only the highest such bit is wanted, so the search ends early
// once the key's top bit is among them.
KERNEL void survey(ROUND_PARAMETERS) {
    BIND_ROUND(this_round);
    for (uint i = 0; i < oversized_count(this_round); ++i) {
        const segment whole = oversized_segment(this_round, i), chunk = own_chunk(whole);
        const bits_t reference = kiln_key(key, from.keys[whole.first]);
        bits_t varying = 0;
        for (index_t done = 0; done < chunk.count && bit_width(varying) < 8 * KEY_DIGITS; done += 4096) {
            varying |=
                varying_bits(key, from.keys + chunk.first + done, min(chunk.count - done, (index_t)4096), reference);
        }
        this_round.varying[i * group_count() + group_id()] = varying;
    }
}

KERNEL void count_buckets(ROUND_PARAMETERS) {
    BIND_ROUND(this_round);
    for (uint i = 0, cell = 0; i < oversized_count(this_round); ++i) {
        const segment chunk = own_chunk(oversized_segment(this_round, i));
        const digit_field field = bucket_field(this_round, i);
        if (field.mask == 0) continue;
        index_t counts[MAX_BUCKETS];
        count_field(counts, from.keys + chunk.first, chunk.count, field);
        for (uint bucket = 0; bucket <= field.mask; ++bucket)
            counts_of(this_round, group_id())[cell++] = counts[bucket];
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
        const digit_field field = bucket_field(this_round, i);
        const columns own_items = columns_from(from, chunk.first);
        if (field.mask == 0) {
            if (whole.in_scratch) copy_items(columns_from(to, chunk.first), own_items, chunk.count);
            continue;
        }
        // After a split on the lowest bits into the user's arrays, each bucket holds equal keys and needs no more work.
        const bool finishes = field.shift == 0 && whole.in_scratch;
        index_t offsets[MAX_BUCKETS], largest = 0;
        segment bucket = {whole.first, 0, !whole.in_scratch};
        for (uint digit = 0; digit <= field.mask; ++digit, ++cell) {
            bucket.first += bucket.count;
            bucket.count = 0;
            for (index_t thread = 0; thread < group_count(); ++thread) {
                if (thread == group_id()) offsets[digit] = bucket.first + bucket.count;
                bucket.count += counts_of(this_round, thread)[cell];
            }
            largest = max(largest, bucket.count);
            if (group_id() == 0 && !finishes) schedule(this_round, bucket, max_bucket_items);
        }
        // If a few buckets take most of the items, their ends stay in the cache without write buffers.
        if (largest < whole.count / 64 && write_buffer_bytes(field) <= workspace_bytes) {
            distribute_buffered(to, own_items, chunk.count, offsets, field, own_workspace(workspaces, workspace_bytes));
        } else {
            distribute(rows_of(to), rows_of(own_items), chunk.count, offsets, field, false);
        }
    }
}

// Each bucket goes to whichever thread is free, because their sizes depend on the keys. The last round's buckets may be
// the largest, so they go first.
KERNEL void sort_buckets(JOB_PARAMETERS, uint bucket_bits, global work_list* work, global uchar* workspaces,
                         uint workspace_bytes) {
    BIND_JOB;
    for (uint taken = atomic_inc(&work->ticket); taken < work->bucket_count; taken = atomic_inc(&work->ticket)) {
        const segment bucket = bucket_list(work, bucket_bits)[work->bucket_count - 1 - taken];
        sort_segment(key, job.data, job.spare, bucket, own_workspace(workspaces, workspace_bytes));
    }
}

// Does the whole sort in one launch of one thread, for inputs that are sorted before a second thread could wake.
KERNEL void sort_alone(JOB_PARAMETERS) {
    BIND_JOB;
    const segment whole = {0, count, false};
    const workspace none = {0, 0};
    sort_segment(key, job.data, job.spare, whole, none);
}
