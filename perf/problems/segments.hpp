// Divides the keys of a segmented sort into segments.
#pragma once

#include "problems/problems.hpp"

#include <cstddef>
#include <vector>

namespace perf {

/// Returns the m + 1 offsets of the workload's m segments. The last segment is cut short to end with the keys.
std::vector<segment_offset> segment_offsets(const workload& load);

/// Tells which segment a key is in. Without offsets, all keys are in one.
class segment_map {
public:
    segment_map() = default;
    explicit segment_map(const std::vector<segment_offset>& offsets);

    /// Returns the index of the first key in the segment of key i.
    std::size_t start(std::size_t i) const { return starts_.empty() ? 0 : static_cast<std::size_t>(starts_[i]); }

private:
    std::vector<segment_offset> starts_;
};

}  // namespace perf
