// Generated from kernels/histogram by cmake/embed_kernels.cmake. Edit those files, not this one.
#pragma once

#include <kiln/detail/kernels/group.hpp>
#include <kiln/detail/kernels/language.hpp>
#include <kiln/detail/kernels/port.hpp>
#include <kiln/detail/language/kernel_file.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file histogram_hooks{"histogram/hooks.cl", {&group_chunk, &language_captures}, R"opencl(// The traced functions of a histogram, which adds a weight to a bin for each item.
//
// Prelude: item_t; sum_t, an unsigned integer or a floating type of 4 or 8 bytes; what group/chunk.cl asks for; and:
//     load(i)         returns an item
//     bin(i, item)    returns its bin, and is called once for each item. One beyond the bins leaves the item out.
//     weight(item)    returns a sum_t
// includes group/chunk.cl
// includes language/captures.cl

typedef struct {
    CAPTURES(load) load;
    CAPTURES(bin) bin;
    CAPTURES(weight) weight;
    global sum_t* sums;
    index_t bins;
} histogram;

#define HISTOGRAM_PARAMETERS                                                                                     \
    PARAMETERS(load), PARAMETERS(bin), PARAMETERS(weight), COUNT_PARAMETERS, global sum_t *sums, index_t offset, \
        index_t bins
#define BIND_HISTOGRAM \
    BIND_COUNT;        \
    const histogram job = {INITIALIZER(load), INITIALIZER(bin), INITIALIZER(weight), sums + offset, bins}
)opencl"};

inline constexpr kernel_file histogram_cpu{"histogram/cpu.cl", {&histogram_hooks}, R"opencl(// A histogram for CPU devices, which needs no atomics. The first work-item adds its chunk to the sums themselves, and
// each other one to a table of its own. A second launch adds those tables to the sums.
//
// Prelude: what histogram/hooks.cl asks for.
// includes histogram/hooks.cl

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
)opencl"};

inline constexpr kernel_file histogram_gpu{"histogram/gpu.cl", {&histogram_hooks, &port_atomics, &port_workarounds}, R"opencl(// A histogram for GPUs. Each work-group adds its tiles to a table in local memory, and in the end adds that to the
// sums.
//
// If the bins fit the table, it holds 2^copy_bits copies of each side by side. With a copy for each bank, no two lanes
// get in each other's way, whatever the data. Otherwise the table is a cache. A slot belongs to the first bin that
// asks for it, and the other bins go straight to global memory. Common bins are likely to be first, which spares them
// the long queue at one global address. Each work-group has a hash of its own, so no two bins collide everywhere.
//
// Prelude: SLOT_BITS, for the size of the table; IS_CACHE; SUM_BYTES; SUM_IS_FLOATING; add_globally, the name of the
// atomic addition for a sum_t; and what histogram/hooks.cl and port/atomics.cl ask for.
// includes histogram/hooks.cl
// includes port/atomics.cl
// includes port/workarounds.cl

#define SLOTS (1U << SLOT_BITS)
#define NO_OWNER UINT_MAX

#if SUM_BYTES == 8
typedef ulong sum_bits;
#define SUM_ATOMIC(operation) atom_##operation
#else
typedef uint sum_bits;
#define SUM_ATOMIC(operation) atomic_##operation
#endif

typedef union {
    sum_bits bits;
    sum_t number;
} sum_word;

typedef struct {
    sum_bits sums[SLOTS];
    uint owners[IS_CACHE ? SLOTS : 1];
} table_storage;

INLINE void add_locally(local sum_bits* place, sum_t weight) {
#if SUM_IS_FLOATING
    for (sum_word seen = {0}, next;;) {
        const sum_bits expected = seen.bits;
        next.number = seen.number + weight;
        seen.bits = SUM_ATOMIC(cmpxchg)(place, expected, next.bits);
        if (seen.bits == expected) return;
    }
#else
    SUM_ATOMIC(add)(place, weight);
#endif
}

INLINE void add_item(local table_storage* table, histogram job, uint copy_bits, ulong i, item_t item) {
    const ulong bin = kiln_bin(job.bin, i, item);
    if (bin >= job.bins) return;
    const sum_t weight = kiln_weight(job.weight, item);
#if IS_CACHE
    (void)copy_bits;
    const uint slot = (uint)bin * (0x9e3779b1U * (2 * (uint)group_id() + 1)) >> (32 - SLOT_BITS);
    const uint owner = bin < NO_OWNER ? atomic_cmpxchg(&table->owners[slot], NO_OWNER, (uint)bin) : 0;
    if (owner == NO_OWNER || owner == bin) {
        add_locally(&table->sums[slot], weight);
    } else {
        add_globally(job.sums + bin, weight);
    }
#else
    add_locally(&table->sums[(uint)bin << copy_bits | (local_id() & ((1U << copy_bits) - 1))], weight);
#endif
}

// Each lane starts with another copy, and so with another bank.
INLINE sum_t sum_of_copies(local const table_storage* table, uint copy_bits, uint entry) {
    sum_t sum = 0;
    for (uint copy = 0; copy < 1U << copy_bits; ++copy) {
        const sum_word word = {table->sums[entry << copy_bits | ((entry + copy) & ((1U << copy_bits) - 1))]};
        sum += word.number;
    }
    return sum;
}

KERNEL void add_tiles(HISTOGRAM_PARAMETERS, uint copy_bits) {
    BIND_HISTOGRAM;
    local table_storage table;
    chunk rest = {(ulong)group_id() * TILE_SIZE, count};
    const uint entries = rest.first >= rest.end ? 0 : IS_CACHE ? SLOTS : (uint)bins;
    for (uint slot = local_id(); slot < entries << copy_bits; slot += GROUP_SIZE) {
        table.sums[slot] = 0;
        if (IS_CACHE) table.owners[slot] = NO_OWNER;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    NO_UNROLL
    for (; fills_tile(rest); rest.first += (ulong)group_count() * TILE_SIZE) {
        item_t items[ITEMS_PER_THREAD];
        UNROLL
        for (uint k = 0; k < ITEMS_PER_THREAD; ++k) items[k] = kiln_load(job.load, item_index(rest.first, k));
        UNROLL
        for (uint k = 0; k < ITEMS_PER_THREAD; ++k)
            add_item(&table, job, copy_bits, item_index(rest.first, k), items[k]);
    }
    NO_UNROLL
    for (ulong i = item_index(rest.first, 0); i < rest.end; i += GROUP_SIZE) {
        add_item(&table, job, copy_bits, i, kiln_load(job.load, i));
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint entry = local_id(); entry < entries; entry += GROUP_SIZE) {
        const sum_t sum = sum_of_copies(&table, copy_bits, entry);
        if (sum != 0) add_globally(job.sums + (IS_CACHE ? table.owners[entry] : entry), sum);
    }
}
)opencl"};

}  // namespace kiln::detail::kernels
