// What kiln::reverse and kiln::reverse_copy do with checked ranges: those of the device, and those of the host.
#pragma once

#include <kiln/detail/range/host_range.hpp>
#include <kiln/detail/range/from_iterator.hpp>
#include <kiln/detail/algorithm/choose_place.hpp>
#include <kiln/detail/range/any_range.hpp>
#include <kiln/detail/runtime/host_window.hpp>
#include <kiln/detail/strategy/for_each_index.hpp>
#include <kiln/detail/strategy/pieces.hpp>
#include <kiln/detail/strategy/reverse.hpp>
#include <kiln/functional.hpp>
#include <kiln/reverse_variant.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <type_traits>

namespace kiln::detail {

/// Swaps the first `count` elements of `front` with those of `back` that end at `back_end`, in mirrored order.
inline void swap_mirrored(call& run, const any_range& front, const any_range& back, std::size_t back_end,
                          std::size_t count) {
    for_each_index(run, count,
                   [&](const index_expr& i) { swap_elements(front, i, back, std::uint64_t{back_end - 1} - i); });
}

template <class Range>
void reverse_range(call& run, reverse_variant variant, const Range& data, std::size_t count) {
    if constexpr (is_plain<Range>) {
        run_reverse(run, variant, data.memory, count);
    } else {
        const any_range both_ends = detail::erase_range(data);
        swap_mirrored(run, both_ends, both_ends, count, count / 2);
    }
}

template <class Input, class Output>
void reverse_copy_range(call& run, reverse_variant variant, const Input& input, const Output& output,
                        std::size_t count) {
    if constexpr (is_plain<Input> && std::is_same_v<Input, Output>) {
        run_reverse_copy(run, variant, input.memory, output.memory, count);
    } else {
        detail::for_each_index(run, count, [&](const index_expr& i) {
            output.store(i, detail::evaluated(input.load(std::uint64_t{count - 1} - i)));
        });
    }
}

template <class Iterator>
void reverse_array_on_device(call& run, Iterator array, std::size_t count) {
    using element = host_element<Iterator>;
    const element* const data = detail::address_of(array);
    update_each_piece(run, count / 2, [&](std::size_t first, std::size_t size) {
        window_on<element> front(run, data + first, size, host_window::use::update);
        window_on<element> back(run, data + (count - first - size), size, host_window::use::update);
        swap_mirrored(run, plain_range(front.memory()), plain_range(back.memory()), size, size);
        front.bring_back();
        back.bring_back();
    });
}

template <class Input, class Output>
Output reverse_copy_array_on_device(call& run, reverse_variant variant, Input input, Output output, std::size_t count) {
    update_each_piece(run, count, [&](std::size_t first, std::size_t size) {
        const window_on<host_element<Input>> from(run, detail::address_of(input) + (count - first - size), size,
                                                  host_window::use::read);
        window_on<host_element<Output>> to(run, detail::address_of(output) + first, size, host_window::use::write);
        detail::reverse_copy_range(run, variant, from.range(), to.range(), size);
        to.bring_back();
    });
    return detail::advanced(output, count);
}

template <class Iterator>
void reverse_host_range(Iterator first, Iterator last, optional_queue queue) {
    const std::size_t count = checked_count("reverse", "range", std::distance(first, last));
    detail::run_in_best_place<true, are_transferable<Iterator>>(
        {"reverse", count, never_worth_a_device}, queue, [&](const auto& /*work*/) { std::reverse(first, last); },
        [&](auto& run) { detail::reverse_array_on_device(run, first, count); });
}

template <class Input, class Output>
Output reverse_copy_host_range(Input first, Input last, Output result, reverse_variant variant, optional_queue queue) {
    using from = host_element<Input>;
    using to = host_element<Output>;
    constexpr bool converts = is_number<from> && is_number<to>;
    const std::size_t count = checked_count("reverse_copy", "input range", std::distance(first, last));
    if (detail::overlap_on_host(first, count, result, count))
        reject_call("reverse_copy", {"the output range overlaps the input range"});
    detail::run_in_best_place<true, are_transferable<Input, Output> && (converts || std::is_same_v<from, to>)>(
        {"reverse_copy", count, never_worth_a_device}, queue,
        [&](const auto& /*work*/) {
            if constexpr (converts) {
                result = std::transform(std::make_reverse_iterator(last), std::make_reverse_iterator(first), result,
                                        [](const from& each) { return kiln::cast<to>(each); });
            } else {
                result = std::reverse_copy(first, last, result);
            }
        },
        [&](auto& run) { result = detail::reverse_copy_array_on_device(run, variant, first, result, count); });
    return result;
}

}  // namespace kiln::detail
