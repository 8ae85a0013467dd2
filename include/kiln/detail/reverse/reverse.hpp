// Reverses device ranges and host ranges, in place or into a copy.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/range/any_range.hpp>
#include <kiln/detail/range/from_iterator.hpp>
#include <kiln/detail/range/host_range.hpp>
#include <kiln/detail/range/host_value.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/runtime/staging.hpp>
#include <kiln/reverse_variant.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <type_traits>
#include <utility>

namespace kiln::detail {

/// Plain buffers move 16 bytes at a time, in the way that the variant says. Other ranges, and any under a limit, move
/// an element at a time.
void run_reverse(device_call& call, reverse_variant variant, const any_range& data, const item_count& count);
void run_reverse_copy(device_call& call, reverse_variant variant, const any_range& input, const any_range& output,
                      const item_count& count);

void reverse_host_span(device_call& call, const host_span& data);

/// An element with a copy of its own is moved by the host, even if the caller asks for a device that could hold it.
template <class Iterator>
execution where_elements_move(const execution& where) {
    using element = host_element<Iterator>;
    if constexpr (is_contiguous<Iterator> && is_storable<element>) {
        if (!moves_as_bytes<element>() && where.asked_place() == place::device) return on_host;
    }
    return where;
}

template <class Iterator>
void reverse_on_host(Iterator first, Iterator last, std::size_t count) {
    if constexpr (is_proxy_iterator<Iterator>) {  // std::reverse cannot swap every kind of proxy.
        for (std::size_t i = 0; i < count / 2; ++i, ++first) {
            host_element<Iterator> front = detail::take_element(first);
            *first = detail::take_element(--last);
            *last = std::move(front);
        }
    } else {
        std::reverse(first, last);
    }
}

template <class Iterator>
void reverse_on_device(device_call& call, Iterator array, std::size_t count) {
    reverse_host_span(call, detail::span_of(detail::address_of(array), count, host_access::update));
}

template <class Iterator>
void reverse_host_range(Iterator first, Iterator last, const execution& where) {
    const std::size_t count = detail::host_count("reverse", "range", first, last);
    detail::run_on_host_ranges<true, are_transferable<Iterator>>(
        {"reverse", count, never_worth_a_device}, detail::where_elements_move<Iterator>(where),
        [&](const auto& work) { detail::reverse_on_host(first, last, work.count); },
        [&](auto& call) { detail::reverse_on_device(call, first, count); });
}

template <class Input, class Output>
Output reverse_copy_on_device(device_call& call, reverse_variant variant, Input input, Output output,
                              std::size_t count) {
    using from = host_element<Input>;
    const host_span source = detail::span_of(detail::address_of(input), count, host_access::read);
    const host_span result = detail::span_of(detail::address_of(output), count, host_access::write);
    const auto split = [&](std::size_t first, std::size_t size) {
        return host_spans{source.part(count - first - size, size), result.part(first, size)};
    };
    const piece_plan plan{count, least_piece, true, source.element_bytes + result.element_bytes};
    run_staged(call, plan, split, [&](std::size_t /*first*/, std::size_t size, const staged_spans& staged) {
        const buffer_range<host_element<Output>> to{staged[1]};
        run_reverse_copy(call, variant, plain_range(staged[0]), detail::erase_output<from>(to), size);
    });
    return detail::advanced(output, count);
}

template <class Input, class Output>
Output reverse_copy_host_range(Input first, Input last, Output result, reverse_variant variant,
                               const execution& where) {
    using from = host_element<Input>;
    using to = host_element<Output>;
    constexpr bool converts = is_number<from> && is_number<to>;
    const std::size_t count = detail::host_count("reverse_copy", "input range", first, last);
    detail::check_room("reverse_copy", "output range", result, count);
    if (detail::overlap_on_host(first, result, count))
        reject_call("reverse_copy", {"the output range overlaps the input range"});
    const auto on_host = [&](const host_call& work) {
        for (std::size_t i = 0; i < work.count; ++i, ++result) {
            if constexpr (converts) {
                *result = detail::to_element<to, from>(*--last);
            } else {
                *result = *--last;
            }
        }
    };
    detail::run_on_host_ranges<true, are_transferable<Input, Output> && (converts || std::is_same_v<from, to>)>(
        {"reverse_copy", count, never_worth_a_device}, detail::where_elements_move<Input>(where), on_host,
        [&](auto& call) { result = detail::reverse_copy_on_device(call, variant, first, result, count); });
    return result;
}

}  // namespace kiln::detail

#ifndef KILN_SEPARATE_COMPILATION
#include <kiln/detail/reverse/reverse.ipp>
#endif
