#pragma once

#include <kiln/detail/range/host_range.hpp>
#include <kiln/detail/algorithm/miniball_on_device.hpp>
#include <kiln/detail/algorithm/miniball_on_host.hpp>

#include <cstddef>

namespace kiln::detail {

/// The implementation for where the points lie. `Others` are the call's other iterators.
template <std::size_t Dimension, class... Others, class Points>
auto miniball_for(const Points& first, const Points& last, miniball_variant variant, optional_queue queue) {
    if constexpr (is_host_iterator<Points>) {
        static_assert(are_on_host<Others...>,
                      "kiln::miniball: pass either host ranges or device ranges, and not some of each");
        return miniball_on_host<Dimension, Points>(first, last, variant, queue);
    } else {
        return miniball_on_device<Dimension, Points>(first, last, variant, queue);
    }
}

}  // namespace kiln::detail
