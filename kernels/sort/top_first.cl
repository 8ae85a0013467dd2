// A stable radix sort from the top digit down, for any GPU (after Stehle and Jacobsen, "A Memory Bandwidth-Efficient
// Hybrid Radix Sort on GPUs", 2017). Two splits leave buckets that fit local memory, where all other bits cost one more
// read and write, however long the keys are. No work-group ever waits for another.
//
// A level splits all segments, in three launches: count_digits, plan_split and split_tiles. The host knows nothing of
// the keys, and enqueues as many levels as the worst ones need. Those that have no segment do nothing. Last,
// sort_buckets brings everything to its end in the user's arrays.
//
// Keys that are crowded at every scale, such as those with few bits set, need many levels. Where sort/one_sweep.cl can
// run, the first sample therefore decides whether to give up, and leave the keys to its launches.
//
// A tile finds where its keys of a digit go by adding up to three rows of counts. Each chunk has a row that counts the
// chunks before it, and each tile one that counts the tiles before it in its chunk. The first of either needs none. So
// the first chunk's row holds where each digit starts, and a segment has as many rows as tiles.
//
// Prelude: what sort/work_lists.cl asks for.
#include "sort/count_digits.cl"
#include "sort/last_resort.cl"
#include "sort/plan_split.cl"
#include "sort/split_tiles.cl"
#include "sort/tile_sort.cl"

// `level` is the one after the last. Any segment that it has is left over, which takes very bad luck with the samples.
KERNEL void sort_buckets(JOB_PARAMETERS, LIST_PARAMETERS, uint level) {
    BIND_JOB;
    BIND_LISTS;
    local sort_storage storage;
    group_votes votes = open_votes(&storage.tile.votes);
    FOR_OWN_WORK(number, lists.sizes->buckets) {
        const bucket own = lists.buckets[number];
        const columns input = side_of(job, own.is_in_spare, own.first), output = columns_from(job.data, own.first);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (own.passes == 0) {
            copy_with_group(output, input, own.size);
        } else {
            sort_tile(&storage, &votes, key, input, output, columns_from(job.spare, own.first).values, own.size,
                      own.passes);
        }
    }
    FOR_OWN_WORK(number, lists.sizes->levels[level].segments) {
        const segment left = *segment_at(lists, level, number);
        sort_slowly(key, columns_from(job.data, left.first), columns_from(job.spare, left.first), left.size,
                    left.is_in_spare);
    }
}
