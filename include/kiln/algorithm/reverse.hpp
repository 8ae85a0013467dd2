// kiln::reverse and kiln::reverse_copy, for elements of any trivially copyable type.
//
// Cost: one launch, which reads and writes each element once. No scratch.
// Throws kiln::invalid_argument for a bad range, or if the output of reverse_copy overlaps its input.
#pragma once

#include <kiln/detail/adapter/buffer_span.hpp>
#include <kiln/detail/adapter/queue.hpp>
#include <kiln/detail/strategy/reverse.hpp>
#include <kiln/reverse_variant.hpp>

#include <cstddef>

namespace kiln {

/// Reverses [first, last) in place.
template <class Iterator>
void reverse(Iterator first, Iterator last, reverse_variant variant, detail::optional_queue queue = {}) {
    using element = detail::element_of<Iterator>;
    const detail::argument_checker check("reverse", queue.get());
    const auto data = check.range("data", first, last);
    check.writable("data", data);

    detail::call run(queue.get());
    detail::run_reverse<detail::opaque<sizeof(element)>>(run, variant, data.first, data.count);
}

template <class Iterator>
void reverse(Iterator first, Iterator last, detail::optional_queue queue = {}) {
    kiln::reverse(first, last, reverse_variant::automatic, queue);
}

/// Writes [first, last) in reverse order from `result` on, and returns the end of what it wrote.
template <class Input, class Output>
Output reverse_copy(Input first, Input last, Output result, reverse_variant variant,
                    detail::optional_queue queue = {}) {
    using element = detail::element_of<Input>;
    static_assert(std::is_same_v<element, detail::element_of<Output>>,
                  "kiln::reverse_copy: give the output the same element type as the input");
    const detail::argument_checker check("reverse_copy", queue.get());
    const auto input = check.range("input", first, last);
    const auto output = check.range("output", result, input.count);
    check.writable("output", output);
    check.disjoint("output", output, "input", input);

    detail::call run(queue.get());
    detail::run_reverse_copy<detail::opaque<sizeof(element)>>(run, variant, input.first, output.first, input.count);
    return result + static_cast<std::ptrdiff_t>(input.count);
}

template <class Input, class Output>
Output reverse_copy(Input first, Input last, Output result, detail::optional_queue queue = {}) {
    return kiln::reverse_copy(first, last, result, reverse_variant::automatic, queue);
}

}  // namespace kiln
