// Sorts each segment of any writable ranges. Every order is a comparison here: merging suits all lengths at once, where
// a radix pass pays for 256 digits in each segment.
#pragma once

#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/strategy/hooks.hpp>
#include <kiln/detail/strategy/segmented/cpu.hpp>
#include <kiln/detail/strategy/segmented/gpu.hpp>
#include <kiln/detail/strategy/sort_ranges.hpp>

#include <cstddef>

namespace kiln::detail {

/// offset(i) is where segment i starts, which is where the one before it ends.
inline void sort_segments(call& run, const sort_job& job, std::size_t segment_count, load_hook offset,
                          binary_hook less) {
    if (segment_count == 0) return;
    const auto sort = run.device().kind == device_kind::cpu ? sort_segments_on_cpu : sort_segments_on_gpu;
    sort_as_items(run, job, less, [&](const trace& traced_less, const any_range& items) {
        sort(run, traced_less, items, job.count, trace_index(offset), segment_count);
    });
}

}  // namespace kiln::detail
