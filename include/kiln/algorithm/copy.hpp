/// \file
/// Copies within a device, and between it and the host.
#pragma once

#include <kiln/detail/map/map.hpp>
#include <kiln/detail/map/transfer.hpp>
#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/detail/runtime/containers.hpp>
#include <kiln/detail/runtime/staging.hpp>

#include <algorithm>
#include <cstddef>

namespace kiln {
namespace detail {

/// Returns the most elements that it may copy.
template <class Input, class Output>
std::size_t copy_on_device(checked_call& call, Input first, Input last, Output result) {
    const auto input = call.reads_in_step("input range", first, last);
    const item_count count = call.limited(input.count, result);
    const auto output = call.writes_in_step("output range", result, count.most);
    copy_range(call, detail::erase_input(input.range), detail::erase_output<element_of<Input>>(output.range), count);
    return count.most;
}

/// Boost.Compute's copies take a list of events after the queue.
inline execution after_any(const execution& where, const compute::wait_list& events) {
    return events.empty() ? where : where.after(events);
}

}  // namespace detail

/// Copies a range within a device, or between it and the host in either direction. Numbers are converted to the
/// output's type. A host range may have any iterator, and the call then returns when the copy is done. Two device
/// ranges may be the same.
///
///     const std::vector<int> host{1, 2, 3};
///     kiln::vector<int> v(3);
///     kiln::copy(host, v);
///     assert(v.to_host() == host);
///
/// \return The end of the output.
/// \cost Plain buffers and host arrays of one type take one transfer, and no scratch. Other device ranges take a
/// launch, and pass through scratch on their way to or from the host.
/// \shared_errors
template <class Input, class Output, detail::unless_container<Input> = 0>
Output copy(Input first, Input last, Output result, const execution& where = {}) {
    if constexpr (detail::is_host_iterator<Input> && detail::is_random_access<Input>) {
        [[maybe_unused]] const std::size_t count = detail::host_count("copy", "input range", first, last);
        if constexpr (detail::is_host_iterator<Output>) detail::check_room("copy", "output range", result, count);
    }
    if constexpr (detail::are_on_host<Input, Output>) {
        detail::begin_on_host("copy", where);
        return std::copy(first, last, result);
    } else {
        detail::checked_call call("copy", where);
        if constexpr (detail::is_host_iterator<Input>) {
            return detail::copy_from_host_range(call, first, last, result);
        } else if constexpr (detail::is_host_iterator<Output>) {
            return detail::copy_to_host_range(call, first, last, result);
        } else {
            return detail::advanced(result, detail::copy_on_device(call, first, last, result));
        }
    }
}

/// Copies a range when `events` have ended, as Boost.Compute's copy does.
template <class Input, class Output, detail::unless_container<Input> = 0>
Output copy(Input first, Input last, Output result, const execution& where, const boost::compute::wait_list& events) {
    return kiln::copy(first, last, result, detail::after_any(where, events));
}

KILN_DETAIL_TAKES_CONTAINERS(copy, "[]n")

}  // namespace kiln
