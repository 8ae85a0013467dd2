// Radix sort for a CPU device, where a work-group is one work-item on one core.
//
// In a round, the threads split a segment together, on the highest bits in which its keys differ. The first round
// splits the whole input, and for most inputs that is all. A bucket that is crowded, which is to say too much for one
// thread's share, is split in the next round. At the end each bucket is sorted by one thread, in its cache.
//
// Prelude: MAX_BUCKET_BITS, from 2 to MAX_DIGIT_BITS, and what sort/cpu_segment.cl and sort/cpu_stage.cl ask for.
#include "sort/cpu_segment.cl"
#include "sort/cpu_stage.cl"

// A segment gets buckets in proportion to its size, so a round has no more than the first. A crowded segment gets at
// least four.
#define MAX_BUCKETS (1 << MAX_BUCKET_BITS)
#define MAX_CROWDED (MAX_BUCKETS / 4)

// What a thread tells the others about its chunk of each crowded segment.
typedef struct {
    ulong varying[MAX_CROWDED];
    index_t counts[MAX_BUCKETS];  // one segment's after another's
} thread_report;

typedef struct {
    uint count;
    segment segments[MAX_CROWDED];
} crowd;

// Written by the first thread alone, but for the ticket.
typedef struct {
    crowd crowds[2];  // this round's and the next one's, by turns
    uint bucket_count, ticket;
    segment buckets[KEY_DIGITS * MAX_BUCKETS];
} agenda;

typedef struct {
    index_t count;  // of the whole input
    uint bucket_bits, number;
    global thread_report* reports;
    global agenda* work;
} split_round;

#define ROUND_PARAMETERS                                                                                  \
    COLUMN_PARAMETERS(from), index_t count, uint bucket_bits, uint number, global thread_report *reports, \
        global agenda *work
#define BIND_ROUND(name) \
    BIND_COLUMNS(from);  \
    const split_round name = {count, bucket_bits, number, reports, work}

INLINE uint crowded_count(split_round now) { return now.number == 0 ? 1 : now.work->crowds[now.number % 2].count; }

INLINE segment crowded_segment(split_round now, uint i) {
    const segment everything = {0, now.count, false};
    return now.number == 0 ? everything : now.work->crowds[now.number % 2].segments[i];
}

INLINE segment own_chunk(segment whole) {
    const index_t share = whole.count / group_count(), skipped = group_id() * share;
    const bool is_last = group_id() + 1 == group_count();
    const segment chunk = {whole.first + skipped, is_last ? whole.count - skipped : share, whole.in_scratch};
    return chunk;
}

// Its mask is 0 if the segment's keys are all equal.
INLINE digit_field bucket_field(split_round now, uint i) {
    bits_t varying = 0;
    for (index_t thread = 0; thread < group_count(); ++thread) varying |= (bits_t)now.reports[thread].varying[i];
    return top_field(varying, bit_width(((ulong)crowded_segment(now, i).count << now.bucket_bits) / now.count) - 1);
}

// Only the highest bit that varies is wanted, so the search ends once that is the key's highest.
KERNEL void survey(ROUND_PARAMETERS) {
    BIND_ROUND(now);
    for (uint i = 0; i < crowded_count(now); ++i) {
        const segment whole = crowded_segment(now, i), chunk = own_chunk(whole);
        const bits_t reference = ordered_bits(from.keys[whole.first]);
        bits_t varying = 0;
        for (index_t done = 0; done < chunk.count && bit_width(varying) < 8 * KEY_DIGITS; done += 4096) {
            varying |= varying_bits(from.keys + chunk.first + done, min(chunk.count - done, (index_t)4096), reference);
        }
        reports[group_id()].varying[i] = varying;
    }
}

KERNEL void count_buckets(ROUND_PARAMETERS) {
    BIND_ROUND(now);
    for (uint i = 0, row = 0; i < crowded_count(now); ++i) {
        const segment chunk = own_chunk(crowded_segment(now, i));
        const digit_field field = bucket_field(now, i);
        if (field.mask == 0) continue;
        index_t counts[MAX_BUCKETS];
        count_field(counts, from.keys + chunk.first, chunk.count, field);
        for (uint bucket = 0; bucket <= field.mask; ++bucket) reports[group_id()].counts[row++] = counts[bucket];
    }
}

INLINE void schedule(split_round now, segment bucket, index_t crowded_items) {
    global crowd* const next = &now.work->crowds[(now.number + 1) % 2];
    if (bucket.count > crowded_items) {
        next->segments[next->count++] = bucket;
    } else if (bucket.count != 0) {
        now.work->buckets[now.work->bucket_count++] = bucket;
    }
}

// A bucket of more than `crowded_items` is left to the next round. The stages may be null.
KERNEL void fill_buckets(ROUND_PARAMETERS, COLUMN_PARAMETERS(to), COLUMN_PARAMETERS(stages), index_t crowded_items) {
    BIND_ROUND(now);
    BIND_COLUMNS(to);
    BIND_COLUMNS(stages);
    if (group_id() == 0) {
        work->crowds[(number + 1) % 2].count = 0;
        if (number == 0) work->bucket_count = work->ticket = 0;
    }
    for (uint i = 0, row = 0; i < crowded_count(now); ++i) {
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
        for (uint digit = 0; digit <= field.mask; ++digit, ++row) {
            bucket.first += bucket.count;
            bucket.count = 0;
            for (index_t thread = 0; thread < group_count(); ++thread) {
                if (thread == group_id()) places[digit] = bucket.first + bucket.count;
                bucket.count += reports[thread].counts[row];
            }
            largest = max(largest, bucket.count);
            if (group_id() == 0 && !finishes) schedule(now, bucket, crowded_items);
        }
        // Where few buckets take most of the items, their ends stay in cache anyway.
        if (stages.keys != 0 && largest < whole.count / 64) {
            const columns own_stages = columns_from(stages, group_id() * MAX_BUCKETS * STAGE_ITEMS);
            distribute_in_stages(to, own_items, chunk.count, places, field, own_stages);
        } else {
            distribute(to, own_items, chunk.count, places, field, false);
        }
    }
}

// Buckets go to whichever thread is free, since their sizes follow the keys. The last round's may be the largest, so
// they go first.
KERNEL void sort_buckets(COLUMN_PARAMETERS(data), COLUMN_PARAMETERS(scratch), global agenda* work) {
    BIND_COLUMNS(data);
    BIND_COLUMNS(scratch);
    for (uint taken = atomic_inc(&work->ticket); taken < work->bucket_count; taken = atomic_inc(&work->ticket)) {
        sort_segment(data, scratch, work->buckets[work->bucket_count - 1 - taken]);
    }
}

// The whole sort in one launch, for inputs that are over before a second thread could wake.
KERNEL void sort_alone(COLUMN_PARAMETERS(data), COLUMN_PARAMETERS(scratch), index_t count) {
    BIND_COLUMNS(data);
    BIND_COLUMNS(scratch);
    const segment whole = {0, count, false};
    sort_segment(data, scratch, whole);
}
