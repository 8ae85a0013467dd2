// The whole sort of a few items on a CPU device. It is a program of its own, because it builds so much faster.
//
// Prelude: what sort/cpu_ranks.cl asks for.
#include "sort/cpu_ranks.cl"

KERNEL void sort_few_items(JOB_PARAMETERS) {
    BIND_JOB;
    NO_UNROLL
    for (uint i = 0; i < count; ++i) {
        job.spare.keys[i] = job.data.keys[i];
        move_value(job.spare, i, job.data, i);
    }
    sort_few(key, job.data, job.spare, (uint)count);
}
