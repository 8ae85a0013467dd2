// What kiln::copy does between the host and a device. The host converts, so only the device range's own type travels.
#pragma once

#include <kiln/detail/range/host_range.hpp>
#include <kiln/detail/range/host_value.hpp>
#include <kiln/detail/algorithm/checked_call.hpp>
#include <kiln/detail/range/any_range.hpp>
#include <kiln/detail/runtime/host_window.hpp>
#include <kiln/detail/strategy/map.hpp>
#include <kiln/detail/strategy/pieces.hpp>

#include <array>
#include <cstddef>
#include <iterator>
#include <type_traits>
#include <vector>

namespace kiln::detail {

inline void copy_to_device(call& run, const void* from, const any_range& to, std::size_t count) {
    if (count == 0) return;
    if (to.plain) return run.write(from, to.plain->buffer(), count * to.bytes, to.plain->offset * to.bytes);
    update_each_piece(run, count, [&](std::size_t first, std::size_t size) {
        const host_window piece(run, static_cast<const char*>(from) + first * to.bytes, size, to.bytes,
                                host_window::use::read);
        copy_range(run, plain_range(piece.memory()), tail_of(to, first), size);
    });
}

inline void copy_to_host(call& run, const any_range& from, void* to, std::size_t count) {
    if (count == 0) return;
    if (from.plain) return run.read(from.plain->buffer(), to, count * from.bytes, from.plain->offset * from.bytes);
    update_each_piece(run, count, [&](std::size_t first, std::size_t size) {
        host_window piece(run, static_cast<char*>(to) + first * from.bytes, size, from.bytes, host_window::use::write);
        copy_range(run, tail_of(from, first), plain_range(piece.memory()), size);
        piece.bring_back();
    });
}

template <class Iterator, class Element>
inline constexpr bool is_array_of = (is_contiguous<Iterator> && std::is_same_v<host_element<Iterator>, Element>);

/// A T may have no default constructor, and std::vector<bool> would pack bits.
template <class T>
using bytes_of = std::array<unsigned char, sizeof(T)>;

template <class Input, class Output>
Output copy_from_host_range(checked_call& the, Input first, Input last, Output result) {
    using element = element_of<Output>;
    const auto send = [&](const void* data, std::size_t count) {
        copy_to_device(the.run, data, detail::erase_output<element>(the.writes("output range", result, count).range),
                       count);
        return detail::advanced(result, count);
    };
    if constexpr (is_array_of<Input, element>) {
        return send(first == last ? nullptr : detail::address_of(first), static_cast<std::size_t>(last - first));
    } else if constexpr (std::is_same_v<range_of<Output>, discard_range>) {
        return result + std::distance(first, last);
    } else {
        std::vector<bytes_of<element>> converted;
        for (; first != last; ++first)
            converted.push_back(
                kiln::bit_cast<bytes_of<element>>(detail::to_element<element, host_element<Input>>(*first)));
        return send(converted.data(), converted.size());
    }
}

template <class Input, class Output>
Output copy_to_host_range(checked_call& the, Input first, Input last, Output result) {
    using element = element_of<Input>;
    const auto input = the.reads("input range", first, last);
    if constexpr (is_array_of<Output, element>) {
        copy_to_host(the.run, detail::erase_input(input.range), input.count == 0 ? nullptr : detail::address_of(result),
                     input.count);
        return detail::advanced(result, input.count);
    } else {
        std::vector<bytes_of<element>> fetched(input.count);
        copy_to_host(the.run, detail::erase_input(input.range), fetched.data(), input.count);
        for (const auto& each : fetched) *result++ = detail::to_host_element<Output>(kiln::bit_cast<element>(each));
        return result;
    }
}

}  // namespace kiln::detail
