// A sample sort in two launches, for an input of up to GROUP_SIZE tiles, whose time would otherwise be that of its many
// launches. The first sorts each tile into `spare`, and beside them a random sample. Evenly spaced keys of the sample
// are the splitters. In the second launch, a work-group cuts every tile at two neighbouring splitters, brings the
// pieces together where they belong, and sorts them there. Each work-item looks after one tile.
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

// The last work-group takes the sample. Its values are never read.
KERNEL void sort_tiles_and_sample(JOB_PARAMETERS, SAMPLE_PARAMETERS, uint tile_size, VERDICT_PARAMETERS) {
    BIND_JOB;
    local sort_storage storage;
    const index_t first = group_id() * tile_size;
    const bool is_sample = group_id() + 1 == group_count();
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

// For each of two keys, counts those of the tile that are less, or with `takes_equal` not greater. The two searches
// overlap their round trips to memory.
INLINE void count_below(sorted_tile tile, const bits_t* bits, bool takes_equal, uint* counts) {
    counts[0] = counts[1] = 0;
    NO_UNROLL
    for (uint step = (1U << bit_width(tile.size)) / 2; step != 0; step /= 2) {
        UNROLL
        for (uint i = 0; i < 2; ++i) {
            const uint next = min(counts[i] + step, tile.size);
            const bits_t found = kiln_key(tile.key, tile.keys[tile.first + next - 1]);
            counts[i] = (found < bits[i]) | (takes_equal & (found == bits[i])) ? next : counts[i];
        }
    }
}

INLINE group_sums sum_over_tiles(local sort_storage* storage, uint number) {
    barrier(CLK_LOCAL_MEM_FENCE);
    return group_sum(&storage->tile.rank.scan, number, GROUP_SIZE);
}

// Cuts among the keys that equal a splitter, as near to `wanted` as it can. The tile has `lower` keys before those, and
// `equal` of them. The earlier tiles give theirs first, which keeps the sort stable.
INLINE cut cut_near(local sort_storage* storage, uint lower, uint equal, uint wanted) {
    const uint all_lower = sum_over_tiles(storage, lower).all;
    const group_sums equals = sum_over_tiles(storage, equal);
    const uint taken = min(EXCESS(wanted, all_lower), equals.all);
    const cut result = {all_lower + taken, lower + min(EXCESS(taken, equals.lower), equal)};
    return result;
}

// Finds the cuts before and after the work-group's bucket. Only a splitter that is frequent in the sample is worth a
// second search, and any other cuts before its equals.
INLINE void cut_out_bucket(local sort_storage* storage, sorted_tile tile, global const sort_key_t* sample,
                           uint sample_size, uint count, uint buckets, cut* cuts) {
    bits_t splitters[2];
    bool is_frequent[2];
    uint lower[2], upper[2] = {0, 0};
    UNROLL
    for (uint i = 0; i < 2; ++i) {
        const uint at = clamp(((uint)group_id() + i) * sample_size / buckets, 1U, sample_size - 2);
        splitters[i] = kiln_key(tile.key, sample[at]);
        const bits_t before = kiln_key(tile.key, sample[at - 1]), after = kiln_key(tile.key, sample[at + 1]);
        is_frequent[i] = splitters[i] == before || splitters[i] == after;
    }
    count_below(tile, splitters, false, lower);
    if (is_frequent[0] || is_frequent[1]) count_below(tile, splitters, true, upper);
    UNROLL
    for (uint i = 0; i < 2; ++i) {
        const uint bucket = (uint)group_id() + i;
        const uint before = bucket == 0 ? 0 : bucket == buckets ? tile.size : lower[i];
        const bool has_equals = is_frequent[i] && bucket != 0 && bucket != buckets;
        cuts[i] = cut_near(storage, before, has_equals ? upper[i] - lower[i] : 0, count / buckets * bucket);
    }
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
    cut cuts[2];
    cut_out_bucket(&storage, tile, sample_keys, sample_size, (uint)count, buckets, cuts);

    // Now and then a bucket is too long for a tile. It is then cut at one of its own keys, until a part is short
    // enough.
    NO_UNROLL
    for (cut from = cuts[0], to = cuts[1]; from.rank < cuts[1].rank;) {
        const piece_list pieces = list_pieces(&storage, tile, from, to);
        const uint size = to.rank - from.rank;
        if (size > TILE_SIZE) {
            const bits_t pivot = kiln_key(key, job.spare.keys[source_of(pieces, size / 2)]);
            const bits_t both[2] = {pivot, pivot};
            uint lower[2], upper[2];
            count_below(tile, both, false, lower);
            count_below(tile, both, true, upper);
            to = cut_near(&storage, lower[0], upper[0] - lower[0], from.rank + TILE_SIZE);
            continue;
        }
        const columns part = columns_from(job.data, from.rank);
        gather_pieces(pieces, job.spare, part, size);
        sort_tile(&storage, &votes, key, part, part, 0, size, plan_by_estimate(false));
        from = to;
        to = cuts[1];
    }
}
