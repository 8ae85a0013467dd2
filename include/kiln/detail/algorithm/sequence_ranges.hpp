// What kiln::sequence does with a checked range: one of the device, or one of the host.
#pragma once

#include <kiln/detail/range/host_range.hpp>
#include <kiln/detail/algorithm/choose_place.hpp>
#include <kiln/detail/language/types.hpp>
#include <kiln/detail/range/computed.hpp>
#include <kiln/detail/runtime/host_window.hpp>
#include <kiln/detail/strategy/for_each_index.hpp>
#include <kiln/detail/strategy/pieces.hpp>
#include <kiln/detail/strategy/sequence.hpp>
#include <kiln/functional.hpp>

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <type_traits>

namespace kiln::detail {

/// Writes the elements of the sequence from number `first` on.
template <class Range, class Number>
void sequence_by_element(call& run, const Range& data, std::size_t first, std::size_t count, Number init, Number step) {
    detail::for_each_index(run, count, [&](const index_expr& i) {
        data.store(i, detail::sequence_element<typename Range::value_type>(init, step, std::uint64_t{first} + i));
    });
}

template <class Range, class Number>
void sequence_range(call& run, const Range& data, std::size_t count, Number init, Number step) {
    if constexpr (is_plain<Range> && !std::is_same_v<typename Range::value_type, bool>) {
        detail::run_sequence(run, position_of(data.memory), count, init, step);
    } else {
        detail::sequence_by_element(run, data, 0, count, init, step);
    }
}

/// As sequence_element computes it on the device.
template <class T>
T sequence_element_on_host(number_t<T> init, number_t<T> step, std::uint64_t i) {
    using number = number_t<T>;
    if constexpr (std::is_integral_v<number>) {
        return kiln::cast<T>(static_cast<std::uint64_t>(init) + i * static_cast<std::uint64_t>(step));
    } else {
        // Volatile, or a compiler may fuse the two operations, and round once.
        const volatile number distance = static_cast<number>(static_cast<std::int64_t>(i)) * step;
        return kiln::cast<T>(init + distance);
    }
}

template <class Iterator, class Number>
void sequence_array_on_device(call& run, Iterator array, std::size_t count, Number init, Number step) {
    update_each_piece(run, count, [&](std::size_t first, std::size_t size) {
        window_on<host_element<Iterator>> piece(run, detail::address_of(array) + first, size, host_window::use::write);
        detail::sequence_by_element(run, piece.range(), first, size, init, step);
        piece.bring_back();
    });
}

template <class Iterator, class Number>
void sequence_host_range(Iterator first, Iterator last, Number init, Number step, optional_queue queue) {
    const std::size_t count = checked_count("sequence", "range", std::distance(first, last));
    detail::run_in_best_place<true, are_transferable<Iterator>>(
        {"sequence", count, never_worth_a_device}, queue,
        [first, init, step](const auto& work) {
            Iterator each = first;
            for (std::size_t i = 0, end = work.count; i < end; ++i, ++each)
                *each = detail::sequence_element_on_host<host_element<Iterator>>(init, step, i);
        },
        [&](auto& run) { detail::sequence_array_on_device(run, first, count, init, step); });
}

}  // namespace kiln::detail
