// Copies between host memory and a buffer, as fast as the bus allows.
//
// A large copy to or from a device with memory of its own is a chunked_transfer. Its commands go to the call's own
// queue, so they keep its order.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/runtime/call.hpp>

#include <cstddef>

namespace kiln::detail {

/// Both return when the host's memory is no longer needed. The offset counts bytes of the buffer.
void upload(device_call& call, const void* from, cl_mem to, std::size_t bytes, std::size_t offset = 0);
void download(device_call& call, cl_mem from, void* to, std::size_t bytes, std::size_t offset = 0);

}  // namespace kiln::detail

#ifndef KILN_SEPARATE_COMPILATION
#include <kiln/detail/runtime/transfer.ipp>
#endif
