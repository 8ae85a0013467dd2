// Generated from kernels/sort/cpu.cl by cmake/embed_kernels.cmake. Edit that file, not this one.
#pragma once

#include <kiln/detail/codegen/kernel_file.hpp>
#include <kiln/detail/kernels/sort/cpu_segment.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file sort_cpu{"sort/cpu.cl", {&sort_cpu_segment}, R"opencl(// Radix sort for a CPU device, where a work-group is one work-item on one core. The threads share a single pass through
// memory, on the highest bits in which the keys differ. Each bucket is then sorted by one thread, in its cache.
//
// Prelude: MAX_BUCKET_BITS, and what sort/cpu_segment.cl asks for.
// includes sort/cpu_segment.cl

#define MAX_BUCKETS (1 << MAX_BUCKET_BITS)

// What the threads tell each other: one of these for each chunk of the input.
typedef struct {
    ulong varying;
    index_t counts[MAX_BUCKETS];
} chunk_report;

typedef struct {
    index_t starts[MAX_BUCKETS + 1];
    uint count, ticket;
} bucket_list;

INLINE segment own_chunk(index_t count) {
    const index_t share = count / group_count(), first = group_id() * share;
    const segment chunk = {first, group_id() + 1 == group_count() ? count - first : share, false};
    return chunk;
}

INLINE digit_field bucket_field(global const chunk_report* reports, uint bucket_bits) {
    bits_t varying = 0;
    for (index_t chunk = 0; chunk < group_count(); ++chunk) varying |= (bits_t)reports[chunk].varying;
    return top_field(varying, bucket_bits);
}

KERNEL void survey(COLUMN_PARAMETERS(data), index_t count, global chunk_report* reports) {
    BIND_COLUMNS(data);
    const segment chunk = own_chunk(count);
    reports[group_id()].varying = varying_bits(data.keys + chunk.first, chunk.count, ordered_bits(data.keys[0]));
}

KERNEL void count_buckets(COLUMN_PARAMETERS(data), index_t count, uint bucket_bits, global chunk_report* reports) {
    BIND_COLUMNS(data);
    const segment chunk = own_chunk(count);
    const digit_field field = bucket_field(reports, bucket_bits);
    index_t counts[MAX_BUCKETS];
    count_field(counts, data.keys + chunk.first, chunk.count, field);
    for (uint bucket = 0; bucket <= field.mask; ++bucket) reports[group_id()].counts[bucket] = counts[bucket];
}

KERNEL void fill_buckets(COLUMN_PARAMETERS(data), COLUMN_PARAMETERS(scratch), index_t count, uint bucket_bits,
                         global const chunk_report* reports, global bucket_list* buckets) {
    BIND_COLUMNS(data);
    BIND_COLUMNS(scratch);
    const digit_field field = bucket_field(reports, bucket_bits);
    index_t places[MAX_BUCKETS], place = 0;
    for (uint bucket = 0; bucket <= field.mask; ++bucket) {
        for (index_t other = 0; other < group_count(); ++other) {
            if (other == group_id()) places[bucket] = place;
            place += reports[other].counts[bucket];
        }
    }
    if (group_id() == 0) {
        for (uint bucket = 0; bucket <= field.mask; ++bucket) buckets->starts[bucket] = places[bucket];
        buckets->starts[field.mask + 1] = count;
        buckets->count = field.mask + 1;
        buckets->ticket = 0;
    }
    const segment chunk = own_chunk(count);
    distribute(scratch, columns_from(data, chunk.first), chunk.count, places, field, false);
}

// Buckets go to whichever thread is free, since their sizes follow the keys.
KERNEL void sort_buckets(COLUMN_PARAMETERS(data), COLUMN_PARAMETERS(scratch), global bucket_list* buckets) {
    BIND_COLUMNS(data);
    BIND_COLUMNS(scratch);
    for (uint bucket = atomic_inc(&buckets->ticket); bucket < buckets->count; bucket = atomic_inc(&buckets->ticket)) {
        const segment whole = {buckets->starts[bucket], buckets->starts[bucket + 1] - buckets->starts[bucket], true};
        sort_segment(data, scratch, whole);
    }
}

// The whole sort in one launch, for inputs that are over before a second thread could wake.
KERNEL void sort_alone(COLUMN_PARAMETERS(data), COLUMN_PARAMETERS(scratch), index_t count) {
    BIND_COLUMNS(data);
    BIND_COLUMNS(scratch);
    const segment whole = {0, count, false};
    sort_segment(data, scratch, whole);
}
)opencl"};

}  // namespace kiln::detail::kernels
