// kiln::read returns one element of a device range, after all that is enqueued on the queue:
//
//     kiln::inclusive_scan(v.begin(), v.end(), v.begin(), queue);
//     const int total = kiln::read(v.end() - 1, queue);
//
// Use it instead of `*it`. Boost.Compute dereferences its iterators on a fresh queue, so that value may be stale.
//
// Cost: one transfer, and for a composed range a launch. The call waits for the device.
// Throws kiln::invalid_argument if the iterator lies outside its buffer, or in another context than the queue.
#pragma once

#include <kiln/detail/map/transfer.hpp>
#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/functional.hpp>

#include <cstddef>

namespace kiln {

template <class Iterator>
detail::element_of<Iterator> read(const Iterator& it, const execution& where = {}) {
    using element = detail::element_of<Iterator>;
    detail::checked_call call("read", where);
    detail::bytes_of<element> bytes;
    detail::copy_to_host(call, call.reads("range", it, std::size_t{1}).range, bytes.data(), 1);
    return kiln::bit_cast<element>(bytes);
}

}  // namespace kiln
