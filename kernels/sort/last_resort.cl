// One work-group sorts a range of any length by merging, in global memory. Each item finds its place in the merge of
// two runs by a binary search. This is slow, and is there only so that the result never depends on the luck of a
// sample.
//
// Prelude: what sort/columns.cl asks for.
#include "port/workarounds.cl"
#include "sort/columns.cl"

INLINE void merge_runs(CAPTURES(key) key, columns from, columns to, index_t size, index_t run) {
    NO_UNROLL
    for (index_t own = local_id(); own < size; own += GROUP_SIZE) {
        const index_t other = (own & ~(run - 1)) ^ run;
        const sort_key_t own_key = from.keys[own];
        const bits_t bits = kiln_key(key, own_key);
        index_t passed = 0, most = min(run, EXCESS(size, other));
        while (passed < most) {
            const index_t middle = passed + (most - passed) / 2;
            const bits_t others = kiln_key(key, from.keys[other + middle]);
            const bool is_before = others < bits || (others == bits && other < own);
            passed = is_before ? middle + 1 : passed;
            most = is_before ? most : middle;
        }
        to.keys[(own & ~run) + passed] = own_key;
        move_value(to, (own & ~run) + passed, from, own);
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
}

// The result ends in `data`. A pass whose runs are longer than the range just copies it.
INLINE void sort_slowly(CAPTURES(key) key, columns data, columns spare, index_t size, bool is_in_spare) {
    NO_UNROLL
    for (index_t run = 1; run < size || is_in_spare; is_in_spare = !is_in_spare) {
        const columns from = {is_in_spare ? spare.keys : data.keys, is_in_spare ? spare.values : data.values};
        const columns to = {is_in_spare ? data.keys : spare.keys, is_in_spare ? data.values : spare.values};
        merge_runs(key, from, to, size, run);
        run = run < size ? add_sat(run, run) : run;
    }
}
