// Stands between the tests and OpenCL, to count its calls, hold them up, or make them fail.
#pragma once

#include <CL/cl.h>

#include <cstddef>
#include <functional>
#include <string_view>

namespace support {

/// Gets a function's name, and the bytes that it allocates or the work-items that it launches. Anything but CL_SUCCESS
/// is returned in the driver's stead.
using driver_hook = std::function<cl_int(std::string_view function, std::size_t bytes)>;

/// Runs `action`, with the hook before each of this thread's calls that finds a platform or a queue's context,
/// allocates, builds or enqueues, and before it renames a cache entry.
void with_driver_hook(const driver_hook& hook, const std::function<void()>& action);

/// The same, for the calls of all other threads, none of which may be in the hook when `action` returns.
void with_hook_on_other_threads(const driver_hook& hook, const std::function<void()>& action);

/// How many of those calls have a name that starts with `prefix`.
std::size_t driver_calls_during(std::string_view prefix, const std::function<void()>& action);

}  // namespace support
