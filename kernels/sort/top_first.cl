// A stable radix sort from the top digit down, for any GPU (after Stehle and Jacobsen, "A Memory Bandwidth-Efficient
// Hybrid Radix Sort on GPUs", 2017). Two splits leave buckets that fit local memory, where all other bits cost one more
// read and write, however long the keys are. No work-group needs to wait for another.
//
// A level splits all segments, in three steps: count_digits, plan_split and split_tiles. The host knows nothing of the
// keys, and enqueues as many levels as the worst ones need. Those that have no segment do nothing. Each step is a
// launch, but where work-groups may wait for each other, all levels beyond the usual ones share one. Last, sort_buckets
// brings everything to its end in the user's arrays.
//
// Keys that are crowded at every scale, such as those with few bits set, need many levels. Where sort/one_sweep.cl can
// run, the first sample therefore decides whether to give up, and leave the keys to that.
//
// An argsort's first level gets the user's keys in place of `data`'s. It always moves them, and makes their indices as
// it does.
//
// A tile finds where its keys of a digit go by adding up to three rows of counts. Each chunk has a row that counts the
// chunks before it, and each tile one that counts the tiles before it in its chunk. The first of either needs none. So
// the first chunk's row holds where each digit starts, and a segment has as many rows as tiles.
//
// Prelude: JOINS_STEPS, which is 1 if steps can share a launch; and what sort/work_lists.cl and group/steps.cl ask for.
#include "group/steps.cl"
#include "sort/count_digits.cl"
#include "sort/last_resort.cl"
#include "sort/plan_split.cl"
#include "sort/split_tiles.cl"
#include "sort/tile_sort.cl"

KERNEL void count_digits(JOB_PARAMETERS, LIST_PARAMETERS, uint level, uint may_give_up, uint seed) {
    BIND_JOB;
    BIND_LISTS;
    local count_storage storage;
    count_chunks(&storage, job, lists, level, (uint)group_id(), may_give_up, seed + level);
}

KERNEL void plan_split(LIST_PARAMETERS, uint level) {
    BIND_LISTS;
    local plan_storage storage;
    plan_splits(&storage, lists, level, (uint)group_id());
}

KERNEL void split_tiles(JOB_PARAMETERS, LIST_PARAMETERS, uint level) {
    BIND_JOB;
    BIND_LISTS;
    local split_storage storage;
    split_own_tiles(&storage, job, lists, level, (uint)group_id());
}

#if JOINS_STEPS

// Runs all steps of the levels from `first` up to `end`. The usual levels would take a twentieth longer this way.
KERNEL void split_the_rest(JOB_PARAMETERS, LIST_PARAMETERS, uint first, uint end, uint seed) {
    BIND_JOB;
    BIND_LISTS;
    local union {
        count_storage count;
        plan_storage plan;
        split_storage split;
    } storage;
    local uint slot;
    if (lists.sizes->levels[first].segments == 0) return;
    const uint parts = (uint)group_count();
    step_runner steps = start_steps((global step_counters*)lists.sizes->step_counters, 3 * (end - first) * parts);
    for (uint ticket; (ticket = next_part(&slot, &steps)) < steps.tickets;) {
        const uint step = ticket / parts % 3, level = first + ticket / parts / 3, own_part = ticket % parts;
        enter_step(&steps, ticket - own_part);
        // Each work-group draws one part of an empty level's first step, so none goes on to wait for the others.
        if (lists.sizes->levels[level].segments == 0) return;
        if (step == 0) {
            count_chunks(&storage.count, job, lists, level, own_part, false, seed + level);
        } else if (step == 1) {
            plan_splits(&storage.plan, lists, level, own_part);
        } else {
            split_own_tiles(&storage.split, job, lists, level, own_part);
        }
    }
}

#endif

// `level` is the one after the last. Any segment that it has is left over, which takes very bad luck with the samples.
KERNEL void sort_buckets(JOB_PARAMETERS, LIST_PARAMETERS, uint level) {
    BIND_JOB;
    BIND_LISTS;
    local sort_storage storage;
    group_votes votes = open_votes(&storage.tile.votes);
    FOR_WORK_OF((uint)group_id(), number, lists.sizes->buckets) {
        const bucket own = lists.buckets[number];
        const columns input = side_of(job, own.is_in_spare, own.first), output = columns_from(job.data, own.first);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (own.passes == 0) {
            copy_with_group(output, input, own.size);
        } else {
            sort_tile(&storage, &votes, key, input, output, columns_from(job.spare, own.first).values, own.size,
                      plan_of(own.passes));
        }
    }
    FOR_WORK_OF((uint)group_id(), number, lists.sizes->levels[level].segments) {
        const segment left = *segment_at(lists, level, number);
        sort_slowly(key, columns_from(job.data, left.first), columns_from(job.spare, left.first), left.size,
                    left.is_in_spare);
    }
}
