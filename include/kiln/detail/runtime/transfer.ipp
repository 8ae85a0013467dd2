#pragma once

#include <kiln/detail/runtime/chunked_transfer.hpp>
#include <kiln/detail/runtime/transfer.hpp>

namespace kiln::detail {

/// Returns false, having done nothing, if a plain transfer is as fast or there are no chunks to be had.
inline bool try_in_chunks(device_call& call, transfer_direction direction, const transfer_leg& leg) {
    if (call.device().shares_host_memory || !call.pinned().gains_on(leg.bytes)) return false;
    return chunked_transfer(call, call.pinned(), direction, {leg}).try_to_run();
}

KILN_DETAIL_DEFINE void upload(device_call& call, const void* from, cl_mem to, std::size_t bytes, std::size_t offset) {
    if (!try_in_chunks(call, transfer_direction::up, {to, offset, static_cast<char*>(const_cast<void*>(from)), bytes}))
        call.write(from, to, bytes, offset);
}

KILN_DETAIL_DEFINE void download(device_call& call, cl_mem from, void* to, std::size_t bytes, std::size_t offset) {
    if (!try_in_chunks(call, transfer_direction::down, {from, offset, static_cast<char*>(to), bytes}))
        call.read(from, to, bytes, offset);
}

}  // namespace kiln::detail
