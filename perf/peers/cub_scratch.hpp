#pragma once

#include "harness/cuda_workspace.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>

namespace perf {

enum class count_type { narrowest, wide };

/// Goes through CUB's two-call protocol for algorithm(scratch, scratch_bytes, count), and returns the second call.
template <class Algorithm>
std::function<void()> with_scratch(std::size_t count, count_type counted, Algorithm algorithm) {
    const auto run = [=](void* scratch, std::size_t bytes) {
        const bool fits = counted == count_type::narrowest && count <= std::numeric_limits<std::uint32_t>::max();
        check_cuda(fits ? algorithm(scratch, bytes, static_cast<std::uint32_t>(count))
                        : algorithm(scratch, bytes, count));
        return bytes;
    };
    const std::size_t bytes = run(nullptr, 0);
    return [run, bytes, scratch = allocate_cuda(bytes)] { run(scratch.get(), bytes); };
}

}  // namespace perf
