#include "problems/segments.hpp"

#include "harness/random.hpp"

#include <algorithm>
#include <limits>
#include <stdexcept>

namespace perf {
namespace {

/// A quarter of the segments are empty. The rest have a length L up to 2^17 with a chance of about 1/L^2, so that each
/// doubling of the length holds about as many keys.
std::size_t skewed_length(std::size_t segment) {
    constexpr double longest = 1 << 17;
    if (scramble(~(2 * segment)) % 4 == 0) return 0;
    return static_cast<std::size_t>(1 / (1 - fraction(~(2 * segment + 1)) * (1 - 1 / longest)));
}

}  // namespace

std::vector<segment_offset> segment_offsets(const workload& load) {
    if (load.size > std::numeric_limits<segment_offset>::max()) {
        throw std::length_error("32-bit offsets can reach at most 2^31 - 1 keys");
    }
    std::vector<segment_offset> offsets = {0};
    for (std::size_t end = 0; end < load.size;) {
        const bool is_skewed = load.segment_length == workload::skewed;
        end += std::min(load.size - end, is_skewed ? skewed_length(offsets.size()) : load.segment_length);
        offsets.push_back(static_cast<segment_offset>(end));
    }
    return offsets;
}

segment_map::segment_map(const std::vector<segment_offset>& offsets) {
    starts_.reserve(static_cast<std::size_t>(offsets.back()));
    for (const segment_offset end : offsets) {
        starts_.resize(static_cast<std::size_t>(end), static_cast<segment_offset>(starts_.size()));
    }
}

}  // namespace perf
