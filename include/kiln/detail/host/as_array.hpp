#pragma once

#include <kiln/detail/range/host_range.hpp>

#include <cstddef>
#include <utility>
#include <vector>

namespace kiln::detail {

/// Calls update(pointer) on a host range's elements in a row: on the range itself if it is contiguous, and otherwise on
/// an array that they move to and come back from, however the update ends.
template <class Iterator, class Update>
void update_as_array(Iterator first, std::size_t count, const Update& update) {
    if constexpr (is_contiguous<Iterator>) {
        update(count == 0 ? nullptr : detail::address_of(first));
    } else {
        using element = host_element<Iterator>;
        struct slot {  // std::vector<bool> would pack bits
            element value;
        };
        std::vector<slot> array;
        array.reserve(count);
        for (Iterator each = first; array.size() < count; ++each) array.push_back({std::move(*each)});
        const auto move_back = [&] {
            for (slot& each : array) *first++ = std::move(each.value);
        };
        try {
            update(reinterpret_cast<element*>(array.data()));
        } catch (...) {
            move_back();
            throw;
        }
        move_back();
    }
}

}  // namespace kiln::detail
