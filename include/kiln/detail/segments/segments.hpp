// The calls that take offsets. Segment i holds the items from offset i up to offset i + 1. Their work is shared out by
// items, so its time does not depend on the lengths of the segments.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/range/any_range.hpp>
#include <kiln/detail/range/bounded.hpp>
#include <kiln/detail/reduce/reduce.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/detail/scan/job.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>

namespace kiln::detail {

/// Offsets that a launch checks first. If one decreases or exceeds `end`, there are no segments, and that is a fault.
class checked_offsets {
public:
    /// The elements of `offsets` are numbers of 64 bits.
    checked_offsets(checked_call& call, any_range offsets, const item_count& count, const item_count& end);

    std::size_t most_segments() const { return most_segments_; }

    /// These two are for a trace.
    index_expr segments() const { return index_expr(load_bytes(segments_, first_index())); }
    index_expr operator[](const index_expr& segment) const { return index_expr(offsets_.load(segment)); }

private:
    any_range offsets_;
    std::size_t most_segments_;
    device_memory segments_;
};

/// The result refers to `offsets`.
template <class Range>
checked_offsets check_on_device(checked_call& call, const Range& offsets, const item_count& count,
                                const item_count& end) {
    static_assert(std::is_integral_v<number_t<typename Range::value_type>>, "kiln: give the offsets as integers");
    return {call, detail::erase_input<std::uint64_t>(offsets), count, end};
}

struct segmented_values {
    const any_range& values;
    item_count count;
    const checked_offsets& offsets;
    binary_hook combine;
};

/// Writes `init` combined with the values of each segment. Scratch is two values and two indices for each tile.
void reduce_segments(device_call& call, const segmented_values& input, start_hook init, const any_range& output);

/// With `init`, the scan is exclusive. The output may be the values. Scratch is a byte for each of those.
void scan_segments(device_call& call, const segmented_values& input, std::optional<start_hook> init,
                   const any_range& output);

/// `body` is a trace whose parameters are a segment and a rank in it, both of 64 bits.
void expand_segments(device_call& call, const checked_offsets& offsets, const trace& body);

}  // namespace kiln::detail

#ifndef KILN_SEPARATE_COMPILATION
#include <kiln/detail/segments/segments.ipp>
#endif
