// Radix sort for a CPU device, where a work-group is one work-item on one core.
//
// In a round, the threads split a segment together, on the highest bits in which its keys differ. The first round
// splits the whole input, and for most inputs that is all. A bucket that is crowded, which is to say too much for one
// thread's share, is split in the next round. At the end each bucket is sorted by one thread, in its cache.
//
// Prelude: MAX_BUCKET_BITS, from 2 to MAX_DIGIT_BITS, and what sort/cpu_segment.cl asks for.
#include "sort/cpu_segment.cl"

#define MAX_BUCKETS (1 << MAX_BUCKET_BITS)

// A segment gets buckets in proportion to its size, and a crowded one at least four. So a round has at most
// 2^bucket_bits buckets, and a quarter as many segments.
INLINE uint most_crowded(uint bucket_bits) { return 1U << (bucket_bits - 2); }

// Written by the first thread alone, but for the ticket. Three lists of segments follow it: the crowded ones of the
// even rounds, those of the odd rounds, and the buckets that are left to single threads.
typedef struct {
    index_t crowded_counts[2], bucket_count;
    uint ticket;
} work_list;

INLINE global segment* crowded_list(global work_list* work, uint bucket_bits, uint round_number) {
    return (global segment*)(work + 1) + round_number % 2 * most_crowded(bucket_bits);
}

INLINE global segment* bucket_list(global work_list* work, uint bucket_bits) {
    return (global segment*)(work + 1) + 2 * most_crowded(bucket_bits);
}

typedef struct {
    CAPTURES(key) key;
    index_t count;  // of the whole input
    uint bucket_bits, number;
    global work_list* work;
    global bits_t* varying;  // for each segment, a cell for each thread
    global index_t* counts;  // for each thread, a cell for each bucket of each segment
} split_round;

#define ROUND_PARAMETERS                                                                                            \
    PARAMETERS(key), COLUMN_PARAMETERS(from), index_t count, uint bucket_bits, uint number, global work_list *work, \
        global bits_t *all_varying, global index_t *all_counts
#define BIND_ROUND(name) \
    BIND(key);           \
    BIND_COLUMNS(from);  \
    const split_round name = {key, count, bucket_bits, number, work, all_varying, all_counts}

INLINE uint crowded_count(split_round now) {
    return now.number == 0 ? 1 : (uint)now.work->crowded_counts[now.number % 2];
}

INLINE segment crowded_segment(split_round now, uint i) {
    const segment everything = {0, now.count, false};
    return now.number == 0 ? everything : crowded_list(now.work, now.bucket_bits, now.number)[i];
}

INLINE global index_t* counts_of(split_round now, index_t thread) { return now.counts + (thread << now.bucket_bits); }

INLINE segment own_chunk(segment whole) {
    const index_t share = whole.count / group_count(), skipped = group_id() * share;
    const bool is_last = group_id() + 1 == group_count();
    const segment chunk = {whole.first + skipped, is_last ? whole.count - skipped : share, whole.in_scratch};
    return chunk;
}

// Its mask is 0 if the segment's keys are all equal.
INLINE digit_field bucket_field(split_round now, uint i) {
    bits_t varying = 0;
    for (index_t thread = 0; thread < group_count(); ++thread) varying |= now.varying[i * group_count() + thread];
    return top_field(now.key, varying,
                     bit_width(((ulong)crowded_segment(now, i).count << now.bucket_bits) / now.count) - 1);
}

// Only the highest bit that varies is wanted, so the search ends once that is the key's highest.
KERNEL void survey(ROUND_PARAMETERS) {
    BIND_ROUND(now);
    for (uint i = 0; i < crowded_count(now); ++i) {
        const segment whole = crowded_segment(now, i), chunk = own_chunk(whole);
        const bits_t reference = kiln_key(key, from.keys[whole.first]);
        bits_t varying = 0;
        for (index_t done = 0; done < chunk.count && bit_width(varying) < 8 * KEY_DIGITS; done += 4096) {
            varying |=
                varying_bits(key, from.keys + chunk.first + done, min(chunk.count - done, (index_t)4096), reference);
        }
        now.varying[i * group_count() + group_id()] = varying;
    }
}

