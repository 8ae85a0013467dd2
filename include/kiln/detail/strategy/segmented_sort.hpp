// Sorts each segment of any writable ranges. Every order is a comparison here: merging suits all lengths at once, where
// a radix pass pays for 256 digits in each segment.
#pragma once

#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/strategy/segmented/cpu.hpp>
#include <kiln/detail/strategy/segmented/gpu.hpp>
#include <kiln/detail/strategy/sort_ranges.hpp>

#include <cstddef>
#include <functional>

namespace kiln::detail {

/// From a segment's number to where it starts, which is where the one before it ends.
using offset_function = std::function<index_expr(const index_expr&)>;

inline void sort_segments(call& run, const sort_job& job, std::size_t segment_count, const offset_function& offset,
                          const compare_function& less) {
    if (job.count < 2 || segment_count == 0) return;
    const trace offsets([&](trace& record) { record.result = node_of(offset(index_parameter(record))); });
    const segment_list segments{offsets, segment_count};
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
