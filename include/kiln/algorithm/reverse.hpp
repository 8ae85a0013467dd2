// kiln::reverse and kiln::reverse_copy, for elements of any trivially copyable type.
//
// Cost: one launch, which reads and writes each element once. No scratch. Plain buffers of one type move 16 bytes at a
// time, in the way that the variant says; other ranges move an element at a time, and reverse_copy converts numbers.
// Throws kiln::invalid_argument for a bad range, or if the output of reverse_copy overlaps its input.
#pragma once

#include <kiln/detail/adapter/argument_checker.hpp>
#include <kiln/detail/adapter/queue.hpp>
#include <kiln/detail/strategy/for_each_index.hpp>
#include <kiln/detail/strategy/reverse.hpp>
#include <kiln/reverse_variant.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace kiln {

/// Reverses [first, last) in place.
template <class Iterator>
void reverse(Iterator first, Iterator last, reverse_variant variant, detail::optional_queue queue = {}) {
    const auto data = detail::argument_checker("reverse", queue.get()).writes("range", first, last);

    detail::call run(queue.get());
    if constexpr (detail::is_plain<detail::range_of<Iterator>>) {
        detail::run_reverse(run, variant, data.range.memory, data.count);
    } else {
        detail::for_each_index(run, data.count / 2, [&](const detail::index_expr& front) {
            const detail::index_expr back = std::uint64_t{data.count - 1} - front;
            const auto front_value = detail::evaluated(data.range.load(front));
            const auto back_value = detail::evaluated(data.range.load(back));
            data.range.store(front, back_value);
            data.range.store(back, front_value);
        });
    }
}

template <class Iterator>
void reverse(Iterator first, Iterator last, detail::optional_queue queue = {}) {
    kiln::reverse(first, last, reverse_variant::automatic, queue);
}

/// Writes [first, last) in reverse order from `result` on, and returns the end of what it wrote.
template <class Input, class Output>
Output reverse_copy(Input first, Input last, Output result, reverse_variant variant,
                    detail::optional_queue queue = {}) {
    detail::argument_checker check("reverse_copy", queue.get());
    const auto input = check.reads("input range", first, last);
    const auto output = check.writes("output range", result, input.count);

    detail::call run(queue.get());
    if constexpr (detail::is_plain<detail::range_of<Input>> &&
                  std::is_same_v<detail::range_of<Input>, detail::range_of<Output>>) {
        detail::run_reverse_copy(run, variant, input.range.memory, output.range.memory, input.count);
    } else {
        detail::for_each_index(run, input.count, [&](const detail::index_expr& i) {
            output.range.store(i, detail::evaluated(input.range.load(std::uint64_t{input.count - 1} - i)));
        });
    }
    return result + static_cast<std::ptrdiff_t>(input.count);
}

template <class Input, class Output>
Output reverse_copy(Input first, Input last, Output result, detail::optional_queue queue = {}) {
    return kiln::reverse_copy(first, last, result, reverse_variant::automatic, queue);
}

}  // namespace kiln
