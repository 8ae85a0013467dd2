#pragma once

#include <kiln/detail/adapter/host_range.hpp>

#include <boost/container/vector.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <utility>

namespace kiln::detail {

/// Calls update(pointer) on a host range's elements in a row: on the range itself if it is contiguous, and otherwise on
/// an array that they move to and come back from, however the update ends.
template <class Iterator, class Update>
void update_as_array(Iterator first, std::size_t count, const Update& update) {
    if constexpr (is_contiguous<Iterator>) {
        update(count == 0 ? nullptr : detail::address_of(first));
    } else {
        boost::container::vector<host_element<Iterator>> array;  // std::vector<bool> packs bits
        array.reserve(count);
        for (Iterator each = first; array.size() < count; ++each) array.push_back(std::move(*each));
        try {
            update(array.data());
        } catch (...) {
            std::move(array.begin(), array.end(), first);
            throw;
        }
        std::move(array.begin(), array.end(), first);
    }
}

}  // namespace kiln::detail
