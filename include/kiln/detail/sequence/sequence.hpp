// Fills a device range or a host range with init + i * step.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/language/types.hpp>
#include <kiln/detail/map/map.hpp>
#include <kiln/detail/range/computed.hpp>
#include <kiln/detail/range/host_range.hpp>
#include <kiln/detail/runtime/staging.hpp>
#include <kiln/functional.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace kiln::detail {

/// The kernel computes in a floating or an unsigned type of at least 4 bytes, whose bytes `init` and `step` point to.
void run_sequence(device_call& call, const device_memory& data, std::size_t count, bool is_floating, const void* init,
                  const void* step);

/// Writes the elements of the sequence from number `first` on.
template <class Range, class Number>
void sequence_by_element(device_call& call, const Range& data, std::size_t first, const item_count& count, Number init,
                         Number step) {
    run_each_index(call, count, [&](const index_expr& i) {
        data.store(i, detail::sequence_element<typename Range::value_type>(init, step, std::uint64_t{first} + i));
    });
}

template <class Range, class Number>
void sequence_device_range(device_call& call, const Range& data, const item_count& count, Number init, Number step) {
    if constexpr (is_plain<Range> && !std::is_same_v<typename Range::value_type, bool>) {
        using number = std::conditional_t<sizeof(Number) < 4, std::uint32_t, Number>;
        const auto start = static_cast<number>(init), stride = static_cast<number>(step);
        if (!count.is_limited())
            return run_sequence(call, data.memory, count.most, std::is_floating_point_v<Number>, &start, &stride);
    }
    detail::sequence_by_element(call, data, 0, count, init, step);
}

/// Computes what sequence_element does on the device.
template <class T>
T sequence_element_on_host(number_t<T> init, number_t<T> step, std::uint64_t i) {
    using number = number_t<T>;
    if constexpr (std::is_integral_v<number>) {
        return kiln::cast<T>(static_cast<std::uint64_t>(init) + i * static_cast<std::uint64_t>(step));
    } else {
        // It is volatile, or a compiler may fuse the two operations and round only once.
        const volatile number distance = static_cast<number>(static_cast<std::int64_t>(i)) * step;
        return kiln::cast<T>(init + distance);
    }
}

template <class Iterator, class Number>
void sequence_array_on_device(device_call& call, Iterator array, std::size_t count, Number init, Number step) {
    const host_span all = detail::span_of(detail::address_of(array), count, host_access::write);
    const auto split = [&](std::size_t first, std::size_t size) { return host_spans{all.part(first, size)}; };
    run_staged(call, {count}, split, [&](std::size_t first, std::size_t size, const staged_spans& staged) {
        detail::sequence_by_element(call, buffer_range<host_element<Iterator>>{staged[0]}, first, size, init, step);
    });
}

template <class Iterator, class Number>
void sequence_host_range(Iterator first, Iterator last, Number init, Number step, const execution& where) {
    const std::size_t count = detail::host_count("sequence", "range", first, last);
    detail::run_on_host_ranges<true, are_transferable<Iterator>>(
        {"sequence", count, never_worth_a_device}, where,
        [first, init, step](const auto& work) {
            Iterator each = first;
            for (std::size_t i = 0, end = work.count; i < end; ++i, ++each)
                *each = detail::sequence_element_on_host<host_element<Iterator>>(init, step, i);
        },
        [&](auto& call) { detail::sequence_array_on_device(call, first, count, init, step); });
}

}  // namespace kiln::detail

#ifndef KILN_SEPARATE_COMPILATION
#include <kiln/detail/sequence/sequence.ipp>
#endif