KERNEL void count_buckets(ROUND_PARAMETERS) {
    BIND_ROUND(now);
    for (uint i = 0, cell = 0; i < crowded_count(now); ++i) {
        const segment chunk = own_chunk(crowded_segment(now, i));
        const digit_field field = bucket_field(now, i);
        if (field.mask == 0) continue;
        index_t counts[MAX_BUCKETS];
        count_field(counts, from.keys + chunk.first, chunk.count, field);
        for (uint bucket = 0; bucket <= field.mask; ++bucket) counts_of(now, group_id())[cell++] = counts[bucket];
    }
}

INLINE void schedule(split_round now, segment bucket, index_t crowded_items) {
    const uint next = now.number + 1;
    if (bucket.count > crowded_items) {
        crowded_list(now.work, now.bucket_bits, next)[now.work->crowded_counts[next % 2]++] = bucket;
    } else if (bucket.count != 0) {
        bucket_list(now.work, now.bucket_bits)[now.work->bucket_count++] = bucket;
    }
}

// A bucket of more than `crowded_items` is left to the next round.
KERNEL void fill_buckets(ROUND_PARAMETERS, COLUMN_PARAMETERS(to), index_t crowded_items, global uchar* workspaces,
                         uint workspace_bytes) {
    BIND_ROUND(now);
    BIND_COLUMNS(to);
    if (group_id() == 0) {
        work->crowded_counts[(number + 1) % 2] = 0;
        if (number == 0) work->bucket_count = work->ticket = 0;
    }
    for (uint i = 0, cell = 0; i < crowded_count(now); ++i) {
        const segment whole = crowded_segment(now, i), chunk = own_chunk(whole);
        const digit_field field = bucket_field(now, i);
        const columns own_items = columns_from(from, chunk.first);
        if (field.mask == 0) {
            if (whole.in_scratch) copy_items(columns_from(to, chunk.first), own_items, chunk.count);
            continue;
        }
        const bool finishes = field.shift == 0 && whole.in_scratch;  // its buckets hold equal keys, in the data
        index_t places[MAX_BUCKETS], largest = 0;
        segment bucket = {whole.first, 0, !whole.in_scratch};
        for (uint digit = 0; digit <= field.mask; ++digit, ++cell) {
            bucket.first += bucket.count;
            bucket.count = 0;
            for (index_t thread = 0; thread < group_count(); ++thread) {
                if (thread == group_id()) places[digit] = bucket.first + bucket.count;
                bucket.count += counts_of(now, thread)[cell];
            }
            largest = max(largest, bucket.count);
            if (group_id() == 0 && !finishes) schedule(now, bucket, crowded_items);
        }
        // Where few buckets take most of the items, their ends stay in cache anyway.
        if (largest < whole.count / 64 && staging_bytes(field) <= workspace_bytes) {
            distribute_in_stages(to, own_items, chunk.count, places, field, own_workspace(workspaces, workspace_bytes));
        } else {
            distribute(rows_of(to), rows_of(own_items), chunk.count, places, field, false);
        }
    }
}

// Buckets go to whichever thread is free, since their sizes follow the keys. The last round's may be the largest, so
// they go first.
KERNEL void sort_buckets(JOB_PARAMETERS, uint bucket_bits, global work_list* work, global uchar* workspaces,
                         uint workspace_bytes) {
    BIND_JOB;
    for (uint taken = atomic_inc(&work->ticket); taken < work->bucket_count; taken = atomic_inc(&work->ticket)) {
        const segment bucket = bucket_list(work, bucket_bits)[work->bucket_count - 1 - taken];
        sort_segment(key, job.data, job.spare, bucket, own_workspace(workspaces, workspace_bytes));
    }
}

// The whole sort in one launch, for inputs that are over before a second thread could wake.
KERNEL void sort_alone(JOB_PARAMETERS) {
    BIND_JOB;
    const segment whole = {0, count, false};
    const workspace none = {0, 0};
    sort_segment(key, job.data, job.spare, whole, none);
}
