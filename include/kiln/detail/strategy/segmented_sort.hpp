// Sorts each segment of any writable ranges. Every order is a comparison here: merging suits all lengths at once, where
// a radix pass pays for 256 digits in each segment.
#pragma once

#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/strategy/segmented/cpu.hpp>
#include <kiln/detail/strategy/segmented/gpu.hpp>
#include <kiln/detail/strategy/sort_ranges.hpp>

namespace kiln::detail {

inline void sort_segments(call& run, const sort_job& job, const segment_list& segments, const compare_function& less) {
    if (job.count < 2 || segments.count == 0) return;
    const auto sort_on_device = run.device().kind == device_kind::cpu ? sort_segments_on_cpu : sort_segments_on_gpu;
    const auto sort = [&](const any_range& items, const key_function& element_of) {
        sort_on_device(run, trace_comparator(items.bytes, less, element_of), items, job.count, segments);
    };
    const any_range records = side_by_side(job.keys, job.values);
    if (records.bytes <= max_merge_item_bytes) return sort(records, [](symbol item) { return item; });
    const index_order order(run, job.count);
    sort(plain_range(order.memory()), [&](symbol item) { return job.keys.load(order.index_in(item)); });
    order.apply_to(records);
}

}  // namespace kiln::detail
