// Copies between the host and a device. The host converts, so only the device range's own type travels.
#pragma once

#include <kiln/detail/map/map.hpp>
#include <kiln/detail/range/any_range.hpp>
#include <kiln/detail/range/host_range.hpp>
#include <kiln/detail/range/host_value.hpp>
#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/detail/runtime/transfer.hpp>

#include <cstddef>
#include <iterator>
#include <type_traits>
#include <vector>

namespace kiln::detail {

/// Sends elements of the range's own type, and waits for them. Those for a composed range pass through scratch.
template <class Range>
void copy_to_device(device_call& call, const void* from, const Range& to, std::size_t count) {
    using element = typename Range::value_type;
    if (count == 0) return;
    if constexpr (is_plain<Range>) {
        upload(call, from, to.memory.buffer(), count * sizeof(element), to.memory.offset * sizeof(element));
    } else {
        copy_to_composed(call, from, detail::erase_output<element>(to), count);
    }
    call.wait();
}

template <class Range>
void copy_to_host(device_call& call, const Range& from, void* to, std::size_t count) {
    using element = typename Range::value_type;
    if (count == 0) return;
    if constexpr (is_plain<Range>) {
        download(call, from.memory.buffer(), to, count * sizeof(element), from.memory.offset * sizeof(element));
    } else {
        copy_from_composed(call, detail::erase_input(from), to, count);
    }
}

template <class Iterator, class Element>
inline constexpr bool is_array_of = (are_transferable<Iterator> && std::is_same_v<host_element<Iterator>, Element>);

template <class Element, class Input>
std::vector<bytes_of<Element>> converted_elements(Input first, const Input& last) {
    std::vector<bytes_of<Element>> converted;
    for (; first != last; ++first)
        converted.push_back(
            kiln::bit_cast<bytes_of<Element>>(detail::to_element<Element, host_element<Input>>(*first)));
    return converted;
}

template <class Input, class Output>
Output copy_from_host_range(checked_call& call, Input first, Input last, Output result) {
    using element = element_of<Output>;
    const auto send = [&](const void* data, std::size_t count) {
        const auto output = call.writes("output range", result, count);
        detail::copy_to_device(call, data, output.range, count);
        return detail::advanced(result, count);
    };
    if constexpr (is_array_of<Input, element>) {
        return send(first == last ? nullptr : detail::address_of(first), static_cast<std::size_t>(last - first));
    } else if constexpr (std::is_same_v<range_of<Output>, discard_range>) {
        return result + std::distance(first, last);
    } else {
        const auto converted = detail::converted_elements<element>(first, last);
        return send(converted.data(), converted.size());
    }
}

template <class Input, class Output>
Output copy_to_host_range(checked_call& call, Input first, Input last, Output result) {
    using element = element_of<Input>;
    auto input = call.reads("input range", first, last);
    input.count = await_exact(call, call.limited(input.count));
    detail::check_room(call.algorithm(), "output range", result, input.count);
    if constexpr (is_array_of<Output, element>) {
        detail::copy_to_host(call, input.range, input.count == 0 ? nullptr : detail::address_of(result), input.count);
        return detail::advanced(result, input.count);
    } else {
        std::vector<bytes_of<element>> fetched(input.count);
        detail::copy_to_host(call, input.range, fetched.data(), input.count);
        for (const auto& each : fetched) {
            *result = detail::to_host_element<Output>(kiln::bit_cast<element>(each));
            ++result;
        }
        return result;
    }
}

}  // namespace kiln::detail
