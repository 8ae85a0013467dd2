/// \file
/// The built kernels and the scratch memory that Kiln keeps for each context and device.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/opencl.hpp>
#include <kiln/error.hpp>

#include <cstdint>

/// The calls that look at Kiln's kernels and scratch, and let them go.
namespace kiln::cache {

/// Counts since the process began, over all contexts.
struct counters {
    std::uint64_t source_builds = 0;  ///< programs built from source
    std::uint64_t disk_hits = 0;      ///< programs loaded from disk
    std::uint64_t memory_hits = 0;    ///< programs found ready
};

/// Returns how often a program was built, loaded or found ready.
///
///     kiln::vector<int> v(3, 7);
///     const auto before = kiln::cache::statistics();
///     kiln::fill(v, 8);
///     assert(kiln::cache::statistics().source_builds == before.source_builds);
counters statistics();

/// Drops the context's kernels and scratch, and with them Kiln's hold on the context. Enqueued work is unharmed, and
/// later calls load or build what they need again. It waits for a build that runs in the background for that context.
void release(const boost::compute::context& context);

}  // namespace kiln::cache

namespace kiln::detail {

/// Writes those of the context's programs to the disk cache that would otherwise wait for the exit.
void save_programs(cl_context context);

}  // namespace kiln::detail

#ifndef KILN_SEPARATE_COMPILATION
#include <kiln/detail/runtime/runtime.ipp>
#endif
