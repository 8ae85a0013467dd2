// Copies between the host and a device. The host converts, so only the device range's own type travels.
#pragma once

#include <kiln/detail/map/map.hpp>
#include <kiln/detail/range/any_range.hpp>
#include <kiln/detail/range/host_range.hpp>
#include <kiln/detail/range/host_value.hpp>
#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/detail/runtime/staging.hpp>

#include <cstddef>
#include <iterator>
#include <type_traits>
#include <vector>

namespace kiln::detail {

/// A composed range passes through scratch.
inline void copy_to_device(device_call& call, const void* from, const any_range& to, std::size_t count) {
    if (count == 0) return;
    if (to.plain) return call.write(from, to.plain->buffer(), count * to.bytes, to.plain->offset * to.bytes);
    const host_span all{from, count, to.bytes, host_access::read};
    run_staged(
        call, {count}, [&](std::size_t first, std::size_t size) { return host_spans{all.part(first, size)}; },
        [&](std::size_t first, std::size_t size, const staged_spans& staged) {
            copy_range(call, plain_range(staged[0]), tail_of(to, first), size);
        });
}

inline void copy_to_host(device_call& call, const any_range& from, void* to, std::size_t count) {
    if (count == 0) return;
    if (from.plain) return call.read(from.plain->buffer(), to, count * from.bytes, from.plain->offset * from.bytes);
    const host_span all{to, count, from.bytes, host_access::write};
    run_staged(
        call, {count}, [&](std::size_t first, std::size_t size) { return host_spans{all.part(first, size)}; },
        [&](std::size_t first, std::size_t size, const staged_spans& staged) {
            copy_range(call, tail_of(from, first), plain_range(staged[0]), size);
        });
}

template <class Iterator, class Element>
inline constexpr bool is_array_of = (are_transferable<Iterator> && std::is_same_v<host_element<Iterator>, Element>);

template <class Input, class Output>
Output copy_from_host_range(checked_call& call, Input first, Input last, Output result) {
    using element = element_of<Output>;
    const auto send = [&](const void* data, std::size_t count) {
        const auto output = call.writes("output range", result, count);
        copy_to_device(call, data, detail::erase_output<element>(output.range), count);
        return detail::advanced(result, count);
    };
    if constexpr (is_array_of<Input, element>) {
        return send(first == last ? nullptr : detail::address_of(first), static_cast<std::size_t>(last - first));
    } else if constexpr (std::is_same_v<range_of<Output>, discard_range>) {
        return result + std::distance(first, last);
    } else {
        std::vector<bytes_of<element>> converted;
        for (; first != last; ++first) {
            converted.push_back(
                kiln::bit_cast<bytes_of<element>>(detail::to_element<element, host_element<Input>>(*first)));
        }
        return send(converted.data(), converted.size());
    }
}

template <class Input, class Output>
Output copy_to_host_range(checked_call& call, Input first, Input last, Output result) {
    using element = element_of<Input>;
    const auto input = call.reads("input range", first, last);
    detail::check_room(call.algorithm(), "output range", result, input.count);
    if constexpr (is_array_of<Output, element>) {
        copy_to_host(call, detail::erase_input(input.range), input.count == 0 ? nullptr : detail::address_of(result),
                     input.count);
        return detail::advanced(result, input.count);
    } else {
        std::vector<bytes_of<element>> fetched(input.count);
        copy_to_host(call, detail::erase_input(input.range), fetched.data(), input.count);
        for (const auto& each : fetched) {
            *result = detail::to_host_element<Output>(kiln::bit_cast<element>(each));
            ++result;
        }
        return result;
    }
}

}  // namespace kiln::detail
