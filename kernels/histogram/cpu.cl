// A histogram for CPU devices, which needs no atomics. The first work-item adds its chunk to the sums themselves, and
// each other one to a table of its own. A second launch adds those tables to the sums.
//
// Prelude: what histogram/hooks.cl asks for.
#include "histogram/hooks.cl"

KERNEL void fill_tables(HISTOGRAM_PARAMETERS, global sum_t* tables) {
    BIND_HISTOGRAM;
    // pocl 7.1 adds each item twice if the loop that clears the table stands in a branch.
    global sum_t* table = group_id() == 0 ? job.sums : tables + (ulong)(group_id() - 1) * bins;
    const index_t cleared = group_id() == 0 ? 0 : bins;
    for (index_t bin = 0; bin < cleared; ++bin) table[bin] = 0;
    const chunk own = own_chunk(count / group_count() + 1, count);
    UNROLL_PARTLY
    for (ulong i = own.first; i < own.end; ++i) {
        const item_t item = kiln_load(job.load, i);
        const ulong bin = kiln_bin(job.bin, i, item);
        if (bin < bins) table[bin] += kiln_weight(job.weight, item);
    }
}

KERNEL void add_tables(global sum_t* sums, index_t offset, index_t bins, global const sum_t* tables, uint table_count) {
    const chunk own = own_chunk(bins / group_count() + 1, bins);
    for (uint table = 0; table < table_count; ++table) {
        for (ulong bin = own.first; bin < own.end; ++bin) sums[offset + bin] += tables[(ulong)table * bins + bin];
    }
}
