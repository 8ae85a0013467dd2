// Runs a user's body once for each index, on a device or on the host.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/function_ref.hpp>
#include <kiln/detail/runtime/checked_call.hpp>

#include <cstddef>
#include <string>

namespace kiln::detail {

/// Records the body, with an index of 64 bits as the trace's parameter.
using body_recorder = function_ref<void(trace&)>;

void run_body(checked_call& call, const item_count& count, body_recorder body);
std::string source_of_body(const device_call& call, std::size_t count, body_recorder body);

/// The indices run in their order. Buffers are mapped on the queue when they are first indexed, and unmapped at the
/// end.
void run_body_on_host(const execution& mapping, std::size_t count, function_ref<void(std::size_t)> body);

}  // namespace kiln::detail

#ifndef KILN_SEPARATE_COMPILATION
#include <kiln/detail/map/each_index.ipp>
#endif
