// A sample sort in two launches, for an input of fewer than GROUP_SIZE tiles, whose time would otherwise be that of its
// many launches. The first sorts each tile into `spare`, and beside them a random sample. Evenly spaced keys of the
// sample are the splitters. In the second launch, a work-group cuts every tile at two neighbouring splitters, brings
// the pieces together where they belong, and sorts them there. Each work-item looks after one tile.
//
// Long keys that are crowded at every scale would cost both launches a pass for each byte. A tile that meets those may
// give up, by writing the sort's seed to `verdict`, and sort/one_sweep.cl then sorts the untouched input.
//
// Prelude: MAY_GIVE_UP, which is 0 or 1; and what sort/tile_sort.cl asks for, with values of at most one word.
#include "sort/sample.cl"
#include "sort/tile_sort.cl"

#define SAMPLE_PARAMETERS global sort_key_t *sample_keys, global value_word_t *sample_values, uint sample_size
#define VERDICT_PARAMETERS global uint *verdict, uint seed

// There are twice as many buckets as would just fit, so that few overflow.
INLINE uint bucket_count(uint count, uint tile_size) { return (uint)groups_in_use(tile_size, 2 * count); }

// The middle work-group takes the sample, which is the longest task. Those at the ends are the first to share a compute
// unit. The sample's values are never read.
KERNEL void sort_tiles_and_sample(JOB_PARAMETERS, SAMPLE_PARAMETERS, uint tile_size, VERDICT_PARAMETERS) {
    BIND_JOB;
    local sort_storage storage;
    const index_t middle = group_count() / 2, first = (group_id() - (group_id() > middle)) * tile_size;
    const bool is_sample = group_id() == middle;
    if (is_past_limit(is_sample ? 0 : first, count)) return;
    group_votes votes = open_votes(&storage.tile.votes);
    if (is_sample) {
        sort_key_t keys[ITEMS_PER_THREAD];
        FOR_ROUNDS(i) {
            const uint stratum = min(i * GROUP_SIZE + local_id(), sample_size - 1);
            keys[i] = job.data.keys[sampled_index(stratum, sample_size, count, seed)];
        }
        FOR_ROUNDS(i) sample_keys[i * GROUP_SIZE + local_id()] = keys[i];
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    columns input = side_of(job, false, first), output = side_of(job, true, first);
    input.keys = is_sample ? sample_keys : input.keys;
    output.keys = is_sample ? sample_keys : output.keys;
    input.values = is_sample ? sample_values : input.values;
    output.values = is_sample ? sample_values : output.values;
    const uint size = is_sample ? sample_size : (uint)min((index_t)tile_size, count - first);
    const bool is_sorted = sort_tile(&storage, &votes, key, input, output, 0, size, plan_by_estimate(MAY_GIVE_UP));
    if (MAY_GIVE_UP && !is_sorted && local_id() == 0) atomic_xchg(verdict, seed);
}

// A work-item's tile, which is empty if there are fewer tiles than work-items.
typedef struct {
    CAPTURES(key) key;
    global const sort_key_t* keys;
    uint first, size;
} sorted_tile;

// A place in the output, and how many items of the work-item's tile go before it.
typedef struct {
    uint rank, own;
} cut;

// Counts the tile's keys that are less than bits[0], and those less than bits[1]. Where `takes_equal` says so, a count
// includes the equal ones. The two searches overlap their round trips to memory.
INLINE uint2 count_below(sorted_tile tile, const bits_t* bits, const bool* takes_equal) {
    uint counts[2] = {0, 0};
    NO_UNROLL
    for (uint step = (1U << bit_width(tile.size)) / 2; step != 0; step /= 2) {
        UNROLL
        for (uint i = 0; i < 2; ++i) {
            const uint next = min(counts[i] + step, tile.size);
            const bits_t found = kiln_key(tile.key, tile.keys[tile.first + next - 1]);
            counts[i] = (found < bits[i]) | (takes_equal[i] & (found == bits[i])) ? next : counts[i];
        }
    }
    return (uint2)(counts[0], counts[1]);
}

INLINE group_sums sum_over_tiles(local sort_storage* storage, uint number) {
    barrier(CLK_LOCAL_MEM_FENCE);
    return group_sum(&storage->tile.rank.scan, number, GROUP_SIZE);
}

// The keys that equal a splitter. A cut among them takes those of the earlier tiles first, which keeps the sort stable.
typedef struct {
    cut start;
    uint own;  // how many are in the work-item's tile
    group_sums sums;
} equal_keys;

INLINE equal_keys sum_equals(local sort_storage* storage, uint lower, uint upper) {
    const cut start = {sum_over_tiles(storage, lower).all, lower};
    return (equal_keys){start, upper - lower, sum_over_tiles(storage, upper - lower)};
}

INLINE cut cut_after(equal_keys equals, uint taken) {
    taken = min(taken, equals.sums.all);
    return (cut){equals.start.rank + taken, equals.start.own + min(EXCESS(taken, equals.sums.lower), equals.own)};
}

// Finds the cuts before and after the work-group's bucket, and returns whether all keys between them are equal.
//
// A splitter that is frequent in the sample is worth a second search. It divides its equals as it divides those in the
// sample, which the last work-item searches in place of a tile. Any other splitter cuts before its equals.
INLINE bool cut_out_bucket(local sort_storage* storage, sorted_tile tile, sorted_tile sample, uint buckets, cut* cuts) {
    bits_t splitters[2];
    bool is_frequent[2];
    uint at[2];
    UNROLL
    for (uint i = 0; i < 2; ++i) {
        at[i] = clamp(((uint)group_id() + i) * sample.size / buckets, 1U, sample.size - 2);
        global const sort_key_t* found = sample.keys + at[i];
        splitters[i] = kiln_key(tile.key, *found);
        const bits_t before = kiln_key(tile.key, found[-1]), after = kiln_key(tile.key, found[1]);
        is_frequent[i] = splitters[i] == before || splitters[i] == after;
    }

    const bool has_sample = local_id() == GROUP_SIZE - 1, is_one_key = splitters[0] == splitters[1];
    sorted_tile searched = tile;
    if (has_sample) searched.keys = sample.keys, searched.first = 0, searched.size = sample.size;
    const bool first_search[2] = {false, is_one_key}, second_search[2] = {true, true};
    uint2 lower = count_below(searched, splitters, first_search), upper = lower;
    if (is_one_key) {
        upper = lower.yy, lower = lower.xx;
    } else if (is_frequent[0] || is_frequent[1]) {
        upper = count_below(searched, splitters, second_search);
    }

    local uint* fractions = storage->tile.rank.counters.words[0];  // They count in 2^-32.
    UNROLL
    for (uint i = 0; i < 2; ++i) {
        const uint bucket = (uint)group_id() + i;
        uint2 run = i == 0 ? (uint2)(lower.x, upper.x) : (uint2)(lower.y, upper.y);
        if (has_sample) fractions[i] = is_frequent[i] ? ((at[i] - run.x) << 16) / (run.y - run.x) << 16 : 0;
        if (!is_frequent[i]) run.y = run.x;
        if (has_sample || bucket == 0 || bucket == buckets) run = bucket == 0 ? 0 : tile.size;
        const equal_keys equals = sum_equals(storage, run.x, run.y);
        cuts[i] = cut_after(equals, mul_hi(fractions[i], equals.sums.all));
    }
    return is_one_key && group_id() != 0 && group_id() + 1 != buckets;
}

// The pieces of the tiles between two cuts, laid end to end. They borrow the counters' memory.
typedef struct {
    local uint *starts, *sources;
} piece_list;

INLINE piece_list list_pieces(local sort_storage* storage, sorted_tile tile, cut from, cut to) {
    local uint* words = storage->tile.rank.counters.words[0];
    const piece_list pieces = {words, words + GROUP_SIZE};
    const uint start = sum_over_tiles(storage, to.own - from.own).lower;
    pieces.starts[local_id()] = start;
    pieces.sources[local_id()] = tile.first + from.own;
    barrier(CLK_LOCAL_MEM_FENCE);
    return pieces;
}

// Returns the index in `spare` of an item of the pieces.
INLINE uint source_of(piece_list pieces, uint item) {
    uint piece = 0;
    UNROLL
    for (uint step = GROUP_SIZE / 2; step != 0; step /= 2) piece += pieces.starts[piece + step] <= item ? step : 0;
    return pieces.sources[piece] + item - pieces.starts[piece];
}

#define ITEMS_IN_FLIGHT 4

INLINE void gather_pieces(piece_list pieces, columns from, columns to, uint size) {
    NO_UNROLL
    for (uint first = local_id(); first < size; first += ITEMS_IN_FLIGHT * GROUP_SIZE) {
        sort_key_t keys[ITEMS_IN_FLIGHT];
        value_word_t values[ITEMS_IN_FLIGHT];
        UNROLL
        for (uint i = 0; i < ITEMS_IN_FLIGHT; ++i) {
            const uint source = source_of(pieces, min(first + i * GROUP_SIZE, size - 1));
            keys[i] = from.keys[source];
            if (VALUE_WORDS == 1) values[i] = from.values[source];
        }
        UNROLL
        for (uint i = 0; i < ITEMS_IN_FLIGHT; ++i) {
            if (first + i * GROUP_SIZE >= size) continue;
            to.keys[first + i * GROUP_SIZE] = keys[i];
            if (VALUE_WORDS == 1) to.values[first + i * GROUP_SIZE] = values[i];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

KERNEL void sort_between_splitters(JOB_PARAMETERS, SAMPLE_PARAMETERS, uint tile_size, VERDICT_PARAMETERS) {
    BIND_JOB;
    (void)sample_values;
    local sort_storage storage;
    const uint buckets = bucket_count((uint)count, tile_size);
    if (MAY_GIVE_UP && *verdict == seed) return;
    if (is_past_limit(0, count) || is_past_limit(group_id(), buckets)) return;
    group_votes votes = open_votes(&storage.tile.votes);
    const uint first = local_id() * tile_size;
    const sorted_tile tile = {key, job.spare.keys, first, min(tile_size, EXCESS((uint)count, first))};
    const sorted_tile sample = {key, sample_keys, 0, sample_size};
    cut cuts[2];
    const bool is_sorted = cut_out_bucket(&storage, tile, sample, buckets, cuts) && TAKES_SHORT_CUTS;

    // Now and then a bucket is too long for a tile. It is then cut at one of its own keys, until a part is short
    // enough.
    NO_UNROLL
    for (cut from = cuts[0], to = cuts[1]; from.rank < cuts[1].rank;) {
        const piece_list pieces = list_pieces(&storage, tile, from, to);
        const uint size = to.rank - from.rank;
        if (size > TILE_SIZE) {
            const bits_t pivot = kiln_key(key, job.spare.keys[source_of(pieces, size / 2)]);
            const bits_t both[2] = {pivot, pivot};
            const bool takes_equal[2] = {false, true};
            const uint2 run = count_below(tile, both, takes_equal);
            const equal_keys equals = sum_equals(&storage, run.x, run.y);
            to = cut_after(equals, EXCESS(from.rank + TILE_SIZE, equals.start.rank));
            continue;
        }
        const columns part = columns_from(job.data, from.rank);
        gather_pieces(pieces, job.spare, part, size);
        if (!is_sorted) sort_tile(&storage, &votes, key, part, part, 0, size, plan_by_estimate(false));
        from = to;
        to = cuts[1];
    }
}
