// kiln::copy, within a device, or between it and the host in either direction. Numbers are converted.
//
// Cost: plain buffers and host arrays of one type take one transfer by the driver, and no scratch. Other device ranges
// take a launch, and to or from the host they pass through scratch. A call with a host range returns when it is done.
// Throws kiln::invalid_argument for a bad range, or if two device ranges overlap without being the same, and
// kiln::out_of_memory.
#pragma once

#include <kiln/detail/algorithm/checked_call.hpp>
#include <kiln/detail/algorithm/transfer.hpp>
#include <kiln/detail/strategy/map.hpp>

#include <algorithm>

namespace kiln {

/// Returns the end of what it wrote.
template <class Input, class Output>
Output copy(Input first, Input last, Output result, [[maybe_unused]] detail::optional_queue queue = {}) {
    if constexpr (detail::is_host_iterator<Input> && detail::is_random_access<Input>)
        detail::checked_count("copy", "input range", last - first);
    if constexpr (detail::are_on_host<Input, Output>) {
        return std::copy(first, last, result);
    } else {
        detail::checked_call the("copy", queue);
        if constexpr (detail::is_host_iterator<Input>) {
            return detail::copy_from_host_range(the, first, last, result);
        } else if constexpr (detail::is_host_iterator<Output>) {
            return detail::copy_to_host_range(the, first, last, result);
        } else {
            const auto input = the.reads_in_step("input range", first, last);
            const auto output = the.writes_in_step("output range", result, input.count);
            detail::copy_range(the.run, detail::erase_input(input.range),
                               detail::erase_output<detail::element_of<Input>>(output.range), input.count);
            return detail::advanced(result, input.count);
        }
    }
}

}  // namespace kiln
