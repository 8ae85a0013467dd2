// kiln::sequence and kiln::iota, for integers, float, double, enums and KILN_STRONG_TYPE types.
//
// `init` and `step` are converted to the element's number type T, and element i is then init + T(i) * step. Integers
// wrap around. Floats round as that expression does on the host without fused multiply-add, so nothing drifts.
//
// Cost: one launch, which writes each element once. No scratch.
// Throws kiln::invalid_argument for a bad range, and kiln::unsupported for double on a device without it.
#pragma once

#include <kiln/detail/adapter/buffer_span.hpp>
#include <kiln/detail/adapter/queue.hpp>
#include <kiln/detail/codegen/types.hpp>
#include <kiln/detail/strategy/sequence.hpp>

#include <type_traits>

namespace kiln {

template <class Iterator, class Init, class Step, detail::unless_queue<Step> = 0>
void sequence(Iterator first, Iterator last, const Init& init, const Step& step, detail::optional_queue queue = {}) {
    using number = detail::number_t<detail::element_of<Iterator>>;
    static_assert(!std::is_void_v<number> && detail::is_number<Init> && detail::is_number<Step>,
                  "kiln::sequence: use integers, float, double or an enum, or declare the type with KILN_STRONG_TYPE");
    static_assert(std::is_floating_point_v<number> || !std::is_floating_point_v<detail::number_t<Step>>,
                  "kiln::sequence: give a range of integers an integer step");
    const detail::argument_checker check("sequence", queue.get());
    const auto data = check.range("data", first, last);
    check.writable("data", data);

    detail::call run(queue.get());
    detail::run_sequence(run, data.first, data.count, static_cast<number>(detail::to_number(init)),
                         static_cast<number>(detail::to_number(step)));
}

/// init, init + 1, init + 2, ...
template <class Iterator, class Init, detail::unless_queue<Init> = 0>
void sequence(Iterator first, Iterator last, const Init& init, detail::optional_queue queue = {}) {
    kiln::sequence(first, last, init, 1, queue);
}

/// 0, 1, 2, ...
template <class Iterator>
void sequence(Iterator first, Iterator last, detail::optional_queue queue = {}) {
    kiln::sequence(first, last, 0, 1, queue);
}

/// The same as kiln::sequence, under the standard library's name.
template <class Iterator, class Init>
void iota(Iterator first, Iterator last, const Init& init, detail::optional_queue queue = {}) {
    kiln::sequence(first, last, init, 1, queue);
}

template <class Iterator, class Init, class Step, detail::unless_queue<Step> = 0>
void iota(Iterator first, Iterator last, const Init& init, const Step& step, detail::optional_queue queue = {}) {
    kiln::sequence(first, last, init, step, queue);
}

}  // namespace kiln
