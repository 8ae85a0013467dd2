/// \file
/// The read of one element of a device range.
#pragma once

#include <kiln/detail/map/transfer.hpp>
#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/functional.hpp>

#include <cstddef>

namespace kiln {

/// Returns one element of a device range, after all that is enqueued on the queue. Use it instead of `*it`.
/// Boost.Compute dereferences its iterators on a fresh queue, so that value may be stale.
///
///     kiln::vector<int> v{1, 2, 3};
///     kiln::inclusive_scan(v, v);
///     assert(kiln::read(v.end() - 1) == 6);
///
/// \cost It takes one transfer, and for a composed range a launch. The call waits for the device.
/// \errors It throws kiln::invalid_argument if the iterator lies outside its buffer, or in another context than the
/// queue.
template <class Iterator>
detail::element_of<Iterator> read(const Iterator& it, const execution& where = {}) {
    using element = detail::element_of<Iterator>;
    detail::checked_call call("read", where);
    detail::bytes_of<element> bytes;
    detail::copy_to_host(call, call.reads("range", it, std::size_t{1}).range, bytes.data(), 1);
    return kiln::bit_cast<element>(bytes);
}

}  // namespace kiln
